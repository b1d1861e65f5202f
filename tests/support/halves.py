"""An old service, and a rewrite of two of its five routes, on one SQLite file.

`old()` serves all. `new()` has no login and cannot make a note. FAULT plants a fault in it.
"""

import contextlib
import json
import os
import secrets
import sqlite3

from flask import Blueprint, Flask, abort, request

PASSWORD = "dummy-Pass-4471"
SCHEMA = "create table if not exists note (id integer primary key, text, tags)"


def sql(statement, *values):
    with contextlib.closing(sqlite3.connect("app.db")) as db, db:
        db.execute(SCHEMA)
        db.execute("create table if not exists session (token)")
        return db.execute(statement, values).fetchall()


def require_login():
    if not sql("select 1 from session where token = ?", request.cookies.get("session", "")):
        abort(401)


def shared_routes(fault=""):
    routes = Blueprint("notes", __name__)

    @routes.get("/notes/<int:key>")
    def read(key):
        print("reading", key, "for", request.cookies.get("session"))
        if fault == "no sessions":
            abort(401)
        require_login()
        [(text,)] = sql("select text from note where id = ?", key) or abort(404)
        if fault == "breakpoint":
            breakpoint()
        if fault == "crash":
            raise KeyError("shelf" + "_mark")
        return {"id": key, "text": text.upper() if fault == "field" else text}

    @routes.put("/notes/<int:key>")
    def edit(key):
        require_login()
        text = body_text()
        if fault == "limit" and len(text) > 30:
            abort(422)
        tags = "a,b" if fault == "row" else json.dumps(["a", "b"])
        sql("update note set text = ?, tags = ? where id = ?", text, tags, key)
        return "", 303, {"Location": f"{request.path}?saved"}

    return routes


def body_text():
    body = request.get_json(silent=True)
    text = body.get("text") if isinstance(body, dict) else None
    return text if isinstance(text, str) and text.isprintable() else abort(400)


def old():
    app = Flask(__name__)
    app.register_blueprint(shared_routes())
    with open("old-starts.log", "a") as starts:
        starts.write("started\n")

    @app.post("/reset")
    def reset():
        sql("delete from note")
        sql("delete from session")
        return ""

    @app.post("/login")
    def login():
        if request.form.get("password") != PASSWORD:
            abort(401)
        sql("insert into session values (?)", token := secrets.token_hex(16))
        return "", {"Set-Cookie": f"session={token}"}

    @app.post("/notes")
    def create():
        require_login()
        [(key,)] = sql("insert into note values (null, ?, '[]') returning id", body_text())
        return {"id": key}, 201

    @app.get("/page")
    def page():
        rows = sql("select text, tags from note")
        return "".join(f"<p>{text} {len(json.loads(tags))}</p>" for text, tags in rows)

    return app


def new():
    app, prefix = Flask(__name__), os.environ.get("PREFIX")
    app.register_blueprint(shared_routes(os.environ.get("FAULT", "")), url_prefix=prefix)
    return app
