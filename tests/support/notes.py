"""A small service that knows nothing of the example. FAULT plants one fault in it."""

import json
import os
import random
import secrets
import time
import uuid
from datetime import UTC, datetime

from flask import Flask, Response, request

TOKEN = "notes-secret-0123456789"


def create_app():
    fault = os.environ.get("FAULT", "")
    app, notes = Flask(__name__), {}

    def answer(value, status=200):
        text = json.dumps(value, ensure_ascii=fault == "escape", sort_keys=fault == "order")
        text = text.replace("plain", "plaim") if fault == "byte" else text
        response = Response(text + "\n" * (fault == "newline"), status, mimetype="application/json")
        if fault != "header":
            response.headers["X-Api"] = "1"
        if fault == "extra-header":
            response.headers["X-Debug"] = "on"
        return response

    @app.before_request
    def guard():
        given = request.headers.get("Authorization")
        lax = fault == f"open {request.path}" and given is None
        if given != f"Bearer {TOKEN}" and not lax:
            return answer({"error": "who are you"}, 401)
        return None

    @app.post("/reset")
    def reset():
        if fault != "leaky-reset":
            notes.clear()
        return answer({})

    @app.post("/notes")
    def create():
        try:
            body = json.loads(request.get_data())
        except (ValueError, RecursionError):
            if fault == "crash":
                raise
            if fault == "die":
                os._exit(1)
            if fault == "hang":
                time.sleep(60)
            if fault == "trace":
                return Response("Error\n    at parse (/srv/app.js:12:5)", 400)
            return answer({"error": "not JSON" + (secrets.token_hex() * (fault == "random"))}, 400)
        text = body.get("text") if isinstance(body, dict) else None
        if not isinstance(text, str) or not text.isprintable():
            return answer({"error": "no text"}, 400)
        if len(text) > (19 if fault == "limit" else 20):
            return answer({"error": "too long"}, 422)
        notes[len(notes) + 1] = note = {"text": text, "kind": "plain", "id": len(notes) + 1}
        return answer(note, 200 if fault == "status" else 201)

    @app.get("/notes/<int:key>")
    def read(key):
        return answer(notes[key]) if key in notes else answer({"error": "no such note"}, 404)

    return app


def create_noisy_app():
    """Sessions, random ids, clocks, and a list in any order."""
    fault = os.environ.get("FAULT", "")
    app, things, sessions = Flask(__name__), {}, {}

    @app.after_request
    def stamp(response):
        response.headers["X-Request-Id"] = str(uuid.uuid4())
        return response

    @app.post("/reset")
    def reset():
        things.clear()
        return {}

    @app.post("/login")
    def login():
        if request.form["password"] != "p&ss w0rd-long":
            return {"error": "wrong password"}, 401
        session = secrets.token_hex(16)
        sessions[session] = secrets.token_urlsafe(16)
        response = app.make_response({"csrf_token": sessions[session]})
        response.set_cookie("SID", session)
        return response

    @app.post("/things")
    def create():
        if sessions.get(request.cookies.get("SID"), "") != request.headers.get("X-CSRF-Token"):
            return {"error": "log in"}, 403
        key, now = str(uuid.uuid4()), datetime.now(UTC)
        made = str(now) if fault == "time-format" else now.isoformat(timespec="seconds")
        things[key] = {"id": key, "made": made, "day": str(now.date()), **request.json}
        return things[key], 201, {"Location": f"{request.host_url}things/{key}"}

    @app.get("/things/<key>")
    def read(key):
        if fault == "other-id":
            return things[key] | {"id": str(uuid.uuid4())}
        return things[key] | ({"name": "x"} if fault == "field" else {})

    @app.get("/tags")
    def tags():
        return {"tags": random.sample([*"abcdefghijk", "z" if fault == "tag" else "l"], 12)}

    @app.get("/page")
    def page():
        return f"<p>Rendered at {datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f} by {fault or 'us'}</p>"

    return app
