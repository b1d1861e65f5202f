"""Hold the samples from which `learn` infers rules: values that varied between replays."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from harness.compare import resources
from harness.compare.answer_parts import AnswerParts
from harness.compare.clocks import Interval
from harness.compare.links import Link
from harness.formats import selector
from harness.formats.field import Field
from harness.formats.finder import Finder
from harness.formats.message import parts_of
from harness.formats.selector import Term, Wild
from harness.model.cassette import Cassette, Exchange
from harness.model.http import Request
from harness.model.rules import Rule


class How(Enum):
    VALUE = auto()
    ORDER = auto()  # the field is a list, or the first of some that repeat
    BYTES = auto()  # a whole body that is no text
    STRUCTURE = auto()


@dataclass(eq=False)
class StepLocation:
    """Names one step of one cassette."""

    cassette: Cassette
    index: int
    effect: Exchange | None = None  # or: one of that step's calls, or a state after it
    sent: Request | None = None  # in the latest pass
    reading: AnswerParts | None = None  # the recorded answer, as the latest pass judged it
    recorded_as: dict[str, str] = field(default_factory=dict)  # that pass's linked values

    @property
    def exchange(self) -> Exchange:
        return self.effect or self.cassette.exchanges[self.index]

    def original(self, value: str) -> str:
        return self.recorded_as.get(value, value)

    def terms(self, found: Field, *, general: bool) -> tuple[Term, ...]:
        """Return a field's selector, with a wildcard for each key that is an id."""
        return tuple(
            Wild.ANY if isinstance(term, str) and self._is_id_key(term, found) else term
            for term in selector.terms_of(found, general=general)
        )

    def _is_id_key(self, step: str, found: Field) -> bool:
        is_key = any(link.key and link.step == step for link in found.lineage())
        return is_key and (step in self.recorded_as or selector.is_data(step))


@dataclass(eq=False)
class SampleRun:
    """Holds one replay of one cassette."""

    # All that was judged, in its order and with its time.
    steps: list[tuple[Exchange, Interval]] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Sample:
    how: How
    site: StepLocation
    run: SampleRun
    turn: int  # its place among that pass's steps
    part: str
    field: Field  # the recorded one
    recorded: str
    live: str
    exact: tuple[Term, ...]
    general: tuple[Term, ...]
    covered_by: Rule | None = None  # a noise rule that lets it through today
    copy_of: Link | None = None  # an id, under a name that does not say so
    contradicts: bool = False  # the recorded value stood for another one before
    by_looks: bool = False  # it did not vary, but is the present time or a timing
    sort_keys: Mapping[str, bool] = dataclasses.field(default_factory=dict)  # of a shuffled list

    @property
    def occurrence(self) -> tuple[object, ...]:
        """Return an identity that is the same in every pass, even in a list that is shuffled."""
        return self.site, self.part, self.field.name, self.recorded


def is_named_id(sample: Sample) -> bool:
    name = resources.name_of(sample.field)
    return resources.names_id(name) or resources.names_cursor(name) or sample.field.is_segment


def by_pass(samples: Iterable[Sample]) -> dict[SampleRun, list[Sample]]:
    passes: dict[SampleRun, list[Sample]] = {}
    for sample in samples:
        passes.setdefault(sample.run, []).append(sample)
    for each in passes.values():
        each.sort(key=lambda sample: (sample.turn, sample.part, sample.field.start))
    return passes


def histories(samples: Iterable[Sample]) -> list[list[str]]:
    """Return each occurrence's values: the recorded one, and then each pass's."""
    seen: dict[object, list[str]] = {}
    for sample in samples:
        seen.setdefault(sample.occurrence, [sample.recorded]).append(sample.live)
    return list(seen.values())


def values_of(samples: Iterable[Sample]) -> list[str]:
    return sorted({value for sample in samples for value in (sample.recorded, sample.live)})


def has_changed(samples: Sequence[Sample], passes: int) -> bool:
    """Tell whether every pass gave the same new value, which is a change and no noise."""
    return all(len(seen) > passes and len(set(seen[1:])) == 1 for seen in histories(samples))


def was_sent(sample: Sample, *, later: bool) -> bool:
    exchanges, at = sample.site.cassette.exchanges, sample.site.index + 1
    finder = Finder(sample.recorded)
    return any(
        not part.text[hit.end : hit.end + 1].isalnum()
        for exchange in (exchanges[at:] if later else exchanges[:at])
        for part in parts_of(exchange.request)
        if part.name not in ("content-length", "host", "user-agent")
        for hit in finder.find(part.text)
    )
