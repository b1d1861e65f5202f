"""A payment provider for the example, which declines anything over 500 euros."""

import secrets

from flask import Flask, request

LIMIT = 50_000  # cents

app = Flask(__name__)


@app.post("/charges")
def charge() -> tuple[dict[str, object], int]:
    payment = request.get_json()
    if payment["amount"] > LIMIT:
        return {"error": "declined"}, 402
    return {"id": f"ch_{secrets.token_hex(8)}", **payment}, 201
