"""Gitea: a forge for Git repositories, in Go, on SQLite."""

import base64

from benchmarks.census.subject import PASSWORD, Plant, Subject, Visitor

SCRIPT = """
    cat > $DATA/app.ini <<END
    I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
    WORK_PATH = $DATA
    [server]
    HTTP_ADDR = 127.0.0.1
    HTTP_PORT = $PORT
    ROOT_URL = http://127.0.0.1:$PORT/
    DISABLE_SSH = true
    OFFLINE_MODE = true
    [database]
    DB_TYPE = sqlite3
    PATH = $DATA/gitea.db
    [security]
    INSTALL_LOCK = true
    [cron.update_checker]
    ENABLED = false
    END
    GITEA="$PREFIX/bin/gitea -c $DATA/app.ini"
    $GITEA migrate
    $GITEA admin user create --admin --username ila --password $PASSWORD --email ila@app.example
    exec $GITEA web
"""
REPO = "/api/v1/repos/ila/teas"


def client(ask: Visitor) -> None:
    ask("GET /api/v1/user", 401)
    wanted = {"name": "ci", "scopes": ["all"]}
    made = ask("POST /api/v1/users/ila/tokens", 201, json=wanted, auth=("ila", PASSWORD)).json()
    ask.headers["Authorization"] = f"token {ask.secret(made['sha1'])}"
    ask("GET /api/v1/user")
    ask("POST /api/v1/user/repos", 201, json={"name": "teas"})
    label = ask(f"POST {REPO}/labels", 201, json={"name": "bug", "color": "#ff0000"}).json()
    for title in ("Too hot", "Too cold"):
        ask(f"POST {REPO}/issues", 201, json={"title": title, "labels": [label["id"]]})
    ask(f"POST {REPO}/issues/1/comments", 201, json={"body": "Wait."})
    ask(f"PATCH {REPO}/issues/2", 201, json={"state": "closed"})
    ask(f"GET {REPO}/issues?state=open")
    file = {"content": base64.b64encode(b"green").decode(), "message": "Add a tea"}
    commit = ask(f"POST {REPO}/contents/tea.txt", 201, json=file).json()["commit"]["sha"]
    ask(f"GET {REPO}/git/commits/{commit}")
    ask(f"GET {REPO}/issues/9", 404)


PLANTS = (
    Plant("PATCH", '"state":"closed"', '"state":"open"'),
    Plant("comments", r'"created_at":"20\d\d', '"created_at":"2019'),
    Plant("git/commits", '"additions":1', '"additions":2'),
)
SUBJECT = Subject("gitea", "conda", ("gitea",), SCRIPT, client, PLANTS, "GET /api/healthz")
