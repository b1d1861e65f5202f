"""Node-RED's editor in Chromium: a real WebSocket application passes against itself."""

import subprocess
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from harness.storage import cassettes

FLOWS = """[
  {"id": "tab", "type": "tab", "label": "Flow"},
  {"id": "ask", "type": "inject", "z": "tab", "props": [{"p": "payload"}], "wires": [["show"]],
   "payload": "figs", "payloadType": "str"},
  {"id": "show", "type": "debug", "z": "tab", "active": true, "tosidebar": true, "wires": []}
]"""
NODE_RED = "rm -f .config.users.json; node_modules/.bin/node-red -u . --no-telemetry"
NODE_RED += " -D uiHost=127.0.0.1 -p {port} flows.json"
SETTINGS = 'reset = "restart"\nstart_timeout = 60\ntimeout = 3\nhealth = "GET /flows"\n'
POST = """body => fetch("inject/ask",
    {method: "POST", headers: {"content-type": "application/json"}, body})"""
STATIC = 'skip = ["GET /red/**", "GET /vendor/**", "GET /icons/**", "GET /types/**"]'


def use_the_editor(url, chromium):
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium) as browser,
    ):
        page = browser.new_page()
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        with page.expect_websocket() as opened:
            page.goto(url)
        page.wait_for_timeout(3000)
        for fruit in ("plums", "pears"):
            props = (
                f'{{"__user_inject_props__": [{{"p": "payload", "v": "{fruit}", "vt": "str"}}]}}'
            )
            with opened.value.expect_event("framereceived", lambda text, x=fruit: x in text):
                page.evaluate(POST, props)


@pytest.mark.long
def test_it_passes_against_itself_and_each_wrong_message_fails(project, program):
    subprocess.run(
        [program("npm"), "install", "--prefix", ".", "node-red@4"], cwd=project.path, check=True
    )
    project.write("flows.json", FLOWS)
    project.write("cassettes/harness.toml", SETTINGS + STATIC)
    proxy = project.recorder("", "--upstream-command", NODE_RED)
    use_the_editor(proxy.url, program("chromium"))
    gate = f"--replica-command={NODE_RED}"
    for run in (
        proxy.end(),
        project.harness("learn", "cassettes", "--upstream-command", NODE_RED),
        project.gate(gate),
    ):
        assert run.status == 0, run.text

    # A recording that is wrong in one way stands for a replica that is wrong in the opposite way.
    [cassette] = project.load()
    steps = list(cassette.exchanges)
    plums, pears = (x for x in steps if b'"topic":"debug"' in x.answer.body)
    figs = replace(
        pears, answer=replace(pears.answer, body=pears.answer.body.replace(b"pears", b"figs"))
    )
    wrong = {
        "missing": [y for x in steps for y in [x] * (1 + (x is pears))],
        "extra": [x for x in steps if x is not pears],
        "changed": [figs if x is pears else x for x in steps],
        "reordered": [y for x in steps if x is not plums for y in [x, plums][: 1 + (x is pears)]],
    }
    for name, exchanges in wrong.items():
        cassettes.save(
            project.path / f"cassettes/{name}.yaml", replace(cassette, exchanges=tuple(exchanges))
        )
    assert project.gate(gate).status == 1
    failed = {x["name"] for x in project.report()["scenarios"] if x["mismatches"]}
    assert failed == {f"cassettes/{name}.yaml" for name in wrong}
