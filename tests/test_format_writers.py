"""A format with length prefixes stays well formed when a secret is hidden and filled in again."""

import pytest

from harness.formats import editing, media
from harness.formats.field import Field, Format, Kind, group
from harness.model.settings import Settings
from harness.secrets.placeholders import fill_request
from harness.secrets.redactor import Redactor
from tests.support.project import exchange


class Counted(Format):
    """Reads `5:hello` as one field called `token`."""

    name, media_types = "counted", ("x-counted",)

    def read(self, text):
        length, _, value = text.partition(":")
        token = Field(Kind.TEXT, text, len(length) + 1, len(text), "token")
        return group(text, [token]) if length == str(len(value)) else None

    def write(self, text, replacements):
        edits = [editing.Edit(span.start, span.end, new) for span, new in replacements]
        value = editing.splice(text, edits).partition(":")[2]
        return f"{len(value)}:{value}"


@pytest.fixture
def redacted(monkeypatch):
    """Return a function that redacts a request whose body is a token in that format."""
    monkeypatch.setitem(media.FORMATS.all, "counted", Counted())
    caches = media.has_writers, media.media_of_body
    for each in caches:
        each.cache_clear()
    sent = exchange("POST /", body=b"12:a1b2c3d4e5f6", sent=[("Content-Type", "text/x-counted")])
    redactor = Redactor(Settings())
    redactor.adopt({"TOKEN": "a1b2c3d4e5f6"})
    yield lambda: redactor.redact(sent, set())
    for each in caches:
        each.cache_clear()


def test_the_prefix_follows_the_placeholder_and_then_the_value(redacted):
    kept = redacted()
    assert kept.request.body == b"8:${TOKEN}"
    assert fill_request(kept.request, kept, {"TOKEN": "other"}).body == b"5:other"


def test_a_writer_that_drops_an_edit_leaks_no_secret(redacted, monkeypatch):
    monkeypatch.setattr(Counted, "write", lambda self, text, replacements: text)
    assert redacted().request.body == b"12:${TOKEN}"
