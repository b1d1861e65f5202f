"""Check the tokens that the replica hands out, and use them in place of the recorded ones.

The recorded answer gets the replica's value where it has the placeholder. For a JWT it gets the
recorded claims under the replica's signature, so that the claims are compared like any fields.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from harness.compare.answer_parts import AnswerParts
from harness.compare.usage import ISSUED_SECRET, Usages
from harness.formats import jwt
from harness.formats.message import BODY, Part
from harness.model.cassette import EffectId, Exchange, SecretShape
from harness.model.http import SAFE_METHODS
from harness.model.rules import Rule
from harness.secrets import secret_shapes
from harness.secrets.capture import Capture
from harness.secrets.detector import is_no_credential
from harness.secrets.placeholders import expand, expand_part, mark, names_used

_TELLING = 6  # characters; a hash may hold a shorter secret by chance
_OWN_VALUE, _ANY_CREDENTIAL = "(a value of its own)", "(a credential)"


def issued_in(exchange: Exchange, oracle: AnswerParts, replica: AnswerParts) -> dict[str, str]:
    names = [name for name, text in oracle.parts.items() if "${" in text and name in replica.parts]
    found = _captured(exchange, [Capture(oracle.part(n), replica.part(n)) for n in names])
    claims = []
    for each in exchange.specimens:
        if "${" in each.claims and each.name in found:
            live = secret_shapes.specimen("", found[each.name])
            claims.append(Capture(Part(BODY, each.claims), Part(BODY, live.claims)))
    return _captured(exchange, claims) | found


def _captured(exchange: Exchange, captures: list[Capture]) -> dict[str, str]:
    ways = [*(each.by_place for each in captures), *(each.by_name for each in captures)]
    found = {name: next(filter(None, (way(name) for way in ways)), "") for name in exchange.issued}
    return {name: value for name, value in found.items() if value}


class Issuing:
    """Keeps the secrets of one scenario, as the replica issues them."""

    def __init__(self, secrets: Mapping[str, str], usage: Usages) -> None:
        self.secrets, self._usage = dict(secrets), usage
        self._values = set(secrets.values())
        self._shown_by: dict[str, EffectId | None] = {}
        self._recorded_digests: dict[str, str] = {}  # by the replica's value
        self._jwts: dict[str, SecretShape] = {}
        self.taken: dict[str, str] = {}  # from the last answer that issued any

    def fill(
        self, exchange: Exchange, rules: Sequence[Rule], oracle: AnswerParts, replica: AnswerParts
    ) -> None:
        exchange = self._with_reissued(exchange)
        taken = self.taken = self._take(exchange, oracle, replica) if exchange.issued else {}
        instead: dict[str, str] = {}
        recorded = {each.name: each for each in exchange.specimens}
        for name, value in taken.items():
            # Two sessions that were different must not become one.
            unique = value.rpartition(".")[2] or value if jwt.is_jwt(value) else value
            # But two logins in one second give one JWT, whose claims are compared anyway.
            is_same_jwt = unique != value and value in self._values
            # And one value of the oracle's may stand under two names.
            digest = recorded[name].digest if name in recorded else ""
            was_same = bool(digest) and self._recorded_digests.get(value) == digest
            self._recorded_digests.setdefault(value, digest)
            is_excused = is_same_jwt or was_same or self.secrets.get(name) == value
            instead |= {name: "(a new value)"} if unique in self._values and not is_excused else {}
            self._values |= {unique, value}
        self.secrets |= taken
        for name, value in taken.items():
            stem = secret_shapes.variable_stem(name)
            rule = next((r for r in rules if r.secret and r.secret == stem), None)
            if name in recorded and self._is_not_hashed(recorded[name], value):
                instead[name] = f"({_described(recorded[name])}, not a secret in the clear)"
            elif name not in instead:
                if name in recorded:
                    instead[name] = self._due(recorded[name], value, rule)
                else:
                    instead[name] = _ANY_CREDENTIAL if is_no_credential(value) else value
                shown = mark(name) if rule and rule.options.steady else _OWN_VALUE
                self._usage.note(rule.label if rule else ISSUED_SECRET, mark(name), shown)
        values = {name: self.secrets[name] for name in exchange.secrets if name in self.secrets}
        for name, text in oracle.parts.items():
            if "${" in text:
                like = replica.parts.get(name, "")
                oracle.parts[name] = expand_part(oracle.part(name), values | instead, like=like)

    def _with_reissued(self, exchange: Exchange) -> Exchange:
        """Take a JWT that a write gives again as a new one: two logins in a second share one."""
        self._jwts |= {x.name: x for x in exchange.specimens if x.alphabet == secret_shapes.JWT}
        if not self._jwts or exchange.about or exchange.request.method in SAFE_METHODS:
            return exchange
        told = names_used(exchange.answer) - names_used(exchange.request) - {*exchange.issued}
        again = [self._jwts[name] for name in sorted(told & self._jwts.keys())]
        issued = (*exchange.issued, *(each.name for each in again))
        return replace(exchange, issued=issued, specimens=(*exchange.specimens, *again))

    def _take(self, exchange: Exchange, *sides: AnswerParts) -> dict[str, str]:
        """Return the replica's new secrets. One that a mail has shown must be the same in a row."""
        found, about = issued_in(exchange, *sides).items(), exchange.about
        return {k: v for k, v in found if self._shown_by.setdefault(k, about) == about}

    def _is_not_hashed(self, recorded: SecretShape, value: str) -> bool:
        """Tell whether a stored password holds another secret of the scenario as it is."""
        others = (each for name, each in self.secrets.items() if name != recorded.name)
        is_stored = not recorded.digest
        return is_stored and any(len(each) >= _TELLING and each in value for each in others)

    def _due(self, recorded: SecretShape, value: str, rule: Rule | None) -> str:
        """Return what the recorded answer gets for a secret: the replica's value, if right."""
        if not secret_shapes.has_shape(recorded, value, loosely=bool(rule and rule.options.loose)):
            is_hash = recorded.alphabet == secret_shapes.HASH or secret_shapes.scheme_of(value)
            actual = (secret_shapes.of_password if is_hash else secret_shapes.specimen)("", value)
            return f"({_described(recorded)}, not {_described(actual)})"
        due = value
        if recorded.alphabet == secret_shapes.JWT:
            claims = expand(recorded.claims, self.secrets)
            due = secret_shapes.with_claims(recorded, claims, value.rpartition(".")[2])
        must_stay = rule and rule.options.steady
        if must_stay and not recorded.digest:
            return "(no digest is kept of a stored password: remove its `steady` rule)"
        if must_stay and due == value and secret_shapes.digest(value) != recorded.digest:
            return "(the same value as when it was recorded)"
        return due


def _described(specimen: SecretShape) -> str:
    if specimen.alphabet == secret_shapes.HASH:
        return f"a hash by {specimen.prefix}"
    if specimen.alphabet == secret_shapes.JWT:
        return f"a JWT with a signature of {specimen.length}"
    alphabet = f"{specimen.alphabet} " if specimen.alphabet.lower() == "hex" else ""
    prefix = f"{specimen.prefix} and " if specimen.prefix else ""
    characters = f"{prefix}{specimen.length} {alphabet}characters"
    return "a UUID" if specimen.alphabet == "uuid" else characters
