"""Services in this process that call a provider and write to SQLite, as a test tells them to."""

import contextlib
import sqlite3
import threading

import pytest
import requests

from harness.engine.results import check
from harness.report.tally import Tally
from harness.services.service import Service
from harness.storage.entries import load_all
from harness.storage.settings import SettingsFinder
from tests.support.wire import free_port, reply, target_of

STATE = '[state.db]\ndatabase = "sqlite:///app.db"\n'


def later(seconds, job, *arguments):
    def quietly():
        with contextlib.suppress(OSError):
            job(*arguments)

    timer = threading.Timer(seconds, quietly)
    timer.daemon = True
    timer.start()


class Bench:
    def __init__(self, project, raw):
        self.project, self._raw, self._port = project, raw, free_port()
        self.provider = raw(lambda _: reply())
        self.calls = f'[calls.pay]\nurl = "{self.provider.url}"\nport = {self._port}\n'
        self.sql("create table log (what)")

    def settings(self, text):
        self.project.write("cassettes/harness.toml", f'reset = "POST /reset"\n{text}')

    def sql(self, statement, *values):
        with contextlib.closing(sqlite3.connect(self.project.path / "app.db")) as db, db:
            return db.execute(statement, values).fetchall()

    def log(self, what):
        self.sql("insert into log values (?)", what)

    def call(self, path="/charge", **options):
        requests.post(f"http://127.0.0.1:{self._port}{path}", **options)

    def service(self, **jobs):
        """Start a service that runs the job named after a request's path, and answers 200."""
        jobs.setdefault("reset", lambda: self.sql("delete from log"))

        def respond(request):
            jobs.get(target_of(request).strip("/"), str)()
            return reply()

        return self._raw(respond).url

    def record(self, oracle, *lines):
        proxy = self.project.recorder(oracle)
        for method, path in map(str.split, ("POST /reset", *lines)):
            requests.request(method, proxy.url + path)
        return proxy.end()

    def report(self, replica):
        """Run the gate's own replay in this process, which is quicker."""
        tally = Tally()
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.project.path)
            folder, finder = self.project.path / "cassettes", SettingsFinder({"url": replica})
            for _, cassette, settings in load_all([folder], finder):
                with Service(settings) as service:
                    tally.add(check(cassette, settings, {}, service))
        return tally.report()

    def faults(self, replica):
        """Return the step and the title of each difference, and the message of each error."""
        report = self.report(replica)
        found = [s["error"]["message"] for s in report["scenarios"] if s["error"]]
        found += [
            (miss["step"], report["examples"][key]["title"])
            for scenario in report["scenarios"]
            for miss in scenario["mismatches"]
            for key in miss["keys"]
        ]
        assert report["passed"] == (not found)
        return found
