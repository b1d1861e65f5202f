"""pytest --oracle-record"""

import shutil

import pytest

from tests.support.notes import TOKEN
from tests.support.project import ROOT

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
