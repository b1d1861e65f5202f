"""gRPC: a grpcio service, its rewrite in Node.js, and etcd."""

import shutil
import subprocess
import sys
import time

import pytest

from tests.support.project import ROOT
from tests.support.wire import free_port

OLD = f"{sys.executable} server.py {{port}}"
LATE_CLIENT = """
stub.Total(iter([types.Order(quantity=2)]))
stub.GetOrder.future(types.Order(id="slow"), timeout=0.1).code()
"""
FAULTS = {
    "value": "is `4`, the oracle sends `3`",
    "status": "`GetOrder` gives INVALID_ARGUMENT, the oracle gives NOT_FOUND",
    "short": "has 2 items, the oracle sends 3",
    "clock": 'Z"`, the oracle sends',
}


@pytest.fixture
def orders(project):
    shutil.copytree(ROOT / "tests/support/orders", project.path, dirs_exist_ok=True)
    return project


def use(project, url, size=9):
    client = project.start(sys.executable, "client.py", url.removeprefix("http://"), size)
    assert project.finish(client).status == 0


def record(project, size=9, **env):
    oracle = "--upstream-command", OLD
    flags = "--reset", "POST /shop.v1.Orders/Reset", "--secrets-file", "secrets.env"
    proxy = project.recorder("", *oracle, *flags, **env)
    use(project, proxy.url, size)
    for run in (proxy.end(), project.harness("learn", "cassettes", *oracle)):
        assert run.status == 0, run.text
    assert "dummy-Pass" not in project.read("cassettes/scenario-001.yaml")


@pytest.mark.slow
@pytest.mark.parametrize("reflection", ["", "1"])
def test_a_rewrite_in_node_passes_and_its_mistakes_fail(orders, program, reflection):
    npm = [program("npm"), "install", "--prefix", ".", "@grpc/grpc-js", "@grpc/proto-loader"]
    subprocess.run(npm, cwd=orders.path, check=True, capture_output=True)
    record(orders, 1_500_000, REFLECTION=reflection)
    assert ('"item": "figs"' in orders.read("cassettes/scenario-001.yaml")) == bool(reflection)
    node = "--replica-command=node server.js {port}"
    run = orders.gate(node)
    assert run.status == 0, run.text
    for fault, said in FAULTS.items():
        run = orders.gate(node, FAULT=fault)
        assert (run.status, said in run.text) == (1, True), run.text


@pytest.mark.slow
def test_outgoing_calls_are_compared_by_a_given_schema(orders, serve):
    protoc = "-m", "grpc_tools.protoc", "-I.", "--include_imports", "-oapi.protoset", "orders.proto"
    assert orders.finish(orders.start(sys.executable, *protoc)).status == 0
    calls = f'[calls.prices]\nurl = "{serve(command=OLD, root=orders.path)}"\nenv = "PRICES"\n'
    orders.write(
        "cassettes/harness.toml", f'settle = 0\nproto = ["../api.protoset"]\n{calls}wait = 0.1'
    )
    record(orders)
    right, wrong = (orders.gate(f"--replica-command={OLD}", FAULT=x) for x in ("", "1"))
    assert (right.status, wrong.status) == (0, 1), right.text
    assert "quantity` is `2`" in wrong.text


def test_a_proto_file_is_refused_with_the_command_that_converts_it(orders):
    orders.write("cassettes/harness.toml", 'proto = ["../orders.proto"]')
    run = orders.harness("record", "--upstream-command", OLD, "--port", 0, "--out", "cassettes")
    assert (run.status, "--descriptor_set_out" in run.text) == (2, True)


def test_a_shadow_mirrors_only_the_unary_calls_that_are_named(orders, serve):
    old, new = (serve(command=OLD, root=orders.path) for _ in range(2))
    proxy = orders.shadow(old, new, "--mirror", "POST /shop.v1.Orders/GetOrder")
    use(orders, proxy.url)
    assert "`GetOrder` gives NOT_FOUND, the oracle gives OK" in proxy.end().text
    routes = orders.report()["shadow"]["routes"].items()
    assert [name for name, x in routes if x["counts"].get("compared")] == [
        "POST /shop.v1.Orders/GetOrder"
    ]


@pytest.mark.slow
def test_etcd_passes_against_itself(project, program):
    peers = f"--listen-peer-urls http://127.0.0.1:{free_port()}"
    urls = (
        "--listen-client-urls http://127.0.0.1:{port} --advertise-client-urls http://127.0.0.1:2379"
    )
    etcd = f"rm -rf data; exec {program('etcd')} --data-dir data {peers} {urls}"
    etcd += " --election-timeout 100 --heartbeat-interval 10"
    project.write("cassettes/harness.toml", 'reset = "restart"\nhealth = "GET /health"\n')
    proxy = project.recorder("", "--upstream-command", etcd, "--secrets-file", "secrets.env")
    ctl = [program("etcdctl"), "--endpoints", proxy.url]

    def run(line, given=""):
        done = subprocess.run(
            [*ctl, *line.split()], input=given, text=True, capture_output=True, check=True
        )
        return done.stdout

    run("put fruit figs")
    assert "figs" in run("get fruit")
    run("txn", 'value("fruit") = "figs"\n\nput fruit plums\n\nput fruit pears\n\n')
    lease = run("lease grant 600").split()[1]
    run(f"put --lease {lease} basket full")
    run(f"lease keep-alive --once {lease}")
    watcher = project.start(*ctl, "watch", "fruit")
    time.sleep(0.5)
    run("put fruit dates")
    assert watcher.stdout.readline() == "PUT\n"
    watcher.kill()
    for line in ("user add root:dummy-Pass-4471", "user grant-role root root", "auth enable"):
        run(line)
    assert "dates" in run("--user root:dummy-Pass-4471 get fruit")
    gate = f"--replica-command={etcd}"
    for done in (
        proxy.end(),
        project.harness("learn", "cassettes", "--upstream-command", etcd),
        project.gate(gate),
    ):
        assert done.status == 0, done.text
    stored = project.text_of("cassettes")
    assert ("dummy-Pass" in stored, b"dummy-Pass".hex() in stored, "TOKEN}" in stored) == (
        False,
        False,
        True,
    )
    assert project.gate(f"{gate} --max-txn-ops 0").status == 1


@pytest.mark.slow
def test_a_deadline_is_replayed_and_explore_varies_messages(orders):
    orders.write("client.py", orders.read("client.py").partition("session =")[0] + LATE_CLIENT)
    record(orders, REFLECTION="1")
    assert orders.gate(f"--replica-command={OLD}").status == 0
    flags = "--upstream-command", OLD, "--replica-command", OLD, "--budget", 90, "--out", "found"
    run = orders.harness("explore", "cassettes", *flags)
    assert (run.status, "Total: tried writes" in run.text) == (0, True), run.text
