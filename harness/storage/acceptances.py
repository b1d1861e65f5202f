"""Read and write `NAME.yaml.accepted`, beside a cassette: the replica's reviewed answers."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from harness.formats.message import BODY
from harness.model.cassette import Pin
from harness.model.errors import InputError
from harness.storage import layout, yaml_data
from harness.storage.files import display, read_utf8, remove, write_whole
from harness.storage.message_parts import LayoutError, read_body, read_status, text_or_binary

FORMAT = 1
SUFFIX = ".accepted"
_HEAD = b"# Written by `harness accept`: what the replica answers in place of the recording.\n"
_NAMES = ("titles", "secrets", "issued")
_SWITCHES = ("whole", "dropped")


def path_beside(cassette: Path) -> Path:
    return cassette.with_name(cassette.name + SUFFIX)


def _text_data(wire: str | None) -> Any:
    """Split a text into lines, so that a later change shows as one line in a pull request."""
    if wire is None:
        return None
    lines = [text_or_binary(line) for line in wire.encode("latin-1").splitlines(True)]
    return lines[0] if len(lines) == 1 else lines


def _read_text(data: Any) -> str | None:
    lines = data if isinstance(data, list) else [data]
    return None if data is None else b"".join(map(read_body, lines)).decode("latin-1")


def _data(pin: Pin) -> dict[str, Any]:
    data: dict[str, Any] = asdict(pin) | {key: list(getattr(pin, key)) for key in _NAMES}
    data |= {"specimens": layout.specimens_data(pin.specimens), "added": list(pin.added or ())}
    parts = {name: _text_data(text) for name, text in data.pop("parts").items()}
    body = {"body": parts.pop(BODY)} if BODY in parts else {}
    return {key: value for key, value in (data | {"headers": parts}).items() if value} | body


def _read(data: dict[str, Any]) -> Pin:
    parts = {str(name): _read_text(text) for name, text in data.get("headers", {}).items()}
    parts |= {BODY: _read_text(data["body"]) or ""} if "body" in data else {}
    values: dict[str, Any] = {key: tuple(map(str, data.get(key, ()))) for key in _NAMES}
    values |= {key: str(data.get(key)).lower() == "true" for key in _SWITCHES}
    name, method = data.get("added", (None, None))
    return Pin(
        int(data["step"]),
        str(data["digest"]),
        str(data["reason"] or ""),
        status=read_status(data["status"]) if "status" in data else None,
        parts=parts,
        specimens=layout.read_specimens(data.get("specimens", {})),
        moved=dict(data.get("moved", {})),
        added=(str(name), str(method)) if name else None,
        **values,
    )


def load(cassette: Path) -> list[Pin]:
    path = path_beside(cassette)
    if not path.exists():
        return []
    data, number = yaml_data.load(read_utf8(path), display(path)), 0
    try:
        if str(data["format"]) != str(FORMAT):
            raise InputError(f"{display(path)}: its format is unknown here. Upgrade pytest-oracle.")
        pins = []
        for number, entry in enumerate(data["accepted"], 1):  # noqa: B007 - for the message
            pins.append(_read(entry))
    except (LayoutError, LookupError, TypeError, ValueError, AttributeError):
        where = f"{display(path)}, entry {number}" if number else display(path)
        raise InputError(
            f"{where}: not as `harness accept` wrote it. Restore it, or delete it."
        ) from None
    return pins


def save(cassette: Path, pins: list[Pin]) -> None:
    path = path_beside(cassette)
    if entries := [_data(pin) for pin in sorted(pins, key=lambda pin: pin.step)]:
        write_whole(path, _HEAD + yaml_data.dump({"accepted": entries, "format": FORMAT}))
    else:
        remove(path)
