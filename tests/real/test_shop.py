"""The shop's tutorial, and the faults that its gate must name."""

import glob
import os
import shutil
import subprocess
import tempfile

import pytest

from tests.support.manual import follow
from tests.support.project import ROOT, Project
from tests.support.wire import free_port

PORTS = ("9000", "8080")
CALL = "the call `POST /charges` to `payments`"
FAULTS = {
    "amount": ('"amount": cents', '"amount": cents // 100', f"in {CALL}, `amount` is `19`"),
    "twice": (
        "paid = charge(key, cents)",
        "paid = charge(key, cents); payments.post('/charges', json={'amount': cents, "
        "'currency': 'EUR', 'order': key})",
        f"{CALL} is repeated",
    ),
    "no_call": ("= charge(key, cents)", "= 'ch_1'", f"{CALL} is missing"),
    "no_audit": ('note(db, "paid", key)', "", "`audit` has no new row, the oracle adds one"),
    "column": ("stock - form", "stock + form", "`products.changed[*].stock` is `6`"),
    "rollback": (
        "db.commit()\n    return",
        "db.rollback()\n    return",
        "`orders` has no new row, the oracle adds one",
    ),
    "claim": ('"role": "customer"', '"role": "admin"', '`token.claims.role` is `"admin"`'),
}


def tutorial(folder, replacing=()):
    shutil.copytree(ROOT / "examples/shop", folder, dirs_exist_ok=True)
    follow("shop.md", folder, PORTS, replacing)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """As the tutorial leaves it: the provider is stopped."""
    folder = tmp_path_factory.mktemp("shop")
    with pytest.MonkeyPatch.context() as patch, Project(folder) as project:
        patch.setenv("HARNESS_STATE", str(folder / ".state"))
        tutorial(folder)
        yield project


@pytest.fixture(autouse=True)
def environment():
    """The shop has its own password."""


def test_the_gate_passes_with_two_workers_and_no_secret_is_kept(shop):
    run = shop.gate("-n", "2")
    assert run.status == 0, run.text
    kept = shop.text_of("cassettes") + shop.text_of("reports")
    assert not any(secret in kept for secret in ("tea-for-two", "sk_example", "eyJ"))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_named(shop, fault):
    old, new, title = FAULTS[fault]
    assert old in shop.read("new.py")
    shop.write(f"{fault}.py", shop.read("new.py").replace(old, new))
    run = shop.gate(f"--replica-command=python -m uvicorn {fault}:app --port {{port}}")
    causes = [text for c in shop.report()["causes"] for text in (c["title"], *c["also"])]
    assert (run.status, any(title in cause for cause in causes)) == (1, True), run.text


def test_the_rewrite_answers_when_the_provider_fails_and_the_original_does_not(shop):
    flags = "--oracle-suites=on", "-k", "failing-calls or checkout"
    assert shop.gate(*flags).status == 0
    run = shop.gate(*flags, "--replica=old:application")
    assert f"when {CALL.partition(' to ')[0]} hangs, the replica gave no answer" in run.text


@pytest.fixture
def postgres(program):
    binaries = program("initdb", *sorted(glob.glob("/usr/lib/postgresql/*/bin/initdb")))
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(name, *arguments):
            argv = [os.path.join(os.path.dirname(binaries), name), "-D", "data", *arguments]
            subprocess.run(argv, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--auth=trust", "--username=shop", "--no-sync", "--encoding=UTF8")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -F"
        run("pg_ctl", "start", "--wait", "-l", "log", "-o", options)
        yield f"postgresql://shop@127.0.0.1:{port}/postgres"
        run("pg_ctl", "stop", "--mode=immediate")


def test_the_same_shop_passes_on_postgresql(project, postgres, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", postgres)
    tutorial(project.path, [("sqlite:///shop.db", "${DATABASE_URL}")])
    assert not (project.path / "shop.db").exists()
