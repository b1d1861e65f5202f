"""Serve PUT /issues/ID.json, for an issue's progress and notes."""

import yaml
from flask import Blueprint, abort, g, render_template, request

from . import accounts, issue_pages, mail
from .database import Row, connection, insert, now, row, rows, update

blueprint = Blueprint("issue_updates", __name__)


@blueprint.put("/issues/<int:issue_id>.json")
def update_issue(issue_id: int) -> tuple[str, int]:
    connection().begin()
    issue = row("SELECT * FROM issues WHERE id = %s FOR UPDATE", issue_id) or abort(404)
    accounts.require("edit_issues", issue["project_id"])
    wanted = request.get_json()["issue"]
    before, after = issue["done_ratio"], int(wanted.get("done_ratio", issue["done_ratio"]))
    notes = wanted.get("notes", "")
    if before == after and not notes:
        return "", 204
    version = issue["lock_version"] + 1
    update("issues", issue_id, done_ratio=after, lock_version=version, updated_on=now())
    entry = {"journalized_type": "Issue", "journalized_id": issue_id, "user_id": g.user["id"]}
    journal = insert("journals", **entry, notes=notes, created_on=now())
    if before != after:
        change = {"prop_key": "done_ratio", "old_value": before, "value": after}
        insert("journal_details", journal_id=journal, property="attr", **change)
    _watch(issue)
    connection().commit()
    _notify(issue, journal=journal, before=before, after=after, notes=notes)
    return "", 204


def _watch(issue: Row) -> None:
    """Make the user a watcher of the issue, and its project one that they have lately used."""
    watcher = {"watchable_type": "Issue", "watchable_id": issue["id"], "user_id": g.user["id"]}
    query = (
        "SELECT id FROM watchers WHERE watchable_type = %s AND watchable_id = %s AND user_id = %s"
    )
    if not row(query, *watcher.values()):
        insert("watchers", **watcher)
    preferences = row("SELECT * FROM user_preferences WHERE user_id = %s", g.user["id"])
    others = yaml.safe_load(preferences["others"])
    earlier = others.get(":recently_used_project_ids", "").split(",")
    recent = dict.fromkeys(filter(None, [str(issue["project_id"]), *earlier]))
    others[":recently_used_project_ids"] = ",".join(list(recent)[:3])
    stored = yaml.safe_dump(others, explicit_start=True, sort_keys=False)
    update("user_preferences", preferences["id"], others=stored)


def _notify(issue: Row, **change: object) -> None:
    shown, editor = issue_pages.described(issue), accounts.full_name(g.user)
    files = issue_pages.attachments(issue["id"])
    text = render_template("issue_edit.txt", issue=shown, editor=editor, files=files, **change)
    project = row("SELECT * FROM projects WHERE id = %s", issue["project_id"])
    tracker = shown["tracker"]["name"]
    headers = {
        "From": f"{editor} <{mail.SENDER}>",
        "Subject": f"[{project['name']} - {tracker} #{issue['id']}] {issue['subject']}",
        "References": f"<redmine.issue-{issue['id']}@example.net>",
        "X-Redmine-Project": project["identifier"],
        "X-Redmine-Issue-Tracker": tracker,
        "X-Redmine-Issue-Id": str(issue["id"]),
        "X-Redmine-Issue-Author": row("SELECT * FROM users WHERE id = %s", issue["author_id"])[
            "login"
        ],
    }
    members = "SELECT user_id FROM members WHERE project_id = %s AND user_id != %s"
    for member in rows(members, project["id"], g.user["id"]):
        mail.send(member["user_id"], headers, text)
