"""Serve four of Redmine's API routes with Flask, on Redmine's own database."""

import hashlib
import time
import uuid

from flask import Flask, Response, g
from werkzeug.exceptions import HTTPException

from . import accounts, database, issue_pages, issue_updates, statuses, users

app = Flask(__name__)
app.json.sort_keys = app.json.ensure_ascii = False  # type: ignore[attr-defined]
app.before_request(lambda: setattr(g, "started", time.monotonic()))
app.before_request(accounts.identify)
app.teardown_request(database.close)
for routes in (statuses, issue_pages, issue_updates, users):
    app.register_blueprint(routes.blueprint)

RAILS_HEADERS = {
    "X-Frame-Options": "SAMEORIGIN",
    "X-XSS-Protection": "1; mode=block",
    "X-Content-Type-Options": "nosniff",
    "X-Download-Options": "noopen",
    "X-Permitted-Cross-Domain-Policies": "none",
    "Referrer-Policy": "strict-origin-when-cross-origin",
    "Cache-Control": "no-cache",
}


@app.errorhandler(HTTPException)
def refuse(error: HTTPException) -> Response:
    """Answer with a status alone, as Redmine's API does."""
    answer = Response(status=error.code, content_type="application/json")
    if error.code == 401:
        answer.headers["WWW-Authenticate"] = 'Basic realm="Redmine API"'
    return answer


@app.after_request
def finish_as_rails_does(answer: Response) -> Response:
    answer.headers.update(RAILS_HEADERS)
    if answer.status_code == 204:
        del answer.headers["Content-Type"]
    if answer.data:
        answer.data = answer.data.removesuffix(b"\n")
        answer.content_type = "application/json; charset=utf-8"
    if answer.status_code == 200:
        answer.set_etag(hashlib.sha256(answer.data).hexdigest()[:32], weak=True)
        answer.headers["Cache-Control"] = "max-age=0, private, must-revalidate"
    answer.headers["X-Request-Id"] = str(uuid.uuid4())
    answer.headers["X-Runtime"] = f"{time.monotonic() - g.started:.6f}"
    return answer
