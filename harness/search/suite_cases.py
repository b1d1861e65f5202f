"""Build the adversarial suites of one service from its cassettes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.model.cassette import Exchange
from harness.model.hooks import Family
from harness.model.http import SAFE_METHODS
from harness.search.grammar import Grammar
from harness.search.request_variants import PER_ROUTE, families, mutants
from harness.search.steps import Observation, StepTemplate
from harness.search.vocabulary import Vocabulary

STEPS = "steps"
_SCENARIOS, _LENGTH = 3, 12  # whose steps are repeated, dropped and swapped


@dataclass(frozen=True)
class SuiteCase:
    """Holds a setup, and the step whose variants follow it once its ids are known."""

    name: str
    setup: tuple[StepTemplate, ...]
    target: StepTemplate | None = None
    family: Family | None = None

    def variants(self, grammar: Grammar, target: StepTemplate | None = None) -> list[StepTemplate]:
        target = target or self.target
        if not (target and self.family):
            return []
        requests = filter(grammar.is_migrated, mutants(grammar, self.family, target.request))
        return [StepTemplate(target.exchange).sending(request) for request in requests]


def exemplars(vocabulary: Vocabulary) -> list[tuple[tuple[StepTemplate, ...], Observation]]:
    """Return each operation's earliest success, with the writes that came before it."""
    best: dict[str, tuple[tuple[StepTemplate, ...], Observation]] = {}
    for seed in (*vocabulary.seeds, *vocabulary.from_replica):
        setup: list[StepTemplate] = []
        for step in seed:
            if not step.ok:
                continue
            needed = tuple(setup) if step.template.refs or step.exchange.secrets else ()
            is_better = step.operation not in best or len(needed) < len(best[step.operation][0])
            if is_better and vocabulary.grammar.is_migrated(step.request):
                best[step.operation] = needed, step
            is_read = step.request.method in SAFE_METHODS or step.operation in vocabulary.readers
            if not is_read or step.exchange.issued:
                setup.append(step.template)
    return sorted(
        best.values(), key=lambda pair: (len(pair[0]), not pair[1].values, pair[1].operation)
    )


def suites(vocabulary: Vocabulary, reset: Exchange | None) -> dict[str, list[SuiteCase]]:
    grammar, found = vocabulary.grammar, {}
    examples = exemplars(vocabulary)
    for name, family in families(grammar).items():
        cases, routes = [], set()
        for setup, step in examples:
            route = step.request.route
            if not (name in PER_ROUTE and route in routes):
                cases.append(SuiteCase(step.operation, setup, step.template, family))
                routes.add(route)
        if name == "credentials" and reset and reset.request.route not in routes:
            cases.append(SuiteCase(reset.request.route, (), StepTemplate(reset), family))
        found[name] = [case for case in cases if case.variants(grammar)]
    seeds = enumerate(richest(vocabulary), 1)
    found[STEPS] = [case for n, seed in seeds for case in _reordered(f"scenario {n}", seed)]
    return {name: cases for name, cases in found.items() if cases}


def richest(vocabulary: Vocabulary) -> list[list[Observation]]:
    seeds = [[step for step in seed if step.ok][:_LENGTH] for seed in vocabulary.seeds]
    seeds.sort(key=lambda seed: -len({step.operation for step in seed}))
    return [seed for seed in seeds[:_SCENARIOS] if seed]


def _reordered(name: str, seed: Sequence[Observation]) -> Iterator[SuiteCase]:
    steps = [step.template for step in seed]
    twice = tuple(each for step in steps for each in (step, step.again()))
    yield SuiteCase(f"{name} with each step twice", twice)
    for at in range(0, len(steps) - 1, 1 + len(steps) // 5):
        yield SuiteCase(f"{name} without step {at + 1}", (*steps[:at], *steps[at + 1 :]))
        swapped = (*steps[:at], steps[at + 1], steps[at], *steps[at + 2 :])
        yield SuiteCase(f"{name} with steps {at + 1} and {at + 2} swapped", swapped)
