"""Read and write YAML as plain data, from the parser's events: no tag constructs an object.

Scalars stay text (`007` and `no` are header values, not a number and a boolean), but for null.
"""

import base64
import binascii
from dataclasses import dataclass
from typing import Any

import yaml
from yaml import events

from harness.model.errors import InputError

MAX_DEPTH = 100
MAX_ALIASED = 1_000_000  # nodes, or kilobytes of text, that aliases may repeat

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_CORE = "tag:yaml.org,2002:"
_BINARY = {f"{_CORE}binary", "!binary", f"{_CORE}python/bytes"}
_HARMLESS = {"!", *(_CORE + name for name in ("str", "int", "bool", "float", "null", "map", "seq"))}
_HARMLESS |= {f"{_CORE}python/{name}" for name in ("unicode", "str", "tuple", "long")}
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


class Unquoted(str):
    """Text that YAML may have meant as a number or a boolean."""


@dataclass(eq=False)
class Tagged:
    """Stands for a value whose tag would build one of Python's objects."""

    name: str
    value: Any


def _tagged(tag: str, value: Any) -> Any:
    if tag.endswith(".istr") and value:  # aiohttp's names of headers
        return (value["args"] if isinstance(value, dict) else value)[0]
    return Tagged(tag, value)


def load(data: bytes, where: str, *, foreign: bool = False) -> Any:
    """Parse YAML. A `foreign` file may hold Tagged and Unquoted values."""
    parser = _Loader(data)
    try:
        return _build(parser, where, foreign)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"{where}, line {line}: broken YAML ({error.problem}). Mend it, or record it again."
        ) from None
    except yaml.YAMLError as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{where}: not YAML ({reason}). Record it again.") from None
    finally:
        parser.dispose()


def _build(parser: Any, where: str, foreign: bool) -> Any:
    items: list[Any] = []  # of the open container; a mapping's keys and values alternate
    outer: list[tuple[list[Any], str | None, int]] = []
    tags: dict[int, str] = {}  # of the open containers, by depth
    anchors: dict[str, tuple[Any, int]] = {}
    nodes = aliased = 0
    next_event, scalar = parser.get_event, events.ScalarEvent

    def fail(problem: str) -> InputError:
        return InputError(f"{where}, line {event.start_mark.line + 1}: {problem}")

    def check_tag() -> None:
        if event.tag and event.tag not in _HARMLESS:
            raise fail(
                f"the tag {event.tag.replace(_CORE, '!!')} would build an object, which is never "
                "done. Convert the cassette with `harness import`; or, if it is from before "
                "vcrpy 1.0, with `python -m vcr.migration`."
            )

    while (event := next_event()) is not None:
        kind = type(event)
        nodes += 1
        if kind is scalar:
            value = event.value
            if event.tag is None:
                if value in _NULLS and not event.style:
                    value = None
                elif foreign and not event.style:
                    value = Unquoted(value)
            elif event.tag in _BINARY:
                try:
                    value = base64.b64decode("".join(value.split()), validate=True)
                except (binascii.Error, ValueError):
                    raise fail("a binary value is not valid base64. Record it again.") from None
            else:
                check_tag()
            if event.anchor:
                anchors[event.anchor] = value, 1 + len(event.value) // 1000
            items.append(value)
        elif kind is events.MappingStartEvent or kind is events.SequenceStartEvent:
            if foreign and event.tag and event.tag.startswith(f"{_CORE}python/object"):
                tags[len(outer)] = event.tag
            elif event.tag:
                check_tag()
            outer.append((items, event.anchor, nodes))
            items = []
            if len(outer) > MAX_DEPTH:
                raise fail(
                    f"its nesting is deeper than {MAX_DEPTH} levels, so this is no cassette."
                )
        elif kind is events.MappingEndEvent or kind is events.SequenceEndEvent:
            value = items
            if kind is events.MappingEndEvent:
                try:
                    value = dict(zip(items[::2], items[1::2], strict=True))
                    if 2 * len(value) != len(items):
                        twice = next(k for k in value if items[::2].count(k) > 1)
                        raise fail(f"the key `{twice}` is repeated above this line. Keep one.")
                    if "<<" in value:
                        value = value.pop("<<") | value
                except TypeError:
                    raise fail("a key or a merge is not plain. Write it out.") from None
            items, anchor, before = outer.pop()
            if tags and len(outer) in tags:
                value = _tagged(tags.pop(len(outer)), value)
            if anchor:
                anchors[anchor] = value, nodes - before
            items.append(value)
        elif kind is events.AliasEvent:
            if event.anchor not in anchors:
                raise fail(f"the alias *{event.anchor} has no anchor. Mend it.")
            value, size = anchors[event.anchor]
            nodes += size
            aliased += size
            if aliased > MAX_ALIASED:
                raise fail(
                    f"aliases repeat more than {MAX_ALIASED:,} values, so this is no cassette."
                )
            items.append(value)
    documents = [item for item in items if item is not None]
    if len(documents) > 1:
        raise InputError(f"{where}: holds several YAML documents. Give each its own file.")
    return documents[0] if documents else None


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: Any, text: str) -> Any:
    # Only double quotes keep every character; blocks are for text that a reviewer reads.
    style = None if text.isprintable() else '"'
    if style and text.replace("\n", "").isprintable() and text.strip() and text[-2:] != "\n\n":
        style = "|" if text[0] not in " \n" else style
    return dumper.represent_scalar(f"{_CORE}str", text, style)


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(Unquoted, lambda dumper, text: _represent_text(dumper, str(text)))


def dump(value: Any) -> bytes:
    text: str = yaml.dump(value, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=2**30)
    return text.encode()
