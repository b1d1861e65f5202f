"""Enforce an oracle's rate and daily limit, across every process of this user.

A request is counted on disk before it leaves. Where they come fast and no rate is set, several are
counted at once, and those not used are given back. A process that is killed thus counts a few too
many, and never too few.
"""

import contextlib
import json
import re
import time
from typing import Any

from filelock import FileLock

from harness.model.errors import InputError, QuotaError
from harness.storage.files import state_folder, write_whole, writing

FORMAT = 1
LONGEST_WAIT = 120.0  # seconds; a longer Retry-After ends the job instead
_ADVANCE = 0.1  # seconds for which requests counted ahead may be used; another's hold waits as long
_MOST_AHEAD = 512
_SHARE_AHEAD = 0.01  # of what is left of the day


class Quota:
    def __init__(self, address: tuple[str, int], rate: float, daily: int) -> None:
        host = address[0].replace("localhost", "127.0.0.1")
        self._path = state_folder() / re.sub(r"[^\w.-]", "_", f"budget-{host}-{address[1]}.json")
        self._rate, self._daily = rate, daily
        self.left_today: int | None = None
        self._ahead = self._used_of_it = 0
        self._counted_at, self._day = 0.0, ""
        with writing(self._path):
            self._lock = FileLock(f"{self._path}.lock")

    def _read(self) -> dict[str, Any]:
        path, today = self._path, time.strftime("%Y-%m-%d", time.gmtime())
        try:
            state = json.loads(path.read_bytes())
            if state["format"] != FORMAT:
                raise InputError(f"{path}: its format is unknown here. Upgrade pytest-oracle.")
            used = int(state["used"]) if state["day"] == today else 0
            last, hold = float(state["last"]), float(state["hold"])
        except FileNotFoundError:
            used, last, hold = 0, 0.0, 0.0
        except (OSError, ValueError, LookupError, TypeError):
            raise InputError(f"{path}: unreadable. Delete it to count today from 0.") from None
        return {"format": FORMAT, "day": today, "used": used, "last": last, "hold": hold}

    def take(self) -> None:
        """Wait for a turn, and count it before the request leaves."""
        if self._ahead and time.monotonic() - self._counted_at < _ADVANCE:
            self._ahead, self._used_of_it = self._ahead - 1, self._used_of_it + 1
            if self.left_today:
                self.left_today -= 1
            return
        while True:
            with self._lock:
                state, now = self._settled(), time.time()
                if self._daily and state["used"] >= self._daily:
                    raise QuotaError(
                        f"the daily budget of {self._daily} requests is spent. "
                        "Go on after midnight UTC, or raise --daily."
                    )
                if (held := state["hold"] - now) > LONGEST_WAIT:
                    raise QuotaError(
                        f"the oracle is throttled: it asked to wait {held:.0f} s more. "
                        "Try again then."
                    )
                # A last request in the future means that the clock was set back.
                paced = state["last"] + 1 / self._rate if self._rate and state["last"] <= now else 0
                wait = max(paced, state["hold"]) - now
                if wait <= 0:
                    self._count(state | {"last": now})
                    return
            time.sleep(wait)

    def _count(self, state: dict[str, Any]) -> None:
        left = self._daily - state["used"] - 1
        is_busy = not self._rate and time.monotonic() - self._counted_at < 2 * _ADVANCE
        ahead = min(2 * self._used_of_it, _MOST_AHEAD) if is_busy else 0
        ahead = min(ahead, int(left * _SHARE_AHEAD)) if self._daily else ahead
        write_whole(self._path, json.dumps(state | {"used": state["used"] + 1 + ahead}))
        self._ahead, self._used_of_it = ahead, 1
        self._counted_at, self._day = time.monotonic(), state["day"]
        self.left_today = left if self._daily else None

    def _settled(self) -> dict[str, Any]:
        """Give back the requests that were counted ahead and not used, and return the state."""
        state, unused, self._ahead = self._read(), self._ahead, 0
        if unused and state["day"] == self._day:
            state["used"] = max(state["used"] - unused, 0)
            write_whole(self._path, json.dumps(state))
        return state

    def close(self) -> None:
        if self._ahead:
            with contextlib.suppress(InputError), self._lock:
                self._settled()

    def hold(self, seconds: float) -> None:
        with self._lock:
            state = self._settled()
            state["hold"] = max(state["hold"], time.time() + seconds)
            write_whole(self._path, json.dumps(state))
