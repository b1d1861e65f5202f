"""Indent one-line JSON or XML for a report. No token is changed."""

import re
from functools import lru_cache

from harness.formats import tree
from harness.formats.xml import Xml

_LONG = 60  # characters; a shorter line reads well as it is
_LARGEST = 300_000
_DEEPEST = 40
_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|\[\s*+\]|\{\s*+\}|[\[\]{},:]|[^\s"\[\]{},:]++')
_XML_LINE = re.compile(r"<[^<>/!?][^<>]*+(?<!/)>[^<]*+</[^<>]*+>|<[^<>]*+>|[^<]++|<")


def indented(text: str) -> str | None:
    """Indent long JSON or XML that stands on one line. Return None for any other text."""
    if not _LONG < len(text) < _LARGEST or text.strip().count("\n") > text.startswith("<?"):
        return None
    return indent(text)


@lru_cache(maxsize=4)  # each card of one answer starts from the same recorded text
def indent(text: str) -> str | None:
    """Indent JSON or XML of any length. Return None for any other text."""
    if text.lstrip()[:1] in "[{" and tree.read_json(text):
        return _json(text)
    return _xml(text) if text.lstrip()[:1] == "<" and Xml().read(text) else None


def _line_at(depth: int) -> str:
    return "\n" + "  " * min(depth, _DEEPEST)


def _json(text: str) -> str:
    out, depth = [], 0
    for token in _JSON_TOKEN.findall(text):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        before = _line_at(depth) if token in ("]", "}") else ""
        after = _line_at(depth) if token in ("[", "{", ",") else " " * (token == ":")
        out += [before, token, after]
    return "".join(out) + "\n"


def _xml(text: str) -> str:
    out, depth = [], 0
    for token in filter(str.strip, _XML_LINE.findall(text)):
        depth -= token.startswith("</")
        out += [_line_at(depth), token]
        is_tag = token.startswith("<") and token[1:2] not in "/!?"
        depth += is_tag and "</" not in token and not token.endswith("/>")
    return "".join(out).lstrip("\n") + "\n"
