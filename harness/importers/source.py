"""What every importer takes and gives."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from harness.model.cassette import Exchange


@dataclass
class Source:
    name: str
    fields: Mapping[str, str] = field(default_factory=dict)  # ours -> the log's
    progress: Callable[[float], object] = lambda share: None
    remarks: Counter[str] = field(default_factory=Counter)  # what could not be kept, and how often


@dataclass
class Run:
    """Exchanges that belong together, before filtering and redaction."""

    name: str = ""
    about: str = ""
    source: dict[str, str] = field(default_factory=dict)
    exchanges: list[Exchange] = field(default_factory=list)
    placeholders: bool = True  # `${NAME}` in a request header stands for a secret
