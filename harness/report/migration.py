"""Say how far a migration has come, from the accounts of a run."""

from collections.abc import Iterable, Sequence

from harness.model.account import MATCHES, Entry
from harness.model.visible import code
from harness.report.data import Migration
from harness.report.sentences import count, first_of


def migration_of(patterns: Iterable[str], entries: Sequence[Entry]) -> Migration:
    steps = [entry for entry in entries if "migrated" in entry]
    migrated = {entry["route"] for entry in steps if entry["migrated"]}
    return Migration(
        patterns=sorted(patterns),
        migrated=sorted(migrated),
        others=sorted({entry["route"] for entry in steps} - migrated),
        matching=sorted({x["route"] for x in steps if x["migrated"] and x["outcome"] in MATCHES}),
        unrecorded=sorted(set(patterns) - {entry["migrated"] for entry in steps}),
    )


def verdict(migration: Migration, *, passed: bool) -> str:
    """Return the start of a verdict, such as "2 of 5 routes are migrated, and both match"."""
    moved, matching = len(migration["migrated"]), len(migration["matching"])
    routes = count(moved + len(migration["others"]), "route")
    text = f"{moved:,} of {routes} {'is' if moved == 1 else 'are'} migrated"
    if not passed:
        return text
    if matching < moved:
        return f"{text}, and {matching:,} of those could be checked and {_verb(matching)}"
    subject = {1: "it", 2: "both"}.get(moved, f"all {moved:,}")
    return f"{text}, and {subject} {_verb(moved)}"


def _verb(routes: int) -> str:
    return "matches" if routes == 1 else "match"


def notes(migration: Migration) -> list[str]:
    unrecorded = first_of([code(pattern) for pattern in migration["unrecorded"]], 10)
    segments = (segment for each in migration["unrecorded"] for segment in each.split("/"))
    is_named = any(segment.startswith(("<", "{", ":")) for segment in segments)
    hint = " Write `*` for a part of the path that varies." * is_named
    note = f"Not checked: {unrecorded} in `migrated`, which no cassette here shows.{hint}"
    return [note] if unrecorded else []
