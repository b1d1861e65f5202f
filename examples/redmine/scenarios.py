"""Use Redmine as its users do, through the recorder: `python scenarios.py RECORDER_URL`."""

import html
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import requests

PASSWORD = os.environ["REDMINE_PASSWORD"]


class User:
    """Acts as one person in one scenario, with a browser's cookies."""

    def __init__(self, base: str, scenario: str) -> None:
        self._base, self._session, self.page = base, requests.Session(), ""
        self._session.headers["X-Harness-Scenario"] = scenario

    def send(self, line: str, expect: int = 200, **options: object) -> requests.Response:
        method, target = line.split()
        answer = self._session.request(method, self._base + target, **options)  # type: ignore[arg-type]
        if "auth" in options:  # an API client keeps no cookies
            self._session.cookies.clear()
        if answer.status_code != expect:
            sys.exit(f"{line} gave {answer.status_code}, not {expect}.")
        self.page = answer.text
        return answer

    def submit(self, target: str, fields: dict[str, str]) -> None:
        """Send a form of the current page, and follow the redirect."""
        token = re.findall(r'name="authenticity_token" value="([^"]+)"', self.page)[0]
        self.send(f"POST {target}", data={"authenticity_token": html.unescape(token)} | fields)

    def log_in(self, name: str, password: str = PASSWORD) -> None:
        self.send("GET /login")
        self.submit("/login", {"username": name, "password": password})
        if "Logged in as" not in self.page:
            sys.exit(f"{name} cannot log in.")


def by_form(ann: User) -> None:
    ann.log_in("ann")
    ann.send("GET /projects/garden/issues/new")
    ann.submit("/projects/garden/issues", {"issue[subject]": "Water the figs"})
    ann.submit("/issues/1", {"_method": "patch", "issue[status_id]": "2"})


def by_api(client: User) -> None:
    ann, eve = {"auth": ("ann", PASSWORD)}, {"auth": ("eve", PASSWORD)}
    binary = {"Content-Type": "application/octet-stream"}
    plan = {"data": b"figs, then roses\n", "headers": binary}
    upload = client.send("POST /uploads.json?filename=plan.txt", 201, **plan, **ann).json()[
        "upload"
    ]
    issue = {"project_id": 1, "subject": "Prune the roses", "uploads": [{"token": upload["token"]}]}
    client.send("POST /issues.json", 201, json={"issue": issue}, **ann)
    client.send(
        "PUT /issues/1.json", 204, json={"issue": {"done_ratio": 50, "notes": "Soon."}}, **ann
    )
    client.send("GET /issues/1.json?include=attachments,journals", **ann)
    client.send("GET /attachments/download/1/plan.txt", 200, **ann)
    client.send("GET /issues/1.json", 403, **eve)
    client.send("GET /issues/2.json", 404, **ann)
    client.send("GET /issue_statuses.json", **ann)
    client.log_in("bob")
    client.send("GET /issues/1")


def new_password(client: User) -> None:
    user = {"password": PASSWORD[::-1]}
    client.send("PUT /users/6.json", 204, json={"user": user}, auth=("ada", PASSWORD))
    client.log_in("bob", user["password"])


def lost_password(bob: User) -> None:
    bob.send("GET /account/lost_password")
    bob.submit("/account/lost_password", {"mail": "bob@example.com"})
    bob.send(f"GET {link_in_mail('/account/lost_password')}")
    new = PASSWORD[::-1]
    bob.submit("/account/lost_password", {"new_password": new, "new_password_confirmation": new})
    bob.log_in("bob", new)


def link_in_mail(path: str) -> str:
    """Wait for a mail with this link, in the folder where the recorder shows the oracle's mail."""
    for _ in range(100):
        for mail in Path(tempfile.gettempdir()).glob("oracle-mail-*/*.txt"):
            if found := re.search(rf"{path}\?\S+", mail.read_text()):
                return found[0]
        time.sleep(0.1)
    sys.exit("No mail came.")


if __name__ == "__main__":
    for scenario in (by_form, by_api, new_password, lost_password):
        scenario(User(sys.argv[1], scenario.__name__))
