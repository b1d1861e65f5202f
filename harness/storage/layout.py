"""Convert between a `Cassette` and vcrpy's file layout, which docs/formats.md describes."""

import math
import re
from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

from harness.formats.coding import coding_of, unpack
from harness.model import cassette as model
from harness.model.cassette import CALL, Cassette, EffectId, Exchange, SecretShape, state_of
from harness.model.errors import InputError, nearest
from harness.model.http import TRAILER, Answer, Headers, Request, from_wire, to_wire
from harness.model.streams import is_plain
from harness.storage import message_parts
from harness.storage.message_parts import LayoutError, read_body, read_headers, text_or_binary

FORMAT = 5
_NAME_LISTS = ("secrets", "issued", "refused", "signed", "literal", "watched_state")
_ADDED = frozenset({"at", "specimens", "watched", "calls", "state"})  # by format 2
_SPECIMEN_KEYS = [field.name for field in fields(SecretShape) if field.name != "name"]
AMENDS = "amends"
_CHANGES, _LOSSY_CHANGES, _OUTPUT = "changes", "rows", "output"  # the content of a state
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def _mapping(data: Any, key: str, allowed: tuple[str, ...] = ()) -> dict[str, Any]:
    value = data.get(key) if isinstance(data, dict) else None
    if not isinstance(value, dict):
        raise LayoutError(f"`{key}` is missing or is not a mapping")
    for name in value if allowed else ():
        if name not in allowed:
            hint = nearest(str(name), allowed)[:-1]  # the caller ends the sentence
            raise LayoutError(f"unknown key `{name}` in `{key}`. {hint}")
    return value


def read_exchange(data: Any, shared: dict[str, Any]) -> Exchange:
    request = _mapping(data, "request", ("method", "uri", "headers", "body"))
    response = _mapping(data, "response")
    extra = shared | _mapping(data, "harness") if "harness" in data else shared
    origin, target = message_parts.split_uri(request.get("uri"))
    if "target" in extra:
        target = read_body(extra["target"]).decode("latin-1")
    headers = read_headers(request.get("headers"))
    if isinstance(order := extra.get("header_order"), list):
        headers = _interleave(headers, order)
    if not isinstance(request.get("method"), str):
        raise LayoutError("the request has no `method`")
    status = response.get("status", response.get("status_code"))
    reason = status.get("message") if isinstance(status, dict) else ""
    if "headers" not in response or not ("body" in response or "content" in response):
        raise LayoutError("the response lacks its `headers` or its `body`")
    fidelity = extra.get("fidelity", "bytes" if "body" in response else "decoded")
    if not isinstance(fidelity, str) or fidelity not in model.FIDELITIES:
        raise LayoutError(f"`fidelity` is none of {', '.join(model.FIDELITIES)}")
    return Exchange(
        message_parts.checked(
            Request(request["method"], target, headers, read_body(request.get("body")))
        ),
        Answer(
            message_parts.read_status(status.get("code") if isinstance(status, dict) else status),
            read_headers(response["headers"]),
            read_body(response.get("body", response.get("content"))),
            reason if isinstance(reason, str) else "",
        ),
        origin,
        str(extra.get("row", "")),
        fidelity,
        extra.get("headers") == "complete",
        **name_lists(extra),
        **(_additions(extra) if not _ADDED.isdisjoint(extra) else {}),
    )


def _specimen(name: str, kept: dict[str, Any]) -> SecretShape:
    values: dict[str, Any] = {k: int(v) if k == "length" else to_wire(v) for k, v in kept.items()}
    return SecretShape(name, **values)


def read_specimens(data: dict[str, Any]) -> tuple[SecretShape, ...]:
    return tuple(_specimen(name, kept) for name, kept in data.items())


def specimens_data(specimens: Sequence[SecretShape]) -> dict[str, Any]:
    def data(specimen: SecretShape) -> dict[str, Any]:
        kept = ((key, getattr(specimen, key)) for key in _SPECIMEN_KEYS)
        return {k: from_wire(v) if isinstance(v, str) else v for k, v in kept if v != ""}

    return {specimen.name: data(specimen) for specimen in specimens}


def _read_state(name: str, data: dict[str, Any]) -> Exchange:
    key = next((key for key in (_CHANGES, _LOSSY_CHANGES) if key in data), _OUTPUT)
    fidelity, more = model.LOSSY_ROWS if key == _LOSSY_CHANGES else "bytes", _additions(data)
    content = read_body(data[key])
    state = state_of(name, content, rows=key != _OUTPUT, at=more.get("at", 0), fidelity=fidelity)
    return replace(state, specimens=more.get("specimens", ()), **name_lists(data))


def _state_key(state: Exchange) -> str:
    if not state.has_rows:
        return _OUTPUT
    return _LOSSY_CHANGES if state.fidelity == model.LOSSY_ROWS else _CHANGES


def _state_data(state: Exchange) -> dict[str, Any]:
    lists = {key: list(getattr(state, key)) for key in _NAME_LISTS if getattr(state, key)}
    return _additions_data(state) | lists | {_state_key(state): text_or_binary(state.answer.body)}


def amendment_data(step: int, effect: Exchange) -> dict[str, Any]:
    """Return the entry that adds a late effect to a step which is already written."""
    data = _effects_data([effect], ()) if effect.is_call else _effects_data((), [effect])
    return {AMENDS: step, **data}


def _effects_data(calls: Sequence[Exchange], state: Sequence[Exchange]) -> dict[str, Any]:
    data = {
        "calls": [{"to": call.about.name, **exchange_data(call)} for call in calls if call.about],
        "state": {each.about.name: _state_data(each) for each in state if each.about},
    }
    return {key: value for key, value in data.items() if value}


def _amend(exchanges: list[Exchange], data: dict[str, Any]) -> None:
    more, step = _additions(data), str(data[AMENDS])
    if not (step.isdigit() and 0 < int(step) <= len(exchanges)):
        raise LayoutError("`amends` names no earlier step")
    was = exchanges[int(step) - 1]
    state = {each.about: each for each in was.state}
    for later in more["state"]:
        # It replaces an earlier reading, which was the first to show the secrets that it issued.
        first = state.get(later.about, later)
        state[later.about] = replace(
            later,
            issued=tuple(dict.fromkeys(first.issued + later.issued)),
            specimens=tuple(dict.fromkeys(first.specimens + later.specimens)),
        )
    calls = was.calls + more["calls"]
    exchanges[int(step) - 1] = replace(was, calls=calls, state=tuple(state.values()))


def _additions(extra: dict[str, Any]) -> dict[str, Any]:
    """Read the keys that format 2 added."""
    found: dict[str, Any] = {}
    try:
        if "at" in extra:
            at = datetime.fromisoformat(extra["at"])
            found["at"] = at.replace(tzinfo=at.tzinfo or UTC).timestamp()
            found["took"] = int(extra.get("took_ms", 0)) / 1000
        if "specimens" in extra:
            found["specimens"] = read_specimens(extra["specimens"])
        found["watched"] = tuple((k, str(v)) for k, v in extra.get("watched", {}).items())
        found["calls"] = tuple(
            replace(read_exchange(call, {}), about=EffectId(CALL, call["to"]))
            for call in extra.get("calls", ())
        )
        found["state"] = tuple(_read_state(*each) for each in extra.get("state", {}).items())
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
        raise LayoutError("a key under `harness` is not as it was recorded") from None
    return found


def _additions_data(exchange: Exchange) -> dict[str, Any]:
    data: dict[str, Any] = {}
    if exchange.at:
        data["at"] = datetime.fromtimestamp(exchange.at, UTC).isoformat(timespec="milliseconds")
        data["took_ms"] = math.ceil(round(exchange.took * 1000, 3))
    data |= {"specimens": specimens_data(exchange.specimens)} if exchange.specimens else {}
    data |= {"watched": dict(exchange.watched)} if exchange.watched else {}
    has_effects = exchange.calls or exchange.state
    return data | _effects_data(exchange.calls, exchange.state) if has_effects else data


def name_lists(extra: dict[str, Any]) -> dict[str, Any]:
    lists = {key: extra[key] for key in _NAME_LISTS if key in extra}
    if not all(isinstance(names, list) for names in lists.values()):
        raise LayoutError(f"each of {', '.join(_NAME_LISTS)} must be a list of names")
    return {key: tuple(map(str, names)) for key, names in lists.items()}


def _interleave(headers: Headers, order: list[Any]) -> Headers:
    if sorted(map(str, order)) != sorted(name for name, _ in headers):
        raise LayoutError("`header_order` does not list the request's headers")
    left = list(headers)
    return tuple(left.pop([key for key, _ in left].index(name)) for name in order)


def read_cassette(data: Any, name: str) -> Cassette:
    if data is None:
        raise InputError(f"{name}: the file is empty. Record it again, or delete it.")
    if not isinstance(data, dict) or "interactions" not in data:
        raise InputError(
            f"{name}: not a cassette (it has no `interactions`). Convert it with "
            "`harness import`, or move it out of the cassette folder."
        )
    if data.get("version") is None:
        raise InputError(
            f"{name}: the closing `version: 1` is missing, so the file is truncated. "
            "Restore it from version control, or record it again."
        )
    own_keys = data.get("harness") or {}
    if not isinstance(own_keys, dict) or not isinstance(own_keys.get("source", {}), dict):
        raise InputError(f"{name}: `harness` and its `source` must be mappings. Mend them.")
    versions = (("version", data["version"], 1), ("format", own_keys.get("format", 1), FORMAT))
    for key, found, newest in versions:
        if str(found) not in map(str, range(1, newest + 1)):
            raise InputError(f"{name}: {key} {found} is unknown here. Upgrade pytest-oracle.")
    if not isinstance(data["interactions"], list) or not data["interactions"]:
        raise InputError(f"{name}: the cassette is empty. Record it again, or delete it.")
    shared = {key: own_keys[key] for key in ("fidelity", "headers") if key in own_keys}
    exchanges: list[Exchange] = []
    for step, interaction in enumerate(data["interactions"], 1):
        try:
            if isinstance(interaction, dict) and AMENDS in interaction:
                _amend(exchanges, interaction)
            else:
                exchanges.append(read_exchange(interaction, shared))
        except LayoutError as error:
            where = f"{name}, step {step}"
            raise InputError(f"{where}: {error}. Mend it, or record it again.") from None
    source = {str(key): str(value) for key, value in own_keys.get("source", {}).items()}
    return Cassette(name, tuple(exchanges), str(own_keys.get("about") or ""), source)


def format_for(cassette: Cassette) -> int:
    """Return the oldest format that holds a cassette, so that a revision changes few lines."""
    exchanges = cassette.exchanges
    if any(_needs_format_5(x) for each in exchanges for x in (each, *each.calls, *each.state)):
        return 5
    if any(map(_needs_format_4, exchanges)):
        return 4
    if any(map(_needs_format_3, exchanges)):
        return 3
    return 2 if any(each.secrets or each.at or each.watched for each in exchanges) else 1


def _needs_format_5(exchange: Exchange) -> bool:
    bodies = (exchange.request.body, exchange.answer.body) if exchange.secrets else ()
    return not is_plain(exchange.request) or any(b":hex}" in body for body in bodies)


def _needs_format_4(exchange: Exchange) -> bool:
    exact = (state.specimens or _state_key(state) == _CHANGES for state in exchange.state)
    return bool(exchange.watched_state) or any(exact)


def _needs_format_3(exchange: Exchange) -> bool:
    headers = (*exchange.request.headers, *exchange.answer.headers)
    has_trailers = any(name.startswith(TRAILER) for name, _ in headers)
    return has_trailers or exchange.fidelity in (model.CUT, model.DIGEST, model.REFORMATTED)


def _headers_data(headers: Headers) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for name, value in headers:
        grouped.setdefault(name, []).append(value)
    return grouped


def _unpacked(exchange: Exchange) -> Exchange:
    """Decompress a body, for reviewers and since vcrpy plays it as it is stored."""
    coding = coding_of(exchange.answer.headers)
    content = unpack(exchange.answer.body, coding) if coding else None
    if content is None or unpack(content, coding) is not None:  # it would pass for packed
        return exchange
    return replace(exchange, answer=replace(exchange.answer, body=content), fidelity="decoded")


def exchange_data(exchange: Exchange) -> dict[str, Any]:
    exchange = _unpacked(exchange)
    request, answer = exchange.request, exchange.answer
    extra: dict[str, Any] = {}
    if exchange.row:
        plain = re.fullmatch(r"0|[1-9][0-9]{0,15}", exchange.row)
        extra["row"] = int(exchange.row) if plain else exchange.row
    extra["fidelity"] = exchange.fidelity
    if exchange.complete:
        extra["headers"] = "complete"
    extra |= {key: list(getattr(exchange, key)) for key in _NAME_LISTS if getattr(exchange, key)}
    extra |= _additions_data(exchange)
    raw_target = request.target.encode("latin-1")
    target = text_or_binary(raw_target)
    if isinstance(target, bytes) or not target.startswith("/"):
        extra["target"] = target
        target = "/" + raw_target.decode(errors="replace").removeprefix("/")
    headers = _headers_data(request.headers)
    if len(headers) < len(request.headers) and read_headers(headers) != request.headers:
        extra["header_order"] = [name for name, _ in request.headers]
    reason = answer.reason or _PHRASES.get(answer.status, "")
    return {
        "request": {
            "method": request.method,
            "uri": exchange.origin + target,
            "headers": headers,
            "body": text_or_binary(request.body) or None,
        },
        "response": {
            "status": {"code": answer.status, "message": reason},
            "headers": _answer_headers_data(answer),
            "body": {"string": text_or_binary(answer.body)},
        },
        "harness": extra,
    }


def _answer_headers_data(answer: Answer) -> dict[str, list[str]]:
    """Group headers under one spelling each, which keeps repeated values in order."""
    spellings: dict[str, str] = {}
    grouped: dict[str, list[str]] = {}
    for name, value in answer.headers:
        grouped.setdefault(spellings.setdefault(name.lower(), name), []).append(value)
    if answer.body and (name := spellings.get("content-length", "")):
        # Redaction and decoding change the length, and vcrpy's clients check it.
        grouped[name] = [str(len(answer.body))] * len(grouped[name])
    return grouped
