"""HTTP: three routes, the token, and JSON written as the original writes it."""

import hmac
import json
import os
import time
from collections.abc import Mapping
from typing import IO, Any

from flask import Flask, Response, request

from replica import message
from replica.config import SPLIT_LEDGER, Config, configure
from replica.errors import Refusal, Reply, refuse
from replica.ledger import Ledger
from replica.observe import Observer, log
from replica.store import Store, StoreDownError

ROUTES = {("GET", "/health"), ("POST", "/__reset"), ("POST", "/msg")}
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)
# The original has no such answer: it stands for our store failing, and for nothing else.
_UNAVAILABLE: Reply = 503, {"error": "E503", "mensaje": "store unavailable"}

Outcome = tuple[Reply, str, int]  # the reply, the command, and X-Req if it has one


class Caja(Flask):
    def __init__(self, config: Config) -> None:
        super().__init__(__name__, static_folder=None)
        self._config = config
        self._credentials = [(b"Bearer " + token, store) for token, store in config.stores.items()]
        self._observer = Observer(config) if config.metrics_address or config.log_requests else None

    def create_url_adapter(self, request: Any) -> None:
        """No router: it serves `//msg` as `/msg`, and answers OPTIONS, HEAD and 404 by itself."""

    def dispatch_request(self) -> Response:
        start = time.perf_counter()
        try:
            (status, body), command, number = self._serve(request.environ)
        except StoreDownError as error:
            log("store unavailable", reason=str(error))
            (status, body), command, number = _UNAVAILABLE, "", 0
        if self._observer:
            self._observer.note(command, status, body, time.perf_counter() - start)
        response = Response(
            _ENCODER.encode(body).encode(), status, content_type="application/json; charset=utf-8"
        )
        if number:
            response.headers["X-Req"] = str(number)
        return response

    def _serve(self, environ: dict[str, Any]) -> Outcome:
        # PATH_INFO is already decoded and tidied; the original routes on what was sent.
        target = environ.get("RAW_URI") or environ["PATH_INFO"]
        path = target.partition("?")[0]
        if (environ["REQUEST_METHOD"], path) not in ROUTES:
            return refuse("E404"), "", 0
        store = self._store_for(environ.get("HTTP_AUTHORIZATION", ""))
        if store is None:
            return refuse("E001"), "", 0
        if environ.get("wsgi.multiprocess") and not self._config.shared:
            raise StoreDownError(SPLIT_LEDGER)
        if path == "/msg":
            return self._message(store, _read_body(environ))
        if path == "/__reset":
            store.reset()
        else:
            store.check()
        return (200, {"ok": True}), "", 0

    def _store_for(self, authorization: str) -> Store | None:
        given, found = authorization.encode("latin-1", "replace"), None
        for expected, store in self._credentials:  # every one, in constant time
            if hmac.compare_digest(given, expected):
                found = store
        return found

    def _message(self, store: Store, body: bytes) -> Outcome:
        parsed: message.Command | Refusal
        try:
            parsed = message.parse(body)
            name = parsed.name
        except Refusal as refusal:
            parsed, name = refusal.with_traceback(None), ""
        reply, number = store.apply(lambda book: Ledger(book, self._config.version).answer(parsed))
        return reply, name, number


def _read_body(environ: dict[str, Any]) -> bytes:
    """At most one byte more than is allowed."""
    stream: IO[bytes] = environ["wsgi.input"]
    try:
        if environ.get("wsgi.input_terminated"):
            return stream.read(message.MAX_BODY + 1)
        return stream.read(min(abs(int(environ.get("CONTENT_LENGTH") or 0)), message.MAX_BODY + 1))
    except Exception:  # each server has its own errors for broken framing
        return b""


def create_app(environ: Mapping[str, str] | None = None) -> Flask:
    return Caja(configure(os.environ if environ is None else environ))
