"""Protobuf as JSON: nothing is lost, and encodings that parsers read alike are equal."""

import contextlib
import subprocess
import sys

import pytest

from harness.formats.protobuf import by_number, wire
from harness.formats.protobuf.by_name import Schema
from harness.formats.protobuf.errors import STATUS
from harness.formats.protobuf.wire import NotProtobufError, Record
from tests.support.project import ROOT
from tests.support.seeded import given, st

ORDER = ".shop.v1.Order"
NUMBER = st.integers(1, 9)
SCALARS = st.one_of(
    st.builds(Record, NUMBER, st.just(0), st.integers(0, 2**64 - 1).map(wire.varint)),
    st.builds(Record, NUMBER, st.just(1), st.binary(min_size=8, max_size=8)),
    st.builds(Record, NUMBER, st.just(5), st.binary(min_size=4, max_size=4)),
    st.builds(
        Record, NUMBER, st.just(2), st.binary(max_size=9) | st.text("\\x0é\n").map(str.encode)
    ),
)
FIELDS = st.recursive(
    SCALARS,
    lambda inner: st.builds(Record, NUMBER, st.just(2), st.lists(inner).map(wire.joined)),
    max_leaves=8,
)


@pytest.fixture(scope="module")
def schema(tmp_path_factory):
    out, made = tmp_path_factory.mktemp("proto") / "set", Schema()
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", f"-o{out}", "orders.proto"]
    subprocess.run(protoc, cwd=ROOT / "tests/support/orders", check=True)
    made.add_set(out.read_bytes())
    return made


@given(st.lists(FIELDS, max_size=5))
def test_a_request_with_no_schema_is_sent_with_the_fields_that_it_had(fields):
    again = by_number.encode(by_number.decode(wire.joined(fields), exact=True))
    assert sorted(wire.records(again)) == sorted(fields)


@given(st.lists(FIELDS, max_size=5))
def test_a_message_reads_the_same_once_it_is_written_again(schema, fields):
    with contextlib.suppress(NotProtobufError):
        first = schema.decode(ORDER, wire.joined(fields))
        assert repr(schema.decode(ORDER, schema.encode(ORDER, first))) == repr(first)


@pytest.mark.parametrize(
    ("one", "other", "by_name", "without_schema"),
    [
        ("120161 1803", "1803 120161", True, True),  # the order of fields
        ("2a050a01611001 2a050a01621002", "2a050a01621002 2a050a01611001", True, False),  # a map's
        ("32020106", "3001 3006", True, False),  # packed or not
        ("1800", "", True, False),  # a default that is written
        ("3001 3006", "3006 3001", False, False),  # the order of a list
        ("1803", "1803 7801", False, False),  # a field that the schema lacks
    ],
)
def test_which_encodings_are_equal(schema, one, other, by_name, without_schema):
    a, b = bytes.fromhex(one), bytes.fromhex(other)
    assert (repr(schema.decode(ORDER, a)) == repr(schema.decode(ORDER, b))) == by_name
    assert (repr(by_number.decode(a)) == repr(by_number.decode(b))) == without_schema


def test_error_details_and_packed_messages_are_read_by_their_fields(schema):
    order = {"@type": "example/shop.v1.Order", "item": "figs"}
    info = {"@type": "example/google.rpc.ErrorInfo", "metadata": {"b": "1", "a": "2"}}
    read = schema.decode(STATUS, schema.encode(STATUS, {"code": 3, "details": [order, info]}))
    assert read == {"code": 3, "details": [order, info]}
    assert list(read["details"][1]["metadata"]) == ["a", "b"]
