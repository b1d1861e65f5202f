"""A server and a client that add nothing and mend nothing."""

import contextlib
import itertools
import os
import re
import socket
import socketserver
import threading

# Below those that the system hands out, and a block of its own for each xdist worker.
_FIRST_PORT = 12_000 + 300 * (int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 64)
_PORTS = itertools.cycle(range(_FIRST_PORT, _FIRST_PORT + 300))


def reply(body=b"ok", status=200, headers=()):
    lines = [
        f"HTTP/1.1 {status} X",
        *(f"{k}: {v}" for k, v in headers),
        f"Content-Length: {len(body)}",
    ]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + body


def target_of(request):
    return request.split(b" ")[1].decode("latin-1")


def read_request(stream):
    head = b""
    while (line := stream.readline()) not in (b"\r\n", b""):
        head += line
    if not head:
        return b""
    body = b""
    if length := re.search(rb"(?im)^content-length: *(\d+)", head):
        body = stream.read(int(length[1]))
    elif re.search(rb"(?im)^transfer-encoding: *chunked", head):
        while not body.endswith(b"0\r\n\r\n"):
            body += stream.readline()
    return head + b"\r\n" + body


class RawServer(socketserver.ThreadingTCPServer):
    """`respond(request)` gives bytes, pieces to send before closing, or None to close at once."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, respond, tls=None):
        self.requests, self.connections = [], 0
        server = self

        class Handler(socketserver.StreamRequestHandler):
            def handle(self):
                server.connections += 1
                with contextlib.suppress(OSError):
                    while request := read_request(self.rfile):
                        server.requests.append(request)
                        answer = respond(request)
                        for piece in [answer] if isinstance(answer, bytes) else answer or ():
                            self.wfile.write(piece)
                        if not isinstance(answer, bytes):
                            return

        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def free_port():
    """Return a port that stays free until its server binds it, whatever other tests start."""
    for port in itertools.islice(_PORTS, 300):
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError("no port is free")


def talk(url, data):
    """Send bytes, and return all that comes back."""
    with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])), 10) as client:
        client.sendall(data)
        return b"".join(iter(lambda: client.recv(65536), b""))


def is_up(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
