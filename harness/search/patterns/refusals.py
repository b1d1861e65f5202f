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

_NINES = str.maketrans(string.digits, "9" * 10)
_UNKNOWN_NUMBER = 999_999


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
    """Send each other write to its resources, then the refusals again: does it clear a counter?"""
    last = path.last
    refusals = [s.template for s in path.steps if not s.ok and s.operation == last.operation]
    for write in context.writes_on(path, path.used):
        if write.example.operation != last.operation:
            least = with_amounts(context.vocabulary, write.example, 1).request
            for request in dict.fromkeys((write.template.request, least)):
                steps = [write.template.sending(request), *copies_of(refusals)]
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
