"""Serve the streams of one HTTP/2 connection, each in a thread, through a proxy's handler."""

import contextlib
import socket
import threading
from dataclasses import replace

from h2.errors import ErrorCodes

from harness.model.errors import ServiceError
from harness.model.http import MAX_BODY, Answer, Headers, Request, has_body, header, without
from harness.transports.http1 import wire
from harness.transports.http1.server import IDLE, Client, Proxy, own_answer
from harness.transports.http2 import headers
from harness.transports.http2.session import Session, Stream


class Http2Client(Client):
    """Writes one stream's answer."""

    def __init__(self, sock: socket.socket, stream: Stream, request: Request, address: str) -> None:
        by_name = {name.lower(): value for name, value in request.headers}
        line = wire.FirstLine("2", request.method, request.target)
        super().__init__(sock, wire.Head("", request.headers, by_name, b""), line, address)
        self.stream, self.is_finished = stream, False

    def send(self, answer: Answer) -> None:
        body = answer.body if has_body(self._line.method, answer.status) else b""
        self.begin(answer, len(body) if header(answer.headers, "content-length") else None)
        self.end(body, answer.headers)

    def send_interim(self, head: Answer) -> None:
        self.stream.send_headers(((":status", str(head.status)), *headers.to_send(head.headers)))

    def begin(self, head: Answer, length: int | None) -> None:
        own = headers.to_send(head.headers)
        if has_body(self._line.method, head.status):
            own = without(own, "content-length") + (("content-length", str(length)),) * (
                length is not None
            )
        self.stream.send_headers(((":status", str(head.status)), *own))

    def write(self, piece: bytes) -> None:
        self.has_left |= bool(piece) and not self.stream.write(piece, IDLE)

    def end(self, piece: bytes, trailers: Headers) -> None:
        own, self.is_finished = headers.trailers_in(trailers), True
        self.stream.write(piece, IDLE, end=not own)
        if own:
            self.stream.send_headers(own, end=True)

    def check(self) -> None:
        self.has_left |= bool(self.stream.broken)

    def body(self) -> bytes | None:
        """Return the request's whole body, or None if it is over the limit."""
        content = bytearray()
        while not self.stream.ended and len(content) <= MAX_BODY:
            content += self.stream.read(IDLE)
        return bytes(content) if len(content) <= MAX_BODY else None


def serve(proxy: Proxy, sock: socket.socket, first: bytes, address: str) -> None:
    def on_request(stream: Stream) -> None:
        proxy.busy.add(stream)
        threading.Thread(target=answer, args=(stream,), daemon=True).start()

    def answer(stream: Stream) -> None:
        request = headers.request_of(stream.head or ())
        client = Http2Client(sock, stream, request, address)
        try:
            with contextlib.suppress(ServiceError, ConnectionAbortedError):  # the client has left
                _handle(proxy, request, client)
        finally:
            stream.close(ErrorCodes.NO_ERROR if client.is_finished else ErrorCodes.INTERNAL_ERROR)
            proxy.busy.discard(stream)

    Session(sock, on_request).run(first)


def _handle(proxy: Proxy, request: Request, client: Http2Client) -> None:
    media_type = header(request.headers, "content-type").partition("+")[0].partition(";")[0]
    if flaw := request.flaw():
        client.send(own_answer(400, flaw))
    elif media_type == "application/grpc" and proxy.grpc_handler:
        proxy.grpc_handler(request, client)
    elif (body := client.body()) is None:
        client.send(own_answer(413, f"the request is over the limit of {MAX_BODY >> 20} MB"))
    else:
        trailers = headers.as_trailers(client.stream.trailers)
        proxy.handler(replace(request, headers=request.headers + trailers, body=body), client)
