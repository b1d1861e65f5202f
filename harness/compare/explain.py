"""Naming what differs between two answers, so that like differences can be counted as one."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from harness.compare.bindings import names_id
from harness.compare.jsondiff import explain_json
from harness.compare.judge import BODY, Divergence, Reading
from harness.compare.placeholders import scrub
from harness.compare.spans import root
from harness.formats.json_values import parse
from harness.model.http import Request
from harness.model.results import Difference
from harness.model.visible import brief, code, printable

# These say nothing about the service's state, so what comes after them stands on its own.
COSMETIC = frozenset({"header", "format", "notation", "type", "extra", "missing", "coding"})
_CACHED = 2000  # bytes: one wrong line repeats the same small mismatch many times


def is_cosmetic(difference: Difference, ids_bound: bool) -> bool:
    if difference["kind"] == "type" and names_id(difference["path"].rpartition(".")[2]):
        return ids_bound or difference["oracle"].strip('"') == difference["replica"].strip('"')
    return difference["kind"] in COSMETIC


def without_secrets(divergence: Divergence, secrets: Mapping[str, str]) -> Divergence:
    oracle, replica = (
        replace(side, parts={name: scrub(text, secrets) for name, text in side.parts.items()})
        for side in (divergence.oracle, divergence.replica)
    )
    return Divergence(oracle, replica, divergence.adjusted)


def explain(request: Request, divergence: Divergence) -> tuple[list[Difference], list[Difference]]:
    """The differences that count as causes, and all of them."""
    oracle, replica = divergence.oracle, divergence.replica
    route = brief(request.route)
    details = _body(route, oracle.parts[BODY], replica.parts[BODY]) + _headers(oracle, replica)
    if replica.undecodable:
        title = "the body is not packed as its `Content-Encoding` says"
        details.insert(0, Difference(key="coding", kind="coding", title=title))
    if oracle.status != replica.status:
        # Another status is another answer altogether: its body and headers are only details.
        same_body = oracle.parts[BODY] == replica.parts[BODY]
        key = f"status {oracle.status}/{replica.status}" + ("" if same_body else f" {route}")
        gist = _gist(replica) if oracle.status < 400 and not same_body else ""
        title = f"the status is {replica.status}{gist}, the oracle sends {oracle.status}"
        if not same_body:
            title += f"{_gist(oracle)} on {code(route)}"
        if len(details) == 1 and "path" in details[0]:
            title += f"; {details[0]['title']}"
        status = Difference(key=key, kind="status", title=title)
        return [status], [status, *details]
    if not details:
        title = "the answers differ only inside a secret"
        details = [Difference(key="secret", kind="value", title=title)]
    causes: dict[str, Difference] = {}
    for difference in details:
        causes.setdefault(difference["key"], difference)
    return list(causes.values()), details


def _gist(reading: Reading) -> str:
    """The words in which an error says what it is."""
    body = parse(reading.parts[BODY][:_CACHED].encode("latin-1")) if reading.status >= 400 else None
    texts = [v for v in body.values() if isinstance(v, str)] if isinstance(body, dict) else []
    return f" ({code(printable(' '.join(texts[:2])[:60]))})" if texts else ""


def header_name(part: str, *sides: Reading) -> str:
    names = (name for side in sides for name, _ in side.answer.headers)
    return next((name for name in names if name.lower() == part), part)


def _headers(oracle: Reading, replica: Reading) -> list[Difference]:
    found = []
    for part in oracle.parts | replica.parts:
        a, b = oracle.parts.get(part), replica.parts.get(part)
        if part == BODY or a == b:
            continue
        name = f"header {code(brief(header_name(part, oracle, replica)))}"
        if b is None:
            how, title = "missing", f"{name} is missing, the oracle sends {code(brief(a or ''))}"
        elif a is None:
            how, title = "extra", f"{name} is extra, the oracle does not send it"
        else:
            how, title = "value", f"{name} is {code(brief(b))}, the oracle sends {code(brief(a))}"
        found.append(Difference(key=f"header {brief(part)} {how}", kind="header", title=title))
    return found


def _body(route: str, oracle: str, replica: str) -> list[Difference]:
    if oracle == replica:
        return []
    small = len(oracle) + len(replica) < _CACHED
    as_json = _cached_json if small else explain_json
    found = as_json(oracle.encode("latin-1"), replica.encode("latin-1"))
    if found:
        return list(found)
    if oracle.rstrip("\r\n") == replica.rstrip("\r\n"):
        key, title = "format final newline", "the final newline differs"
    elif oracle.replace("\r\n", "\n") == replica.replace("\r\n", "\n"):
        key, title = "format line ends", "the line ends differ (CRLF against LF)"
    elif not replica or not oracle:
        who = "the oracle sends one" if oracle else "the oracle's is empty"
        key, title = f"body {route}", f"{code(route)} has {'no' if oracle else 'a'} body, {who}"
    elif oracle[0] in "[{" and root(oracle) and not root(replica):
        key, title = "body not JSON", f"the body is not JSON: it is {code(brief(replica, 40))}"
    else:
        key, title = f"body {route}", f"the body's bytes differ on {code(route)}"
    return [Difference(key=key, kind=key.partition(" ")[0], title=title)]


_cached_json = lru_cache(maxsize=1024)(explain_json)
