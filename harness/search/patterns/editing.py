"""Copy steps, with other values in their fields."""

from collections.abc import Iterable

from harness.search.fields import Fields, Key, text_of
from harness.search.steps import Observation, StepTemplate
from harness.search.values import amount_in, written_as
from harness.search.vocabulary import Vocabulary


def free_keys(vocabulary: Vocabulary, step: Observation) -> list[Key]:
    """Return the fields that hold neither an id nor a secret."""
    tied = dict(step.template.refs)
    plain = (k for k, value in step.values.items() if k[0] != "path" and "${" not in text_of(value))
    return [key for key in plain if key not in tied and (step.operation, key) not in vocabulary.ids]


def amount_keys(vocabulary: Vocabulary, step: Observation) -> list[Key]:
    return [key for key in free_keys(vocabulary, step) if amount_in(step.values[key]) is not None]


def name_key(vocabulary: Vocabulary, step: Observation) -> Key | None:
    """Return the first text field of a step that makes a resource, which is often its name."""
    keys = free_keys(vocabulary, step) if step.operation in vocabulary.creators.values() else []
    texts = (key for key in keys if isinstance(step.values[key], str))
    return next((key for key in texts if amount_in(step.values[key]) is None), None)


def with_fields(vocabulary: Vocabulary, template: StepTemplate, fields: Fields) -> StepTemplate:
    return template.sending(vocabulary.grammar.with_fields(template.request, fields))


def with_amounts(vocabulary: Vocabulary, step: Observation, number: int) -> StepTemplate:
    fields = {key: written_as(step.values[key], number) for key in amount_keys(vocabulary, step)}
    return with_fields(vocabulary, step.template, fields)


def copies_of(templates: Iterable[StepTemplate]) -> list[StepTemplate]:
    """Copy these steps. A copy that used what they made uses the new resource."""
    renamed: dict[int, int] = {}
    copies = []
    for template in templates:
        copies.append(template.again(renamed))
        renamed[template.id] = copies[-1].id
    return copies
