import contextlib
import glob
import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest
import requests

from harness.model.settings import Settings
from harness.services.service import Service
from tests.support import counter, forms, halves
from tests.support.effects import Bench
from tests.support.mariadb import MySql, mariadb
from tests.support.notes import TOKEN
from tests.support.postgresql import postgresql
from tests.support.project import ROOT, Project, wait_until
from tests.support.wire import RawServer, free_port, is_up


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_STATE", str(tmp_path / ".state"))
    for name in list(os.environ):
        # With TOX_ENV_DIR, the pytest runs of all tests would share one cache, and one --lf.
        if name.startswith(("CAJA_", "GITHUB_", "PYTEST_XDIST", "TOX_ENV_DIR")):
            monkeypatch.delenv(name)


@pytest.fixture
def project(tmp_path):
    """An empty folder outside the checkout, as a user would have."""
    folder = tmp_path / "project"
    folder.mkdir()
    with Project(folder) as made:
        yield made


@pytest.fixture
def caja(project):
    """The example's cassettes and settings, in a project of their own."""
    shutil.copytree(ROOT / "cassettes", project.path / "cassettes")
    shutil.copy(ROOT / "conftest.py", project.path)
    text = (ROOT / "pyproject.toml").read_text()
    table = text[text.index("[tool.harness]") : text.index("[tool.pytest")]
    dropped = ("spec =", "suites =", "rate =", "daily =")
    project.write(
        "pyproject.toml", "\n".join(x for x in table.split("\n") if not x.startswith(dropped))
    )
    return project


@pytest.fixture
def serve():
    """Start a WSGI app under gunicorn, or a command; returns its URL."""
    with contextlib.ExitStack() as stack:

        def start(app="", command="", root=ROOT, **env):
            settings = Settings(root, (root, ROOT), app, command, env=env, start_timeout=30)
            service = stack.enter_context(Service(settings))
            service.make_ready()
            return service.origin

        yield start


@pytest.fixture
def caja_oracle(serve):
    return lambda version: serve(
        "replica:create_app()", CAJA_VERSION=version, CAJA_TOKEN="local-token"
    )


@pytest.fixture
def raw():
    """Start a server whose every byte the test chooses."""
    with contextlib.ExitStack() as stack:
        yield lambda respond, **options: stack.enter_context(RawServer(respond, **options))


@pytest.fixture(scope="session")
def program():
    """The path of a program that is no Python package. CI installs them all, so it never skips."""

    def find(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
        return found

    return find


@pytest.fixture
def bench(project, raw):
    return Bench(project, raw)


@pytest.fixture(scope="session")
def postgres_server(program):
    """Start PostgreSQL; returns its address, without a database's name."""
    binaries = program("initdb", *sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb")))
    with postgresql(binaries) as address:
        yield address


@pytest.fixture
def postgres_database(postgres_server):
    """The address of a new, empty database."""
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{postgres_server}/postgres", autocommit=True) as server:
        server.execute(f"create database {name}")
    return f"{postgres_server}/{name}"


@pytest.fixture(scope="session")
def mysql_server(program):
    """Start MariaDB; returns its port."""
    server = program("mariadbd", "/usr/sbin/mariadbd")
    with tempfile.TemporaryDirectory() as folder, mariadb(server, folder) as port:
        yield port


@pytest.fixture
def mysql(mysql_server):
    """A new, empty database."""
    return MySql(mysql_server, f"test_{uuid.uuid4().hex}")


@pytest.fixture
def redis_url(project, program):
    port = free_port()
    options = ["--port", port, "--bind", "127.0.0.1", "--save", ""]
    project.start(program("redis-server", "valkey-server"), *options)
    wait_until(lambda: is_up(port))
    return f"redis://127.0.0.1:{port}/0"


@pytest.fixture(scope="session")
def json_servers(program, tmp_path_factory):
    """A node_modules folder with both releases of json-server."""
    folder = tmp_path_factory.mktemp("json-server")
    packages = ["old@npm:json-server@0.17.4", "new@npm:json-server@1.0.0-beta.3"]
    argv = [
        program("npm"),
        "install",
        "--prefix",
        folder,
        "--prefer-offline",
        "--no-audit",
        "--ignore-scripts",
    ]
    subprocess.run([*argv, *packages], check=True, capture_output=True)
    return Path(folder, "node_modules")


@pytest.fixture(scope="session")
def recorded_notes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    shutil.copy(ROOT / "tests/support/notes.py", folder)
    settings = Settings(ROOT, (folder,), "notes:create_app()")
    with Project(folder) as project, Service(settings) as oracle:
        oracle.make_ready()
        proxy = project.recorder(
            oracle.origin, "--reset", "POST /reset", HARNESS_STATE=str(folder / ".state")
        )
        good = {"Authorization": f"Bearer {TOKEN}"}
        for texts in (["café", "b"], ["x" * 20, "x" * 30]):
            requests.post(f"{proxy.url}/reset", headers=good)
            for text in texts:
                requests.post(f"{proxy.url}/notes", json={"text": text}, headers=good)
            requests.get(f"{proxy.url}/notes/1", headers=good)
        for path in ("notes", "reset"):
            requests.post(f"{proxy.url}/{path}")
        assert proxy.end().status == 0
    return folder


@pytest.fixture
def notes(project, recorded_notes, monkeypatch):
    """A project with a small Flask replica, and two cassettes recorded through the proxy."""
    shutil.copytree(recorded_notes, project.path, dirs_exist_ok=True)
    project.write("pyproject.toml", '[tool.harness]\napp = "notes:create_app()"\n')
    monkeypatch.setenv("AUTH_TOKEN", TOKEN)
    return project


@pytest.fixture
def browse(program):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program("chromium", "chromium-browser", "google-chrome")
        )

        def visit(path, **options):
            tab = browser.new_context(**options).new_page()
            tab.trouble = []
            tab.on("console", lambda message: tab.trouble.append(message.text))
            tab.on("pageerror", lambda error: tab.trouble.append(error))
            tab.on("dialog", lambda dialog: tab.trouble.append(dialog.message))
            tab.on(
                "request", lambda r: r.url.startswith(path.as_uri()) or tab.trouble.append(r.url)
            )
            tab.goto(path.as_uri())
            return tab

        yield visit
        browser.close()


@pytest.fixture(scope="session")
def recorded_halves(tmp_path_factory):
    folder = tmp_path_factory.mktemp("halves")
    shutil.copy(ROOT / "tests/support/halves.py", folder)
    with Project(folder) as project, Service(Settings(folder, (folder,), "halves:old()")) as old:
        old.make_ready()
        state = str(folder / ".state")
        proxy = project.recorder(old.origin, "--reset", "POST /reset", HARNESS_STATE=state)
        requests.post(f"{proxy.url}/reset", headers={"X-Harness-Scenario": "edit"})
        with requests.Session() as user:
            user.post(f"{proxy.url}/login", {"password": halves.PASSWORD})
            user.post(f"{proxy.url}/notes", json={"text": "figs"})
            user.put(f"{proxy.url}/notes/1", json={"text": "plums"}, allow_redirects=False)
            user.get(f"{proxy.url}/notes/1")
            user.get(f"{proxy.url}/page")
        requests.post(f"{proxy.url}/reset", headers={"X-Harness-Scenario": "stranger"})
        requests.get(f"{proxy.url}/notes/1")
        assert proxy.end().status == 0
    return folder


@pytest.fixture
def half_migrated(project, recorded_halves, monkeypatch):
    """A project whose replica serves two of five routes, with two cassettes."""
    shutil.copytree(recorded_halves, project.path, dirs_exist_ok=True)
    migrated = 'migrated = ["GET /notes/*", "PUT /notes/*"]'
    project.write("pyproject.toml", f'[tool.harness]\napp = "halves:new()"\n{migrated}\n')
    monkeypatch.setenv("PASSWORD", halves.PASSWORD)
    return project


@pytest.fixture
def old_half(half_migrated, serve):
    return serve("halves:old()", root=half_migrated.path)


@pytest.fixture
def counted(project, serve):
    """The counter's source and its recording."""
    project.write("counter.py", (ROOT / "tests/support/counter.py").read_text())
    counter.record(project, serve("tests.support.counter:create_app()"))
    return project


@pytest.fixture
def form_site(project, serve, monkeypatch):
    """The recorded site with form tokens, and its address."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    oracle = serve("tests.support.forms:create_app()", root=project.path)
    forms.record(project, oracle)
    return project, oracle
