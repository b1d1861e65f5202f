"""Render the specification of `harness spec` as a Markdown page."""

from collections import Counter

from harness.model.visible import code
from harness.report.data import Spec


def _prose(text: str) -> str:
    """Escape HTML in the author's Markdown, outside its code spans."""
    pieces = text.split("`")
    pieces[::2] = [piece.replace("<", "&lt;") for piece in pieces[::2]]
    return "`".join(pieces) if len(pieces) % 2 else text.replace("<", "&lt;")


def render(spec: Spec) -> str:
    totals = Counter(rule["confidence"] for rule in spec["rules"])
    lines = [
        f"# {_prose(spec['title'])}",
        "",
        "Written by `harness spec`; edit the rules file, not this page.",
        "",
        f"{totals['confirmed']} rules are *confirmed* (seen in two or more independent scenarios), "
        f"{totals['probable']} *probable* (in one) and {totals['assumed']} *assumed* (in none). "
        f"No rule cites {spec['uncited']} of the {spec['exchanges']} recorded exchanges.",
    ]
    section = None
    for rule in spec["rules"]:
        if rule["section"] != section:
            section = rule["section"]
            lines += ["", f"## {_prose(section)}", ""] if section else [""]
        lines.append(f"- **{rule['id']}** (*{rule['confidence']}*). {_prose(rule['statement'])}")
        if rule["evidence"]:
            lines.append(f"  - {', '.join(map(code, rule['evidence']))}")
    return "\n".join(lines) + "\n"
