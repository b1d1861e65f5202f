"""Ask the planned checks, the likeliest first, and confirm each difference on its own."""

from collections import Counter
from dataclasses import dataclass, replace

from harness.jobs.corpus import Corpus
from harness.jobs.explore.causes import Causes
from harness.jobs.explore.confirmer import FindingConfirmer
from harness.jobs.explore.found_mistakes import FoundMistakes
from harness.jobs.explore.symptoms import StepDifferences
from harness.jobs.explore.trials import Trial, TrialRunner
from harness.model.differences import DifferenceKind
from harness.model.http import SAFE_METHODS
from harness.search.checks.check import Check, Rank, Topic, scenario_of
from harness.search.checks.context import CheckContext
from harness.search.checks.packing import best_pack
from harness.search.checks.planners import STAGES
from harness.search.checks.sample_data import rows_of
from harness.search.patterns.paths import TryOut
from harness.search.shrinking import drop_steps
from harness.search.steps import StepTemplate

_LONGEST = 90  # steps of one scenario
_TOGETHER = 8  # reads that are confirmed in one scenario


@dataclass
class Coverage:
    """Counts the checks of one operation on one topic."""

    asked: int = 0
    left: int = 0


class Checklist:
    def __init__(
        self,
        corpus: Corpus,
        trials: TrialRunner,
        confirmer: FindingConfirmer,
        causes: Causes,
        try_out: TryOut | None,
    ) -> None:
        self._corpus, self._trials, self._confirmer = corpus, trials, confirmer
        self._context = CheckContext(corpus.vocabulary, try_out)
        self._stages = list(STAGES)
        self._try_out, self._waiting = try_out, list[Check]()
        self._asked: Counter[tuple[str, Topic]] = Counter()
        self._found = FoundMistakes(causes)
        self._causes = causes
        self._pursued: list[Trial] = []  # differences of the last scenario, until followed up
        self._halved: list[tuple[Check, Trial]] = []  # differences that smaller checks will confirm
        self._owners: dict[int, Check] = {}  # of the last scenario's steps, by their ids
        self.scenarios = 0

    def coverage(self) -> dict[str, dict[Topic, Coverage]]:
        left = Counter((check.operation, check.topic) for check in self._waiting)
        found: dict[str, dict[Topic, Coverage]] = {x: {} for x, _ in self._context.migrated()}
        for key in sorted({*self._asked, *left}):
            found.setdefault(key[0], {})[key[1]] = Coverage(self._asked[key], left[key])
        for operation, examples in self._context.migrated() if self._stages else ():
            topic = Topic.READS if self._context.is_read(examples[0]) else Topic.WRITES
            found[operation][topic] = Coverage(left=1)
        return found

    def ask_next(self, room: int, worst: Rank) -> bool:
        """Ask the next checks of at least this rank, and tell whether there were any."""
        while self._stages and not any(x.rank is Rank.FIRST for x in self._waiting):
            self._waiting += filter(self._may_be_sent, self._stages.pop(0)(self._context))
        self._waiting = list(filter(None, map(self._found.without_them, self._waiting)))
        due = [x for x in self._waiting if x.rank <= worst and len(x.templates) <= room]
        if not due:
            return False
        reset_cost = self._corpus.settings.reset.cost
        packed = self._undisturbed(best_pack(due, min(room, _LONGEST), reset_cost))
        self._waiting = [check for check in self._waiting if check not in packed]
        trial = self._trials.run(scenario_of(packed), _has_parted, anew=True, passable=bool)
        self.scenarios += 1
        reached = trial.reached()
        begun = [check for check in packed if check.steps[0].id in reached]
        self._asked.update((check.operation, check.topic) for check in begun)
        self._waiting[:0] = [check for check in packed if check not in begun]
        self._owners = {template.id: check for check in packed for template in check.steps}
        self._pursued = trial.up_to_each_difference()
        self._follow_up()
        self._pursued = []
        return True

    def note_unconfirmed(self) -> None:
        """Name each difference that was seen, and that the search ended too early to confirm."""
        due = {check.operation for check in self._waiting if check.rank is Rank.FIRST}
        cut_short = [(self._owners.get(x.steps[-1].template.id), x) for x in self._pursued]
        for check, seen in (*cut_short, *(x for x in self._halved if x[0].operation in due)):
            new = self._causes.new(seen.at_end)
            news = self._found.news(check, seen.at_end) if check else new
            self._confirmer.note_unconfirmed(seen, [each for each in news if each in new])

    def _undisturbed(self, packed: list[Check]) -> list[Check]:
        """Leave out each check that the replica refuses only because of those before it."""
        while self._try_out and len(packed) > 1:
            together = self._try_out(scenario_of(packed))
            refused = {id_ for id_, step in together.items() if not step.ok}
            suspects = (x for x in packed[1:] if any(step.id in refused for step in x.templates))
            for check in suspects:
                alone = self._try_out(check.templates)
                own = together.keys() & alone.keys() & refused
                if any(alone[id_].outcome != together[id_].outcome for id_ in own):
                    packed.remove(check)
                    break
            else:
                break
        return packed

    def _may_be_sent(self, check: Check) -> bool:
        return all(self._corpus.grammar.allows(template.request) for template in check.templates)

    def _follow_up(self) -> None:
        done: set[Check] = set()
        reads: dict[Check, Trial] = {}
        for part in self._pursued:
            last = part.steps[-1].template
            if (check := self._owners.get(last.id)) is None:
                self._confirmer.follow_up(part, {})
                if not part.at_end.harmless:
                    self._do_without(last.id)
            elif check in done or not self._found.news(check, part.at_end):
                continue
            elif check.topic is Topic.READS and not check.writes:
                reads.setdefault(check, part)
            elif check.variations:
                done.add(check)
                self._pursue(check, part)
            else:
                self._confirm(check.ending_with(last.id), part)
        self._confirm_reads(reads)

    def _confirm_reads(self, seen: dict[Check, Trial]) -> None:
        """Ask these reads again, several in one scenario: without their data, and then with it."""
        most = 1 if self._corpus.settings.state else _TOGETHER  # a state is read after the last
        while seen := {x: part for x, part in seen.items() if self._found.news(x, part.at_end)}:
            state = next(iter(seen)).state
            alike = {x: seen.pop(x) for x in [x for x in seen if x.state == state][:most]}
            bare = {replace(x, data=()): part for x, part in alike.items() if x.data}
            for each in (bare, alike):
                self._ask_together({x: y for x, y in each.items() if self._found.news(x, y.at_end)})

    def _ask_together(self, seen: dict[Check, Trial]) -> None:
        trial = self._trials.run(scenario_of(seen), _has_parted, anew=True) if seen else Trial()
        for check, part in seen.items():
            own = trial.only(check.templates)
            if own.steps and self._found.news(check, own.at_end):
                # Even a read can count, as in a number of views.
                is_same = len(seen) == 1 or self._trials.differs_alike(own)
                self._adopt(check, part, own if is_same else self._ask_alone(check))

    def _do_without(self, step: int) -> None:
        """Leave out a setup step on which the two sides part, and the checks that need it."""
        able = (x for x in self._waiting if all(step != y.id for y in (*x.logins, *x.setup)))
        self._waiting = [replace(x, data=[y for y in x.data if y.id != step]) for x in able]

    def _pursue(self, check: Check, seen: Trial) -> None:
        if len(check.variations) < 2 or not check.with_only:
            self._confirm(check, seen)
            return
        # The fields that the difference names are asked alone, and the others together again.
        said = " ".join(map(seen.at_end.title, seen.at_end.symptoms))
        said += (
            "" if seen.steps[-1].ok else seen.steps[-1].exchange.answer.body[:999].decode("latin-1")
        )
        named = [each for each in check.variations if each.name in said]
        if named and len(named) < len(check.variations):
            rest = [each for each in check.variations if each not in named]
            for each in (x for x in named if not self._found.has(check, x)):
                self._confirm(check.with_only([each]), seen, is_suspect=True)
            self._waiting[:0] = [] if seen.steps[-1].ok else [check.with_only(rest)]
            return
        half = len(check.variations) // 2
        halves = check.variations[:half], check.variations[half:]
        self._waiting[:0] = (replace(check.with_only(x), rank=Rank.FIRST) for x in halves)
        self._asked[check.operation, check.topic] -= 1
        self._halved.append((check, seen))

    def _confirm(self, check: Check, seen: Trial, *, is_suspect: bool = False) -> None:
        """Ask the check with nothing before it that it does not need."""
        if self._adopt(check, seen, self._ask_alone(check), is_suspect=is_suspect):
            return
        pairs = zip(seen.steps[:-1], seen.step_differences, strict=False)
        # It needs what earlier checks left. If one of their writes differed, that is the cause.
        is_consequence = any(x.symptoms and y.request.method not in SAFE_METHODS for y, x in pairs)
        if is_suspect or is_consequence:
            return
        needed = replace(check, logins=(), setup=self._needed_before(check, seen), data=())
        is_longer = len(needed.templates) > len(check.templates)
        if not (is_longer and self._adopt(needed, seen, self._ask_alone(needed))):
            self._confirmer.follow_up(seen, {})

    def _needed_before(self, check: Check, seen: Trial) -> list[StepTemplate]:
        """Return the earlier steps without which the replica answers the check otherwise."""
        sent, own = [step.template for step in seen.steps], {step.id for step in check.templates}

        def answer(templates: list[StepTemplate]) -> object:
            last = self._try_out(templates).get(sent[-1].id) if self._try_out else None
            return last and (last.outcome, len(rows_of(last)))

        due, kept = answer(sent), own & {step.id for step in sent}
        fewest = drop_steps(sent, lambda x: kept <= {y.id for y in x} and answer(x) == due)
        return [step for step in fewest if step.id not in {each.id for each in check.steps}]

    def _ask_alone(self, check: Check) -> Trial:
        def stop(differences: StepDifferences) -> bool:
            return bool(self._found.news(check, differences)) or not differences.harmless

        return self._trials.run(check.templates, stop, anew=True)

    def _adopt(self, check: Check, seen: Trial, again: Trial, *, is_suspect: bool = False) -> bool:
        """Hand a difference to the confirmer, if the check has shown a new one again."""
        is_own = again.steps and any(again.steps[-1].template.id == x.id for x in check.steps)
        if not (is_own and (news := self._found.news(check, again.at_end))):
            return False
        news.sort(key=lambda each: each.kind != DifferenceKind.STATUS)  # calls follow from that
        symptom = next((each for each in news if each in seen.at_end.symptoms), news[0])
        if self._confirmer.adopt(seen, again, symptom, check.what):
            self._found.note(check, again.at_end, *[seen.at_end] * (not is_suspect))
        return True


def _has_parted(seen: StepDifferences) -> bool:
    return not seen.harmless
