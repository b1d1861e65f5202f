"""A MariaDB server of the tests' own, on loopback."""

import contextlib
import getpass
import os
import subprocess

from tests.support.project import wait_until
from tests.support.wire import free_port, is_up


@contextlib.contextmanager
def mariadb(server, folder):
    port = free_port()
    options = ["--no-defaults", f"--datadir={folder}", f"--user={getpass.getuser()}"]
    options += ["--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # With no grant tables it needs no installing, which takes seconds.
    options += ["--skip-grant-tables", "--bind-address=127.0.0.1", f"--port={port}"]
    with subprocess.Popen(
        [server, *options, f"--socket={os.path.join(folder, 's')}"], **quiet
    ) as process:
        try:
            wait_until(lambda: is_up(port))
            yield port
        finally:
            process.kill()


class MySql:
    def __init__(self, port, name):
        import pymysql  # here, as the gate loads conftest.py with no extra installed

        self.url = f"mysql://shop@127.0.0.1:{port}/{name}"
        self.connection = pymysql.connect(host="127.0.0.1", port=port, autocommit=True)
        self(f"create database {name} character set utf8mb4", f"use {name}", "set sql_mode = ''")

    def __call__(self, *statements):
        with self.connection.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)
            return list(cursor.fetchall())
