"""Turn one gRPC method's messages and metadata into what a cassette holds, and back."""

import json
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from harness.formats.protobuf import by_number, wire
from harness.formats.protobuf.by_name import Schema
from harness.formats.protobuf.errors import STATUS
from harness.formats.protobuf.wire import NotProtobufError
from harness.model import streams
from harness.model.errors import InputError
from harness.model.http import TRAILER, Answer, Headers, Request, header, without
from harness.model.streams import BY_NAME, BY_NUMBER, ENCODING, GRPC_STATUS, PROTOBUF, STREAM
from harness.storage.files import display
from harness.transports.http2 import headers

TYPE = ("Content-Type", "application/grpc")
# What a gRPC library adds of its own accord. A recorded deadline would be too short for a replay.
_OF_THE_LIBRARY: tuple[str, ...] = (
    "content-type",
    "content-length",
    "te",
    "trailer",
    "accept-encoding",
)
_OF_THE_LIBRARY += ("grpc-encoding", "grpc-accept-encoding", "grpc-timeout", "date", "server")
_SENT = TYPE, ("te", "trailers"), ("grpc-accept-encoding", "identity,deflate,gzip")
_LOGIN = re.compile(
    r"(?i)authenticate|log_?[io]n|sign_?(?:in|up)|password|token|secret|register|user_?add|(?:add|create)_?user"
)
DETAILS, _DEADLINE = "grpc-status-details-bin", "grpc-timeout"
_TOKEN = 12  # characters


def load_schema(paths: Sequence[str]) -> Schema:
    schema = Schema()
    for path in map(Path, paths):
        try:
            schema.add_set(path.read_bytes())
        except OSError as error:
            raise InputError(f"{display(path)}: {error.strerror}. Check `proto`.") from None
        except NotProtobufError:
            raise InputError(
                f"{display(path)}: not a descriptor set. For `proto`, make one with: "
                "protoc --include_imports --descriptor_set_out=api.protoset api.proto"
            ) from None
    return schema


schema_for = lru_cache(load_schema)


@dataclass(frozen=True)
class Codec:
    path: str
    schema: Schema | None = None  # which knows this method

    @classmethod
    def for_new_call(cls, path: str, schema: Schema) -> "Codec":
        return cls(path, schema if path in schema.methods else None)

    @classmethod
    def as_recorded(cls, request: Request, schema: Schema) -> "Codec":
        if header(request.headers, PROTOBUF.lower()) != BY_NAME:
            return cls(request.path)
        if not schema.methods:
            raise InputError(
                f"{request.path[:100]} was recorded with a schema that the settings lack. "
                'Name it, as in proto = ["api.protoset"].'
            )
        return cls.for_new_call(request.path, schema)  # a search makes up other paths

    @property
    def is_unary(self) -> bool | None:
        """Tell whether one message goes each way; None if only a schema could say."""
        method = self.schema and self.schema.methods[self.path]
        return not (method.client_streaming or method.server_streaming) if method else None

    @property
    def marker(self) -> tuple[str, str]:
        return PROTOBUF, BY_NAME if self.schema else BY_NUMBER

    def _type(self, *, of_answer: bool) -> str:
        assert self.schema
        method = self.schema.methods[self.path]
        return method.output_type if of_answer else method.input_type

    def _value(self, message: bytes, *, of_answer: bool) -> Any:
        try:
            if self.schema:
                return self.schema.decode(self._type(of_answer=of_answer), message)
            value = by_number.decode(message, exact=not of_answer)
        except NotProtobufError:
            return wire.spelt(message)
        return (
            _with_secrets_named(value, of_answer)
            if _LOGIN.search(self.path.rpartition("/")[2])
            else value
        )

    def body(self, messages: Iterable[bytes], *, of_answer: bool) -> bytes:
        values = [self._value(message, of_answer=of_answer) for message in messages]
        return json.dumps(values, indent=2, ensure_ascii=False).encode() + b"\n"

    def messages(self, body: bytes, *, of_answer: bool) -> list[bytes]:
        """Return a body's messages. What is no list of them, as a suite makes, is sent as it is."""
        try:
            values = json.loads(body or b"[{}]")
            return [self._message(value, of_answer=of_answer) for value in values]
        except (ValueError, TypeError, AttributeError, RecursionError):
            return [body]

    def _message(self, value: Any, *, of_answer: bool) -> bytes:
        type_name = self._type(of_answer=of_answer) if self.schema else ""
        if isinstance(value, str) and not type_name.endswith(".Timestamp"):
            return wire.unspelt(value)
        return self.schema.encode(type_name, value) if self.schema else by_number.encode(value)

    def request(self, head: Request, messages: Iterable[bytes] | None) -> Request:
        metadata = (*without(head.headers, *_OF_THE_LIBRARY), TYPE, self.marker)
        body = b"" if messages is None else self.body(messages, of_answer=False)
        return Request(head.method, head.target, metadata, body)

    def answer(self, head: Headers, trailers: Headers, messages: Sequence[bytes] | None) -> Answer:
        """Return a call's outcome. Without `messages`, those were steps of their own."""
        if header(head, "grpc-status"):  # the trailers came alone
            head, trailers = (), head
        status = header(trailers, "grpc-status")
        if not status:
            return replace(headers.answer_of(head), reason="No gRPC status")
        text = unquote(header(trailers, "grpc-message"), "latin-1") if status != "0" else ""
        others = without(trailers, "grpc-status", "grpc-message", *_OF_THE_LIBRARY)
        others = tuple((k, self._details_as_json(v) if k == DETAILS else v) for k, v in others)
        found: Headers = (
            TYPE,
            *without(headers.regular(head), *_OF_THE_LIBRARY),
            (GRPC_STATUS, status),
        )
        found += ((f"{TRAILER}grpc-message", _one_line(text)),) * bool(text) + headers.as_trailers(
            others
        )
        if messages:
            found += ((ENCODING, f"{zlib.crc32(b''.join(messages)) % 4096:03x}"),)
        name, http_status = streams.grpc_code(status)
        body = b"" if messages is None else self.body(messages, of_answer=True)
        return Answer(http_status, found, body, name)

    def _details_as_json(self, encoded: str) -> str:
        try:
            return json.dumps((self.schema or Schema()).decode(STATUS, b64decode(encoded + "==")))
        except ValueError:
            return encoded

    def details_on_the_wire(self, text: str) -> str:
        if not text.startswith("{"):
            return text
        return b64encode((self.schema or Schema()).encode(STATUS, json.loads(text))).decode()


def with_deadline(request: Request, head: Request, answer: Answer) -> Request:
    """Give a call its client's deadline back, if that is what ended it."""
    deadline = header(head.headers, _DEADLINE) if is_too_late(answer) else ""
    return replace(request, headers=request.headers + ((_DEADLINE, deadline),) * bool(deadline))


def is_too_late(answer: Answer) -> bool:
    return streams.outcome_of(answer) == "DEADLINE_EXCEEDED"


def _one_line(text: str) -> str:
    return re.sub(r"[%\0-\x1f]", lambda found: quote(found[0]), text)


def on_the_wire(request: Request) -> Request:
    """Return a recorded call's head, as it is sent."""
    metadata = without(request.headers, STREAM.lower(), PROTOBUF.lower(), *_OF_THE_LIBRARY)
    deadline = tuple(pair for pair in request.headers if pair[0] == _DEADLINE)
    return Request("POST", request.target, (*metadata, *deadline, *_SENT))


def _with_secrets_named(message: dict[str, Any], of_answer: bool) -> dict[str, Any]:
    """Name the texts of a login that may be secret, since with no schema nothing else tells.

    In a request these are all but the first, which is the user's name, unless that is the only one.
    """
    texts = [key for key, value in message.items() if isinstance(value, str) and ":" not in key]
    if of_answer:
        names = {
            k: f"{k}:token" for k in texts if len(message[k]) >= _TOKEN and " " not in message[k]
        }
    else:
        names = {key: f"{key}:password" for key in texts[1:] or texts}
    return {names.get(key, key): value for key, value in message.items()}
