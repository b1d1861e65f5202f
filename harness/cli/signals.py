"""Wait for the signal that ends a proxy."""

import signal
import time
from collections.abc import Callable

_ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_TICK = 0.05


class StopSignal:
    """Takes over the ending signals, so that none of them breaks off the closing."""

    def __init__(self) -> None:
        self.is_asked = False
        self.on_second: Callable[[], object] = lambda: None
        for number in _ENDINGS:
            if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                signal.signal(number, self._ask)

    def _ask(self, *_: object) -> None:
        if self.is_asked:
            self.on_second()
        self.is_asked = True

    def wait(self) -> None:
        while not self.is_asked:
            time.sleep(_TICK)
