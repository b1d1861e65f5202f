"""The environment's settings, and the refusal to start with ones that would answer wrongly."""

import inspect
import os
from collections.abc import Mapping
from dataclasses import dataclass

from replica.store import MemoryStore, Store
from replica.versions import VERSIONS, Version

SPLIT_LEDGER = (
    "several workers would each keep a ledger of their own and answer wrongly. "
    "Run one worker, or set CAJA_REDIS_URL so that they share one."
)


@dataclass(frozen=True)
class Config:
    version: Version
    stores: Mapping[bytes, Store]  # by token
    shared: bool
    workers: int
    metrics_address: str
    log_requests: bool


def refuse_to_start(why: str) -> RuntimeError:
    return RuntimeError(f"The replica refuses to start: {why}")


def configure(environ: Mapping[str, str]) -> Config:
    listed = (token.strip() for token in environ.get("CAJA_TOKEN", "").split(","))
    tokens = [os.fsencode(token) for token in listed if token]
    if not tokens:
        raise refuse_to_start("set CAJA_TOKEN to the token (or tokens, with commas) to accept.")
    version = environ.get("CAJA_VERSION") or "v2"
    if version not in VERSIONS:
        raise refuse_to_start(f"CAJA_VERSION must be {' or '.join(VERSIONS)}, not {version!r}.")
    url, workers = environ.get("CAJA_REDIS_URL", ""), _gunicorn_workers()
    if workers > 1 and not url:
        raise refuse_to_start(SPLIT_LEDGER)
    return Config(
        version=VERSIONS[version],
        stores=_redis_stores(url, tokens) if url else {token: MemoryStore() for token in tokens},
        shared=bool(url),
        workers=workers,
        metrics_address=environ.get("CAJA_METRICS", ""),
        log_requests=environ.get("CAJA_LOG") == "requests",
    )


def _redis_stores(url: str, tokens: list[bytes]) -> dict[bytes, Store]:
    try:
        from replica.redis_store import RedisStore, connect

        client = connect(url)
    except ImportError:
        raise refuse_to_start("CAJA_REDIS_URL needs the `redis` extra. Install it.") from None
    except ValueError:
        raise refuse_to_start("CAJA_REDIS_URL must look like redis://host:6379/0.") from None
    return {token: RedisStore(client, token) for token in tokens}


def _gunicorn_workers() -> int:
    """gunicorn tells an app nothing while loading it, but its arbiter is up the call stack."""
    frame = inspect.currentframe()
    while frame:
        if frame.f_globals.get("__name__") == "gunicorn.arbiter":
            return int(frame.f_locals["self"].num_workers)
        frame = frame.f_back
    return 1
