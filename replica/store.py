"""Where a token's state is kept: by default, in this process."""

import threading
import time
from collections.abc import Callable
from typing import Any, Protocol

from replica.errors import Reply
from replica.ledger import Book

Work = Callable[[Book], Reply]
_FREE_AT_ONCE = 1000


class StoreDownError(Exception):
    """The shared store cannot be reached."""


class Store(Protocol):
    def apply(self, work: Work) -> tuple[Reply, int]:
        """Run `work` atomically. Returns its reply, and the number of this request."""

    def reset(self) -> None:
        """Empty the state. The count of requests goes on."""

    def check(self) -> None:
        """Raise StoreDownError unless requests can be served."""


class MemoryStore:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._book: dict[str, Any] = {}
        self._requests = 0

    def apply(self, work: Work) -> tuple[Reply, int]:
        with self._lock:
            self._requests += 1
            return work(self._book), self._requests

    def reset(self) -> None:
        with self._lock:
            old, self._book = self._book, {}
        if len(old) > _FREE_AT_ONCE:
            threading.Thread(target=_free, args=(old,), daemon=True).start()

    def check(self) -> None:
        return


def _free(book: dict[str, Any]) -> None:
    """Freeing a large state in one go would hold up every request."""
    while book:
        time.sleep(0.001)
        for _ in range(min(len(book), _FREE_AT_ONCE)):
            book.popitem()
