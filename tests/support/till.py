"""A service that charges a bank and stores sales in SQLite. FAULT names the changes to make in it.

`tests/released/v3` was recorded from it, so what it does without a fault must stay.
"""

import contextlib
import os
import sqlite3
import uuid
from datetime import UTC, datetime

import requests
from flask import Flask

FAULTS = os.environ.get("FAULT", "").split()
app = Flask(__name__)


def run(statement, *values):
    with contextlib.closing(sqlite3.connect("till.db")) as db, db:
        return db.execute(statement, values).fetchall()


run("create table if not exists sales (id text primary key, cents, seal, at, status)")


@app.post("/reset")
def reset():
    run("delete from sales")
    return {}


@app.post("/sales")
def sell():
    key, cents = str(uuid.uuid4()), 499 if "charge" in FAULTS else 500
    requests.post(f"{os.environ['BANK']}/charges", json={"sale": key, "cents": cents})
    seal = b"\xca\xfd" if "seal" in FAULTS else b"\xca\xfe"
    run("insert into sales values (?, 500, ?, ?, 'open')", key, seal, datetime.now(UTC).isoformat())
    return {"id": key, "label": "Tea" if "label" in FAULTS else "tea"} | (
        {"v": 2} if "version" in FAULTS else {}
    )


@app.post("/sales/<key>/close")
def close(key):
    run("update sales set status = 'closed' where id = ?", key)
    return {"total": 1 if "total" in FAULTS else 2 if "other-total" in FAULTS else 500}
