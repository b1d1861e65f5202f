"""Split a request or an answer as parts of wire text: its target, each header, and its content."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TypeVar

from harness.formats import editing, tree
from harness.formats.coding import coding_of, content_of, pack, unpack
from harness.formats.field import Field
from harness.formats.media import has_writers, media_of_body
from harness.model.http import Answer, Headers, Request, header

BODY, TARGET = "", ":path"  # as HTTP/2 calls it; no header has these names
Message = TypeVar("Message", Request, Answer)


@dataclass(slots=True)
class Part:
    name: str  # BODY, TARGET, or a header's in lower case
    text: str
    content_type: str = ""
    _root: Field | None = field(default=None, repr=False, compare=False)

    @property
    def is_header(self) -> bool:
        return self.name not in (BODY, TARGET)

    @property
    def root(self) -> Field:
        if self._root is None and self.is_header:
            self._root = tree.read_header(self.name, self.text)
        elif self._root is None:
            media = "url" if self.name == TARGET else media_of_body(self.content_type)
            self._root = tree.read(self.text, media)
        return self._root

    def holding(self, text: str) -> "Part":
        return self if text == self.text else Part(self.name, text, self.content_type)

    def spliced(self, edits: Sequence[editing.Edit]) -> str:
        """Make edits that were found in the bare text, through the format's `write` if it has one.

        A result that lacks an edit could leak a secret, and an unreadable one cannot be undone.
        """
        if edits and has_writers() and (writer := editing.writer_of(self.root)):
            text = editing.splice(self.text, [replace(each, writer=writer) for each in edits])
            is_made = all(each.new in text for each in edits)
            if is_made and self.holding(text).root.format is self.root.format:
                return text
        return editing.splice(self.text, edits)


def body_of(message: Request | Answer) -> Part:
    content = content_of(message.headers, message.body).decode("latin-1")
    return Part(BODY, content, header(message.headers, "content-type"))


def parts_of(message: Request | Answer) -> list[Part]:
    parts = [Part(name.lower(), value) for name, value in message.headers]
    target = [Part(TARGET, message.target)] if isinstance(message, Request) else []
    return [*parts, body_of(message), *target]


def text_of(message: Request | Answer) -> str:
    """Join a message's parts into one text, which is quicker to search than each by itself."""
    target = f"{message.target}\n" if isinstance(message, Request) else ""
    head, coding = _digested(message.headers)
    content = content_of(message.headers, message.body) if coding else message.body
    return f"{target}{head}\n{content.decode('latin-1')}"


@lru_cache(maxsize=256)
def _digested(headers: Headers) -> tuple[str, str]:
    """Return the headers' values as one text, and the content's coding."""
    return "\n".join([value for _, value in headers]), coding_of(headers)


def rewrite(message: Message, change: Callable[[Part], str]) -> Message:
    """Change each part, a body through its compression. Untouched content keeps its bytes."""
    headers = tuple([(name, change(Part(name.lower(), value))) for name, value in message.headers])
    body = message.body
    if body:
        coding = coding_of(message.headers)
        content = unpack(body, coding)
        before = (body if content is None else content).decode("latin-1")
        after = change(Part(BODY, before, header(message.headers, "content-type")))
        if after != before:
            body = pack(after.encode("latin-1"), "" if content is None else coding)
    if isinstance(message, Request):
        return Request(message.method, change(Part(TARGET, message.target)), headers, body)
    return Answer(message.status, headers, body, message.reason)
