"""Apply pins, the answers that `harness accept` stored, to a cassette as it is loaded."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count

from harness.model import cassette as recorded
from harness.model.cassette import Cassette, Exchange, Pin, Pinned, digest, unchanged_state
from harness.model.http import Answer, Headers, Request, without

_BODY, _TARGET = "", ":path"


def _pinned_in(message: Answer | Request, parts: Mapping[str, str | None]) -> tuple[Headers, bytes]:
    names = [name for name in parts if name not in (_BODY, _TARGET)]
    lines = [(n, x) for n in names if (text := parts[n]) is not None for x in text.split("\n")]
    body = parts.get(_BODY)
    headers = (*without(message.headers, *names), *lines)
    return headers, message.body if body is None else body.encode("latin-1")


def _pinned(exchange: Exchange, pin: Pin, is_call: bool) -> Exchange:
    own = {each.name: each for each in (*exchange.specimens, *pin.specimens)}
    moved = tuple(pin.moved.items())
    changed = replace(
        exchange,
        secrets=tuple(sorted({*exchange.secrets, *pin.secrets})),
        issued=tuple(sorted({*exchange.issued, *pin.issued})),
        specimens=tuple(own.values()),
        pinned=Pinned(exchange, pin.digest, pin.titles, pin.reason, moved, pin.whole),
    )
    if is_call:
        target = pin.parts.get(_TARGET) or exchange.request.target
        request = Request(exchange.request.method, target, *_pinned_in(exchange.request, pin.parts))
        return replace(changed, request=request)
    status = exchange.answer.status if pin.status is None else pin.status
    fidelity = "decoded" if pin.parts.keys() & {_BODY, "content-encoding"} else exchange.fidelity
    answer = Answer(status, *_pinned_in(exchange.answer, pin.parts))
    return replace(changed, answer=answer, fidelity=fidelity)


def keys_for(exchange: Exchange) -> Iterator[str]:
    """Yield the digests that a pin for it may have: one step can make equal calls."""
    own = digest(exchange)
    return (own if number == 1 else f"{own}-{number}" for number in count(1))


def with_pins(cassette: Cassette, pins: list[Pin], refusal: Answer) -> tuple[Cassette, list[Pin]]:
    """Return the cassette as the replica is to answer it, and the pins whose exchange is gone."""
    waiting = {(pin.step, pin.digest): pin for pin in pins}

    def pinned(step: int, each: Exchange, *, is_call: bool = False) -> Exchange | None:
        own = digest(each)
        alike = (key for key, pin in waiting.items() if key[0] == step and not pin.added)
        key = next((key for key in alike if key[1].partition("-")[0] == own), None)
        pin = waiting.pop(key) if key else None
        return each if pin is None else None if pin.dropped else _pinned(each, pin, is_call)

    exchanges = list(cassette.exchanges)
    for step in sorted({pin.step for pin in pins if 0 < pin.step <= len(exchanges)}):
        was = exchanges[step - 1]
        calls = [pinned(step, call, is_call=True) for call in was.calls]
        for pin in [pin for pin in pins if pin.step == step and pin.added and was.watched]:
            name, method = pin.added or ("", "")
            new = Exchange(
                Request(method, "/"), refusal, at=was.at, about=recorded.EffectId("call", name)
            )
            calls.append(_pinned(new, waiting.pop((step, pin.digest)), is_call=True))
        state = [pinned(step, each) for each in was.state]
        unchanged = (pinned(step, each) for each in _unchanged_states(cassette.exchanges[:step]))
        state += [each for each in unchanged if each and each.pinned]
        kept_calls, kept_state = tuple(filter(None, calls)), tuple(filter(None, state))
        exchanges[step - 1] = replace(pinned(step, was) or was, calls=kept_calls, state=kept_state)
    return replace(cassette, exchanges=tuple(exchanges)), list(waiting.values())


def _unchanged_states(steps: tuple[Exchange, ...]) -> Iterator[Exchange]:
    """Yield what stands for each state that the last of these steps left as it was."""
    latest = {each.about.name: each for step in steps for each in step.state if each.about}
    for name in steps[-1].watched_state:
        if not any(each is latest.get(name) for each in steps[-1].state):
            yield unchanged_state(name, steps[-1], latest.get(name))
