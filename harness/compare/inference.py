"""From two answers of the same service to the narrowest rule that explains how they differ."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from harness.compare import spans
from harness.compare.shapes import SHAPES, UUID, WRITTEN_TIME, keeps_shape
from harness.formats.plain import first_difference, is_text
from harness.model.rules import Rule

_QUOTED = r'(?<=")[\w+-][\w+/=.-]{15,}(?=")'
_WORD = r"[\w.+~%-]*[\w+~%-]"
_TOKEN = re.compile(f"({WRITTEN_TIME}|{UUID}|{_QUOTED}|{_WORD})", re.ASCII)
_OPAQUE = re.compile(r"[\w+=.~%-][\w+/=.~%-]*", re.ASCII)
_SELF_EVIDENT = re.compile(f"{WRITTEN_TIME}|{UUID}", re.ASCII)
_WHOLE_BODY = "(?s).+"
_MARGIN = 3  # a few samples show less than the whole spread


@dataclass(frozen=True)
class Variation:
    place: Rule  # says where, and nothing else
    path: spans.Path
    recorded: str
    live: str
    numeric: bool = False  # a JSON number


def variations(oracle: Mapping[str, str], live: Mapping[str, str]) -> Iterator[Variation]:
    """What differs value by value. Differences of structure are left out: no rule explains them."""
    for part, a in oracle.items():
        b = live.get(part, a)
        if a == b:
            continue
        if part:
            for index, (x, y) in enumerate(zip(a.split("\n"), b.split("\n"), strict=False)):
                yield from _in_value(Rule("noise", "", header=part), (index,), x, y)
        elif (left := spans.root(a)) and (right := spans.root(b)) and a[left.start] in "[{":
            yield from _in_json(a, left, b, right)
        elif is_text(a) and is_text(b):
            yield from _in_text(Rule("noise", ""), (), a, b)
        else:
            yield Variation(Rule("noise", "", pattern=_WHOLE_BODY), (), a, b)


def _in_json(a: str, left: spans.Span, b: str, right: spans.Span) -> Iterator[Variation]:
    x, y = left.of(a), right.of(b)
    place = Rule("noise", "", json=spans.show_path(left.path, any_index=True))
    if x == y:
        return
    if x[0] == y[0] == '"':
        yield from _in_value(place, left.path, x[1:-1], y[1:-1])
    elif x[0] == y[0] and x[0] in "[{":
        ours, theirs = list(spans.children(a, left)), {c.path: c for c in spans.children(b, right)}
        if x[0] == "[":
            if len(ours) != len(theirs):
                return
            items = [
                [_SELF_EVIDENT.sub("", child.of(text)) for child in children]
                for text, children in ((a, ours), (b, list(theirs.values())))
            ]
            if items[0] != items[1] and sorted(items[0]) == sorted(items[1]):
                yield Variation(replace(place, kind="unordered"), left.path, x, y)
                return
        for child in ours:
            if child.path in theirs:
                yield from _in_json(a, child, b, theirs[child.path])
    elif SHAPES["number"].fullmatch(x) and SHAPES["number"].fullmatch(y):
        yield Variation(place, left.path, x, y, numeric=True)


def _in_value(place: Rule, path: spans.Path, a: str, b: str) -> Iterator[Variation]:
    if a == b:
        return
    is_path = "/" in a[: first_difference(a, b)]
    if all(_SELF_EVIDENT.fullmatch(v) or (_OPAQUE.fullmatch(v) and not is_path) for v in (a, b)):
        yield Variation(place, path, a, b)
    else:
        yield from _in_text(place, path, a, b)


def _in_text(place: Rule, path: spans.Path, a: str, b: str) -> Iterator[Variation]:
    ours, theirs = _TOKEN.split(a), _TOKEN.split(b)
    if ours[::2] != theirs[::2]:
        return
    since = 0
    for index in range(1, len(ours), 2):
        if ours[index] != theirs[index]:
            before = "".join(ours[since:index])
            lead = re.split(r"[^ -~]", before[-24:])[-1]
            anchor = re.escape(lead).replace("\\ ", " ") if lead else "(?m)^"
            pattern = f"{anchor}({_token_pattern(ours[index], before[-1:])})"
            yield Variation(
                replace(place, pattern=pattern), (*path, index), ours[index], theirs[index]
            )
            since = index + 1


def _token_pattern(token: str, after: str) -> str:
    if re.fullmatch(WRITTEN_TIME, token):
        runs = re.findall(r"\d+|[A-Za-z]+|.", token)
        return "".join(
            r"\d+" if r.isdigit() else "[A-Za-z]+" if r.isalpha() else re.escape(r) for r in runs
        ).replace("\\ ", " ")
    if re.fullmatch(UUID, token):
        return "[0-9a-fA-F-]{36}"
    return r"[\w+/=.-]+" if after == '"' and len(token) >= 16 else _WORD


def shaped(place: Rule, samples: Sequence[Variation]) -> Rule | None:
    """The narrowest shape that all the samples keep, in the order in which they were seen."""
    if place.kind == "unordered":
        return place
    for rule in _candidates(place, samples):
        if all(keeps_shape(rule, sample.recorded, sample.live) for sample in samples):
            return rule
    return None


def _candidates(place: Rule, samples: Sequence[Variation]) -> Iterator[Rule]:
    texts = [text for sample in samples for text in (sample.recorded, sample.live)]
    if place.pattern == _WHOLE_BODY:
        yield replace(place, shape="bytes")
        return
    if place.kind == "noise":
        yield replace(place, shape="timestamp")
    yield replace(place, shape="uuid")
    numbers = all(SHAPES["number"].fullmatch(text) for text in texts)
    shortest = min(map(len, texts))
    if place.kind == "ids" and numbers and (samples[0].numeric or shortest < 4):
        yield replace(place, shape="integer")
    elif place.kind == "noise" and numbers:
        lives = [float(sample.live) for sample in samples]
        if len(lives) > 1 and all(x < y for x, y in pairwise(lives)):
            yield replace(place, shape="counter")
        spread = _MARGIN * max(
            abs(float(sample.recorded) - float(sample.live)) for sample in samples
        )
        if 0 < spread < 1e15:
            power = math.floor(math.log10(spread))
            tolerance = next(
                t for step in (1, 2, 5, 10) if (t := float(f"{step}e{power}")) >= spread
            )
            yield replace(place, shape="number", tolerance=tolerance)
        return
    # Two words of one length are two words. A token has digits, or is too long for a word.
    if (
        place.kind == "ids"
        or shortest >= 16
        or (shortest >= 4 and any(re.search(r"\d", t) for t in texts))
    ):
        yield replace(place, shape="hex")
        prefix = re.match(r"[A-Za-z]+[_-]", min(texts)[: first_difference(min(texts), max(texts))])
        if prefix:
            lengths = {len(text) - len(prefix[0]) for text in texts}
            size = f"{{{min(lengths)}}}" if len(lengths) == 1 else "+"
            yield replace(place, matches=rf"{prefix[0]}[\w-]{size}")
        yield replace(place, shape="token")
        if place.kind == "ids":
            yield replace(place, shape="integer")
            yield replace(place, matches=SHAPES["token"].pattern)
