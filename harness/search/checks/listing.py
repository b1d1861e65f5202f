"""Try a list's queries on the replica, to learn what they do before any is asked."""

from collections.abc import Sequence
from dataclasses import replace

from harness.search.checks import parameters
from harness.search.checks.check import Templates, once_each
from harness.search.checks.context import CheckContext, Example
from harness.search.checks.contradictions import WHOLE_LIST
from harness.search.checks.forms import Form
from harness.search.checks.parameters import Query, Role
from harness.search.checks.sample_data import Row, column, rows_of
from harness.search.fields import name_in
from harness.search.steps import StepTemplate


class Listing:
    """Holds one list with its sample data, and the rows that the replica gives for each query."""

    def __init__(
        self,
        context: CheckContext,
        examples: Sequence[Example],
        seen: dict[str, list[str]],
        form: Form | None,
        data: Templates,
    ) -> None:
        self.context, self.seen, self.form, self.data = context, seen, form, data
        self._answers: dict[str, list[Row]] = {}
        example = self.example = min(examples, key=lambda each: len(each.step.values))
        self.setup, read = context.setup_of(example), example.step.template
        if form:
            self.setup = once_each([*form.setup, *self.setup])
            if form.example.path == example.path:  # the list under the same parent
                write = form.example.step.template
                in_path = {k: v for k, v in form.example.step.values.items() if k[0] == "path"}
                request = context.grammar.with_fields(read.request, in_path)
                refs = tuple(pair for pair in write.refs if pair[0] in in_path)
                read, self.setup = StepTemplate(read.exchange, refs).sending(request), form.setup
        bare = read.sending(replace(read.request, target=read.request.path))
        users = dict.fromkeys([*([form.example.user] if form else []), *(x.user for x in examples)])
        options = [context.users.sent_by(user, each) for each in (bare, read) for user in users]
        self.read = max(options, key=self._rows_shown) if context.can_try else options[len(users)]
        self.logins = context.users.logins_for([*data, self.read])
        self._varying = self._varying_columns()
        self._recorded = [row for each in examples for row in rows_of(each.step)]
        self.rows = self.rows_for(Query("", {}))
        size = self.named(Role.SIZE)
        self.wide = {size[0]: str(WHOLE_LIST)} if size else {}
        self.rows = max(self.rows, self.rows_for(Query("", self.wide)), key=len)
        self.rows = self.rows or max((rows_of(each.step) for each in examples), key=len)
        if not context.can_try:  # the new rows are taken to show as they were sent
            sent = (context.grammar.values(step.request).items() for step in data)
            self.rows += [{name_in(k): [v] for k, v in fields if k[0] == "body"} for fields in sent]

    def _rows_shown(self, read: StepTemplate) -> int:
        tried = self.context.tried(
            self.context.users.logins_for([*self.data, read]), self.setup, self.data, [read]
        )
        return len(rows_of(tried)) if tried and tried.ok else -1

    def step(self, query: Query) -> StepTemplate:
        fields = {("query", name): value for name, value in query.values.items()}
        return self.read.again().sending(
            self.context.grammar.with_fields(self.read.request, fields)
        )

    def _tried(self, query: Query) -> list[Row]:
        tried = self.context.tried(self.logins, self.setup, self.data, [self.step(query)])
        return rows_of(tried) if tried and tried.ok else []

    def _varying_columns(self) -> set[str]:
        """Return the columns that hold other values in each try, such as random ids and times."""
        one, other = (self._tried(Query("", {})) for _ in range(2))
        titles = {title for row in one for title in row}
        return {x for x in titles if set(column(one, x)) != set(column(other, x))}

    def steady(self, rows: list[Row]) -> list[Row]:
        return [{k: v for k, v in row.items() if k not in self._varying} for row in rows]

    def rows_for(self, query: Query) -> list[Row]:
        if (key := repr(query.values)) not in self._answers:
            self._answers[key] = self.steady(self._tried(query))
        return self._answers[key]

    def named(self, *roles: Role) -> list[str]:
        rows = [*self._recorded, *self.rows]
        return [k for k, seen in self.seen.items() if parameters.role_of(k, seen, rows) in roles]
