"""Map the oracle's ids and secrets to the replica's for all live clients, in bounded memory.

A *value* is an id or a secret. Each is kept with the step that made it, for as long as it is among
the most recently used. The judge's and the redactor's tables cannot forget, so now and then they
are built anew from the values that are left.
"""

from array import array
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from zlib import crc32

from harness.compare.judge import Judge
from harness.compare.links import Link, Links
from harness.formats import jwt
from harness.formats.message import parts_of
from harness.model.account import Outcome
from harness.model.cassette import Exchange, SecretShape
from harness.model.settings import Settings
from harness.proxy.shadow.schedule import is_read, size_of
from harness.secrets.configured import named_secrets
from harness.secrets.placeholders import names_used
from harness.secrets.secret_shapes import specimen, variable_stem
from harness.storage.folder_secrets import redactor_for
from harness.storage.settings import variables_of

Key = tuple[str, str]  # a link's recorded value and thing; or a secret's name, and SECRET
SECRET = "${}"
_BYTES_OF_A_VALUE = 8192  # a step of this size takes the room of one more value
_EXPIRED_SLOTS = 2**20
_SHAPES = 1000  # of issued secrets, that are remembered


@dataclass(slots=True, eq=False)
class ShadowedExchange:
    """Holds one live exchange, with the ids and secrets that it sends and shows."""

    number: int
    exchange: Exchange  # as it was, secrets and all
    redacted: Exchange
    asks_with: set[Key] = field(default_factory=set)
    shows: set[Key] = field(default_factory=set)  # in its answer; and the ids in its calls
    calls_with: set[Key] = field(default_factory=set)  # secrets
    calls: list[Exchange] = field(default_factory=list)
    outcome: Outcome = Outcome.NOT_CHECKED


@dataclass(slots=True)
class Value:
    maker: ShadowedExchange | None  # None for a secret that a client brought along
    link: Link | None = None
    secret: str = ""  # the oracle's
    is_orphan: bool = False  # the oracle issued it, and the replica did not
    served_on: frozenset[str] = frozenset()  # routes on which the replica has accepted it
    room: int = 1


class Sessions:
    def __init__(
        self, settings: Settings, origin: str, most: int, recorded: Iterable[Exchange] = ()
    ) -> None:
        self._settings, self._origin, self._most = settings, origin, most
        self.values: OrderedDict[Key, Value] = OrderedDict()
        self._expired = array("I", [0]) * _EXPIRED_SLOTS
        self._room = self._stale = self._count = 0
        self._current: ShadowedExchange | None = None
        self._used: set[Key] = set()
        self._orphans_used: list[Link] = []
        self.judge = Judge(settings, {}, origin)
        self.configured = set(named_secrets(settings, variables_of(settings)))
        self._names_issued: set[str] = set()  # such as SESSIONID
        self._shapes_issued: set[SecretShape] = set()
        for exchange in recorded:
            self._note_kinds(exchange)
        self._build()

    def _build(self) -> None:
        def links(*, orphans: bool) -> list[Link]:
            return [x.link for x in self.values.values() if x.link and x.is_orphan == orphans]

        shared = Links(links(orphans=False), self._linked, self._use)
        orphaned = Links(
            links(orphans=True), partial(self._linked, is_orphan=True), self._orphans_used.append
        )
        old, self.judge = self.judge, Judge(self._settings, {}, self._origin, links=shared)
        self.judge.follow_live_traffic(old)
        self._orphans = Judge(self._settings, {}, self._origin, links=orphaned)
        self.redactor, self.issued, self._stale = redactor_for(self._settings), set[str](), 0
        for (name, _), value in self.values.items():
            if not value.link:
                self.redactor.adopt({name: value.secret})
                self.judge.secrets[name] = old.secrets.get(name, value.secret)
                self.issued.update([name] if value.maker else [])

    def free_expired(self) -> None:
        """Free what has expired. Call it between two steps."""
        self.judge.forget_the_past()
        self._orphans_used.clear()
        if self._stale > self._most // 2:
            self._build()

    def see(self, exchange: Exchange) -> ShadowedExchange:
        redacted = self.redactor.redact(exchange, self.issued)
        self.redactor.news.clear()
        self._count += 1
        seen = ShadowedExchange(self._count, exchange, redacted)
        if redacted.secrets:
            asked = names_used(redacted.request).intersection(redacted.secrets)
            seen.redacted = self._with_reissued(redacted, asked)
            seen.asks_with = {(name, SECRET) for name in asked}
            seen.shows = {(name, SECRET) for name in redacted.secrets} - seen.asks_with
            self.note_secrets(seen, seen.redacted)
        return seen

    def note_secrets(self, seen: ShadowedExchange, redacted: Exchange) -> None:
        if redacted.issued and not redacted.about:
            self._note_kinds(redacted)
        is_shared = self.is_shared(seen.exchange)
        for name in redacted.secrets:
            key, secret = (name, SECRET), self.redactor.vault.values[name]
            if name in redacted.issued:
                # Issued again, it keeps its first maker, which the steps in between need.
                known = self.values.get(key)
                maker = known.maker if known and not known.is_orphan else None
                self._keep(key, Value(maker or seen, secret=secret, is_orphan=not is_shared))
            elif key in self.values:
                self.values.move_to_end(key)
            else:
                self._keep(key, Value(None, secret=secret))
            self.judge.secrets.setdefault(name, secret)

    def is_shared(self, exchange: Exchange) -> bool:
        """Tell whether the old service does this for both sides, as its route is not migrated."""
        return not self._settings.is_migrated(exchange.request)

    def _note_kinds(self, redacted: Exchange) -> None:
        if self.is_shared(redacted):
            return
        self._names_issued.update(map(variable_stem, redacted.issued))
        if len(self._shapes_issued) < _SHAPES:
            self._shapes_issued.update(map(_shape, redacted.specimens))

    def issues_the_like(self, name: str, secret: str) -> bool:
        """Tell whether the oracle hands out secrets of this name or this shape."""
        own = _shape(specimen("", secret))
        return variable_stem(name) in self._names_issued or own in self._shapes_issued

    def _with_reissued(self, redacted: Exchange, asked: set[str]) -> Exchange:
        """Mark a token as issued again: two logins may get one from the oracle, but not here."""
        values, others = self.redactor.vault.values, asked.union(redacted.issued)
        again = [
            name
            for name in redacted.secrets
            if name in self.issued and name not in others
            if not is_read(redacted) or jwt.is_jwt(values[name])
        ]
        if not again:
            return redacted
        specimens = (*redacted.specimens, *(specimen(name, values[name]) for name in again))
        return replace(redacted, issued=(*redacted.issued, *again), specimens=specimens)

    def begin_step(self, seen: ShadowedExchange, used: set[Key]) -> None:
        """Credit new links to this step from now on, and put those that it uses into `used`."""
        self._current, self._used = seen, used

    def adopt_issued(self, redacted: Exchange) -> None:
        """Note which secrets the replica issued too, once its answer has been judged."""
        for name in redacted.issued:
            if value := self.values.get((name, SECRET)):
                value.is_orphan = name not in self.judge.issuing.taken

    def orphan(self, seen: ShadowedExchange) -> None:
        """Note that the replica did not make what the oracle made in this write."""
        if self._orphans.rules and not (is_read(seen.exchange) or self.is_shared(seen.exchange)):
            self.begin_step(seen, set())
            self._orphans.compare(seen.exchange, seen.exchange.answer)

    def asks_with_orphan_id(self, seen: ShadowedExchange) -> bool:
        request, found = seen.exchange.request, self._orphans_used
        found.clear()
        for part in parts_of(request) if self._orphans.links else ():
            self._orphans.links.edits(part, request, sending=True)
        return any(self._is_orphan((link.recorded, link.thing)) for link in found)

    def _is_orphan(self, key: Key) -> bool:
        return key in self.values and self.values[key].is_orphan

    def known(self, keys: set[Key]) -> Iterator[tuple[Key, Value]]:
        return ((key, self.values[key]) for key in keys if key in self.values)

    def has_expired(self, text: str) -> bool:
        digest = _digest(text)
        return self._expired[digest % _EXPIRED_SLOTS] == digest

    def _linked(self, link: Link, *, is_orphan: bool = False) -> None:
        key = link.recorded, link.thing
        known = self.values.get(key)
        if not (is_orphan and known):
            maker = known.maker if known and link.for_requests else self._current
            self._keep(key, Value(maker, link, is_orphan=is_orphan))

    def _use(self, link: Link) -> None:
        if (key := (link.recorded, link.thing)) in self.values:
            self.values.move_to_end(key)
            self._used.add(key)

    def _keep(self, key: Key, value: Value) -> None:
        if value.maker:
            value.room += size_of(value.maker.exchange) // _BYTES_OF_A_VALUE
        replaced = self.values.pop(key, None)
        self.values[key] = value
        self._room += value.room - (replaced.room if replaced else 0)
        while self._room > self._most and len(self.values) > 1:
            _, gone = self.values.popitem(last=False)
            self._room, self._stale = self._room - gone.room, self._stale + 1
            if gone.maker and not (gone.link and gone.link.live == gone.link.recorded):
                digest = _digest(gone.link.recorded if gone.link else gone.secret)
                self._expired[digest % _EXPIRED_SLOTS] = digest


def _shape(kept: SecretShape) -> SecretShape:
    return SecretShape("", kept.alphabet, kept.length, prefix=kept.prefix)


def _digest(text: str) -> int:
    return crc32(text.encode("latin-1")) or 1
