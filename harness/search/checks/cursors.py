"""Follow a list's cursor from page to page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from harness.compare.links import Ref
from harness.search.checks.context import CheckContext
from harness.search.checks.sample_data import Row
from harness.search.fields import Key, text_of
from harness.search.steps import Observation, StepTemplate


@dataclass(frozen=True)
class Cursor:
    parameter: str
    source: Key  # the field of a page that names the next

    def after(self, context: CheckContext, page: StepTemplate) -> StepTemplate:
        """Return the request for the page that follows this one."""
        key = "query", self.parameter
        refs = [*(pair for pair in page.refs if pair[0] != key), (key, Ref(page.id, self.source))]
        request = context.grammar.with_field(page.request, key, "next")
        return replace(page.again().sending(request), refs=tuple(refs))


def cursors_in(steps: Sequence[Observation]) -> Iterator[Cursor]:
    """Yield each parameter that a recorded read took from outside the rows of the one before it."""
    for earlier, later in pairwise(steps):
        outside = (x for x in earlier.leaves.items() if not any(isinstance(n, int) for n in x[0]))
        told = {text_of(value): key for key, value in outside if isinstance(value, str)}
        for key, value in later.values.items():
            if key[0] == "query" and key not in earlier.values and text_of(value) in told:
                yield Cursor(key[1], told[text_of(value)])


def first_wrong_page(pages: Sequence[list[Row]], whole: list[Row]) -> int:
    """Return the number of the first page that does not go on as the whole list does, or 0."""
    for number, rows in enumerate(pages, 1):
        if whole and (not rows or rows[: len(whole)] != whole[: len(rows)]):
            return number
        whole = whole[len(rows) :]
    return 0
