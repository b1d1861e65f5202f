"""From the steps of a replay to the Result that reports read."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from harness.compare.explain import Explanation, explain, is_cosmetic
from harness.compare.reading import Divergence, Reading
from harness.compare.reviewing import Reviewer
from harness.formats.message import BODY, Part
from harness.model.cassette import About, Cassette, digest
from harness.model.errors import CommandError, HarnessError, InputError, ServiceError
from harness.model.http import SAFE_METHODS, Request
from harness.model.results import Allowance, Failure, Mismatch, Result
from harness.model.settings import Settings
from harness.model.visible import brief, printable, printable_lines
from harness.net.service import Target
from harness.replay.review import review_of
from harness.replay.runner import Replay
from harness.replay.state import unchecked
from harness.replay.step import Step
from harness.report import cards, titles
from harness.report.judgement import harm
from harness.report.titles import AGAINST_ORACLE, AS_ACCEPTED, Voice
from harness.report.view import request_line, view_of
from harness.secrets.configured import named_secrets
from harness.secrets.names import looks_secret
from harness.secrets.redactor import Redactor
from harness.secrets.vault import Vault

_VIEWS = 50  # per scenario
_CARDS = 60  # per exchange
_SAMPLED = 8192  # characters of a value that are searched for secrets before its start is shown


def without_secrets(
    divergence: Divergence, redactor: Redactor, *, keep_claims: bool = False
) -> Divergence:
    sides = divergence.oracle, divergence.replica
    for side in sides:
        redactor.learn_from(side.answer)

    hidden = (lambda _: "hidden") if keep_claims else None

    def shown(side: Reading) -> Reading:
        parts = {n: redactor.vault.scrub(t, signed_by=hidden) for n, t in side.parts.items()}
        return replace(side, parts=parts)

    return Divergence(shown(sides[0]), shown(sides[1]), divergence.adjusted, divergence.whole)


def explain_safely(
    request: Request, divergence: Divergence, redactor: Redactor, about: About | None = None
) -> Explanation:
    """No value in it is a secret, or a piece of one."""
    shown = without_secrets(divergence, redactor, keep_claims=True)
    return explain(redactor.hide(request), shown, about)


def failure_of(error: HarnessError, vault: Vault, step: int, who: str) -> Failure:
    if isinstance(error, ServiceError):
        kind, message, log = error.kind, f"the {who} {error}.", error.log
    elif isinstance(error, CommandError):
        kind, message, log = "command", error.summary, error.log
    else:
        kind, message, log = "input" if isinstance(error, InputError) else "oracle", str(error), ""
    lines = printable_lines(vault.scrub_text(log)).splitlines()
    return Failure(
        kind=kind,
        message=printable(vault.scrub_text(message))[:1000],
        log="\n".join(line[:300] for line in lines),
        step=step,
    )


class ResultBuilder:
    """Turns the steps of a replay into a Result. It keeps nothing of an exchange that matched."""

    def __init__(
        self,
        replay: Replay,
        variables: Mapping[str, str],
        voice: Voice = AGAINST_ORACLE,
        *,
        for_review: bool = False,
    ) -> None:
        self._replay, self._variables, self._voice = replay, variables, voice
        self._redactor: Redactor | None = None
        self._seen: set[tuple[str, bool]] = set()
        self._for_review = for_review
        self._reviewer: Reviewer | None = None
        self._accepted: Counter[str] = Counter()  # by reason
        self._views = 0
        self._tainted = False
        self.result = blank_result(replay.cassette, replay.settings)

    def _secrets(self) -> Redactor:
        """Built only when there is something to show."""
        if self._redactor is None:
            names = (name for each in self._replay.cassette.exchanges for name in each.secrets)
            self._redactor = Redactor(self._replay.settings, taken=names)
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
        result["recorded_micros"].append(int(recorded.took * 1e6))
        for effect in step.effects:
            kind = effect.exchange.about.kind if effect.exchange.about else ""
            result["checked"][kind] = result["checked"].get(kind, 0) + 1
        # In the order in which they happened, since the first may explain the rest.
        calls = [effect for effect in step.effects if effect.is_call]
        for each in (*calls, step, *step.effects[len(calls) :]):
            if each.divergence:
                result["mismatches"].append(self._mismatch(each, each.divergence))
            elif (pinned := each.exchange.pinned) and each.reverted:
                result["stale"].append((result["exchanges"], digest(pinned.original)))
            elif pinned:
                self._accepted[pinned.reason] += 1

    def _mismatch(self, step: Step, divergence: Divergence) -> Mismatch:
        redactor, recorded, earlier = self._secrets(), step.exchange, self.result["mismatches"]
        if recorded.about:
            redactor.learn_from(step.request)
        with_claims = without_secrets(divergence, redactor, keep_claims=True)
        request = redactor.hide(recorded.request)
        explanation = explain(request, with_claims, recorded.about)
        voice = AS_ACCEPTED if recorded.pinned and recorded.pinned.whole else self._voice
        causes = sorted(explanation.causes, key=harm)
        differences = [
            cards.assessed(cause, explanation, voice, divergence.oracle.status) for cause in causes
        ]
        mismatch = Mismatch(
            step=self.result["exchanges"],
            row=printable(recorded.row),
            digest=digest(recorded),
            differences=differences,
            after=earlier[0]["step"]
            if earlier and earlier[0]["step"] < self.result["exchanges"]
            else 0,
            tainted=self._tainted,
        )
        new = {
            each["key"] for each in differences if (each["key"], self._tainted) not in self._seen
        }
        if new and self._views < _VIEWS:
            hidden = redactor.vault.values if request != recorded.request else ()
            view = mismatch["view"] = view_of(
                replace(recorded, request=request, secrets=(*recorded.secrets, *hidden)),
                divergence,
                without_secrets(divergence, redactor),
                [titles.named(detail, voice) for detail in explanation.details],
            )
            wanted = [
                pair for pair in zip(causes, differences, strict=True) if pair[1]["key"] in new
            ]
            for cause, named in wanted[:_CARDS]:
                named["card"] = cards.card(cause, explanation, with_claims)
                named["card"]["request"] = view["request"]
            self._seen |= {(key, self._tainted) for key in new}
            self._views += 1
        if self._for_review:
            self._review(step, divergence, [each["key"] for each in differences], redactor)
        if recorded.request.method not in SAFE_METHODS and not recorded.about:
            bound = bool(self._replay.judge.links)
            self._tainted |= not all(is_cosmetic(cause, bound) for cause in explanation.causes)
        return mismatch

    def _review(
        self, step: Step, divergence: Divergence, keys: list[str], redactor: Redactor
    ) -> None:
        reviewer = self._reviewer = self._reviewer or Reviewer(self._replay.judge)
        reviewer.known.update(self._replay.judge.secrets)
        number = self.result["exchanges"]
        self.result["reviews"].append(review_of(number, step, divergence, keys, reviewer, redactor))

    def fail(self, error: HarnessError, who: str = "replica") -> None:
        began = isinstance(error, ServiceError) and error.kind not in ("start", "reset")
        step = self.result["exchanges"] + 1 if began else 0
        self.result["error"] = failure_of(error, self._secrets().vault, step, who)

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
        result["stale"] += [(pin.step, pin.digest) for pin in replay.lost_pins]
        self._accepted.update(pin.reason for pin in replay.cassette.pins if pin.dropped)
        for reason, n in self._accepted.items():
            accepted = Allowance(matched=n, let_through=n, reason="", samples=[])
            result["allowances"][printable(f"answers accepted because: {reason}")] = accepted
        if result["mismatches"] or result["error"]:
            redactor = self._secrets()
            steps = replay.cassette.exchanges[: result["exchanges"] + bool(result["error"])]
            result["trail"] = [
                f"{request_line(redactor.hide(step.request))} → {step.answer.status}"
                for step in steps
            ]
        return result

    def _sample(self, label: str, *values: str) -> str:
        if not (values[0].isdigit() and len(values[0]) < 6):
            # A rule may well be about a session id or a token.
            redactor = self._secrets()
            values = tuple(redactor.shown(Part(BODY, text[:_SAMPLED])) for text in values)
        rule = next((rule for rule in self._replay.settings.rules if rule.label == label), None)
        place = rule and f"{rule.header} {rule.json}{rule.field}".strip()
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
        recorded_micros=[],
        reviews=[],
        stale=[],
        checked={},
        unchecked=unchecked(cassette, settings),
    )


def check(
    cassette: Cassette, settings: Settings, variables: Mapping[str, str], target: Target
) -> Result:
    return result_of(Replay(cassette, settings, variables, target), variables)


def result_of(
    run: Replay,
    variables: Mapping[str, str],
    voice: Voice = AGAINST_ORACLE,
    *,
    for_review: bool = False,
) -> Result:
    builder = ResultBuilder(run, variables, voice, for_review=for_review)
    try:
        for step in run:
            builder.add(step)
    except HarnessError as error:
        builder.fail(error)
    return builder.close()
