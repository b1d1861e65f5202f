"""Read the rows of a MySQL or MariaDB database, at a cost that follows what has changed.

A table that InnoDB says is untouched is not read. Any other is summed up by the server, in 256
buckets, and only the buckets whose sums have changed are fetched.
"""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from pymysql.constants import FIELD_TYPE

from harness.effects import rows
from harness.effects.mysql_session import Address, Columns, Session, connected
from harness.effects.rows import Query, Row, Snapshot, Table

_WHOLE = (FIELD_TYPE.TINY, FIELD_TYPE.SHORT, FIELD_TYPE.INT24, FIELD_TYPE.LONG, FIELD_TYPE.LONGLONG)


@dataclass
class _Reading:
    """Holds one table as it was last read."""

    columns: Columns
    table: Table
    version: str | None = None
    sums: dict[str, list[str]] = field(default_factory=dict)  # by bucket
    buckets: dict[str, list[Row]] = field(default_factory=dict)


class Reader:
    """Keeps its last reading from one scenario to the next."""

    def __init__(self, address: Address) -> None:
        self._address, self._readings = address, dict[str, _Reading]()

    def read(self, query: Query, _last: Snapshot | None) -> Snapshot:
        with connected(self._address, query) as session:
            found = session.versions()  # first, so that no version is newer than its rows
            session.run("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            session.run("START TRANSACTION READ ONLY")
            if query.statement:
                return Snapshot({query.name: _result_of(session, query)})
            versions = {name: version for name, _, version in found}
            query.require_named_tables(list(versions))
            names = query.tables or [name for name, kind, _ in found if "VIEW" not in kind]
            return Snapshot({x: self._table(session, query, x, versions[x]) for x in names})

    def _table(self, session: Session, query: Query, name: str, version: str | None) -> Table:
        last = self._readings.get(name)
        if last and version and version == last.version:
            return last.table
        columns = session.columns(name)
        if not last or last.columns != columns:
            last = _Reading(columns, Table(columns.names, columns.key))
        sums = session.buckets(columns)
        query.require_few_rows(name, sum(int(size) for size, _ in sums.values()))
        changed = [each for each in sums | last.sums if sums.get(each) != last.sums.get(each)]
        fresh: dict[str, list[Row]] = {bucket: [] for bucket in changed}
        for row_hash, values in session.rows_in(columns, changed) if changed else ():
            fresh[row_hash[:2]].append(_row(values, session.types[1:]))
        table = last.table
        if changed:
            table = replace(table, rows=table.rows.copy())
            for row in {row for bucket in changed for row in last.buckets.get(bucket, ())}:
                del table.rows[row]
            table.rows.update(row for bucket in fresh.values() for row in bucket)
        self._readings[name] = _Reading(columns, table, version, sums, last.buckets | fresh)
        return table


def _result_of(session: Session, query: Query) -> Table:
    session.run(f"SET sql_select_limit = {query.max_rows + 1}")
    found = session.run(query.statement)
    query.require_few_rows(query.name, len(found))
    columns = rows.numbered(name for name, _ in session.types)
    return Table(columns, (), Counter(_row(values, session.types) for values in found))


def _row(values: Iterable[Any], types: Iterable[tuple[str, int]]) -> Row:
    return tuple([_as_json(value, kind) for value, (_, kind) in zip(values, types, strict=True)])


def _as_json(value: str | bytes | None, kind: int) -> str:
    if value is None:
        return rows.NULL
    if isinstance(value, bytes):
        return rows.bytes_as_json(value.hex())
    if kind in _WHOLE:
        return str(int(value))
    if kind in (FIELD_TYPE.FLOAT, FIELD_TYPE.DOUBLE):
        return json.dumps(float(value))
    if kind in (FIELD_TYPE.DATETIME, FIELD_TYPE.TIMESTAMP):
        return rows.timestamp_as_json(value)
    return rows.document_as_json(value) if kind == FIELD_TYPE.JSON else rows.text_as_json(value)
