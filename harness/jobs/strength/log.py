"""Write probe's experiment log: a row for each exchange, as `harness import` reads it."""

import base64
import json
import time
from pathlib import Path
from typing import Any

from harness.formats.coding import content_of
from harness.formats.plain import is_text
from harness.importers.jsonl import FORMAT
from harness.jobs.strength.probing import Outcome
from harness.jobs.strength.program import Program
from harness.model.cassette import Cassette, Exchange
from harness.model.http import Answer, from_wire
from harness.model.visible import brief
from harness.storage.files import append

FILE = "experiments.jsonl"


def conclusion(outcome: Outcome) -> str:
    if outcome.replica is None:
        return f"the oracle sides with the replica; {len(outcome.refuted)} ruled out"
    if outcome.favoured:
        return f"the oracle sides with {len(outcome.favoured)} of the rivals, against the replica"
    return "the oracle sides with nobody: neither the replica nor any rival predicted its answer"


def _body(side: str, body: bytes) -> dict[str, str]:
    if is_text(body.decode("latin-1")):
        return {f"{side}_body": body.decode()}
    return {f"{side}_body_base64": base64.b64encode(body).decode()}


def _row(name: str, step: int, exchange: Exchange) -> dict[str, Any]:
    request, answer = exchange.request, exchange.answer
    names = {key: getattr(exchange, key) for key in ("secrets", "issued", "refused", "literal")}
    return {
        "scenario": name,
        "row": step,
        "method": request.method,
        "path": exchange.origin + from_wire(request.target),
        "request_headers": [[key, from_wire(value)] for key, value in request.headers],
        **_body("request", request.body),
        "status": answer.status,
        "response_headers": [[key, from_wire(value)] for key, value in answer.headers],
        **_body("response", answer.body),
        "harness": {"format": FORMAT, "headers": "complete"}
        | {k: v for k, v in names.items() if v},
    }


def _gist(answer: Answer) -> str:
    return f"{answer.status} {brief(content_of(answer.headers, answer.body).decode('latin-1'))}"


def add(folder: Path, name: str, cassette: Cassette, outcome: Outcome, program: Program) -> None:
    rows = [_row(name, step, exchange) for step, exchange in enumerate(cassette.exchanges, 1)]
    probe = outcome.probe
    expected = [exchange.answer for exchange in probe.question.expected.exchanges]
    rows[0] |= {"about": cassette.about, "source": dict(cassette.source)}
    rows[-1] |= {
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "expected_bits": round(probe.bits, 3),
        "hypotheses": [
            {
                "rival": f"{program.place(rival)}: {rival.title}",
                "diff": program.diff(rival),
                "row": step,
                "predicted": shown,
                "replica_predicted": _gist(expected[step - 1]),
                "refuted": rival in outcome.refuted,
            }
            for rival, (step, _, shown) in probe.dissent.items()
        ],
        "conclusion": conclusion(outcome),
    }
    append(folder / FILE, "".join(json.dumps(row) + "\n" for row in rows).encode())
