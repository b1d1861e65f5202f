"""pytest --oracle-record"""

import shutil

import pytest

from tests.support.effects import later
from tests.support.notes import TOKEN
from tests.support.project import ROOT
from tests.support.wire import reply, target_of

SUITE = """
    import asyncio, os
    import aiohttp, httpx, pytest, requests, urllib3

    URL, AUTH = os.environ["URL"], {"Authorization": "Bearer " + os.environ["TOKEN"]}

    def test_requests():
        assert requests.post(f"{URL}/notes", json={"text": "é"}, headers=AUTH).ok
        assert requests.get(os.environ["ELSEWHERE"]).status_code

    def test_httpx_and_urllib3():
        assert httpx.post(f"{URL}/notes", json={"text": "b"}, headers=AUTH).is_success
        assert urllib3.request("GET", f"{URL}/notes/1", headers=AUTH).json()["text"] == "b"

    def test_aiohttp():
        async def run():
            async with aiohttp.ClientSession(URL, headers=AUTH) as session:
                assert (await session.post("/notes", json={"text": "c"})).ok
        asyncio.run(run())

    def test_fails():
        assert not requests.get(f"{URL}/notes/1", headers=AUTH).status_code

    class TestShared:
        @pytest.fixture(scope="class")
        def note(self):
            requests.post(f"{URL}/notes", json={"text": "shared"}, headers=AUTH)

        @pytest.mark.parametrize("n", [1, 2])
        def test_read(self, note, n):
            assert requests.get(f"{URL}/notes/1", headers=AUTH).json()["text"] == "shared"
"""


@pytest.mark.slow
def test_a_suite_with_several_clients_is_recorded_with_one_flag(project, serve, raw):
    shutil.copy(ROOT / "tests/support/notes.py", project.path)
    url = serve("notes:create_app()", root=project.path)
    project.write("test_api.py", SUITE)
    settings = 'reset = "POST /reset"\nheaders = { Authorization = "Bearer ${TOKEN}" }'
    project.write("cassettes/harness.toml", settings)
    env = {"URL": url, "TOKEN": TOKEN, "ELSEWHERE": serve("notes:create_app()", root=project.path)}
    run = project.pytest(f"--oracle-record={url}", **env)
    assert "1 failed, 5 passed" in run.text, run.text
    assert "1 scenario: not saved, since the test did not pass" in run.text
    steps = {c.name.rpartition("/")[2]: len(c.exchanges) for c in project.load("cassettes/api")}
    assert steps == {
        "requests.yaml": 1,
        "httpx_and_urllib3.yaml": 2,
        "aiohttp.yaml": 1,
        "TestShared.test_read-1.yaml": 2,
        "TestShared.test_read-2.yaml": 2,
    }
    assert TOKEN not in project.text_of("cassettes")
    assert project.gate("--replica=notes:create_app()", **env).status == 0
    project.write("notes.py", project.read("notes.py").replace("201", "200"))
    assert "5 failed" in project.gate("--replica=notes:create_app()", **env).text


def test_recording_nothing_is_no_success(project):
    project.write("test_a.py", "def test_a(): assert 1")
    run = project.pytest("--oracle-record=http://127.0.0.1:9")
    assert (run.status, "No test sent a request" in run.text) == (2, True)


def counting(raw):
    """Start an oracle that counts writes. It redirects `/moved`, with a body."""
    writes = []

    def respond(request):
        if target_of(request) == "/moved":
            return reply(b"See /there", 302, [("Location", "/there")])
        if target_of(request) == "/reset":
            writes.clear()
        writes.extend([1] * (request.startswith(b"POST") and target_of(request) != "/reset"))
        return reply(b"%d" % len(writes))

    return raw(respond).url


def steps_of(project):
    return {
        each.name.rpartition("cassettes/")[2]: [step.request.target for step in each.exchanges]
        for each in project.load()
    }


@pytest.mark.slow
def test_the_oracle_passes_what_was_recorded_with_fixtures_of_any_scope(project, raw):
    url = counting(raw)
    project.write("cassettes/harness.toml", 'reset = "POST /reset"')
    project.write(
        "test_cart.py",
        f"""
        import asyncio, aiohttp, pytest, requests
        @pytest.fixture(scope="session")
        def login(): requests.post("{url}/login")
        def test_a(request): request.getfixturevalue("login"); requests.get("{url}/a")
        def test_b(request): request.getfixturevalue("login"); requests.post("{url}/b")
        def test_fails(): assert not requests.post("{url}/fails")
        def test_c():
            async def follow():
                async with aiohttp.ClientSession() as session:
                    await session.get("{url}/moved")
            asyncio.run(follow())
        """,
    )
    run = project.pytest(f"--oracle-record={url}")
    assert "some cassettes begin with the requests of earlier tests" in run.text
    assert steps_of(project) == {
        "cart/a.yaml": ["/login", "/a"],
        "cart/b.yaml": ["/login", "/b"],
        "cart/c.yaml": ["/login", "/b", "/fails", "/moved", "/there"],
    }
    run = project.gate(f"--replica={url}")
    assert (run.status, "every exchange matches" in run.text) == (0, True), run.text


@pytest.mark.slow
def test_a_long_start_is_not_repeated_for_each_test(project, raw):
    url = counting(raw)
    project.write("cassettes/harness.toml", 'reset = "POST /reset"')
    project.write(
        "test_many.py",
        f"""
        import pytest, requests
        @pytest.fixture(scope="module")
        def stock(): [requests.post("{url}/stock") for _ in range(101)]
        @pytest.mark.parametrize("n", range(4))
        def test_buy(stock, n): requests.post("{url}/buy")
        """,
    )
    assert project.pytest(f"--oracle-record={url}").status == 0
    assert [len(steps) for steps in steps_of(project).values()] == [105]
    assert project.gate(f"--replica={url}").status == 0


@pytest.mark.slow
def test_two_test_files_of_one_name_keep_their_own_cassettes(project, raw):
    url = counting(raw)
    for part in ("orders", "users"):
        project.write(f"tests/{part}/__init__.py", "")
        test = f"import requests\ndef test_add(): requests.post('{url}/{part}')"
        project.write(f"tests/{part}/test_api.py", test)
    run = project.pytest(f"--oracle-record={url}")
    assert "the tests write, and the settings have no `reset`" in run.text
    project.pytest(f"--oracle-record={url}", "--oracle-overwrite", "tests/users")
    assert steps_of(project) == {"api/add.yaml": ["/orders"], "api/add-2.yaml": ["/users"]}


@pytest.mark.slow
def test_the_oracle_s_calls_are_passed_on_and_recorded(bench):
    def site(path):
        return bench.service(order=lambda: (bench.call(path), later(0.1, bench.call, "/mail")))

    bench.settings(bench.calls + "wait = 0.2")
    url = site("/charge")
    test = f"import requests\ndef test_order(): requests.post('{url}/order')"
    bench.project.write("test_shop.py", test)
    assert bench.project.pytest(f"--oracle-record={url}").status == 0
    assert list(map(target_of, bench.provider.requests)) == ["/charge", "/mail"]
    assert (bench.faults(url), len(bench.faults(site("/refund")))) == ([], 2)
