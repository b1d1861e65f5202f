"""Turn a live exchange into a cassette and a result, free of secrets and personal data."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.compare.answer_parts import AnswerParts, Divergence
from harness.engine.describing import causes_at
from harness.engine.replay import Replay
from harness.engine.results import ResultBuilder
from harness.engine.step import Step
from harness.formats import tree
from harness.formats.message import body_of, rewrite
from harness.model.account import Outcome
from harness.model.cassette import Cassette, Exchange
from harness.model.errors import InputError, ServiceError
from harness.model.http import Request
from harness.model.settings import Settings
from harness.proxy.shadow.history import History
from harness.proxy.shadow.personal_values import PersonalValues
from harness.proxy.shadow.sessions import SECRET, Sessions, ShadowedExchange
from harness.report import titles
from harness.report.curl import shell_path
from harness.report.tally import Tally
from harness.secrets.personal import Pseudonyms
from harness.secrets.redactor import Redactor
from harness.services.target import Target
from harness.storage import cassettes
from harness.storage.files import display
from harness.storage.folder_secrets import FolderSecrets

_FOR_EACH, _MOST = 3, 500  # examples for each cause; and causes, or kinds of behaviour
_SHAPED = 100_000  # characters of a body whose fields tell its kind
_DIFFERENCES, _BEHAVIOURS = "differences", "behaviours"


def _short(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def kind_of(exchange: Exchange) -> str:
    """Return an exchange's route and status, and the names and types of its outer fields."""
    body = body_of(exchange.answer)
    is_json = len(body.text) < _SHAPED and body.text.lstrip()[:1] in ("{", "[")
    fields = tree.children(body.root) if is_json and body.root.traits.is_json else []
    names = {f"{each.step}:{each.kind}" for each in fields if str(each.step).isidentifier()}
    shape = sorted(names), bool(fields), body.content_type.partition(";")[0]
    return f"{exchange.request.route} {exchange.answer.status} {shape}"


class Examples:
    def __init__(
        self,
        settings: Settings,
        out: Path,
        sessions: Sessions,
        target: Target,
        recorded: Sequence[Exchange] | None,
    ) -> None:
        """Given what is `recorded`, a match is kept for each new kind of behaviour."""
        self._settings, self._out, self.sessions, self._target = settings, out, sessions, target
        self._history, self._secrets = History(sessions), FolderSecrets(settings, out)
        self.redactor, self.pseudonyms = self._secrets.redactor, Pseudonyms(settings.personal)
        self.personal = PersonalValues(settings, self.pseudonyms)
        self.tally, self.differences = Tally(), Counter[str]()
        self._kept: Counter[str] = Counter()
        self._kinds = None if recorded is None else set(map(kind_of, recorded))
        self.written, self.rerun_flags = 0, ""
        self.problems: dict[str, None] = {}  # in saving; each once, in order

    def hidden(self, request: Request) -> Request:
        """Return a request without its secrets and personal data."""
        return self.sessions.redactor.hide(self.pseudonyms.anew().request(request))

    def consider(self, seen: ShadowedExchange, step: Step) -> None:
        if step.differs:
            self._differs(seen, step)
        elif self._kinds is not None and len(self._kinds) < _MOST:
            kind = kind_of(seen.redacted)
            if kind not in self._kinds:
                self._kinds.add(kind)
                self._save(
                    seen, self._out / _BEHAVIOURS / _short(kind), "Live traffic of a new kind."
                )
        self._history.add(seen)

    def consider_call(self, seen: ShadowedExchange, call: Step) -> None:
        request, answer = seen.exchange.request, seen.exchange.answer
        self._differs(seen, Step(seen.redacted, request, answer, call.when, effects=[call]))

    def consider_failure(self, seen: ShadowedExchange, error: ServiceError) -> None:
        if self._wants([key := f"{error.kind} {seen.redacted.request.route}"]):
            builder = self._builder(seen, key, f"the replica {error}")
            builder.fail(error)
            self._add(builder)

    def _wants(self, keys: list[str]) -> bool:
        kept, has_room = self._kept, len(self._kept) < _MOST
        wanted = [key for key in keys if kept[key] < _FOR_EACH and (key in kept or has_room)]
        self._kept.update(wanted)
        return bool(wanted)

    def _differs(self, seen: ShadowedExchange, step: Step) -> None:
        pseudonyms = self.personal.pseudonyms_for(seen.exchange)
        redactor = Redactor(self._settings)
        redactor.adopt(self._live_secrets(seen))
        step = _disguised(step, seen, pseudonyms)
        named = list(map(titles.named, causes_at(step, redactor)))
        keys = list(dict.fromkeys(each["key"] for each in named))
        if self._wants(keys):
            builder = self._builder(seen, keys[0], named[0]["title"], pseudonyms)
            builder.add(step)
            self._add(builder)
        self.differences.update(key for key in keys if key in self._kept)

    def _live_secrets(self, seen: ShadowedExchange) -> dict[str, str]:
        """Return the replica's secrets by name, and the oracle's under other names."""
        known = self.sessions.known(seen.asks_with | seen.shows | seen.calls_with)
        of_oracle = {name: value.secret for (name, thing), value in known if thing == SECRET}
        live = {name: self.sessions.judge.secrets[name] for name in of_oracle}
        return {f"{name}_OF_ORACLE": secret for name, secret in of_oracle.items()} | live

    def _builder(
        self, seen: ShadowedExchange, key: str, title: str, pseudonyms: Pseudonyms | None = None
    ) -> ResultBuilder:
        """Return a result builder that counts the steps before this one as matching."""
        about = f"Seen in live traffic: {title}."
        cassette = self._save(seen, self._out / _DIFFERENCES / _short(key), about, pseudonyms)
        replay = Replay(cassette, self._settings, {}, self._target)
        replay.judge.secrets = self._live_secrets(seen)
        builder = ResultBuilder(replay)
        builder.result["exchanges"] = len(cassette.exchanges) - 1
        builder.result["rerun"] = f"pytest --oracle={shell_path(cassette.name)} {self.rerun_flags}"
        return builder

    def _add(self, builder: ResultBuilder) -> None:
        """Keep the example alone: the shadow counts live requests, not its cassettes' steps."""
        result = builder.close()
        differing = [each for each in result["account"] if each["outcome"] == Outcome.DIFFERING]
        self.tally.add(result | {"answers": [], "allowances": {}, "account": differing})

    def _save(
        self, seen: ShadowedExchange, place: Path, about: str, pseudonyms: Pseudonyms | None = None
    ) -> Cassette:
        pseudonyms, issued = pseudonyms or self.personal.pseudonyms_for(seen.exchange), set[str]()
        steps = [replace(s.exchange, calls=tuple(s.calls)) for s in self._history.steps_for(seen)]
        for exchange in steps:
            pseudonyms.learn_from(exchange)
        redacted = [self.redactor.redact(pseudonyms.exchange(each), issued) for each in steps]
        self.redactor.news.clear()
        path = cassettes.free_path(place.parent, place.name)
        cassette = Cassette("", tuple(redacted), about, {"tool": "harness shadow"})
        cassette = self.redactor.sweep(cassette)
        try:
            path = cassettes.write_anew(place.parent, place.name, cassettes.content_of(cassette))
            self.written += 1
            self._secrets.keep(name for each in redacted for name in each.secrets)
        except InputError as error:
            self.problems.setdefault(str(error))
        return replace(cassette, name=display(path))


def _disguised(step: Step, seen: ShadowedExchange, pseudonyms: Pseudonyms) -> Step:
    if not pseudonyms:
        return step
    pseudonyms.learn_from(replace(seen.exchange, calls=tuple(seen.calls)))
    for each in (*step.effects, step):
        pseudonyms.learn_from(Exchange(each.request, each.answer))

    def disguised_side(side: AnswerParts) -> AnswerParts:
        parts = {name: pseudonyms.part(side.part(name)) for name in side.parts}
        return replace(side, parts=parts, answer=rewrite(side.answer, pseudonyms.part))

    def disguised(each: Step) -> Step:
        if found := each.divergence:
            oracle, replica = disguised_side(found.oracle), disguised_side(found.replica)
            found = Divergence(oracle, replica, found.adjusted, found.whole)
        return replace(each, exchange=pseudonyms.exchange(each.exchange), divergence=found)

    return replace(disguised(step), effects=list(map(disguised, step.effects)))
