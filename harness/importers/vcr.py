"""Read the cassettes of vcrpy and of Ruby's VCR."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from harness.formats.coding import coding_of, unpack
from harness.importers import vcr_bodies
from harness.importers.bodies import DECODED, LOST_REQUEST, with_login
from harness.importers.source import Run, Source, reading_entry
from harness.model.errors import InputError
from harness.model.http import header
from harness.storage import layout
from harness.storage.message_parts import read_headers
from harness.storage.yaml_data import Tagged

_REBUILT = (
    "a request's body was kept as a mapping, not as bytes. It is sent as JSON (as a form, if its "
    "Content-Type says so), with its keys in the file's order"
)


def is_one(document: Any) -> bool:
    is_ruby = isinstance(document.get("http_interactions"), list)
    return is_ruby or ("interactions" in document and "consumer" not in document)


def read(document: Any, source: Source) -> list[Run]:
    ruby = "interactions" not in document
    if ruby:
        if "recorded_with" not in document:
            raise InputError(
                f"{source.name}: `recorded_with` is missing, so it is truncated. Restore it."
            )
        document = {
            "version": 1,
            "interactions": list(map(_from_ruby, document["http_interactions"])),
        }
    if isinstance(steps := document["interactions"], list) and steps:
        document["interactions"] = list(_usable(steps, source))
        if not document["interactions"]:
            return []
    cassette = layout.read_cassette(document, source.name)
    exchanges = []
    for exchange in cassette.exchanges:
        answer = exchange.answer
        if not exchange.complete and unpack(answer.body, coding_of(answer.headers)) is None:
            source.note(DECODED)
            exchange = replace(exchange, fidelity="decoded")
        exchanges.append(exchange)
    origin = dict(cassette.source) or {"tool": "Ruby VCR" if ruby else "vcrpy"}
    return [Run(about=cassette.about, source=origin, exchanges=exchanges)]


def _usable(steps: list[Any], source: Source) -> Iterator[Any]:
    """Yield the interactions that can be sent again, with what their requests lack."""
    for number, step in enumerate(steps, 1):
        with reading_entry(source, f"interaction {number}"):
            if layout.AMENDS in step:
                yield step
            elif _mend(step, source):
                request, headers = step["request"], layout.read_exchange(step, {}).request.headers
                if (whole := with_login(headers, request["uri"])) != headers:
                    request["headers"] = list(map(list, whole))
                yield step


def _mend(step: Any, source: Source) -> bool:
    """Give its request a body of bytes. False if they are lost."""
    request = step.get("request") if isinstance(step, dict) else None
    body = request.get("body") if isinstance(request, dict) else None
    if request and isinstance(body, Tagged):
        request["body"] = vcr_bodies.content_of(body)
    elif request and vcr_bodies.is_rebuilt(body):
        headers = read_headers(request.get("headers"))
        content_type = header(headers, "content-type")
        request["body"] = vcr_bodies.rebuilt(body, content_type)
        if not content_type:
            request["headers"] = [*map(list, headers), ["Content-Type", vcr_bodies.JSON]]
        source.remarks.update([_REBUILT] * (request["body"] is not None))
    else:
        return True
    source.remarks.update([LOST_REQUEST] * (request["body"] is None))
    return request["body"] is not None


def _from_ruby(interaction: Any) -> Any:
    request = interaction.get("request") if isinstance(interaction, dict) else None
    if not isinstance(request, dict) or not isinstance(request.get("method"), str):
        return interaction
    return {**interaction, "request": {**request, "method": request["method"].lstrip(":").upper()}}
