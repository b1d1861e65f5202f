import gzip
import json

import pytest
import requests
import vcr

from harness.model.cassette import Cassette, Exchange
from harness.model.errors import InputError
from harness.model.http import Answer, Request
from harness.storage import cassette_paths, cassettes
from harness.storage.journal import Journal
from tests.support.project import ROOT, exchange
from tests.support.seeded import given, st

TRICKY = [
    "\x85",
    "\u2028",
    "\ufeff",
    "\n",
    "\r",
    " ",
    "\t",
    "null",
    "~",
    "007",
    "#",
    ": ",
    "'",
    "\0",
    "😀",
    "a",
    "- ",
]
bodies = st.binary() | st.lists(st.sampled_from(TRICKY)).map(lambda parts: "".join(parts).encode())
wire_text = st.text(st.characters(max_codepoint=255, exclude_characters="\r\n"))
headers = st.lists(st.tuples(st.sampled_from(["A", "a", "null", "1"]), wire_text), max_size=4).map(
    tuple
)


@given(wire_text.filter(lambda t: " " not in t), headers, bodies, bodies)
def test_every_byte_survives_a_save_and_a_load(tmp_path, target, sent, asked, told):
    request = Request("POST", f"/{target}", sent, asked)
    saved = Exchange(request, Answer(200, (("X", "\x85\xff"),), told, "OK"), row="7", complete=True)
    cassettes.save(tmp_path / "a.yaml", Cassette("", (saved,)))
    assert cassettes.load(tmp_path / "a.yaml").exchanges == (saved,)
    journal = Journal(tmp_path, "b", {}, overwrite=True)
    journal.add(saved)
    assert cassettes.load(journal.path).exchanges == (saved,)


def test_a_cassette_cut_anywhere_is_refused(tmp_path):
    path = tmp_path / "a.yaml"
    cassettes.save(path, Cassette("", (exchange(), exchange())))
    whole = path.read_bytes()
    for length in range(len(whole) - 1):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"a\.yaml"):
            cassettes.load(path)


def test_a_recording_killed_in_mid_write_keeps_its_whole_exchanges(tmp_path):
    journal = Journal(tmp_path, "a", {}, overwrite=False)
    journal.add(exchange(answer=b"x\n# answered\ny"))
    journal.add(exchange(answer=b"a longer answer"))
    journal.path.write_bytes(journal.path.read_bytes()[:-60])
    assert [x.answer.body for x in cassettes.load(journal.path).exchanges] == [b"x\n# answered\ny"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_cassette_saved_on_windows_reads_the_same(tmp_path, encoding):
    cassettes.save(tmp_path / "a.yaml", Cassette("", (exchange(answer="é\nb\n".encode()),)))
    text = (tmp_path / "a.yaml").read_text()
    (tmp_path / "b.yaml").write_bytes(f"\n{text}\n\n".replace("\n", "\r\n").encode(encoding))
    assert cassettes.load(tmp_path / "b.yaml").exchanges[0].answer.body == "é\nb\n".encode()


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOMB, "aliases repeat"),
        ("[" * 100_000, "nesting"),
        ('{"a":' * 100_000, "nested too deeply"),
        ("interactions: []\ninteractions: []", "`interactions` is repeated"),
        ("a: 1\n---\nb: 2", "several YAML documents"),
        ("harness: {format: 99}\ninteractions: [1]\nversion: 1", "Upgrade"),
        (
            "interactions: [{request: {method: GET, uri: /}}]\nversion: 1",
            "step 1: `response` is missing",
        ),
        ("- request: !!python/object:vcr.request.Request {}", "python -m vcr.migration"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_cassette_is_refused(tmp_path, text, cause):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        cassettes.load(tmp_path / "a.yaml")


def test_a_header_cannot_smuggle_a_second_request(tmp_path):
    cassettes.save(tmp_path / "a.yaml", Cassette("", (exchange(sent=[("A", "1\r\n\r\nGET /x")]),)))
    with pytest.raises(InputError, match="holds a line break"):
        cassettes.load(tmp_path / "a.yaml")


def test_older_vcrpy_layouts_are_plain_data(tmp_path):
    (tmp_path / "a.yaml").write_text(
        """
        interactions:
        - request: {method: !!python/unicode GET, uri: 'http://a.test', body: null,
                    headers: {A: !!python/tuple [007]}}
          response: {content: "é", status_code: 200, headers: {B: [no]}, http_version: HTTP/1.1}
        version: 1
        """
    )
    (loaded,) = cassettes.load(tmp_path / "a.yaml").exchanges
    assert loaded.request == Request("GET", "/", (("A", "007"),))
    assert loaded.answer == Answer(200, (("B", "no"),), "é".encode())


def test_vcrpy_plays_every_one_of_our_cassettes(tmp_path):
    packed = exchange(answer=gzip.compress(b"hi"), headers=[("Content-Encoding", "gzip")])
    cassettes.save(tmp_path / "a.yaml", Cassette("", (packed,)))
    with vcr.use_cassette(tmp_path / "a.yaml", record_mode="none"):
        assert requests.get("http://oracle.invalid/").text == "hi"
    path = ROOT / "cassettes/v2/public-examples/public-examples.yaml"
    with vcr.use_cassette(path, record_mode="none", match_on=["uri", "raw_body"]):
        answer = requests.post("http://oracle.invalid/msg", data=b'{"m":"ALTA;Lucia;82"}')
    assert (answer.status_code, json.loads(answer.text)) == (201, {"cuentaId": "AC-0001"})
    for path in cassette_paths.find([ROOT / "cassettes"]):
        with vcr.use_cassette(path, record_mode="none") as played:
            bodies = [response["body"]["string"] for response in played.responses]
        assert bodies == [x.answer.body for x in cassettes.load(path).exchanges]
