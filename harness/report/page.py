"""Render index.html: one file that works offline, and without scripts."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from harness.model.cassette import FIDELITIES
from harness.report import overview, sentences, shadow
from harness.report.data import Report, sides
from harness.report.severity import SEVERITIES

_FOLDER = Path(__file__).with_name("templates")


def _with_code(title: str) -> Markup:
    pieces = title.split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if index % 2 else escape(piece)
        for index, piece in enumerate(pieces)
    )


@cache
def template() -> Template:
    """Return the page's template, cached on disk: compiling takes longer than a small gate."""
    try:
        return _compiled(FileSystemBytecodeCache())
    except (OSError, RuntimeError):  # a temporary folder that is full, read-only or not ours
        return _compiled(None)


def _compiled(kept: FileSystemBytecodeCache | None) -> Template:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,
        bytecode_cache=kept,
    )
    environment.filters["code"] = _with_code
    environment.filters["n"] = "{:,}".format
    return environment.get_template("index.html")


def render(report: Report) -> str:
    script = (_FOLDER / "page.js").read_text("utf-8")
    return template().render(
        r=report,
        words=sentences,
        shadow=shadow,
        overview=overview,
        links=overview.links_by_route(report),
        sides=sides(report["kind"]),
        fidelities=FIDELITIES,
        harms=SEVERITIES,
        style=Markup((_FOLDER / "page.css").read_text("utf-8")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
