"""Save a PostgreSQL database's rows and sequences, and put back what differs in one transaction."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from harness.effects.postgres import Connection, connected
from harness.effects.rows import Query
from harness.model.errors import InputError

_SCHEMA = "schema"
_OURS = r"""n.nspname <> 'information_schema' AND n.nspname NOT LIKE 'pg\_%'"""
_TABLES = f"""
    SELECT format('%I.%I', n.nspname, c.relname),
        string_agg(quote_ident(a.attname), ', ' ORDER BY a.attnum)
            FILTER (WHERE a.attgenerated = ''),
        string_agg(a.attname || ' ' || format_type(a.atttypid, a.atttypmod), ', ' ORDER BY a.attnum)
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    WHERE c.relkind = 'r' AND {_OURS}
        AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.objid = c.oid AND d.deptype = 'e')
    GROUP BY 1
"""
_SEQUENCES = f"""
    SELECT format('%I.%I', n.nspname, c.relname)
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.relkind = 'S' AND {_OURS}
"""
# Each with the statements that take it out of the way, and put it back.
_IN_THE_WAY = """
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname,
            pg_get_constraintdef(oid))
    FROM pg_constraint WHERE contype = 'f' AND conparentid = 0
        AND (conrelid = ANY (%(tables)s::regclass[]) OR confrelid = ANY (%(tables)s::regclass[]))
    UNION ALL
    SELECT format('ALTER TABLE %%s DISABLE TRIGGER %%I', tgrelid::regclass, tgname),
        format('ALTER TABLE %%s ENABLE TRIGGER %%I', tgrelid::regclass, tgname)
    FROM pg_trigger
    WHERE NOT tgisinternal AND tgenabled = 'O' AND tgrelid = ANY (%(tables)s::regclass[])
"""
_HASH = "md5((t.*)::text)"
_SUM = f"count(*) || ' ' || coalesce(sum(('x' || left({_HASH}, 15))::bit(60)::bigint), 0)"


def _run(connection: Connection, statement: str, values: Any = None) -> list[tuple[Any, ...]]:
    cursor = connection.execute(statement.encode(), values)
    return cursor.fetchall() if cursor.description else []


def place(address: Mapping[str, Any], query: Query) -> str:
    with connected(address, query) as connection:
        ((cluster,),) = _run(connection, "SELECT system_identifier FROM pg_control_system()")
        info = connection.info
        return f"the PostgreSQL database {info.dbname} at port {info.port} of the cluster {cluster}"


def _sum_of(connection: Connection, table: str) -> str:
    return str(_run(connection, f"SELECT {_SUM} FROM ONLY {table} t")[0][0])


def _sequences(connection: Connection) -> dict[str, list[Any]]:
    names = [name for (name,) in _run(connection, _SEQUENCES)]
    return {x: list(_run(connection, f"SELECT last_value, is_called FROM {x}")[0]) for x in names}


def save(address: Mapping[str, Any], query: Query) -> Iterator[tuple[str, bytes]]:
    with connected(address, query) as connection:
        tables = {}
        for name, _, types in _run(connection, _TABLES):
            tables[name] = {"types": types, "sum": _sum_of(connection, name)}
            found = _run(connection, f"SELECT {_HASH}, (t.*)::text FROM ONLY {name} t")
            yield name, json.dumps(found).encode()
        yield _SCHEMA, json.dumps({"tables": tables, "sequences": _sequences(connection)}).encode()


def restore(address: Mapping[str, Any], query: Query, saved: Mapping[str, bytes]) -> None:
    schema = json.loads(saved[_SCHEMA])
    with connected(address, query, writes=True) as connection:
        present = {name: (columns, types) for name, columns, types in _run(connection, _TABLES)}
        for name, table in schema["tables"].items():
            if present.get(name, ("", ""))[1] != table["types"]:
                raise InputError(
                    f"the table {name} is gone or has other columns than in the snapshot. "
                    "Bring the database to its first state, and run `harness snapshot` again."
                )
        for name in present.keys() - schema["tables"]:
            _run(connection, f"DROP TABLE IF EXISTS {name} CASCADE")
        changed = [
            k for k, table in schema["tables"].items() if _sum_of(connection, k) != table["sum"]
        ]
        afterwards = _switch_off_checks(connection, changed)
        for name in changed:
            _restore_rows(connection, name, present[name][0], json.loads(saved[name]))
        for statement in afterwards:
            _run(connection, statement)
        for name, now in _sequences(connection).items():
            if (was := schema["sequences"].get(name, now)) != now:
                _run(connection, "SELECT setval(%s::regclass, %s, %s)", (name, *was))


def _switch_off_checks(connection: Connection, tables: list[str]) -> list[str]:
    """Keep foreign keys and triggers from acting. Return the statements that bring them back."""
    if connection.info.parameter_status("is_superuser") == "on":  # this locks no table
        _run(connection, "SET LOCAL session_replication_role = replica")
        return []
    found = _run(connection, _IN_THE_WAY, {"tables": tables})
    for statement, _ in found:
        _run(connection, statement)
    return ["SET CONSTRAINTS ALL IMMEDIATE", *(statement for _, statement in found)]


def _restore_rows(connection: Connection, table: str, columns: str, saved: list[list[str]]) -> None:
    wanted = Counter(row_hash for row_hash, _ in saved)
    present = Counter(x for (x,) in _run(connection, f"SELECT {_HASH} FROM ONLY {table} t"))
    wrong = [row_hash for row_hash, number in present.items() if number != wanted[row_hash]]
    missing = [row for row_hash, row in saved if present[row_hash] != wanted[row_hash]]
    table, columns = table.replace("%", "%%"), columns.replace("%", "%%")
    _run(connection, f"DELETE FROM ONLY {table} t WHERE {_HASH} = ANY (%s)", (wrong,))
    source = f"SELECT {columns} FROM unnest(%s::text[]::{table}[])"
    _run(
        connection, f"INSERT INTO {table} ({columns}) OVERRIDING SYSTEM VALUE {source}", (missing,)
    )
