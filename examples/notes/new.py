"""The rewrite of one route of the notes service. It has a mistake, which the guide finds."""

import contextlib
import sqlite3

from flask import Flask, request

app = Flask(__name__)


@app.get("/notes")
def search() -> list[dict[str, str]]:
    with contextlib.closing(sqlite3.connect("notes.db")) as database:
        query = "select text from note where instr(text, ?)"
        return [{"text": text} for (text,) in database.execute(query, [request.args.get("q", "")])]
