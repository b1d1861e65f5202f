"""Learn from the cassettes who the service's users are, and send a step as another of them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from harness.formats.message import rewrite
from harness.model.http import SAFE_METHODS, Headers, Request
from harness.search.checks.check import once_each
from harness.search.fields import Key
from harness.search.grammar import Grammar
from harness.search.request_variants import is_credential
from harness.search.steps import Observation, StepTemplate
from harness.secrets.placeholders import PLACEHOLDER, names_in, names_used
from harness.secrets.secret_shapes import variable_stem

_NAMES_A_USER = ("x-user", "x-user-id", "x-username", "x-remote-user", "x-forwarded-user")


@dataclass(frozen=True, eq=False)
class User:
    headers: Headers = ()
    query: tuple[tuple[Key, str], ...] = ()
    login: list[StepTemplate] = field(
        default_factory=list
    )  # the steps that are given those credentials
    # Other secrets of their session, such as a form's token: each name, by the stem that all share.
    tokens: dict[str, str] = field(default_factory=dict)

    @property
    def secrets(self) -> set[str]:
        return names_in(" ".join(value for _, value in (*self.headers, *self.query)))


NOBODY = User()


def _credentials(grammar: Grammar, request: Request) -> User:
    def is_one(name: str, value: str) -> bool:
        is_secret = is_credential(name) or "${" in value
        return (is_secret and "srf" not in name.lower()) or name.lower() in _NAMES_A_USER

    fields = grammar.fields(request).items()
    query = [(key, value) for key, value in fields if key[0] == "query" and "${" in str(value)]
    return User(tuple(pair for pair in request.headers if is_one(*pair)), tuple(query))


def credential_names(request: Request) -> list[str]:
    return sorted(names_in(" ".join(value for _, value in request.headers)))


def _with_tokens(text: str, user: User) -> str:
    def own(found: re.Match[str]) -> str:
        name = (
            found[1]
            if found[1] in user.secrets
            else user.tokens.get(variable_stem(found[1]), found[1])
        )
        return f"${{{name}{found[2]}}}"

    return PLACEHOLDER.sub(own, text)


def _issuing(names: set[str], issuers: Mapping[str, Observation]) -> list[StepTemplate]:
    """Return the steps that are given these secrets, after those that they need in turn."""
    needed: dict[int, StepTemplate] = {}
    waiting = list(names)
    while waiting:
        if (step := issuers.get(waiting.pop())) and step.template.id not in needed:
            needed[step.template.id] = step.template
            waiting += names_used(step.request)
    return [needed[id_] for id_ in sorted(needed)]


class Users:
    """Tells a user by fixed credentials, or by the login that their session goes back to."""

    def __init__(self, grammar: Grammar, seeds: Sequence[Sequence[Observation]]) -> None:
        self._grammar = grammar
        self._known: dict[object, User] = {}
        self._by_step: dict[int, User] = {}
        self.login_steps: set[int] = set()
        requests = [step.request for seed in seeds for step in seed]
        in_forms = (names_used(x) - _credentials(grammar, x).secrets for x in requests)
        self._form_stems = {variable_stem(name) for names in in_forms for name in names}
        for seed in seeds:
            self._read(seed)
        self.everyone = [*self._known.values(), NOBODY] if self._known else [NOBODY]

    def _read(self, seed: Sequence[Observation]) -> None:
        issuers: dict[str, Observation] = {}
        owners: dict[str, object] = {}  # by an issued secret; None in a visitor's session
        sign_ups: list[StepTemplate] = []
        earlier = set(self._known)
        for step in seed:
            sent, request = _credentials(self._grammar, step.request), step.request
            who = next((owners[x] for x in sorted(sent.secrets) if owners.get(x)), None)
            if fixed := [pair for pair in sent.headers if names_in(pair[1]).isdisjoint(issuers)]:
                own = [pair for pair in fixed if pair[0].lower() != "cookie"]
                who = tuple(own) or who or (None if sent.secrets & {*issuers} else tuple(fixed))
            who = who or (sent.query if sent.secrets.isdisjoint(issuers) else None)
            if who and step.outcome[0] != 401 and not step.exchange.refused:
                needed = _issuing(sent.secrets, issuers)
                login = (
                    sorted(once_each([*sign_ups, *needed]), key=lambda x: x.id) if needed else []
                )
                user = self._known.setdefault(who, replace(sent, login=login))
                self._by_step[step.template.id] = user
            is_write = step.ok and request.method not in SAFE_METHODS
            if is_write and not who and not step.exchange.issued:
                sign_ups.append(step.template)
            if is_write and not who and step.exchange.issued:
                self.login_steps.add(step.template.id)
                named = (v for v in step.values.values() if names_in(str(v)).isdisjoint(issuers))
                who = request.path, *map(str, named)
            issuers |= dict.fromkeys(step.exchange.issued, step)
            owners |= dict.fromkeys(step.exchange.issued, who)
        for who in self._known.keys() - earlier:
            self._add_tokens(self._known[who], [x for x in owners if owners[x] == who], issuers)

    def _add_tokens(self, user: User, own: list[str], issuers: Mapping[str, Observation]) -> None:
        """Add a token of each kind that forms need: from the user's session, or from before it."""
        before = [name for step in user.login for name in step.exchange.issued]
        for name in (*own, *reversed(before)):
            giver = issuers[name]
            is_harmless = giver.request.method in SAFE_METHODS or giver.template in user.login
            if is_harmless and variable_stem(name) in self._form_stems - user.tokens.keys():
                user.tokens[variable_stem(name)] = name
                steps = once_each([*user.login, *_issuing({name}, issuers)])
                user.login[:] = sorted(steps, key=lambda step: step.id)

    def of(self, step: Observation) -> User:
        return self._by_step.get(step.template.id, NOBODY)

    def needed_by(self, login: Observation) -> Sequence[StepTemplate]:
        """Return the steps before a login that it needs, such as its form."""
        chains = (user.login for user in self.everyone if login.template in user.login)
        return [step for step in next(chains, ()) if step.id < login.template.id]

    def logins_for(self, templates: Sequence[StepTemplate]) -> list[StepTemplate]:
        """Return the logins that these steps' credentials come from."""
        sent = {name for template in templates for name in names_used(template.request)}
        return once_each(x for user in self.everyone if user.secrets & sent for x in user.login)

    def name_of(self, user: User) -> str:
        """Name a user by a placeholder, since any other part of their credentials may be secret."""
        if user is NOBODY:
            return "nobody"
        named = f" ({min(user.secrets)})" if user.secrets else ""
        return f"user {self.everyone.index(user) + 1}{named}"

    def sent_by(self, user: User, template: StepTemplate) -> StepTemplate:
        """Return a copy of the step with this user's credentials in place of its own."""
        request, old = template.request, _credentials(self._grammar, template.request)
        for key, _ in old.query:
            request = self._grammar.without_field(request, key)
        kept = tuple(pair for pair in request.headers if pair not in old.headers)
        request = replace(request, headers=kept + user.headers)
        request = self._grammar.with_fields(request, dict(user.query))
        if old.secrets != user.secrets:
            request = rewrite(request, lambda part: _with_tokens(part.text, user))
        gone = names_used(template.request) - (used := names_used(request))
        secrets = tuple(sorted({*template.exchange.secrets} - gone | used))
        exchange = replace(template.exchange, request=request, secrets=secrets, refused=())
        return StepTemplate(exchange, template.refs)
