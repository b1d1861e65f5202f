"""Replaying the cassettes against the oracle itself, to find what varies and why."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from harness.compare.inference import Variation, shaped, variations
from harness.compare.links import is_distinctive
from harness.compare.reading import read
from harness.compare.shapes import WRITTEN_TIME
from harness.compare.things import names_id
from harness.model.cassette import Cassette
from harness.model.errors import OracleError
from harness.model.http import SAFE_METHODS, Answer, Request, from_wire
from harness.model.results import Result
from harness.model.rules import Rule
from harness.model.visible import brief
from harness.net.oracle import Oracle
from harness.replay.results import ResultBuilder
from harness.replay.runner import Replay, Step
from harness.report.titles import AS_CHANGE
from harness.secrets.names import looks_secret, snake
from harness.secrets.redactor import Redactor
from harness.store.entries import Entry
from harness.store.settings import variables_of

_PASSES = 6
_TICK = 1.1  # seconds between the first two passes, for clocks that count in seconds
_NEAR = 36 * 3600  # a time this close to now is a clock, whatever its time zone
_COMMON = 3  # routes on which a header must vary to be taken as varying on all


@dataclass
class Sample:
    variation: Variation
    where: tuple[str, int]  # cassette and step
    frozen: bool = False  # a clock that did not tick


@dataclass
class Lessons:
    rules: list[tuple[Rule, str]] = field(default_factory=list)  # each with why
    results: list[Result] = field(default_factory=list)  # of the last pass, under those rules


class Learner:
    def __init__(self, entries: Sequence[Entry], oracle: Oracle) -> None:
        self._entries, self._oracle = entries, oracle
        self._samples: dict[Rule, list[Sample]] = {}  # by place
        self._rules: dict[Rule, Rule] = {}
        self._taken = {rule.name for entry in entries for rule in entry.settings.rules}
        self._secrets = Redactor(entries[0].settings)
        writes = any(
            x.request.method not in SAFE_METHODS for e in entries for x in e.cassette.exchanges
        )
        # Then a number that grows is data left by the last pass, and no noise.
        self.accumulates = writes and not all(oracle.can_reset(entry.settings) for entry in entries)

    def learn(self) -> Lessons:
        for number in range(1, _PASSES + 1):
            start, before = time.monotonic(), dict(self._rules)
            results = [self._replay(entry) for entry in self._entries]
            if number == 1:
                time.sleep(max(start + _TICK - time.monotonic(), 0))
                continue
            self._infer()
            if self._rules == before:
                break
        return Lessons(list(self._named()), results)

    def _replay(self, entry: Entry) -> Result:
        def with_learnt() -> tuple[Rule, ...]:
            return (*entry.settings.rules, *self._rules.values())

        variables = variables_of(entry.settings)
        run = Replay(
            entry.cassette, replace(entry.settings, rules=with_learnt()), variables, self._oracle
        )
        builder = ResultBuilder(run, variables, AS_CHANGE)
        for number, step in enumerate(run, 1):
            if (
                step.answer.status in (401, 403)
                and step.exchange.answer.status < 400
                and run.judge.secrets
            ):
                names = ", ".join(run.judge.secrets)
                raise OracleError(
                    f"the oracle refuses the credentials in {entry.cassette.name}. Check {names}."
                )
            self._secrets.adopt(run.judge.secrets)
            self._secrets.learn_from(step.answer)
            # Ids come at once: the steps that follow need them.
            if step.divergence and self._learn_ids(entry.cassette, number, step):
                run.judge.rules = with_learnt()
                step.divergence = run.judge.compare(step.exchange, step.answer)
            for variation in self._variations(step):
                self._note(variation, step, (entry.cassette.name, number))
            for variation in self._stopped_clocks(entry.cassette, step, run.judge.rules):
                self._note(variation, step, (entry.cassette.name, number), frozen=True)
            builder.add(step)
        return builder.close()

    @staticmethod
    def _variations(step: Step) -> list[Variation]:
        divergence = step.divergence
        if not divergence or divergence.oracle.status != divergence.replica.status:
            return []
        return list(variations(divergence.oracle.parts, divergence.replica.parts))

    def _note(
        self, variation: Variation, step: Step, where: tuple[str, int], frozen: bool = False
    ) -> Rule:
        exact = not (
            variation.place.json or variation.place.header
        ) and variation.place.pattern.startswith("(?s)")
        place = replace(variation.place, route=_route(step.exchange.request, step.request, exact))
        place = replace(place, kind="ids") if replace(place, kind="ids") in self._samples else place
        self._samples.setdefault(place, []).append(Sample(variation, where, frozen))
        return place

    def _learn_ids(self, cassette: Cassette, number: int, step: Step) -> bool:
        found = [
            v
            for v in self._variations(step)
            if v.place.kind == "noise" and _is_id(v, cassette, number)
        ]
        # An id in the body explains the same id in a header.
        in_body = {variation.recorded for variation in found if variation.place.json}
        for variation in found:
            if variation.place.json or variation.recorded not in in_body:
                as_id = replace(variation, place=replace(variation.place, kind="ids"))
                place = self._note(as_id, step, (cassette.name, number))
                if rule := shaped(place, [sample.variation for sample in self._samples[place]]):
                    self._rules[place] = rule
        return bool(found)

    @staticmethod
    def _stopped_clocks(
        cassette: Cassette, step: Step, rules: Sequence[Rule]
    ) -> Iterator[Variation]:
        def tick(found: re.Match[str]) -> str:
            if not _is_now(found[0]) or any(
                found[0] in _text(x.request) for x in cassette.exchanges
            ):
                return found[0]
            return re.sub(r"\d{4}", "1999", found[0], count=1)

        recorded, live = read(step.exchange.answer).parts, read(step.answer).parts
        ticked = {
            part: re.sub(WRITTEN_TIME, tick, text)
            for part, text in live.items()
            if part in recorded
        }
        covered = {(r.part, r.json, r.pattern) for r in rules if r.covers(step.exchange.request)}
        for variation in variations(live, ticked):
            place = variation.place
            unchanged = variation.recorded in recorded[place.part]
            if (
                unchanged
                and place.kind == "noise"
                and (place.part, place.json, place.pattern) not in covered
            ):
                yield variation

    def _infer(self) -> None:
        for place, samples in self._samples.items():
            rule = shaped(place, [sample.variation for sample in samples])
            if rule is None or (rule.kind == "noise" and not self._is_noise(rule, samples)):
                self._rules.pop(place, None)
            else:
                self._rules[place] = rule

    def _is_noise(self, rule: Rule, samples: list[Sample]) -> bool:
        # These can repeat on a replay: a clock too coarse to tick, a generator seeded again.
        if rule.shape in ("timestamp", "uuid", "bytes"):
            return True
        if (
            self.accumulates
            and rule.shape in ("counter", "number")
            and samples[0].variation.numeric
        ):
            return samples[0].variation.live.count(".") == 1
        lives: dict[object, list[str]] = {}
        for sample in samples:
            lives.setdefault((sample.where, sample.variation.path), []).append(
                sample.variation.live
            )
        # The same new value on every replay is a change since the recording.
        return any(len(seen) == 1 or len(set(seen)) > 1 for seen in lives.values())

    def _named(self) -> Iterator[tuple[Rule, str]]:
        routes: dict[Rule, list[Rule]] = {}
        for place, rule in self._rules.items():
            routes.setdefault(replace(rule, route=""), []).append(place)
        for general, places in routes.items():
            everywhere = general.header and general.kind == "noise" and len(places) >= _COMMON
            for place in places[:1] if everywhere else places:
                rule = general if everywhere else self._rules[place]
                if (
                    not self._secrets.vault.values
                    or self._secrets.vault.scrub(rule.route + rule.pattern)
                    == rule.route + rule.pattern
                ):
                    yield (
                        replace(rule, name=self._name(rule)),
                        self._why(rule, self._samples[place][0]),
                    )

    def _name(self, rule: Rule) -> str:
        base = snake(f"{rule.route} {rule.header or rule.json or 'body'}").replace("_", "-")[:60]
        name, number = base, 1
        while name in self._taken:
            number += 1
            name = f"{base}-{number}"
        self._taken.add(name)
        return name

    def _why(self, rule: Rule, sample: Sample) -> str:
        where = f"{sample.where[0]}, step {sample.where[1]}"
        a, b = (
            brief(self._secrets.vault.scrub(text[:8192]), 44)
            for text in (sample.variation.recorded, sample.variation.live)
        )
        if sample.frozen:
            return f"{where}: {a} is the present time, though it did not tick between two runs."
        if rule.kind == "unordered":
            return f"{where}: the same items came in another order."
        if (
            rule.shape == "bytes"
            or looks_secret(rule.header or rule.json)
            or "cookie" in rule.header
        ):
            return f"{where}: another value came, of the same shape."
        return f"{where}: recorded {a}, then {b}" + (
            ", and it is used again." if rule.kind == "ids" else "."
        )


def _text(message: Request | Answer) -> str:
    target = message.target if isinstance(message, Request) else ""
    values = [
        value for name, value in message.headers if name.lower() not in ("host", "content-length")
    ]
    return "\n".join([target, *values, message.body.decode("latin-1")])


def _is_id(variation: Variation, cassette: Cassette, number: int) -> bool:
    value = variation.recorded
    if re.fullmatch(WRITTEN_TIME, value) or variation.place.pattern.startswith("(?s)"):
        return False
    key = next((step for step in reversed(variation.path) if isinstance(step, str)), "")
    named = names_id(key) or variation.place.header == "location"
    whole = re.compile(
        rf"(?<![A-Za-z0-9]){re.escape(value).replace('=', '(?:=|%3D)')}(?![A-Za-z0-9])"
    )
    later = cassette.exchanges[number:]
    if any(whole.search(_text(exchange.request)) for exchange in later):
        return named or is_distinctive(value)
    if not (named or (is_distinctive(value) and not variation.numeric and variation.place.json)):
        return False
    echoed = any(whole.search(_text(exchange.answer)) for exchange in later)
    return echoed or len(whole.findall(_text(cassette.exchanges[number - 1].answer))) > 1


def _route(recorded: Request, sent: Request, exact: bool) -> str:
    """The route, with `*` also for a segment that an id was put into."""
    path = recorded.path if exact else recorded.route.partition(" ")[2]
    triples = zip(path.split("/"), recorded.path.split("/"), sent.path.split("/"), strict=False)
    return from_wire(
        f"{recorded.method} " + "/".join(general if a == b else "*" for general, a, b in triples)
    )


def _is_now(text: str) -> bool:
    try:
        moment = datetime.fromisoformat(text) if text[0].isdigit() else parsedate_to_datetime(text)
    except ValueError:
        return False
    return abs(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time()) < _NEAR
