"""An oracle's rate and daily allowance, shared by every process of this user."""

import json
import re
import time
from typing import Any

from filelock import FileLock

from harness.model.errors import InputError, QuotaError
from harness.store.files import cannot_write, state_folder, write_whole

FORMAT = 1
LONGEST_WAIT = 120.0  # seconds; a longer Retry-After ends the job instead


class Quota:
    def __init__(self, address: tuple[str, int], rate: float, daily: int) -> None:
        host = address[0].replace("localhost", "127.0.0.1")
        self._path = state_folder() / re.sub(r"[^\w.-]", "_", f"budget-{host}-{address[1]}.json")
        self._rate, self._daily = rate, daily
        self.left_today: int | None = None
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_write(self._path, error) from None
        self._lock = FileLock(f"{self._path}.lock")

    def _read(self) -> dict[str, Any]:
        today = time.strftime("%Y-%m-%d", time.gmtime())
        try:
            state = json.loads(self._path.read_bytes())
            if state["format"] != FORMAT:
                raise InputError(
                    f"{self._path}: its format is unknown here. Upgrade pytest-oracle."
                )
            used = int(state["used"]) if state["day"] == today else 0
            last, hold = float(state["last"]), float(state["hold"])
        except FileNotFoundError:
            used, last, hold = 0, 0.0, 0.0
        except (OSError, ValueError, LookupError, TypeError):
            raise InputError(
                f"{self._path}: unreadable. Delete it to count today from 0."
            ) from None
        return {"format": FORMAT, "day": today, "used": used, "last": last, "hold": hold}

    def take(self) -> None:
        """Wait for a turn, and count it before the request leaves."""
        while True:
            with self._lock:
                state, now = self._read(), time.time()
                if self._daily and state["used"] >= self._daily:
                    raise QuotaError(
                        f"the daily budget of {self._daily} requests is spent. "
                        "Go on after midnight UTC, or raise --daily."
                    )
                if state["hold"] - now > LONGEST_WAIT:
                    raise QuotaError(
                        "the oracle is throttled: it asked to wait "
                        f"{state['hold'] - now:.0f} s more. "
                        "Try again then."
                    )
                # A last request in the future means that the clock was set back.
                paced = state["last"] + 1 / self._rate if self._rate and state["last"] <= now else 0
                wait = max(paced, state["hold"]) - now
                if wait <= 0:
                    state |= {"used": state["used"] + 1, "last": now}
                    write_whole(self._path, json.dumps(state))
                    self.left_today = self._daily - state["used"] if self._daily else None
                    return
            time.sleep(wait)

    def hold(self, seconds: float) -> None:
        with self._lock:
            state = self._read()
            write_whole(
                self._path, json.dumps(state | {"hold": max(state["hold"], time.time() + seconds)})
            )
