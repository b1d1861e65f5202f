"""Collect what the HTML page shows beside the causes: links from routes, and acceptances."""

from dataclasses import dataclass

from harness.model.account import Outcome
from harness.report import sentences
from harness.report.data import Cause, Report

CAUSES, CONSEQUENCES, ERRORS = 500, 200, 20  # that have a card
OUTCOMES = {
    Outcome.MATCHED: "Matched",
    Outcome.BY_RULE: "Matched by a rule",
    Outcome.ACCEPTED: "Accepted",
    Outcome.DIFFERING: "Differing",
    Outcome.NOT_CHECKED: "Not checked",
}
KINDS = {"answer": "Answers", "call": "Calls to other services", "state": "Stored state"}
KINDS |= {"request": "Live requests"}


@dataclass(frozen=True)
class Link:
    anchor: str
    text: str
    title: str


def outcomes(report: Report) -> dict[Outcome, str]:
    """Return the headings of the account's columns."""
    old = {Outcome.BY_FALLBACK: "From the old service"} if "migration" in report else {}
    return OUTCOMES | old


def links_by_route(report: Report) -> dict[str, list[Link]]:
    """Return the links to each route's errors and causes."""
    links: dict[str, list[Link]] = {}
    by_name = {scenario["name"]: scenario["error"] for scenario in report["scenarios"]}
    for number, (error, cassettes) in enumerate(sentences.errors(report)[:ERRORS], 1):
        errors = filter(None, map(by_name.get, cassettes))
        for route in {each["route"] for each in errors if "route" in each}:
            links.setdefault(route, []).append(Link(f"error-{number}", "error", error["message"]))
    later = enumerate(report["consequences"][:CONSEQUENCES], len(report["causes"]) + 1)
    for number, cause in (*enumerate(report["causes"][:CAUSES], 1), *later):
        link = Link(f"cause-{cause['id']}", str(number), cause["title"])
        for route in cause.get("routes", ()):
            links.setdefault(route, []).append(link)
    return links


def searched_words(report: Report, cause: Cause) -> str:
    """Return what a search finds a cause by, beside its routes: its fields and its values."""
    examples = [report["examples"][key] for key in cause["keys"]]
    titles = (cause["title"], *cause["also"])
    recorded = (text for title in titles for text in title.split("`")[1::2])
    paths = (example.get("path", "") for example in examples)
    return " ".join(dict.fromkeys([cause["id"], cause["title"], *recorded, *paths]))


def accepted_places(report: Report) -> dict[str, list[str]]:
    """Return where each acceptance was needed, by its reason."""
    places: dict[str, dict[str, None]] = {}
    for scenario in report["scenarios"]:
        for entry in scenario.get("account", ()):
            if entry["outcome"] == Outcome.ACCEPTED:
                rule = report["allowances"].get(entry["reason"])
                reason = f"{rule['reason']} ({entry['reason']})" if rule else entry["reason"]
                own = (f"{entry['route']} in {scenario['name']}, step {n}" for n in entry["steps"])
                places.setdefault(reason, {}).update(dict.fromkeys(own))
    return {reason: list(own) for reason, own in places.items()}
