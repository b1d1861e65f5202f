"""Let one thread read a socket while others write to it, which TLS allows only under a lock."""

import contextlib
import select
import socket
import ssl
import threading
import time

_READ, _GLANCE = 65_536, 0.05
_NOT_YET = (BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError)


class Duplex:
    def __init__(self, sock: socket.socket) -> None:
        sock.setblocking(False)
        self._socket, self._lock, self._unsent = sock, threading.Lock(), bytearray()
        self.is_closed = False

    def put(self, data: bytes) -> None:
        """Write as much as the socket takes now. `read` and `flush` write the rest."""
        with self._lock:
            self._unsent += data
            try:
                while self._unsent:
                    del self._unsent[: self._socket.send(self._unsent[:_READ])]
            except _NOT_YET:
                pass
            except OSError:
                self._unsent.clear()  # what the other side has sent may still be read

    def flush(self, seconds: float) -> bool:
        """Wait until all is written, and tell whether it was."""
        deadline = time.monotonic() + seconds
        while self._unsent and not self.is_closed and time.monotonic() < deadline:
            self._wait(select.POLLOUT, _GLANCE)
            self.put(b"")
        return not self._unsent

    def read(self, seconds: float) -> bytes | None:
        """Return the bytes that came: None if none did, and empty if the connection has ended."""
        for may_wait in (True, False):
            self.put(b"")
            try:
                with self._lock:
                    return self._socket.recv(_READ)
            except _NOT_YET:
                self._wait(select.POLLIN | select.POLLOUT * bool(self._unsent), seconds * may_wait)
            except OSError:
                return b""
        return None

    def _wait(self, events: int, seconds: float) -> None:
        poll = select.poll()
        with contextlib.suppress(ValueError):  # another thread has closed it
            poll.register(self._socket, events)
            poll.poll(seconds * 1000)

    def close(self) -> None:
        with self._lock:
            self.is_closed = True
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
            self._socket.close()
