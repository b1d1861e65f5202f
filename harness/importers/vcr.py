"""Cassettes of vcrpy and of Ruby's VCR."""

from dataclasses import replace
from typing import Any

from harness.formats.coding import coding_of, unpack
from harness.importers.source import Run, Source
from harness.model.errors import InputError
from harness.model.stepwise import finish
from harness.store import layout


def read(document: Any, source: Source) -> list[Run]:
    ruby = isinstance(document, dict) and isinstance(document.get("http_interactions"), list)
    if ruby:
        if "recorded_with" not in document:
            raise InputError(
                f"{source.name}: `recorded_with` is missing, so it is truncated. Restore it."
            )
        document = {
            "version": 1,
            "interactions": list(map(_from_ruby, document["http_interactions"])),
        }
    elif not isinstance(document, dict) or "interactions" not in document:
        raise InputError(
            f"{source.name}: neither a vcrpy or VCR cassette, a HAR "
            "nor a JSON Lines log (one object "
            "a line). For a cassette from before vcrpy 1.0, run `python -m vcr.migration`."
        )
    cassette = finish(layout.reading(document, source.name))
    exchanges = []
    for exchange in cassette.exchanges:
        if (
            unpack(exchange.answer.body, coding_of(exchange.answer.headers)) is None
            and not exchange.complete
        ):
            source.remarks[
                "kept decoded under a Content-Encoding header; the content is compared"
            ] += 1
            exchanges.append(replace(exchange, fidelity="decoded"))
        else:
            exchanges.append(exchange)
    origin = dict(cassette.source) or {"tool": "Ruby VCR" if ruby else "vcrpy"}
    return [Run(about=cassette.about, source=origin, exchanges=exchanges)]


def _from_ruby(interaction: Any) -> Any:
    request = interaction.get("request") if isinstance(interaction, dict) else None
    if not isinstance(request, dict) or not isinstance(request.get("method"), str):
        return interaction
    return {**interaction, "request": {**request, "method": request["method"].lstrip(":").upper()}}
