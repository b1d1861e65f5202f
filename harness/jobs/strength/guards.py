"""Find what the rules leave unguarded: damage each field in turn, and ask a copy of the judge."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from harness.compare import usage
from harness.compare.answer_parts import read
from harness.compare.clocks import Interval
from harness.compare.judge import Judge
from harness.compare.rule_kind import RULE_KINDS, Stage, kind_named
from harness.engine.replay import Replay
from harness.engine.replay_hooks import ReplayHooks
from harness.engine.results import result_of
from harness.jobs.strength.score import require_passing
from harness.model.cassette import CALL, Exchange
from harness.model.http import Answer
from harness.model.results import Result
from harness.model.settings import Settings
from harness.model.visible import brief, code, printable
from harness.report.data import Gap, Guards
from harness.search.mutants.wrong_answers import damages
from harness.services.replicas import Replicas
from harness.storage.entries import Entry
from harness.storage.settings import variables_of

_FOR_EACH_PLACE, _FOR_EACH_ANSWER = 3, 200
_NOT_RECORDED = "a cassette that does not hold this header"
_OWN_CREDENTIALS = "the replica's own credentials for a provider"


def _is_own_choice(label: str) -> bool:
    """Tell whether the replica may choose this id or token. Its shape and uses are guarded."""
    kind = label.partition(".")[0]
    is_linked = kind in RULE_KINDS.all and kind_named(kind).stage in (Stage.LINKS, Stage.SECRETS)
    return is_linked or label == usage.ISSUED_SECRET


@dataclass
class GuardCheck(ReplayHooks):
    results: list[Result] = field(default_factory=list)
    _tried: Counter[tuple[str, str, int]] = field(default_factory=Counter)
    _places: set[tuple[str, str]] = field(default_factory=set)
    _gaps: dict[tuple[str, str], Gap] = field(default_factory=dict)
    _cassette: str = ""

    def run(self, entries: Sequence[Entry], progress: Callable[[], object]) -> Guards:
        with Replicas() as replicas:
            for _, cassette, settings in entries:
                variables, self._cassette = variables_of(settings), printable(cassette.name)
                replay = Replay(cassette, settings, variables, replicas.get(settings), self)
                self.results.append(result_of(replay))
                require_passing(self.results[-1])
                progress()
        gaps = sorted(self._gaps.values(), key=lambda gap: (gap["by"], gap["where"], gap["place"]))
        return Guards(places=len(self._places), gaps=gaps)

    def make_judge(self, settings: Settings, secrets: Mapping[str, str], origin: str) -> Judge:
        return Judge(settings, secrets, origin, before_compare=self._damage)

    def _damage(
        self, judge: Judge, exchange: Exchange, answer: Answer, when: Interval | None
    ) -> None:
        where, tried = _where(exchange), 0
        undamaged = judge.trial()
        if undamaged.compare(exchange, answer, when):
            return

        def excuses(damaged: Answer) -> list[str] | None:
            """Return the rules that excuse the damage, or None if it is noticed."""
            trial = judge.trial()
            if trial.compare(exchange, damaged, when):
                return None
            before, after = undamaged.usage, trial.usage
            unused = usage.Usage()
            labels = [x for x in after if after[x].checksum != before.get(x, unused).checksum]
            if dict(trial.secrets) != dict(undamaged.secrets):
                labels.append(_OWN_CREDENTIALS if exchange.about else usage.ISSUED_SECRET)
            return labels

        for damage in damages(answer, read(exchange.answer)):
            place = printable(damage.place)
            self._tried[kind := (where, place, answer.status)] += 1
            if self._tried[kind] > _FOR_EACH_PLACE or (where, place) in self._gaps:
                continue
            if (tried := tried + 1) > _FOR_EACH_ANSWER:
                break
            self._places.add((where, place))
            how, labels = damage.how, excuses(damage.slight())
            if labels and any(map(_is_own_choice, labels)):
                how, labels = "a value of another shape", excuses(damage.gross())
            if labels is not None:
                self._gaps[where, place] = Gap(
                    where=where, place=place, how=how, by=_named(labels), cassette=self._cassette
                )


def _named(labels: list[str]) -> str:
    # Equal JSON hides no value, though it is counted wherever another rule has let one through.
    named = [label for label in labels if label != usage.JSON_EQUALITY] or labels
    return printable(", ".join(named)) or _NOT_RECORDED


def _where(exchange: Exchange) -> str:
    route, about = code(brief(exchange.request.route)), exchange.about
    if about is None:
        return route
    name = code(about.name)
    return f"the call {route} to {name}" if about.kind == CALL else f"the state {name}"
