"""A service that calls a provider and writes a file. FAULT plants one fault in it."""

import json
import os
import threading
import time
import uuid
from pathlib import Path

import requests
from flask import Flask

FAULT, URL = os.environ.get("FAULT", ""), os.environ["BANK"]
KEY = {"Authorization": "Bearer bank-key-0123456789"}
app = Flask(__name__)


@app.post("/pay")
def pay():
    key = str(uuid.uuid4())
    names = ["fraud", "rates"][:: -1 if os.environ["HARNESS_SIDE"] == "replica" else 1]
    for name in names:
        requests.get(f"{URL}/check", params={"what": FAULT if FAULT == "query" else name})
    headers = {} if FAULT == "no-key" else KEY
    said = requests.post(f"{URL}/charges", json={"order": key}, headers=headers).json()
    if FAULT == "extra":
        requests.delete(f"{URL}/cards/7")
    threading.Thread(target=notify, args=(key,)).start()
    Path("ledger.json").write_text(json.dumps({"order": key, "paid": FAULT != "unpaid"}))
    return {"id": key, "bank": said, "page": f"{URL}/pay"}


def notify(key):
    time.sleep(0.2)
    if FAULT != "no-webhook":
        requests.post(f"{URL}/hooks/{key}")


@app.get("/ping")
def ping():
    return "pong"
