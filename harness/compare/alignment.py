"""Pair the fields of two trees, for diffs, for rules and for `learn`.

Fields pair up by their path. Those that share a name, and a list's items, pair up either in their
order, which deepdiff lines up so that one inserted item is one difference; or in any order, by key.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import eq

from harness.compare.resources import names_id
from harness.formats import tree
from harness.formats.field import Field, Kind, Step
from harness.formats.list_keys import is_item, items_like, keys_of
from harness.formats.plain import common_ends
from harness.model.http import from_wire

ITEMS = 0  # the step of the run of items or tokens, which go by their place
_ALIGNED = 400  # items; lining up takes their square, so longer lists are first cut into stretches

# The live value that a recorded key stands for, if it is an id.
LiveKey = Callable[[Field], str | None]


class Pairing:
    """Finds each field's counterpart: it has the same path, once keys that are ids are mapped."""

    def __init__(self, live_root: Field | None, live_key: LiveKey) -> None:
        self._root, self._live_key = live_root, live_key
        self._found: dict[Field, Field | None] = {}

    def counterpart(self, field: Field) -> Field | None:
        if field.parent is None:
            return self._root
        if field not in self._found:
            self._found[field] = self._find(field, field.parent)
        return self._found[field]

    def _find(self, field: Field, parent: Field) -> Field | None:
        other = self.counterpart(parent)
        if field.is_key:
            if other is None and parent.parent:
                self._pair_leftovers(parent.parent)
                other = self._found[parent]
            return other.key if other else None
        if other is None:
            return None
        if is_item(field) and len(tree.children(parent)) != len(tree.children(other)):
            self._pair_items(items_like(field, parent), items_like(field, other))
            return self._found[field]
        live = self._live_key(field.key) if field.key else None
        return tree.child(other, field.identity if live is None else (from_wire(live),))

    def _pair_items(self, expected: list[Field], actual: list[Field]) -> None:
        """Pair two lists' items, so that one which is missing does not shift all the later."""
        paired = by_key(expected, actual) if len(expected) != len(actual) else {}
        taken = set(paired.values())
        spare = (item for item in actual if item not in taken)
        self._found |= {item: paired.get(item) or next(spare, None) for item in expected}

    def _pair_leftovers(self, holder: Field) -> None:
        """Pair up, in their order, the members whose keys are new on both sides."""
        if (other := self.counterpart(holder)) is not None:
            expected = tree.children(holder)
            paired = set(map(self.counterpart, expected))
            spare = [member for member in tree.children(other) if member not in paired]
            lonely = [member for member in expected if self._found[member] is None]
            self._found.update(zip(lonely, spare, strict=False))


def by_key(expected: Sequence[Field], actual: Sequence[Field]) -> dict[Field, Field]:
    """Pair items by the field that pairs the most of them, if that is over half."""
    keys = keys_of(expected, actual)
    # The replica's ids may be its own, and equal to other recorded ones by chance.
    best = max((key.pairs for key in keys if not names_id(key.name)), key=len, default={})
    return best if 2 * len(best) > min(len(expected), len(actual)) else {}


def runs(field: Field) -> dict[Step, list[Field]]:
    """Group a field's children by their step. Of a key that JSON repeats, the last counts."""
    found: dict[Step, list[Field]] = {}
    for part in tree.children(field):
        step = ITEMS if isinstance(part.step, int) or part.kind is Kind.TOKEN else part.step
        if step == ITEMS or part.repeatable:
            found.setdefault(step, []).append(part)
        else:
            found[step] = [part]
    return found


@dataclass
class Alignment:
    pairs: list[tuple[Field, Field]]  # that differ
    gone: list[Field]
    new: list[Field]


def _shared_ends(expected: Sequence[Field], actual: Sequence[Field]) -> tuple[int, int]:
    """Count, in two long runs of one length, fields at each end that lie in the very same text."""
    if len(expected) != len(actual) or len(expected) <= _ALIGNED:
        return 0, 0

    def differ(first: int, last: int) -> bool:
        a, b = (x[0].text[x[first].whole.start : x[last].whole.end] for x in (expected, actual))
        return a != b

    places = range(len(expected))
    head = bisect_left(places, True, key=lambda at: differ(0, at))
    return head, bisect_left(places[: len(places) - head], True, key=lambda at: differ(~at, -1))


def in_order(expected: Sequence[Field], actual: Sequence[Field]) -> Alignment:
    """Line two runs up by their text, and return what does not agree."""
    # As numbers, or deepdiff would run a slow text diff that nobody reads.
    numbers: dict[str, int] = {}
    first, last = _shared_ends(expected, actual)
    a, b = (
        [numbers.setdefault(field.literal, len(numbers)) for field in run[first : len(run) - last]]
        for run in (expected, actual)
    )
    head, tail = common_ends(a, b)
    a, b, head = a[head : len(a) - tail], b[head : len(b) - tail], first + head
    gone, new = set[int](), set[int]()
    cuts = _fixed_points(a, b) if max(len(a), len(b)) > _ALIGNED else []
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *cuts, (len(a), len(b))]):
        removed, added = _unpaired(a[i + 1 : next_i], b[j + 1 : next_j])
        gone.update(i + 1 + at for at in removed)
        new.update(j + 1 + at for at in added)
    left, right = ([i for i in range(len(s)) if i not in out] for s, out in ((a, gone), (b, new)))
    kept = zip(left, right, strict=False)
    return Alignment(
        [(expected[head + i], actual[head + j]) for i, j in kept if a[i] != b[j]],
        [expected[head + i] for i in sorted(gone)],
        [actual[head + j] for j in sorted(new)],
    )


def _unpaired(a: list[int], b: list[int]) -> tuple[Iterable[int], Iterable[int]]:
    """Return the places of the items that were removed from `a`, and of those added to `b`."""
    if max(len(a), len(b)) > _ALIGNED or set(a).isdisjoint(b):
        return range(len(b), len(a)), range(len(a), len(b))
    from deepdiff import DeepDiff

    found = DeepDiff(a, b, view="tree", threshold_to_diff_deeper=0)
    removed, added = (found.get(f"iterable_item_{how}", ()) for how in ("removed", "added"))
    return (
        [level.path(output_format="list")[0] for level in removed],
        [level.path(output_format="list", use_t2=True)[0] for level in added],
    )


def _fixed_points(a: list[int], b: list[int]) -> list[tuple[int, int]]:
    """Return the places of the most items that stand once in both lists, and in the same order.

    This is the first step of a patience diff. Return none if more items agree place by place.
    """
    in_a, in_b = Counter(a), Counter(b)
    place_in_b = {item: at for at, item in enumerate(b) if in_a[item] == in_b[item] == 1}
    place_in_a = {place_in_b[item]: at for at, item in enumerate(a) if item in place_in_b}
    ends: list[int] = []  # of the best rising sequence of each length
    before: dict[int, int | None] = {}
    for at in place_in_a:
        length = bisect_left(ends, at)
        before[at] = ends[length - 1] if length else None
        ends[length : length + 1] = [at]
    found, last = [], ends[-1] if ends else None
    while last is not None:
        found.append((place_in_a[last], last))
        last = before[last]
    return found[::-1] if len(found) > sum(map(eq, a, b)) else []


def in_any_order(
    expected: Iterable[tuple[int, Hashable]], actual: Iterable[tuple[int, Hashable]]
) -> dict[int, int]:
    """Map actual positions to expected ones with the same key. Equal items keep their order."""
    free: dict[Hashable, list[int]] = {}
    for position, key in reversed(list(expected)):
        free.setdefault(key, []).append(position)
    return {position: free[key].pop() for position, key in actual if free.get(key)}
