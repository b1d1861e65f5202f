"""Translate a replica's answer into the recording's terms, so that it can be accepted.

Its ids become the recorded ones again, its address the oracle's, and its clock that of the
recording. Rules and links then hold inside an accepted answer as they do in any other.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import filterfalse

from harness.compare import clocks, masking
from harness.compare.address import address
from harness.compare.clocks import Interval
from harness.compare.judge import Judge
from harness.compare.links import Link, Links
from harness.compare.pairing import locate
from harness.compare.rule_kind import kind_of
from harness.compare.scope import applies
from harness.formats import editing, selector, times, tree
from harness.formats.editing import Coverage, Edit
from harness.formats.message import Part
from harness.formats.selector import Wild
from harness.model.cassette import Exchange
from harness.model.rules import Rule


class Reviewer:
    """Translates the answers of one scenario."""

    def __init__(self, judge: Judge) -> None:
        self._judge, self._back = judge, Links()
        self.known = set[str]()  # secrets that the recording or an earlier review has
        self._reversed: set[Link] = set()

    def _reverse_new_links(self) -> None:
        for link in [each for each in self._judge.links if each not in self._reversed]:
            self._reversed.add(link)
            self._back.add(replace(link, recorded=link.live, live=link.recorded))

    def _value_rules(self, exchange: Exchange, part: Part) -> list[Rule]:
        rules = (*self._judge.rules, *self._judge.moved_rules(exchange))
        of_values = filter(masking.is_value_rule, rules)
        return [rule for rule in of_values if rule.part == part.name and applies(rule, exchange)]

    def moved(self, exchange: Exchange, recorded: Part, live: Part) -> dict[str, str]:
        """Return the new place of each rule's one field that has moved, by the rule's label."""
        found: dict[str, str] = {}
        for rule in self._value_rules(exchange, recorded):
            names = {field.name for field in locate(rule, recorded).values() if field.parent}
            if len(names) == 1 and not rule.pattern and not locate(rule, live):
                kinds = {(f.name, f.step) for f in locate(rule, recorded).values()}
                alike = (leaf for leaf in tree.leaves(live.root) if (leaf.name, leaf.step) in kinds)
                places = {selector.of_its_like(leaf, Wild.ANY) for leaf in alike}
                found |= {rule.label: places.pop()} if len(places) == 1 else {}
        return found

    def translated(
        self, exchange: Exchange, part: Part, when: Interval, moved: Mapping[str, str]
    ) -> str:
        self._reverse_new_links()
        edits = self._back.edits(part, exchange.request, sending=True) if self._back else []
        linked = Coverage(edits)
        rules = [rule for rule in self._value_rules(exchange, part) if kind_of(rule).reads_clock]
        rules += [replace(r, json="", field=moved[r.label]) for r in rules if r.label in moved]
        edits += filterfalse(linked.touches, _shifted(rules, exchange, part, when))
        text = editing.splice(part.text, edits)
        origins = [(self._judge.stand_ins.get(name, was), was) for name, was in exchange.watched]
        for live, recorded in ((self._judge.origin, exchange.origin), *origins):
            text = address(live, recorded).swapped(text)
        return text


def _shifted(rules: list[Rule], exchange: Exchange, part: Part, when: Interval) -> Iterator[Edit]:
    then = clocks.recorded_times(exchange)
    for field in (f for rule in rules for f in locate(rule, part).values()) if then else ():
        # One that the recording has too follows no clock.
        steady = field.raw.encode("latin-1") in exchange.answer.body
        for moment in [] if steady else times.readings(field.value)[:1]:
            seconds = moment.near(when.start).seconds + then[-1].start - when.start
            yield editing.write(field, times.rewritten(field.value, moment, seconds))
