"""Values that the service invents, bound to the ones that the replica invented in their place.

A distinctive value (a UUID, a cursor) is replaced wherever it stands. A short one such as `7`
could be anything, so it is replaced only as a path segment or under a key that names an id.
"""

import re
from urllib.parse import quote

from harness.compare.spans import Edit
from harness.model.http import SAFE_METHODS, Request

_ID_KEY = re.compile(r"(?:^|[_.-])(?:id|ID|uuid|key|ref)s?$|[a-z](?:Id|ID)s?$")
_BARE = re.compile(r'"\s*:\s*(?:\[[\d\s,]*)?\Z')
_SHORT_USE = re.compile(
    r'"(?P<list>[\w-]+)"\s*:\s*\[(?P<items>[^\[\]{}]*)\]'
    r'|"(?P<json>[\w-]+)"\s*:\s*"?(?P<a>[\w.-]+)(?=["\s,}])'
    r"|(?<![\w-])(?P<param>[\w-]+)=(?P<b>[\w.-]+)"
    r"|(?<![\w.-])(?=(?P<segment>[\w-]*)/(?P<c>[\w-]+))",
    re.ASCII,
)


def is_distinctive(value: str) -> bool:
    mixed = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    return len(value) >= 8 or (len(value) >= 4 and bool(mixed))


def fits_bare(value: str) -> bool:
    """Whether it can stand where a JSON number did. `0123` cannot."""
    return re.fullmatch(r"0|[1-9][0-9]*", value) is not None


def names_id(key: str) -> bool:
    return _ID_KEY.search(key) is not None


def noun(word: str) -> str:
    """`users`, `user_id` and `userId` are all about a `user`."""
    return re.sub(r"[_.-]?(?:ids?)?$", "", word.lower(), count=1).removesuffix("s")


def subject(request: Request) -> str:
    return noun(request.route.rstrip("/*").rpartition("/")[2])


class Bindings:
    def __init__(self) -> None:
        self._bound: dict[str, dict[str, str]] = {}  # recorded value -> what it names -> live
        self._taken: set[tuple[str, str]] = set()
        self._keys: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._bound)

    def live(self, recorded: str, about: str = "") -> str | None:
        known = self._bound.get(recorded)
        return known.get(about, [*known.values()][-1]) if known else None

    def bind(self, recorded: str, live: str, key: str, request: Request) -> str | None:
        """The value that the replica must show here; None if it reused another's."""
        about = "" if is_distinctive(recorded) else noun(key) or subject(request)
        known = self._bound.get(recorded, {})
        if about in known:
            return known[about]
        if known and request.method in SAFE_METHODS:
            return live if live in known.values() else self.live(recorded)
        if (about, live) in self._taken:
            return None
        self._bound.setdefault(recorded, {})[about] = live
        self._taken.add((about, live))
        self._keys.add(key)
        return live

    def edits(self, text: str, request: Request, *, sending: bool = False) -> list[Edit]:
        """Where `text` uses a bound value, and what stands for it now.

        Where a JSON number's place is taken by a word, a request gets the word as a string. An
        answer keeps its number, so that the change of type shows.
        """
        edits = []
        for start, end, new in self._uses(text, request):
            bare = _BARE.search(text, max(start - 40, 0), start) and text[end : end + 1] != '"'
            if not (bare and text[start:end].isdigit() and not fits_bare(new)):
                edits.append((start, end, new))
            elif sending:
                edits.append((start, end, f'"{new}"'))
        return edits

    def _uses(self, text: str, request: Request) -> list[Edit]:
        edits = []
        for recorded, known in self._bound.items():
            if "" not in known or not is_distinctive(recorded):
                continue
            spellings = {quote(recorded, safe=""): quote(known[""], safe=""), recorded: known[""]}
            for old, new in spellings.items():
                if old in text:
                    whole = rf"(?<![A-Za-z0-9]){re.escape(old)}(?![A-Za-z0-9])"
                    edits += [(*found.span(), new) for found in re.finditer(whole, text)]
        if all(is_distinctive(recorded) for recorded in self._bound):
            return edits
        for found in _SHORT_USE.finditer(text):
            key = found["list"] or found["json"] or found["param"]
            if key and not (names_id(key) or key in self._keys):
                continue
            about = noun(key or found["segment"]) or subject(request)
            group = found.lastgroup or 0
            for word in re.finditer(r"[\w.-]+", found[group]):
                new_value = None if is_distinctive(word[0]) else self._short(word[0], about, key)
                if new_value is not None:
                    at = found.start(group)
                    edits.append((at + word.start(), at + word.end(), new_value))
        return edits

    def _short(self, recorded: str, about: str, key: str | None) -> str | None:
        known = self._bound.get(recorded, {})
        # `/pages/1` is not about user 1, though `ownerId` may well be.
        if about in known or (key and noun(key)) or not recorded.isdigit():
            return self.live(recorded, about)
        return None
