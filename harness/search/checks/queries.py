"""Plan checks of lists: make data that tells answers apart, then filter, search, sort and page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, product

from harness.compare.links import Ref
from harness.search.checks import parameters
from harness.search.checks.check import Check, Rank, Topic
from harness.search.checks.context import CheckContext, Example
from harness.search.checks.contradictions import Contradiction, contradiction
from harness.search.checks.cursors import Cursor, cursors_in, first_wrong_page
from harness.search.checks.forms import body_fields
from harness.search.checks.listing import Listing
from harness.search.checks.parameters import Query, Role
from harness.search.checks.sample_data import Row, SampleData, rows_of
from harness.search.checks.users import NOBODY
from harness.search.fields import name_in, text_of
from harness.search.steps import StepTemplate

PLAIN = "after several writes"  # a list with no parameter
_PAIRS, _LIKELY_PAIRS = 36, 2  # of filters
_PAGES = 6  # that a cursor is followed for
_HIDING = ("status", "state", "visibility")  # like a flag, they may make a thing private
_WITH_A_PARAMETER = 1.5  # the weight of a query, since each has code of its own
_VALUES = 8  # of each of two parameters
_MANY = 26  # rows: more than the usual first page


def query_checks(context: CheckContext, samples: SampleData) -> Iterator[Check]:
    for operation, examples in context.migrated():
        steps = context.vocabulary.examples[operation]
        seen: dict[str, list[str]] = {}
        for key, value in (pair for step in steps for pair in step.values.items()):
            if key[0] == "query" and len(key) == 2 and value != "" and "${" not in text_of(value):
                seen[key[1]] = list(dict.fromkeys([*seen.get(key[1], ()), text_of(value)]))
        if cursor := next(cursors_in(steps), None):
            seen.pop(cursor.parameter, None)
        rows = max(map(rows_of, steps[:20]), key=len)
        is_of_one = examples[0].path.endswith("*")
        if examples[0].method == "GET" and (seen or not is_of_one):
            maker = None if is_of_one else _maker(context, examples[0], rows)
            form_and_data = samples.of(maker) if maker else (None, ())
            planner = _ListPlanner(Listing(context, examples, seen, *form_and_data))
            yield from planner.checks()
            yield from planner.walks(cursor) if cursor and context.can_try else ()


def _maker(context: CheckContext, listing: Example, rows: Sequence[Row]) -> Example | None:
    """Return the write that makes this list's items: on its route, or with most of its fields."""
    titles = {title for row in rows for title in row} | set(map(name_in, listing.step.leaves))
    posts = [x for examples in context.examples.values() for x in examples if x.method == "POST"]

    def fit(example: Example) -> tuple[bool, int, int]:
        names = set(map(name_in, body_fields(example.step)))
        return example.path == listing.path and bool(names), len(names & titles), len(names)

    best = max(posts, key=fit, default=None)
    # An answer without rows is an empty list, or else totals, which have checks of their own.
    return best if best and fit(best)[2] and (rows or fit(best)[0] or not context.can_try) else None


class _ListPlanner:
    def __init__(self, listing: Listing) -> None:
        self._list, self._context = listing, listing.context

    def _check(self, query: Query, step: StepTemplate | None = None) -> Check:
        step = step or self._list.step(query)
        logins = self._context.users.logins_for([*self._list.data, step])
        operation = self._list.example.step.operation
        check = Check(
            Topic.READS, operation, query.what, query.rank, logins, self._list.setup, [step]
        )
        weight = _WITH_A_PARAMETER if query.values else 1
        return replace(check, data=self._list.data, shares_code=query.shares_code, weight=weight)

    def checks(self) -> Iterator[Check]:
        if self._list.data:
            yield replace(self._check(Query("before any writes", {})), data=())
            yield self._check(Query(PLAIN, {}))
        yield from self._contradictions() if self._context.can_try else ()
        yield from self._as_other_users()
        yield from map(self._check, self._queries())
        if self._list.form and self._list.named(Role.PAGE, Role.OFFSET, Role.SIZE):
            many = [
                *self._list.data,
                *(self._list.form.request(self._list.form.fresh()) for _ in range(_MANY)),
            ]
            yield replace(self._check(Query("with many rows", {}, Rank.RARE)), data=many)

    def walks(self, cursor: Cursor) -> Iterator[Check]:
        """Yield the pages in each recorded order, up to one that is not what the whole list has."""
        small = dict.fromkeys(self._list.named(Role.SIZE), "2")
        sorts = [{name: x} for name in self._list.named(Role.SORT) for x in self._list.seen[name]]
        for number, order in enumerate(sorts or [{}]):
            pages = [self._list.step(Query("", order | small))]
            while len(pages) < _PAGES:
                pages.append(cursor.after(self._context, pages[-1]))
            tried = self._context.all_tried(
                self._list.logins, self._list.setup, self._list.data, pages
            )
            shown = [
                self._list.steady(rows_of(tried[page.id])) for page in pages if page.id in tried
            ]
            odd = first_wrong_page(shown, self._list.rows_for(Query("", order | self._list.wide)))
            what = ", sorted by ".join([f"`{cursor.parameter}` followed", *order.values()])
            rank = Rank.FIRST if odd else Rank.POSSIBLE if number else Rank.LIKELY
            yield replace(self._check(Query(what, {}, rank)), steps=pages[: max(odd, 2)])

    def _contradictions(self) -> Iterator[Check]:
        """Yield a query for each way in which a parameter makes the replica contradict itself."""
        context, users, found = self._context, self._context.users, set[tuple[str, Contradiction]]()
        wholes = {
            x: users.sent_by(x, self._list.step(Query("", self._list.wide))) for x in users.everyone
        }
        before = [
            *users.logins_for([*self._list.data, *wholes.values()]),
            *self._list.setup,
            *self._list.data,
        ]
        tried = context.all_tried(before, [*wholes.values()])
        wholes = {user: x for user, x in wholes.items() if x.id in tried and tried[x.id].ok}
        rows = [row for step in wholes.values() for row in rows_of(tried[step.id])]
        queries = [
            (name, query)
            for name in self._list.named(Role.SEARCH, Role.FILTER)
            for query in parameters.many(
                name, self._list.seen[name], rows, is_search=name in self._list.named(Role.SEARCH)
            )
        ]
        queries += list(self._pairs(queries))
        steps = [
            self._list.step(Query("", self._list.wide | dict(query.values))) for _, query in queries
        ]
        for user, whole in wholes.items():
            own = [users.sent_by(user, step) for step in steps]
            tried = context.all_tried(before, [whole], own)
            for (name, query), step in zip(queries, own, strict=True):
                kind = step.id in tried and contradiction(tried[whole.id], tried[step.id])
                if kind and (name, kind) not in found:
                    found.add((name, kind))
                    what = f"{query.what}, as {users.name_of(user)}"
                    yield self._check(Query(what, {}, Rank.FIRST), step)

    def _pairs(self, queries: Sequence[tuple[str, Query]]) -> Iterator[tuple[str, Query]]:
        """Yield each two parameters together, with values that one row has."""
        plain: dict[str, list[Query]] = {}
        for name, query in queries:
            if query.what.endswith(("that a row has", "a whole word", "true")):
                plain.setdefault(name, []).append(query)
        for a, b in islice(combinations(plain, 2), _PAIRS):
            for one, other in product(plain[a][:_VALUES], plain[b][:_VALUES]):
                if any(row in self._list.rows_for(other) for row in self._list.rows_for(one)):
                    yield f"{a} {b}", Query(f"`{a}` with `{b}`", {**one.values, **other.values})
                    break

    def _queries(self) -> Iterator[Query]:
        seen, rows = self._list.seen, self._list.rows
        roles = {role: names[0] for role in Role if (names := self._list.named(role))}
        narrowing: dict[str, list[Query]] = {}
        # A search first: it is often an OR, which is the likeliest to swallow a filter.
        for name in (*self._list.named(Role.SEARCH), *self._list.named(Role.FILTER)):
            planner = (
                parameters.searches if name in self._list.named(Role.SEARCH) else parameters.filters
            )
            own = [
                replace(x, values=self._list.wide | dict(x.values))
                for x in planner(name, seen[name], rows)
            ]
            yield from map(self._lower_if_refused, own)
            telling = [query for query in own if query.rank is Rank.LIKELY]
            telling.sort(key=lambda query: abs(len(self._list.rows_for(query)) - len(rows) / 2))
            narrowing[name] = telling[:3]
        small = {roles[Role.SIZE]: "2"} if Role.SIZE in roles else {}
        for name, queries in islice(narrowing.items(), bool(small)):
            yield Query(f"`{name}` with a small page", dict(queries[0].values) | small)
        for number, (a, b) in enumerate(islice(combinations(narrowing, 2), _PAIRS)):
            pair = max(product(narrowing[a], narrowing[b]), key=lambda x: self._is_odd(*x))
            rank = Rank.LIKELY if number < _LIKELY_PAIRS or self._is_odd(*pair) else Rank.POSSIBLE
            yield Query(f"`{a}` with `{b}`", {**pair[0].values, **pair[1].values}, rank)
        if sort := roles.get(Role.SORT):
            yield from self._sorts(sort, roles, small)
        # In a recorded order, since pages say little where the default order differs.
        order = {name: seen[name][0] for name in self._list.named(Role.DIRECTION)}
        order |= {
            name: parameters.plainest(seen[name], rows) for name in self._list.named(Role.SORT)
        }
        for query in parameters.pages(roles, max(len(rows), 3)):
            what = query.what + ", sorted" * bool(order)
            yield replace(query, what=what, values=order | dict(query.values))

    def _lower_if_refused(self, query: Query) -> Query:
        """Rank a value lower if the replica refuses it, as it does any that is not a choice."""
        is_near_miss = query.what.endswith(("of a value", "letter case"))
        if not (is_near_miss and self._context.can_try) or self._list.rows_for(query):
            return query
        is_taken = self._context.accepts(
            self._list.logins, self._list.setup, [self._list.step(query)]
        )
        return query if is_taken else replace(query, rank=max(query.rank, Rank.POSSIBLE))

    def _is_odd(self, one: Query, other: Query) -> bool:
        """Tell whether two filters together give another number of rows than both have alone."""
        both = self._list.rows_for(Query("", {**one.values, **other.values}))
        return len(both) != sum(
            row in self._list.rows_for(other) for row in self._list.rows_for(one)
        )

    def _sorts(self, name: str, roles: dict[Role, str], small: dict[str, str]) -> Iterator[Query]:
        """Yield the sorts. One that the replica refuses or ignores is hardly worth a request."""
        usual = self._list.rows_for(Query("", self._list.wide))
        direction = {each: self._list.seen[each][0] for each in self._list.named(Role.DIRECTION)}
        for query in parameters.sorts(name, self._list.seen[name], self._list.rows, direction):
            query = replace(query, values=self._list.wide | dict(query.values))
            if query.rank is not Rank.LIKELY and "unknown" not in query.what:
                works = self._list.rows_for(query) not in ([], usual, usual[::-1])
                query = replace(query, rank=Rank.LIKELY if works else Rank.RARE)
            elif self._context.can_try and usual and not self._list.rows_for(query):
                query = replace(query, rank=Rank.POSSIBLE)
            yield query
        later = {roles[role]: "2" for role in (Role.PAGE, Role.OFFSET) if role in roles}
        if small:
            yield Query(
                "sorted, on a later page", {name: self._list.seen[name][-1]} | small | later
            )

    def _as_other_users(self) -> Iterator[Check]:
        """Yield the list, and some of its new things, as each user. Some may be private."""
        context, form = self._context, self._list.form
        values = form.fields.items() if form else ()
        may_hide = any(isinstance(v, bool) or name_in(k) in _HIDING for k, v in values)
        made = context.new_id(form.example.step) if form and may_hide else None
        for user in context.users.everyone if context.users.everyone != [NOBODY] else ():
            who = f"as {context.users.name_of(user)}"
            reads = {who: self._list.step(Query("", {}))}
            for name in self._list.named(Role.FILTER, Role.SEARCH):
                reads[f"{who}, with `{name}`"] = self._list.step(
                    Query("", {name: self._list.seen[name][0]})
                )
            for number, write in enumerate(self._list.data[:2] if form and made else ()):
                for read in context.read_of(write, form.example) if form else ():
                    if Ref(write.id, made[0] if made else ()) in dict(read.refs).values():
                        reads[f"{who}, on new thing {number + 1}"] = read
            for what, read in reads.items():
                step = context.users.sent_by(user, read)
                is_own = (
                    step.request == read.request
                    and self._list.read.request.headers == step.request.headers
                )
                if not is_own and context.accepts(
                    self._list.logins, user.login, self._list.setup, self._list.data, [step]
                ):
                    yield self._check(
                        Query(what, {}, Rank.POSSIBLE if "with" in what else Rank.LIKELY), step
                    )
