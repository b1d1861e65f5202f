"""Read a Redis database's keys as rows, and save and restore them. It never uses KEYS."""

import base64
import contextlib
import json
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

import redis

from harness.effects import rows
from harness.effects.rows import Row, Snapshot, Table
from harness.model.effect import EffectContext
from harness.model.errors import InputError
from harness.storage.message_parts import text_or_binary

_BATCH, _MOST = 1000, 200_000  # keys
_TIMEOUT = 10  # seconds
_SLACK = 2  # seconds by which an expiry may move without being a change
_COLUMNS = ("key", "type", "value", "expires_in")
_READ = {
    "string": ("GET",),
    "list": ("LRANGE", 0, -1),
    "set": ("SMEMBERS",),
    "hash": ("HGETALL",),
    "zset": ("ZRANGE", 0, -1, "WITHSCORES"),
    "stream": ("XRANGE", "-", "+"),
}
_BAD_URL = "`redis` must look like redis://host:port/0."
_KEYS = "keys"
_CELERY_BODY = '"body_encoding": "base64"'


@dataclass(frozen=True)
class _Key:
    """Holds a key as it was when it last changed."""

    kind: str
    reply: Any
    left: float | None  # seconds until it expires
    end: float | None  # by our clock
    row: Row

    def has_expiry(self, left: float | None, now: float) -> bool:
        """Tell whether the expiry is the one that it had, or has been renewed to the same."""
        if left is None or self.left is None or self.end is None:
            return left == self.left
        return min(abs(now + left - self.end), abs(left - self.left)) <= _SLACK


def _text(data: bytes) -> str | bytes:
    text = text_or_binary(data)
    return _with_readable_body(text) if isinstance(text, str) and _CELERY_BODY in text else text


def _with_readable_body(message: str) -> str:
    """Decode the base64 in which Celery wraps a task's arguments."""
    try:
        body = json.loads(message)["body"]
        return message.replace(f'"{body}"', json.dumps(base64.b64decode(body).decode()), 1)
    except (ValueError, LookupError, TypeError):
        return message


def _pairs(flat: list[bytes]) -> list[tuple[bytes, bytes]]:
    return list(zip(flat[::2], flat[1::2], strict=True))


def _members(flat: list[bytes]) -> dict[str, object]:
    return {name.decode(errors="surrogateescape"): _text(value) for name, value in _pairs(flat)}


def _value(kind: str, reply: Any) -> object:
    match kind:
        case "string":
            return _text(reply)
        case "list" | "set":
            return list(map(_text, reply))
        case "hash":
            return _members(reply)
        case "zset":
            return [{"member": _text(x), "score": float(score)} for x, score in _pairs(reply)]
        case "stream":  # an entry's id is mostly the time of its adding
            return [{"id": x.decode().split("-"), "fields": _members(flat)} for x, flat in reply]
    return reply


def _in_order(kind: str, reply: Any) -> Any:
    if kind == "hash":
        return [each for pair in sorted(_pairs(reply)) for each in pair]
    return sorted(reply) if kind == "set" else reply


class RedisStore:
    def __init__(self, url: str, patterns: Sequence[str], context: EffectContext) -> None:
        self._patterns, self._context = patterns, context
        self._known: dict[bytes, _Key] = {}
        try:
            timeouts = {"socket_timeout": _TIMEOUT, "socket_connect_timeout": _TIMEOUT}
            self._pool = redis.ConnectionPool.from_url(url, protocol=2, **timeouts)
            self._pool.connection_class(**self._pool.connection_kwargs)  # which checks the options
        except (ValueError, TypeError):  # its message may quote the password
            raise InputError(_BAD_URL) from None
        # The library would take any other path for database 0.
        if not url.startswith("unix:") and urlsplit(url).path.strip("/0123456789"):
            raise InputError(_BAD_URL)

    @contextlib.contextmanager
    def _connected(self) -> Iterator[Any]:
        client: Any = redis.Redis(connection_pool=self._pool)
        client.response_callbacks = {}  # replies as the server gives them, whatever the release
        try:
            yield client
        except redis.RedisError as error:
            raise InputError(
                f"cannot use the {self._context.side}'s Redis ({str(error).rstrip('.')}). "
                "Start it, or check `redis`."
            ) from None
        finally:
            self._pool.disconnect()

    def _scan(self, client: Any, patterns: Sequence[str] = ("*",)) -> list[bytes]:
        found: set[bytes] = set()
        for pattern in patterns:
            cursor = b""
            while cursor != b"0":
                command = "SCAN", cursor or 0, "MATCH", pattern, "COUNT", _BATCH
                cursor, keys = client.execute_command(*command)
                found.update(keys)
                if len(found) > _MOST:
                    raise InputError(f"it has over {_MOST:,} keys. Choose some with `keys`.")
        return sorted(found)

    def _read(
        self, client: Any, keys: list[bytes]
    ) -> Iterator[tuple[bytes, str, Any, float | None]]:
        """Yield each key that is still there, with its type, its value and its seconds left."""
        kinds = [each.decode() for each in _replies(client, [("TYPE", key) for key in keys])]
        readers = (_READ.get(kind, ("DUMP",)) for kind in kinds)
        commands = [(name, key, *rest) for key, (name, *rest) in zip(keys, readers, strict=True)]
        replies, lefts = _replies(client, commands), _replies(client, [("PTTL", k) for k in keys])
        for key, kind, reply, left in zip(keys, kinds, replies, lefts, strict=True):
            if left != -2 and reply is not None and kind != "none":
                yield key, kind, _in_order(kind, reply), None if left < 0 else left / 1000

    def collect(self) -> Snapshot:
        with self._connected() as client:
            keys, now = self._scan(client, self._patterns), time.time()
            # A key that has run out was deleted by no step.
            known = {k: old for k, old in self._known.items() if old.end and old.end <= now + 0.1}
            for key, kind, reply, left in self._read(client, keys):
                old = self._known.get(key)
                end = None if left is None else now + left
                if old and (old.kind, old.reply) == (kind, reply) and old.has_expiry(left, now):
                    known[key] = replace(old, end=end) if end else old
                else:
                    shown = _text(key), kind, _value(kind, reply), left and round(left)
                    known[key] = _Key(kind, reply, left, end, tuple(map(rows.as_json, shown)))
        self._known = known
        table = Table(_COLUMNS, ("key",), Counter(each.row for each in known.values()))
        return Snapshot({self._context.name: table})

    def place(self) -> str:
        with self._connected() as client:
            client.execute_command("PING")
        given = self._pool.connection_kwargs
        host = given.get("host", "localhost").replace("localhost", "127.0.0.1")
        server = given.get("path") or f"{host}:{given.get('port', 6379)}"
        return f"Redis at {server}, database {given.get('db', 0)}"

    def _dumps(self, client: Any) -> dict[str, tuple[str, int]]:
        """Return each key's serialised value and its milliseconds left, in hexadecimal."""
        keys = self._scan(client)
        dumps, lefts = (
            _replies(client, [(name, key) for key in keys]) for name in ("DUMP", "PTTL")
        )
        found = zip(keys, dumps, lefts, strict=True)
        return {key.hex(): (dump.hex(), max(left, 0)) for key, dump, left in found if dump}

    def save(self) -> Iterator[tuple[str, bytes]]:
        with self._connected() as client:
            yield _KEYS, json.dumps(self._dumps(client)).encode()

    def restore(self, saved: Mapping[str, bytes]) -> None:
        """Put back each key that differs. One that expires gets the time that it had left."""
        wanted = json.loads(saved[_KEYS])
        with self._connected() as client:
            now = self._dumps(client)
            commands: list[tuple[Any, ...]] = [
                ("DEL", bytes.fromhex(k)) for k in now.keys() - wanted
            ]
            commands += [
                ("RESTORE", bytes.fromhex(key), left, bytes.fromhex(dump), "REPLACE")
                for key, (dump, left) in wanted.items()
                if now.get(key) != (dump, left)
            ]
            _replies(client, commands)


def _replies(client: Any, commands: Sequence[tuple[Any, ...]]) -> list[Any]:
    replies = []
    for start in range(0, len(commands), _BATCH):
        pipeline = client.pipeline(transaction=False)
        for command in commands[start : start + _BATCH]:
            pipeline.execute_command(*command)
        replies += pipeline.execute()
    return replies
