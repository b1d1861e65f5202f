"""Find by bisection where a numeric threshold has moved to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from harness.jobs.corpus import Corpus
from harness.jobs.drift.checker import DriftResult
from harness.model.errors import BudgetSpentError
from harness.model.visible import code, printable
from harness.search.fields import Key
from harness.search.steps import Observation, StepTemplate, as_templates, observe
from harness.search.values import like, number_in
from harness.services.oracle import Oracle


@dataclass(frozen=True)
class Suspect:
    """Holds a step whose kind of answer changed, and a number in its request."""

    setup: tuple[StepTemplate, ...]
    step: Observation  # as recorded
    now: tuple[object, ...]
    key: Key
    number: int


def suspects(corpus: Corpus, readings: Sequence[DriftResult]) -> list[Suspect]:
    """Return the step with the shortest setup for each field and each change."""
    found: dict[object, Suspect] = {}
    for reading in readings:
        recorded = as_templates(corpus.grammar, reading.entry.cassette.exchanges)
        for mismatch in reading.result["mismatches"]:
            at = mismatch["step"] - 1
            if mismatch["tainted"] or at >= min(len(recorded), len(reading.steps)):
                continue
            step = recorded[at]
            live = replace(step.exchange, answer=reading.steps[at].answer)
            now = observe(corpus.grammar, step.template, live)
            if now.outcome == step.outcome or (now.ok and step.ok):
                continue
            # Refusals and reads are left out, to make each question cheap.
            writes = (s for s in recorded[:at] if s.operation not in corpus.vocabulary.readers)
            setup = tuple(write.template for write in writes if write.ok)
            for key, value in step.values.items():
                number, same = number_in(value), (step.operation, key, step.outcome, now.outcome)
                cheaper = same not in found or len(setup) < len(found[same].setup)
                if isinstance(number, int) and key not in dict(step.template.refs) and cheaper:
                    found[same] = Suspect(setup, step, now.outcome, key, number)
    return sorted(found.values(), key=lambda suspect: (not suspect.step.ok, len(suspect.setup)))


def thresholds(corpus: Corpus, oracle: Oracle, readings: Sequence[DriftResult]) -> Iterator[str]:
    solved = set()
    for suspect in suspects(corpus, readings):
        slot = suspect.step.operation, suspect.key
        if slot not in solved and (sentence := _bisect(corpus, oracle, suspect)):
            solved.add(slot)
            yield sentence


def _outcome_with(corpus: Corpus, oracle: Oracle, suspect: Suspect, number: int) -> object:
    template, value = suspect.step.template, like(suspect.step.values[suspect.key], number)
    request = corpus.grammar.with_field(template.request, suspect.key, value)
    if len(suspect.setup) + 1 + corpus.settings.reset.cost > oracle.left:
        raise BudgetSpentError("the budget is spent.")
    if not corpus.grammar.allows(request):
        return None
    return corpus.run([*suspect.setup, template.sending(request)], oracle)[-1].outcome


def _roundest(low: int, high: int) -> int:
    """Return the roundest number well inside the interval, since limits are usually round."""
    middle, slack = (low + high) // 2, (high - low) // 4
    unit = 10 ** len(str(high - low))
    while unit > 1 and abs(round(middle / unit) * unit - middle) > slack:
        unit //= 10
    return round(middle / unit) * unit if unit > 1 else middle


def _bisect(corpus: Corpus, oracle: Oracle, suspect: Suspect) -> str:
    ask = partial(_outcome_with, corpus, oracle, suspect)
    before, changed, same = suspect.step.outcome, suspect.number, None
    try:
        others = (changed // 2, changed // 10, 1, changed * 2, changed * 10)
        for other in dict.fromkeys(others if suspect.step.ok else others[::-1]):
            if other != changed and ask(other) == before:
                same = other
                break
        if same is None:
            return ""
        neighbour = True  # the first value found may be the round limit itself
        while abs(same - changed) > 1:
            towards = 1 if changed > same else -1
            guess = same + towards if neighbour else _roundest(*sorted((same, changed)))
            kept = ask(guess) == before
            same, changed = (guess, changed) if kept else (same, guess)
            neighbour = kept and not neighbour and guess % 100 == 0
        if ask(changed) == before:
            return ""
    except BudgetSpentError:
        if same is None:
            return ""
    field = code(printable(" ".join(map(str, suspect.key))))
    where = f"{code(printable(suspect.step.operation))}, field {field}"
    if abs(same - changed) > 1:
        low, high = sorted((same, changed))
        found = f"it lies between {low} and {high}; the budget ended there"
    elif suspect.step.ok:
        found = f"the new limit is {same}. It still answers {before[0]}, and {changed} does not"
    else:
        found = f"the new limit is {changed}. It now answers {suspect.now[0]}, and {same} as before"
    return f"A threshold moved in {where}: {found}."
