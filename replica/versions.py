"""All that the incident changed. Nothing else in the replica knows of versions."""

from collections.abc import Callable
from dataclasses import dataclass

from replica.errors import Reply, refuse


@dataclass(frozen=True)
class Version:
    transfer_limit: int
    show_balance: Callable[[int], int | str]
    refuse_locked: Callable[[int], Reply]


def _hundredths(balance: int) -> str:
    units, cents = divmod(abs(balance), 100)
    sign = "-" if balance < 0 else ""
    return f"{sign}{units}.{cents:02d}"


VERSIONS = {
    "v1": Version(100_000, int, lambda _attempts: refuse("E510")),
    "v2": Version(
        50_000, _hundredths, lambda attempts: (423, refuse("E510", intentos=attempts)[1])
    ),
}
