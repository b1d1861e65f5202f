"""The program that serves a WSGI replica: gunicorn, one worker, on a socket that we hand over.

Run as a script: APP LISTENING_FD READY_FD FOLDER... It reads no gunicorn.conf.py, which could
add workers or listen elsewhere.
"""

import os
import sys
from pathlib import Path
from typing import Any

from gunicorn.app.base import BaseApplication

from harness.net import wsgi_loader


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: str, listener: int, ready: int) -> None:
        self._app, self._listener, self._ready = app, listener, ready
        super().__init__()

    def load_config(self) -> None:
        wanted = {
            "bind": f"fd://{self._listener}",
            "workers": 1,
            # The default worker closes the connection after every answer.
            "worker_class": "gthread",
            "threads": 4,
            "keepalive": 30,
            "timeout": 0,
            "graceful_timeout": 1,
            "loglevel": "warning",
            # Odd requests are the app's to answer, not gunicorn's.
            "limit_request_line": 0,
            "permit_unconventional_http_method": True,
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
    Server(app, int(listener), int(ready)).run()


if __name__ == "__main__":
    main(*sys.argv[1:])
