"""Each call and each change of state belongs to a step, however late it comes."""

import time
from functools import partial

import pytest
import requests

from harness.model.cassette import CALL, EffectId
from tests.support.effects import STATE, later
from tests.support.project import exchange

CHARGE = "the call `POST /charge` to `pay`"
NO_ROW = "`log` has no new row, the oracle adds one"
EXTRA_ROW = "`log` has 1 new row, the oracle adds none"
SOON = 0.15  # seconds; well within `settle`


def test_a_second_call_after_the_last_answer_fails(bench):
    bench.settings(bench.calls + "wait = 0.1")
    bench.record(bench.service(order=bench.call), "POST /order", "GET /basket")
    assert bench.faults(bench.service(order=bench.call)) == []
    twice = bench.service(order=lambda: (bench.call(), later(SOON, bench.call)))
    assert bench.faults(twice) == [(1, f"{CHARGE} is repeated, the oracle makes it once")]


@pytest.mark.slow
@pytest.mark.parametrize("early", ["cart", "preview"])
@pytest.mark.parametrize("delay", [None, 0.01])
def test_a_call_that_comes_steps_too_early_fails(bench, early, delay):
    bench.settings(bench.calls + "wait = 0.6")
    lines = "POST /login", "POST /cart", "GET /preview", "POST /confirm"
    bench.record(bench.service(confirm=bench.call), *lines)
    job = (lambda: later(delay, bench.call)) if delay else bench.call
    slow = partial(time.sleep, 0.05)
    faults = bench.faults(bench.service(**{"preview": slow, early: lambda: (job(), slow())}))
    assert [title.removeprefix(CHARGE).split()[1] for _, title in faults] == ["extra,", "missing,"]


def test_a_late_call_that_was_recorded_under_a_later_step_still_matches(bench):
    """The oracle's job for step 1 called while step 3 was answered. The replica is slower."""
    watched = (("pay", "http://127.0.0.1:1"),)
    call = exchange("POST /charge", about=EffectId(CALL, "pay"), at=100.1)
    bench.settings(bench.calls + "wait = 0.5")
    bench.project.cassette(
        "cassettes/a.yaml",
        exchange("POST /order", at=100.0, took=0.01, watched=watched),
        exchange("GET /slow", at=100.02, took=0.01, watched=watched),
        exchange("GET /basket", at=100.05, took=0.01, watched=watched, calls=(call,)),
    )
    slow = partial(time.sleep, 0.5)
    assert bench.faults(bench.service(order=lambda: later(SOON, bench.call), slow=slow)) == []
    assert len(bench.faults(bench.service(order=bench.call, slow=slow))) == 2


@pytest.mark.slow
@pytest.mark.parametrize(("ordered", "faults"), [("false", 0), ("true", 1)])
def test_the_order_of_a_step_s_calls_counts_if_the_settings_say_so(bench, ordered, faults):
    def calling(*paths):
        return bench.service(order=lambda: [bench.call(path) for path in paths])

    bench.settings(f"{bench.calls}wait = 0.1\nordered = {ordered}")
    bench.record(calling("/charge", "/ship"), "POST /order")
    assert bench.faults(calling("/charge", "/ship")) == []
    said = [(1, f"{CHARGE} comes after a call that was recorded later")]
    assert bench.faults(calling("/ship", "/charge")) == said * faults


@pytest.mark.slow
def test_a_change_belongs_to_the_step_that_made_it(bench):
    first, second = partial(bench.log, "a"), partial(bench.log, "b")
    bench.settings(STATE)
    bench.record(
        bench.service(a=lambda: later(SOON, first), b=second), "POST /a", "POST /b", "GET /c"
    )
    assert [len(step.state) for step in bench.project.load()[0].exchanges] == [1, 1, 0]
    assert bench.faults(bench.service(a=first, b=lambda: later(SOON, second))) == []
    assert bench.faults(bench.service(b=second)) == [(1, NO_ROW)]
    assert [step for step, _ in bench.faults(bench.service(a=second, b=first))] == [1, 2]
    assert bench.faults(bench.service(a=first, b=second, c=first)) == [(3, EXTRA_ROW)]
    once_more = bench.service(a=first, b=lambda: (second(), later(SOON, second)))
    assert bench.faults(once_more) == [(2, "`log` has 2 new rows, the oracle adds one")]


@pytest.mark.slow
def test_a_read_that_writes_owns_its_change(bench):
    bench.settings(STATE)
    oracle = bench.service(seen=partial(bench.log, "seen"))
    bench.record(oracle, "POST /a", "GET /seen", "GET /c")
    assert (bench.faults(oracle), bench.faults(bench.service())) == ([], [(2, NO_ROW)])


@pytest.mark.slow
def test_a_reset_that_commits_after_its_answer_is_no_change(bench):
    bench.settings(STATE)
    bench.log("left over")
    late = bench.service(
        reset=lambda: later(SOON, bench.sql, "delete from log"), a=partial(bench.log, "a")
    )
    bench.record(late, "POST /a")
    assert b"left over" not in bench.project.load()[0].exchanges[0].state[0].answer.body
    assert bench.faults(late) == []


@pytest.mark.slow
def test_a_replay_waits_as_long_as_the_oracle_lagged(bench):
    def site(*delays):
        return bench.service(a=lambda: [later(delay, bench.log, "mail") for delay in delays])

    bench.settings(STATE)
    proxy = bench.project.recorder(site(1.0))
    for path in ("/reset", "/a"):
        requests.post(proxy.url + path)
    time.sleep(1.5)
    assert "so replays need `settle = " in proxy.end().text
    assert "settle = " in bench.project.read("cassettes/harness.toml")
    bench.settings(STATE)  # the cassette alone says so too
    assert bench.faults(site(1.0)) == []
    assert bench.faults(site(1.0, 1.7)) == [(1, "`log` has 2 new rows, the oracle adds one")]


@pytest.mark.slow
def test_a_command_s_output_belongs_to_a_step_and_may_fail_at_first(bench):
    file = bench.project.path / "out.txt"

    def site(**texts):
        jobs = {name: partial(file.write_text, text) for name, text in texts.items()}
        return bench.service(reset=partial(file.unlink, missing_ok=True), **jobs)

    bench.settings('settle = 0.2\n[state.out]\ncommand = "cat out.txt"')
    assert bench.record(site(b="x"), "POST /a", "POST /b", "POST /c").status == 0
    assert bench.faults(site(b="x")) == []
    assert [step for step, _ in bench.faults(site(b="y", c="x"))] == [2]
    assert [step for step, _ in bench.faults(site(b="x", c="y"))] == [3]
    assert "[state.out] exited with status 1" in bench.faults(site())[0]


@pytest.mark.slow
def test_a_state_that_never_goes_quiet_is_said_so(bench):
    bench.settings('settle = 0.1\n[state.now]\ncommand = "date +%N"')
    run = bench.record(bench.service(), "POST /a")
    assert (run.status, "never went quiet" in run.text) == (0, True)


@pytest.mark.slow
def test_a_database_with_no_table_is_no_match(bench):
    bench.settings(f"settle = 0\n{STATE}")
    bench.sql("drop table log")
    service = bench.service(reset=str)
    run = bench.record(service, "POST /a")
    assert (run.status, "the oracle's database has no table" in run.text) == (2, True)
    assert "the replica's database has no table" in bench.faults(service)[0]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ('database = "nosuchdb://ila:tea-for-two@127.0.0.1/app"', "must start with sqlite:///"),
        ('database = "sqlite:///ap.db"', "there is no file ap.db"),
        ('database = "sqlite:///app.db"\ntables = ["logs"]', "Did you mean `log`"),
    ],
)
def test_a_bad_database_stops_the_recorder_at_its_start(bench, keys, said):
    bench.settings(f"[state.db]\n{keys}")
    flags = "--upstream", bench.service(), "--port", "0", "--out", "cassettes"
    run = bench.project.harness("record", *flags)
    assert (run.status, said in run.text, "tea-for-two" in run.text) == (2, True, False)


@pytest.mark.slow
def test_writes_stay_in_different_seconds_where_rows_hold_whole_ones(bench):
    bench.sql("create table note (id integer primary key, made, edited)")
    rule = '[clock.times]\nfield = "$.note.*[*].{}"\n'
    rules = "".join(rule.format(x).replace("times", x) for x in ("made", "edited"))
    bench.settings(f"settle = 0.05\n{STATE}{rules}")
    jobs = {
        "reset": lambda: bench.sql("delete from note"),
        "make": lambda: bench.sql("insert into note values (1, datetime(), datetime())"),
        "edit": lambda: bench.sql("update note set edited = datetime()"),
    }
    bench.record(bench.service(**jobs), "POST /make", "POST /edit")
    assert bench.project.load()[0].exchanges[1].state
    assert bench.faults(bench.service(**jobs)) == []
    [(step, _)] = bench.faults(bench.service(**jobs | {"edit": str}))
    assert step == 2


def test_a_secret_in_a_blob_or_as_a_session_s_id_is_not_stored(bench):
    key, password = "Zk3jd8Hq02LmXp7Rt5VbQ9wYc4Ne6Ug1", "dummy-Pass-4471"
    bench.sql("create table sessions (id, data)")
    bench.settings(f"settle = 0\n{STATE}")
    row = "insert into sessions values (?, ?)", key, f'{{"password": "{password}"}}'.encode()
    bench.record(bench.service(login=lambda: bench.sql(*row)), "POST /login")
    stored = bench.project.text_of("cassettes")
    assert "sessions" in stored
    assert not any(x in stored for x in (key, password, password.encode().hex()))
