"""Infer rules from the samples: group them, and try each kind of rule, the strictest first."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from harness.compare import resources
from harness.compare.pairing import selected
from harness.compare.rule_kind import kind_of
from harness.formats import selector, times
from harness.formats.field import Field, Kind
from harness.jobs.learn.sampling import IssuedSecret
from harness.jobs.learn.scoping import Scoped, Scoper, Spoils, route_of, short_terms
from harness.jobs.learn.variations import distinct_items
from harness.model.cassette import VERBS
from harness.model.rules import Rule
from harness.rules import clock, counter, fresh, ids, measure, noise, unordered, value_shapes
from harness.rules import samples as sampled
from harness.rules.issued import ISSUED
from harness.rules.samples import How, Sample, StepLocation, is_named_id, was_sent
from harness.secrets.names import snake

_WIDEST_ZONE = 14 * times.HOUR
_FEW = 10  # whole numbers up to this one often repeat by chance
_WHOLE_BODY = "(?s).+"


def _grouped(samples: Iterable[Sample], key: Callable[[Sample], object]) -> list[list[Sample]]:
    groups: dict[object, list[Sample]] = {}
    for sample in samples:
        groups.setdefault(key(sample), []).append(sample)
    return list(groups.values())


def _place(sample: Sample) -> object:
    return sample.part, short_terms(sample)


def _is_time(sample: Sample) -> bool:
    return value_shapes.is_time(sample.recorded) and not resources.names_id(sample.field.name)


def _is_row_list(sample: Sample) -> bool:
    """Tell whether a sample is a table's rows, which have no order anyway."""
    return sample.site.exchange.about is not None and sample.field.step in VERBS


def _selected_at(rule: Rule, site: StepLocation) -> Iterable[Field]:
    reading = site.reading
    return selected(rule, reading.part(rule.part)) if reading and rule.part in reading.parts else ()


def _frees_an_order(shuffled: set[StepLocation], rule: Rule, site: StepLocation) -> bool:
    return site not in shuffled and any(distinct_items(f) > 1 for f in _selected_at(rule, site))


def _zone(found: dict[Rule, list[Sample]]) -> float:
    """Guess the zone of the service's dates from the times that it writes with no zone."""
    local = (
        offset
        for rule, samples in found.items()
        if kind_of(rule).reads_clock
        and (offset := rule.options.offset)
        and not times.readings(samples[0].recorded)[0].zoned
    )
    return next((x for x in local if abs(x) <= _WIDEST_ZONE and x % times.HOUR == 0), 0)


@dataclass
class Inference:
    sites: Sequence[StepLocation]
    samples: Sequence[Sample]
    issues: Sequence[IssuedSecret]
    passes: int
    accumulates: bool  # then a number that grows is data left by the last pass, and no noise

    def __post_init__(self) -> None:
        self._scoper = Scoper(self.sites)
        # In the order of the cassettes, whichever pass saw them first.
        order = {site: number for number, site in enumerate(self.sites)}
        self.samples = sorted(self.samples, key=lambda s: (order[s.site], s.part, s.field.start))

    def rules(self) -> list[Scoped]:
        return [*self._of_order(), *self._of_values(), *self._of_bytes(), *self._of_secrets()]

    def _scoped(self, rule: Rule, samples: Sequence[Sample], spoils: Spoils) -> Iterator[Scoped]:
        return self._scoper.merged(self._scoper.of_fields(rule, samples, spoils), spoils)

    def _of_order(self) -> Iterator[Scoped]:
        reordered = (s for s in self.samples if s.how is How.ORDER and not _is_row_list(s))
        for placed in _grouped(reordered, _place):
            # A shuffled list on one route must not free the sort of another's.
            by_rule: dict[Rule, list[Sample]] = {}
            for on_route in _grouped(placed, lambda sample: route_of(sample.site)):
                by_rule.setdefault(unordered.infer(on_route), []).extend(on_route)
            for rule, group in by_rule.items():
                spoils = partial(_frees_an_order, {sample.site for sample in group})
                yield from self._scoped(rule, group, spoils)

    def _of_values(self) -> Iterator[Scoped]:
        values = [s for s in self.samples if s.how is How.VALUE and not s.copy_of]
        varied = {s.occurrence for s in values if s.recorded != s.live}
        found: dict[Rule, list[Sample]] = {}
        rest = [s for s in values if s.occurrence in varied and not s.by_looks]
        # A time is stored, and a counter counts, across routes and under one name.
        for group in _grouped(rest, lambda s: (snake(s.field.name), _is_time(s))):
            for rule, samples in self._explained(group):
                found.setdefault(rule, []).extend(samples)
        zone = _zone(found)
        for sample in {s.occurrence: s for s in values if s.occurrence not in varied}.values():
            if _is_time(sample) and (stopped := clock.infer_coarse(sample, zone)):
                found.setdefault(stopped, []).append(sample)
            is_timing = sample.by_looks and measure.is_own_timing(sample.field)
            if is_timing and (timing := measure.infer([sample])):
                found.setdefault(timing, []).append(sample)
        for rule, samples in found.items():
            for group in _grouped(samples, _place):
                yield from self._scoped(rule, group, self._frees_steady(rule, samples))

    def _explained(self, named: list[Sample]) -> Iterator[tuple[Rule, list[Sample]]]:
        if rule := self._across_routes(named):
            yield rule, named
            return
        for group in _grouped(named, _place):
            whole = self._relation(group)
            by_route = _grouped(group, lambda sample: route_of(sample.site))
            parts = [] if whole and not kind_of(whole).is_fallback else by_route
            rules = [self._relation(each) for each in parts]
            if whole and all(rule is None or kind_of(rule).is_fallback for rule in rules):
                yield whole, group
            else:
                yield from ((rule, each) for rule, each in zip(rules, parts, strict=True) if rule)

    def _across_routes(self, samples: list[Sample]) -> Rule | None:
        first = samples[0]
        if _is_time(first):
            rule = clock.infer(samples)
            return rule if rule and rule.options.offset is not None else None
        if not any(map(is_named_id, samples)) and (rule := clock.infer_countdown(samples)):
            return rule
        is_data = self.accumulates and not first.part
        is_measured = value_shapes.names_measurement(first.field.name)
        is_other = is_data or is_measured or any(map(is_named_id, samples))
        return None if is_other else counter.infer(samples)

    def _relation(self, samples: list[Sample]) -> Rule | None:
        first, changed = samples[0], sampled.has_changed(samples, self.passes)
        if _is_time(first):
            if rule := clock.infer(samples):
                return rule
            if not changed and not first.recorded.isdigit():
                return noise.infer_timestamp(samples)
        is_count = first.field.kind is Kind.NUMBER and counter.moves_steadily(samples)
        is_data = changed or (self.accumulates and is_count) or was_sent(first, later=True)
        if not is_data and (rule := noise.infer_jitter(samples)):
            return rule
        may_be_measured = value_shapes.names_measurement(first.field.name) or not changed
        may_be_measured |= measure.is_own_timing(first.field)
        if may_be_measured and not is_named_id(first) and (rule := measure.infer(samples)):
            return rule
        if changed and not (is_named_id(first) and was_sent(first, later=True)):
            return None
        if rule := ids.infer(samples, [s for s in self.samples if s.copy_of]):
            return rule
        return None if self.accumulates and is_count else fresh.infer(samples)

    def _frees_steady(self, relation: Rule, samples: list[Sample]) -> Spoils:
        varied = {sample.occurrence for sample in samples}
        kind = kind_of(relation)
        by_chance = _may_repeat(samples, self.passes, numbers=not kind.affects_requests)

        def spoils(rule: Rule, site: StepLocation) -> bool:
            return any(
                (site, rule.part, field.name, site.original(field.value)) not in varied
                and field.value not in site.recorded_as
                and kind.could_free(rule.options, field.value, site.exchange)
                and not by_chance(field.value)
                for field in map(selector.value_field, _selected_at(rule, site))
            )

        return spoils

    def _of_bytes(self) -> Iterator[Scoped]:
        # Even if they repeat from pass to pass: some request may have seeded the generator.
        samples = [s for s in self.samples if s.how is How.BYTES and len(s.recorded) == len(s.live)]
        sites = [sample.site for sample in samples]

        def spoils(_: Rule, site: StepLocation) -> bool:
            return site not in sites

        rule = noise.NOISE.rule(pattern=_WHOLE_BODY, shape="bytes")
        for scoped in self._scoper.merged(self._scoper.at_sites(rule, sites, spoils), spoils):
            yield replace(scoped, samples=tuple(samples))

    def _of_secrets(self) -> Iterator[Scoped]:
        for stem in dict.fromkeys(issue.stem for issue in self.issues):
            issues = [issue for issue in self.issues if issue.stem == stem]
            varying = {issue.site for issue in issues if not issue.same}
            steady = [issue.site for issue in issues if issue.site not in varying]

            def spoils(_: Rule, site: StepLocation, varying: set[StepLocation] = varying) -> bool:
                return site in varying

            found = self._scoper.at_sites(ISSUED.rule(secret=stem, steady=True), steady, spoils)
            yield from self._scoper.merged((each for each in found if not each.too_wide), spoils)
            odd = [issue.site for issue in issues if not issue.shaped]
            found = self._scoper.at_sites(ISSUED.rule(secret=stem, loose=True), odd)
            yield from self._scoper.merged(found)


def _may_repeat(samples: Sequence[Sample], passes: int, *, numbers: bool) -> Callable[[str], bool]:
    """Return a test for the values of a small range, which may have stayed the same by chance."""
    histories = sampled.histories(samples)
    few = any(len(set(seen)) < len(seen) for seen in histories)
    # A token that varied in some passes only is one of few, and so may its steady siblings be.
    is_token = not any(map(value_shapes.measurement, sampled.values_of(samples)))
    few_tokens = is_token and not _is_time(samples[0]) and any(len(x) <= passes for x in histories)
    sizes = [size for size in map(_size, sampled.values_of(samples)) if size is not None]
    few = few or (bool(sizes) and max(sizes) <= _FEW and all(map(float.is_integer, sizes)))

    def is_near(value: str) -> bool:
        size = _size(value) if numbers else None
        if few_tokens and size is None:
            return not value_shapes.is_word(value)
        return bool(few and sizes and size is not None and min(sizes) - 1 <= size <= max(sizes) + 1)

    return is_near


def _size(value: str) -> float | None:
    found = re.match(r"-?\d{1,15}(?:\.\d+)?", value) if value_shapes.measurement(value) else None
    return float(found[0]) if found else None
