"""Add up what a run matched, failed and did not check, and word its verdict."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from harness.model.account import ANSWER, NO_STEP, Entry, Outcome, Unchecked
from harness.model.cassette import CALL, STATE, table_of
from harness.model.results import Presence, Result
from harness.report import migration
from harness.report.data import Migration, Scenario, Summary, Totals
from harness.report.sentences import count, first_of, listed

KINDS = (ANSWER, CALL, STATE)
HALF_THERE = "An accepted change is only partly there"
_PLACES = 5
_ALWAYS_COUNTED = [str(each) for each in Outcome if each is not Outcome.BY_FALLBACK]


def account_of(record: Result | Scenario, routes: Sequence[str] = ()) -> list[Entry]:
    """Return its account; for what an earlier release stored, one made from its mismatches."""
    if "account" in record:
        return record["account"]
    differing = {mismatch["step"] for mismatch in record["mismatches"]}

    def entry(step: int) -> Entry:
        ran = step <= record["exchanges"]
        outcome = Outcome.DIFFERING if step in differing else Outcome.MATCHED
        return Entry(
            kind=ANSWER,
            name="",
            route=routes[step - 1] if step <= len(routes) else "",
            outcome=outcome if ran else Outcome.NOT_CHECKED,
            reason="" if ran else Unchecked.ERROR,
            steps=[step],
        )

    return [entry(step) for step in range(1, record["recorded"] + 1)]


def totals_of(entries: Iterable[Entry]) -> Totals:
    """Count the items by their kind and their outcome."""
    totals: Totals = {}
    for entry in sorted(entries, key=lambda entry: KINDS.index(entry["kind"])):
        counts = totals.setdefault(entry["kind"], dict.fromkeys(_ALWAYS_COUNTED, 0))
        counts[entry["outcome"]] = counts.get(entry["outcome"], 0) + len(entry["steps"])
    return totals


def tables_not_recorded(entries: Iterable[Entry]) -> dict[str, int]:
    """Count the scenarios that lack each `[calls]` or `[state]` table of the settings."""
    lacking = (entry for entry in entries if entry["steps"] == [NO_STEP])
    return dict(sorted(Counter(table_of(each["kind"], each["name"]) for each in lacking).items()))


def not_checked_lines(entries: Sequence[Entry]) -> list[str]:
    """Say what was not checked, in a line for each reason."""
    by_reason: dict[str, Counter[str]] = {}
    for entry in entries:
        if entry["outcome"] == Outcome.NOT_CHECKED and entry["steps"] != [NO_STEP]:
            by_reason.setdefault(entry["reason"], Counter())[entry["kind"]] += len(entry["steps"])
    lines = [
        f"Not checked: {listed([count(kinds[k], k) for k in KINDS if kinds[k]])}, since {reason}."
        for reason, kinds in sorted(by_reason.items())
    ]
    return lines + [
        f"Not checked: [{table}], in {count(n, 'scenario')} {Unchecked.NOT_RECORDED}."
        for table, n in tables_not_recorded(entries).items()
    ]


def half_there_lines(accepted: Mapping[str, Presence]) -> list[str]:
    """Name each accepted change that some answers have, and others that were reviewed do not."""
    lines = []
    for change, presence in sorted(accepted.items()):
        if presence["there"] and (lacking := sorted(presence["lacking"])):
            is_rule = change.startswith("accept.")
            remedy = "narrow its `route`" if is_rule else "run `harness accept --prune`"
            places = first_of(lacking, _PLACES, "; ")
            lines.append(
                f"{HALF_THERE}: {change}. It is in {count(presence['there'], 'answer')}, and no "
                f"longer in {places}. Put it back; or, if that is intended, {remedy}."
            )
    return lines


def verdict(
    summary: Summary,
    totals: Totals,
    other_failures: Sequence[str],
    half_there: int,
    *,
    passed: bool,
    migrated: Migration | None = None,
) -> str:
    """Say in one line what the run found, and what it did not check."""
    found, left_out = [], []
    if differing := summary["differing"]:
        verb = "differs" if differing == 1 else "differ"
        causes = count(summary["causes"], "cause")
        found.append(f"{count(differing, 'exchange')} {verb}, from {causes}")
    if summary["errors"]:
        found.append(f"{count(summary['errors'], 'scenario')} could not be run")
    found += other_failures
    if half_there:
        found.append(f"{count(half_there, 'accepted change')} only partly there")
    not_checked = {kind: counts[Outcome.NOT_CHECKED] for kind, counts in totals.items()}
    if answers := not_checked.pop(ANSWER, 0):
        verb = "was" if answers == 1 else "were"
        left_out.append(f"{count(answers, 'exchange')} {verb} not checked")
    if any(not_checked.values()):
        left_out.append("some calls or state were not checked")
    progress = [migration.verdict(migrated, passed=passed)] if migrated else []
    if migrated and migrated["unrecorded"]:
        left_out.append(f"no cassette shows {len(migrated['unrecorded']):,} more")
    if not passed:
        return "; ".join([*progress, *(found or ["the run proves nothing yet"]), *left_out])
    accepted = f", {summary['accepted']:,} as accepted" if summary["accepted"] else ""
    subject = "all that was checked" if left_out else "every exchange"
    return "; ".join([(progress or [f"{subject} matches"])[0] + accepted, *left_out])
