"""Describe what went wrong in a replay, without secrets. A run that passes never loads this."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.compare.answer_parts import AnswerParts, Divergence
from harness.compare.explain import explain, is_cosmetic
from harness.compare.reviewing import Reviewer
from harness.engine import client_pauses
from harness.engine.replay import Replay
from harness.engine.review import review_of
from harness.engine.step import Step
from harness.formats import archive
from harness.formats.message import BODY, Part, parts_of
from harness.model.acceptance import keys_for
from harness.model.cassette import Exchange, digest
from harness.model.differences import Difference
from harness.model.http import SAFE_METHODS, Answer, from_wire, to_wire
from harness.model.results import Mismatch, Named, Other, Result, View
from harness.model.visible import brief, printable
from harness.report import cards, fingerprints, full_exchange, titles
from harness.report.blame import Blame, blame_for
from harness.report.curl import curl
from harness.report.mismatch_view import request_line, view_of
from harness.report.severity import dropped_headers_hint, half_there_hint, harm, pause_hint
from harness.report.titles import AS_ACCEPTED, Wording
from harness.secrets.capture import Capture
from harness.secrets.configured import named_secrets
from harness.secrets.redactor import Redactor
from harness.secrets.secret_shapes import variable_stem
from harness.secrets.vault import Vault

_VIEWS = 50  # per scenario
_OTHERS, _LOG_WIDTH = 20, 400  # items of one step; characters of a line
_CARDS = 60  # per exchange
_SAMPLED = 8192  # characters of a value that are searched for secrets before its start is shown
_MAY_BE_SECRET = re.compile(r"(?=.*\d)\S{8,}|\S{20,}")  # and not a word such as `undefined`


def _without_secrets(divergence: Divergence, redactor: Redactor) -> Divergence:
    """Hide both sides' secrets, but for the claims of their tokens."""
    for side in (divergence.oracle, divergence.replica):
        redactor.learn_from(side.answer)
        if side.parts[BODY].startswith(archive.START):
            redactor.learn_from(Answer(200, (), side.parts[BODY].encode("latin-1")))
    return _scrubbed(divergence, redactor.vault, keep_claims=True)


def _learn_counterparts(recorded: Exchange, replica: AnswerParts, redactor: Redactor) -> None:
    """Take what the replica has in the place of a recorded secret for a secret too."""
    for part in parts_of(recorded.answer) if recorded.secrets else ():
        if "${" in part.text and part.name in replica.parts:
            capture = Capture(part, replica.part(part.name))
            for name in recorded.secrets:
                if (value := capture.by_place(name)) and _MAY_BE_SECRET.fullmatch(value):
                    redactor.add(value, variable_stem(name))


def _scrubbed(divergence: Divergence, vault: Vault, *, keep_claims: bool = False) -> Divergence:
    hidden = (lambda _: "hidden") if keep_claims else None

    def shown(side: AnswerParts) -> AnswerParts:
        parts = {name: vault.scrub(text, signed_by=hidden) for name, text in side.parts.items()}
        return replace(side, parts=parts)

    return replace(divergence, oracle=shown(divergence.oracle), replica=shown(divergence.replica))


def causes_at(step: Step, redactor: Redactor) -> Iterator[Difference]:
    """Explain a step's effects and then its answer, so that no value is a secret or its piece."""
    for each in (*step.effects, step):
        if each.divergence:
            _learn_counterparts(each.exchange, each.divergence.replica, redactor)
            shown, recorded = _without_secrets(each.divergence, redactor), each.exchange
            yield from explain(redactor.hide(recorded.request), shown, recorded.about).causes


class Describer:
    """Follows one scenario, whose result so far it is given."""

    def __init__(self, replay: Replay, result: Result, voice: Wording, *, for_review: bool) -> None:
        self._replay, self._result = replay, result
        self._voice, self._for_review = voice, for_review
        self._redactor: Redactor | None = None
        self._reviewer: Reviewer | None = None
        self._seen: set[tuple[str, bool]] = set()
        self._views = self._first_write = 0
        self._tainted = False

    def redactor(self) -> Redactor:
        """Return a redactor that knows every secret of the scenario so far."""
        if self._redactor is None:
            names = (name for each in self._replay.cassette.exchanges for name in each.secrets)
            self._redactor = Redactor(self._replay.settings, taken=names)
            self._redactor.adopt(named_secrets(self._replay.settings, self._replay.variables))
            self._redactor.adopt(self._replay.judge.secrets)
            for exchange in self._replay.cassette.exchanges:
                self._redactor.learn_from(exchange.request)
        self._redactor.adopt(self._replay.judge.secrets)
        return self._redactor

    def note_unjudged(self, number: int, step: Step) -> None:
        """Note a difference that is not reported, since later ones may follow from it."""
        client_s = self._replay.cassette.exchanges[number - 1]
        if client_s.request.method not in SAFE_METHODS or client_s.issued or step.exchange.about:
            self._first_write = min(self._first_write or number, number)

    def blame(self, number: int) -> Blame:
        return blame_for(number, self._replay.cassette.exchanges, self._replay.settings)

    def mismatch(
        self, number: int, step: Step, divergence: Divergence, answered: Step | None = None
    ) -> Mismatch:
        """Describe the answer, a call or the state of the step with this number.

        `answered` is the client's latest step, with all its effects.
        """
        redactor, recorded = self.redactor(), step.exchange
        self.note_unjudged(number, step)
        if recorded.about:
            redactor.learn_from(step.request)
        _learn_counterparts(recorded, divergence.replica, redactor)
        with_claims = _without_secrets(divergence, redactor)
        request = redactor.hide(recorded.request)
        explanation = explain(request, with_claims, recorded.about)
        voice = AS_ACCEPTED if recorded.pinned and recorded.pinned.whole else self._voice
        causes = sorted(explanation.causes, key=harm)
        differences = [
            cards.assessed(cause, explanation, voice, divergence.oracle.status) for cause in causes
        ]
        for cause, named in zip(causes, differences, strict=True):
            named["values"] = fingerprints.of_values(cause, explanation, with_claims.replica)
        is_first = differences and not (self._seen or recorded.about)
        exchanges, rules = self._replay.cassette.exchanges, self._replay.settings.rules
        if is_first and (waited := client_pauses.left_out(exchanges, rules).get(number - 1)):
            differences[0]["hint"] = differences[0].get("hint") or pause_hint(waited)
        if differences and (dropped := self._dropped_headers(recorded)):
            differences[0]["hint"] = dropped_headers_hint(dropped)
        if differences and step.lacking:
            differences[0]["hint"] = half_there_hint(printable(min(step.lacking)))
        mismatch = Mismatch(
            step=number,
            row=printable(recorded.row),
            digest=digest(recorded),
            differences=differences,
            after=self._first_write if self._first_write < number else 0,
            tainted=self._tainted,
        )
        is_old = self._replay.is_by_fallback(self._replay.cassette.exchanges[number - 1])
        if is_old:
            self.blame(number).add_to(mismatch)
        elif not recorded.about:
            body = with_claims.replica.parts[BODY]
            mismatch["answer"] = fingerprints.of_answer(step.request, with_claims.replica)
            mismatch["gist"] = brief(" ".join(redactor.vault.scrub(body[:_SAMPLED]).split()), 60)
        keys = [each["key"] for each in differences]
        new = {key for key in keys if (key, self._tainted) not in self._seen}
        if new and self._views < _VIEWS:
            details = [titles.named(detail, voice) for detail in explanation.details]
            view = mismatch["view"] = self._view(number, step, divergence, details)
            if is_old:
                view["side"] = "old code"
            if answered and self._replay.is_on_replica:
                self._add_context(view, step, answered)
            pairs = zip(causes, differences, strict=True)
            wanted = [(cause, named) for cause, named in pairs if named["key"] in new]
            for cause, named in wanted[:_CARDS]:
                named["card"] = cards.card(cause, explanation, with_claims)
                named["card"]["request"] = view["request"]
            self._seen |= {(key, self._tainted) for key in new}
            self._views += 1
        if self._for_review:
            self._review(number, step, divergence, keys)
        if recorded.request.method not in SAFE_METHODS and not recorded.about:
            bound = bool(self._replay.judge.links)
            self._tainted |= not all(is_cosmetic(cause, bound) for cause in explanation.causes)
        return mismatch

    def _view(self, number: int, step: Step, divergence: Divergence, details: list[Named]) -> View:
        redactor, replay = self.redactor(), self._replay

        def hidden(exchange: Exchange) -> Exchange:
            request = redactor.hide(exchange.request)
            names = redactor.vault.values if request != exchange.request else ()
            return replace(exchange, request=request, secrets=(*exchange.secrets, *names))

        shown = _scrubbed(divergence, redactor.vault)
        view = view_of(hidden(step.exchange), divergence, shown, details, replay.lasting_origin)
        client_s = replay.cassette.exchanges[number - 1] if step.exchange.about else step.exchange
        if step.exchange.about:
            view["caused_by"] = request_line(hidden(client_s).request, 400)
            view["curl"] = curl(hidden(client_s), replay.lasting_origin)
        sides = (client_s.request, divergence.oracle.answer, divergence.replica.answer)
        view["whole"] = [full_exchange.message(each, redactor) for each in sides]
        return view

    def _add_context(self, view: View, shown: Step, answered: Step) -> None:
        """Add the step's other items, and the service's log."""
        redactor, view["others"] = self.redactor(), []
        for each in (answered, *answered.effects)[:_OTHERS]:
            if each is not shown and (sides := each.judged):
                _without_secrets(sides, redactor)
                oracle, replica = (
                    full_exchange.message(side.answer, redactor)
                    for side in (sides.oracle, sides.replica)
                )
                about, differs = each.exchange.about, bool(each.divergence)
                name = printable(f"{about.kind} {about.name}") if about else "answer"
                view["others"].append(
                    Other(name=name, differs=differs, oracle=oracle, replica=replica)
                )
        if log := self._replay.log_of(answered):
            redactor.learn_from(answered.request)
            lines = self.shown(to_wire(log).split("\n"))
            lines = [redactor.vault.scrub(line) for line in lines]  # with what later ones showed
            view["log"] = "\n".join(printable(from_wire(line)[:_LOG_WIDTH]) for line in lines)

    def _dropped_headers(self, recorded: Exchange) -> list[str]:
        served = self._replay.settings.app and not recorded.about
        return [name for name, _ in recorded.request.headers if served and "_" in name]

    def _review(self, number: int, step: Step, divergence: Divergence, keys: list[str]) -> None:
        reviewer = self._reviewer = self._reviewer or Reviewer(self._replay.judge)
        reviewer.known.update(self._replay.judge.secrets)
        pin_key = self._pin_key(number, step)
        review = review_of(number, pin_key, step, divergence, keys, reviewer, self.redactor())
        self._result["reviews"].append(review)

    def _pin_key(self, number: int, step: Step) -> str:
        """Return the digest of its pin, or one that no other pin or review of the step has."""
        original = step.recorded or step.exchange
        if original.pinned:
            return original.pinned.key
        taken = {each["digest"] for each in self._result["reviews"] if each["step"] == number}
        taken |= {pin.digest for pin in self._replay.cassette.pins if pin.step == number}
        return next(key for key in keys_for(original) if key not in taken)

    def shown(self, values: Sequence[str]) -> list[str]:
        """Return the values without secrets, since a rule may be about a session id or a token."""
        redactor = self.redactor()
        return [redactor.shown(Part(BODY, text[:_SAMPLED])) for text in values]

    def request_of(self, step: Exchange) -> str:
        return request_line(self.redactor().hide(step.request))

    def trail(self, steps: int) -> list[str]:
        return [
            f"{self.request_of(step)} → {step.answer.status}"
            for step in self._replay.cassette.exchanges[:steps]
        ]
