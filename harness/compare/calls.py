"""Present the service's outgoing request as an answer, so that the same judge can compare it."""

import re
from dataclasses import replace

from harness.formats.message import TARGET
from harness.model.cassette import Exchange
from harness.model.http import Answer, Request

# What a client library or a tracer adds of its own.
_LIBRARY_S_OWN = re.compile(
    r"host|expect|te|priority|accept-(?:encoding|language|charset)|(?:.*-)?user-agent|sec-fetch-.*"
    r"|traceparent|tracestate|baggage|sentry-trace|b3|x-b3-.*|x-amzn-trace-id|x-datadog-.*"
    r"|amz-sdk-.*|x-stainless-.*|.*-client-telemetry"
)
_DEFAULT_CHARSET = re.compile(r"(?i); ?charset=utf-?8")
_CHOSEN_TYPE = re.compile(r"vnd\.|version=")  # any other Accept is some library's default


def as_answer(request: Request) -> Answer:
    headers = [(TARGET, request.target)]
    for name, value in request.headers:
        key = name.lower()
        if not _LIBRARY_S_OWN.fullmatch(key) and (key != "accept" or _CHOSEN_TYPE.search(value)):
            plain = _DEFAULT_CHARSET.sub("", value) if key == "content-type" else value
            headers.append((name, plain))
    return Answer(0, tuple(headers), request.body)


def as_recorded(call: Exchange, step: Exchange) -> Exchange:
    """Return a call as an exchange to judge, with the times and addresses of its step."""
    return replace(
        call,
        answer=as_answer(call.request),
        origin=step.origin,
        fidelity="bytes",
        complete=True,
        watched=step.watched,
        at=step.at,
        took=max(step.took, call.at - step.at),
    )


def same_operation(recorded: Request, live: Request) -> bool:
    """Tell whether two requests have the same route. Their paths may differ in ids."""
    expected, actual = recorded.route.split("/"), live.route.split("/")
    alike = (a == b or "*" in (a, b) for a, b in zip(expected, actual, strict=False))
    return len(expected) == len(actual) and all(alike)
