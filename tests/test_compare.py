"""Comparison, its rules and its explanations, as values."""

import gzip
import json
import uuid
import zlib

import brotli
import pytest
import zstandard

from harness.compare import layouts, pairing
from harness.compare.address import Address
from harness.compare.alignment import in_order
from harness.compare.explain import explain
from harness.compare.judge import Judge
from harness.compare.rule_kind import kind_named
from harness.formats import selector, tree
from harness.formats.coding import unpack
from harness.formats.message import Part
from harness.formats.plain import first_difference
from harness.model.errors import InputError
from harness.model.http import MAX_BODY, Answer
from harness.model.rules import Rule
from harness.model.settings import Settings
from harness.model.visible import visible
from harness.report.byte_diff import windows
from harness.report.titles import title
from harness.search.shrinking import drop_steps
from tests.support.project import exchange
from tests.support.seeded import given, st

documents = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=8,
)


def judge(*rules, **settings):
    return Judge(Settings(rules=rules, **settings), {}, "http://127.0.0.1:9")


def titles(oracle, replica, *rules, **settings):
    recorded = exchange(answer=oracle.encode())
    divergence = judge(*rules, **settings).compare(recorded, Answer(200, (), replica.encode()))
    return [title(d) for d in explain(recorded.request, divergence).causes] if divergence else []


def rule(kind="noise", **keys):
    return kind_named(kind).rule("r", **keys)


@given(st.binary(), st.binary())
def test_bodies_match_exactly_when_their_bytes_do(a, b):
    recorded = exchange(answer=a)
    divergence = judge().compare(recorded, Answer(200, (), b))
    assert (divergence is None) == (a == b)
    assert a == b or explain(recorded.request, divergence).causes


@given(documents, documents)
def test_any_two_json_bodies_get_an_explanation(a, b):
    assert bool(titles(json.dumps(a), json.dumps(b))) == (json.dumps(a) != json.dumps(b))


@given(documents, st.sampled_from([None, 1]), st.booleans())
def test_spans_hold_the_values_at_their_paths(document, indent, escape):
    text = json.dumps(document, indent=indent, ensure_ascii=escape).encode().decode("latin-1")
    root = tree.read_json(text)
    for span in selector.select(root, "$..*", nested=False):
        value = document
        for step in span.path:
            value = value[step]
        assert json.loads(span.literal.encode("latin-1")) == value
        assert selector.select(root, selector.show(span.path), nested=False) == [span]


@given(st.data())
def test_a_rule_masks_its_span_and_no_other_byte(data):
    oracle, replica = (
        json.dumps({"a": [1, "x"], "id": str(data.draw(st.uuids())), "z": True}) for _ in "12"
    )
    mask = rule(json="$.id", shape="uuid")
    assert titles(oracle, replica, mask) == []
    start = replica.index('"id": "') + 7
    at = data.draw(st.integers(0, len(replica) - 1).filter(lambda n: not start <= n < start + 36))
    assert titles(oracle, replica[:at] + "\t" + replica[at + 1 :], mask)


@given(st.binary(max_size=2000), st.integers(0, 2000), st.binary(min_size=1, max_size=3))
def test_the_first_difference_is_found_and_shown(body, at, insert):
    a = body.decode("latin-1")
    b = a[:at] + insert.decode("latin-1") + a[at:]
    offset = first_difference(a, b)
    assert a[:offset] == b[:offset]
    assert a[offset : offset + 1] != b[offset]
    assert any(marked and text for text, marked in windows(a, b)[0]["replica"])
    assert visible(b).isprintable()


@given(st.integers(1, 30), st.sets(st.integers(0, 29)))
def test_shrinking_keeps_exactly_what_is_needed(length, needed):
    needed = {step for step in needed if step < length} | {length - 1}
    assert drop_steps(range(length), lambda steps: needed <= set(steps)) == sorted(needed)


@pytest.mark.parametrize(
    ("oracle", "replica", "said"),
    [
        ('{"a":1.0}', '{"a":1.00}', "`a` is `1.00`, the oracle sends `1.0`"),
        ('{"a":1}', '{"a":true}', "`a` is a boolean, the oracle sends a number"),
        ('{"a":0.10000000000000001}', '{"a":0.1}', "`a` is `0.1`"),
        ('{"a":1}', '{"a":0,"a":1}', "a key is repeated"),
        ('{"a":1}', '{"a": 1}', "the spacing differs"),
        ('{"a":[{"b":1}]}', '{"a":[{}]}', "`a[*].b` is missing"),
        ('{"__a":1}', '{"__a":2}', "`__a` is `2`"),
        ("[1,2]", "[1]", "the body has 1 item, the oracle sends 2"),
        ("[1,2,3]", "[1,2]", "the body has 2 items, the oracle sends 3"),
        ("a\r\nb", "a\nb", "the line ends differ"),
        ('{"a":1}', '\ufeff{"a":1}', "the body is not JSON: it is `⟨U+FEFF⟩"),
        ("a", "b", "the body's bytes differ on `GET /`"),
        (f'{{"a":{"1" * 5000}}}', '{"a":1}', "`a` is `1`"),
    ],
    ids=lambda value: value[:20],
)
def test_what_parsers_overlook_is_named(oracle, replica, said):
    (found,) = titles(oracle, replica)
    assert said in found


@pytest.mark.parametrize(
    ("keys", "oracle", "kept", "broken"),
    [
        (
            {"shape": "timestamp"},
            '"2024-01-02T03:04:05.6Z"',
            '"2031-11-12T13:14:15.167Z"',
            '"2024-01-02 03:04:05.6Z"',
        ),
        ({"shape": "timestamp"}, "1700000000", "1800000000", "1700000000000"),
        ({"shape": "counter"}, "5", "700", '"5"'),
        ({"shape": "number", "tolerance": 0.1}, "1.0", "1.1", "1.11"),
        ({"shape": "hex"}, '"ab12"', '"0034"', '"ab123"'),
        ({"shape": "any"}, "1", "2", "null"),
        ({"matches": "o_[a-z]+"}, '"o_a"', '"o_bc"', '"u_a"'),
    ],
)
def test_noise_must_keep_its_shape(keys, oracle, kept, broken):
    mask = rule(json="$[*].a", **keys)
    assert titles(f'[{{"a":{oracle}}}]', f'[{{"a":{kept}}}]', mask) == []
    assert titles(f'[{{"a":{oracle}}}]', f'[{{"a":{broken}}}]', mask)
    assert titles(f'[{{"a":{oracle}}}]', "[{}]", mask)
    assert titles(
        f'[{{"a":{oracle}}}]', f'[{{"a":{kept}}}]', rule(json="$[*].a", route="GET /x", **keys)
    )


def test_a_counter_must_be_there_and_must_rise():
    each = judge(rule(header="X-Req", shape="counter"))

    def matches(recorded, *live):
        answer = Answer(200, tuple(("x-req", value) for value in live), b"ok")
        return each.compare(exchange(headers=[("X-Req", recorded)]), answer) is None

    assert [matches("5", "90"), matches("8", "91"), matches("9", "91"), matches("10")] == [
        True,
        True,
        False,
        False,
    ]


def test_arrays_in_any_order_are_multisets():
    order, clock = rule("unordered", json="$.a"), rule(json="$.a[*].t", shape="integer")
    assert titles('{"a":[1, 1, 2]}', '{"a":[2, 1, 1]}', order) == []
    assert titles('{"a":[1, 1, 2]}', '{"a":[2, 2, 1]}', order)
    assert titles('{"a":[1, 2]}', '{"a":[2,1]}', order)
    assert titles('{"a":[1],"b":[1,2]}', '{"a":[1],"b":[2,1]}', order)
    assert (
        titles(
            '{"a":[{"t":1,"n":1},{"t":2,"n":2}]}',
            '{"a":[{"t":8,"n":2},{"t":9,"n":1}]}',
            order,
            clock,
        )
        == []
    )


def test_only_the_accepted_difference_is_accepted():
    new = rule("accept", json="$.v", oracle="absent", replica="2", reason="why")
    for replica in ('{"a": 1, "v": 2}', '{"v": 2, "a": 1}'):
        assert titles('{"a": 1}', replica, new) == []
    for replica in (
        '{"a": 1, "v": 3}',
        '{"a": 9, "v": 2}',
        '{"a": 1, "v": 2, "w": 2}',
        '{"a":1, "v": 2}',
    ):
        assert titles('{"a": 1}', replica, new)
    created = judge(rule("accept", status=True, oracle="200", replica="201", reason="why"))
    assert created.compare(exchange(), Answer(201, (), b"ok")) is None
    assert created.compare(exchange(), Answer(202, (), b"ok"))
    assert created.compare(exchange(), Answer(201, (), b"no"))


def test_json_equality_is_still_strict_about_values():
    assert titles('{"a":1.0,"b":"é"}', '{ "b": "\\u00e9", "a": 1.00 }\n', compare="json") == []
    for other in (
        '{"a":true}',
        '{"a":"1"}',
        '{"a":1.0000000000000000001}',
        '{"a":0,"a":1}',
        '{"a":1} x',
    ):
        assert titles('{"a":1}', other, compare="json")


def test_an_error_is_an_answer_like_any_other():
    assert judge().compare(exchange(status=404), Answer(200, (), b"ok"))


def test_bound_ids_are_substituted_and_must_come_back():
    a, b, c = (str(uuid.UUID(int=n)) for n in (1, 2, 3))
    each = judge(rule("ids", route="POST /x", json="$.id", shape="uuid"))

    def compare(line, recorded, live):
        return each.compare(
            exchange(line, b'{"id":"%b"}' % recorded.encode()),
            Answer(200, (), b'{"id":"%b"}' % live.encode()),
        )

    assert compare("POST /x", a, b) is None
    sent = each.request(exchange(f"PUT /x/{a}?of={a}", body=a.encode(), sent=[("Ref", a)]))
    assert (sent.target, sent.headers, sent.body) == (f"/x/{b}?of={b}", (("Ref", b),), b.encode())
    assert compare("GET /y", a, b) is None
    assert compare("GET /y", a, a)
    assert compare("POST /x", c, b), "one id for two things"


def test_a_short_id_is_substituted_only_where_ids_stand():
    each = judge(rule("ids", json="$.id", shape="integer"))
    for route, live in (("POST /users", b"7"), ("POST /orders", b"40")):
        assert (
            each.compare(exchange(route, b'{"id":1}'), Answer(200, (), b'{"id":%b}' % live)) is None
        )
    sent = each.request(
        exchange("PUT /users/1/orders/1/page/1?n=1&user_id=1", body=b'{"n":1,"orderIds":[1,2]}')
    )
    assert sent.target == "/users/7/orders/40/page/1?n=1&user_id=7"
    assert sent.body == b'{"n":1,"orderIds":[40,2]}'


def test_the_service_s_own_address_may_move_and_no_other():
    recorded = exchange(headers=[("Location", "https://api.test/a")], origin="https://api.test")
    for location, same in (
        ("http://127.0.0.1:9/a", True),
        ("http://127.0.0.1:9/b", False),
        ("http://127.0.0.1:99/a", False),
    ):
        assert (
            judge().compare(recorded, Answer(200, (("Location", location),), b"ok")) is None
        ) == same


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("br", brotli.compress),
        ("zstd", zstandard.compress),
    ],
)
def test_compressed_bodies_are_compared_by_content(name, pack):
    coded, text = (("Content-Encoding", name),), b"hello hello"
    for stored in (text, pack(text)):
        recorded = exchange(answer=stored, headers=coded)
        assert judge().compare(recorded, Answer(200, coded, pack(text))) is None
        for wrong in (
            Answer(200, coded, pack(b"other")),
            Answer(200, coded, text),
            Answer(200, (), text),
            Answer(200, coded, pack(text)[:-2]),
        ):
            assert judge().compare(recorded, wrong)
    assert judge().compare(exchange("HEAD /", b"", headers=coded), Answer(200, coded)) is None


def test_a_gzip_bomb_is_refused():
    with pytest.raises(InputError, match="unpacks to more"):
        unpack(gzip.compress(bytes(2**20)) * (MAX_BODY // 2**20 + 1), "gzip")


def test_an_id_of_another_type_is_bound_and_still_reported():
    each, created = judge(rule("ids", json="$.id")), exchange("POST /posts", b'{"id":2}')
    divergence = each.compare(created, Answer(200, (), b'{"id":"beef"}'))
    assert explain(created.request, divergence).causes[0].kind == "type"
    sent = each.request(exchange("PUT /posts/2", body=b'{"postId": 2}'))
    assert (sent.target, sent.body) == ("/posts/beef", b'{"postId": "beef"}')


@pytest.mark.parametrize("live", ["ab12", "0123", "4e44"])
def test_any_id_in_a_number_s_place_is_explained_by_its_path(live):
    each, created = judge(rule("ids", json="$.id")), exchange("POST /posts", b'{"id":2}')
    for new in (live, "other"):  # the oracle gives its id again, and the replica does not
        divergence = each.compare(created, Answer(200, (), b'{"id":"%b"}' % new.encode()))
        assert [d.path for d in explain(created.request, divergence).causes] == ["$.id"]
    sent = each.request(exchange("POST /comments", body=b'{"postId":2}'))
    assert json.loads(sent.body) == {"postId": live}


@given(
    st.lists(
        st.sampled_from(['"a"', '"b\\"x"', "1", "-2.5e3", "null", '{"id":7}', '["c"]']),
        min_size=4,
        max_size=4,
    )
)
def test_a_known_layout_finds_the_fields_that_parsing_does(values):
    recorded, live = (
        Part("", f'{{"n": {a}, "id":{b},"k":{{"id": 0}}}}') for a, b in (values[:2], values[2:])
    )
    for path in ("$.id", "$.n.id", "$.k.id", "$.n[*]"):
        parsed = pairing.pairs(Rule("ids", "a", json=path), recorded, live, lambda _: None)
        slow = [(x.recorded.start, x.recorded.raw, x.live.start, x.live.raw) for x in parsed]
        quick = layouts.paired(path, recorded, live)
        assert quick is None or [(a.start, a.raw, b.start, b.raw) for a, b, _ in quick] == slow
    assert layouts.paired("$.k.id", recorded, recorded)


MENTIONS = [
    "http://127.0.0.1:8000",
    "127.0.0.1%3A8000",
    "8000",
    "18000",
    "9000",
    "/",
    " ",
    ".",
    "1",
]


@given(st.lists(st.sampled_from(MENTIONS), max_size=12))
def test_an_address_is_swapped_as_by_one_pass_over_the_text(pieces):
    moved, text = Address("http://127.0.0.1:8000", "http://127.0.0.1:9000"), "".join(pieces)
    assert moved.swapped(text) == moved._pattern.sub(lambda x: moved.swaps.get(x[0], x[0]), text)


@given(st.sets(st.integers(0, 499), min_size=1, max_size=3))
def test_changed_items_of_a_long_list_are_paired(places):
    texts = (json.dumps([n + 0.5 * (n in changed) for n in range(500)]) for changed in ((), places))
    found = in_order(*(tree.children(tree.read(text)) for text in texts))
    assert [(a.step, b.step) for a, b in found.pairs] == [(n, n) for n in sorted(places)]
