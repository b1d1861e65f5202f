"""Read a message by its schema, into the one JSON that all its encodings share.

Unlike protobuf's own JSON, it keeps fields that the schema lacks, by their numbers.
"""

import struct
from collections.abc import Iterable, Iterator
from typing import Any

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
    MethodDescriptorProto,
)
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field
from google.protobuf.message import DecodeError

from harness.formats.protobuf import by_number, wire
from harness.formats.protobuf.errors import ERRORS
from harness.formats.protobuf.wire import FIXED32, FIXED64, SIZED, VARINT, NotProtobufError, Record

_TIMESTAMP, _ANY, _TYPE, _DEEPEST = (
    ".google.protobuf.Timestamp",
    ".google.protobuf.Any",
    "@type",
    40,
)
_LAYOUTS = {Field.TYPE_DOUBLE: "<d", Field.TYPE_FIXED64: "<Q", Field.TYPE_SFIXED64: "<q"}
_LAYOUTS |= {Field.TYPE_FLOAT: "<f", Field.TYPE_FIXED32: "<I", Field.TYPE_SFIXED32: "<i"}
_WITH_A_LENGTH = (Field.TYPE_STRING, Field.TYPE_BYTES, Field.TYPE_MESSAGE)
_ZIGZAG = (Field.TYPE_SINT32, Field.TYPE_SINT64)
_SIGNED_BITS = {Field.TYPE_INT32: 32, Field.TYPE_ENUM: 32, Field.TYPE_INT64: 64}
_YEARS = range(-62_135_596_800, 253_402_300_800)  # 1 to 9999


def _wire_type(field: Field) -> int:
    if field.type in _LAYOUTS:
        return FIXED64 if struct.calcsize(_LAYOUTS[field.type]) == 8 else FIXED32
    return SIZED if field.type in _WITH_A_LENGTH else VARINT


class Schema:
    def __init__(self) -> None:
        self._files: dict[str, FileDescriptorProto] = {}
        self._messages: dict[str, DescriptorProto] = {}
        self._enums: dict[str, dict[int, str]] = {}
        self._drops_defaults: set[str] = set()  # messages of proto3
        self.methods: dict[str, MethodDescriptorProto] = {}  # by their paths
        self._add_types(".google.rpc", ERRORS.message_type, ERRORS, ERRORS)

    def add_set(self, data: bytes) -> None:
        try:
            files = FileDescriptorSet.FromString(data).file
        except DecodeError:
            raise NotProtobufError from None
        if not any(file.name for file in files):
            raise NotProtobufError
        for file in files:
            self._files[file.name] = file
            self._add_types(f".{file.package}".rstrip("."), file.message_type, file, file)
            for service in file.service:
                name = f"{file.package}.{service.name}".lstrip(".")
                self.methods |= {f"/{name}/{method.name}": method for method in service.method}

    def as_set(self) -> bytes:
        return FileDescriptorSet(file=self._files.values()).SerializeToString()

    def _add_types(
        self,
        scope: str,
        messages: Iterable[DescriptorProto],
        holder: Any,
        file: FileDescriptorProto,
    ) -> None:
        for enum in holder.enum_type:
            self._enums[f"{scope}.{enum.name}"] = {x.number: x.name for x in reversed(enum.value)}
        for message in messages:
            self._messages[name := f"{scope}.{message.name}"] = message
            self._drops_defaults.update([name] * (file.syntax == "proto3"))
            self._add_types(name, message.nested_type, message, file)

    def decode(self, type_name: str, data: bytes, depth: int = 0) -> Any:
        if type_name == _TIMESTAMP and (text := _time(data)):
            return text
        if type_name == _ANY and depth <= _DEEPEST and (packed := self._unpacked_any(data, depth)):
            return packed
        if type_name not in self._messages or depth > _DEEPEST:
            return by_number.decode(data, depth, exact=True)
        fields = {field.number: field for field in self._messages[type_name].field}
        contents: dict[int, list[bytes]] = {}
        unknown = []
        for record in wire.records(data):
            if (field := fields.get(record.number)) and (
                items := _items(field, record)
            ) is not None:
                if field.HasField("oneof_index"):  # only the last of its members counts
                    for other in (x for x in fields.values() if x.HasField("oneof_index")):
                        if other.oneof_index == field.oneof_index and other is not field:
                            contents.pop(other.number, None)
                contents.setdefault(record.number, []).extend(items)
            else:
                unknown.append(record)
        message = {
            fields[number].name: self._value(fields[number], items, depth)
            for number, items in sorted(contents.items())
            if items and not self._is_default(type_name, fields[number], items[-1])
        }
        return message | by_number.decode(wire.joined(unknown), depth, exact=True)

    def _unpacked_any(self, data: bytes, depth: int) -> dict[str, Any] | None:
        parts = {record.number: record.content for record in wire.records(data)}
        if parts.keys() <= {1, 2} and (url := wire.as_text(parts.get(1, b""))):
            inside = self.decode(_type_in(url), parts.get(2, b""), depth + 1)
            return {_TYPE: url, **inside} if isinstance(inside, dict) else None
        return None

    def _is_default(self, type_name: str, field: Field, content: bytes) -> bool:
        has_presence = field.type == Field.TYPE_MESSAGE or field.HasField("oneof_index")
        if has_presence or field.label == Field.LABEL_REPEATED:
            return False
        is_zero = not content if _wire_type(field) == SIZED else not content.strip(b"\0")
        return is_zero and type_name in self._drops_defaults

    def _entry_of(self, field: Field) -> DescriptorProto | None:
        entry = self._messages.get(field.type_name)
        return entry if entry and entry.options.map_entry else None

    def _value(self, field: Field, items: list[bytes], depth: int) -> Any:
        if entry := self._entry_of(field):
            key, value = entry.field
            found = {}
            for item in items:
                parts = {record.number: record.content for record in wire.records(item)}
                name = self._single(key, parts.get(1, _zero(key)), depth)
                found[str(name)] = self._single(value, parts.get(2, _zero(value)), depth)
            return dict(sorted(found.items()))
        if field.label == Field.LABEL_REPEATED:
            return [self._single(field, item, depth) for item in items]
        # A message that comes twice is merged, and of any other value the last counts.
        return self._single(
            field, b"".join(items[0 if field.type == Field.TYPE_MESSAGE else -1 :]), depth
        )

    def _single(self, field: Field, content: bytes, depth: int) -> Any:
        if field.type == Field.TYPE_MESSAGE:
            return self.decode(field.type_name, content, depth + 1)
        if field.type in _WITH_A_LENGTH:
            return wire.spelt(content)
        if field.type in _LAYOUTS:
            return _unpacked(_LAYOUTS[field.type], content)
        number = wire.read_varint(content)[0]
        if field.type in _ZIGZAG:
            return number >> 1 ^ -(number & 1)
        number = (
            wire.signed(number, _SIGNED_BITS[field.type]) if field.type in _SIGNED_BITS else number
        )
        if field.type == Field.TYPE_BOOL:
            return bool(number)
        return self._enums.get(field.type_name, {}).get(number, number)

    def encode(self, type_name: str, message: Any) -> bytes:
        if isinstance(message, str):
            return by_number.time_bytes(message)
        if type_name == _ANY and isinstance(url := message.get(_TYPE), str):
            inside = self.encode(_type_in(url), {k: v for k, v in message.items() if k != _TYPE})
            return wire.joined([Record(1, SIZED, url.encode()), Record(2, SIZED, inside)])
        known = self._messages.get(type_name, DescriptorProto()).field
        fields, found = {field.name: field for field in known}, list[Record]()
        for key, value in message.items():
            found += (
                self._records(fields[key], value)
                if key in fields
                else by_number.numbered(key, value)
            )
        return wire.joined(found)

    def _records(self, field: Field, value: Any) -> Iterator[Record]:
        if (entry := self._entry_of(field)) and isinstance(value, dict):
            for key, item in value.items():
                pair = (*self._records(entry.field[0], key), *self._records(entry.field[1], item))
                yield Record(field.number, SIZED, wire.joined(pair))
            return
        for item in value if isinstance(value, list) else [value]:
            try:
                yield Record(field.number, _wire_type(field), self._content(field, item))
            except (ValueError, TypeError, AttributeError, OverflowError, struct.error):
                yield from by_number.records_for(field.number, "", item)  # a value of another type

    def _content(self, field: Field, value: Any) -> bytes:
        if field.type == Field.TYPE_MESSAGE:
            return self.encode(field.type_name, value)
        if field.type in _WITH_A_LENGTH:
            return wire.unspelt(value)
        if layout := _LAYOUTS.get(field.type):
            return struct.pack(layout, float(value) if layout in ("<d", "<f") else int(value))
        names = {name: number for number, name in self._enums.get(field.type_name, {}).items()}
        number = int({"True": 1, "False": 0, **names}.get(value, value))
        return wire.varint(number << 1 ^ number >> 63 if field.type in _ZIGZAG else number)


def _type_in(url: str) -> str:
    return "." + url.rpartition("/")[2]


def _items(field: Field, record: Record) -> list[bytes] | None:
    """Return the values in a record, which may be packed; None if it is not of the field's type."""
    wanted = _wire_type(field)
    if record.wire_type == wanted:
        return [record.content]
    if record.wire_type != SIZED or field.label != Field.LABEL_REPEATED:
        return None
    items, at = [], 0
    while at < len(record.content):
        item, at = wire.read_value(record.content, at, wanted)
        items.append(item)
    return items


def _zero(field: Field) -> bytes:
    return bytes({VARINT: 1, SIZED: 0, **wire.WIDTHS}[_wire_type(field)])


def _unpacked(layout: str, content: bytes) -> int | float | str:
    try:
        number: float = struct.unpack(layout, content)[0]
    except struct.error:
        raise NotProtobufError from None
    if number - number != 0:  # JSON has no infinity, and no NaN
        return str(number)
    short = float(f"{number:.7g}")
    is_short = layout == "<f" and abs(short) < 3e38 and struct.pack(layout, short) == content
    return short if is_short else number


def _time(data: bytes) -> str:
    parts = by_number.decode(data)
    seconds, nanos = parts.pop(by_number.SECONDS, 0), parts.pop(by_number.NANOS, 0)
    is_time = type(seconds) is type(nanos) is int and seconds in _YEARS and 0 <= nanos < 10**9
    return by_number.time_text(seconds, nanos) if is_time and not parts else ""
