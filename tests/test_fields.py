"""Rules, links and differences in every format."""

import json
import random
import uuid

import pytest

from harness.compare.explain import explain
from harness.formats import editing
from harness.model.http import Answer
from harness.report.titles import title
from tests.support.project import exchange
from tests.support.seeded import given, st
from tests.test_compare import judge, rule
from tests.test_formats import SAMPLES, value_at

TYPES = {"xml": "text/xml", "html": "text/html", "csv": "text/csv", "json": "application/json"}
TYPES |= {"form": "application/x-www-form-urlencoded", "events": "text/event-stream"}
TYPES |= {"ndjson": "application/x-ndjson", "multipart": "multipart/mixed", "tokens": "text/plain"}


def said(each, line, oracle, replica, media="json"):
    headers = (("Content-Type", TYPES[media]),)
    recorded = exchange(line, oracle.encode(), headers=headers)
    divergence = each.compare(recorded, Answer(200, headers, replica.encode()))
    return [title(d) for d in explain(recorded.request, divergence).causes] if divergence else []


def titles(media, oracle, replica, *rules, **settings):
    return said(judge(*rules, **settings), "GET /", oracle, replica, media)


@pytest.mark.parametrize("media", TYPES)
@given(st.data())
def test_a_field_rule_frees_its_field_and_no_other_byte(media, data):
    text, path, _ = SAMPLES[media]
    edit = editing.write(value_at(text, media, path), "other")
    replica, free = editing.splice(text, [edit]), rule(field=path, shape="any")
    assert titles(media, text, replica, free) == []
    assert titles(media, text, replica)
    outside = [n for n in range(len(replica)) if not edit.start - 1 <= n <= edit.start + 5]
    at = data.draw(st.sampled_from(outside))
    assert titles(media, text, replica[:at] + "Q" + replica[at + 1 :], free)


@pytest.mark.parametrize(
    ("media", "oracle", "replica", "expected"),
    [
        ("xml", "<r><i><n>1</n></i></r>", "<r><i><n>2</n></i></r>", "`r.i.n` is `2`, the oracle"),
        ("xml", '<r a="1"/>', "<r/>", "`r.@a` is missing, the oracle sends `1`"),
        ("xml", "<r><i>1</i><i>3</i></r>", "<r><i>1</i><i>2</i><i>3</i></r>", "`r.i` has 3 items"),
        ("xml", "<r><a/></r>", "<r><a /></r>", "written otherwise in `r.a`"),
        ("html", "<tr><td class='p x'>1", "<tr><td class='p x'>2", "`tr td.p` is `2`"),
        ("html", "<input name=q value=1>", "<input name=q value=2>", "`input#q@value` is `2`"),
        ("form", "a=1&b=x+y", "a=1&b=z", "`b` is `z`, the oracle sends `x y`"),
        ("csv", "id,price\n1,2\n2,3\n", "id,price\n1,2\n2,300\n", "`price` is `300`"),
        ("events", 'data: {"a":1}\n\n', 'data: {"a":2}\n\n', "`data.a` is `2`"),
        ("json", '{"sha256":1}', '{"sha256":2}', "`sha256` is `2`"),
        ("json", '{"m":{"AC-0001":1}}', '{"m":{"AC-0001":2}}', "`m[*]` is `2`"),
        ("json", '{"a":[1,2,3]}', '{"a":[3,1,2]}', "`a` has the same items in another order"),
        ("json", f'["{"x" * 99}a"]', f'["{"x" * 99}b"]', 'xxxb"`, the oracle sends `…xxx'),
    ],
)
def test_a_difference_is_named_by_its_field(media, oracle, replica, expected):
    (found,) = titles(media, oracle, replica)
    assert expected in found


@given(st.integers(0, 30))
def test_one_inserted_item_is_one_difference(at):
    items = [{"n": n, "tags": [n]} for n in range(30)]
    more = [*items[:at], {"n": "new"}, *items[at:]]
    assert titles("json", json.dumps(items), json.dumps(more)) == [
        "the body has 31 items, the oracle sends 30"
    ]
    more[0 if at else -1] = {**more[0 if at else -1], "tags": ["x"]}
    assert len(titles("json", json.dumps(items), json.dumps(more))) == 2


@given(st.lists(st.booleans(), min_size=1, max_size=5), st.sampled_from([None, 2]))
def test_any_run_of_extra_members_can_be_accepted(extra, indent):
    new = rule("accept", json="$.m.*", oracle="absent", replica="*", reason="why")
    oracle, replica = (
        json.dumps({"m": {f"k{n}": n for n, x in enumerate(extra) if all_ or not x}}, indent=indent)
        for all_ in (False, True)
    )
    assert titles("json", oracle, replica, new) == []
    assert titles("json", oracle, replica.replace('"m"', '"n"'), new)


def test_an_extra_element_can_be_accepted():
    new = rule("accept", field="$.r.v", oracle="absent", replica="2", reason="why")
    oracle = "<r>\n <a>1</a>\n</r>"
    assert titles("xml", oracle, "<r>\n <v>2</v>\n <a>1</a>\n</r>", new) == []
    assert titles("xml", oracle, "<r>\n <v>3</v>\n <a>1</a>\n</r>", new)


def test_json_equality_is_for_json_alone():
    assert titles("tokens", "3.10", "3.1", compare="json")
    assert titles("json", "3.10", "3.1", compare="json") == []


@pytest.mark.parametrize(
    ("media", "lists", "trace", "around", "item"),
    [
        ("json", "$.l", "$..t", '{"l":[%s]}', '{"n":%d,"t":"%s"}'),
        ("xml", "$.l.i", "$..@t", "<l><z/>%s</l>", '<i n="%d" t="%s"/>'),
    ],
)
def test_items_that_hold_noise_may_come_in_any_order(media, lists, trace, around, item):
    def body(numbers):
        return around % ",".join(item % (n, uuid.uuid4()) for n in numbers)

    rules = rule("unordered", field=lists), rule(field=trace, shape="uuid")
    shuffled = random.Random(1).sample(range(50), 50)
    assert titles(media, body(range(50)), body(shuffled), *rules) == []
    assert titles(media, body(range(50)), body([*shuffled[1:], 77]), *rules)


def made(route, answer='{"id":%s}', path="$..id", **keys):
    each = judge(rule("ids", route=route, field=path, **keys))
    assert said(each, route, answer % 1, answer % 5) == []
    return each


@pytest.mark.parametrize(
    ("route", "linked", "apart"),
    [
        ("POST /users", "user_id ownerId billing_user_id parent_id", "product_id quantity"),
        ("POST /categories/new", "category_id", "owner_id"),
        ("POST /checkout", "order_id", "quantity"),
    ],
)
def test_the_ids_of_different_things_never_cross(route, linked, apart):
    body = dict.fromkeys(f"{linked} {apart}".split(), 1)
    sent = made(route).request(exchange("POST /x/1", body=json.dumps(body).encode()))
    assert json.loads(sent.body) == body | dict.fromkeys(linked.split(), 5)
    assert sent.target == "/x/1"


def test_an_answer_about_another_thing_keeps_its_id():
    each, order = made("POST /users"), '{"user":{"id":%d},"product":{"id":%d}}'
    assert said(each, "GET /cart", order % (1, 1), order % (5, 1)) == []
    assert said(each, "GET /cart", order % (1, 1), order % (5, 5))
    assert said(each, "GET /cart", order % (1, 1), order % (1, 1))


def test_a_rule_can_say_where_else_an_id_stands():
    sent = made("POST /users", used_as=("pilot",)).request(exchange("GET /f?pilot=1&seat=1"))
    assert sent.target == "/f?pilot=5&seat=1"


def test_a_short_cursor_is_carried_forward():
    each = made("GET /items", '{"next":%s}', "$.next")
    assert each.request(exchange("GET /items?after=1&limit=1")).target == "/items?after=5&limit=1"


def test_an_id_is_spelt_for_the_place_that_it_goes_to():
    each = judge(rule("ids", route="GET /", field="$.r.c", shape="token"))
    assert said(each, "GET /", "<r><c>abcd1234</c></r>", "<r><c>ab+/34==</c></r>", "xml") == []
    sent = each.request(exchange("PUT /?c=abcd1234", body=b'{"u":"\\/a?c=abcd1234"}'))
    assert (sent.target, sent.body) == ("/?c=ab%2B%2F34%3D%3D", b'{"u":"\\/a?c=ab%2B%2F34%3D%3D"}')


def test_equal_bytes_are_never_parsed(monkeypatch):
    each = made("POST /users")
    monkeypatch.setattr("harness.formats.tree.read", None)
    assert said(each, "GET /a", '{"user_id":2}', '{"user_id":2}') == []
