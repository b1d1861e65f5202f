"""A database's values are read without loss: each has a wrong twin that must not pass for it."""

import contextlib
import json
import sqlite3

import psycopg
import pytest

from harness.compare.explain import explain
from harness.effects import rows
from harness.effects.sql import Database
from harness.effects.state import State
from harness.model.effect import EffectContext
from harness.model.errors import InputError
from harness.model.settings import StateSource
from tests.support.seeded import given, st
from tests.test_compare import judge

LOCK_TIMEOUT = 0.2


def follow(address, root=None, *, as_format_3=False, **keys):
    options = Database.Options(address, **keys)
    context = EffectContext("s", "oracle", root, LOCK_TIMEOUT, str, None, as_format_3)
    source = StateSource("s", Database.name, True, options)
    return State(source, Database().start(options, context), lossy=as_format_3)


def change_by(run, statement, state):
    state.read()
    before = state.latest
    run(statement)
    state.read()
    return state.changes(before, 0)


def assert_only_the_right_one_passes(run, state, value, twin):
    def stored(text):
        run("delete from t")
        return change_by(run, f"insert into t values ({text})", state)

    recorded = stored(value)
    assert judge().compare(recorded, stored(value).answer) is None
    divergence = judge().compare(recorded, stored(twin).answer)
    assert explain(recorded.request, divergence, recorded.about).causes


@pytest.fixture
def sqlite(tmp_path):
    class Connection(sqlite3.Connection):
        """It can hold an attribute."""

    with contextlib.closing(Connection(tmp_path / "a.db", isolation_level=None)) as db:
        db.execute("create table t (v)")
        db.follow = lambda **keys: follow("sqlite:///a.db", tmp_path, **keys)
        yield db


@pytest.mark.parametrize(
    ("value", "twin"),
    [
        ("x'cafe'", "'cafe'"),
        ("x'cafe'", r"'\xcafe'"),
        ("cast(x'4a6f73e9' as text)", "cast(x'4a6f73e8' as text)"),
        ("cast(x'e9' as text)", r"'\udce9'"),
        ("1", "1.0"),
        ("1", "'1'"),
        ("9e999", "-9e999"),
        ("null", "'null'"),
    ],
)
def test_a_value_in_sqlite(sqlite, value, twin):
    assert_only_the_right_one_passes(sqlite.execute, sqlite.follow(), value, twin)


def test_only_the_rows_that_changed_are_kept(sqlite):
    sqlite.executescript(
        "create table k (id integer primary key, n); insert into k values (1, 1), (2, 2), (3, 3);"
        "insert into t values ('a'); create view big as select * from k where n > 5"
    )
    states = [
        sqlite.follow(),
        sqlite.follow(tables=("big",)),
        sqlite.follow(query="select sum(n) as n, count(*) as n from k where 'a:b' like '%:b'"),
    ]
    firsts = [state.latest for state in states]
    sqlite.executescript(
        "delete from k where id = 1; update k set n = 9 where id = 2; insert into t values ('a')"
    )
    assert [state.read() for state in states] == [True] * 3
    whole, view, query = (
        json.loads(state.changes(first, 0).answer.body)
        for state, first in zip(states, firsts, strict=True)
    )
    assert whole == {
        "k": {"inserted": [], "changed": [{"id": 2, "n": 9}], "deleted": [{"id": 1, "n": 1}]},
        "t": {"inserted": [{"v": "a"}], "changed": [], "deleted": []},
    }
    assert view["big"]["inserted"] == [{"id": 2, "n": 9}]
    assert query["s"]["deleted"] == [{"n": 6, "n:1": 3}]


def test_what_cannot_be_read_in_sqlite_is_said_so(sqlite, tmp_path):
    sqlite.execute("insert into t values (1), (2), (3)")
    for keys, said in (
        ({"max_rows": 2}, "`t` has over 2 rows. Choose others with `tables`"),
        ({"query": "delete from t returning v"}, "cannot read"),
    ):
        with pytest.raises(InputError, match=said):
            sqlite.follow(**keys)
    with pytest.raises(InputError, match=r"there is no file none\.db"):
        follow("sqlite:///none.db", tmp_path)
    assert not (tmp_path / "none.db").exists()
    sqlite.execute("begin exclusive")
    with pytest.raises(InputError, match="stayed locked"):
        sqlite.follow()


@given(st.text("\\xa0 jsonul"), st.text("\\xa0 jsonul"), st.binary(max_size=1))
def test_no_two_values_are_written_alike(text, other, data):
    others = {rows.bytes_as_json(data.hex()), rows.JSON_NULL, rows.NULL}
    assert rows.text_as_json(text) not in others
    assert (rows.text_as_json(text) == rows.text_as_json(other)) == (text == other)


@pytest.fixture
def postgres(postgres_database):
    with psycopg.connect(postgres_database, autocommit=True) as db:
        db.address = postgres_database
        yield db


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "value", "twin"),
    [
        ("jsonb", """'{"n": 0.10000000000000000001}'""", """'{"n": 0.1}'"""),
        ("jsonb", """'{"n": 1.10}'""", """'{"n": 1.1}'"""),
        ("json", """'{"a": 1, "a": 2}'""", """'{"a": 2}'"""),
        ("jsonb", "'null'", "null"),
        ("json", "'null'", r"""'"\\json null"'"""),
        ("interval", "'1 month'", "'30 days'"),
        ("interval", "'1 day'", "'24 hours'"),
        ("timestamptz", "'infinity'", "'-infinity'"),
        ("timestamp", "'0001-01-01 BC'", "'0001-01-01'"),
        ("date", "'infinity'", "'9999-12-31'"),
        ("time", "'24:00'", "'00:00'"),
        ("float8", "'Infinity'", "'NaN'"),
        ("float8", "0.1::float8 + 0.2", "0.3"),
        ("numeric", "1.50", "1.5"),
        ("bytea", r"'\xcafe'", "'cafe'"),
        ("int[]", "'[0:1]={1,2}'", "'{1,2}'"),
        ("jsonb[]", "array['null'::jsonb]", "array[null::jsonb]"),
    ],
)
def test_a_value_in_postgresql(postgres, kind, value, twin):
    postgres.execute(f"create table t (v {kind})")
    assert_only_the_right_one_passes(postgres.execute, follow(postgres.address), value, twin)


@pytest.mark.slow
@pytest.mark.parametrize("text", ["cafe", r"\xcafe"])
def test_postgresql_s_bytes_are_not_their_text(postgres, text):
    def stored(kind, value):
        postgres.execute(f"drop table if exists t; create table t (v {kind})")
        state = follow(postgres.address)
        return change_by(postgres.execute, f"insert into t values ('{value}')", state).answer

    assert stored("bytea", r"\xcafe") == stored("bytea", r"\xCAFE") != stored("text", text)


@pytest.mark.slow
def test_postgresql_s_text_that_is_not_utf_8(postgres):
    name = f"{postgres.info.dbname}_ascii"
    postgres.execute(f"create database {name} encoding 'SQL_ASCII' locale 'C' template template0")
    with psycopg.connect(f"{postgres.address}_ascii", autocommit=True) as db:
        db.execute("create table t (v text)")
        state = follow(f"{postgres.address}_ascii")
        assert_only_the_right_one_passes(db.execute, state, r"E'Jos\xe9'", r"E'Jos\xe8'")


@pytest.mark.slow
def test_every_schema_is_read_and_each_row_once(postgres):
    postgres.execute(
        """
        create schema app; create table app.t (id int primary key, v text);
        create table parts (n int) partition by range (n);
        create table low partition of parts for values from (0) to (10);
        create table parent (n int); create table child () inherits (parent);
        create view loud as select upper(v) as v from app.t
        """
    )

    def changed(**keys):
        postgres.execute("truncate app.t, parts, parent")
        statement = "insert into app.t values (1, 'a');"
        statement += "insert into parts values (1); insert into child values (2)"
        change = change_by(postgres.execute, statement, follow(postgres.address, **keys))
        return {name: each["inserted"] for name, each in json.loads(change.answer.body).items()}

    assert changed() == {"app.t": [{"id": 1, "v": "a"}], "child": [{"n": 2}], "parts": [{"n": 1}]}
    assert changed(tables=("loud", "public.low")) == {
        "loud": [{"v": "A"}],
        "public.low": [{"n": 1}],
    }
    assert changed(query="select id, n as id from app.t, child") == {"s": [{"id": 1, "id:1": 2}]}
    assert list(changed(as_format_3=True)) == ["child", "low", "parent", "parts"]
    assert follow(postgres.address, as_format_3=True).is_partial


@pytest.mark.slow
def test_a_session_s_settings_do_not_change_how_a_value_is_written(postgres):
    postgres.execute(
        "create table t (at timestamptz, took interval, data bytea);"
        f"alter database {postgres.info.dbname} set timezone = 'Asia/Tokyo';"
        f"alter database {postgres.info.dbname} set datestyle = 'German';"
        f"alter database {postgres.info.dbname} set intervalstyle = 'iso_8601';"
        f"alter database {postgres.info.dbname} set bytea_output = 'escape'"
    )
    insert = "insert into t values ('2024-05-01 10:00:00.5+02', '1 month', 'a')"
    change = change_by(postgres.execute, insert, follow(postgres.address))
    assert json.loads(change.answer.body)["t"]["inserted"] == [
        {"at": "2024-05-01 08:00:00.500000+00:00", "data": "\\x61", "took": "1 mon"}
    ]


@pytest.mark.slow
def test_what_cannot_be_read_in_postgresql_is_said_so(postgres):
    with pytest.raises(InputError, match="has no table"):
        follow(postgres.address).require_content()
    postgres.execute(
        "create table t (v int); create role clerk login; grant select on t to clerk;"
        "alter table t enable row level security"
    )
    with pytest.raises(InputError, match=r'row security would hide rows.*"t"'):
        follow(postgres.address.replace("shop@", "clerk@"))
    with pytest.raises(InputError, match="read-only"):
        postgres.execute("create sequence numbers")
        follow(postgres.address, query="select nextval('numbers')")
    with postgres.transaction(), pytest.raises(InputError, match="stayed locked"):
        postgres.execute("lock table t")
        follow(postgres.address)
