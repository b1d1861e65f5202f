"""Find the secrets that the oracle never looks at, by sending it other values."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from harness.engine.replay import Replay
from harness.model.http import header
from harness.model.rules import Rule
from harness.secrets.configured import named_secrets
from harness.secrets.names import names_password
from harness.secrets.placeholders import mark, required_by, stand_in
from harness.secrets.secret_shapes import variable_stem
from harness.services.oracle import Oracle
from harness.storage.entries import Entry
from harness.storage.settings import variables_of

_MOST = 10  # kinds of secret that are tried


def _may_be_altered(name: str, entry: Entry) -> bool:
    """Tell whether a wrong value does no harm. A wrong password may lock its account."""
    settings = entry.settings
    in_settings = named_secrets(replace(settings, stored_secrets={}), {name: name})
    logins = (header(each.request.headers, "authorization") for each in entry.cassette.exchanges)
    is_login = any(mark(name) in login and login.lower().startswith("basic") for login in logins)
    return not (
        names_password(name) or is_login or name in in_settings or name in settings.variables
    )


def candidates(entries: Sequence[Entry]) -> dict[str, str]:
    """Return a stand-in for each variable that a replay reads, and that may be tried with one."""
    uses = [(name, entry) for entry in entries for name in required_by(entry.cassette)]
    barred = {name for name, entry in uses if not _may_be_altered(name, entry)}
    return {name: stand_in(name) for name, _ in uses if name not in barred}


def unused(
    entries: Sequence[Entry], oracle: Oracle, rules: Sequence[Rule], unset: Mapping[str, str]
) -> dict[str, str]:
    """Return the stand-ins with which the oracle answers as recorded, as it does with `unset`."""
    found, by_stem = dict(unset), dict[str, dict[str, str]]()
    for name, value in candidates(entries).items():
        if name not in unset:
            by_stem.setdefault(variable_stem(name), {})[name] = value
    for group in list(by_stem.values())[:_MOST]:
        using = [e for e in entries if not group.keys().isdisjoint(required_by(e.cassette))]
        if all(_passes(entry, oracle, rules, found | group) for entry in using):
            found |= group
    return found


def _passes(entry: Entry, oracle: Oracle, rules: Sequence[Rule], instead: dict[str, str]) -> bool:
    settings = replace(entry.settings, rules=(*entry.settings.rules, *rules))
    run = Replay(entry.cassette, settings, variables_of(settings) | instead, oracle)
    with contextlib.closing(run.__iter__()) as steps:
        return not any(step.differs for step in steps)
