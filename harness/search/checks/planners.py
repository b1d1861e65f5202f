"""Plan all checks, in two stages. Planning takes many tries on the replica, so the second waits."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from harness.search.checks.check import Check, once_each
from harness.search.checks.context import CheckContext
from harness.search.checks.deletes import delete_checks
from harness.search.checks.packing import weighed
from harness.search.checks.permissions import permission_checks
from harness.search.checks.queries import query_checks
from harness.search.checks.refusals import refusal_checks
from harness.search.checks.sample_data import SampleData
from harness.search.checks.states import state_checks
from harness.search.checks.totals import total_checks
from harness.search.checks.twins import twin_checks
from harness.search.checks.writes import write_checks

Stage = Callable[[CheckContext], Iterator[Check]]


def _of_users(context: CheckContext) -> Iterator[Check]:
    return _tidied(context, permission_checks(context))


def _of_data(context: CheckContext) -> Iterator[Check]:
    samples = SampleData(context)
    reads = query_checks(context, samples), total_checks(context, samples)
    writes = write_checks, twin_checks, delete_checks, state_checks, refusal_checks
    return _tidied(context, chain(*reads, *(plan(context) for plan in writes)))


STAGES: tuple[Stage, ...] = _of_users, _of_data


def _tidied(context: CheckContext, checks: Iterable[Check]) -> Iterator[Check]:
    """Take the logins out of each setup, so that more checks have the same one."""
    ids = {step.id for user in context.users.everyone for step in user.login}

    def tidy(check: Check) -> Check:
        logins = once_each([*check.logins, *(step for step in check.setup if step.id in ids)])
        return replace(check, logins=logins, setup=[x for x in check.setup if x.id not in ids])

    return weighed(map(tidy, checks))
