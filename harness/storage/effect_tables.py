"""Check the `[state.NAME]` and `[calls.NAME]` tables of the settings, and pick their effects."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from harness.model.effect import Effect
from harness.model.errors import InputError, nearest
from harness.model.options import SECONDS, SWITCH, TEXT, Check, build, check_keys, checks_of
from harness.model.rules import Rule
from harness.model.settings import Provider, StateSource
from harness.registry import Registry
from harness.storage.rule_tables import build_rule

EFFECTS: Registry[Effect] = Registry(
    "effect", "harness_effects", "harness.effects.built_in", ("channel", "Options", "start")
)
_PORT: Check = (lambda v: type(v) is int and 0 < v < 2**16, "a port's number")
_PROVIDER_KEYS: dict[str, Check] = {
    "protocol": TEXT,
    "env": (lambda v: isinstance(v, str) and v.isidentifier(), "a variable's name"),
    "port": _PORT,
    "replica_port": _PORT,
    "wait": SECONDS,
    "ordered": SWITCH,
}


def _effects(kind: str) -> dict[str, Effect]:
    channels = ["calls"] if kind == "calls" else ["rows", "output"]
    return {name: each for name, each in EFFECTS.all.items() if each.channel in channels}


def _checks(effects: Iterable[Effect]) -> dict[str, Check]:
    """Return a check for each key of these effects. Any that has the key may accept its value."""
    tables = [checks_of(each.Options) for each in effects]

    def check(key: str) -> Check:
        own = [table[key] for table in tables if key in table]
        return lambda value: any(valid(value) for valid, _ in own), own[0][1]

    return {key: check(key) for table in tables for key in table}


def check_effect_tables(settings: dict[str, Any], where: str) -> None:
    """Check one file's tables. Which effect a table is for may be said in another file."""
    for kind, shared in (("calls", _PROVIDER_KEYS), ("state", {"disposable": SWITCH})):
        for name, table in settings.get(kind, {}).items():
            if not re.fullmatch(r"[\w-]+", name, re.ASCII):
                raise InputError(f"{where}: name [{kind}.{name}] with letters, digits, - and _.")
            checks = _checks(_effects(kind).values()) | shared
            check_keys(table, checks, f"{where}, [{kind}.{name}]")


def _options(effect: Effect, table: dict[str, Any], where: str) -> object:
    check_keys(table, checks_of(effect.Options), where)
    return build(effect.Options, table, where)


def build_provider(name: str, table: dict[str, Any], where: str) -> Provider:
    where, effects = f"{where}, [calls.{name}]", _effects("calls")
    if not table.keys() & {"env", "port"}:
        raise InputError(f"{where}: say where its stand-in is found, with `env` or `port`.")
    table = {"protocol": next(iter(effects))} | table
    if (protocol := table["protocol"]) not in effects:
        raise InputError(f"{where}: unknown protocol `{protocol}`. {nearest(protocol, effects)}")
    shared = {key: table.pop(key) for key in _PROVIDER_KEYS if key in table}
    options = _options(effects[protocol], table, where)
    return Provider(name, table.get("url", ""), options=options, **shared)


def build_state(name: str, table: dict[str, Any], where: str) -> StateSource:
    where, effects = f"{where}, [state.{name}]", _effects("state")
    if len(named := [each for key, each in effects.items() if key in table]) != 1:
        raise InputError(f"{where}: give either {' or '.join(f'a `{key}`' for key in effects)}.")
    effect, own = named[0], {key: value for key, value in table.items() if key != "disposable"}
    options, disposable = _options(effect, own, where), table.get("disposable", False)
    return StateSource(name, effect.name, effect.channel == "rows", options, disposable)


def implied_rules(source: StateSource) -> Iterator[Rule]:
    """Yield the rules that a state's effect brings along, such as that an expiry is a clock."""
    for kind, table in getattr(EFFECTS.all[source.effect], "rules", {}).items():
        rule = build_rule(
            kind, f"state-{source.name}", table | {"state": source.name}, source.effect
        )
        yield replace(rule, is_implied=True)
