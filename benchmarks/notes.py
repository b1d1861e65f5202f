"""An ordinary service to measure with: 400-byte JSON answers, each with a random id and a time."""

import uuid
from datetime import UTC, datetime

from flask import Flask, request

app, notes = Flask(__name__), {}
USUAL = {
    "author": {"name": "Ann Example", "email": "ann@example.com", "active": True},
    "labels": ["garden", "autumn", "fruit"],
    "status": "open",
    "priority": 3,
    "description": "Water the figs twice a week, and pick the plums before the wasps find them.",
    "archived": False,
    "due": None,
}


@app.post("/reset")
def reset():
    notes.clear()
    return {}


@app.post("/notes")
def create():
    made = {
        "id": str(uuid.uuid4()),
        "created": datetime.now(UTC).isoformat(timespec="milliseconds"),
    }
    notes[made["id"]] = USUAL | request.json | made
    return notes[made["id"]], 201


@app.route("/notes/<note>", methods=["GET", "PATCH"])
def note(note):
    notes[note] |= request.json if request.data else {}
    return notes[note]
