"""A site with sessions, form tokens and notes in one SQLite file. FAULT plants a mistake."""

import os
import secrets
import time

import requests
from flask import Flask, abort, request

from tests.support.halves import sql

PASSWORD = "dummy-Pass-4471"


def create_app():
    app, fault = Flask(__name__), os.environ.get("FAULT", "")
    sql("create table if not exists login (sid, csrf, name)")

    def session():
        found = sql("select name, csrf from login where sid = ?", request.cookies.get("sid"))
        name, csrf = found[0] if found else abort(401)
        return abort(400) if request.form and request.form["csrf_token"] != csrf else (name, csrf)

    @app.post("/reset")
    def reset():
        sql("delete from note")
        return ""

    @app.post("/login")
    def login():
        sid = secrets.token_hex(16)
        sql("insert into login values (?, ?, ?)", sid, secrets.token_hex(16), request.form["name"])
        return "", {"Set-Cookie": f"sid={sid}"}

    @app.get("/form")
    def form():
        return f'<html><input name="csrf_token" value="{session()[1]}"></html>'

    @app.post("/notes")
    def create():
        name, number = session()[0], len(sql("select id from note")) + 1
        time.sleep(0.005)
        sql("insert or replace into note values (?, ?, ?)", number, request.form["text"], name)
        return {"id": number}

    @app.post("/notes/<int:number>/edit")
    def edit(number):
        owners = sql("select tags from note where id = ?", number) or abort(404)
        return {} if owners == [(session()[0],)] or fault == "anyone edits" else abort(403)

    return app


def record(project, url):
    proxy = project.recorder(url, "--reset", "POST /reset", "--secrets-file", "secrets.env")
    for name in ("ann", "bob"):
        with requests.Session() as user:
            user.post(f"{proxy.url}/reset")
            user.post(f"{proxy.url}/login", {"name": name, "password": PASSWORD})
            fields = {"csrf_token": user.get(f"{proxy.url}/form").text.split('"')[3], "text": "a"}
            user.post(f"{proxy.url}/notes", fields)
            user.post(f"{proxy.url}/notes/1/edit", fields)
    assert proxy.end().status == 0
