"""Save a MySQL or MariaDB database, and put back only the rows that differ.

Its changes of schema are not transactional. So a process's first restore compares everything, and
mends what a restore that was killed left. Later ones skip the tables that are untouched since.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple
from itertools import accumulate, compress, groupby
from typing import Any

from pymysql.converters import escape_string

from harness.effects.mysql_session import Address, Columns, Session, connected, listed, quoted
from harness.effects.rows import Query

_SCHEMA = "schema"
_STORED = ("BASE TABLE", "SYSTEM VERSIONED")
_TRIGGERS = """
    SELECT trigger_name, event_object_table, action_timing, event_manipulation, action_statement,
        sql_mode
    FROM information_schema.triggers WHERE trigger_schema = DATABASE() ORDER BY action_order
"""
_NEXT_ID = re.compile(r"(?m)(^\) ENGINE=\w+) AUTO_INCREMENT=(\d+)")
_STATEMENT = 500_000  # characters, far below any server's `max_allowed_packet`
_HASHES = 5000  # in one statement
# By database and snapshot: the version at which each table was last found to be as saved.
_verified: dict[tuple[str, bytes], dict[str, str | None]] = {}


def place(address: Address, query: Query) -> str:
    with connected(address, query) as session:
        ((host, port, folder, name),) = session.run(
            "SELECT @@hostname, @@port, @@datadir, DATABASE()"
        )
    return f"the MySQL database {name} of {host}:{port} in {folder}"


def _versions(session: Session) -> dict[str, str | None]:
    return {name: version for name, kind, version in session.versions() if kind in _STORED}


def _sequences(session: Session) -> dict[str, int]:
    """Return the next value of each of MariaDB's sequences, once its cache is given up."""
    names = [name for name, _ in session.run("SHOW FULL TABLES WHERE table_type = 'SEQUENCE'")]
    ask = "SELECT next_not_cached_value FROM {}"
    return {name: int(session.run(ask.format(quoted(name)))[0][0]) for name in names}


def _definitions(session: Session, names: Iterable[str]) -> dict[str, tuple[str, int]]:
    """Return each table's CREATE statement, and apart from it the next id that it gives."""
    found = {}
    for name in names:
        statement = session.run(f"SHOW CREATE TABLE {quoted(name)}")[0][1]
        next_id = _NEXT_ID.search(statement)
        found[name] = _NEXT_ID.sub(r"\1", statement), int(next_id[2]) if next_id else 1
    return found


def _literal(value: str | bytes | None) -> str:
    if isinstance(value, bytes):
        return f"x'{value.hex()}'"
    return "NULL" if value is None else f"'{escape_string(value)}'"


def save(address: Address, query: Query) -> Iterator[tuple[str, bytes]]:
    with connected(address, query) as session:
        session.run("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
        tables = {}
        for name, (statement, next_id) in _definitions(session, _versions(session)).items():
            columns = session.columns(name)
            sums = session.buckets(columns)
            tables[name] = {"create": statement, "next_id": next_id, "sums": sums}
            tables[name]["columns"] = astuple(columns)[1:]
            buckets: dict[str, list[tuple[str, str]]] = {bucket: [] for bucket in sums}
            for row_hash, values in session.rows_in(columns, list(sums)):
                stored = ", ".join(map(_literal, compress(values, columns.stored)))
                buckets[row_hash[:2]].append((row_hash, f"({stored})"))
            yield from ((f"{name}/{k}", json.dumps(rows).encode()) for k, rows in buckets.items())
        schema = {"triggers": session.run(_TRIGGERS), "sequences": _sequences(session)}
        yield _SCHEMA, json.dumps({"tables": tables, **schema}).encode()


def restore(address: Address, query: Query, saved: Mapping[str, bytes]) -> None:
    schema = json.loads(saved[_SCHEMA])
    triggers, key = schema["triggers"], (repr(address), saved[_SCHEMA])
    with connected(address, query) as session:
        versions, verified = _versions(session), _verified.pop(key, {})
        untouched = {k for k, version in versions.items() if version and version == verified.get(k)}
        tables = {name: each for name, each in schema["tables"].items() if name not in untouched}
        definitions = _restore_tables(session, versions.keys() - untouched, tables)
        changed: dict[Columns, list[str]] = {}
        for name, table in tables.items():
            sums = session.buckets(columns := Columns(name, *map(tuple, table["columns"])))
            if buckets := [x for x in sums | table["sums"] if sums.get(x) != table["sums"].get(x)]:
                changed[columns] = buckets
        # A trigger cannot be switched off, and would change other tables.
        written = {columns.table for columns in changed}
        present = list(map(list, session.run(_TRIGGERS)))
        kept = [each for each in present if each in triggers and each[1] not in written]
        for name, *_ in (each for each in present if each not in kept):
            session.run(f"DROP TRIGGER {quoted(name)}")
        session.run("START TRANSACTION")
        for columns, buckets in changed.items():
            parts = (saved.get(f"{columns.table}/{bucket}", b"[]") for bucket in buckets)
            _restore_rows(
                session, columns, buckets, [x for part in parts for x in json.loads(part)]
            )
        session.run("COMMIT")
        for name, table in tables.items():
            if definitions.get(name, ("", 0))[1] != table["next_id"]:
                session.run(f"ALTER TABLE {quoted(name)} AUTO_INCREMENT = {table['next_id']}")
        for name, value in schema["sequences"].items():
            session.run(f"ALTER SEQUENCE {quoted(name)} RESTART WITH {value}")
        for name, table, when, event, action, mode in (x for x in triggers if x not in kept):
            session.run(f"SET sql_mode = '{mode}'")
            head = f"CREATE TRIGGER {quoted(name)} {when} {event} ON {quoted(table)}"
            session.run(f"{head} FOR EACH ROW {action}")
    _verified[key] = {name: versions[name] for name in untouched | definitions.keys() - written}


def _restore_tables(
    session: Session, present: Iterable[str], tables: dict[str, Any]
) -> dict[str, tuple[str, int]]:
    """Drop and make tables until they are the saved ones. Return those that were right."""
    found = _definitions(session, present)
    right = {k: v for k, v in found.items() if k in tables and v[0] == tables[k]["create"]}
    for name in found.keys() - right:
        session.run(f"DROP TABLE {quoted(name)}")
    for name in tables.keys() - right:
        session.run(tables[name]["create"])
    return right


def _restore_rows(
    session: Session, columns: Columns, buckets: Sequence[str], saved: Sequence[list[str]]
) -> None:
    table, wanted = quoted(columns.table), Counter(row_hash for row_hash, _ in saved)
    present = Counter(row_hash for row_hash, _ in session.rows_in(columns, buckets))
    wrong = [row_hash for row_hash, number in present.items() if number != wanted[row_hash]]
    for at in range(0, len(wrong), _HASHES):
        hashes = listed(wrong[at : at + _HASHES])
        session.run(f"DELETE FROM {table} WHERE {columns.row_hash} IN ({hashes})")
    names = ", ".join(map(quoted, compress(columns.names, columns.stored)))
    missing = [values for row_hash, values in saved if present[row_hash] != wanted[row_hash]]
    sizes = accumulate(map(len, missing))
    for _, batch in groupby(zip(sizes, missing, strict=True), lambda x: x[0] // _STATEMENT):
        session.run(f"INSERT INTO {table} ({names}) VALUES {', '.join(row for _, row in batch)}")
