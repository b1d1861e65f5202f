"""A small notes service that is to be rewritten. Serve it with `gunicorn old:app`."""

import contextlib
import sqlite3
import uuid
from datetime import UTC, datetime

from flask import Flask, abort, request

app = Flask(__name__)


def sql(statement: str, *values: object) -> list[dict[str, str]]:
    with contextlib.closing(sqlite3.connect("notes.db")) as database, database:
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute(statement, values)]


sql("create table if not exists note (id primary key, text, created)")


@app.post("/notes")
def create() -> tuple[dict[str, str], int]:
    note, now = str(uuid.uuid4()), datetime.now(UTC).isoformat(timespec="seconds")
    sql("insert into note values (?, ?, ?)", note, str(request.get_json().get("text")), now)
    return show(note), 201


@app.get("/notes/<note>")
def show(note: str) -> dict[str, str]:
    return (sql("select * from note where id = ?", note) or abort(404))[0]


@app.get("/notes")
def search() -> list[dict[str, str]]:
    return sql(
        "select text from note where instr(lower(text), lower(?))", request.args.get("q", "")
    )
