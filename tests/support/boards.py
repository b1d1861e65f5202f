"""Two users' boards and cards, with random ids and no data at the start. FAULT adds a mistake."""

import os
import uuid

import requests
from flask import Flask, abort, request

USERS = ("Bearer token-of-ann", "Bearer token-of-bob")


def create_app():
    app, fault, boards = Flask(__name__), os.environ.get("FAULT", ""), {}

    def user():
        given = request.headers.get("Authorization", "")
        given = given[: len(USERS[0])] if fault == "unchecked token" else given
        return USERS.index(given) if given in USERS else abort(401)

    def text(name):
        sent = request.get_json(silent=True)
        value = sent.get(name) if isinstance(sent, dict) else None
        return value if isinstance(value, str) and value.isascii() else abort(400)

    def own(key):
        return boards[key] if key in boards and boards[key]["owner"] == user() else abort(404)

    def shown(key):
        return {"id": key, "name": boards[key]["name"], "kind": boards[key]["kind"]}

    @app.post("/reset")
    def reset():
        boards.clear()
        return {}

    @app.post("/boards")
    def make():
        board = {"owner": user(), "name": text("name"), "kind": text("kind"), "cards": []}
        boards[key := str(uuid.uuid4())] = board
        return shown(key), 201

    @app.get("/boards")
    def listing():
        me, word, kind = user(), request.args.get("q", ""), request.args.get("kind")
        is_open = fault == "two filters" and word and kind
        keys = [key for key in boards if boards[key]["owner"] == me or is_open]
        keys = [x for x in keys if word in boards[x]["name"] and kind in (None, boards[x]["kind"])]
        return [shown(key) for key in (sorted(keys) if fault == "by id" else keys)]

    @app.post("/boards/<key>/cards")
    def add(key):
        own(key)["cards"].append(number := sum(len(x["cards"]) for x in boards.values()) + 1)
        return {"id": number}, 201

    @app.get("/boards/<key>/cards/<int:number>")
    def card(key, number):
        holders = [own(key), *(boards.values() if fault == "any parent" else ())]
        return {"id": number} if any(number in x["cards"] for x in holders) else abort(404)

    return app


def record(project, url):
    proxy = project.recorder(url, "--reset", "POST /reset", "--secrets-file", "secrets.env")
    requests.post(f"{proxy.url}/reset")
    for name, token in zip(("figs", "plums"), USERS, strict=True):
        client = requests.Session()
        client.headers["Authorization"] = token
        key = client.post(f"{proxy.url}/boards", json={"name": name, "kind": "work"}).json()["id"]
        number = client.post(f"{proxy.url}/boards/{key}/cards").json()["id"]
        for path in (f"/{key}/cards/{number}", f"?q={name[:3]}", "?kind=work"):
            client.get(f"{proxy.url}/boards{path}")
    assert proxy.end().status == 0
    ids = '\n[ids.board]\nroute = "POST /boards"\njson = "$.id"\nshape = "uuid"\n'
    project.write("cassettes/harness.toml", project.read("cassettes/harness.toml") + ids)
