"""FastAPI ends a `yield` dependency after it has answered, so its commit comes late."""

import pytest
import requests

from tests.support.effects import STATE

APP = """
    import os, sqlite3, time
    from typing import Annotated
    from fastapi import Depends, FastAPI

    def transaction():
        db = sqlite3.connect("app.db", check_same_thread=False)
        yield db
        time.sleep(0.02)
        db.rollback() if os.environ.get("FAULT") else db.commit()
        db.close()

    app, Db = FastAPI(), Annotated[sqlite3.Connection, Depends(transaction)]

    @app.post("/reset")
    def reset(db: Db):
        db.execute("delete from log")

    @app.post("/notes/{text}")
    def add(text: str, db: Db):
        db.execute("insert into log values (?)", (text,))

    @app.get("/notes")
    def read(db: Db):
        return db.execute("select what from log").fetchall()
"""
UVICORN = "python -m uvicorn late:app --port {port}"


@pytest.fixture
def recorded(bench):
    project = bench.project
    project.write("late.py", APP)
    bench.settings(f"start_timeout = 30\n{STATE}")
    proxy = project.recorder(None, "--upstream-command", UVICORN)
    for line in ("POST /reset", "POST /notes/a", "GET /notes", "POST /notes/b"):
        requests.request(line.split()[0], proxy.url + line.split()[1])
    assert proxy.end().status == 0
    return project


@pytest.mark.long
def test_it_passes_50_times_in_50_and_one_that_never_commits_fails(recorded):
    for number in range(49):
        recorded.write(f"cassettes/{number}.yaml", recorded.read("cassettes/scenario-001.yaml"))
    run = recorded.gate(f"--replica-command={UVICORN}")
    assert (run.status, "50 of 50 scenarios" in run.text) == (0, True), run.text
    run = recorded.gate(f"--replica-command={UVICORN}", "-k", "scenario-001", FAULT="1")
    assert "step 1 of 3: `log` has no new row" in run.text
