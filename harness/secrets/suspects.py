"""Find what still looks like a secret in cassettes.

A long random value is suspect unless something shows it to be an id or a digest. So is anything
that a recording made today would hide.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from harness.formats import archive, editing, tree
from harness.formats.addresses import is_binary
from harness.formats.editing import Coverage, Edit
from harness.formats.field import Field, Role, Span
from harness.formats.message import BODY, TARGET, Part, parts_of
from harness.model.cassette import Cassette
from harness.model.settings import Settings
from harness.secrets.detector import Detector, is_marker
from harness.secrets.names import is_harmless, names_digest, snake
from harness.secrets.placeholders import ANY_PLACEHOLDER
from harness.secrets.randomness import SHORTEST, UUID, is_random
from harness.secrets.register import PLAINLY_FAKE

_LONGEST = 256  # characters; a longer run is content, such as an image
_RUN = re.compile(rf"[\w+/~-]{{{SHORTEST},}}", re.ASCII)
_FILE = re.compile(r"\.(?:js|css|map|png|jpe?g|gif|svg|webp|ico|woff2?|ttf)\b")
_AFTER_PASSWORD = re.compile(
    r"(?i)(passw(?:or)?d)[>~|^=:\"']{1,3}((?=\S{0,40}?\d)[\w!@#$%*+.-]{6,99})"
)
_NAMES_AN_ID = re.compile(
    r"(?:^|_)(?:[ug]?u?ids?|pk|refs?|revision|cursor|next|after|marker|nonce|boundary|trace"
    r"|traceparent|baggage|requestid|runtime)(?:_\d)?$"
)


@dataclass
class Suspect:
    """Gathers the values that stand in the clear under one name."""

    name: str
    part: str  # BODY, TARGET or a header's name
    cassette: str  # where the first one stands
    step: int
    is_zipped: bool = False
    values: dict[str, None] = field(default_factory=dict)


def suspects_in(cassettes: Iterable[Cassette], settings: Settings) -> list[Suspect]:
    detector, cleared = Detector(settings), {snake(name) for name in settings.not_secrets}
    found: dict[str, Suspect] = {}
    harmless: set[str] = set()  # values that are ids or digests somewhere
    certain: set[str] = set()
    lengths: dict[int, set[str]] = {}  # of the random values so far, with their names
    for cassette, step, part, in_answer in distinct_parts(cassettes):
        matches = detector.find(part, in_answer=in_answer)
        secrets = [(x.name, x.field.value) for x in matches if _is_real(x.field.value)]
        secrets += [(x[1], x[2]) for x in _unread_passwords(part) if _is_real(x[2])]
        certain.update(value for _, value in secrets)
        others = []
        for holder, value in _long_values(part, is_random):
            name = _name_of(holder, part)
            if _is_explained(holder, name, value):
                harmless.add(value)
            else:
                others.append((name, value))
                lengths.setdefault(len(value), set()).add(name)
        others += _look_alikes(part, lengths) if lengths else ()
        for name, value in (*secrets, *others):
            if snake(name) not in cleared:
                first = Suspect(name, part.name, cassette.name, step)
                found.setdefault(snake(name), first).values[value] = None
        for files in archive.unzipped_in(part):
            for match in detector.find(files, in_answer=True):
                if _is_real(match.field.value):
                    first = Suspect(match.name, BODY, cassette.name, step, is_zipped=True)
                    found.setdefault(snake(match.name), first).values[match.field.value] = None
                    certain.add(match.field.value)
        if part.name == BODY and part.text:
            content = part.text.encode("latin-1")
            harmless.update(hashlib.new(x, content).hexdigest() for x in ("md5", "sha1", "sha256"))
    for suspect in found.values():
        suspect.values = {v: None for v in suspect.values if v in certain or v not in harmless}
    return [suspect for suspect in found.values() if suspect.values]


def distinct_parts(cassettes: Iterable[Cassette]) -> Iterator[tuple[Cassette, int, Part, bool]]:
    """Yield each part once, with its cassette, its step, and whether it is an answer's."""
    seen: set[int] = set()
    for cassette in cassettes:
        for step, exchange in enumerate(cassette.exchanges, 1):
            for each in (exchange, *exchange.calls, *exchange.state):
                for message in (each.request, each.answer):
                    for part in parts_of(message):
                        if (key := hash((part.name, part.text))) not in seen:
                            seen.add(key)
                            yield cassette, step, part, message is each.answer


def _unread_passwords(part: Part) -> Iterator[re.Match[str]]:
    """Find passwords in a body that no format has read, such as one in UTF-16."""
    text = part.text.replace("\0", "") if part.name == BODY else ""
    if "assw" in text and (len(text) < len(part.text) or part.root.traits.is_prose):
        yield from _AFTER_PASSWORD.finditer(ANY_PLACEHOLDER.sub(" ", text))


def _is_real(value: str) -> bool:
    return not (PLAINLY_FAKE.fullmatch(value) or is_marker(value))


def _look_alikes(part: Part, lengths: dict[int, set[str]]) -> Iterator[tuple[str, str]]:
    """Yield the values with the name and length of a random one: a few read as words by chance."""

    def is_alike(value: str) -> bool:
        return len(value) in lengths and any(map(str.isdigit, value)) and not is_random(value)

    for holder, value in _long_values(part, is_alike):
        name = _name_of(holder, part)
        if name in lengths[len(value)] and not _is_explained(holder, name, value):
            yield name, value


def _long_values(part: Part, is_wanted: Callable[[str], bool]) -> Iterator[tuple[Field, str]]:
    """Yield each wanted value, after the innermost field that holds it."""
    if is_binary(part.text):
        return
    marks = Coverage(Edit(*found.span(), "") for found in ANY_PLACEHOLDER.finditer(part.text))
    boundary = part.text.partition("\r\n")[0] if part.root.format.name == "multipart" else ""
    for run in _RUN.finditer(part.text):
        if boundary and run[0].strip("-") == boundary.strip("-"):
            continue
        is_file = _FILE.match(part.text, run.end())
        if len(run[0]) > _LONGEST or is_file or marks.touches(Edit(*run.span(), "")):
            continue
        if not any(map(is_wanted, (run[0], *run[0].split("/")))):
            continue
        holder = editing.around(part.root, Span(*run.span()))[-1]
        inner = [x for x in tree.leaves(holder) if x.raw in run[0]] if "/" in run[0] else []
        for each in inner or [holder]:
            is_whole = not each.is_container and is_wanted(each.value)
            if is_whole or (not inner and is_wanted(run[0])):
                yield each, each.value if is_whole else run[0]


def _name_of(holder: Field, part: Part) -> str:
    """Return the nearest name that says something: a word of prose goes by what holds it."""
    named = (each for each in (holder, *holder.ancestors()) if each.name not in ("", "word"))
    if part.is_header:
        named = (each for each in named if each.name != "value")
    return next((each.name for each in named), "path" if part.name == TARGET else "body")


def _is_explained(holder: Field, name: str, value: str) -> bool:
    if (holder.is_segment or holder.is_key) and re.fullmatch(UUID, value):
        return True
    names = [name, *(each.name for each in holder.ancestors() if each.role is Role.HEADER)]
    is_named = (_NAMES_AN_ID.search(snake(x)) or names_digest(x) for x in names)
    return any(is_named) or is_harmless(name)
