"""Debian's Redmine, set up, recorded and learnt once for all of these tests."""

import os
import shutil
import sys
from dataclasses import dataclass

import pytest

from tests.support.project import ROOT, Project, wait_until
from tests.support.wire import free_port, is_up

COMMAND = "./redmine.sh {port}"
PASSWORD = "garden-Pass-7731"


@dataclass
class Site:
    project: Project
    env: dict
    settings: str  # as the user wrote them
    learnt: str = ""

    def serve(self, *argv, **env):
        """Start a server that takes its port as `{port}`, and return its address."""
        port = free_port()
        self.project.start(*(x.format(port=port) for x in argv), **self.env, **env)
        wait_until(lambda: is_up(port), 90)
        return f"http://127.0.0.1:{port}"


@pytest.fixture(scope="session")
def site(program, tmp_path_factory):
    program("puma")
    folder = tmp_path_factory.mktemp("redmine") / "example"
    shutil.copytree(ROOT / "examples/redmine", folder, ignore=shutil.ignore_patterns(".redmine"))
    env = {
        "REDMINE_DB": f"mysql://redmine@127.0.0.1:{free_port()}/redmine",
        "REDMINE_PASSWORD": PASSWORD,
        "HARNESS_STATE": str(folder.parent / "state"),
        "TMPDIR": str(folder.parent),
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),
    }
    with Project(folder) as project:
        database = project.start("./database.sh", **env)
        try:
            assert "is ready" in database.stdout.readline(), database.stdout.read()
            site = Site(project, env, project.read("cassettes/harness.toml"))
            site.learnt = _record_and_learn(project, env)
            yield site
        finally:
            database.terminate()
            database.wait()


def _record_and_learn(project, env):
    assert project.harness("snapshot", "cassettes", **env).status == 0
    oracle = "--upstream-command", COMMAND
    proxy = project.recorder("", *oracle, "--secrets-file", ".redmine/secrets.env", **env)
    client = project.finish(project.start(sys.executable, "scenarios.py", proxy.url, **env))
    recorded = proxy.end()
    assert (client.status, recorded.status) == (0, 0), client.text + recorded.text
    learnt = project.harness("learn", "cassettes", *oracle, **env)
    assert learnt.status == 0, learnt.text
    return learnt.text
