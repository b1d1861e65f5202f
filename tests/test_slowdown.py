"""`max_slowdown`: a slow route fails, and a hiccup does not."""

from dataclasses import replace

import pytest

REPLICA = "--replica=counter:create_app()"
OLD = "--oracle-fallback-command=FAULT=$OLD gunicorn -b 127.0.0.1:{port} 'counter:create_app()'"


def configure(project, text):
    project.write("cassettes/harness.toml", text + project.read("cassettes/harness.toml"))


@pytest.mark.parametrize(("fault", "status"), [("slow", 1), ("slow once", 0)])
def test_a_route_is_measured_again_before_it_fails(counted, fault, status):
    configure(counted, "max_slowdown = 3\n")
    run = counted.gate(REPLICA, FAULT=fault)
    assert (run.status, "`GET /total` is too slow" in run.text) == (status, bool(status)), run.text
    assert counted.report()["passed"] == (not status)


@pytest.mark.parametrize(("old", "status"), [("slow", 0), ("quick", 1)])
def test_the_old_service_at_hand_counts_and_not_the_recording(counted, old, status):
    configure(counted, 'max_slowdown = 3\nmigrated = ["* /**"]\n')
    run = counted.gate(REPLICA, OLD, FAULT="slow", OLD=old)
    assert (run.status, "the old service takes" in run.text) == (status, bool(status)), run.text


def test_without_the_setting_a_slow_route_is_only_named(counted):
    run = counted.gate(REPLICA, FAULT="slow")
    assert (run.status, "Plainly slower than recorded: `GET /total`" in run.text) == (0, True)


def test_a_slow_query_is_not_hidden_by_its_route_s_other_steps(counted):
    (recorded,) = counted.load()
    *writes, read = recorded.exchanges
    sort = replace(read, request=replace(read.request, target="/total?sort=n"))
    counted.cassette(recorded.name, *writes, read, read, sort)
    configure(counted, "max_slowdown = 3\n")
    run = counted.gate(REPLICA, FAULT="slow sort")
    assert (run.status, "`GET /total?sort` is too slow" in run.text) == (1, True), run.text
