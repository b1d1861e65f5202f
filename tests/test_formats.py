"""Every format, through the one interface."""

import base64
import json
import sys
from itertools import pairwise

import pytest

from harness.formats import editing, selector, times, tree
from harness.formats.media import FORMATS
from harness.formats.message import Part
from tests.support.seeded import given, st


def jwt(**claims):
    parts = (b'{"alg":"HS256"}', json.dumps(claims).encode(), b"s" * 32)
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


PART = '--b\r\nContent-Disposition: form-data; name="{}"\r\n{}\r\n{}\r\n'
# A text in each format, a selector, and the value that it finds.
SAMPLES = {
    "protobuf": ('[{"field1": "a", "field2": {"field1": 7}}]', "$[0].field1", "a"),
    "json": (r'{"a": [1, {"b\u00e9": "x\/y"}], "n": null}', '$.a[1]["bé"]', "x/y"),
    "ndjson": ('{"a":"1"}\r\n\n{"a":"x y"}\n', "$[1].a", "x y"),
    "events": (': hi\n\nid: 1\r\ndata: {"a":"x"}\r\n\r\ndata: 2\n\n', "$[1].data.a", "x"),
    "xml": (
        "<?xml version='1.0'?><s:r a='>'><!-- c --><i/><i k=\"1\"> x&amp;y </i><![CDATA[<]]></s:r>",
        "$.s:r.i[1]",
        "x&y",
    ),
    "html": (
        '<!doctype html><ul><li>a<li><a href="/p?a=1&amp;q=x%20y" hidden>b</a></ul><!-- c -->'
        "<input name=q value='1'><script>var a = '<b>';</script>",
        "$..li[1].a.@href.query.q",
        "x y",
    ),
    "form": ("a=1&api%3Akey=x+y&&flag", "$.api:key", "x y"),
    "multipart": (
        PART.format("f", "", "\r\n--x")
        + PART.format("j", "Content-Type: application/json\r\n", '{"a":"x"}')
        + "--b\r\n\r\nbare\r\n--b--\r\n",
        "$.j.#text.a",
        "x",
    ),
    "csv": ('id,name\r\n1,"x ""y"",\nz"\r\n\r\n2,\r\n', "$[0].name", 'x "y",\nz'),
    "graphql": (
        'mutation { a: go(in: {password: "x\\"y", n: 1}) { id } }',
        "$.password",
        'x"y',
    ),
    "url": ("https://u:p@h:1/a/b%20c?next=%2Fd%3Fe%3Dx#f", "$.query.next.query.e", "x"),
    "cookie": ('a=1; b="x"; c', "$.b", "x"),
    "set-cookie": ("a=1; Path=x; Expires=Thu, 01 Jan 1970 00:00:00 GMT; Secure", "$.a.path", "x"),
    "parameters": ('</a?page=2>; rel="next", <http://h/a?page=x>; rel=last', "$.url[1]..page", "x"),
    "jwt": (jwt(sub="x", exp=1), "$.claims.sub", "x"),
    "tokens": ('at 2026-01-02 03:04:05 it took 12.4ms; key: "a b" http://h/a.', "$.took", "12.4ms"),
}
each_format = pytest.mark.parametrize("media", SAMPLES)


def value_at(text, media, path):
    (found,) = selector.select(tree.read(text, media), path)
    return selector.value_field(found)


@st.composite
def damaged(draw, text):
    """A sample with pieces cut, repeated or replaced, which reaches far more than noise would."""
    for _ in range(draw(st.integers(0, 4))):
        start, source = (draw(st.integers(0, len(text))) for _ in "12")
        pieces = st.just(text[source : source + draw(st.integers(0, 12))])
        new = draw(pieces | st.text("\0\n\r \"'%&;<=>\\{}[]/-!?#\xc3\xa9\xdf\xff", max_size=3))
        text = text[:start] + new + text[start + draw(st.integers(0, 4)) :]
    return text


def test_every_reader_has_a_sample():
    assert SAMPLES.keys() == FORMATS.all.keys()


@each_format
def test_a_selector_finds_the_decoded_value(media):
    text, path, value = SAMPLES[media]
    # A decoded protobuf message is held as JSON.
    assert tree.read(text, media).format.name == media.replace("protobuf", "json")
    assert value_at(text, media, path).value == value


@each_format
@given(st.data())
def test_fields_never_overlap_and_their_own_values_change_no_byte(media, data):
    noise = st.binary().map(lambda raw: raw.decode("latin-1"))
    text = data.draw(damaged(SAMPLES[media][0]) | noise)
    root = tree.read(text, media)
    for parent in (root, *tree.walk(root)):
        for part in tree.children(parent):
            outer = (parent.start, parent.end) if parent.is_container else (0, len(parent.value))
            assert outer[0] <= part.whole.start <= part.start <= part.end <= outer[1]
        for left, right in pairwise(tree.children(parent)):
            assert left.whole.end <= right.whole.start
    leaves = list(tree.leaves(root))
    places = [edit for edit in map(editing.place, leaves) if edit.layer is None]
    assert all(left.end <= right.start for left, right in pairwise(places))
    assert editing.splice(text, [editing.write(leaf, leaf.value) for leaf in leaves]) == text


@each_format
@given(st.text("abcXYZ019", min_size=1, max_size=8))
def test_another_value_is_read_back_and_changes_no_other_field(media, value):
    text, path, _ = SAMPLES[media]
    field = value_at(text, media, path)
    edit = editing.write(field, value)
    written = editing.splice(text, [edit])
    assert value_at(written, media, path).value == value
    if edit.layer is None:
        assert written == text[: edit.start] + value + text[edit.end :]


@pytest.mark.parametrize("media", ["json", "xml", "html", "form", "csv", "graphql", "url", "jwt"])
def test_a_value_is_escaped_for_every_format_around_it(media):
    text, path, _ = SAMPLES[media]
    value = 'a"<b>&c=d%41\\ \xc3\xa9'
    written = editing.splice(text, [editing.write(value_at(text, media, path), value)])
    assert value_at(written, media, path).value == value


@each_format
def test_each_field_is_found_by_its_own_selector(media):
    root = tree.read(SAMPLES[media][0], media)
    for leaf in tree.leaves(root):
        exact, general = (selector.show(selector.terms_of(leaf, general=g)) for g in (False, True))
        found = [selector.value_field(field) for field in selector.select(root, exact)]
        assert found == [leaf] or leaf.is_key, exact
        assert leaf in map(selector.value_field, selector.select(root, general)), general


def calls_to_read(text, media):
    """Work, counted and not timed. benchmarks/growth.py times what happens inside libraries."""
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        list(tree.walk(tree.read(text, media)))
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.slow
@each_format
@pytest.mark.parametrize("unit", ["", "<a ", "<a>", "[", '{"a":', '"', "a=%", "--b\r\n", "/a?b="])
def test_work_grows_with_the_size_and_no_faster(media, unit):
    small, large = (calls_to_read((unit or SAMPLES[media][0]) * n, media) for n in (200, 800))
    assert large < 5 * small + 2000


def test_entities_are_never_expanded():
    bomb = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    text = f'<!DOCTYPE r [<!ENTITY e0 "x">{bomb}<!ENTITY f SYSTEM "f.txt">]><r a="&e12;">&f;</r>'
    assert value_at(text, "xml", "$..r.@a").value == "&e12;"
    assert value_at(text, "xml", "$..r").value == "&f;"


def test_items_are_chosen_by_a_field_and_keys_are_fields():
    root = tree.read('{"s":[{"n":"a","v":1},{"n":"b","v":2}]}')
    assert [field.value for field in selector.select(root, '$.s[?n=="b"].v')] == ["2"]
    assert [field.value for field in selector.select(root, "$.s[0].*~")] == ["n", "v"]


@pytest.mark.parametrize(
    "text",
    [
        "2026-01-02T15:04:00Z",
        "2026-01-02 17:04:00.000+02:00",
        "20260102T150400Z",
        "Fri, 02 Jan 2026 15:04:00 GMT",
        "02/Jan/2026:14:04:00 -0100",
        "Jan. 2, 2026, 3:04 p.m.",
        "02.01.2026 15:04",
        "1767366240",
        "1767366240000000",
    ],
)
def test_a_time_is_read_however_it_is_written(text):
    assert [moment.seconds for moment in times.readings(text)] == [1767366240]


def test_a_random_name_is_no_part_of_an_element_s_step():
    def step(name):
        return tree.children(Part("", f'<form name="{name}"></form>', "text/html").root)[0].step

    assert [step(x) for x in ("a-1c2d3e4f", "a-bccfedbf", "faded")] == [
        "form",
        "form",
        "form#faded",
    ]


def test_a_large_page_has_the_same_fields_as_its_parts():
    row = '<tr id="a"><td>x &amp; y<br><a href="/a?b=1">c</a></td><td><input name="q"/></td></tr>\n'
    row += "<p>open<li>one<li><b>two</b></li><!-- c --><script>a<b</script></p>"

    def fields(text):
        found = tree.walk(tree.children(Part("", text, "text/html").root)[0])
        return [(x.path, x.name, x.raw) for x in found]

    assert fields(f"<div>{row}</div>" + " " * 300_000) == fields(f"<div>{row}</div>")
