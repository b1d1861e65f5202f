"""Run a PostgreSQL server of our own, on loopback."""

import contextlib
import os
import shutil
import subprocess
import tempfile

from tests.support.wire import free_port


@contextlib.contextmanager
def postgresql(initdb):
    """Start the server that lies beside `initdb`; yields its address, without a database's name."""
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(name, *arguments):
            argv = [os.path.join(os.path.dirname(initdb), name), "-D", "data", *arguments]
            subprocess.run(argv, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--auth=trust", "--username=shop", "--no-sync", "--encoding=UTF8")
        run(
            "pg_ctl", "start", "--wait", "-l", "log", "-o", f"-p {port} -h 127.0.0.1 -k {folder} -F"
        )
        try:
            yield f"postgresql://shop@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
