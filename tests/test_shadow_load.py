"""harness shadow: whatever goes wrong behind it, its clients get their answers."""

import contextlib
import os
import resource
import signal
import subprocess
import threading
import time

import pytest
import requests

from harness.model.errors import ServiceError
from harness.model.http import Request
from harness.report.shadow import totals
from harness.transports.http1.connection import Connection
from tests.support.manual import block_of
from tests.support.project import wait_until
from tests.support.wire import free_port, is_up, reply

OK = reply(headers=[("Connection", "keep-alive")])
KIOSK = "tests.support.kiosk:app"


class Clients(contextlib.AbstractContextManager):
    """They ask until they are stopped, or nobody listens any more."""

    def __init__(self, url):
        self.answers, self.lost, self._stop = [], [], threading.Event()
        self._threads = [threading.Thread(target=self._ask, args=(url,)) for _ in range(8)]
        for thread in self._threads:
            thread.start()

    def _ask(self, url):
        with contextlib.closing(Connection(url)) as connection:
            while not self._stop.wait(0.005):
                try:
                    self.answers.append(connection.send(Request("GET", "/hello"), 10).status)
                except ServiceError as error:
                    self.lost += [error] * (error.kind != "unreachable")
                    return

    def go_on(self):
        more = len(self.answers) + 200
        wait_until(lambda: len(self.answers) > more or self.lost)

    def __exit__(self, *_):
        self._stop.set()
        for thread in self._threads:
            thread.join()
        assert (set(self.answers), self.lost) == ({200}, [])


def compared(project, folder="reports"):
    path = project.path / folder / "report.json"
    return path.exists() and project.report(folder)["summary"]["exchanges"]


@pytest.mark.slow
def test_a_replica_that_is_killed_costs_no_answer(project, serve):
    pid, port = project.path / "pid", free_port()
    replica = serve(command=f"python -m gunicorn -p {pid} -b 127.0.0.1:{{port}} {KIOSK}")
    proxy = project.shadow(serve(KIOSK), replica, "--metrics-port", port)
    with Clients(proxy.url) as clients:
        wait_until(lambda: compared(project))
        assert (
            'outcome="matched",route="GET /hello"' in requests.get(f"http://127.0.0.1:{port}").text
        )
        os.killpg(os.getpgid(int(pid.read_text())), signal.SIGKILL)
        clients.go_on()
    run = proxy.end()
    assert (run.status, "The replica stopped answering" in run.text) == (2, True)
    total = totals(project.report()["shadow"])
    assert total["matched"] == total["compared"] == len(clients.answers) - total["dropped"]


def test_a_replica_that_hangs_costs_no_answer_and_a_full_queue_is_counted(project, raw):
    project.write("cassettes/harness.toml", "timeout = 0.5")
    proxy = project.shadow(raw(lambda _: OK).url, raw(lambda _: time.sleep(9)).url, "--queue", "1")
    with Clients(proxy.url) as clients:
        clients.go_on()
    assert proxy.end().status == 2
    assert totals(project.report()["shadow"])["dropped"] == len(clients.answers)
    assert "the queue was full" in project.read("reports/summary.md")


def test_a_full_disk_costs_no_answer(project, serve):
    proxy = project.shadow(serve(KIOSK), serve(KIOSK, FAULT="hello"))
    children = subprocess.check_output(["pgrep", "-P", str(proxy.pid)]).split()
    for pid in (proxy.pid, *map(int, children)):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, 0))
    with Clients(proxy.url) as clients:
        clients.go_on()
        clients.go_on()
    run = proxy.end()
    assert (run.status, "cannot write" in run.text, "`hello`" in run.text) == (2, True, True)
    assert project.text_of("cassettes") == ""
    assert not list(project.path.glob("cassettes/*/*"))


def test_sigterm_under_load_costs_no_answer(project, raw):
    oracle = raw(lambda _: (time.sleep(0.02), OK)[1])
    proxy = project.shadow(oracle.url, raw(lambda _: OK).url)
    with Clients(proxy.url) as clients:
        clients.go_on()
        assert proxy.end().status == 0
    assert len(clients.answers) == len(oracle.requests) == compared(project)


@pytest.mark.slow
def test_two_instances_behind_nginx_merge_into_one_report(project, serve, program):
    oracle, replica, port = serve(KIOSK), serve(KIOSK), free_port()
    proxies = [project.shadow(oracle, replica, "--writes", "--report", name) for name in "ab"]
    lines = block_of("shadow.md", "nginx").replace("listen 80", f"listen 127.0.0.1:{port}")
    for example, url in zip(
        ("1:8080", "2:8080", "9:3000"), (*(p.url for p in proxies), oracle), strict=True
    ):
        lines = lines.replace(f"10.0.0.{example}", url.removeprefix("http://"))
    temporary = "".join(
        f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    config = "daemon off; master_process off; pid pid; events {}"
    config += f"http {{ access_log off; {temporary} {lines} }}"
    project.start(
        program("nginx", "/usr/sbin/nginx"),
        "-p",
        project.path,
        "-e",
        "stderr",
        "-c",
        project.write("nginx.conf", config),
    )
    url = f"http://127.0.0.1:{port}"
    wait_until(lambda: is_up(port))
    for number in range(1, 25):
        with requests.Session() as session:  # each from an address of its own
            session.get_adapter(url).poolmanager.connection_pool_kw["source_address"] = (
                f"127.0.0.{number}",
                0,
            )
            token = session.post(f"{url}/login").json()["token"]
            assert session.get(f"{url}/cart", headers={"Authorization": f"Bearer {token}"}).ok
    assert [proxy.end().status for proxy in proxies] == [0, 0]
    assert requests.get(f"{url}/hello").ok  # the oracle itself is the backup
    run = project.harness("merge", "a", "b")
    assert (run.status, "48 of 48 compared requests match" in run.text) == (0, True)
    assert "given twice" in project.harness("merge", "a", "a").text
