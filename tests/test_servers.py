"""The gate against servers that are not ours, and against answers that would break a client."""

import sysconfig

import pytest

from tests.support.project import ROOT, exchange
from tests.support.wire import reply, target_of


@pytest.mark.slow
def test_the_ledger_passes_under_uwsgi_which_closes_without_saying_so(caja, program):
    folders = f"--pythonpath {ROOT} --pythonpath {sysconfig.get_path('purelib')}"
    server = f"{program('uwsgi')} --plugin python3 --http-socket 127.0.0.1:{{port}} --die-on-term"
    run = caja.gate(f"--replica-command={server} {folders} --module 'replica:create_app()'")
    assert (run.status, "807 of 807" in run.text) == (0, True), run.text


def test_what_would_break_a_client_fails(project, raw):
    ok = b"HTTP/1.1 200 OK\r\n"
    wrong = {
        "DELETE /body": (b"HTTP/1.1 204 X\r\n\r\n{}", "a body after a 204"),
        "HEAD /body": (reply(), "a body after HEAD"),
        "HEAD /length": (ok + b"Content-Length: 0\r\n\r\n", "Content-Length"),
        "GET /chunks": (ok + b"Transfer-Encoding: chunked\r\n\r\nok", "not in chunks"),
        "GET /coding": (reply(headers=[("Transfer-Encoding", "gzip")]), "Transfer-Encoding"),
    }
    right = {"DELETE": b"HTTP/1.1 204 X\r\n\r\n", "HEAD": reply()[:-2], "GET": reply()}
    for number, line in enumerate(wrong):
        status, body = 204 if "DELETE" in line else 200, b"ok" * line.startswith("GET")
        step = exchange(line, body, status, [("Content-Length", "2")] * (status == 200))
        project.cassette(f"cassettes/{number}.yaml", step)

    def method_of(request):
        return request.split()[0].decode()

    assert project.gate(f"--replica={raw(lambda r: right[method_of(r)]).url}").status == 0
    server = raw(lambda request: wrong[f"{method_of(request)} {target_of(request)}"][0])
    run = project.gate(f"--replica={server.url}")
    assert "5 failed" in run.text
    assert [said for _, said in wrong.values() if said not in run.text] == []


@pytest.mark.parametrize(
    ("header", "said"), [("Tenant-Id", "1 passed"), ("Tenant_Id", "underscore")]
)
def test_an_app_runs_as_under_plain_gunicorn(project, header, said):
    project.write(
        "app.py",
        """
        import sqlite3
        db = sqlite3.connect(":memory:")
        def app(environ, start):
            start("200 OK", [])
            return db.execute("select ?", [environ.get("HTTP_TENANT_ID", "").encode()]).fetchone()
        """,
    )
    project.cassette(
        "cassettes/a.yaml", *[exchange("POST /", b"7", body=b"unread", sent=[(header, "7")])] * 2
    )
    assert said in project.gate("--replica=app:app").text
