"""Plan every kind of check but those of permissions, which are planned and asked before these."""

from collections.abc import Iterator
from itertools import chain

from harness.search.checks.check import Check, without_repeats
from harness.search.checks.context import CheckContext
from harness.search.checks.deletes import delete_checks
from harness.search.checks.queries import query_checks
from harness.search.checks.refusals import refusal_checks
from harness.search.checks.sample_data import SampleData
from harness.search.checks.states import state_checks
from harness.search.checks.totals import total_checks
from harness.search.checks.writes import write_checks


def data_checks(context: CheckContext) -> Iterator[Check]:
    samples = SampleData(context)
    reads = query_checks(context, samples), total_checks(context, samples)
    writes = (plan(context) for plan in (write_checks, delete_checks, state_checks, refusal_checks))
    return without_repeats(chain(*reads, *writes))
