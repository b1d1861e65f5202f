"""The shop's tutorial, and the faults that its gate must name."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from harness.report.shadow import totals
from tests.support.manual import follow
from tests.support.project import ROOT, Project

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


def test_the_page_shows_the_client_s_request_for_a_call_and_a_row(shop, browse):
    assert shop.gate().status == 0
    tab = browse(shop.path / "reports/index.html")
    kinds = tab.locator(".account td:first-child").all_inner_texts()
    assert kinds == ["Answers", "Calls to other services", "Stored state"]
    source = shop.read("new.py")
    for fault in ("amount", "no_audit"):
        source = source.replace(*FAULTS[fault][:2])
    shop.write("both.py", source)
    shop.gate("--replica-command=python -m uvicorn both:app --port {port}")
    tab = browse(shop.path / "reports/index.html")
    tab.fill("input", "POST /orders")
    requests_shown = tab.locator("details.cause:visible .client").all_text_contents()
    assert [text.count('POST /orders {"product": ') for text in requests_shown] == [1, 1]
    assert tab.locator('tr[data-routes="POST /orders"] a').count() == 2
    assert "${URL:?" in tab.locator(".command pre").nth(1).text_content()
    tab.fill("input", "GET /orders")
    assert (tab.locator("details.cause:visible").count(), tab.trouble) == (0, [])


def test_the_rewrite_answers_when_the_provider_fails_and_the_original_does_not(shop):
    flags = "--oracle-suites=on", "-k", "failing-calls or checkout"
    assert shop.gate(*flags).status == 0
    run = shop.gate(*flags, "--replica=old:application")
    assert f"when {CALL.partition(' to ')[0]} hangs, the replica gave no answer" in run.text


OLD = "python -m gunicorn -b 127.0.0.1:{port} old:application"
LIMIT = "    if form.quantity > 40:\n        raise HTTPException(422, 'too many')\n"


@pytest.fixture
def copy(shop, project):
    shutil.copytree(shop.path, project.path, dirs_exist_ok=True)
    return project


@pytest.mark.long
def test_strength_traces_fastapi_s_threads_and_probe_finds_a_planted_limit(copy):
    source = copy.read("new.py").replace("    wanted = ", f"{LIMIT}    wanted = ")
    copy.write("new.py", source)
    copy.write("pyproject.toml", '[tool.harness]\nstrength_exclude = ["database.py"]')
    line = source.splitlines().index(LIMIT.splitlines()[0]) + 1
    run = copy.harness("strength", "cassettes", "--replica", "new:app")
    assert run.status == 0, run.text
    strength = copy.report()["strength"]
    unreached = [source.splitlines()[n - 1].strip() for n in strength["files"][0]["unreached"]]
    assert [text for text in unreached if not text.startswith(("raise", "return None"))] == []
    survivors = "".join(each["diff"] for each in strength["survivors"])
    assert ("quantity > 41" in survivors, "product.stock + form" in survivors) == (True, False)
    asking = ["--upstream-command", OLD, "--budget", "40", "--out", "probes"]
    run = copy.harness("probe", "cassettes", "--replica", "new:app", *asking)
    assert (run.status, f"Likely fix, new.py:{line} " in run.text) == (1, True), run.text


def test_with_no_source_strength_lists_what_a_rule_frees(copy):
    assert copy.harness("strength", "cassettes", "--min", "95").status == 0
    assert [gap["place"] for gap in copy.report()["guards"]["gaps"]] == [
        "the header `authorization`"
    ]
    loose = '\n[noise.stock]\nstate = "shop"\nfield = "$..stock"\nmatches = ".*"\n'
    loose += '[noise.amount]\ncall = "payments"\njson = "$.amount"\nmatches = ".*"\n'
    copy.write("cassettes/harness.toml", copy.read("cassettes/harness.toml") + loose)
    assert copy.harness("strength", "cassettes", "--min", "95").status == 1
    freed_by = [gap["by"] for gap in copy.report()["guards"]["gaps"]]
    assert freed_by[:-1] == ["noise.amount", "noise.stock"]


def shop_around(url, requests_to_send):
    """Sixteen customers at once. One request in a thousand is about an order of thirteen.

    That order comes after its customer has sent equal ones, which show that it needs none of them.
    As a customer's first, it would keep whatever another had ordered with the same second's token.
    """

    def customer(number):
        session, pairs = requests.Session(), requests_to_send // 16 // 2
        for turn in range(pairs):
            if turn % 25 == 0:
                login = session.post(
                    f"{url}/login", json={"name": "ila", "password": "tea-for-two"}
                )
                session.headers["Authorization"] = f"Bearer {login.json()['token']}"
            quantity = 13 if (number * pairs + turn) % 500 == 30 else 1 + turn % 3
            wanted = {"product": 2 if turn % 50 == 7 else 1, "quantity": quantity}
            order = session.post(f"{url}/orders", json=wanted)
            assert order.status_code in (201, 402)
            assert session.get(f"{url}/orders/{order.json().get('id', 0)}").status_code < 500

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(customer, range(16)))


@pytest.mark.parametrize("app", ["new", "rare"])
def test_the_shop_is_shadowed(shop, copy, serve, app):
    """SHADOW_REQUESTS=20000 runs it at full size."""
    size = int(os.environ.get("SHADOW_REQUESTS", 640))
    project = copy
    project.write(
        "database.py", re.sub(r'"stock": \d+', '"stock": 10**6', shop.read("database.py"))
    )
    fault = "cents=found.cents - (found.cents == 13 * 1950)"
    project.write("rare.py", shop.read("new.py").replace("cents=found.cents", fault))
    for name in ("checkout", "refusals"):  # they know the old stock
        (project.path / f"cassettes/{name}.yaml").unlink()
    gunicorn = "python -m gunicorn -b 127.0.0.1:{port}"
    provider = serve(command=f"{gunicorn} provider:app", root=project.path)
    settings = re.sub(r'url = ".*"', f'url = "{provider}"', shop.read("cassettes/harness.toml"))
    project.write("cassettes/harness.toml", settings)
    subprocess.run([sys.executable, "database.py"], cwd=project.path, check=True)
    shutil.copy(project.path / "shop.db", project.path / "copy.db")
    replica = f"--replica-command=python -m uvicorn {app}:app --port {{port}} --no-access-log"
    sides = ["--upstream-command", f"{gunicorn} -w 2 old:application", replica]
    proxy = project.shadow(
        "", "", *sides, "--replica-env=DATABASE_URL=sqlite:///copy.db", "--writes"
    )
    shop_around(proxy.url, size)
    run = proxy.end()
    print(run.text)
    total = totals(project.report()["shadow"])
    assert total["compared"] >= size
    if app == "new":
        assert (run.status, total["matched"]) == (0, total["compared"])
    else:
        assert (run.status, total["compared"] - total["matched"]) == (1, -(-size // 1000))
        assert {len(each.exchanges) for each in project.load()} == {3}
        assert (project.gate(replica).status, project.gate().status) == (1, 0)


def test_the_same_shop_passes_on_postgresql(project, postgres_database, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", postgres_database)
    tutorial(project.path, [("sqlite:///shop.db", "${DATABASE_URL}")])
    assert not (project.path / "shop.db").exists()
