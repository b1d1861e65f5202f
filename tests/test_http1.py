"""The reader of HTTP/1.1, the swapping of addresses, and bodies that are not kept whole."""

import contextlib
import gzip

import pytest

from harness.formats.addresses import Swap, with_own_domain
from harness.formats.body_limit import BodyCollector, body_limit_for, whole_items
from harness.formats.coding import pack, unpack
from harness.model.http import Answer, Request
from harness.transports.http1 import wire
from tests.support.project import exchange
from tests.support.seeded import given, st

SWAP = Swap("https://old.test", "http://127.0.0.1:8080")


@given(st.lists(st.binary(min_size=1, max_size=30), max_size=5), st.integers(1, 9))
def test_chunks_read_alike_however_they_arrive(pieces, size):
    trailers = (("Trailer.Sum", "1"),)
    data = b"".join(map(wire.chunk, pieces)) + wire.last_chunk(trailers)
    body = wire.Chunked()
    content = b"".join(body.feed(data[at : at + size]) for at in range(0, len(data), size))
    assert (content, body.ended, body.trailers) == (b"".join(pieces), True, trailers)


@given(
    st.lists(
        st.sampled_from(
            [b"\r", b"\n", b":", b" ", b"1", b"-", b"\xb2", b"Content-Length", b"HTTP/1.1 200"]
        )
    ).map(b"".join)
)
def test_any_bytes_are_read_or_refused(data):
    with contextlib.suppress(wire.WireError):
        head = wire.read_head(data + b"\r\n\r\n")
        assert head is None or not any("\n" in name + value for name, value in head.headers)
        assert head is None or len(wire.body_after(head).feed(head.rest)) <= len(head.rest)
    with contextlib.suppress(wire.WireError):
        assert len(wire.Chunked().feed(data)) <= len(data)


@pytest.mark.parametrize(
    ("text", "swapped"),
    [
        ("<https://old.test/a>", "<http://127.0.0.1:8080/a>"),
        ("http://old.test", "http://127.0.0.1:8080"),
        ('"https:\\/\\/old.test\\/a"', '"http:\\/\\/127.0.0.1:8080\\/a"'),
        ("?next=https%3A%2F%2Fold.test%2F", "?next=http%3A%2F%2F127.0.0.1%3A8080%2F"),
        ("src=//old.test/a wss://old.test/", "src=//127.0.0.1:8080/a ws://127.0.0.1:8080/"),
        *((same, same) for same in ("me@old.test", "old.test", "https://old.test.evil/")),
        *((same, same) for same in ("https://old.test:81/", "ftp://old.test", "https://old.tests")),
    ],
)
def test_only_urls_of_the_one_origin_are_swapped(text, swapped):
    assert SWAP.text(text) == swapped


def test_a_message_is_swapped_through_its_compression_but_never_in_a_file():
    headers = (("Content-Encoding", "gzip"), ("Set-Cookie", "a=1; Domain=.old.test; Path=/"))
    swapped = SWAP.message(Answer(200, headers, gzip.compress(b"https://old.test/")))
    assert gzip.decompress(swapped.body) == b"http://127.0.0.1:8080/"
    assert swapped.headers[1] == ("Set-Cookie", "a=1; Path=/")
    for same in (
        Request("PUT", "/", (), b"\0https://old.test/"),
        Answer(206, (("Content-Range", "bytes 0-16/99"),), b"https://old.test/"),
        Answer(200, (("Set-Cookie", "a=1; Domain=other.test"),)),
    ):
        assert SWAP.message(same) == same


@pytest.mark.parametrize(("domain", "due"), [("new.test", "new.test"), ("test", "old.test")])
def test_a_replica_may_name_only_its_own_host_as_a_cookie_s_domain(domain, due):
    like, new = f"a=1; Domain={domain}", "http://new.test:1"
    moved = with_own_domain("a=1; Domain=old.test", "http://old.test", like=like, new=new)
    assert moved == f"a=1; Domain={due}"


def test_a_stream_is_measured_in_events_so_that_noise_may_change_its_length():
    headers = [("Content-Type", "text/event-stream")]
    cut = whole_items(Answer(200, tuple(headers), b"data: 1\n\ndata: 2\n\nda"))
    collector = BodyCollector(body_limit_for(exchange(answer=cut, headers=headers, fidelity="cut")))
    for byte in b"data: 100\n\ndata: 200\n\ndata: 300\n\n":
        collector.add(bytes([byte]))
    assert collector.body() == b"data: 100\n\ndata: 200\n\n"


def test_zstd_may_have_several_frames_but_no_broken_one():
    frames = pack(b"ab", "zstd") + pack(b"cd", "zstd")
    assert (unpack(frames, "zstd"), unpack(frames[:-1], "zstd")) == (b"abcd", None)
