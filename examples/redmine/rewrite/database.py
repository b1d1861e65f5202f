"""Give each request a connection to Redmine's database."""

import os
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

import pymysql
from flask import g

Row = dict[str, Any]


def connection() -> Any:
    if "database" not in g:
        url = urlsplit(os.environ["REDMINE_DB"])
        g.database = pymysql.connect(
            host=url.hostname,
            port=url.port or 3306,
            user=url.username,
            password=url.password or "",
            database=url.path[1:],
            autocommit=True,
            cursorclass=pymysql.cursors.DictCursor,
        )
    return g.database


def close(_error: BaseException | None) -> None:
    if "database" in g:
        g.pop("database").close()


def rows(statement: str, *values: object) -> list[Row]:
    with connection().cursor() as cursor:
        cursor.execute(statement, values)
        return list(cursor.fetchall())


def row(statement: str, *values: object) -> Row:
    """Return the first row, or an empty one."""
    return next(iter(rows(statement, *values)), {})


def insert(table: str, **columns: object) -> int:
    rows(f"INSERT INTO {table} SET {_assignments(columns)}", *columns.values())
    return int(connection().insert_id())


def update(table: str, row_id: int, **columns: object) -> None:
    rows(f"UPDATE {table} SET {_assignments(columns)} WHERE id = %s", *columns.values(), row_id)


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0, tzinfo=None)


def _assignments(columns: Row) -> str:
    return ", ".join(f"{name} = %s" for name in columns)
