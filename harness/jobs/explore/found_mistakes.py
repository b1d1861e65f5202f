"""Remember what the planned checks have found, so that one mistake is confirmed and saved once."""

from collections import Counter

from harness.jobs.explore.causes import Causes
from harness.jobs.explore.symptoms import NO_ANSWER, StepDifferences, Symptom
from harness.model.differences import Difference, DifferenceKind
from harness.search.checks.check import Check, Topic, Variation
from harness.search.checks.field_values import ODD_CHARACTERS
from harness.search.checks.parameters import OWN_MISTAKES
from harness.search.checks.queries import PLAIN

_ALIKE = 2  # findings for one kind of change in one operation, and for one symptom of a header
_ALIKE_WRITES = 3  # findings that look alike, each for another change of a field


class FoundMistakes:
    def __init__(self, causes: Causes) -> None:
        self._causes = causes
        self._found: Counter[object] = Counter()

    def has(self, check: Check, variation: Variation) -> bool:
        in_operation = self._found[check.operation, variation.what]
        most = 1 if variation.what in ("null", "absent") else _ALIKE
        is_odd = self._found[variation.name, ODD_CHARACTERS] and "emoji" in variation.what
        return bool(is_odd or self._found[variation.name, variation.what]) or in_operation >= most

    def without_them(self, check: Check) -> Check | None:
        """Return what is left to ask of a check, if anything is."""
        if not check.with_only:
            is_mixed = " with " in check.what and len(check.names) > 1
            keys = [
                check.what,
                _for_anybody(check),
                *check.names * (is_mixed or "small page" in check.what),
            ]
            return None if any(self._found[check.operation, key] for key in keys) else check
        new = [each for each in check.variations if not self.has(check, each)]
        return check if len(new) == len(check.variations) else check.with_only(new) if new else None

    def news(self, check: Check, seen: StepDifferences) -> list[Symptom]:
        """Return the symptoms that no earlier finding explains."""
        # Such reads are about other things, each with code of its own.
        if self._found[check.operation, check.what] >= (_ALIKE if check.reads_afterwards else 1):
            return []

        most = 1 if check.reads_afterwards else _ALIKE

        def is_new(symptom: Symptom) -> bool:
            is_general = not symptom.operation and self._found[symptom] >= most
            is_general |= bool(self._found[_two_refusals(seen, symptom)])
            most_alike = _ALIKE_WRITES if check.variations and symptom.kind != NO_ANSWER else 1
            is_repeat = self._found[_sight(check, seen, symptom)] >= most_alike
            is_known = any(map(self._found.get, _by_field(check, seen, symptom)))
            is_known |= check.reads_afterwards and bool(self._found[_with_values(seen, symptom)])
            is_known |= self._is_plain_list_s(check, seen, symptom)
            return not (is_general or is_repeat or is_known or self._causes.is_ignored(symptom))

        return list(filter(is_new, seen.symptoms))

    def _is_plain_list_s(self, check: Check, seen: StepDifferences, symptom: Symptom) -> bool:
        """Tell whether the list's items differ only as they do with no parameter at all."""
        found = seen.symptoms[symptom]
        if not (self._found[check.operation, PLAIN] and isinstance(found, Difference)):
            return False
        is_of_items = found.kind is DifferenceKind.ORDER or "[" in found.path
        return check.topic is Topic.READS and is_of_items and "sorted" not in check.what

    def note(self, check: Check, *seen: StepDifferences) -> None:
        found: set[object] = {(check.operation, x) for x in (check.what, _for_anybody(check))}
        found |= seen[0].symptoms.keys()
        found |= {_with_values(seen[0], symptom) for symptom in seen[0].symptoms}
        found |= set(filter(None, (_two_refusals(seen[0], each) for each in seen[0].symptoms)))
        found |= {(x, each.what) for each in check.variations for x in (each.name, check.operation)}
        found |= {_sight(check, each, symptom) for each in seen for symptom in each.symptoms}
        found |= {x for symptom in seen[0].symptoms for x in _by_field(check, seen[0], symptom)}
        self._found.update(found | {(check.operation, name) for name in check.names[:1]})


def _for_anybody(check: Check) -> str:
    """Return what a check asks, without the user if that is the same mistake for any of them."""
    return check.what.rpartition(", ")[2] if "another parent" in check.what else check.what


def _with_values(seen: StepDifferences, symptom: Symptom) -> object:
    found = seen.symptoms[symptom]
    return (symptom, found.expected, found.actual) if isinstance(found, Difference) else symptom


def _two_refusals(seen: StepDifferences, symptom: Symptom) -> tuple[int, int] | None:
    """Return two statuses such as 403 and 404. Where one route confuses them, most others do."""
    found = seen.symptoms[symptom]
    if isinstance(found, Difference) and found.expected and found.actual:
        statuses = found.expected.number, found.actual.number
        if found.kind is DifferenceKind.STATUS and {*statuses} <= {401, 403, 404}:
            return statuses
    return None


def _sight(check: Check, seen: StepDifferences, symptom: Symptom) -> object:
    """Return what makes two differences alike. In a list's answer that takes both values."""
    found = seen.symptoms[symptom]
    if check.what.endswith(", sorted") and isinstance(found, Difference) and "[" in found.path:
        return check.operation, "another item on a page"
    if check.topic is Topic.READS and check.names:
        return check.operation, symptom, check.what
    if (
        check.what.startswith("as ")
        or check.topic is Topic.PERMISSIONS
        or not isinstance(found, Difference)
    ):
        return check.operation, symptom
    return check.operation, symptom, found.expected, found.actual


def _by_field(check: Check, seen: StepDifferences, symptom: Symptom) -> list[object]:
    """Return a key for each field of the check, which another sight of one mistake would share."""
    found = seen.symptoms[symptom]
    if check.topic is Topic.WRITES and len(check.variations) == 1:
        way: object = check.variations[0].what.split()[:2]
    elif check.topic is Topic.READS and isinstance(found, Difference):
        is_more = found.expected and found.actual and found.expected.number < found.actual.number
        way = bool(is_more), [each for each in OWN_MISTAKES if each in check.what]
    else:
        return []
    return [(name, symptom.kind, repr(symptom.what), repr(way)) for name in check.names]
