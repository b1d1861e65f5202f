"""A report reads like a code review: one difference a card, and the most harmful first."""

import itertools
import json
import time
import uuid
from dataclasses import replace

import pytest

from harness.model.http import Answer
from harness.report import baseline, markdown, page, terminal
from tests.support.project import JSON, exchange
from tests.support.wire import reply
from tests.test_reports import NASTY, report_of

HTML = (("Content-Type", "text/html"),)


def pair(old, new, line="GET /"):
    recorded = exchange(line, json.dumps(old).encode(), headers=JSON)
    return recorded, Answer(200, JSON, json.dumps(new).encode())


def titles(report):
    return [cause["title"] for cause in report["causes"]]


def test_causes_come_by_harm_however_often_each_is_seen():
    report = report_of(
        [
            *[(exchange(answer=b'{"a": 1}'), Answer(200, (), b'{"a":1}'))] * 4,
            *[(exchange(headers=[("Vary", "Origin")]), Answer(200, (), b"ok"))] * 3,
            *[pair({"a": 1}, {"a": 1, "new": 2})] * 2,
            pair({"count": 1}, {"count": "1"}),
            pair({"price": 1}, {"price": 2}),
            (exchange("GET /gone"), Answer(404, (), b"no")),
            (exchange("GET /crash"), Answer(500, (), b"oops")),
        ]
    )
    words = ["500", "404", "`price`", "`count`", "`new`", "`Vary`", "spacing"]
    assert [word in title for word, title in zip(words, titles(report), strict=True)] == [True] * 7


@pytest.mark.parametrize(
    ("old", "new", "hint"),
    [
        ({"at": "2024-05-01T10:00:00Z"}, {"at": "2024-05-01T12:00:00+02:00"}, "The same instant"),
        ({"n": 12.5}, {"n": "12.5"}, "The same number, as a string"),
        ({"n": 12}, {"n": 1200}, "100 times as large"),
        ({"tags": ["a", "b"]}, {"tags": ["b", "a"]}, "Only the order differs"),
        ({"name": "Ada"}, {"full_name": "Ada"}, "Probably renamed: `full_name`"),
        ({"at": "2024-05-01T10:00:00Z"}, {"at": "2024-05-09T10:20:00Z"}, ""),
        ({"n": 12}, {"n": 13}, ""),
    ],
)
def test_a_hint_says_what_a_known_kind_of_difference_means(old, new, hint):
    report = report_of([pair(old, new)])
    (cause,) = report["causes"]
    said = report["examples"][cause["keys"][0]]["hint"]
    assert said.startswith(hint) if hint else not said
    assert said in markdown.render(report)


def test_one_root_is_one_cause():
    old = {"Accept": "*/*", "Host": "a", "X-Id": "7"}
    report = report_of([pair({"headers": old}, {"headers": {k: [v] for k, v in old.items()}})])
    assert [len(cause["keys"]) for cause in report["causes"]] == [3]


def test_text_is_a_line_diff_in_the_terminal_too():
    old = json.dumps({f"field{n}": n for n in range(40)} | {"price": 5}, indent=2).encode()
    report = report_of([(exchange(answer=old), Answer(200, (), old.replace(b'e": 5', b'e": 7')))])
    said = "\n".join(terminal.summary(report, examples=True))
    for text in (said, markdown.render(report)):
        assert '+   "price": 7' in text
        assert "39 equal lines" in text
        assert not {"⟨", "␣"} & set(text)


def test_each_card_shows_its_own_difference(browse, tmp_path):
    old = {"price": 5, **{f"field{n}": n for n in range(40)}, "name": NASTY}
    recorded, answer = pair(old, old | {"price": 500, "name": NASTY + "<b>"}, "GET /items/1")
    lines = "".join(f"<p>line {n}</p>\n" for n in range(30))
    shown, changed = (f"<html>{lines}<h1>{text}</h1></html>".encode() for text in ("Tea", "Tea "))
    report = report_of(
        [
            (replace(recorded, at=1.0, took=0.25), answer),
            (exchange("GET /page", shown, headers=HTML), Answer(200, HTML, changed)),
            pair(1, 1, "GET /done"),
        ]
    )
    path = tmp_path / "index.html"
    path.write_text(page.render({**report, "accept": "harness accept reports"}))
    tab = browse(path, viewport={"width": 360, "height": 700})

    def card(title):
        return tab.locator("details.cause", has=tab.locator(".title", has_text=title))

    own = card("price").locator(".own > .diff")
    assert own.locator("mark").all_inner_texts() == ["5", "500"]
    assert "<img" not in own.inner_text()
    assert "The bytes" in card("price").locator(".own").inner_text()
    assert "100 times as large" in card("price").locator(".hint").inner_text()
    assert "<img src=x" in card("name").locator(".own").inner_text()
    assert card("h1").locator(".own mark").all_text_contents() == ["␣"]
    assert "28 equal lines" in card("h1").locator(".own").text_content()
    assert not card("price").locator(".more .diff").is_visible()
    card("price").locator(".more summary").click()
    assert "<img src=x" in card("price").locator(".more .diff").inner_text()
    name = card("price").get_attribute("id").removeprefix("cause-")
    assert f"harness accept reports --cause {name}" in card("price").inner_text()

    assert tab.inner_text("#routes") == "Routes: 1 of 3 done"
    timed = tab.locator(".routes tr", has_text="/items/").locator("td").all_inner_texts()
    assert timed[1:4] == ["0", "1", "250.0"]
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert (tab.locator("img").count(), tab.trouble) == (0, [])


@pytest.mark.parametrize(
    ("status", "names", "passes"),
    [
        (200, ["Tea", "b"], True),
        (200, ["tea", "b"], True),
        (500, ["Tea", "b"], False),
        (200, ["Tea", "B"], False),
        (200, [None, "b"], False),
        (200, ["TEA", "b"], False),
    ],
)
def test_a_known_failure_may_not_get_worse_or_spread(status, names, passes):
    def run(status, names):
        recorded, answer = pair(*([{"name": n} for n in side] for side in (["tea", "b"], names)))
        return report_of([(recorded, replace(answer, status=status))])

    report = run(status, names)
    baseline.tolerate(report, baseline.known_failures(run(200, ["Tea", "b"])))
    assert report["passed"] == passes


def test_the_id_on_the_failed_line_selects_that_item(project, raw):
    for name in "ab":
        project.cassette(f"cassettes/{name}.yaml", exchange())
    replica = f"--replica={raw(lambda _: reply(b'no')).url}"
    run = project.gate(replica, "--tb=line")
    assert "cassettes/a.yaml: step 1 of 1: the body" in run.text
    assert "rerun:" not in run.text
    name = run.text.split("FAILED ")[1].split()[0]
    assert "1 failed in" in project.gate(replica, name).text
    assert [each["name"] for each in project.report()["scenarios"]] == ["cassettes/a.yaml"]


def test_a_rerun_counts_once(project, raw):
    project.cassette("cassettes/a.yaml", exchange())
    server = raw(lambda _: reply(b"no"))
    run = project.gate(f"--replica={server.url}", "-p", "pytest_rerunfailures", "--reruns=2")
    assert (run.status, "2 rerun" in run.text) == (1, True)
    assert project.report()["summary"]["scenarios"] == 1


@pytest.mark.parametrize(
    ("known", "now", "passes"),
    [([1, 2], [1, 2], True), ([1], [1, 2], True), ([1, 2], [1], False)],
)
def test_a_list_may_not_lose_more_items_than_in_the_baseline(known, now, passes):
    report, before = (report_of([pair([1, 2, 3], items)]) for items in (now, known))
    baseline.tolerate(report, baseline.known_failures(before))
    assert report["passed"] == passes


@pytest.mark.slow
def test_a_wrong_value_is_pinned_only_if_it_is_steady(project, raw):
    def gate(digest, *flags):
        def respond(_):
            varying = {"n": next(numbers), "id": str(uuid.uuid4()), "at": time.strftime("%F %T")}
            return reply(json.dumps({"digest": digest, **varying}).encode())

        return project.gate(f"--replica={raw(respond).url}", *flags)

    numbers, flags = itertools.count(), ("--oracle-baseline=main", "--oracle-allow-known")
    project.cassette("cassettes/a.yaml", exchange(answer=b'{"digest": "0a1b2c3d4e5f6a7b"}'))
    gate("1111aaaa2222bbbb", "--oracle-report=main")
    same, other = gate("1111aaaa2222bbbb", *flags), gate("3333cccc4444dddd", *flags)
    assert (same.status, other.status, "(another wrong value" in other.text) == (0, 1, True)


@pytest.mark.slow
def test_a_known_extra_call_does_not_excuse_more_of_them(bench):
    def charge():
        bench.call(json={"key": str(uuid.uuid4())})

    def report(times):
        return bench.report(bench.service(pay=lambda: [charge() for _ in range(times)]))

    bench.settings(f"settle = 0\n{bench.calls}wait = 0.1")
    bench.record(bench.service(), "POST /pay")
    known, reports = baseline.known_failures(report(2)), [report(n) for n in (1, 2, 3)]
    for each in reports:
        baseline.tolerate(each, known)
    assert [each["passed"] for each in reports] == [True, True, False]
