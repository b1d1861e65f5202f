"""Turn the steps of a replay into the `Result` that reports read."""

from bisect import insort
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from harness.compare.judge import Judge
from harness.compare.usage import Usage
from harness.engine.recorded_effects import not_recorded
from harness.engine.replay import Replay
from harness.engine.step import Step
from harness.model.account import MATCHES, Account, Entry, Outcome, Unchecked
from harness.model.cassette import CALL, Cassette, EffectId, Exchange
from harness.model.errors import CommandError, HarnessError, InputError, ServiceError
from harness.model.http import shown_route
from harness.model.migration import Focus
from harness.model.results import Allowance, Failure, Presence, Result
from harness.model.settings import OLD_SERVICE, Settings
from harness.model.streams import stream_of
from harness.model.visible import brief, printable, printable_lines
from harness.report.titles import AGAINST_ORACLE, Wording
from harness.secrets.names import looks_secret
from harness.secrets.vault import Vault
from harness.services.target import Target

if TYPE_CHECKING:
    from harness.engine.describing import Describer

_SAMPLES = 3


def failure_of(error: HarnessError, vault: Vault, step: int, who: str) -> Failure:
    if isinstance(error, ServiceError):
        who = OLD_SERVICE if error.who == OLD_SERVICE else who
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


def allowances_of(judge: Judge, settings: Settings) -> dict[str, Allowance]:
    """Return what each rule did, without samples."""
    reasons, allowances = {x.label: x.reason for x in settings.rules if not x.is_implied}, {}
    for label in reasons | judge.usage:
        usage, reason = judge.usage.get(label, Usage()), reasons.get(label, "")
        allowances[printable(label)] = Allowance(
            matched=usage.matched, let_through=usage.let_through, reason=reason, samples=[]
        )
    return allowances


class ResultBuilder:
    """Turns the steps of a replay into a Result. It keeps nothing of an exchange that matched."""

    def __init__(
        self,
        replay: Replay,
        voice: Wording = AGAINST_ORACLE,
        *,
        for_review: bool = False,
        focus: Focus | None = None,
        sampled: Counter[str] | None = None,
    ) -> None:
        """`sampled` counts each rule's samples across a run, whose report shows only a few."""
        self._sampled = Counter[str]() if sampled is None else sampled
        self._replay, self._voice, self._for_review = replay, voice, for_review
        self._steps, self._was_stream = iter(replay), False
        self._accepted: Counter[str] = Counter()  # by reason
        cassette, settings = replay.cassette, replay.settings
        migrated = settings.migrated if replay.is_on_replica else None
        self._account = Account(cassette, not_recorded(cassette, settings), migrated)
        steps = range(1, len(cassette.exchanges) + 1) if focus else ()
        self._left_out = set(steps).difference(focus.judged if focus else ())
        self._account.leave_out(self._left_out, Unchecked.OTHER_ROUTE)
        self.result = blank_result(cassette, settings)
        if migrated is not None:
            self.result["migrated"] = list(map(printable, migrated))

    @cached_property
    def _describer(self) -> "Describer":
        from harness.engine.describing import Describer

        return Describer(self._replay, self.result, self._voice, for_review=self._for_review)

    def replay(self, steps: int | None = None) -> None:
        """Replay so many more steps, or all that are left."""
        try:
            for step in islice(self._steps, steps):
                self.add(step)
        except HarnessError as error:
            self.fail(error)

    def add(self, step: Step) -> None:
        result, recorded = self.result, step.exchange
        result["exchanges"] += 1
        route = shown_route(recorded.request.method, recorded.request.path)
        result["answers"].append((route, recorded.answer.status, int(step.seconds * 1e6)))
        result["recorded_micros"].append(int(recorded.took * 1e6) * self._is_timed(recorded))
        self._note_in_account(result["exchanges"], step)
        # In the order in which they happened, since the first may explain the rest.
        calls = [effect for effect in step.effects if effect.exchange.is_call]
        for each in (*calls, step, *step.effects[len(calls) :]):
            number = result["exchanges"] - each.steps_back
            if number in self._left_out:
                if each.divergence:
                    self._describer.note_unjudged(number, each)
                continue
            if each.divergence:
                mismatch = self._describer.mismatch(number, each, each.divergence, step)
                insort(result["mismatches"], mismatch, key=lambda earlier: earlier["step"])
            elif (pinned := each.exchange.pinned) and each.reverted:
                result["stale"].append((number, pinned.key))
            elif pinned:
                self._accepted[pinned.reason] += 1
            if not each.divergence and (each.exchange.pinned or each.let_through or each.lacking):
                self._note_presence(number, each)

    def _is_timed(self, exchange: Exchange) -> bool:
        """Tell whether a step's time is the service's own. Around a stream, the replay waits."""
        follows_one, self._was_stream = self._was_stream, bool(stream_of(exchange.request))
        return not (follows_one or self._was_stream)

    def _note_presence(self, number: int, step: Step) -> None:
        pinned = step.exchange.pinned
        there = [label for label in step.let_through if label.startswith("accept.")]
        lacking = [] if pinned and not step.reverted else [*step.lacking]
        (lacking if step.reverted else there).extend(pinned.titles if pinned else ())
        for change in (*there, *lacking):
            blank = Presence(there=0, lacking=[])
            presence = self.result["accepted"].setdefault(printable(change), blank)
            presence["there"] += change in there
            presence["lacking"] += [f"{self.result['name']}, step {number}"] * (change in lacking)

    def _note_in_account(self, number: int, step: Step) -> None:
        account, replay = self._account, self._replay
        recorded = replay.cassette.exchanges[number - 1]
        self._note_item(number, recorded, step)
        for effect in step.effects:
            self._note_item(number - effect.steps_back, effect.recorded or effect.exchange, effect)
        for each in () if replay.sees_effects else (*recorded.calls, *recorded.state):
            account.note(number, each, Outcome.NOT_CHECKED, Unchecked.ANSWERS_ONLY)
        for pin in replay.cassette.pins:
            if pin.dropped and pin.step == number and pin not in replay.lost_pins:
                gone = Exchange(recorded.request, recorded.answer, about=EffectId(CALL, ""))
                account.note(number, gone, Outcome.ACCEPTED, printable(pin.reason))

    def _note_item(self, number: int, recorded: Exchange, judged: Step) -> None:
        outcome, reason = judged.outcome
        client_s = self._replay.cassette.exchanges[number - 1]
        if outcome in MATCHES and self._replay.is_by_fallback(client_s):
            outcome, reason = Outcome.BY_FALLBACK, ""
        if number not in self._left_out:
            self._account.note(number, recorded, outcome, printable(reason))

    def fail(self, error: HarnessError, who: str = "replica") -> None:
        began = isinstance(error, ServiceError) and error.kind not in ("start", "reset")
        step = self.result["exchanges"] + 1 if began else 0
        redactor = self._describer.redactor()
        failure = self.result["error"] = failure_of(error, redactor.vault, step, who)
        for exchange in self._replay.cassette.exchanges[step - 1 : step] if step else ():
            failure["request"] = self._describer.request_of(exchange)
            failure["route"] = shown_route(exchange.request.method, exchange.request.path)
            if self._replay.is_by_fallback(exchange):
                failure["message"] += f" That was {self._describer.blame(step).words}."

    def close(self) -> Result:
        result, replay = self.result, self._replay
        result["allowances"] = allowances_of(replay.judge, replay.settings)
        for label, usage in replay.judge.usage.items():
            pairs = usage.samples[: max(_SAMPLES - self._sampled[label], 0)]
            samples = [self._sample(label, pair) for pair in pairs]
            self._sampled[label] += len(set(samples))
            result["allowances"][printable(label)]["samples"] = samples
        result["stale"] += [(pin.step, pin.digest) for pin in replay.lost_pins]
        self._accepted.update(pin.reason for pin in replay.cassette.pins if pin.dropped)
        for reason, n in self._accepted.items():
            accepted = Allowance(matched=n, let_through=n, reason="", samples=[])
            result["allowances"][printable(f"answers accepted because: {reason}")] = accepted
        why_open = Unchecked.ERROR if result["error"] else Unchecked.NOT_JUDGED
        result["account"] = self._account.close(why_open)
        if result["mismatches"] or result["error"]:
            result["trail"] = self._describer.trail(result["exchanges"] + bool(result["error"]))
        return result

    def _sample(self, label: str, values: Sequence[str]) -> str:
        if not (values[0].isdigit() and len(values[0]) < 6):
            values = self._describer.shown(values)
        rule = next((rule for rule in self._replay.settings.rules if rule.label == label), None)
        place = rule and f"{rule.header} {rule.json}{rule.field}".strip()
        if place and (looks_secret(place) or "cookie" in place.lower()):
            return "(secret values)"
        return f"oracle {brief(values[0], 60)}, replica {brief(values[1], 60)}"


def account_of_unrun(cassette: Cassette, settings: Settings, reason: Unchecked) -> list[Entry]:
    """Return the account of a cassette of which nothing was sent."""
    return Account(cassette, not_recorded(cassette, settings), settings.migrated).close(reason)


def result_of_unrun(cassette: Cassette, settings: Settings, error: HarnessError) -> Result:
    result = blank_result(cassette, settings)
    result["account"] = account_of_unrun(cassette, settings, Unchecked.ERROR)
    result["error"] = failure_of(error, Vault(), 0, "replica")
    return result


def blank_result(cassette: Cassette, settings: Settings) -> Result:
    is_copy = any(each.copy_of for each in settings.state)  # its paths are those of one worker
    env = " ".join(
        f"{k}={'…' if looks_secret(k) else v}" for k, v in settings.env.items() if not is_copy
    )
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
        account=[],
        accepted={},
    )


def check(
    cassette: Cassette, settings: Settings, variables: Mapping[str, str], target: Target
) -> Result:
    return result_of(Replay(cassette, settings, variables, target))


def result_of(run: Replay, voice: Wording = AGAINST_ORACLE) -> Result:
    builder = ResultBuilder(run, voice)
    builder.replay()
    return builder.close()
