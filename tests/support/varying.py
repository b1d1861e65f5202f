"""One service with every kind of variation, and a fault for each way of getting it wrong."""

import base64
import hashlib
import itertools
import json
import random
import secrets
import time
import uuid
import zlib
from datetime import UTC, datetime
from email.utils import formatdate

from flask import Flask, Response, request

JOB = 0.25  # seconds


def create_app(fault="", behind=0):
    """`behind` is the seconds by which its clock is in the past."""
    app, orders, state = Flask(__name__), {}, {"rev": itertools.count(100)}

    def now(later=0):
        return 0 if fault == "1970" else time.time() - behind + later

    def iso(seconds, precision="seconds"):
        return datetime.fromtimestamp(seconds, UTC).isoformat(timespec=precision)

    def wrong(name, right, instead):
        return instead if name in fault.split(", ") else right

    @app.post("/reset")
    def reset():
        orders.clear()
        return {}

    @app.post("/login")
    def login():
        claims = {"role": wrong("role", "buyer", "admin"), "exp": int(now(wrong("life", 300, 9e7)))}
        claims |= wrong("version 2", {}, {"scope": "all", "exp": int(now(600))})
        parts = (b'{"alg":"HS256"}', json.dumps(claims).encode(), secrets.token_bytes(32))
        token = ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)
        digest = hashlib.sha256(wrong("signature", b"a", b"b")).hexdigest()
        session = wrong("short session", secrets.token_hex(16), "abc123ab")
        expires = formatdate(now(wrong("expired", 86_400, -1)), usegmt=True)
        cookies = [
            f"sid={session}; Expires={expires}",
            f"tier={wrong('tier', 'standard', 'platinum')}",
        ]
        return {"access": token, "signature": digest}, {"Set-Cookie": cookies}

    @app.post("/orders")
    def create():
        key = wrong("one id", f"ord_{secrets.token_hex(6)}", "ord_00000000000a")
        key = wrong("prefix", key, key.replace("ord", "odr"))
        state["at"] = next(state["rev"]) if fault != "revision" else 100
        precision = wrong("precision", "microseconds", "milliseconds")
        orders[key] = {"made": iso(now(wrong("zone", 0, 3600)), precision), "n": len(orders)}
        due = iso(now(86_400 * wrong("due", 30, 31)))[:10]
        named = wrong("other id", key, "ord_00000000000b")
        text = f"Order {named} is {wrong('version 2', 'in', 'taken')}."
        return {"id": key, "note": text, "due": due, "rev": state["at"], **orders[key]}, 201

    @app.get("/orders")
    def by_id():
        again = {"made": iso(now(), "microseconds")} if fault == "made again" else {}
        shown = {key: order | again for key, order in orders.items()}
        body = {wrong("version 2", "orders", "data"): shown, "rev": state["at"]}
        return Response(json.dumps(body), mimetype="text/json")

    @app.get("/stats")
    def stats():
        free = {"name": "free", "value": round(random.uniform(1, 9), 4)}
        rows = [free, {"name": "open", "value": wrong("steady item", 3.5, 9.5)}]
        code = wrong("code", random.randrange(10**5, 10**6), -1)
        return {"rows": rows, "code": code, "port": int(request.host.partition(":")[2])}

    @app.get("/page")
    def page():
        took = f"{random.uniform(1, 9) * wrong('slow', 1, 1000):.3f}{wrong('unit', 'ms', 's')}"
        return f"<html><body><p>3 rows, took {took}, at {iso(now())[11:19]}</p></body></html>"

    @app.get("/items")
    def items():
        found = [{"price": n, "trace": str(uuid.uuid4())} for n in range(8)]
        if request.args["sort"] == "random":
            random.shuffle(found)
        return wrong("reversed", found, found[::-1])

    @app.post("/graphql")
    def graphql():
        steady = "Tenant" in request.json["query"] and fault != "tenant"
        return {"data": {"value": str(uuid.UUID(int=7, version=4) if steady else uuid.uuid4())}}

    @app.post("/jobs")
    def start():
        state["done"] = time.monotonic() + JOB * wrong("slow", 1, 2)
        return {}, 202

    @app.get("/jobs/last")
    def job():
        return {"state": "done" if time.monotonic() > state["done"] else "running"}

    @app.get("/result")
    def result():
        body = f"{wrong('result', 41, 42)}"
        done = time.monotonic() > state["done"]
        return (body, {"X-Crc": zlib.crc32(secrets.token_bytes())}) if done else ("", 409)

    return app


def use(url, client):
    for path in ("reset", "login", "orders", "orders", "jobs"):
        client.post(f"{url}/{path}")
    while "done" not in client.get(f"{url}/jobs/last").text:
        time.sleep(JOB / 3)
    for path in ("result", "orders", "stats", "page", "items?sort=random", "items?sort=price"):
        client.get(f"{url}/{path}")
    for operation in ("Nonce", "Tenant"):
        client.post(f"{url}/graphql", json={"query": f"query {operation} {{ value }}"})
