"""A secret is also found where its name stands beside it."""

import pytest
import requests

from harness.formats.message import BODY, Part
from harness.model.settings import Settings
from harness.secrets.detector import Detector
from tests.support.wire import reply

KEY = "q7Zr0LkP2xVb9NwT4hYc1MdE"
JSON, XML, HTML = "application/json", "application/xml", "text/html"
LAYOUTS = [
    (JSON, '{"headers": [["Accept", "text/x-fig2"], ["X-Api-Key", "%s"]]}'),
    (JSON, '{"passwords": {"ann": "%s", "vault_id": "4f5b8c7d9e0a1b2c"}}'),
    (
        XML,
        "<env><name>password</name><value>%s</value><name>db</name><value>shop2026</value></env>",
    ),
    (XML, "<dict><key>AuthToken</key><string>%s</string></dict>"),
    (HTML, '<html><input type="password" name="p" value="%s"></html>'),
    (HTML, '<html><span id="api_key">%s</span></html>'),
    (HTML, "<table><tr>\n<th><b>DB_PASSWORD:</b></th>\n<td><code>%s</code></td><td>x</td></table>"),
    (HTML, "<html><dl><dt>Owner</dt><dd>Ann</dd><dt>API key</dt><dd>%s</dd></dl></html>"),
]


def found(text, media, **settings):
    matches = Detector(Settings(**settings)).find(Part(BODY, text, media), in_answer=True)
    return [each.value for each in matches]


@pytest.mark.parametrize(("media", "layout"), LAYOUTS)
def test_a_labelled_key_is_found_and_a_remark_in_its_place_is_not(media, layout):
    assert found(layout % KEY, media) == [KEY]
    for remark in ("required", "at least 8 letters", "2026-12-31T10:00:00Z"):
        assert found(layout % remark, media) == []


def test_a_label_can_be_exempted():
    assert found(LAYOUTS[-1][1] % KEY, HTML, not_secrets=("api_key",)) == []


@pytest.mark.slow
def test_neither_sides_labelled_secret_reaches_the_disk(project, raw):
    def service(key, remark=""):
        def answer(request):
            media, layout = LAYOUTS[int(request.split()[1][1:])]
            own = key[:-1] + request.split()[1][1:].decode()
            return reply((layout % own + remark).encode(), headers=[("Content-Type", media)])

        return raw(answer).url

    proxy = project.recorder(service(KEY))
    for number in range(len(LAYOUTS)):
        requests.get(f"{proxy.url}/{number}", headers={"X-Harness-Scenario": f"s{number}"})
    proxy.end()
    replicas = service(KEY[::-1]), service(KEY[::-1], remark=" ")
    assert [project.gate(f"--replica={each}").status for each in replicas] == [0, 1]
    written = "".join(x.read_text("latin-1") for x in project.path.rglob("*") if x.is_file())
    assert KEY[:-1] not in written and KEY[:0:-1] not in written
