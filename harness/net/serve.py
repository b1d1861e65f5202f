"""The program that serves a WSGI replica: gunicorn, one worker, on a socket that we hand over.

Run as a script: APP LISTENING_FD READY_FD FOLDER... It reads no gunicorn.conf.py, which could
add workers or listen elsewhere.
"""

import contextlib
import gc
import os
import select
import sys
import threading
from pathlib import Path
from typing import Any

from gunicorn.app.base import BaseApplication
from gunicorn.workers.base_async import AsyncWorker

from harness.net import wsgi_loader


class KeepAliveWorker(AsyncWorker):  # type: ignore[misc]
    """A thread for each connection.

    gunicorn's default worker closes the connection after every answer, and its threaded one hands
    each request from one thread to another, which takes longer than a small app's answer.
    """

    def timeout_ctx(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def run(self) -> None:
        gc.freeze()  # what the app imported need not be scanned again and again
        while self.alive and self.ppid == os.getppid():
            self.notify()
            for listener in select.select(self.sockets, [], [], 1)[0]:
                with contextlib.suppress(OSError):
                    client, address = listener.accept()
                    client.setblocking(True)
                    threading.Thread(
                        target=self.handle, args=(listener, client, address), daemon=True
                    ).start()


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: str, listener: int, ready: int) -> None:
        self._app, self._listener, self._ready = app, listener, ready
        super().__init__()

    def load_config(self) -> None:
        wanted = {
            "bind": f"fd://{self._listener}",
            "workers": 1,
            "worker_class": f"{__name__}.{KeepAliveWorker.__name__}",
            "keepalive": 30,
            "timeout": 0,
            "graceful_timeout": 1,
            "loglevel": "warning",
            # Odd requests are the app's to answer, not gunicorn's.
            "limit_request_line": 0,
            "permit_unconventional_http_method": True,
            # Loopback, which is trusted anyway, is the only peer: spare checking each request.
            "forwarded_allow_ips": "*",
            "control_socket_disable": True,
            "post_worker_init": lambda _worker: os.write(self._ready, b"."),
        }
        for name, value in wanted.items():
            if name in self.cfg.settings:
                self.cfg.set(name, value)

    def load(self) -> Any:
        return wsgi_loader.load(self._app)


def main(app: str, listener: str, ready: str, *folders: str) -> None:
    wsgi_loader.prefer(app, [Path(folder) for folder in folders])
    # The app may have a package of our name. What we need of ours is loaded by now.
    for name in [name for name in sys.modules if name.partition(".")[0] == "harness"]:
        del sys.modules[name]
    Server(app, int(listener), int(ready)).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
