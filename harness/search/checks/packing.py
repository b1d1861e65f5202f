"""Pack checks into scenarios, and choose the one that promises most for each request."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from harness.search.checks.check import Check, Rank, Topic

# How often a check finds something, against a likely one.
_CHANCES = {Rank.FIRST: 4, Rank.LIKELY: 1, Rank.POSSIBLE: 0.25, Rank.RARE: 0.05}
_REFUSAL = 0.6  # for a permission that the replica refuses, which is mostly right
_FURTHER_FIELD = 0.25  # in one request
_EARLY, _LATER = 6, 0.5  # checks of one operation's fields; and the weight of those after them
_SEVERAL = 3  # fields, which make a check worth its request at any time
_JOINS = 3  # steps that a likely check may add to another's scenario


def weighed(checks: Iterable[Check]) -> Iterator[Check]:
    """Drop each check that sends what another does, and lower those that tell less."""
    sent, tested, counts = set[object](), set[Hashable](), Counter[object]()
    for check in sorted(checks, key=lambda each: each.rank):
        content = *check.state, *((step.request, step.refs) for step in check.steps)
        if content in sent:
            continue
        sent.add(content)
        if check.shares_code is not None and check.shares_code in tested:
            check = replace(check, rank=max(check.rank, Rank.POSSIBLE))
        tested.add(check.shares_code)
        counts[kind := (check.rank, check.operation, bool(check.variations))] += 1
        is_late = counts[kind] > _EARLY and 0 < len(check.variations) < _SEVERAL
        is_late |= counts[kind] > 1 and _is_refusal(check)
        yield replace(check, weight=_LATER) if is_late else check


def best_pack(waiting: Sequence[Check], longest: int, reset_cost: int) -> list[Check]:
    """Return the checks for the next scenario."""
    groups: dict[object, list[Check]] = {}
    for check in waiting:
        # A read that differs leaves the state as it is, so the likeliest need not go apart.
        rank = max(check.rank, Rank.LIKELY) if check.topic is Topic.READS else check.rank
        groups.setdefault((rank, check.topic, check.weight < 1), []).append(check)
    packs = []
    for group in groups.values():
        group.sort(key=lambda each: (each.is_final, len(each.state), each.writes))
        firsts = {(*check.state, check.is_final * id(check)): check for check in reversed(group)}
        packs += [_pack(first, group, longest) for first in reversed(firsts.values())]

    def yield_of(pack: list[Check]) -> float:
        steps = {template.id for check in pack for template in check.templates}
        return sum(map(_chance, pack)) / (len(steps) + reset_cost)

    return max(packs, key=yield_of)


def _is_refusal(check: Check) -> bool:
    return check.topic is Topic.PERMISSIONS and check.rank is not Rank.FIRST


def _chance(check: Check) -> float:
    fields = 1 + _FURTHER_FIELD * max(len(check.variations) - 1, 0)
    return _CHANCES[check.rank] * check.weight * fields * (_REFUSAL if _is_refusal(check) else 1)


def _pack(chosen: Check, group: Sequence[Check], longest: int) -> list[Check]:
    """Return the chosen check, with all of the group that can share its scenario for little."""
    packed, steps = list[Check](), {template.id for template in chosen.templates}
    setups: dict[object, Check] = {}  # one check for each
    is_before = True
    for check in group:
        own = {template.id for template in check.templates} - steps
        is_before = is_before and check is not chosen
        is_cheap = len(own) <= _JOINS * max(_chance(check), 1) and len(steps) + len(own) <= longest
        leaves_room = not is_before or _can_follow(chosen, check)
        fits = is_cheap and leaves_room and all(_can_follow(check, x) for x in setups.values())
        if fits or check is chosen:
            packed.append(check)
            steps |= own
            setups[*check.state, check.is_final] = check
    return packed


def _can_follow(check: Check, earlier: Check) -> bool:
    """Tell whether a check builds on an earlier one's setup, or else works on other things."""
    if not set(earlier.state) & set(check.state) and check.topic is not Topic.READS:
        return bool(earlier.state) or not earlier.is_final
    return check.state[: len(earlier.state)] == earlier.state and not earlier.is_final
