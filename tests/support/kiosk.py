"""A small shop with sessions, as a bare WSGI app. FAULT names what it does wrong."""

import json
import os
import secrets
import urllib.request
import uuid

FAULT = os.environ.get("FAULT", "")
carts, orders = {}, {}


def pay(order):
    cents = order["cents"] + (FAULT == "amount")
    body = json.dumps({"order": order["id"], "cents": cents}).encode()
    with urllib.request.urlopen(os.environ["PAYMENTS_URL"], body) as answer:
        return json.load(answer)["id"]


def handle(method, path, token, form):
    if path == "/reset":
        return 200, [carts.clear(), orders.clear()]
    if path == "/hello":
        return 200, {"hello": "you" if FAULT == "hello" else "there"}
    if path == "/login":
        carts[token := os.environ.get("TOKEN") or secrets.token_hex(16)] = []
        return 200, {"token": token}
    if token not in carts:
        return 401, {"error": "log in"}
    if path == "/cart":
        carts[token] += [form["item"]] if method == "POST" else []
        return 200, {
            "items": sorted(carts[token]) if FAULT == "cart" and not form else carts[token]
        }
    if method == "POST":
        order = {
            "id": str(uuid.uuid4()),
            "cents": 100 * form["quantity"],
            "email": form.get("email"),
        }
        if "PAYMENTS_URL" in os.environ:
            order["charge"] = "ch_00000000" if FAULT == "unpaid" else pay(order)
        orders[order["id"]] = order
        return 201, order
    order = orders.get(path.rpartition("/")[2])
    if order and FAULT == "rare" and order["cents"] == 700:
        return 200, order | {"cents": 699}
    return (200, order) if order else (404, {"error": "no such order"})


def app(environ, start):
    form = json.loads(environ["wsgi.input"].read() or "{}")
    token = environ.get("HTTP_AUTHORIZATION", "").removeprefix("Bearer ")
    status, data = handle(environ["REQUEST_METHOD"], environ["PATH_INFO"], token, form)
    body = json.dumps(data).encode()
    start(f"{status} X", [("Content-Type", "application/json"), ("Content-Length", str(len(body)))])
    return [body]
