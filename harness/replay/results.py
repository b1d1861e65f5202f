"""From the steps of a replay to the Result that reports read."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from harness.compare.explain import explain, is_cosmetic, without_secrets
from harness.compare.judge import Divergence
from harness.compare.placeholders import PLACEHOLDER, scrub, scrub_text
from harness.compare.redaction import Redactor, looks_secret
from harness.model.cassette import Cassette, Exchange
from harness.model.errors import HarnessError, InputError, ServiceError
from harness.model.http import SAFE_METHODS, Answer, Request, to_wire
from harness.model.results import Allowance, Failure, Mismatch, Result
from harness.model.settings import Settings
from harness.model.visible import brief, printable, printable_lines
from harness.net.service import Target
from harness.replay.runner import Replay, Step
from harness.report.view import request_line, view_of

_VIEWS = 50  # per scenario


def named_secrets(settings: Settings, variables: Mapping[str, str]) -> dict[str, str]:
    """The variables that the settings use as secrets."""
    texts = [
        *settings.headers.values(),
        *settings.env.values(),
        settings.reset.request,
        settings.health,
    ]
    names = {found[1] for text in texts for found in PLACEHOLDER.finditer(text)}
    values = {
        name: variables[name] for name in names | set(settings.variables) if name in variables
    }
    values |= {k: v for k, v in settings.env.items() if looks_secret(k) and "${" not in v}
    return {
        name: to_wire(value)
        for name, value in values.items()
        if name in names or looks_secret(name)
    }


def failure_of(error: HarnessError, secrets: Mapping[str, str], step: int, who: str) -> Failure:
    if isinstance(error, ServiceError):
        kind, message, log = error.kind, f"the {who} {error}.", error.log
    else:
        kind, message, log = "input" if isinstance(error, InputError) else "oracle", str(error), ""
    lines = printable_lines(scrub_text(log, secrets)).splitlines()
    return Failure(
        kind=kind,
        message=printable(scrub_text(message, secrets))[:1000],
        log="\n".join(line[:300] for line in lines),
        step=step,
    )


class ResultBuilder:
    """Turns the steps of a replay into a Result. It keeps nothing of an exchange that matched."""

    def __init__(self, replay: Replay, variables: Mapping[str, str]) -> None:
        self._replay, self._variables = replay, variables
        self._redactor: Redactor | None = None
        self._seen: set[str] = set()
        self._views = 0
        self._tainted = False
        self.result = blank_result(replay.cassette, replay.settings)

    def _secrets(self) -> Redactor:
        """Built only when there is something to show."""
        if self._redactor is None:
            self._redactor = Redactor(self._replay.settings)
            self._redactor.adopt(named_secrets(self._replay.settings, self._variables))
            self._redactor.adopt(self._replay.judge.secrets)
            for exchange in self._replay.cassette.exchanges:
                self._redactor.learn_from(exchange.request)
        self._redactor.adopt(self._replay.judge.secrets)
        return self._redactor

    def add(self, step: Step) -> None:
        result, recorded = self.result, step.exchange
        result["exchanges"] += 1
        route = _shown_route(recorded.request.method, recorded.request.path)
        result["answers"].append((route, recorded.answer.status, int(step.seconds * 1e6)))
        if step.divergence:
            result["mismatches"].append(self._mismatch(step, step.divergence))

    def _mismatch(self, step: Step, divergence: Divergence) -> Mismatch:
        redactor, recorded, earlier = self._secrets(), step.exchange, self.result["mismatches"]
        redactor.learn_from(recorded.answer)
        redactor.learn_from(step.answer)
        shown = without_secrets(divergence, redactor.values)
        request = redactor.hide(recorded.request)
        differences, details = explain(request, shown)
        mismatch = Mismatch(
            step=self.result["exchanges"],
            row=printable(recorded.row),
            digest=digest(recorded),
            differences=differences,
            after=earlier[0]["step"] if earlier else 0,
            tainted=self._tainted,
        )
        keys = {difference["key"] + str(self._tainted) for difference in differences}
        if not keys <= self._seen and self._views < _VIEWS:
            names = (*recorded.secrets, *(redactor.values if request != recorded.request else ()))
            mismatch["view"] = view_of(
                replace(recorded, request=request, secrets=names), divergence, shown, details
            )
            self._seen |= keys
            self._views += 1
        if request.method not in SAFE_METHODS:
            bound = bool(self._replay.judge.bindings)
            self._tainted |= not all(is_cosmetic(difference, bound) for difference in differences)
        return mismatch

    def fail(self, error: HarnessError, who: str = "replica") -> None:
        began = isinstance(error, ServiceError) and error.kind not in ("start", "reset")
        step = self.result["exchanges"] + 1 if began else 0
        self.result["error"] = failure_of(error, self._secrets().values, step, who)

    def close(self) -> Result:
        result, replay = self.result, self._replay
        reasons = {rule.label: rule.reason for rule in replay.settings.rules}
        for label in reasons | replay.judge.usage:
            allowance = Allowance(
                matched=0, let_through=0, reason=reasons.get(label, ""), samples=[]
            )
            result["allowances"][printable(label)] = allowance
            if usage := replay.judge.usage.get(label):
                allowance["matched"], allowance["let_through"] = usage.matched, usage.let_through
                allowance["samples"] = [self._sample(label, *pair) for pair in usage.samples]
        if result["mismatches"] or result["error"]:
            redactor = self._secrets()
            steps = replay.cassette.exchanges[: result["exchanges"] + bool(result["error"])]
            result["trail"] = [
                f"{request_line(redactor.hide(step.request), {})} → {step.answer.status}"
                for step in steps
            ]
        return result

    def _sample(self, label: str, *values: str) -> str:
        if not (values[0].isdigit() and len(values[0]) < 6):
            # A rule may well be about a session id or a token.
            redactor = self._secrets()
            for text in values:
                redactor.learn_from(Answer(200, (), text[:8192].encode("latin-1")))
            values = tuple(scrub(text[:8192], redactor.values) for text in values)
        rule = next((rule for rule in self._replay.settings.rules if rule.label == label), None)
        place = rule and (rule.header or rule.json)
        if place and (looks_secret(place) or "cookie" in place.lower()):
            return "(secret values)"
        return f"oracle {brief(values[0], 60)}, replica {brief(values[1], 60)}"


@lru_cache(maxsize=4096)
def _shown_route(method: str, path: str) -> str:
    return brief(Request(method, path).route)


def blank_result(cassette: Cassette, settings: Settings) -> Result:
    env = " ".join(f"{k}={'…' if looks_secret(k) else v}" for k, v in settings.env.items())
    return Result(
        name=printable(cassette.name),
        about=printable(cassette.about[:300]),
        source=printable(", ".join(cassette.source.values())[:300]),
        provenance=printable(cassette.provenance[:100]),
        replica=printable(settings.replica + (f" with {env}" if env else "")),
        rerun="",
        timeout=settings.timeout,
        recorded=len(cassette.exchanges),
        exchanges=0,
        mismatches=[],
        error=None,
        trail=[],
        answers=[],
        allowances={},
    )


def digest(exchange: Exchange) -> str:
    request, answer = exchange.request, exchange.answer
    head = (request.method, request.target, request.headers, answer.status, answer.headers)
    parts = (repr(head).encode(), request.body, answer.body)
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[
        :16
    ]


def check(
    cassette: Cassette, settings: Settings, variables: Mapping[str, str], target: Target
) -> Result:
    run = Replay(cassette, settings, variables, target)
    builder = ResultBuilder(run, variables)
    try:
        for step in run:
            builder.add(step)
    except HarnessError as error:
        builder.fail(error)
    return builder.close()
