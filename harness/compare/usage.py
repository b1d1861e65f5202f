"""Count what each rule let through, so that no report can hide it."""

from dataclasses import dataclass, field

# What is let through with no rule.
OWN_ADDRESS = "the service's own address"
JSON_EQUALITY = 'compare = "json"'
BODY_NOT_KEPT = "bodies that the recording did not keep"
FORM_NOT_KEPT = "JSON whose form the recording did not keep"
ISSUED_SECRET = "secrets that the service issues"
LINKED_VALUE = "a value that an earlier step linked"
BODY_DIGEST = "a digest of the body"
ARCHIVE = "how a ZIP is packed"
OTHER_ENCODING = "another protobuf encoding of the same message"
ALLOW_ORDER = "the order of the methods in Allow"

_SAMPLES = 3


@dataclass(slots=True)
class Usage:
    matched: int = 0
    let_through: int = 0
    samples: list[tuple[str, str]] = field(default_factory=list)
    checksum: int = 0  # of the replica's values that it let through


class Usages(dict[str, Usage]):
    def __init__(self) -> None:
        super().__init__()
        self.latest: set[str] = set()  # the labels of the rules that held in the last answer
        self.lacking: set[str] = set()  # reviewed `accept` rules whose change it should have had

    def note(self, label: str, oracle: str, replica: str) -> None:
        usage = self.get(label) or self.setdefault(label, Usage())
        usage.matched += 1
        self.latest.add(label)
        if oracle != replica:
            usage.let_through += 1
            usage.checksum = hash((usage.checksum, replica))
            if len(usage.samples) < _SAMPLES:
                usage.samples.append((oracle, replica))
