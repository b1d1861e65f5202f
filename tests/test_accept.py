"""`harness accept` pins what was reviewed, and nothing more."""

import json
import os
import pty
import subprocess

import pytest
import requests
from hypothesis import example

from harness.compare.explain import explain
from harness.engine.results import check
from harness.formats.patching import patched
from harness.model.http import Answer
from harness.services.service import Service
from harness.storage.entries import load_all
from harness.storage.settings import SettingsFinder
from tests.support.effects import STATE
from tests.support.project import HARNESS, JSON, exchange
from tests.support.seeded import given
from tests.support.wire import reply, target_of
from tests.test_compare import documents, judge
from tests.test_predictions import serving

REASON = "--reason", "Agreed with the clients."


class Shop:
    """A replica whose answers the test changes between runs."""

    def __init__(self, project, raw):
        self.project, self.status, self.headers = project, 200, [*JSON, ("ETag", "1")]
        self.body = lambda n: {"name": f"tea {n}", "price": n}
        for n in (1, 2):
            recorded = exchange(
                f"GET /items/{n}", self._bytes(n), headers=self.headers, complete=True
            )
            project.cassette(f"cassettes/{n}.yaml", recorded)
        self.url = raw(
            lambda r: reply(self._bytes(int(target_of(r)[-1])), self.status, self.headers)
        ).url

    def _bytes(self, n):
        return json.dumps(self.body(n)).encode()

    def gate(self):
        """The id of each cause, by its title."""
        self.said = self.project.gate(f"--replica={self.url}").text
        return {cause["title"]: cause["id"] for cause in self.project.report()["causes"]}

    def titles(self):
        """The same in this process, which is quicker."""
        found = []
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.project.path)
            for entry in load_all(
                [self.project.path / "cassettes"], SettingsFinder({"url": self.url})
            ):
                with Service(entry.settings) as service:
                    result = check(entry.cassette, entry.settings, {}, service)
                found += [d["title"] for miss in result["mismatches"] for d in miss["differences"]]
        return found

    def accept(self, *flags):
        run = self.project.harness("accept", "reports", *flags)
        assert run.status == 0, run.text
        return run.text


@pytest.fixture
def shop(project, raw):
    return Shop(project, raw)


@pytest.mark.slow
def test_a_uniform_change_is_a_rule_and_any_other_is_pinned(shop, project):
    cassette = project.read("cassettes/1.yaml")
    shop.headers, shop.body = JSON, lambda n: {"name": f"Tea {n}", "price": n + 0.5, "v": 2}
    price, name, new, header = sorted(
        shop.gate().items(), key=lambda cause: "price" not in cause[0]
    )
    assert ("`v` is extra" in new[0], "ETag" in header[0]) == (True, True)
    assert f"harness accept reports --cause {name[1]}" in project.read("reports/summary.md")
    assert "2 rules, and the reviewed answers of 0" in shop.accept(
        "--cause", new[1], header[1], *REASON
    )
    shop.accept("--cause", name[1], *REASON)
    assert shop.titles() == [price[0], "`price` is `2.5`, the oracle sends `2`"]
    assert '{"name": "Tea 1", "price": 1' in project.read("cassettes/1.yaml.accepted")
    shop.body = lambda n: {"name": f"Tea {n}", "price": n, "v": 2}
    assert shop.gate() == {}
    assert "answers accepted because: Agreed with the clients.: 2 values" in shop.said
    for later in ({"name": "Coffee"}, {"v": 3}, {"price": 100}, {"w": 1}):
        shop.body = lambda n, later=later: {"name": f"Tea {n}", "price": n, "v": 2} | later
        assert len(shop.titles()) == 2
    assert project.read("cassettes/1.yaml") == cassette


def test_a_status_takes_its_body_and_headers_with_it(shop):
    shop.status, shop.headers, shop.body = 410, [("Link", "</v2>")], lambda n: [n, "gone"]
    assert len(shop.gate()) == 1
    shop.accept("--all", *REASON)
    assert shop.titles() == []
    shop.body = lambda n: [n, "here"]
    assert 'the accepted answer has `"gone"`' in shop.titles()[0]


@pytest.mark.slow
def test_stale_acceptances_are_named_and_one_command_removes_them(shop, project):
    right, shop.body = shop.body, lambda n: {"name": "tea", "price": n, "v": 2}
    shop.gate()
    shop.accept("--all", *REASON)
    shop.body = right
    assert shop.gate() == {}
    assert (
        "Stale acceptances, which nothing needs: accept.v-new; cassettes/1.yaml, step 1"
        in shop.said
    )
    assert "Removed 3 stale" in shop.accept("--prune")
    assert sorted(os.listdir(project.path / "cassettes")) == ["1.yaml", "2.yaml", "harness.toml"]
    assert "accept" not in project.read("cassettes/harness.toml")


@pytest.mark.slow
def test_it_refuses_what_it_cannot_be_sure_of(shop, project):
    shop.body = lambda n: {"name": "tea", "price": n}
    shop.gate()

    def refusal(*flags):
        run = project.harness("accept", "reports", *flags)
        return run.status == 2 and run.text

    assert "--reason" in refusal("--all")
    assert "no cause `0000`" in refusal("--cause", "0000", *REASON)
    project.write("cassettes/harness.toml", 'compare = "json"')
    assert "other cassettes or settings" in refusal("--all", *REASON)
    project.write("cassettes/1.yaml.accepted", "accepted: [{step: one}]\nformat: 1")
    shop.gate()
    assert "1.yaml.accepted, entry 1: not as" in shop.said


@pytest.mark.parametrize(
    ("reviewed", "later"),
    [
        (b"\xff\x00\r\n\x85 ", b"\xff\x00\r\n\x85"),
        (b'{"a":"${HOME}","token":"sk9f8a7sd6f5g4h3"}', b'{"a":"/","token":"sk9f8a7sd6f5g4h3"}'),
    ],
)
@pytest.mark.slow
def test_a_pin_keeps_every_byte_and_no_secret(project, raw, reviewed, later):
    project.cassette("cassettes/a.yaml", exchange(answer=b'{"a":"x"}'))
    answers = iter((reviewed, reviewed, later))
    replica = f"--replica={raw(lambda _: reply(next(answers))).url}"
    assert project.gate(replica).status == 1
    assert project.harness("accept", "--all", *REASON).status == 0
    assert "sk9f8a7" not in project.text_of("cassettes") + project.text_of("reports")
    assert [project.gate(replica).status for _ in "12"] == [0, 1]


def test_in_a_terminal_it_asks_cause_by_cause(shop, project):
    shop.body = lambda n: {"name": "tea", "price": -n}
    shop.gate()
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\nShorter.\nn\n")
    argv = [*HARNESS, "accept", "reports"]
    subprocess.run(argv, cwd=project.path, stdin=terminal, capture_output=True, check=True)
    for end in (keyboard, terminal):
        os.close(end)
    assert [title.partition(" ")[0] for title in shop.titles()] == ["`price`"] * 2


@pytest.mark.slow
def test_clocks_ids_and_tokens_still_hold_inside_an_accepted_answer(project):
    with serving() as url:
        proxy = project.recorder(url, "--reset", "POST /reset")
        for path in ("reset", "login", "orders", "orders"):
            requests.post(f"{proxy.url}/{path}")
        requests.get(f"{proxy.url}/orders")
        proxy.end()
        assert project.harness("learn", "cassettes", "--upstream", url).status == 0

    def gate(fault):
        with serving(fault=fault) as url:
            return project.gate(f"--replica={url}")

    assert gate("version 2").status == 1
    project.harness("accept", "reports", "--all", *REASON)
    run = gate("version 2")
    assert run.status == 0, run.text
    assert "eyJ" not in project.text_of("cassettes")
    said = gate("version 2, other id, zone").text
    assert ("`note`" in said, "`made`" in said) == (True, True), said


@given(documents, documents)
@example({"a": 1, "b": 2}, {"c": 1, "d": 2})
def test_all_the_patches_of_a_difference_make_the_replica_s_value(ours, theirs):
    a, b = (json.dumps({"v": each}) for each in (ours, theirs))
    recorded = exchange(answer=a.encode())
    if divergence := judge().compare(recorded, Answer(200, (), b.encode())):
        patches = explain(recorded.request, divergence).patches
        for patch in patches.values():
            json.loads(patched(a, [patch]))
        assert not patches or json.loads(patched(a, patches.values())) == json.loads(b)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "remedy"),
    [(lambda n: {"v": 2}, "narrow its `route`"), (lambda n: {"price": -n}, "--prune")],
)
def test_an_accepted_change_must_be_in_every_answer_that_was_reviewed(shop, change, remedy):
    recorded = shop.body
    shop.body = lambda n: recorded(n) | change(n)
    shop.gate()
    shop.accept("--all", *REASON)
    shop.gate()
    assert "PASS: every exchange matches, 2 as accepted." in shop.said
    shop.body = lambda n: recorded(n) | (change(n) if n == 1 else {})
    shop.gate()
    assert "FAIL: 1 accepted change only partly there" in shop.said
    assert ("no longer in cassettes/2.yaml, step 1" in shop.said, remedy in shop.said) == (
        True,
    ) * 2


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new"), [({}, {"v": 2}), ({"v": 1}, {})])
def test_an_accepted_change_must_be_in_every_item(project, raw, old, new):
    def body(*items):
        return json.dumps([{"id": n, **item} for n, item in enumerate(items)]).encode()

    def gate(*items):
        return project.gate(f"--replica={raw(lambda _: reply(body(*items))).url}")

    project.cassette("cassettes/a.yaml", exchange(answer=body(old, old)))
    gate(new, new)
    assert "1 rule" in project.harness("accept", "--all", *REASON).text
    half = gate(new, old)
    assert (gate(new, new).status, half.status, "some now lack it" in half.text) == (0, 1, True)


@pytest.mark.slow
@pytest.mark.parametrize(("recorded", "reviewed"), [(1, 3), (2, 0), (0, 1)])
def test_added_and_missing_calls_and_rows_can_be_accepted(bench, recorded, reviewed):
    def site(times):
        return bench.service(pay=lambda: [(bench.call(), bench.log("x")) for _ in range(times)])

    bench.settings(f"settle = 0.1\n{STATE}{bench.calls}wait = 0.1")
    bench.record(site(recorded), "POST /pay", "GET /done")
    assert bench.project.gate(f"--replica={site(reviewed)}").status == 1
    assert bench.project.harness("accept", "--all", *REASON).status == 0
    assert bench.faults(site(reviewed)) == []
    assert len(bench.faults(site(reviewed + 1))) == 2
