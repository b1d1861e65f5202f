"""Run `learn`: sample the oracle, infer rules, and prove them on a fresh replay."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from harness.compare import scope
from harness.compare.rule_kind import kind_of
from harness.engine.replay import Replay
from harness.engine.results import ResultBuilder
from harness.engine.step import Step
from harness.formats import times
from harness.jobs.learn import unused_secrets
from harness.jobs.learn.expiry import why_expired
from harness.jobs.learn.inference import Inference
from harness.jobs.learn.orders import OrderSearch
from harness.jobs.learn.sampling import IssuedSecret, Sampler
from harness.jobs.learn.scoping import Scoped
from harness.jobs.learn.ticks import bound_to_a_tick
from harness.jobs.learn.waits import Waits
from harness.model.account import fails
from harness.model.errors import InputError, OracleError
from harness.model.http import SAFE_METHODS
from harness.model.results import Result
from harness.model.rules import Rule
from harness.report.titles import AS_CHANGE
from harness.rules import clock, noise
from harness.rules.samples import How, Sample, StepLocation
from harness.secrets.names import snake
from harness.secrets.placeholders import require, required_by
from harness.services.oracle import Oracle
from harness.storage.entries import Entry
from harness.storage.settings import variables_of

# Passes that only sample: where nothing varies, as a rule, and where a short list may keep its
# order by chance.
_FEWEST, _USUAL, _MOST = 2, 3, 5
_PROOFS = 3
_ORDERS = 4  # passes that look for another order of a list, while each finds one
_TICK = 1.1  # seconds, for clocks that count in seconds
_PAUSES = 5  # within a pass, to tell a stored time from the present one, and to see a countdown


@dataclass
class LearntRules:
    rules: list[Scoped] = field(default_factory=list)
    tightened: dict[Rule, list[Rule]] = field(default_factory=dict)  # old rules, and their heirs
    replaced: list[Rule] = field(default_factory=list)  # those of them that give way
    results: list[Result] = field(default_factory=list)  # of the proof
    stand_ins: dict[str, str] = field(default_factory=dict)  # for secrets that nothing looks at
    before: list[Result] = field(default_factory=list)  # of the pass before it

    @property
    def is_proved(self) -> bool:
        return not any(fails(result["account"]) for result in self.results)


class Learner:
    def __init__(
        self, entries: Sequence[Entry], oracle: Oracle, replaceable: frozenset[str] = frozenset()
    ) -> None:
        """Prepare to learn. Old rules with the `replaceable` labels give way to stricter ones."""
        self._entries, self._oracle, self._replaceable = entries, oracle, replaceable
        # By the identity of the recorded exchange, since two steps may well be equal.
        self._sites = {
            id(effect or exchange): StepLocation(entry.cassette, index, effect)
            for entry in entries
            for index, exchange in enumerate(entry.cassette.exchanges)
            for effect in (*exchange.calls, None, *exchange.state)
        }
        self._all_sites = list(self._sites.values())
        self._old = {rule for entry in entries for rule in entry.settings.rules}
        self._samples: list[Sample] = []
        self._issues: list[IssuedSecret] = []
        self._waits = Waits(self._all_sites)
        self._pauses: set[StepLocation] = set()
        self._passes = 0
        known = variables_of(entries[0].settings)
        self._unset = {
            k: v for k, v in unused_secrets.candidates(entries).items() if k not in known
        }
        methods = (each.request.method for entry in entries for each in entry.cassette.exchanges)
        writes = any(method not in SAFE_METHODS for method in methods)
        self.accumulates = writes and not all(oracle.can_reset(entry.settings) for entry in entries)

    def learn(self) -> LearntRules:
        lessons = LearntRules()
        while self._passes < self._passes_wanted():
            start = time.monotonic()
            lessons.before, lessons.results = lessons.results, self._sample()
            self._pauses = set(self._where_to_pause()) if self._passes == 1 else set()
            time.sleep(max(start + _TICK - time.monotonic(), 0) if self._passes == 1 else 0)
        self._look_for_orders()
        for _ in range(_PROOFS):
            known, tried = len(self._samples), lessons.rules
            self._infer(lessons)
            if [each.rule for each in lessons.rules] == [each.rule for each in tried]:
                break
            proof = self._pass([each.rule for each in lessons.rules], lessons.replaced)
            lessons.before, lessons.results = lessons.results, proof
            failing = [s for s in self._samples[known:] if not (s.covered_by or s.by_looks)]
            if not any(result["mismatches"] for result in lessons.results):
                break
        else:
            lessons.rules = [each for each in lessons.rules if not _fails(each, failing)]
        allowances = (each for result in lessons.results for each in result["allowances"].items())
        used = {label for label, allowance in allowances if allowance["matched"]}
        lessons.rules = [each for each in lessons.rules if each.rule.label in used]
        if lessons.is_proved:
            rules = [each.rule for each in lessons.rules]
            self._oracle.start_afresh()
            lessons.stand_ins = unused_secrets.unused(
                self._entries, self._oracle, rules, self._unset
            )
        for entry, result in zip(self._entries, lessons.results, strict=True):
            if result["mismatches"]:
                self._require_variables(entry)
        return lessons

    def _require_variables(self, entry: Entry) -> None:
        """Raise the gate's own error, if a cassette that differs was replayed with a stand-in."""
        variables, own = variables_of(entry.settings), required_by(entry.cassette)
        others = (name for each in self._entries for name in required_by(each.cassette))
        try:
            require([] if all(map(variables.get, own)) else [*own, *others], variables)
        except InputError as error:
            raise InputError(f"{entry.cassette.name}: {error}") from None

    def _passes_wanted(self) -> int:
        varied = [s for s in self._samples if not s.by_looks]
        numbers = (s for s in varied if s.how is How.VALUE and not times.readings(s.recorded))
        if any(s.how is How.ORDER for s in varied) or any(noise.is_jitter([s]) for s in numbers):
            return _MOST
        return _USUAL if varied else _FEWEST

    def _sample(self) -> list[Result]:
        known = len(self._samples), len(self._issues)
        waits = list(self._waits.rules)
        results = self._pass([each.rule for each in self._named(waits)], [], sampling=True)
        if any(each not in waits for each in self._waits.rules):
            # All that followed an unfinished job says nothing.
            del self._samples[known[0] :], self._issues[known[1] :]
        else:
            self._passes += 1
        return results

    def _look_for_orders(self) -> None:
        search = OrderSearch(each for each in self._samples if not each.by_looks)
        waits = [each.rule for each in self._named(list(self._waits.rules))]
        for _ in range(_ORDERS):
            if not search.sites:
                break
            self._oracle.start_afresh()
            found: list[Sample] = []
            for entry in self._entries:
                if any(site.cassette is entry.cassette for site in search.sites):
                    sampler = Sampler(self._sites, is_lenient=True, is_first=False, search=search)
                    list(self._run(entry, [*entry.settings.rules, *waits], sampler))
                    found += sampler.samples
            self._samples += search.end_pass(found)

    def _run(self, entry: Entry, rules: list[Rule], sampler: Sampler) -> Replay:
        variables = self._unset | variables_of(entry.settings)
        settings = replace(entry.settings, rules=tuple(rules))
        return Replay(entry.cassette, settings, variables, self._oracle, sampler)

    def _pass(self, added: list[Rule], without: list[Rule], sampling: bool = False) -> list[Result]:
        self._oracle.start_afresh()
        results = []
        for entry in self._entries:
            kept = [rule for rule in entry.settings.rules if rule not in without]
            results.append(self._replay(entry, [*kept, *added], sampling))
        return results

    def _replay(self, entry: Entry, rules: list[Rule], sampling: bool) -> Result:
        sites = [self._sites[id(exchange)] for exchange in entry.cassette.exchanges]
        sampler = Sampler(self._sites, is_lenient=sampling, is_first=not self._passes)
        run = self._run(entry, rules, sampler)
        builder, steps = ResultBuilder(run, AS_CHANGE), []
        for index, step in enumerate(run):
            self._check_refusal(entry, index + 1, step, run)
            builder.add(step)
            steps.append(step)
            time.sleep(_TICK if self._pauses.intersection(sites[index + 1 : index + 2]) else 0)
        self._samples += sampler.samples
        self._issues += sampler.issues
        if sampling:
            self._waits.find_polls(sites, steps, rules)
        self._waits.find_pause(sites, steps, rules)
        return builder.close()

    def _check_refusal(self, entry: Entry, number: int, step: Step, run: Replay) -> None:
        """Stop where the oracle turns a request away for a reason that no rule can describe."""
        if not step.exchange.answer.status < 400 <= step.answer.status:
            return
        self._require_variables(entry)
        if why := why_expired(step):
            raise InputError(
                f"the request in {entry.cassette.name}, step {number}, {why}. The oracle now "
                f"answers {step.answer.status}. Record it again, or renew it in `harness_sign`."
            )
        issued = {name for each in entry.cassette.exchanges for name in each.issued}
        names = ", ".join(name for name in run.judge.secrets if name not in issued)
        if names and step.answer.status in (401, 403):
            raise OracleError(
                f"the oracle refuses the credentials in {entry.cassette.name}. Check {names}."
            )

    def _where_to_pause(self) -> Iterator[StepLocation]:
        timed = [s for s in self._samples if not s.by_looks and times.readings(s.recorded)]
        firsts: dict[str, StepLocation] = {}
        for name in dict.fromkeys(sample.field.name for sample in timed):
            named = [sample for sample in timed if sample.field.name == name]
            rule = clock.infer(named)
            for sample, moved in clock.repeats_a_time(named, rule) if rule else ():
                if not moved:
                    firsts.setdefault(name, sample.site)
        for site in self._all_sites:
            for name in bound_to_a_tick(site) if site.index and not site.effect else ():
                firsts.setdefault(name, site)
        yield from list(dict.fromkeys(firsts.values()))[:_PAUSES]

    def _infer(self, lessons: LearntRules) -> None:
        def inferred(samples: list[Sample], issues: Sequence[IssuedSecret] = ()) -> list[Scoped]:
            inference = Inference(self._all_sites, samples, issues, self._passes, self.accumulates)
            return [each for each in inference.rules() if not self._is_known(each)]

        covered = [sample for sample in self._samples if sample.covered_by]
        stricter = [each for each in inferred(covered) if not kind_of(each.rule).is_fallback]
        lessons.tightened = {}
        for old in sorted(self._old, key=lambda rule: rule.label):
            heirs = [each for each in stricter if any(s.covered_by == old for s in each.samples)]
            explained = {sample.occurrence for each in heirs for sample in each.samples}
            varied = (s for s in covered if s.covered_by == old and s.recorded != s.live)
            if heirs and all(sample.occurrence in explained for sample in varied):
                lessons.tightened[old] = [each.rule for each in heirs]
        lessons.replaced = [rule for rule in lessons.tightened if rule.label in self._replaceable]
        free = [s for s in self._samples if not s.covered_by or s.covered_by in lessons.replaced]
        lessons.rules = self._named([*self._waits.rules, *inferred(free, self._issues)])

    def _is_known(self, found: Scoped) -> bool:
        """Tell whether an old rule covers a coarse time or a steady secret, which still show."""
        rule = found.rule
        sites = {sample.site for sample in found.samples} or set(filter(None, [found.site]))
        if not rule.secret and not all(sample.by_looks for sample in found.samples):
            return False
        same = [
            old
            for old in self._old
            if (old.kind, old.header, old.secret) == (rule.kind, rule.header, rule.secret)
            and (old.field or old.json) == rule.field
        ]
        return all(any(scope.applies(old, site.exchange) for old in same) for site in sites)

    def _named(self, found: list[Scoped]) -> list[Scoped]:
        taken, named = {rule.label for rule in self._old}, []
        for each in found:
            rule = each.rule
            route = rule.route if isinstance(rule.route, str) else ""
            place = f"{rule.call}{rule.state} {route} {rule.header} {rule.field} {rule.secret}"
            words = snake(place).split("_")
            base = "-".join(words if len(words) <= 6 else [*words[:2], *words[-4:]])[:60] or "body"
            names = (base if number == 1 else f"{base}-{number}" for number in range(1, 10**6))
            name = next(name for name in names if f"{rule.kind}.{name}" not in taken)
            taken.add(f"{rule.kind}.{name}")
            named.append(replace(each, rule=replace(rule, name=name)))
        return named


def _fails(scoped: Scoped, failing: list[Sample]) -> bool:
    mine = {sample.occurrence for sample in scoped.samples}
    return any(sample.occurrence in mine for sample in failing)
