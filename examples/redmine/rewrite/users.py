"""Serve PUT /users/ID.json, with which an administrator sets a password."""

import secrets

from flask import Blueprint, abort, g, render_template, request

from . import accounts, mail
from .database import now, row, rows, update

blueprint = Blueprint("users", __name__)


@blueprint.put("/users/<int:user_id>.json")
def update_user(user_id: int) -> tuple[str, int]:
    if not g.user.get("admin"):
        accounts.refuse()
    if not row("SELECT id FROM users WHERE id = %s AND type = 'User'", user_id):
        abort(404)
    salt = secrets.token_hex(16)
    hashed = accounts.password_hash(salt, request.get_json()["user"]["password"])
    times = {"passwd_changed_on": now(), "updated_on": now()}
    update("users", user_id, salt=salt, hashed_password=hashed, **times)
    logins = "action IN ('recovery', 'autologin', 'session')"
    rows(f"DELETE FROM tokens WHERE user_id = %s AND {logins}", user_id)
    headers = {
        "From": f"Redmine <{mail.SENDER}>",
        "Subject": "[Redmine] Security notification",
        "X-Redmine-Url": "http://localhost:3000/my/password",
    }
    mail.send(user_id, headers, render_template("new_password.txt", now=now()))
    return "", 204
