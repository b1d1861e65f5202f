"""Decide whether a run with overlapping requests ended as some serial order does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from harness.compare.clocks import Interval
from harness.compare.fractions import AnyFractions
from harness.compare.judge import Judge
from harness.compare.rule_kind import kind_of
from harness.engine.describing import causes_at
from harness.engine.state_replayer import with_tables_of
from harness.engine.step import Step, judge_step
from harness.jobs.corpus import Corpus
from harness.jobs.race import runs
from harness.jobs.race.runs import Racer, Run
from harness.model.cassette import Exchange
from harness.model.differences import Difference
from harness.model.rules import Rule
from harness.model.settings import Settings
from harness.rules.ids import IDS, IdOptions
from harness.search.checks.context import CheckContext
from harness.search.races import Race
from harness.search.steps import StepTemplate, observe
from harness.secrets.redactor import Redactor

Order = tuple[StepTemplate, ...]
# Conflict, a failed precondition, locked, and too many: each asks the client to try again.
_CLEAN_REFUSALS = (409, 412, 423, 429)


@dataclass(frozen=True)
class Departure:
    """Holds the first way in which a run differs from one serial order."""

    order: Order
    step: int | None  # its id; None for the state
    difference: Difference
    matched: int  # steps before it


class SerialOrders:
    """Runs each order of one race when it is first needed, and judges other runs against them."""

    def __init__(self, corpus: Corpus, target: Racer, race: Race) -> None:
        self._corpus, self._target, self.race = corpus, target, race
        self._runs: dict[tuple[int, ...], Run] = {}

    def run_of(self, order: Order) -> Run:
        if (key := tuple(step.id for step in order)) not in self._runs:
            self._runs[key] = runs.in_order(self._corpus, self._target, self.race, order)
        return self._runs[key]

    @property
    def first_run_at(self) -> float:
        return min(each.at for run in self._runs.values() for each in run.exchanges.values())

    def _orders(self, live: Run) -> Iterator[Order]:
        yield from permutations(self.race.together)
        answers = [(step, live.exchanges[step.id].answer.status) for step in self.race.together]
        if len(kept := [x for x, status in answers if status not in _CLEAN_REFUSALS]) < len(
            answers
        ):
            yield from permutations(kept)

    def departures(self, live: Run) -> list[Departure]:
        """Return how the run differs from each order; nothing if it is one of them."""
        found: list[Departure] = []
        for order in self._orders(live):
            departure = self._departure(order, live, self._corpus.settings)
            if departure is None:
                return []
            found.append(departure)
        # A database hands out ids before it commits, so their order need not be that of the writes.
        for each in found:
            with_ids = self._with_free_ids(self.run_of(each.order))
            if with_ids and not self._departure(each.order, live, with_ids):
                return []
        return found

    def is_steady(self) -> bool:
        """Tell whether each order gives the same again, so that a difference is no noise."""
        for order in permutations(self.race.together):
            again = runs.in_order(self._corpus, self._target, self.race, order, redact=False)
            if self._departure(order, again, self._corpus.settings):
                return False
        return True

    def _with_free_ids(self, serial: Run) -> Settings | None:
        rules, settings = list[Rule](), self._corpus.settings
        for step in (x for x in self.race.together if x.id in serial.exchanges):
            made = CheckContext.new_id(
                observe(self._corpus.grammar, step, serial.exchanges[step.id])
            )
            if made and made[1].isdigit() and all(str(part).isidentifier() for part in made[0]):
                place = ".".join(("$", *made[0]))
                rules.append(
                    Rule(IDS.name, place, step.request.route, json=place, options=IdOptions())
                )
        if not rules or any(getattr(kind_of(rule), "is_id", False) for rule in settings.rules):
            return None
        return replace(settings, rules=(*settings.rules, *dict.fromkeys(rules)))

    def _departure(self, order: Order, live: Run, settings: Settings) -> Departure | None:
        serial, judge = (
            self.run_of(order),
            Judge(settings, self._corpus.secrets, self._target.origin),
        )
        judge.masks.fractions = AnyFractions()
        pairs: list[tuple[int | None, Exchange, Exchange]] = [
            (id_, expected, live.exchanges[id_]) for id_, expected in serial.exchanges.items()
        ]
        pairs += [(None, *both) for both in _states(serial.state, live.state)]
        for matched, (id_, expected, actual) in enumerate(pairs):
            judge.masks.counters.clear()  # requests that overlap are counted in any order
            judge.turn_to(actual.origin if id_ is not None else judge.origin)
            when = Interval(actual.at, actual.at + actual.took)
            step = judge_step(judge, Step(expected, actual.request, actual.answer, when))
            if step.divergence:
                redactor = Redactor(settings)
                redactor.adopt(judge.secrets)
                return Departure(order, id_, next(iter(causes_at(step, redactor))), matched)
        return None


def _states(
    serial: Sequence[Exchange], live: Sequence[Exchange]
) -> Iterator[tuple[Exchange, Exchange]]:
    by_name = {each.about: each for each in live}
    for expected in serial:
        if actual := by_name.get(expected.about):
            a, b = expected.answer, actual.answer
            if expected.has_rows:
                a, b = with_tables_of(a, b), with_tables_of(b, a)
            yield replace(expected, answer=a, complete=True), replace(actual, answer=b)
