"""Word a race: the requests, what happened, and what each serial order gives."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from harness.formats import editing, selector
from harness.formats.message import body_of
from harness.jobs.corpus import Corpus
from harness.jobs.race.runs import Run
from harness.jobs.race.search import Attempts
from harness.model.cassette import Cassette, Exchange
from harness.model.visible import brief, printable
from harness.report import titles
from harness.report.mismatch_view import request_line
from harness.search.checks.users import credential_names

_LETTERS = "AB"
_SHOWN, _LEAD = 110, 20  # characters of a body; and of the value that differs, at least
_AGAINST_ORDER = titles.Wording(
    "a serial order gives",
    "a serial order has",
    "is missing, a serial order gives",
    "is extra, a serial order does not give it",
    "a serial order's is empty",
    "a serial order gives one",
    "a serial order does not make it",
    {k: v.replace("the oracle", "a serial order") for k, v in titles.AGAINST_ORACLE.does.items()},
)


def title(attempts: Attempts) -> str:
    routes = " and ".join(dict.fromkeys(f"`{x.request.route}`" for x in attempts.race.together))
    twice = " twice" * (" and " not in routes)
    return printable(f"{routes}{twice} at once: {outcome(attempts)}")


def outcome(attempts: Attempts) -> str:
    if attempts.run and attempts.run.error:
        return f"the service {attempts.run.error}"
    return titles.title(attempts.difference, _AGAINST_ORDER)


def _answer(exchange: Exchange | None, field: str) -> str:
    """Return the status and the body; of a long one, the part with this field."""
    if exchange is None:
        return "no answer"
    body = body_of(exchange.answer)
    found = selector.select(body.root, field) if field else ()
    start = next((editing.place(x).start for x in found), 0)
    skip = start - _SHOWN // 2 if start > _SHOWN - _LEAD else 0
    shown = "…" * bool(skip) + brief(body.text[skip:].strip(), _SHOWN)
    return f"{exchange.answer.status} {shown}".strip()


def _hidden(corpus: Corpus, run: Run) -> dict[int, Exchange]:
    """Return the run's exchanges without the secrets that its answers hold."""
    redactor = corpus.redactor()
    redactor.adopt(corpus.secrets | run.secrets)
    hidden = tuple(redactor.redact_answer(replace(x, issued=())) for x in run.exchanges.values())
    return dict(zip(run.exchanges, redactor.sweep(Cassette("", hidden)).exchanges, strict=True))


def details(corpus: Corpus, attempts: Attempts) -> Iterator[str]:
    race, live = attempts.race, attempts.run
    assert live
    names = {step.id: letter for step, letter in zip(race.together, _LETTERS, strict=True)}
    serial = _hidden(corpus, attempts.orders.run_of(tuple(race.together)))
    for step in race.together:
        who = ", ".join(credential_names(step.request))
        line = request_line(serial[step.id].request)
        yield f"{names[step.id]}: {line}{f' with {who}' * bool(who)}"
    telling = {each.step for each in attempts.departures}
    names |= {
        x.id: f"then {request_line(serial[x.id].request)}" for x in race.reads if x.id in telling
    }
    runs = {f"together, in {attempts.failures} of {attempts.rounds} tries": live}
    for order in permutations(race.together):
        runs[" then ".join(names[step.id] for step in order)] = attempts.orders.run_of(order)
    differences = {
        " then ".join(names[x.id] for x in each.order): each for each in attempts.departures
    }
    field = attempts.difference.path if attempts.departures and attempts.difference.selector else ""
    for heading, run in runs.items():
        yield f"{heading}:"
        exchanges = _hidden(corpus, run)
        shown = (id_ for id_ in names if id_ in exchanges or names[id_] in _LETTERS)
        for id_ in shown:
            yield printable(f"  {names[id_]} -> {_answer(exchanges.get(id_), field)}")
        if (departure := differences.get(heading)) and departure.step is None:
            yield f"  stored: {titles.title(departure.difference, _AGAINST_ORDER)}"
