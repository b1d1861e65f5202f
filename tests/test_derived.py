"""What follows from the service's address or its body is followed, and still checked."""

import base64
import hashlib
import json
import zipfile
from urllib.parse import quote

import pytest

from harness.compare.explain import explain
from harness.compare.judge import Judge
from harness.formats import times, tree
from harness.model.http import Answer, header
from harness.model.settings import Settings
from harness.report.titles import title
from tests.support.archives import zipped
from tests.support.project import exchange

OLD, NEW, OTHER = "https://old.example", "http://127.0.0.1:4711", "http://127.0.0.1:4712"


def b64(data, encode=base64.b64encode):
    return encode(data if isinstance(data, bytes) else data.encode()).decode()


def causes(recorded, live, judge=None):
    """Each side is a body, or a body and its headers."""
    (a, told), (b, said) = ((x if isinstance(x, tuple) else (x, ())) for x in (recorded, live))
    step = exchange(answer=a, headers=told, origin=OLD, complete=True)
    found = (judge or Judge(Settings(), {}, NEW)).compare(step, Answer(200, tuple(said), b))
    return [title(each) for each in explain(step.request, found).causes] if found else []


SPELLINGS = {
    "twice percent-encoded": lambda url: "next=" + quote(quote(url, ""), ""),
    "in lower case": lambda url: quote(url, "").lower(),
    "as a script escapes it": lambda url: url.replace("/", "\\u002F"),
    "with entities": lambda url: url.replace("/", "&#x2F;"),
    "in base64": lambda url: json.dumps({"cursor": b64(f"page=2;{url}")}),
    "in a path": lambda url: "/go/" + b64(f"{url}??", base64.urlsafe_b64encode).rstrip("="),
    "in a JWT": lambda url: "eyJhbGciOiJub25lIn0." + b64(f'{{"iss":"{url}"}}').rstrip("=") + ".x",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_own_address_is_followed_in_any_spelling(spelling):
    old, new, other = (SPELLINGS[spelling](f"{x}/a").encode() for x in (OLD, NEW, OTHER))
    assert not causes(old, new)
    assert causes(old, other)


def test_a_cursor_that_holds_the_address_is_sent_back_as_the_replicas():
    judge = Judge(Settings(), {}, NEW)
    assert not causes(b64(f"{OLD}/p2").encode(), b64(f"{NEW}/p2").encode(), judge)
    following = exchange(f"GET /?c={b64(f'{OLD}/p2')}", origin=OLD)
    assert judge.request(following).target == f"/?c={b64(f'{NEW}/p2')}"


DIGESTS = {
    "ETag": lambda body: f'W/"{hashlib.sha256(body).hexdigest()[:32]}"',
    "etag": lambda body: f'W/"{len(body):x}-{b64(hashlib.sha1(body).digest())[:27]}"',
    "Content-MD5": lambda body: b64(hashlib.md5(body).digest()),
    "Content-Digest": lambda body: f"sha-256=:{b64(hashlib.sha256(body).digest())}:",
}


@pytest.mark.parametrize("name", DIGESTS)
def test_a_digest_of_a_body_with_the_address_is_checked_as_a_digest(name):
    def answer(origin, hashed):
        return origin.encode(), [(name, DIGESTS[name](hashed.encode()))]

    judge = Judge(Settings(), {}, NEW)
    assert not causes(answer(OLD, OLD), answer(NEW, NEW), judge)
    again = exchange(sent=[("If-None-Match", DIGESTS[name](OLD.encode()))])
    assert judge.request(again).headers[0][1] == DIGESTS[name](NEW.encode())
    for hashed in (OLD, OTHER):
        assert f"header `{name}`" in causes(answer(OLD, OLD), answer(NEW, hashed))[0]


@pytest.mark.parametrize(("body", "names"), [(OLD, ()), ("${KEY}", ("KEY",))])
def test_a_requests_checksum_stays_true(body, names):
    md5, sent = DIGESTS["Content-MD5"], b"secret" if names else OLD.encode()
    step = exchange(
        "PUT /",
        body=body.encode(),
        sent=[("Content-MD5", md5(sent))],
        origin=OLD,
        complete=True,
        secrets=names,
    )
    request = Judge(Settings(), {"KEY": "another"}, NEW).request(step)
    assert request.body != sent
    assert header(request.headers, "content-md5") == md5(request.body)


def test_a_zip_is_compared_by_its_files():
    files = {"a.csv": "id,total\n1,10\n", "xl/s.xml": "<c><v>1</v></c>", "x": "\0--file-in-zip"}
    recorded = zipped(files)
    assert not causes(recorded, zipped(files, 2027, zipfile.ZIP_STORED))
    assert "1,19" in causes(recorded, zipped(files | {"a.csv": "id,total\n1,19\n"}))[0]
    assert "c.v` is `2`" in causes(recorded, zipped(files | {"xl/s.xml": "<c><v>2</v></c>"}))[0]
    for wrong in (zipped(files | {"more": ""}), zipped({"b.csv": files["a.csv"]}), recorded[:-30]):
        assert causes(recorded, wrong)
    assert causes(recorded, recorded + b"a warning that the framework printed")


def test_the_order_in_allow_is_free_with_or_without_blanks():
    assert not causes((b"", [("Allow", "GET,PUT")]), (b"", [("Allow", "PUT,GET")]))
    assert causes((b"", [("Allow", "GET,PUT")]), (b"", [("Allow", "GET")]))


@pytest.mark.parametrize(
    "text",
    [
        "20261227104200",
        "27 December 2026, at 10:42",
        "10:42, 27 December 2026",
        "December 27, 2026 at 10:42 AM",
        "27 Dec 2026 10:42 am",
        "12/27/2026 10:42 AM",
        "Sun Dec 27 10:42:00 UTC 2026",
    ],
)
def test_a_time_is_read_also_inside_a_sentence(text):
    (token,) = [x for x in tree.leaves(tree.read(f"Made on {text}.")) if times.readings(x.value)]
    (moment,) = times.readings(token.value)
    assert (token.value, moment.seconds) == (text, 1798368120)
    assert times.readings(times.rewritten(text, moment, 1798454520))[0].seconds == 1798454520


def test_bare_text_against_a_page_is_one_difference():
    text, page = (
        (body, [("Content-Type", "text/html")]) for body in (b"No such package", b"<h1>404</h1>")
    )
    for sides in ((text, page), (page, text)):
        (said,) = causes(*sides)
        assert "`No such package`" in said and "`<h1>404</h1>`" in said, said
