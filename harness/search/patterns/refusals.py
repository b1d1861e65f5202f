"""Plan scenarios after a refusal: what lifts it, and which check comes first."""

import string
import unicodedata
from collections.abc import Iterator
from typing import Any

from harness.search import values
from harness.search.fields import text_of
from harness.search.patterns.context import PlanningContext
from harness.search.patterns.editing import copies_of, free_keys, with_amounts, with_fields
from harness.search.patterns.paths import StepPath
from harness.search.patterns.scenario import PlannedScenario
from harness.search.steps import StepTemplate

_NINES, _UNKNOWN_NUMBER = str.maketrans(string.digits, "9" * 10), 999_999


def _unknown(value: Any) -> Any:
    is_number = values.number_in(value) is not None
    return values.like(value, _UNKNOWN_NUMBER) if is_number else text_of(value).translate(_NINES)


def with_unknown_ids(context: PlanningContext, path: StepPath) -> Iterator[PlannedScenario]:
    """Repeat the refused step with ids that name nothing, to see which check comes first."""
    last, templates = path.last, []
    keys = [key for key, _ in last.template.refs if key in last.values]
    for lost in dict.fromkeys([*((key,) for key in keys), tuple(keys)]):
        kept = tuple(pair for pair in last.template.refs if pair[0] not in lost)
        fields = {key: _unknown(last.values[key]) for key in lost}
        templates.append(with_fields(context.vocabulary, StepTemplate(last.exchange, kept), fields))
    yield PlannedScenario(path.templates, [templates])


def after_other_writes(context: PlanningContext, path: StepPath) -> Iterator[PlannedScenario]:
    """Send each other write, or its own reversed, then the refusals: does it clear a counter?"""
    last, own, writes = path.last, path.last.template.refs, context.writes_on(path, path.used)
    refusals = [s.template for s in path.steps if not s.ok and s.operation == last.operation]
    others = [write.template for write in writes if write.example.operation != last.operation]
    for write in (w for w in writes if w.template in others or w.template.refs != own):
        first, least = write.template.refs[0][1], with_amounts(context.vocabulary, write.example, 1)
        supply = [x for x in others if x.refs[0][1] == first and write.template not in others]
        for request in dict.fromkeys((write.template.request, least.request)):
            steps = [*supply, write.template.sending(request), *copies_of(refusals)]
            yield PlannedScenario(path.templates, [steps])


def _near_twins(text: str) -> list[tuple[str, str]]:
    accents = f"{text}é", unicodedata.normalize("NFD", f"{text}é")
    return [(text, text), (text, text.swapcase()), (text, f"{text} "), accents]


def with_similar_names(context: PlanningContext, path: StepPath) -> Iterator[PlannedScenario]:
    """Make the step's two resources under one name, or nearly: how loosely are names compared?"""
    vocabulary, makers = context.vocabulary, path.makers
    if len(makers) != 2 or makers[0].operation != makers[1].operation:
        return
    for key in free_keys(vocabulary, makers[0]):
        usual = vocabulary.usual((makers[0].operation, key))
        if isinstance(usual, str) and values.number_in(usual) is None:
            for names in _near_twins(usual):
                steps = {template.id: template for template in path.templates}
                for maker, name in zip(makers, names, strict=True):
                    steps[maker.template.id] = with_fields(vocabulary, maker.template, {key: name})
                yield PlannedScenario(rounds=[list(steps.values())])
