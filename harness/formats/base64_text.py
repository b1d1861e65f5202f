"""Find a known text inside base64, in either alphabet and at any place in a group."""

import base64
import re
from collections.abc import Iterator
from functools import lru_cache

from harness.formats.escaping import BASE64URL

_RUNS = (re.compile(r"[A-Za-z0-9+/]{12,}={0,2}"), re.compile(r"(?a)[\w-]{12,}={0,2}"))


def to_base64(value: str, *, url_safe: bool, padded: bool) -> str:
    text = base64.b64encode(value.encode("latin-1"), b"-_" if url_safe else None).decode()
    return text if padded else text.rstrip("=")


def cores(value: str) -> Iterator[tuple[str, int]]:
    """Yield the base64 that the value alone decides, for each place in a group of three bytes.

    With it comes the number of characters by which it follows the start of its group.
    """
    for before, lead in ((0, 0), (1, 2), (2, 3)):
        text = to_base64("\0" * before + value, url_safe=False, padded=False)
        core = text[lead : len(text) - bool((before + len(value)) % 3)]
        yield core, lead
        if "+" in core or "/" in core:
            yield core.replace("+", "-").replace("/", "_"), lead


@lru_cache(maxsize=64)
def _cores_of(value: str) -> dict[str, int]:
    return dict(cores(value))


def is_encoded_in(text: str, value: str) -> bool:
    return any(map(text.__contains__, _cores_of(value)))


def runs_holding(text: str, value: str) -> dict[str, str]:
    """Return each run of base64 in the text whose content holds the value, with that content."""
    runs = (run for pattern in _RUNS for run in pattern.findall(text))
    aligned = {
        run[(run.index(core) - lead) % 4 :]
        for run in (runs if is_encoded_in(text, value) else ())
        for core, lead in _cores_of(value).items()
        if core in run
    }
    # The two alphabets may give two runs around one place. A path before it is no part of it.
    whole = [a for a in aligned if not any(b.startswith(a) and b != a for b in aligned)]
    bare = [a for a in whole if not any(a.endswith(b) and b != a for b in whole)]
    return {run: content for run in bare if value in (content := BASE64URL.decode(run))}
