"""Plan checks of who may do what. What the replica allows is asked before what it refuses."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from harness.compare.resources import subject
from harness.search.checks.check import Check, Rank, Templates, Topic, once_each
from harness.search.checks.context import CheckContext, Example
from harness.search.checks.field_values import NUMBERS, OTHER_CASE, kind_of, number_like, other_case
from harness.search.checks.forms import Form, body_fields, known_fields
from harness.search.checks.things import Thing, made_by, other_ids, with_id
from harness.search.checks.users import NOBODY, User
from harness.search.fields import Fields, Key, name_in
from harness.search.patterns.editing import copies_of
from harness.search.steps import StepTemplate, slot_noun
from harness.secrets.placeholders import PLACEHOLDER

_THINGS = 2  # that are asked about, of those that were tried on the replica


def permission_checks(context: CheckContext) -> Iterator[Check]:
    """Yield the checks. Among like refusals, that of the user who may do most comes first."""
    senders: dict[int, User] = {}  # by the id of a step
    checks = list(_all_checks(context, senders)) if context.users.everyone != [NOBODY] else []
    allowed = Counter(senders.get(x.steps[0].id) for x in checks if x.rank is Rank.FIRST)

    def turn(check: Check) -> int:
        return -allowed[senders.get(check.steps[0].id)] if check.rank is Rank.LIKELY else 0

    return iter(sorted(checks, key=turn))


def _all_checks(context: CheckContext, senders: dict[int, User]) -> Iterator[Check]:
    for _, examples in context.migrated():
        by_user = {example.user: example for example in reversed(examples)}
        for number, example in enumerate(reversed(by_user.values())):
            planner = _Planner(context, example, senders)
            for user in context.users.everyone:
                is_new = user not in by_user and not number
                if user is not example.user and (is_new or (planner.ids and user is not NOBODY)):
                    yield planner.as_another(user)
                if is_new and user is not NOBODY:
                    yield from planner.on_their_own(user)
            yield from () if number else planner.on_other_things()
            if example.user is not NOBODY:
                yield from planner.under_another_parent()
                yield from () if number else planner.with_a_forged_token()
                yield from planner.with_more_fields()
                yield from () if number else planner.twice()
    yield from _of_logins(context)


def _of_logins(context: CheckContext) -> Iterator[Check]:
    """Yield a login with its name spelt otherwise, and with a wrong password."""
    steps = (x for seed in context.vocabulary.seeds for x in seed)
    logins = {x.operation: x for x in steps if x.template.id in context.users.login_steps}
    for step in (x for x in logins.values() if context.grammar.is_migrated(x.request)):
        setup = context.users.needed_by(step)
        for key, value in step.values.items():
            text = value if isinstance(value, str) and key[0] == "body" else ""
            changes = {OTHER_CASE: other_case(text), "with blanks around it": f" {text} "}
            if "${" in text:
                changes = {"wrong": "not-the-right-one", "empty": ""}
            for what, new in changes.items() if text else ():
                request = context.grammar.with_field(step.request, key, new)
                asked, login = f"`{name_in(key)}` {what}", step.template.again().sending(request)
                # A name in other letter case mostly logs in, and a wrong password never.
                is_odd = context.can_try and context.accepts(setup, [login]) == ("${" in text)
                rank = Rank.FIRST if is_odd else Rank.LIKELY
                yield Check(Topic.PERMISSIONS, step.operation, asked, rank, setup, (), [login])


class _Planner:
    """Plans the checks that start from one recorded success."""

    def __init__(self, context: CheckContext, example: Example, senders: dict[int, User]) -> None:
        self._context, self._example, self._step = context, example, example.step
        self._senders = senders
        self.ids = [
            key for key in self._step.values if slot_noun(self._step.request, key) is not None
        ]
        self._is_read = context.is_read(example)
        self._setup = context.setup_of(example)
        if self._is_read:  # what the owner wrote before it may be what another must not see
            needed = {template.id for template in self._setup}
            kept = (
                x for x in example.before if x.template.id in needed or x.request.method != "GET"
            )
            self._setup = [step.template for step in kept]

    def _check(
        self, what: str, user: User, step: StepTemplate, setup: Templates | None = None
    ) -> Check:
        context, setup = self._context, self._setup if setup is None else setup
        step = context.users.sent_by(user, step)
        tried = context.tried(user.login, setup, [step])
        is_refused = tried is not None and 400 <= tried.exchange.answer.status < 500
        steps, self._senders[step.id] = [step], user
        shares_code: Hashable = (self._step.operation, what) if "another parent" in what else None
        if tried and is_refused:
            # One piece of code mostly asks who it is, for all routes. What is open to all is read.
            route = self._example.method if user is NOBODY and self.ids else self._step.operation
            shares_code = route, tried.exchange.answer.status, what.startswith(", with")
        if not (self._is_read or is_refused) and self._example.method != "DELETE" and tried:
            steps += context.read_of(step, self._example) * (not tried.exchange.answer.body)
        return Check(
            Topic.PERMISSIONS,
            self._step.operation,
            f"as {context.users.name_of(user)}{what}",
            Rank.LIKELY if is_refused else Rank.FIRST,
            user.login,
            setup,
            steps,
            is_final=not (self._is_read or is_refused or step.request.body),
            shares_code=shares_code,
        )

    def as_another(self, user: User) -> Check:
        check = self._check(", on another's thing" * bool(self.ids), user, self._step.template)
        is_public = self._example.user is NOBODY and check.rank is Rank.FIRST
        return replace(check, rank=Rank.POSSIBLE) if is_public else check

    def on_their_own(self, user: User) -> Iterator[Check]:
        """Yield the step after a setup that this user has gone through themselves."""
        users, template = self._context.users, self._step.template
        needed = [x for x in self._context.setup_of(self._example) if x.id not in users.login_steps]
        if needed and self.ids:
            *setup, step = (
                replace(users.sent_by(user, each), id=each.id)
                for each in copies_of([*needed, template])
            )
            if not self._context.can_try or self._context.accepts(user.login, setup):
                check = self._check(", on their own thing", user, step, setup)
                # Whoever can go through the setup mostly has the owner's role.
                is_implied = self._is_read or self.as_another(user).rank is Rank.FIRST
                yield replace(check, rank=Rank.POSSIBLE if is_implied else Rank.LIKELY)

    def _naming(self, key: Key, text: str) -> StepTemplate:
        return with_id(self._context, self._step.template, key, Thing(text))

    def _allowed(self, what: str, user: User, key: Key) -> Iterator[Check]:
        ids = other_ids(self._context, self._example, key) if self._context.can_try else ()
        steps = (self._naming(key, text) for text in ids)
        allowed = (step for step in steps if self._context.grammar.allows(step.request))
        return (x for step in allowed if (x := self._check(what, user, step)).rank is Rank.FIRST)

    def _allowed_to(self, step: StepTemplate) -> list[Check]:
        users = self._context.users.everyone if self._context.grammar.allows(step.request) else ()
        checks = (self._check(", on another thing", user, step) for user in users)
        return [check for check in checks if check.rank is Rank.FIRST]

    def on_other_things(self) -> Iterator[Check]:
        """Yield the step on other things, first on one that more users may touch than this one."""
        usual = len(self._allowed_to(self._step.template)) if self._context.can_try else 0
        for key in self.ids[-2:] if usual else ():
            by_thing = (
                self._allowed_to(self._naming(key, text))
                for text in other_ids(self._context, self._example, key)
            )
            for number, checks in enumerate(sorted(by_thing, key=len, reverse=True)[:_THINGS]):
                is_odd = not number and len(checks) > usual
                yield from checks if is_odd else (replace(x, rank=Rank.POSSIBLE) for x in checks)

    def with_a_forged_token(self) -> Iterator[Check]:
        """Yield the step if the replica takes a token with another end, but wants some token."""
        user, template = self._example.user, self._step.template
        longer = tuple((k, PLACEHOLDER.sub(r"\g<0>A", v)) for k, v in user.headers)
        if self._context.can_try and longer != user.headers:
            forged = self._context.users.sent_by(replace(user, headers=longer), template)
            bare = self._context.users.sent_by(NOBODY, template)
            accepts = partial(self._context.accepts, user.login, self._setup)
            if accepts([forged]) and not accepts([bare]):
                what, steps = "with a forged token", [forged]
                where = Topic.PERMISSIONS, self._step.operation
                yield Check(
                    *where, what, Rank.FIRST, user.login, self._setup, steps, shares_code=what
                )

    def twice(self) -> Iterator[Check]:
        """Yield an action such as logging out or cancelling, which may not be allowed again."""
        if not (self._is_read or self._step.request.body or self._example.method == "DELETE"):
            check = self._check(", twice", self._example.user, self._step.template)
            steps = [check.steps[0], check.steps[0].again()]
            # A replica that takes it a second time may well have changed nothing the first.
            is_taken = self._context.accepts(check.logins, check.setup, steps)
            yield replace(check, steps=steps, rank=Rank.FIRST if is_taken else Rank.LIKELY)

    def under_another_parent(self) -> Iterator[Check]:
        """Yield the step on a nested thing, through a parent that it does not belong to."""
        if len(in_path := [key for key in self.ids if key[0] == "path"]) < 2:
            return
        what, user = ", under another parent", self._example.user
        for each in self._context.users.everyone[:-1]:
            yield from islice(self._allowed(what, each, in_path[0]), 1)
        yield from self._under_a_new_parent(what, in_path[0])
        for text in other_ids(self._context, self._example, in_path[0])[:1]:
            yield self._check(what, user, self._naming(in_path[0], text))

    def _under_a_new_parent(self, what: str, key: Key) -> Iterator[Check]:
        """Yield the step where the replica allows it under a parent that its sender has made."""
        context, noun = self._context, slot_noun(self._step.request, key)
        makers = (x for x in context.makers() if subject(x.step.request) == noun)
        for maker in islice(makers, int(context.can_try)):
            form = Form(context, maker)
            for user in context.users.everyone:
                new = form.sent_by(user).request(form.fresh())
                step = with_id(context, self._step.template, key, *made_by(new, maker).values())
                check = self._check(what, user, step, once_each([*self._setup, *form.setup, new]))
                yield from [check] if check.rank is Rank.FIRST else ()

    def with_more_fields(self) -> Iterator[Check]:
        """Yield the step with fields that only others have sent, or that only answers show."""
        if self._is_read or not (own := body_fields(self._step)):
            return
        form, user = Form(self._context, self._example), self._example.user
        known = known_fields(self._context, self._example, of_anybody=True)
        others = {
            k: True if v is False else v for k, v in known.items() if own.get(k) in (None, False)
        }
        for what, fields in (
            ("that others set", others),
            ("that only answers show", self._shown(known)),
        ):
            accepted = form.accepted(fields, {}) if self._context.can_try else fields
            if accepted:
                yield self._check(f", with fields {what}", user, form.request(accepted))
            for key in [key for key in fields if key not in accepted][:_THINGS]:
                yield self._check(
                    f", with `{name_in(key)}`", user, form.request({key: fields[key]})
                )

    def _shown(self, known: Fields) -> Fields:
        """Return another value for each field of the answer that no request has sent."""
        parent, sent = min(known, key=len)[:-1], {name_in(key) for key in known}
        leaves, found = self._step.leaves, {}
        depth = min((len(key) for key in leaves if name_in(key) in sent), default=0)
        for key, value in leaves.items():
            name = name_in(key)
            if (
                len(key) == depth
                and name not in sent
                and (new := self._other(name, value)) is not None
            ):
                found[*parent, name] = new
        return found

    def _other(self, name: str, value: Any) -> Any:
        if isinstance(value, bool):
            return not value
        steps = (step for seed in self._context.vocabulary.seeds for step in seed)
        alike = (step for step in steps if subject(step.request) == subject(self._step.request))
        seen = (v for step in alike for k, v in step.leaves.items() if name_in(k) == name)
        other = next((v for v in seen if v not in (value, None) and "${" not in str(v)), None)
        if name == "id":
            return None
        return number_like(value, "7") if other is None and kind_of(value) in NUMBERS else other
