"""Find the answers to a list's queries that contradict the same list with no query.

Trying a query on the replica costs none of the budget. So many are tried, and the oracle is asked
first about those where the replica disagrees with itself.
"""

from enum import Enum, auto

from harness.search.checks.sample_data import Row, rows_of
from harness.search.steps import Observation

WHOLE_LIST = 20  # rows of a page that is taken to hold all there are, unless it is full


class Contradiction(Enum):
    CRASH = auto()
    UNLISTED_ROW = auto()  # the list does not have it
    REPEATED_ROW = auto()
    WRONG_TOTAL = auto()


def contradiction(whole: Observation, narrowed: Observation) -> Contradiction | None:
    """Compare the answer to a filter or a search with the whole list, as one user sees both."""
    if narrowed.exchange.answer.status >= 500:
        return Contradiction.CRASH
    known, rows = rows_of(whole), rows_of(narrowed)
    if not (whole.ok and narrowed.ok) or len(known) >= WHOLE_LIST:
        return None
    if not set(map(_identity, rows)) <= set(map(_identity, known)):
        return Contradiction.UNLISTED_ROW
    if len(set(map(_identity, rows))) < len(rows) and len(set(map(_identity, known))) == len(known):
        return Contradiction.REPEATED_ROW
    outside = (key for key in whole.leaves if not any(isinstance(step, int) for step in key))
    totals = [key for key in outside if whole.leaves[key] == len(known) > 1]
    is_right = not totals or any(narrowed.leaves.get(key) == len(rows) for key in totals)
    return None if is_right else Contradiction.WRONG_TOTAL


def _identity(row: Row) -> str:
    return repr(row.get("id", row))
