"""Make short digests of wrong values and whole answers, which are the same from run to run.

They are made from text that is free of secrets. The present time and the replica's port are left
out, since they change between a baseline and a later run.
"""

import hashlib
import re
import time
from collections import Counter
from collections.abc import Iterable

from harness.compare.answer_parts import AnswerParts
from harness.compare.explain import Explanation
from harness.formats.message import BODY, TARGET
from harness.model.differences import Difference, DifferenceKind
from harness.model.http import Request

_HALF = 6  # characters of each of a fingerprint's two digests
_MOST = 100  # distinct values of one difference; the rest share one fingerprint
_SEARCHED = 200_000  # characters; a longer text is taken as it is
_YEARS = "|".join(str(time.gmtime().tm_year + offset) for offset in (-1, 0, 1))
_PRESENT = re.compile(
    rf"(?:{_YEARS})-\d\d-\d\d|(?:\w{{3}}, )?\d\d?[ -]\w{{3}}[ -](?:{_YEARS})"
    r"|\d\d:\d\d:\d\d(?:[.,]\d+)?|\b1[6-9]\d{8}(?:\d{3})?(?:\.\d+)?\b|(?<=127\.0\.0\.1:)\d+"
)
_RANDOM = re.compile(r"(?<![\w-])(?=[\w-]*\d)[\w-]{12,}|\d+\.\d{3,}", re.ASCII)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("latin-1", "replace")).hexdigest()[:_HALF]


def _fingerprint(text: str) -> str:
    """Return a digest without what looks random, followed by one with it."""
    if len(text) > _SEARCHED:
        return 2 * _digest(text)
    exact = _PRESENT.sub("", text)
    return _digest(_RANDOM.sub("", exact)) + _digest(exact)


def without_random_parts(fingerprint: str) -> str:
    return fingerprint[:_HALF]


def _wrong_texts(
    difference: Difference, explanation: Explanation, replica: AnswerParts
) -> list[str]:
    kind, parts = difference.kind, replica.parts
    if difference.identity in explanation.values:
        # Of a hidden value there is only the judge's remark, in brackets, in the oracle's place.
        said = difference.expected.text if difference.expected else ""
        return [*explanation.values[difference.identity], *[said] * said.startswith('"(')]
    if kind in (DifferenceKind.EXTRA_CALL, DifferenceKind.REPEATED_CALL):
        return [parts[TARGET], parts[BODY]]
    # A crash's page changes with every edit of the replica's source.
    if kind is DifferenceKind.BODY or (kind is DifferenceKind.STATUS and replica.status < 500):
        return [parts[BODY]]
    return [difference.actual.text] if difference.actual else []


def of_values(
    difference: Difference, explanation: Explanation, replica: AnswerParts
) -> dict[str, int]:
    """Count the replica's wrong values at a difference's place, by their fingerprints."""
    texts = Counter(_wrong_texts(difference, explanation, replica))
    counts: Counter[str] = Counter()
    for text, times in texts.items():
        counts[_fingerprint(text)] += times
    ordered = sorted(counts)
    rest = {_joined(ordered[_MOST:]): 1} if len(ordered) > _MOST else {}
    return {each: counts[each] for each in ordered[:_MOST]} | rest


def _joined(fingerprints: Iterable[str]) -> str:
    loose, exact = zip(*((each[:_HALF], each[_HALF:]) for each in fingerprints), strict=True)
    return _digest("".join(loose)) + _digest("".join(exact))


def of_answer(request: Request, replica: AnswerParts) -> str:
    """Return the same text for the same status and body, even if that names the request's path."""
    body = replica.parts[BODY]
    body = body if request.path == "/" else body.replace(request.path, "")
    return f"{replica.status} {without_random_parts(_fingerprint(body))}"
