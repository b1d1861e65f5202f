import json
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from harness.engine.results import check
from harness.model.cassette import Cassette
from harness.model.http import Answer, to_wire
from harness.model.settings import Settings
from harness.model.visible import brief
from harness.report import markdown, page
from harness.report.curl import curl
from harness.report.tally import Tally
from harness.services.in_process import InProcess
from tests.support.notes import TOKEN
from tests.support.project import exchange
from tests.support.wire import reply

NASTY = (
    "</script><img src=x onerror=alert(1)> ```` @someone \x1b[31m '$(touch hacked)' [a](//b) \u202e"
)


@pytest.mark.slow
def test_the_incident_in_the_terminal_and_in_a_browser(caja, browse):
    run = caja.pytest(
        "--oracle=cassettes/v2", "--replica-env=CAJA_VERSION=v1", GITHUB_STEP_SUMMARY="step.md"
    )
    report = caja.report()
    titles = [cause["title"] for cause in report["causes"]]
    assert "the oracle sends 422 (`E506" in titles[0]
    assert "the oracle sends 423" in titles[1]
    assert "`intentos` is missing" in titles[1]
    assert titles[2:] == [
        '`error` is `"E507"`, the oracle sends `"E506"`',
        "`saldo` is a number, the oracle sends a string",
    ]
    assert run.text.count("\nrerun: ") <= len(titles) < report["summary"]["failed"]
    assert all(title in run.text.split("= oracle =")[1] for title in titles)
    assert caja.read("step.md") == caja.read("reports/summary.md")

    path = caja.path / "reports/index.html"
    tab = browse(path, viewport={"width": 360, "height": 700})
    causes = tab.locator("details.cause:visible")
    assert causes.count() == len(titles) + len(report["consequences"])
    tab.keyboard.press("/")
    tab.keyboard.type("POST /msg error E507")
    assert causes.count() == 1
    assert causes.locator(".own .replica mark").first.inner_text() == "E507"
    causes.locator("summary").first.press("Enter")
    assert not causes.locator(".replica mark").first.is_visible()
    tab.fill("input", "")
    tab.select_option("select", "passed")
    assert causes.count() == 0
    tab.select_option("select", "")
    last = report["consequences"][-1]["id"]
    tab.evaluate(f"location.hash = 'cause-{last}'")
    tab.locator(f"#cause-{last} .own").wait_for()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert tab.trouble == []
    plain = browse(path, java_script_enabled=False)
    assert plain.locator("h1").inner_text().startswith("✗ FAIL")
    assert plain.locator(".oracle mark").first.inner_text() == "422"


def test_recorded_text_stays_text(project, raw, browse):
    nasty, name = NASTY.encode(), NASTY.replace("/", "")
    wire = nasty.decode("latin-1")
    body = json.dumps({NASTY: NASTY}, ensure_ascii=False).encode()
    project.cassette(
        f"cassettes/{name}.yaml",
        exchange(
            f"GET /{wire.replace(' ', '')}",
            nasty,
            headers=[("A", wire)],
            sent=[("B", wire)],
            body=nasty,
        ),
        exchange(answer=body, row=NASTY),
        exchange(answer=body, status=400),
    )
    server = raw(lambda _: reply(b"{}", headers=[("A", "x" + wire)]))
    run = project.gate(f"--replica={server.url}", "--junitxml=reports/junit.xml")
    assert run.status == 1
    for text in (run.text, project.text_of("reports")):
        assert not {"\x1b", "\u202e"} & set(text)
    tab = browse(project.path / "reports/index.html")
    assert (tab.locator("img").count(), tab.locator("script").count(), tab.trouble) == (0, 1, [])
    assert "<img" in tab.inner_text("main")
    tokens = [
        c for t in MarkdownIt().parse(project.read("reports/summary.md")) for c in t.children or [t]
    ]
    assert not [
        t
        for t in tokens
        if t.type.startswith(("html", "link")) or (t.type == "text" and "@" in t.content)
    ]
    rerun = run.text.split("rerun: pytest ")[1].splitlines()[0]
    words = subprocess.run(
        ["sh", "-c", f"printf '%s\\n' {rerun}"], cwd=project.path, capture_output=True, check=True
    )
    assert words.stdout.decode().split("\n")[0] == f"--oracle=cassettes/{name}.yaml"
    assert not (project.path / "hacked").exists()


@pytest.mark.parametrize("body", [NASTY.encode() + b"\0\xff%s\\n${KEY}\n", b"-x", b""])
def test_the_curl_command_sends_the_same_bytes(raw, program, tmp_path, body):
    program("curl")
    server = raw(lambda _: reply())
    sent = [("A", "it's \xff $(touch hacked)"), ("Empty", ""), ("Key", "Bearer ${KEY}")]
    command = curl(exchange("PUT /a/../%zz'[1]", body=body, sent=sent, secrets=("KEY",)))
    env = {"URL": server.url, "KEY": "s'%d", "PATH": "/usr/bin:/bin"}
    subprocess.run(["sh", "-c", command], env=env, cwd=tmp_path, capture_output=True, check=True)
    head, _, got = server.requests[0].partition(b"\r\n\r\n")
    lines = [
        line for line in head.split(b"\r\n") if not line.startswith((b"Host", b"Content-Length"))
    ]
    assert lines == [
        b"PUT /a/../%zz'[1] HTTP/1.1",
        b"A: it's \xff $(touch hacked)",
        b"Empty:",
        b"Key: Bearer s'%d",
    ]
    assert got == body.replace(b"${KEY}", b"s'%d")


def test_no_secret_reaches_a_report(project):
    project.write(
        "svc.py",
        """
        import os, sys
        def app(environ, start):
            token = environ["HTTP_AUTHORIZATION"]
            if environ["PATH_INFO"] == "/die":
                print("got", token, file=sys.stderr)
                os._exit(1)
            start("200 OK", [("Echo", token), ("Set-Cookie", "session=brand-new-session")])
            return [b"." * 900, token.encode(), token[:-1].encode()]
        """,
    )
    sent = [("Authorization", "Bearer ${KEY}")]
    project.cassette(
        "cassettes/a.yaml",
        exchange(sent=sent, answer=b"." * 900, complete=True),
        exchange("GET /die", sent=sent),
    )
    project.cassette(
        "cassettes/b.yaml",
        exchange("GET /?api_key=clear-as-day", sent=[("Authorization", "Bearer in-the-clear")]),
    )
    run = project.gate("--replica=svc:app", "--junitxml=reports/junit.xml", "-l", KEY=TOKEN)
    everything = run.text + project.text_of("reports")
    assert "got Bearer ${KEY}" in everything
    for secret in (TOKEN[:14], "brand-new-session", "in-the-clear", "clear-as-day"):
        assert secret not in everything


@pytest.mark.slow
def test_a_baseline_labels_causes_and_only_the_further_flag_forgives(notes):
    notes.gate("--oracle-report=main", FAULT="limit")
    baseline, forgiving = "--oracle-baseline=main/report.json", "--oracle-allow-known"
    same = notes.gate(baseline, FAULT="limit")
    assert (same.status, "[still there]" in same.text) == (1, True)
    assert notes.gate(baseline, forgiving, "-n", "2", FAULT="limit").status == 0
    worse = notes.gate(baseline, forgiving, FAULT="status")
    assert (worse.status, "[new]" in worse.text, "[fixed]" in worse.text) == (1, True, True)
    notes.write("cassettes/copy.yaml", notes.read("cassettes/scenario-002.yaml"))
    assert notes.gate(baseline, forgiving, FAULT="limit").status == 1
    notes.write("main/report.json", '{"format": 1}')
    assert "not a whole report.json" in notes.gate(baseline).text


def report_of(pairs):
    """Each recorded answer against the one that an app in this process gives."""
    tally = Tally()
    for number, (recorded, answer) in enumerate(pairs):

        def app(_, start, answer=answer):
            start(f"{answer.status} X", answer.headers)
            return [answer.body]

        tally.add(
            check(
                Cassette(f"{number}.yaml", (recorded,)),
                Settings(),
                {},
                InProcess(lambda app=app: app),
            )
        )
    return tally.report()


@pytest.mark.slow
def test_the_summary_fits_a_comment_whatever_failed():
    pairs = [
        (
            exchange(answer=b'{"%b%c%c":1}' % (b"k" * 100, 97 + n % 26, 97 + n // 26)),
            Answer(200, (), b"{}"),
        )
        for n in range(600)
    ]
    text = markdown.render(report_of(pairs))
    assert 60_000 < len(text) <= 65_536
    assert text.endswith("`report.json`.\n")


def test_binary_and_long_bodies_are_shown_where_they_differ():
    class Marks(HTMLParser):
        def handle_data(self, data):
            marks.extend([data] * (self.lasttag == "mark" and data.strip() != ""))

    marks, long = [], b"a" * 500_000
    pairs = [
        (exchange("GET /bin", b"\xff\x00\x01"), Answer(200, (), b"\xff\x00\x02")),
        (exchange("GET /long", long + b"o" + long), Answer(200, (), long + "о".encode() + long)),
    ]
    html = page.render(report_of(pairs))
    Marks().feed(html)
    assert {"01", "02", "о⟨U+043E⟩"} <= set(marks)
    assert "byte offset 500,000" in html
    assert len(html) < 30_000


def test_the_page_is_made_where_no_temporary_file_can_be(project):
    code = """
        import resource
        from harness.report import page

        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        print(page.template().name)
    """
    run = project.finish(project.start(sys.executable, project.write("full.py", code)))
    assert (run.status, run.text) == (0, "index.html\n")


def test_a_text_is_cut_between_two_characters():
    assert brief(to_wire("ab😀😀"), 8) == "ab😀…"
