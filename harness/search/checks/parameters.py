"""Tell what each query parameter of a list does, and list the values to ask it with."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations

from harness.compare.resources import names_id
from harness.search.checks.check import Rank
from harness.search.checks.field_values import (
    NUMBERS,
    OTHER_CASE,
    TIMES,
    ValueKind,
    kind_of,
    other_case,
)
from harness.search.checks.sample_data import Row, column
from harness.search.fields import text_of
from harness.secrets.names import snake
from harness.secrets.randomness import UUID, is_random

LIKELY, POSSIBLE, RARE = Rank.LIKELY, Rank.POSSIBLE, Rank.RARE


class Role(Enum):
    PAGE = auto()
    OFFSET = auto()
    SIZE = auto()
    SORT = auto()
    DIRECTION = auto()
    SEARCH = auto()
    FILTER = auto()


_NAMES = {
    Role.PAGE: "page p page_number page_no",
    Role.OFFSET: "offset skip start start_index",
    Role.SIZE: "limit per_page page_size size take top first max_results page_limit",
    Role.SORT: "sort sort_by order order_by orderby ordering sort_field",
    Role.SEARCH: "q query search term keyword keywords text s",
}
# A search that differs for one of these has another mistake than one that differs for any word.
OWN_MISTAKES = ("wildcard", "two words", "blanks around", "a whole word")
_TRIED = 8  # values of one column
_PAGING = (Role.PAGE, Role.OFFSET, Role.SIZE)
_DIRECTION = re.compile(r"(?i)(?:^|[:, ._])(asc|desc)$")
# As in `done=true`, OData's `status eq 'open'` and PostgREST's `eq.open`.
_COMPARISON = r"(?:eq|neq?|gte?|lte?|ge|le|is)"
_CONDITION = re.compile(
    rf"""(?:\b(?P<column>\w+)(?: ?[=!<>~]+ ?|:| {_COMPARISON} )|^{_COMPARISON}\.)"""
    r"""['"]?(?P<operand>[\w.:+-]+)"""
)


@dataclass(frozen=True)
class Query:
    what: str
    values: Mapping[str, str]
    rank: Rank = LIKELY
    shares_code: Hashable = None  # as for a Check


def role_of(name: str, seen: Sequence[str], rows: Sequence[Row]) -> Role:
    plain = "_".join(re.findall(r"[a-z0-9]+", snake(name)))
    if all(value.lower() in ("asc", "desc") for value in seen):
        return Role.DIRECTION
    for role, names in _NAMES.items():
        if plain in names.split() and (role not in _PAGING or seen[0].isdigit()):
            return role
    is_text = kind_of(seen[0]) is ValueKind.TEXT and seen[0] not in ("true", "false")
    cells = [text_of(value).lower() for row in rows for values in row.values() for value in values]
    is_part = seen[0].lower() not in cells and any(seen[0].lower() in cell for cell in cells)
    return Role.SEARCH if is_text and is_part else Role.FILTER


def column_for(name: str, seen: Sequence[str], rows: Sequence[Row]) -> list[str]:
    """Return the values of the column that a filter is most likely about."""
    words = set(re.findall(r"[a-z0-9]+", snake(name)))

    def fit(title: str) -> tuple[bool, bool, int]:
        values, own = list(map(text_of, column(rows, title))), set(snake(title).split("_"))
        kinds = {kind_of(value) for value in (*values[:1], seen[0])}
        is_alike = bool(values) and (len(kinds) == 1 or kinds in ({*NUMBERS}, {*TIMES}))
        shared = len({word.rstrip("s") for word in words} & {word.rstrip("s") for word in own})
        return is_alike and bool(shared), seen[0] in values, is_alike * (kinds != {ValueKind.TEXT})

    best = max(dict.fromkeys(title for row in rows for title in row), key=fit, default="")
    return list(map(text_of, column(rows, best))) if any(fit(best)) else []


def filters(name: str, seen: Sequence[str], rows: Sequence[Row]) -> Iterator[Query]:
    """Yield the values for a filter. In a condition such as `done=true`, vary what it compares."""
    found, titles = _CONDITION.search(seen[0]), {title for row in rows for title in row}
    if not (found and (title := found["column"] or name) in titles):
        return _plain_filters(name, seen, rows)
    before, after = seen[0][: found.start("operand")], seen[0][found.end("operand") :]
    return (
        Query(x.what.replace(title, name, 1), {name: before + x.values[title] + after}, x.rank)
        for x in _plain_filters(title, [found["operand"]], rows)
    )


def _plain_filters(name: str, seen: Sequence[str], rows: Sequence[Row]) -> Iterator[Query]:
    kind, values = kind_of(seen[0]), column_for(name, seen, rows)

    def query(what: str, value: str, rank: Rank = LIKELY) -> Query:
        return Query(f"`{name}` {what}", {name: value}, rank)

    yield query("empty", "", POSSIBLE)
    if seen[0] in ("true", "false"):
        yield from (query(value, value) for value in ("false", "true"))
        yield from (query("in another spelling", value, POSSIBLE) for value in ("0", "1", "False"))
        return
    if kind is ValueKind.DATE:
        values = list(dict.fromkeys(value[:10] for value in values))
    # The newest rows are those that were made to be told apart.
    chosen = list(dict.fromkeys([*values[-3:], *values[:2], *seen[:1]]))
    for number, value in enumerate(chosen):
        yield query(
            "at a value that a row has",
            value,
            LIKELY if number < 1 + (kind is not ValueKind.TEXT) else POSSIBLE,
        )
    if names_id(name):
        yield query("naming nothing", "0", POSSIBLE)
    elif kind in NUMBERS:
        yield query("zero", "0")
        yield query("as text", "x", POSSIBLE)
    elif kind in TIMES:
        zoned = f"{chosen[0][:10]}T01:00:00+05:30"
        yield query("in another zone", zoned, POSSIBLE if kind is ValueKind.DATE else LIKELY)
        yield query("as no date", "2024-02-30", POSSIBLE)
    else:
        word = next((value for value in chosen if value[:1].isascii()), seen[0])
        yield query(OTHER_CASE, other_case(word))
        yield query("with part of a value", word[:-1] or "x")
        yield query("with two values", ",".join(chosen[:2]), POSSIBLE)
        yield query("with a wildcard", f"{word[:2]}%", POSSIBLE)
        yield query("with a blank after it", f"{word} ", RARE)
    for value in seen[1:3] if "," in "".join(seen) else ():
        yield query("as recorded", value)


def searches(name: str, seen: Sequence[str], rows: Sequence[Row]) -> Iterator[Query]:
    cells = [value for row in rows for values in row.values() for value in values]
    has_sample = any("apple pie" in str(value) for value in cells)
    word = "apple" if has_sample else seen[0]
    asked = [
        (OTHER_CASE, other_case(word), LIKELY),
        ("with a wildcard", "%", LIKELY),
        ("with a wildcard", "_", LIKELY),
        ("with the middle of a word", word[1:-1] or word, LIKELY),
        ("with blanks around it", f" {word} ", LIKELY),
        ("as a regular expression", f"{word[:1]}.*(", POSSIBLE),
        ("with a quote", "'", POSSIBLE),
        ("with a backslash", "\\", POSSIBLE),
        ("empty", "", POSSIBLE),
    ]
    asked += [
        ("with an accent in other letter case", "éclair", LIKELY),
        ("without an accent", "Eclair", LIKELY),
        ("with a whole word", "Zebra", LIKELY),
        ("with two words in another order", "pie apple", LIKELY),
    ] * has_sample
    for number, (what, value, rank) in enumerate(asked):
        # Lists mostly share their search, so each further one is asked only the first two.
        key = (name, what, value) if number > 1 else None
        yield Query(f"`{name}` {what}", {name: value}, rank, key)


def many(
    name: str, seen: Sequence[str], rows: Sequence[Row], *, is_search: bool
) -> Iterator[Query]:
    """Yield more values than the oracle could be asked about, for tries on the replica."""
    if is_search:
        yield from searches(name, seen, rows)
        for title in dict.fromkeys(title for row in rows for title in row):
            texts = (x for x in column(rows, title) if isinstance(x, str) and x[:3].isalpha())
            for word in list(dict.fromkeys(text.split()[0] for text in texts))[:_TRIED]:
                yield Query(f"`{name}` with a word that a row has", {name: word})
        return
    yield from filters(name, seen, rows)
    values = list(dict.fromkeys([*seen, *column_for(name, seen, rows)[::-1]]))[:_TRIED]
    yield from (Query(f"`{name}` at a value that a row has", {name: value}) for value in values)
    of_one_row = (x[:2] for row in rows for x in row.values() if x[1:] and x[0] in values)
    pairs = dict.fromkeys([*map(tuple, of_one_row), *combinations(values[:4], 2)])
    for pair in pairs if kind_of(seen[0]) is ValueKind.TEXT else ():
        yield Query(f"`{name}` with two values", {name: ",".join(map(text_of, pair))})


def _is_random_column(rows: Sequence[Row], title: str) -> bool:
    values = map(text_of, column(rows, title))
    return any(re.fullmatch(UUID, value) or is_random(value) for value in values)


def _column_of(sort: str) -> str:
    return _DIRECTION.sub("", sort).lstrip("+-")


def plainest(sorts: Sequence[str], rows: Sequence[Row]) -> str:
    """Return the sort with the fewest ties and missing values, which is the likeliest to agree."""
    return max(sorts, key=lambda sort: len(column(rows, _column_of(sort))))


def sorts(
    name: str, seen: Sequence[str], rows: Sequence[Row], direction: Mapping[str, str]
) -> Iterator[Query]:
    """Yield each column in both directions, spelt as the recorded sorts are.

    `direction` holds that parameter, if there is one, with a recorded value.
    """
    marked = next(filter(None, map(_DIRECTION.search, seen)), None)
    recorded = list(map(_column_of, seen))
    # An order by random ids is another on each run.
    columns = dict.fromkeys(title for row in rows for title in row)
    titles = (title for title in columns if not _is_random_column(rows, title))
    is_upper = any(x.isupper() for x in (*direction.values(), marked[1] if marked else ""))
    for title in dict.fromkeys([*recorded, *titles]):
        for word in ("ASC", "DESC") if is_upper else ("asc", "desc"):
            if direction:
                values = {name: title} | dict.fromkeys(direction, word)
            elif marked:
                values = {name: title + marked[0][: -len(marked[1])] + word}
            else:
                values = {name: "-" * (word == "desc") + title}
            yield Query(f"sorted by `{title}`", values, LIKELY if title in recorded else POSSIBLE)
    yield Query("sorted by an unknown column", {name: "unheard"}, POSSIBLE)


def pages(roles: Mapping[Role, str], total: int) -> Iterator[Query]:
    rows = next((n for n in (2, 3, 4) if total % n), 5)  # so that the last page is not full
    size = {roles[Role.SIZE]: str(rows)} if Role.SIZE in roles else {}
    if name := roles.get(Role.SIZE):
        for what, value in (("zero", 0), ("very large", 1000), ("for all rows", total)):
            yield Query(f"`{name}` {what}", {name: str(value)}, shares_code=(name, what))
        yield from (Query(f"`{name}` not positive", {name: x}, POSSIBLE) for x in ("-1", "x"))
    for role, first, last in ((Role.PAGE, 1, total // rows + 1), (Role.OFFSET, 0, total - 2)):
        if name := roles.get(role):
            edges = {"at the start": first, "just after the start": first + 1, "at the end": last}
            edges |= {"past the end": total + 5, "before the start": first - 1}
            for what, number in edges.items():
                # Lists mostly share their paging, so each further one is asked at one edge.
                key = None if what == "just after the start" else (name, what)
                yield Query(f"`{name}` {what}", size | {name: str(number)}, shares_code=key)
