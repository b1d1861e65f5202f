"""Derive the settings of the fallback: the live old service, for routes that are not migrated."""

from collections.abc import Callable
from dataclasses import replace

from harness.model.errors import InputError
from harness.model.reset import RESTART
from harness.model.settings import Settings
from harness.transports.endpoint import Endpoint


def settings_for(replica: Settings) -> Settings:
    old = replica.fallback
    if old.url and Endpoint(old.url).is_at(replica.url) and old.host == replica.replica_side.host:
        raise InputError("the fallback's address is the replica's. Name the old service there.")
    if old.url and replica.reset == RESTART:
        raise InputError('reset = "restart" needs the fallback as a command, not as a URL.')
    served = replace(replica, app="", url=old.url, command=old.command, env=old.env, health="")
    return replace(served, replica_side=old, migrated=None, own_state=False)


def quota_for(old: Settings) -> Callable[[], None] | None:
    """Return what holds each request to the oracle's quota, if a running one has any."""
    if not (old.url and (old.rate or old.daily)):
        return None
    from harness.services.quota import Quota

    return Quota(Endpoint(old.url).address, old.rate, old.daily).take
