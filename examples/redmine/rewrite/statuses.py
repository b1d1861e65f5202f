"""Serve GET /issue_statuses.json."""

from flask import Blueprint

from .database import Row, rows

blueprint = Blueprint("statuses", __name__)


def described(status: Row) -> Row:
    return {"id": status["id"], "name": status["name"], "is_closed": bool(status["is_closed"])}


@blueprint.get("/issue_statuses.json")
def list_statuses() -> Row:
    statuses = rows("SELECT * FROM issue_statuses ORDER BY position")
    return {"issue_statuses": [described(status) for status in statuses]}
