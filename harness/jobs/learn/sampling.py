"""Collect the values that vary, over several replays against the oracle.

While a pass runs, a value that may be an id is linked at once: later steps need it, and its copies
then need no rule of their own.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from harness.compare import resources
from harness.compare.answer_parts import AnswerParts, Divergence
from harness.compare.fractions import OracleFractions
from harness.compare.judge import Judge
from harness.compare.links import Link, Links, is_distinctive
from harness.compare.masking import RuleMatch
from harness.compare.pairing import as_parsed
from harness.engine.replay_hooks import ReplayHooks
from harness.engine.step import Step
from harness.formats import editing, times, tree
from harness.formats.field import Field
from harness.formats.message import BODY, Part
from harness.jobs.learn.orders import OrderSearch
from harness.jobs.learn.variations import Variation, is_in_earnest, variations
from harness.model.settings import Settings
from harness.rules import measure, unordered, value_shapes
from harness.rules.samples import How, Sample, SampleRun, StepLocation, is_named_id, was_sent
from harness.secrets import secret_shapes
from harness.secrets.names import snake

_UNIQUE_DIGITS = 6
_NEAR = 100  # numbers that differ by less than their size divided by this


@dataclass(frozen=True)
class IssuedSecret:
    """Describes a secret that the oracle handed out again."""

    site: StepLocation
    stem: str
    same: bool
    shaped: bool


class Sampler(ReplayHooks):
    """Collects the samples of one pass over one cassette."""

    def __init__(
        self,
        sites: Mapping[int, StepLocation],
        is_lenient: bool,
        is_first: bool,
        search: OrderSearch | None = None,
    ) -> None:
        self._search = search
        self.samples: list[Sample] = []
        self.issues: list[IssuedSecret] = []
        self._sites, self._is_lenient = sites, is_lenient
        self._run, self._look_for_clocks = SampleRun(), is_lenient and is_first
        self._recorded_as: dict[str, str] = {}
        self._noise: list[RuleMatch] = []

    def make_judge(self, settings: Settings, secrets: Mapping[str, str], origin: str) -> Judge:
        links = Links(on_add=self._note_link)
        self.judge = Judge(settings, secrets, origin, links=links, noise=self._noise)
        self.judge.masks.names_lengths = False  # a wider shape is made from both values
        self.judge.masks.fractions = OracleFractions()
        return self.judge

    def is_settled(self, divergence: Divergence) -> bool:
        return self._is_lenient and not is_in_earnest(divergence)

    def wants_again(self, step: Step) -> bool:
        site = self._sites.get(id(step.exchange))
        return bool(site and self._search and self._search.wants_again(site, step))

    def _note_link(self, link: Link) -> None:
        if not link.for_requests:
            self._recorded_as[link.live] = link.recorded

    def judged(self, step: Step) -> None:
        if not (site := self._sites.get(id(step.recorded or step.exchange))):
            return  # a change of state that was never recorded
        latest, noise = step.judged, list(self._noise)
        self._run.steps.append((step.exchange, step.when))
        self._noise.clear()
        if latest is None or latest.oracle.status != latest.replica.status:
            return
        site.sent, site.reading, site.recorded_as = step.request, latest.oracle, self._recorded_as
        found = list(variations(latest, self._recorded_as.__contains__)) if step.divergence else []
        # A short value in the body first: it may explain a longer text, or a header.
        found.sort(key=lambda v: (len(v.recorded.raw), v.part.name != BODY, v.recorded.depth))
        self.samples += filter(None, [self._sample(site, variation) for variation in found])
        for case in noise:
            recorded = as_parsed(case.pair.recorded, case.part)
            variation = Variation(How.VALUE, case.part, recorded, case.pair.live)
            if recorded.parent and not recorded.is_container:
                self.samples.append(replace(self._plain(site, variation), covered_by=case.rule))
        if self._look_for_clocks:
            self.samples += self._coarse_times(site, latest.oracle, noise)
            self.samples += self._own_timings(site, latest.oracle)
        for kept in site.exchange.specimens:
            if value := self.judge.secrets.get(kept.name):
                stem = secret_shapes.variable_stem(kept.name)
                same = secret_shapes.digest(value) == kept.digest
                shaped = secret_shapes.has_shape(kept, value)
                self.issues.append(IssuedSecret(site, stem, same, shaped))

    def _plain(self, site: StepLocation, variation: Variation) -> Sample:
        expected, is_value = variation.recorded, variation.how in (How.VALUE, How.BYTES)
        return Sample(
            variation.how,
            site,
            self._run,
            len(self._run.steps) - 1,
            variation.part.name,
            expected,
            expected.value if is_value else "",
            variation.live.value if is_value else "",
            site.terms(expected, general=False) if is_value else (),
            site.terms(expected, general=True),
        )

    def _sample(self, site: StepLocation, variation: Variation) -> Sample | None:
        sample = self._plain(site, variation)
        links, request = self.judge.links, site.exchange.request
        if variation.items:
            return replace(sample, sort_keys=unordered.sort_keys(*variation.items))
        if variation.how is not How.VALUE:
            return sample
        recorded, live, expected = sample.recorded, sample.live, variation.recorded
        if recorded in self._recorded_as and is_distinctive(recorded):
            return replace(sample, recorded=self._recorded_as[recorded], contradicts=True)
        link = links.link_for(expected, request)
        if link and link.live == live and not link.for_requests:
            return None
        if editing.splice(recorded, links.edits(Part(BODY, recorded), request)) == live:
            return None
        if self._recorded_as.get(live) == recorded and resources.names_id(expected.name):
            return replace(sample, copy_of=next(x for x in links if x.live == live))
        name = snake(expected.name)
        if value_shapes.is_time(recorded) and not resources.names_id(name):
            if times.readings(recorded)[0].is_instant:
                links.add(Link(recorded, live, name, "", anywhere=True, for_requests=True))
        elif _may_be_an_id(expected, sample):
            unique = recorded.isdigit() and len(recorded) >= _UNIQUE_DIGITS
            thing = (resources.thing_of(expected, request),)
            anywhere = unique and not is_named_id(sample)
            if links.bind(expected, live, request, thing, anywhere=anywhere) != live:
                return replace(sample, contradicts=True)
        elif value_shapes.is_whole(recorded):
            links.add(Link(recorded, live, name, name, for_requests=True))
        return sample

    def _coarse_times(
        self, site: StepLocation, oracle: AnswerParts, noise: list[RuleMatch]
    ) -> Iterator[Sample]:
        """Yield the times that are too coarse to tick between two passes, such as dates."""
        old = {case.actual: case.rule for case in noise}
        for name, text in oracle.parts.items():
            for leaf in tree.leaves(oracle.part(name).root) if times.YEAR.search(text) else ():
                moments = times.readings(leaf.value)
                if moments and moments[0].precision >= times.MINUTE and leaf.value not in old:
                    variation = Variation(How.VALUE, oracle.part(name), leaf, leaf)
                    yield replace(self._plain(site, variation), by_looks=True)

    def _own_timings(self, site: StepLocation, oracle: AnswerParts) -> Iterator[Sample]:
        """Yield the service's timings of its own work. A quick one is often the same by chance."""
        body = oracle.part(BODY)
        for leaf in measure.own_timings(body):
            yield replace(self._plain(site, Variation(How.VALUE, body, leaf, leaf)), by_looks=True)


def _may_be_an_id(expected: Field, sample: Sample) -> bool:
    value = sample.recorded
    if not (value_shapes.is_opaque(value) and value_shapes.is_opaque(sample.live)):
        return False
    if is_named_id(sample) or expected.is_key:
        return True
    if value_shapes.is_measurement(value, expected.name):
        return False
    if value.isdigit():
        # A countdown or a count moves a little, and may equal its neighbour by chance.
        are_whole = value_shapes.is_whole(value) and value_shapes.is_whole(sample.live)
        is_near = are_whole and _NEAR * abs(int(value) - int(sample.live)) < int(value)
        return len(value) >= _UNIQUE_DIGITS and (not is_near or was_sent(sample, later=True))
    are_words = value_shapes.is_word(value) and value_shapes.is_word(sample.live)
    return is_distinctive(value) and not are_words
