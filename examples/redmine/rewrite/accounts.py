"""Tell who is asking, and what they may do."""

import hashlib
import hmac
from datetime import timedelta

from flask import abort, g, request

from .database import Row, now, row, rows, update


def password_hash(salt: str, password: str) -> str:
    inner = hashlib.sha1(password.encode()).hexdigest()
    return hashlib.sha1((salt + inner).encode()).hexdigest()


def identify() -> None:
    """Set `g.user` from HTTP Basic credentials. It is empty for a visitor."""
    g.user, given = {}, request.authorization
    if not given or given.type != "basic":
        return
    user = row("SELECT * FROM users WHERE login = %s AND status = 1", given.username)
    if user and hmac.compare_digest(
        user["hashed_password"], password_hash(user["salt"], given.password or "")
    ):
        g.user = user
        if not user["last_login_on"] or user["last_login_on"] < now() - timedelta(minutes=1):
            update("users", user["id"], last_login_on=now())


def refuse() -> None:
    abort(403 if g.user else 401)


def require(permission: str, project_id: int) -> None:
    """Refuse the request unless one of the user's roles in the project has the permission."""
    roles = rows(
        """SELECT permissions FROM roles
           JOIN member_roles ON role_id = roles.id JOIN members ON members.id = member_id
           WHERE user_id = %s AND project_id = %s""",
        g.user.get("id"),
        project_id,
    )
    if not (g.user.get("admin") or any(f":{permission}\n" in r["permissions"] for r in roles)):
        refuse()


def full_name(user: Row) -> str:
    return f"{user['firstname']} {user['lastname']}"
