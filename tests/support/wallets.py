"""Wallets behind a login. RULES names the ways in which it departs from its plain self."""

import os
import secrets

from flask import Flask, abort, request

RULES = os.environ.get("RULES", "").split()
app = Flask(__name__)
tokens, wallets = set(), {}


@app.before_request
def check_the_token():
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    if request.path.startswith("/wallets") and token not in tokens:
        abort(401)


@app.post("/reset")
def reset():
    tokens.clear()
    wallets.clear()
    return {}


@app.post("/login")
def log_in():
    tokens.add(token := secrets.token_hex(16))
    return {"access_token": token}


def sent(name, kind):
    body = request.get_json(silent=True)
    value = body.get(name) if isinstance(body, dict) else None
    return value if type(value) is kind else abort(400)


@app.post("/wallets")
def open_wallet():
    owner = sent("owner", str)
    if "dies" in RULES and not owner.isascii():
        os._exit(1)
    if "<" in owner or ("short-names" in RULES and len(owner) > 200):
        return {"error": "bad owner"}, 422
    key = len(wallets) + 1
    wallets[key] = {"balance": 0, "top_ups": 0}
    return {"id": key}, 201


@app.get("/wallets/<int:key>")
def read_wallet(key):
    return {"balance": (wallets.get(key) or abort(404))["balance"]}


@app.post("/wallets/<int:key>/top-ups")
def top_up(key):
    wallet, amount = wallets.get(key) or abort(404), sent("amount", int)
    if "cap" in RULES and wallet["top_ups"] == 5:
        return {"error": "too many"}, 403
    if "band" in RULES and 3100 <= amount <= 6200:
        return {"error": "held"}, 423
    wallet["top_ups"] += 1
    wallet["balance"] += amount
    if "percent" in RULES and amount >= 100:
        wallet["balance"] -= amount * 3 // 100
    if "fee" in RULES and 120 <= amount <= 250:
        wallet["balance"] -= 7
    if "bonus" in RULES and 12_000 <= amount <= 400_000:
        wallet["balance"] += 90
    return {"wallet_id": key}
