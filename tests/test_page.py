"""The page, in Chromium, says only what is so. `real/test_shop.py` has its calls and rows."""

import json
import shlex
import subprocess
import sys

import pytest

from harness.model.http import Answer
from harness.report import full_exchange, page
from tests.support.project import JSON, PYTEST, exchange
from tests.support.seeded import given, st
from tests.support.wire import reply, target_of
from tests.test_reports import report_of
from tests.test_review import pair

DYING = """
    import os
    def app(environ, start):
        if environ["PATH_INFO"] == "/invoices":
            os._exit(3)
        start("200 OK", [])
        return [b"ok"]
"""


@pytest.fixture
def show(browse, tmp_path):
    def visit(pairs):
        (tmp_path / "index.html").write_text(page.render(report_of(pairs)))
        return browse(tmp_path / "index.html")

    return visit


def cells(tab, route):
    return tab.locator(f'.routes tr[data-routes="{route}"] td').all_inner_texts()


def titles(tab):
    return tab.locator("details.cause:visible .title").all_inner_texts()


@pytest.mark.slow
def test_every_route_has_a_row_though_the_replica_died(project, browse):
    project.write("dying.py", DYING)
    names = [f"/{chr(103 + n // 16)}{chr(103 + n % 16)}" for n in range(210)]
    paths = ["/home", "/invoices", "/issues/61", "/issues/3.json", *names]
    project.cassette("cassettes/a.yaml", *(exchange(f"GET {path}") for path in paths))
    assert project.gate("--replica=dying:app").status == 1
    tab = browse(project.path / "reports/index.html")
    assert tab.inner_text("#routes") == "Routes: 1 of 214 done"
    assert tab.locator(".routes tr").count() == 1 + 214
    for route in ("GET /issues/*", "GET /issues/*.json"):
        assert cells(tab, route)[:4] == [f"? {route}", "0", "0", "1"]
    assert cells(tab, "GET /invoices")[0] == "✗ GET /invoices"
    tab.locator('tr[data-routes="GET /invoices"] a').click()
    card = tab.locator(".error:target").inner_text()
    for text in ("step 2", "GET /invoices", "pytest --oracle=cassettes/a.yaml --replica=dying:app"):
        assert text in card
    assert tab.trouble == []


@pytest.mark.slow
def test_search_goes_by_routes_and_fields_and_a_link_beats_it(show):
    tab = show(
        [
            pair({"total": 1}, {"total": 2}, "GET /cart"),
            pair({"total": 1}, {"total": 3}, "POST /orders"),
            pair({"orderId": 1}, {"orderId": 2}, "GET /orders/7"),
            pair({"paid": 1, "note": "id"}, {"paid": 2, "note": "id"}, "GET /bills"),
        ]
    )

    def found(text):
        tab.fill("input", text)
        return [title.split()[1] for title in titles(tab)]

    assert found("POST /orders") == ["total"]
    assert found("/orders/12") == found("id") == found("orderid") == ["orderId"]
    assert found("GET /msg") == found("rerun") == []
    assert "GET /cart and POST /orders" in tab.locator(".cause .on").first.text_content()
    for _ in range(2):  # the second time, the address is the same already
        assert found("GET /bills") == ["paid"]
        tab.locator('tr[data-routes="GET /cart"] a').dispatch_event("click")
        assert tab.locator("details.cause", has_text="total").locator(".own").is_visible()


@pytest.mark.slow
def test_a_card_shows_no_field_that_the_replica_dropped(show):
    old = {"id": 1, **{f"field{n}": n for n in range(9)}, "name": "a long name for a teapot"}
    tab = show([pair(old, {"id": 1, "name": old["name"]})])
    shown = " ".join(tab.locator(".own .replica, .own .same").all_text_contents())
    assert ("teapot" in shown, "field" in shown) == (True, False)


values = st.dictionaries(st.sampled_from("abcdefgh"), st.sampled_from([1, 2, "x" * 70, [1], {}]))


@given(values, values, st.sampled_from([None, 2]))
def test_every_line_of_a_card_is_from_its_own_side(old, new, indent):
    a, b = (json.dumps(each, indent=indent) for each in (old, new))
    report = report_of([(exchange(answer=a.encode()), Answer(200, (), b.encode()))])
    for card in filter(None, (example["card"] for example in report["examples"].values())):
        for sign, pieces in (*card["rows"], *card["bytes"]):
            line = "".join(text for text, _ in pieces).replace("␣", "").replace(r"⟨\n⟩", "")
            for side in {"-": [a], "+": [b], " ": [a, b], "…": []}[sign]:
                assert all("".join(x.split()) in "".join(side.split()) for x in line.split("…"))


@pytest.mark.slow
def test_the_whole_exchange_is_whole_or_says_that_it_is_not(show):
    trace = "".join(f"frame {n}; " for n in range(2000)) + "KeyError: shelf"
    longer = trace * 2 + "_mark"
    assert len(trace) < full_exchange.LIMIT < len(longer)
    asked = exchange("POST /a", body=b"q" * 5000 + b"!", sent=[("X-Long", "h" * 500 + "?")])
    tab = show(
        [
            (asked, Answer(500, (), trace.encode())),
            (exchange("GET /b"), Answer(502, (), longer.encode())),
        ]
    )
    short, long = (tab.locator(".cause", has_text=x).locator(".whole") for x in ("500", "502"))
    short = short.first.text_content()
    assert (trace in short, "q!" in short, "h?" in short, "Not whole" in short) == (1, 1, 1, 0)
    assert "over the limit of 32,768 bytes" in long.last.text_content()
    assert "shelf_mark" in long.last.text_content()


@pytest.mark.slow
def test_the_commands_run_as_they_stand_and_leave_the_report_alone(project, raw, browse, program):
    for name in "abcd":
        project.cassette(f"cassettes/{name}.yaml", exchange(f"GET /{name}", b'{"n":1}'))
    replica = raw(lambda request: reply(b'{"n":%d}' % request[5]))
    project.gate(f"--replica={replica.url}")
    tab = browse(project.path / "reports/index.html")
    rerun, curl, accept = map(shlex.split, tab.locator(".command pre").all_text_contents())
    assert project.finish(project.start(*PYTEST, *rerun[1:])).status == 1
    said = project.finish(project.start(sys.executable, "-m", *accept[:-1], "Wanted.")).text
    assert "the reviewed answers of 4 exchanges" in said
    replica.requests.clear()
    program("curl")
    command = tab.locator(".command pre").nth(1).text_content()
    subprocess.run(["sh", "-c", command], capture_output=True, check=True)
    assert (curl[0], list(map(target_of, replica.requests))) == ("curl", ["/a"])

    project.gate(f"--replica={replica.url}")
    tab = browse(project.path / "reports/index.html")
    assert "Wanted.\nGET /a in cassettes/a.yaml, step 1" in tab.inner_text(".accepted")


@pytest.mark.slow
def test_one_answer_to_everything_is_one_cause_on_the_ledger(caja, raw, browse):
    def halted(request):
        is_control = target_of(request) in ("/__reset", "/health")
        return reply(b'{"error":"detenido"}', 200 if is_control else 503, JSON)

    caja.pytest("--oracle=cassettes/v2", f"--replica={raw(halted).url}")
    tab = browse(caja.path / "reports/index.html")
    (title,) = (each for each in titles(tab) if "503" in each)
    assert 'the replica gives the same 503 ({"error":"detenido"})' in title
    assert cells(tab, "POST /msg")[-1].split()[0] == "1"
    tab.fill("input", "GET /nowhere")
    assert titles(tab) == []


@pytest.mark.slow
def test_a_passing_page_says_what_was_checked_on_the_ledger(caja, browse):
    assert caja.gate().status == 0
    tab = browse(caja.path / "reports/index.html")
    counts = tab.locator(".account tr", has_text="Answers").locator("td").all_inner_texts()[1:]
    assert (sum(map(int, counts)), counts[-2:]) == (807, ["0", "0"])
    text = tab.inner_text("body")
    assert text.count("the old service") == text.count("the new one") == 1
    for sentence in ("No calls to other", "No stored state", "that nobody recorded are untested"):
        assert sentence in text
