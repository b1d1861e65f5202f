"""Collect the secrets seen so far, and give each distinct value one name.

Where one first appears decides what a replay does about it: one from a request is a variable to
set, and one from an answer is *issued*, so the replica's own is used from there on.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Mapping
from dataclasses import dataclass, replace

from harness.formats import editing, tree
from harness.formats.field import Kind, Span
from harness.formats.finder import Finder
from harness.formats.message import BODY, TARGET, Part, parts_of
from harness.model.cassette import Exchange
from harness.model.http import Answer, Request
from harness.model.settings import Settings
from harness.secrets.detector import Detector, SecretMatch, password_in_basic
from harness.secrets.names import names_signature, variable_for
from harness.secrets.vault import Vault

PLAINLY_FAKE = re.compile(r"(?:wrong|bad|invalid|fake|nope|incorrect)(?:[-_]?(?:token|key))?", re.I)
_SEARCHABLE = 8  # characters; a shorter value that no name gives away is too like a word


@dataclass(frozen=True, slots=True)
class Origin:
    """Says where a secret was first seen."""

    field: str
    part: str
    request: Request | None
    per_request: bool


class Register:
    def __init__(
        self,
        settings: Settings,
        known: Mapping[str, str] | None = None,
        taken: Iterable[str] = (),
        recall: Callable[[str], str] = lambda _: "",
    ) -> None:
        """Keep the names that `known` and `recall` give to values, and avoid those in `taken`."""
        self.vault, self.origins = Vault(), dict[str, Origin]()
        self.news: list[str] = []  # values as they are recognised, for a caller to take out
        self._detector, self._recall = Detector(settings), recall
        self._known = {value: name for name, value in (known or {}).items() if value}
        self._taken = {*taken, *self._known.values()}
        self._numbers: dict[str, int] = {}  # the last one given to each name
        self._accepted: set[str] = set()
        self._uses: Counter[str] = Counter()  # in requests, of those that the service did not issue
        self._issuing: dict[str, set[str]] = {}  # by route: fields whose values proved secret
        self._signatures: Counter[str] = Counter()  # distinct values, by field

    @property
    def needed(self) -> list[str]:
        """Return the variables that a replay reads, if they are set."""
        return sorted(filter(self.is_needed, self._uses))

    def is_needed(self, name: str) -> bool:
        return name in self._uses and name in self._accepted

    @property
    def to_set(self) -> list[str]:
        """Return the variables that a replay cannot do without."""
        return [name for name in self.needed if not self.is_signature(name)]

    def is_signature(self, name: str) -> bool:
        """Tell whether a secret is one of the signatures that differ for each request."""
        origin = self.origins.get(name)
        if origin is None or name not in self._uses:
            return False
        return origin.per_request or (self._uses[name] == 1 and self._signatures[origin.field] > 1)

    def adopt(self, values: Mapping[str, str], wrong: Container[str] = ()) -> None:
        """Take over secrets that already have a name."""
        for name, value in values.items():
            self.vault.add(name, value)
            self._uses.setdefault(name, 0)
            if name not in wrong:
                self._accepted.add(name)

    def add(self, value: str, field: str) -> None:
        """Take a value for a secret, which a field of this name holds."""
        if value not in self.vault.names:
            self._add(value, Origin(field, BODY, None, per_request=False), False, ())

    def learn_from(self, message: Request | Answer) -> None:
        """Note the secrets in a message, so that they are hidden from then on."""
        self._discover(message, lambda value: not PLAINLY_FAKE.fullmatch(value))

    def shown(self, part: Part) -> str:
        """Return a part of an answer with its secrets hidden, for a report."""
        for sighting in self._detector.find(part, in_answer=True):
            self._register(sighting, part)
        return self.vault.scrub(part.text)

    def _note_issued(self, names: set[str], exchange: Exchange) -> None:
        """Remember the fields that handed out these secrets, since they will hand out more."""
        for part in parts_of(exchange.answer) if names else ():
            for hit in Finder(*(self.vault.values[name] for name in names)).find(part.text):
                field = editing.around(part.root, Span(hit.start, hit.end))[-1]
                if field.value == hit.value and field.kind is not Kind.TOKEN:
                    self._issuing.setdefault(exchange.request.route, set()).add(field.name)
        for name in names:
            # Unless it was given elsewhere too, before this scenario showed it.
            if self._uses[name] <= 1:
                self._uses.pop(name, None)

    def _discover(
        self,
        message: Request | Answer,
        counts: Callable[[str], bool],
        request: Request | None = None,
        *,
        refused: bool = False,
        present: Container[str] = (),
    ) -> None:
        for part in self._detector.suspects(message):
            for sighting in self._detector.find(part, in_answer=isinstance(message, Answer)):
                if counts(sighting.value):
                    self._register(sighting, part, request, refused, present)

    def _discover_in(self, answer: Answer, names: Collection[str]) -> None:
        for part in parts_of(answer) if names else ():
            for field in tree.leaves(part.root):
                if field.name in names and len(field.value) >= _SEARCHABLE:
                    self._register(SecretMatch(field.name, field), part)

    def _register(
        self,
        sighting: SecretMatch,
        part: Part,
        request: Request | None = None,
        refused: bool = False,
        present: Container[str] = (),
    ) -> None:
        value = sighting.value
        if value in self.vault.names:
            return
        origin = Origin(sighting.name, part.name, request, sighting.per_request)
        self._add(value, origin, refused, present)
        self._signatures[sighting.name] += names_signature(sighting.name)
        if part.name not in (BODY, TARGET) and part.text.lower().startswith("basic "):
            password = password_in_basic(value)
            if len(password) >= _SEARCHABLE and password not in self.vault.names:
                self._add(password, replace(origin, field="basic_password"), refused, present)

    def _add(self, value: str, origin: Origin, refused: bool, present: Container[str]) -> None:
        name = self._known.get(value) or self._recall(value)
        if not name or name in present or name in self.vault.values:
            name = self._free_name(variable_for(origin.field), refused)
        self.vault.add(name, value)
        self.origins[name] = origin
        self.news.append(value)

    def _free_name(self, base: str, refused: bool) -> str:
        """Return an unused name. The plain one is kept for a value that the oracle accepts."""
        name = "" if refused else base
        while not name or name in self._taken or name in self.vault.values:
            self._numbers[base] = self._numbers.get(base, 1) + 1
            name = f"{base}_{self._numbers[base]}"
        return name
