"""Check a file of documented rules against the exchanges that it cites."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from harness.formats.coding import content_of
from harness.model.cassette import Cassette, Exchange
from harness.model.errors import InputError
from harness.model.http import from_wire
from harness.model.options import Check, check_keys
from harness.model.visible import printable
from harness.report.data import Scenario, Spec, SpecRule
from harness.storage import cassette_paths, cassettes
from harness.storage.files import display
from harness.storage.settings import read_toml

_TEXT: Check = (lambda v: isinstance(v, str) and v.strip(), "text in quotes")
_FILE_KEYS: dict[str, Check] = {
    "format": (lambda v: v == 1, "1; or upgrade pytest-oracle"),
    "title": _TEXT,
    "cassettes": _TEXT,
    "rule": (lambda v: type(v) is list and all(type(r) is dict for r in v), "[[rule]] tables"),
}
_RULE_KEYS: dict[str, Check] = {
    "id": (lambda v: isinstance(v, str) and re.fullmatch(r"[\w.-]+", v), "one word"),
    "section": _TEXT,
    "statement": _TEXT,
    "shows": _TEXT,
    "evidence": (
        lambda v: isinstance(v, list) and all(isinstance(c, str) and "#" in c for c in v),
        'a list such as ["folder/cassette.yaml#3,7-9"]',
    ),
}


class Rulebook:
    def __init__(self, path: Path) -> None:
        self._name = display(path)
        self._table = read_toml(path)
        check_keys(self._table, _FILE_KEYS, self._name)
        self.folder = (path.parent / self._table.get("cassettes", ".")).resolve()
        self._rules: list[dict[str, Any]] = self._table.get("rule", [])
        if not self._rules:
            raise InputError(f"{self._name}: it has no [[rule]]. Add one.")
        ids = set()
        for number, rule in enumerate(self._rules, 1):
            where = f"{self._name}, rule {number}"
            if "confidence" in rule:
                raise InputError(f"{where}: confidence is computed from the evidence. Remove it.")
            check_keys(rule, _RULE_KEYS, where)
            if not {"id", "statement"} <= rule.keys() or rule["id"] in ids:
                raise InputError(f"{where}: it needs a `statement`, and an `id` of its own.")
            ids.add(rule["id"])

    def evaluate(self, scenarios: Iterable[Scenario]) -> Spec:
        """Rate each rule. A citation outside the replayed `scenarios` is only looked up."""
        loaded = {path: cassettes.load(path) for path in cassette_paths.find([self.folder])}
        ran = {scenario["name"]: scenario for scenario in scenarios}
        problems: list[str] = []
        cited: set[tuple[str, int]] = set()
        rules = []
        section = ""
        for rule in self._rules:
            independent, failing = set(), []
            for cassette, steps in self._citations(rule, loaded, problems):
                cited.update((cassette.name, step) for step in steps)
                # The same requests, recorded twice, are one experiment.
                asked = [exchange.request for exchange in cassette.exchanges[: max(steps)]]
                independent.add((cassette.name, hashlib.sha256(repr(asked).encode()).digest()))
                if scenario := ran.get(printable(cassette.name)):
                    failed = {miss["step"] for miss in scenario["mismatches"]}
                    failing += [f"{scenario['name']}, step {n}" for n in steps if n in failed]
            names, runs = {name for name, _ in independent}, {run for _, run in independent}
            number = min(len(names), len(runs))
            section = rule.get("section", section)
            rules.append(
                SpecRule(
                    id=rule["id"],
                    section=printable(section),
                    statement=printable(" ".join(rule["statement"].split())),
                    confidence=("assumed", "probable", "confirmed")[min(number, 2)],
                    evidence=[printable(citation) for citation in rule.get("evidence", [])],
                    failing=failing,
                    scenarios=number,
                )
            )
        total = sum(len(cassette.exchanges) for cassette in loaded.values())
        title = printable(self._table.get("title", "Rules"))
        return Spec(
            title=title, rules=rules, exchanges=total, uncited=total - len(cited), problems=problems
        )

    def _citations(
        self, rule: dict[str, Any], loaded: dict[Path, Cassette], problems: list[str]
    ) -> Iterator[tuple[Cassette, list[int]]]:
        def complain(text: str) -> None:
            problems.append(printable(f"{self._name}, rule {rule['id']}: {text}."))

        for citation in rule.get("evidence", []):
            file, _, rows = citation.rpartition("#")
            cassette = loaded.get(self.folder / file) or loaded.get(self.folder / f"{file}.yaml")
            if cassette is None:
                complain(f"there is no cassette {file} in {display(self.folder)}")
            elif not (steps := _steps(cassette, rows)):
                complain(f"{cassette.name} has no row {rows}")
            elif not any(rule.get("shows", "") in _text(cassette.exchanges[s - 1]) for s in steps):
                complain(f"no answer in {citation} shows {rule['shows']}")
            else:
                yield cassette, steps


def _steps(cassette: Cassette, rows: str) -> list[int]:
    """Return the steps that these rows name, by id or by number; none if any is missing."""
    numbers = {each.row or str(step): step for step, each in enumerate(cassette.exchanges, 1)}
    steps: list[int] = []
    for row in map(str.strip, rows.split(",")):
        first, _, last = (row, "", row) if row in numbers else row.partition("-")
        if first not in numbers or last not in numbers or numbers[first] > numbers[last]:
            return []
        steps += range(numbers[first], numbers[last] + 1)
    return steps


def _text(exchange: Exchange) -> str:
    answer = exchange.answer
    headers = "".join(f"{name}: {value}\n" for name, value in answer.headers)
    body = content_of(answer.headers, answer.body).decode("latin-1")
    return from_wire(f"{headers}{answer.status} {body}")
