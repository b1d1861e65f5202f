"""Turn a subcommand's flags into its settings, its cassettes and its oracle."""

import contextlib
import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import commonpath
from pathlib import Path

from harness.cli.console import bar, warn
from harness.model.errors import InputError
from harness.model.migration import builds_on_old_routes
from harness.model.settings import Settings
from harness.services.oracle import Oracle
from harness.services.quota import Quota
from harness.storage.entries import Entry, load_all
from harness.storage.settings import FILE, SettingsFinder, fallback_flags, replica_flags
from harness.storage.settings_writer import add_settings


def finder(arguments: Namespace) -> SettingsFinder:
    given = vars(arguments)
    replica, command = given.get("replica"), given.get("replica_command")
    flags = replica_flags(replica, command, given.get("replica_env"))
    flags |= fallback_flags(given.get("fallback"), given.get("fallback_command"))
    flags |= {key: given[key] for key in ("rate", "daily", "reset") if given.get(key) is not None}
    flags |= {"openapi": os.path.abspath(given["openapi"])} if given.get("openapi") else {}
    return SettingsFinder(flags, real_calls=given.get("real_calls", False))


def entries_for(arguments: Namespace) -> list[Entry]:
    return load_all(arguments.cassettes, finder(arguments))


def common_folder(given: Sequence[Path]) -> Path:
    return Path(commonpath([(p if p.is_dir() else p.parent).absolute() for p in given]))


def use_secrets_file(arguments: Namespace, folder: Path) -> Settings:
    """Save --secrets-file as a setting, if it is given, and return the folder's settings."""
    settings, file = finder(arguments).for_folder(folder), arguments.secrets_file
    if file and settings.secrets_file not in ("", os.path.abspath(file)):
        raise InputError("the settings name another `secrets_file`. Use that one, or change it.")
    if file:
        add_settings(folder / FILE, {"secrets_file": os.path.relpath(file, folder)})
    return finder(arguments).for_folder(folder)


def one_replica(entries: list[Entry]) -> Settings:
    """Return the cassettes' settings, which must all run the replica in the same way."""
    modes = {(e.settings.replica, *sorted(e.settings.env.items())): e for e in entries}
    if len(modes) > 1:
        first, second, *_ = (entry.cassette.name for entry in modes.values())
        raise InputError(
            f"{first} and {second} run the replica differently. "
            "Give only the cassettes of the generation that the oracle is in now."
        )
    return entries[0].settings


def with_oracle_as_fallback(arguments: Namespace, entries: list[Entry]) -> Settings:
    """Return the settings. If migrated steps need the old service, the oracle may stand in."""
    settings = one_replica(entries)
    is_needed = any(builds_on_old_routes(each.cassette.exchanges, settings) for each in entries)
    if settings.has_fallback or not is_needed:
        return settings
    url, command = arguments.upstream or "", arguments.upstream_command or ""
    return replace(settings, fallback=replace(settings.fallback, url=url, command=command))


def require(arguments: Namespace, *names: str) -> None:
    if missing := [f"--{name}" for name in names if getattr(arguments, name) is None]:
        raise InputError(f"this needs {' and '.join(missing)}.")


def announce_changes(arguments: Namespace, oracle: Oracle, settings: Settings) -> None:
    if not oracle.can_reset(settings) and not arguments.no_reset:
        raise InputError(
            "this sends new requests that change the oracle's data, "
            "and there is no way to reset it. "
            'Set reset = "POST /path" or a command (or "restart", with --upstream-command), '
            "or pass --no-reset."
        )
    warn("This changes the oracle's data. Never point it at data that you need.")


@contextlib.contextmanager
def oracle_for(
    arguments: Namespace, settings: Settings, *, quiet: bool = False
) -> Iterator[Oracle]:
    command, budget = vars(arguments).get("upstream_command"), vars(arguments).get("budget")
    if bool(command) == bool(arguments.upstream):
        raise InputError(
            "name the oracle, with either --upstream URL or --upstream-command 'CMD {port}'."
        )

    def advance(quota: Quota) -> None:
        if quota.left_today is not None:
            progress.set_postfix_str(f"{quota.left_today} left today", refresh=False)
        progress.update()

    address, shown = command or arguments.upstream, (lambda _: None) if quiet else advance
    with (
        Oracle(address, settings, budget, command=bool(command), progress=shown) as oracle,
        bar("oracle", budget, " requests") as progress,
    ):
        try:
            yield oracle
        finally:
            progress.close()
            if oracle.spent and not quiet:
                today = oracle.quota.left_today
                left = [f"{oracle.left} left of the budget"] if budget is not None else []
                left += [f"{today} left today"] if today is not None else []
                sent = f"Sent {oracle.spent} request{'s' * (oracle.spent != 1)} to the oracle"
                warn("; ".join([sent, *left]) + ".")
