"""Plan sweeps: one operation again and again on the same resources, with ever other values.

Each request so tests a count and a value at once, and all share one setup. Where the numbers grow
by a digit, the round goes on: the same again, the resources swapped, whatever can be done to the
resource that it made, and a read.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice, pairwise, zip_longest
from typing import Any

from harness.search.fields import Fields, Key
from harness.search.patterns.context import PlanningContext
from harness.search.patterns.editing import amount_keys, copies_of, free_keys, with_fields
from harness.search.patterns.paths import StepPath
from harness.search.patterns.scenario import PlannedScenario
from harness.search.steps import Observation, StepTemplate
from harness.search.sweep_values import digits, thinned
from harness.search.values import amount_in

Series = dict[Key, list[Any]]

_ECHO_DIGITS = 5  # larger amounts are not sent twice
_NAMESAKES = 3
_LONG_TEXT = 20  # characters
_LAST_WRITES = 3
_UNANSWERED = 2  # values of a field, after which the rest are not tried: each may take a timeout


class Sweep:
    def __init__(
        self,
        context: PlanningContext,
        path: StepPath,
        scenario: PlannedScenario,
        block: Sequence[StepTemplate],
    ) -> None:
        """Prepare to repeat `block`, the path's last steps, after the scenario's setup."""
        self._context, self._path, self._planned, self._block = context, path, scenario, block
        self._is_write = path.last.operation not in context.vocabulary.readers
        self._renames = context.takes(scenario, _renamed(context, path, block))
        self.untaken: Series = {}  # numbers that this path does not allow
        self._refusals: dict[object, Fields] = {}

    def _round(self, fields: Fields) -> list[StepTemplate]:
        block = _renamed(self._context, self._path, self._block) if self._renames else self._block
        *before, last = block
        return copies_of([*before, with_fields(self._context.vocabulary, last, fields)])

    def _taken(self, key: Key, values: Sequence[Any]) -> list[Any]:
        """Return the values that the replica takes: tried in one run, and alone if refused."""
        setup, try_out = self._context.amounts.setup_for(self._planned), self._context.try_out
        grammar, request = self._context.vocabulary.grammar, self._block[-1].request
        values = [v for v in values if grammar.allows(grammar.with_field(request, key, v))]
        rounds = [self._round({key: value}) for value in values]
        together = try_out([*setup, *(template for each in rounds for template in each)])
        taken, unanswered = [], 0
        # Short ones first, so that the refusal which is kept lies close to the limit.
        by_length = sorted(zip(values, rounds, strict=True), key=lambda pair: len(str(pair[0])))
        for value, templates in by_length:
            observed = together.get(templates[-1].id)
            if not (observed and observed.ok):
                observed = try_out([*setup, *templates]).get(templates[-1].id)
            if observed and observed.ok:
                taken.append(value)
                continue
            self._note_refusal(key, value, observed)
            if amount_in(value) is not None:
                self.untaken.setdefault(key, []).append(value)
            if (unanswered := unanswered + (observed is None)) == _UNANSWERED:
                break
        return [value for value in values if value in taken]

    def _note_refusal(self, key: Key, value: Any, step: Observation | None) -> None:
        """Keep the first value of each refusal. Long and non-ASCII texts may meet other checks."""
        text = value if isinstance(value, str) else ""
        kind = key, step and step.outcome, text.isascii(), len(text) > _LONG_TEXT
        self._refusals.setdefault(kind, {key: value})

    def scenario(self, series: Series, *, is_first: bool) -> PlannedScenario:
        """Return the sweep. Only an operation's first one goes beyond values and reads."""
        known = {key: each for key, each in series.items() if key in self._path.last.values}
        columns = ([(key, value) for value in self._taken(key, known[key])] for key in known)
        rows = [dict(filter(None, row)) for row in zip_longest(*columns)]
        sizes, reads = [self._digits(row) for row in rows], cycle(self._planned.closing)
        goes_on = is_first and self._is_write and len(self._block) == 1
        rounds = [self._round(row) for row in rows]
        last_of_a_size = [at for at, (size, then) in enumerate(pairwise(sizes)) if then > size]
        for at in thinned(last_of_a_size, self._context.share):
            rounds[at] += self._after(rounds[at][0], sizes[at]) if goes_on else ()
            rounds[at] += copies_of(islice(reads, 1))
        scenario = replace(self._planned, rounds=rounds)
        return self._with_finale(scenario) if goes_on and rounds else scenario

    def refusals(self) -> PlannedScenario:
        """Return the values that the replica refuses, since the oracle may take them."""
        rounds = list(map(self._round, self._refusals.values()))
        return replace(self._planned, rounds=rounds, refused=True)

    def _digits(self, row: Fields) -> int:
        keys = amount_keys(self._context.vocabulary, self._path.last)
        return max((digits(row[key]) for key in keys if key in row), default=0)

    def _after(self, template: StepTemplate, size: int) -> list[StepTemplate]:
        context, step, templates = self._context, self._path.last, []
        if not template.refs:
            return []
        if size <= _ECHO_DIGITS:
            templates.append(template.again())
            if context.is_on_two_alike(step):
                templates.append(template.between(*self._path.used[::-1]))
        for write in context.writes_on_new(self._path):
            if not free_keys(context.vocabulary, write.example):
                templates.append(write.template.again({step.template.id: template.id}))
        return templates

    def _with_finale(self, scenario: PlannedScenario) -> PlannedScenario:
        """End with other writes, since the damage may show only there, or on an old resource."""
        context, path = self._context, self._path
        if not path.used:
            (same,) = self._round({})
            return replace(scenario, rounds=[*scenario.rounds, copies_of([same] * _NAMESAKES)])
        on_old = [write for write in context.writes_on_new(path) if not write.deletes][:1]
        writes = context.writes_on(StepPath(path.setup), path.used)
        others = [w for w in writes if w.example.operation != path.last.operation and not w.deletes]
        templates = [write.template for write in (*on_old, *others[:_LAST_WRITES])]
        return replace(scenario, opening=self._block if on_old else (), finale=templates)


def _renamed(
    context: PlanningContext, path: StepPath, block: Sequence[StepTemplate]
) -> list[StepTemplate]:
    return [context.renamed(*pair) for pair in zip(path.steps[-len(block) :], block, strict=True)]


def sweeps(
    context: PlanningContext, first: StepPath, *others: StepPath, least: int = 1
) -> Iterator[PlannedScenario]:
    """Sweep one operation. Each further path gets the numbers that the one before did not allow,
    and the fields that it alone has. A round repeats at least `least` steps of the path.
    """
    swept, series = set[Key](), Series()
    for path in (first, *others):
        keys = [key for key in free_keys(context.vocabulary, path.last) if key not in swept]
        series |= {key: context.values(path.last, key) for key in keys}
        swept.update(keys)
        if series and (sweep := _sweep_of(context, path, least)):
            yield sweep.scenario(series, is_first=path is first)
            if path is first:
                yield sweep.refusals()
            series = sweep.untaken


def _sweep_of(context: PlanningContext, path: StepPath, least: int) -> Sweep | None:
    """Sweep the fewest final steps that can be repeated with the same outcome."""
    for length in range(least, len(path.steps) + 1):
        scenario = context.setup_before(path, length)
        block = [context.small(scenario, path.last)] if length == 1 else path.templates[-length:]
        for again in (copies_of(block), copies_of(_renamed(context, path, block))):
            observed = context.try_out([*context.amounts.setup_for(scenario), *block, *again])
            if path.ends_like(observed.get(again[-1].id)):
                return Sweep(context, path, scenario, block)
    return None
