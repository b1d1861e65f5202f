"""The rules that rearrange a body: arrays in any order, and accepted differences."""

from collections.abc import Callable

from harness.compare.spans import Edit, Span, children, locate, select, splice
from harness.model.http import to_wire
from harness.model.rules import ABSENT, ANY, Rule

# An item's text, reduced to what must be equal for two items to be the same one.
ItemKey = Callable[[str, Span, bool], str]


def reorder(rule: Rule, oracle: str, replica: str, keys: list[ItemKey]) -> tuple[str, int]:
    """Put the oracle's items in the replica's order. Returns the text and the arrays found."""
    theirs = {span.path: span for span in select(replica, rule.json)}
    edits: list[Edit] = []
    found = 0
    for array in select(oracle, rule.json):
        other = theirs.get(array.path)
        if other is None or oracle[array.start] != "[" or replica[other.start] != "[":
            continue
        found += 1
        slots, wanted = list(children(oracle, array)), list(children(replica, other))
        placed: dict[int, Span] = {}
        rest = slots
        for key in keys:
            free: dict[str, list[Span]] = {}
            for item in reversed(rest):
                free.setdefault(key(oracle, item, True), []).append(item)
            for index, item in enumerate(wanted[: len(slots)]):
                if index not in placed and (same := free.get(key(replica, item, False))):
                    placed[index] = same.pop()
            rest = sorted(item for items in free.values() for item in items)
        spare = iter(rest)
        for index, slot in enumerate(slots):
            item = placed[index] if index in placed else next(spare)
            edits.append((slot.start, slot.end, item.of(oracle)))
    return splice(oracle, edits), found


def expects(written: str, value: str | None) -> bool:
    """Whether one side of an accepted difference is as the rule wrote it."""
    if value is None:
        return written == ABSENT
    return written == ANY or (written != ABSENT and to_wire(written) == value)


def accept_in_text(rule: Rule, oracle: str, replica: str) -> tuple[str, str, list[tuple[str, str]]]:
    """Both texts without the accepted difference, and the pairs of values that it excused."""
    whole_values = bool(rule.json) and not rule.pattern
    ours, theirs = (
        {s.path: s for s in (select(text, rule.json) if whole_values else locate(rule, text))}
        for text in (oracle, replica)
    )
    left: list[Edit] = []
    right: list[Edit] = []
    excused = []
    for path in ours | theirs:
        a = ours[path].of(oracle) if path in ours else None
        b = theirs[path].of(replica) if path in theirs else None
        if a == b or not (expects(rule.oracle, a) and expects(rule.replica, b)):
            continue
        excused.append((ABSENT if a is None else a, ABSENT if b is None else b))
        if a is None:
            right.append(_cut(replica, theirs[path], whole_values))
        elif b is None:
            left.append(_cut(oracle, ours[path], whole_values))
        else:
            left.append((ours[path].start, ours[path].end, b))
    return splice(oracle, left), splice(replica, right), excused


def _cut(text: str, span: Span, member: bool) -> Edit:
    """Remove a value; of a JSON member, its key and one comma too."""
    if not member:
        return span.start, span.end, ""
    blanks = " \t\r\n"
    start, end = span.member, span.end
    while start and text[start - 1] in blanks:
        start -= 1
    if text[start - 1 : start] == ",":
        return start - 1, end, ""
    while text[end : end + 1] and text[end] in blanks:
        end += 1
    if text[end : end + 1] != ",":
        return start, end, ""
    end += 1
    while text[end] in blanks:
        end += 1
    return span.member, end, ""
