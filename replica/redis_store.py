"""A token's state in Redis or Valkey, shared by any number of workers and machines.

The ledger runs here, on the few entries that it reads. One script then commits its writes, but
only if those entries are still as they were; otherwise the ledger runs again. A commit whose
outcome is unknown is never repeated, so nothing is applied twice.
"""

import hashlib
import json
import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from replica.errors import Reply
from replica.store import StoreDownError, Work

FORMAT = 1
_TIMEOUT = 0.5  # seconds, for each call to the store
_PATIENCE = 5.0  # seconds, for a request that keeps losing to other workers
_COMMIT = """
local reads = tonumber(ARGV[1])
for i = 2, 2 * reads, 2 do
  if (redis.call('HGET', KEYS[1], ARGV[i]) or '') ~= ARGV[i + 1] then return 0 end
end
local number = redis.call('INCR', KEYS[2])
for i = 2 * reads + 2, #ARGV, 2 do redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1]) end
return number
"""


def connect(url: str) -> redis.Redis:
    client: redis.Redis = redis.Redis.from_url(
        url, socket_timeout=_TIMEOUT, socket_connect_timeout=_TIMEOUT, retry=Retry(NoBackoff(), 0)
    )
    return client


class _Transaction:
    def __init__(self, client: redis.Redis, key: str) -> None:
        self._client, self._key = client, key
        self.reads: dict[str, Any] = {}
        self.writes: dict[str, str] = {}

    def get(self, key: str) -> Any:
        field = json.dumps(key)  # an id may hold a lone surrogate, which has no UTF-8 form
        if field not in self.writes and field not in self.reads:
            self.reads[field] = self._client.hget(self._key, field) or b""
        return json.loads(self.writes.get(field) or self.reads[field] or "null")

    def __setitem__(self, key: str, value: Any) -> None:
        self.writes[json.dumps(key)] = json.dumps(value)


class RedisStore:
    def __init__(self, client: redis.Redis, token: bytes) -> None:
        name = f"caja:{FORMAT}:{{{hashlib.sha256(token).hexdigest()}}}"
        self._keys = [f"{name}:book", f"{name}:requests"]
        self._client = client
        self._commit = client.register_script(_COMMIT)
        # This process's threads take turns, since they would only undo each other's work.
        self._turn = threading.Lock()
        self._failed_at = 0.0

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except redis.RedisError as error:
            self._failed_at = time.monotonic()
            raise StoreDownError(type(error).__name__) from None

    def apply(self, work: Work) -> tuple[Reply, int]:
        start = time.monotonic()
        with self._turn, self._reaching():
            # Those who queued behind a failure do not each wait for their own.
            while self._failed_at < start and time.monotonic() - start < _PATIENCE:
                book = _Transaction(self._client, self._keys[0])
                reply = work(book)
                pairs = [*book.reads.items(), *book.writes.items()]
                arguments = [len(book.reads), *(part for pair in pairs for part in pair)]
                if number := self._commit(self._keys, arguments):
                    return reply, int(number)
                time.sleep(random.uniform(0, 0.002))
        raise StoreDownError("no turn")

    def reset(self) -> None:
        with self._reaching():
            self._client.unlink(self._keys[0])

    def check(self) -> None:
        with self._reaching():
            self._client.ping()
