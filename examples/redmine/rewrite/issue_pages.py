"""Serve GET /issues/ID.json."""

from datetime import date, datetime

from flask import Blueprint, abort, request

from . import accounts, statuses
from .database import Row, row, rows

blueprint = Blueprint("issue_pages", __name__)


@blueprint.get("/issues/<int:issue_id>.json")
def show_issue(issue_id: int) -> Row:
    issue = row("SELECT * FROM issues WHERE id = %s", issue_id) or abort(404)
    accounts.require("view_issues", issue["project_id"])
    shown, included = described(issue), request.args.get("include", "").split(",")
    if "attachments" in included:
        shown["attachments"] = attachments(issue_id)
    if "journals" in included:
        shown["journals"] = _journals(issue_id)
    return {"issue": shown}


def described(issue: Row) -> Row:
    status = row("SELECT * FROM issue_statuses WHERE id = %s", issue["status_id"])
    spent = row("SELECT SUM(hours) AS hours FROM time_entries WHERE issue_id = %s", issue["id"])
    return {
        "id": issue["id"],
        "project": _named("projects", issue["project_id"]),
        "tracker": _named("trackers", issue["tracker_id"]),
        "status": statuses.described(status),
        "priority": _named("enumerations", issue["priority_id"]),
        "author": _person(issue["author_id"]),
        "subject": issue["subject"],
        "description": issue["description"],
        "start_date": _time(issue["start_date"]),
        "due_date": _time(issue["due_date"]),
        "done_ratio": issue["done_ratio"],
        "is_private": bool(issue["is_private"]),
        "estimated_hours": issue["estimated_hours"],
        "total_estimated_hours": issue["estimated_hours"],
        "spent_hours": spent["hours"] or 0.0,
        "total_spent_hours": spent["hours"] or 0.0,
        **{name: _time(issue[name]) for name in ("created_on", "updated_on", "closed_on")},
    }


def attachments(issue_id: int) -> list[Row]:
    query = "SELECT * FROM attachments WHERE container_type = 'Issue' AND container_id = %s"
    downloads = f"{request.host_url}attachments/download"
    return [
        {
            **{k: file[k] for k in ("id", "filename", "filesize", "content_type", "description")},
            "content_url": f"{downloads}/{file['id']}/{file['filename']}",
            "author": _person(file["author_id"]),
            "created_on": _time(file["created_on"]),
        }
        for file in rows(f"{query} ORDER BY created_on, id", issue_id)
    ]


def _journals(issue_id: int) -> list[Row]:
    query = "SELECT * FROM journals WHERE journalized_type = 'Issue' AND journalized_id = %s"
    details = """SELECT property, prop_key AS name, old_value, value AS new_value
                 FROM journal_details WHERE journal_id = %s ORDER BY id"""
    return [
        {
            "id": journal["id"],
            "user": _person(journal["user_id"]),
            "notes": journal["notes"],
            "created_on": _time(journal["created_on"]),
            "private_notes": bool(journal["private_notes"]),
            "details": rows(details, journal["id"]),
        }
        for journal in rows(f"{query} ORDER BY created_on, id", issue_id)
    ]


def _named(table: str, row_id: int) -> Row:
    return row(f"SELECT id, name FROM {table} WHERE id = %s", row_id)


def _person(user_id: int) -> Row:
    user = row("SELECT * FROM users WHERE id = %s", user_id)
    return {"id": user_id, "name": accounts.full_name(user)}


def _time(value: date | None) -> str | None:
    return value and value.isoformat() + "Z" * isinstance(value, datetime)
