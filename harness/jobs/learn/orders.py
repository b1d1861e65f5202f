"""Ask for a list again and again, to see the orders that a few passes would miss.

A list that is gathered from several shards keeps its usual order most of the time. Repeating one
read is far cheaper than repeating its scenario.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from harness.engine.step import Step
from harness.formats.field import Kind
from harness.formats.message import body_of
from harness.jobs.learn.scoping import route_of
from harness.jobs.learn.variations import distinct_items
from harness.model.http import Answer
from harness.model.streams import is_plain
from harness.rules import value_shapes
from harness.rules.samples import How, Sample, StepLocation

_ASKS = 20  # of one read, in one pass
_ROUTES = 5
_WORD = re.compile(r"[\w+/=.~%-]+")


def _is_token(sample: Sample) -> bool:
    value = sample.recorded
    is_quantity = value_shapes.is_time(value) or value_shapes.measurement(value)
    return value_shapes.is_token(value) and not is_quantity


def _sites_with_listed_tokens(samples: Iterable[Sample]) -> Iterator[StepLocation]:
    count = cache(distinct_items)  # each token of a long list asks about the same list
    for sample in filter(_is_token, samples):
        lists = (each for each in sample.field.ancestors() if each.kind is Kind.ARRAY)
        if any(count(each) > 1 for each in lists):
            yield sample.site


def _may_repeat(site: StepLocation) -> bool:
    exchange = site.exchange
    has_effects = site.effect or exchange.calls or exchange.issued
    return exchange.request.method == "GET" and is_plain(exchange.request) and not has_effects


def _steady_words(answer: Answer) -> list[str]:
    words = _WORD.findall(body_of(answer).text)
    return [word for word in words if not value_shapes.is_volatile(word, "")]


def _in_one_order(first: list[str], second: list[str]) -> bool:
    """Tell whether the words that both have come in the same order. A count may differ."""
    shared = set(first) & set(second)
    return [x for x in first if x in shared] == [x for x in second if x in shared]


class OrderSearch:
    """Repeats the reads of lists that hold new tokens, until they show an order not yet seen."""

    def __init__(self, samples: Iterable[Sample]) -> None:
        listed = _sites_with_listed_tokens(s for s in samples if _may_repeat(s.site))
        self.sites = list({route_of(site): site for site in listed}.values())[:_ROUTES]
        self._seen = {site: [_steady_words(site.exchange.answer)] for site in self.sites}
        self._asked: Counter[StepLocation] = Counter()
        self._moved: list[StepLocation] = []

    def wants_again(self, site: StepLocation, step: Step) -> bool:
        if site not in self.sites or step.answer.status != site.exchange.answer.status:
            return False
        words, seen = _steady_words(step.answer), self._seen[site]
        if not any(_in_one_order(words, earlier) for earlier in seen):
            self._moved.append(site)
            seen.append(words)
        self._asked[site] += 1
        return site not in self._moved and self._asked[site] < _ASKS

    def end_pass(self, samples: Sequence[Sample]) -> Iterator[Sample]:
        """Return the pass's samples that count, and go on only where a new order showed.

        Numbers and times do not count, since the repeats themselves may have moved them.
        """
        shuffled = {each.site for each in samples if each.how is How.ORDER} & {*self.sites}
        self.sites, self._moved, self._asked = self._moved, [], Counter()
        return (s for s in samples if s.site in shuffled and (s.how is How.ORDER or _is_token(s)))
