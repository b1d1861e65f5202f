"""Transmission's RPC: a download manager, in C. It contacts no peer."""

import base64
import hashlib

from benchmarks.census.subject import PASSWORD, Plant, Subject, Visitor

SCRIPT = """
    echo '{"utp-enabled": false, "bind-address-ipv6": "::1"}' > $DATA/settings.json
    exec transmission-daemon -f -g $DATA -w /var/empty -r 127.0.0.1 -p $PORT -i 127.0.0.1 \\
        --no-dht --no-lpd --no-portmap --paused -t -u ila -v $PASSWORD
"""
FIELDS = ["id", "name", "hashString", "addedDate", "totalSize", "labels"]


def torrent(name: bytes) -> str:
    info = b"d6:lengthi3e4:name%d:%b12:piece lengthi16384e" % (len(name), name)
    info += b"6:pieces20:%be" % hashlib.sha1(b"tea").digest()
    return base64.b64encode(b"d4:info%be" % info).decode()


def client(ask: Visitor) -> None:
    def call(method, **arguments):
        return ask("POST /transmission/rpc", json={"method": method, "arguments": arguments})

    ask("POST /transmission/rpc", 401)
    ask.auth = "ila", PASSWORD
    session = ask("POST /transmission/rpc", 409).headers["X-Transmission-Session-Id"]
    ask.headers["X-Transmission-Session-Id"] = ask.secret(session)
    call("session-get", fields=["version", "session-id", "speed-limit-down"])
    call("session-set", **{"speed-limit-down": 50})
    for name in (b"green", b"black", b"green"):
        call("torrent-add", metainfo=torrent(name), paused=True)
    call("torrent-set", ids=[1], labels=["tea"])
    call("torrent-get", fields=FIELDS)
    call("session-stats")
    call("torrent-remove", ids=[2])
    call("no-such-method")


PLANTS = (
    Plant("POST", r'"addedDate":1\d\d', '"addedDate":150'),
    Plant("POST", '"totalSize":3', '"totalSize":4'),
    Plant("POST", '"torrentCount":2', '"torrentCount":1'),
)
SUBJECT = Subject("transmission", "apt", ("transmission-daemon",), SCRIPT, client, PLANTS)
