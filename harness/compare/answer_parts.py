"""Split an answer into the parts that are compared: status, headers and decoded body."""

from dataclasses import dataclass, field

from harness.formats import archive
from harness.formats.coding import unpack
from harness.formats.message import BODY, Part
from harness.model.differences import DifferenceKind
from harness.model.http import Answer
from harness.model.streams import ENCODING

# About the connection, the clock or the server's make.
UNCOMPARED = frozenset(
    {"date", "server", "connection", "keep-alive", "transfer-encoding", "content-length"}
    | {"proxy-connection", "trailer", "upgrade", "via", "age", "alt-svc", "x-powered-by"}
    | {ENCODING.lower()}
)


@dataclass(slots=True)
class AnswerParts:
    """Holds wire text: the decoded body under BODY, and each header's lines under its name."""

    status: int
    parts: dict[str, str]
    answer: Answer
    uncompared: dict[str, str]  # the other headers
    undecodable: bool = False
    content_type: str = ""
    _parsed: dict[str, Part] = field(default_factory=dict, init=False, repr=False)

    def part(self, name: str) -> Part:
        """Return a part with its fields, which are read once for as long as its text stays."""
        part = self._parsed.get(name)
        if part is None or part.text != self.parts[name]:
            part = self._parsed[name] = Part(name, self.parts[name], self.content_type)
        return part


@dataclass(slots=True)
class Divergence:
    oracle: AnswerParts  # as the rules have moved it
    replica: AnswerParts
    adjusted: bool
    whole: DifferenceKind | None = None  # a call that is missing, extra or repeated


def read(answer: Answer) -> AnswerParts:
    parts: dict[str, str] = {}
    framing: dict[str, str] = {}
    for name, value in answer.headers:
        name, value = name.lower(), value.strip(" \t")
        among = framing if name in UNCOMPARED else parts
        among[name] = f"{among[name]}\n{value}" if name in among else value
    content = unpack(answer.body, parts.get("content-encoding", "").lower())
    if content and content.startswith(archive.MAGIC):
        content = archive.unzipped(content) or content
    parts[BODY] = (answer.body if content is None else content).decode("latin-1")
    content_type = parts.get("content-type", "")
    return AnswerParts(answer.status, parts, answer, framing, content is None, content_type)
