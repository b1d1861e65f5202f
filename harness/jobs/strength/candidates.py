"""Collect scenarios on which mutants might disagree, by asking the replica alone."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import TypeVar

from harness.jobs.corpus import Corpus
from harness.jobs.explore.picker import ScenarioPicker
from harness.jobs.find_valid_requests import find_valid_requests
from harness.jobs.strength.program import Program
from harness.jobs.strength.tracing import LineCoverage, Tracer
from harness.jobs.suites import cases_for
from harness.model.errors import HarnessError
from harness.model.hooks import Family
from harness.model.http import Request
from harness.search import request_variants, values
from harness.search.checks.check import Rank
from harness.search.checks.context import CheckContext
from harness.search.checks.planners import STAGES
from harness.search.fields import text_of
from harness.search.grammar import COMMAND
from harness.search.steps import Observation, StepTemplate
from harness.search.suite_cases import SuiteCase, exemplars
from harness.services import sandbox

Value = TypeVar("Value")

_DIED = "the replica dies or hangs on a new request. Run the gate with --oracle-suites=on."
_WALKS, _FRESH, _LONGEST = 80, 4, 30
_REFUSALS_DEEP = 3  # following one refusal up may meet another, as repeats meet a lock-out
_EXHAUSTED = 0.5  # gain for each request, below which more walks add little
_PACK = 12  # refusals are asked in one scenario, and share its reset
_LARGEST = 20_000  # bytes of a body


def _near_constants(corpus: Corpus, hints: Sequence[int | str]) -> Family:
    """Return request variants that use each constant of the source: as a value, a size, a path."""
    grammar = corpus.grammar
    numbers = sorted({n + by for n in hints if isinstance(n, int) for by in (-1, 0, 1)})
    words = [hint for hint in hints if isinstance(hint, str)]

    def instead_of(value: object) -> list[object]:
        if values.number_in(value) is not None:
            return [values.like(value, n) for n in numbers]
        if isinstance(value, str):
            return [*(values.stretched(value, n) for n in numbers if 0 < n < 1100), *words]
        return []

    def family(request: Request) -> Iterator[Request]:
        for key, value in grammar.values(request).items():
            yield from (grammar.with_field(request, key, new) for new in instead_of(value))
        if request.body:
            sizes = (n for n in numbers if 1000 <= n < _LARGEST)
            yield from (request_variants.padded(request, size) for size in sizes)
            yield from (request_variants.nested(request, n) for n in numbers if 4 < n < 70)
        for word in words:
            if word.startswith("/"):
                for method in ("GET", "POST"):
                    yield Request(method, word, request.headers)
            elif COMMAND in grammar.fields(request):
                yield grammar.with_field(request, COMMAND, word)

    return family


class CandidateFinder:
    """Keeps a scenario only if it shows the replica doing something new."""

    def __init__(
        self, corpus: Corpus, program: Program, hints: Sequence[int | str], seed: int
    ) -> None:
        self._corpus, self._hints = corpus, hints
        self._target = program.target(corpus.settings, corpus.settings.timeout)
        find_valid_requests(corpus, self._target)
        self._picker = ScenarioPicker(corpus, self._target, Random(seed), hints)
        self._edges = {str(n + by) for n in hints if isinstance(n, int) for by in (-1, 0, 1)}

    def _variants(self, case: SuiteCase) -> list[Observation]:
        """Send each variant of the case right after its setup."""
        found: list[Observation] = []
        grammar, variants = self._corpus.grammar, case.variants(self._corpus.grammar)
        while case.target and len(found) < len(variants):
            with self._corpus.trial(self._target) as session:
                for template in case.setup:
                    session.perform(template)
                if (target := session.resolve(case.target)).request != case.target.request:
                    variants = case.variants(grammar, target)
                for template in variants[len(found) :]:
                    # Ids that the variant left alone stay tied to their steps.
                    before, after = grammar.fields(target.request), grammar.fields(template.request)
                    refs = ((k, ref) for k, ref in target.refs if after.get(k) == before.get(k))
                    found.append(session.perform(StepTemplate(template.exchange, tuple(refs))))
                    if not found[-1].is_malformed:
                        break
        return found

    def _kind(self, step: Observation) -> tuple[object, ...]:
        """Return the kind of answer. Values at a constant's edge, and large bodies, count too."""
        tied, size = dict(step.template.refs), len(step.exchange.request.body)
        texts = tuple(text_of(value) for key, value in step.values.items() if key not in tied)
        lengths = (str(len(text)) for text in texts if len(text) > 8)
        is_edge = not self._edges.isdisjoint([*texts, str(size), *lengths])
        what = (step.operation, b"") if step.ok else ("", step.exchange.answer.body[:80])
        return *what, step.outcome, is_edge and texts, size * (size > 999)

    def _alter(
        self, case: SuiteCase, seen: set[object], *, every: bool
    ) -> Iterator[list[StepTemplate]]:
        """Yield every variant's scenario, or without `every` one for each kind of answer."""
        readers = self._corpus.vocabulary.readers
        refused: list[StepTemplate] = []
        for step in self._variants(case):
            request = step.exchange.request
            key = (request if every else self._kind(step), request.body.count(b"["))
            if key in seen or len(request.body) > _LARGEST:
                continue
            seen.add(key)
            if step.is_malformed or step.operation in readers:
                refused.append(step.template)
            else:
                yield self._picker.replay([*case.setup, step.template], read_back=True).templates
        for at in range(0, len(refused), _PACK):
            yield [*case.setup, *refused[at : at + _PACK]]

    def altered(self) -> Iterator[list[StepTemplate]]:
        """Yield scenarios that end in a recorded request with one thing changed."""
        corpus = self._corpus
        seen: set[object] = set()
        near = _near_constants(corpus, self._hints)
        for setup, step in exemplars(corpus.vocabulary):
            yield from self._alter(SuiteCase("", setup, step.template, near), seen, every=False)
            cut_short = SuiteCase("", setup, step.template, request_variants.truncated)
            yield from self._alter(cut_short, seen, every=True)
        for cases in cases_for(corpus).values():
            for case in cases:
                if case.target:
                    yield from self._alter(case, seen, every=True)
                else:
                    yield list(case.setup)
        yield from self.checked()

    def checked(self) -> Iterator[list[StepTemplate]]:
        """Yield the likelier checks of permissions, queries, validation and deletes."""
        context = CheckContext(self._corpus.vocabulary, self._picker.try_out)
        for planner in STAGES:
            for check in planner(context):
                is_allowed = all(self._corpus.grammar.allows(x.request) for x in check.templates)
                if is_allowed and check.rank <= Rank.LIKELY:
                    yield check.templates

    def walked(self) -> Iterator[list[StepTemplate]]:
        """Yield longer random scenarios, and then the patterns for each refusal that they met."""
        picker, seeds = self._picker, self._corpus.vocabulary.seeds
        walks = list(seeds)
        for seed in seeds:
            picker.note_asked(seed)
        for _ in range(_WALKS):
            if (candidate := picker.choose(_FRESH, _LONGEST)) and candidate.steps:
                picker.note_asked(candidate.steps)
                walks.append(candidate.steps)
                yield [step.template for step in candidate.steps]
            if picker.last_rate < _EXHAUSTED:
                break
        for _ in range(_REFUSALS_DEEP):
            for templates in list(picker.chance.after_refusals(walks)):
                if steps := picker.replay(templates).steps:  # less what is forbidden, or fatal
                    walks.append(steps)
                    yield [step.template for step in steps]


def _traced(
    corpus: Corpus, program: Program, scenarios: Sequence[Sequence[StepTemplate]]
) -> tuple[list[list[Observation]], LineCoverage]:
    tracer, runs = Tracer(program.owners), []
    target = program.target(corpus.settings, corpus.settings.timeout)
    tracer.start(target)
    for templates in scenarios:
        with tracer.scenario():
            runs.append(corpus.run(templates, target, corpus.for_tries))
    return runs, tracer.finish()


def _in_jobs(*works: Callable[[], Value]) -> list[Value]:
    def guarded(work: Callable[[], Value]) -> Value | str:
        try:
            return work()
        except HarnessError as error:
            return str(error)

    done, found = dict(sandbox.each(guarded, works)), list[Value]()
    for work in works:
        if (value := done[work]) is None or isinstance(value, str):
            raise HarnessError(value or _DIED)
        found.append(value)
    return found


def collect(
    corpus: Corpus, program: Program, hints: Sequence[int | str], seed: int
) -> tuple[list[list[Observation]], LineCoverage]:
    """Return the scenarios and their coverage. Tracing is slow, so it is a second run."""
    corpus.adopt_reset()  # here, since what a job learns is lost with it
    altered, walked = _in_jobs(
        lambda: list(CandidateFinder(corpus, program, hints, seed).altered()),
        lambda: list(CandidateFinder(corpus, program, hints, seed).walked()),
    )
    (runs, reach), (more_runs, more) = _in_jobs(
        lambda: _traced(corpus, program, altered), lambda: _traced(corpus, program, walked)
    )
    reach.lines += more.lines
    reach.slowest = max(reach.slowest, more.slowest)
    return runs + more_runs, reach
