"""Wait for the signal that ends a proxy."""

import signal
import time
from collections.abc import Callable

_ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_TICK = 0.05


class StopSignal:
    """Takes over the ending signals, so that none of them breaks off the closing."""

    def __init__(self, hurry: Callable[[], object] = lambda: None) -> None:
        """`hurry` is called at each signal after the first."""
        self.is_asked, self._hurry = False, hurry
        for number in _ENDINGS:
            if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                signal.signal(number, self._ask)

    def _ask(self, *_: object) -> None:
        if self.is_asked:
            self._hurry()
        self.is_asked = True

    def wait(self) -> None:
        while not self.is_asked:
            time.sleep(_TICK)
