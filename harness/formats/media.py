"""Find the formats, and the one that a Content-Type or a header's name declares."""

from functools import cache, lru_cache

from harness.formats.field import Format
from harness.registry import Registry

FORMATS = Registry[Format](
    "format",
    "harness_formats",
    "harness.formats.built_in",
    needs=("read", "claims", "media_types", "headers", "traits"),
)


@lru_cache(maxsize=256)
def media_of_body(content_type: str) -> str:
    """Return the declared format's name. The last registered wins, so a plugin's goes first."""
    declared, formats = content_type.partition(";")[0].lower(), [*FORMATS.all.values()][::-1]
    return next((f.name for f in formats if any(t.lower() in declared for t in f.media_types)), "")


@lru_cache(maxsize=256)
def media_of_header(name: str) -> str:
    return next((f.name for f in [*FORMATS.all.values()][::-1] if name.lower() in f.headers), "")


@cache
def has_writers() -> bool:
    """Tell whether any format makes its own edits. If none does, an edit needs no parsing."""
    return any(hasattr(each, "write") for each in FORMATS.all.values())
