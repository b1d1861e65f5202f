"""Call an ASGI app in this process as uvicorn would, with no socket in between."""

import asyncio
import contextlib
from typing import Any
from urllib.parse import unquote

from harness.formats.body_limit import BodyCollector
from harness.model.http import Answer, Request, has_body
from harness.transports.http1 import wire
from harness.transports.wsgi import HOST, ORIGIN

Message = dict[str, Any]
_VERSION = {"version": "3.0", "spec_version": "2.3"}


class AsgiSender:
    """Runs the app's start-up at once, and its event loop only during a request."""

    origin = ORIGIN

    def __init__(self, app: Any) -> None:
        self._app, self._state = app, dict[str, Any]()
        self._loop = asyncio.new_event_loop()
        self._events: asyncio.Queue[Message] = asyncio.Queue()
        self._replies: asyncio.Queue[Message] = asyncio.Queue()
        self._lifespan = self._loop.create_task(self._live())
        reply = self._loop.run_until_complete(self._tell("lifespan.startup"))
        if reply["type"].endswith("failed"):
            raise RuntimeError(f"its start-up failed: {reply.get('message', '')[-300:]}")

    async def _live(self) -> None:
        scope = {"type": "lifespan", "asgi": _VERSION, "state": self._state}
        with contextlib.suppress(Exception):  # an app need not know of lifespans
            await self._app(scope, self._events.get, self._replies.put)
        self._replies.put_nowait({"type": "ended"})

    async def _tell(self, event: str) -> Message:
        self._events.put_nowait({"type": event})
        return await self._replies.get()

    def close(self) -> None:
        if not self._lifespan.done():
            self._loop.run_until_complete(self._tell("lifespan.shutdown"))
        self._loop.close()

    def send(self, request: Request, timeout: float) -> Answer:
        try:
            return self._loop.run_until_complete(self._answer(request))
        except Exception:
            return Answer(500)  # as a server answers for an app that raises

    def _scope(self, request: Request) -> Message:
        framed = wire.read_head(wire.frame_request(request, HOST))
        assert framed
        name, _, port = HOST.partition(":")
        return {
            "type": "http",
            "asgi": _VERSION,
            "http_version": "1.1",
            "method": request.method,
            "scheme": "http",
            "root_path": "",
            "path": unquote(request.path),
            "raw_path": request.path.encode("latin-1"),
            "query_string": request.target.partition("?")[2].encode("latin-1"),
            "headers": [(k.lower().encode(), v.encode("latin-1")) for k, v in framed.headers],
            "client": (name, 50_000),
            "server": (name, int(port)),
            "state": dict(self._state),
        }

    async def _answer(self, request: Request) -> Answer:
        unread = [{"type": "http.request", "body": request.body}]
        head, collector, over = dict[str, Any](), BodyCollector(request.intake), asyncio.Event()

        async def receive() -> Message:
            if unread:
                return unread.pop()
            await over.wait()
            return {"type": "http.disconnect"}

        async def send(message: Message) -> None:
            if message["type"] == "http.response.start":
                head.update(message)
            elif message["type"] == "http.response.body":
                collector.add(message.get("body", b""))
                if collector.has_enough:
                    raise ConnectionResetError
                if not message.get("more_body"):
                    over.set()

        try:
            await self._app(self._scope(request), receive, send)
        except Exception:
            if not (over.is_set() or collector.has_enough):  # frameworks answer 500, and then raise
                raise
        headers = tuple((k.decode(), v.decode("latin-1")) for k, v in head.get("headers", ()))
        body = collector.body() if has_body(request.method, head["status"]) else b""
        return Answer(head["status"], headers, body)
