"""Work out from the flags which cassettes and suites a gate run covers."""

import os
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

import pytest

from harness.model.errors import InputError
from harness.model.http import shown_route
from harness.model.options import is_route
from harness.model.rules import on_route
from harness.model.settings import Settings
from harness.report.curl import shell_path
from harness.report.data import Shard
from harness.report.rerun import rerun_report_flag
from harness.storage import cassette_paths, cassettes
from harness.storage.files import display
from harness.storage.settings import SettingsFinder, fallback_flags, replica_flags


def _on_route(route: str, settings: Mapping[Path, Settings]) -> set[Path]:
    """Return the cassettes that show the route."""
    if not is_route(route):
        raise InputError("--oracle-route takes a route with no query, such as 'PUT /notes/*'.")
    steps = [(path, x.request) for path in settings for x in cassettes.load(path).exchanges]
    own = [(path, request) for path, request in steps if on_route(route, request)]
    if not own:
        known = {shown_route(request.method, request.path).lower(): request for _, request in steps}
        close = [known[name] for name in get_close_matches(route.lower(), known, n=1, cutoff=0)]
        like = "".join(f" Did you mean `{shown_route(x.method, x.path)}`?" for x in close)
        raise InputError(f"no cassette shows `{route}`.{like}")
    if not any(settings[path].is_migrated(request) for path, request in own):
        raise InputError(f"`{route}` is not migrated. Add it to `migrated` in the settings.")
    return {path for path, _ in own}


class Plan:
    def __init__(self, config: pytest.Config, chosen: Sequence[str] = ()) -> None:
        """`chosen` are the ids of items, as pytest prints them."""
        option = self._option = config.option
        if not all(option.oracle):
            raise InputError("--oracle= is empty. Name a folder of cassettes, or one.")
        given = [Path(os.path.abspath(path)) for path in option.oracle]
        files = cassette_paths.find(given, with_races=True)
        everything = [path for path in files if path.suffix != cassette_paths.RACE]
        flags = replica_flags(option.replica, option.replica_command, option.replica_env)
        flags |= fallback_flags(option.oracle_fallback, option.oracle_fallback_command)
        if option.oracle_openapi:
            flags["openapi"] = os.path.abspath(option.oracle_openapi)
        finder = SettingsFinder(flags)
        settings = {path: finder.for_cassette(path) for path in everything}
        self.cassettes = settings
        races = (path for path in files if path not in settings and not option.oracle_route)
        self.races = {path: finder.for_cassette(path) for path in races}
        self.shard: Shard | None = None
        self.route: str = option.oracle_route or ""
        self.is_whole = not self.route and all(path.is_dir() for path in given)
        if "fallback" in flags and all(
            each.migrated is None for each in (settings | self.races).values()
        ):
            raise InputError(
                'a fallback serves the routes that are not migrated. Add migrated = ["GET /…"] '
                "to the settings, with the routes that the replica serves."
            )
        ids = (each.partition("::") for each in chosen)
        self._chosen = {(os.path.abspath(folder), leaf) for folder, _, leaf in ids}
        for folder, leaf in sorted(self._chosen):
            if (path := Path(folder, leaf)) not in files and not leaf.startswith("suite["):
                raise InputError(f"{display(path)} is not among the cassettes of --oracle.")
        if option.oracle_shard:
            from harness.jobs.shards import select

            mine, self.shard = select(everything, option.oracle_shard)
            self.cassettes = {path: settings[path] for path in mine}
        self.on_route = _on_route(self.route, settings) if self.route else set(settings)
        # Rerunning one cassette should be quick, so what is about a whole folder is left out.
        in_folders = (
            each for path, each in settings.items() if path not in given and not self.route
        )
        self.specs = sorted({each.spec for each in in_folders if each.spec})
        self.documented: dict[str, list[Path]] = {}  # by OpenAPI document
        self.suites: dict[Settings, list[Path]] = {}
        for path, each in settings.items():
            if each.openapi and (path not in given or option.oracle_openapi):
                self.documented.setdefault(each.openapi, []).append(path)
            by_settings = each.suites and not each.url and path not in given and not self.route
            if option.oracle_suites == "on" or (by_settings and option.oracle_suites != "off"):
                self.suites.setdefault(each, []).append(path)

    def selects(self, folder: Path, leaf: str) -> bool:
        return not self._chosen or (str(folder), leaf) in self._chosen

    def rerun(self, path: Path, *extra: str) -> str:
        option = self._option
        flags = [("--oracle", display(path))]
        flags += [("--replica", option.replica), ("--replica-command", option.replica_command)]
        flags += [("--oracle-fallback", option.oracle_fallback), ("--oracle-route", self.route)]
        flags += [("--oracle-fallback-command", option.oracle_fallback_command)]
        words = [f"{flag}={shell_path(value)}" for flag, value in flags if value]
        if option.replica_env:
            from harness.secrets.names import looks_secret

            for name, _, value in (pair.partition("=") for pair in option.replica_env):
                hidden = f'{shell_path(name)}="${name}"' if name.isidentifier() else "…"
                shown = hidden if looks_secret(name) else shell_path(f"{name}={value}")
                words.append(f"--replica-env={shown}")
        words.append(rerun_report_flag(Path(option.oracle_report)))
        return " ".join(["pytest", *words, *map(shell_path, extra)])
