"""A small service with two users and a lock. FAULT drops the lock, or slows a route down."""

import contextlib
import itertools
import os
import threading
import time
import uuid
from datetime import UTC, datetime

import requests
from flask import Flask, request

USERS = {"Bearer token-of-ann": "ann", "Bearer token-of-bob": "bob"}


def create_app():
    app, fault, lock, data = Flask(__name__), os.environ.get("FAULT", ""), threading.Lock(), {}
    nanoseconds = itertools.cycle(["123", "", "123", "123", ""])

    @app.after_request
    def with_noise(answer):
        answer.headers["X-Request-Id"] = str(uuid.uuid4())
        if "trims" in fault:  # as Go drops the trailing zeros of a time, but far more often
            answer.headers["X-At"] = f"{datetime.now(UTC):%FT%T.%f}{next(nanoseconds)}Z"
        return answer

    @app.post("/reset")
    def reset():
        data["total"] = 0
        return {}

    @app.post("/add")
    def add():
        user = USERS[request.headers["Authorization"]]
        if "refuses" in fault and lock.locked():
            if "dirty" in fault:
                data["total"] += 100
            return {"error": "busy"}, 409
        with contextlib.nullcontext() if "no lock" in fault else lock:
            total = data["total"]
            time.sleep(0.005)
            data["total"] = total + request.json["n"] if "dirty" not in fault else data["total"] + 2
            return {"about": "-" * 200, "total": total + request.json["n"], "by": user}

    @app.get("/total")
    def total():
        data["reads"] = data.get("reads", 0) + 1
        time.sleep(0.15 * (fault == "slow" or (fault == "slow once" and data["reads"] == 1)))
        time.sleep(0.15 * (fault == "slow sort" and "sort" in request.args))
        return {"total": data["total"]}

    return app


def record(project, url):
    flags = "--reset", "POST /reset", "--secrets-file", "secrets.env"
    proxy = project.recorder(url, *flags)
    requests.post(f"{proxy.url}/reset")
    for token in USERS:
        requests.post(f"{proxy.url}/add", json={"n": 2}, headers={"Authorization": token})
    requests.get(f"{proxy.url}/total")
    assert proxy.end().status == 0
    noise = '\n[noise.id]\nheader = "X-Request-Id"\nshape = "uuid"\nreason = "New each time."\n'
    project.write("cassettes/harness.toml", project.read("cassettes/harness.toml") + noise)
