"""Collect what a report shows of one mismatch: the request, both answers, and their diff."""

from harness.compare.answer_parts import AnswerParts, Divergence
from harness.compare.explain import header_name
from harness.formats.message import BODY
from harness.formats.plain import first_difference, is_text
from harness.model.cassette import CALL, Exchange
from harness.model.http import Request
from harness.model.results import Named, Side, View
from harness.model.visible import brief
from harness.report import cards
from harness.report.byte_diff import hex_rows, windows
from harness.report.curl import curl

_HEADERS = 40


def request_line(request: Request, limit: int = 120) -> str:
    """Summarise in one line a request whose secrets are hidden."""
    body = request.body[: limit + 1].decode("latin-1")
    return f"{request.method} {brief(request.target, limit)} {brief(body, limit)}".rstrip()


def view_of(
    exchange: Exchange, real: Divergence, shown: Divergence, details: list[Named], address: str
) -> View:
    """Build the view from `exchange` and `shown`, which hold no secrets, and the sizes in `real`.

    `address` is the replica's, if it will still be there after the run.
    """
    a, b = shown.oracle.parts[BODY], shown.replica.parts[BODY]
    binary = not (is_text(a) and is_text(b))
    around = first_difference(a, b) or 0

    def side(expected: AnswerParts, actual: AnswerParts, size: int) -> Side:
        lines = []
        for part, text in expected.parts.items():
            if part != BODY:
                line = f"{brief(header_name(part, expected))}: {brief(text, 200)}"
                lines.append((line, text != actual.parts.get(part)))
        return Side(
            status=expected.status,
            size=size,
            coding=brief(expected.parts.get("content-encoding", "")),
            headers=lines[:_HEADERS],
            hex=hex_rows(expected.parts[BODY], actual.parts[BODY], around) if binary else [],
        )

    request = exchange.request
    view = View(
        request=request_line(request, 400),
        request_headers=[brief(f"{k}: {v}", 200) for k, v in request.headers[:_HEADERS]],
        curl="" if exchange.about else curl(exchange, address),
        offset=first_difference(real.oracle.parts[BODY], real.replica.parts[BODY]),
        adjusted=real.adjusted,
        fidelity=exchange.fidelity,
        windows=windows(a, b),
        oracle=side(shown.oracle, shown.replica, len(real.oracle.parts[BODY])),
        replica=side(shown.replica, shown.oracle, len(real.replica.parts[BODY])),
        details=details,
        rows=cards.whole(shown),
        lines=not binary and any("\n" in text.strip() for text in (a, b)),
    )
    if about := exchange.about:
        view["about"], view["request_headers"] = about.kind, []
        line = f"{request.method} {brief(request.target, 200)} to " * (about.kind == CALL)
        view["request"] = line + brief(about.name)
    return view
