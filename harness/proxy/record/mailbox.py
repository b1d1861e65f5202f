"""Let a person read the oracle's mail while recording, without putting its secrets into a log."""

import json
import sys
import tempfile
from collections.abc import Callable
from itertools import count
from pathlib import Path

from harness.effects import mail_message
from harness.formats.addresses import Swap
from harness.model.cassette import MAIL, Exchange
from harness.storage.files import write_whole


class Mailbox:
    """Keeps each mail as a text file, which only this user can read, until it is closed."""

    def __init__(self, say: Callable[[str], object]) -> None:
        self._say, self._numbers = say, count(1)
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self.links: Swap | None = None  # leads a mail's links through the recorder

    def show(self, call: Exchange) -> None:
        if call.request.method != MAIL:
            return
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="oracle-mail-")
        text = mail_message.as_text(call.request)
        text = self.links.text(text) if self.links else text
        path = Path(self._folder.name, f"{next(self._numbers)}.txt")
        write_whole(path, text)
        failure = f" {call.answer.reason}." if call.answer.status >= 400 else ""
        self._say(f"Mail to {json.loads(call.request.body)['to']}.{failure} Read it in {path}")
        if sys.stdout.isatty():
            self._say(text)

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()
