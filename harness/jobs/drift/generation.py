"""Save the oracle's new answers as a new generation of cassettes, beside the frozen one."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os.path import commonpath
from pathlib import Path
from typing import Any

from harness.compare.answer_parts import UNCOMPARED
from harness.compare.rule_kind import Stage, kind_of
from harness.engine.step import Step
from harness.jobs.drift.checker import DriftResult
from harness.model.cassette import Cassette, Exchange
from harness.model.errors import InputError
from harness.model.http import header
from harness.model.results import Result
from harness.storage import cassettes
from harness.storage.entries import Entry
from harness.storage.files import append, display, read_utf8, write_whole
from harness.storage.folder_secrets import live_cassette
from harness.storage.settings import SettingsFinder
from harness.storage.settings_writer import carry_over, write_copy

FORMAT = 1
_PROGRESS = ".drift-progress.jsonl"


class Generation:
    def __init__(self, folder: Path, given: Sequence[Path], entries: Sequence[Entry]) -> None:
        self.folder = Path(os.path.abspath(folder))
        folders = [os.path.abspath(path if path.is_dir() else path.parent) for path in given]
        self._base = Path(commonpath(folders))
        self._entries = entries
        new, frozen = self.folder.resolve(), self._base.resolve()
        if new.is_relative_to(frozen) or frozen.is_relative_to(new):
            raise InputError(
                f"--save {display(folder)} overlaps the frozen "
                f"{display(self._base)}. Choose a folder beside it."
            )
        self._progress = self.folder / _PROGRESS
        if not self._progress.exists() and any(self.path_of(entry).exists() for entry in entries):
            raise InputError(
                f"{display(folder)} already holds a whole generation. Choose a new folder."
            )

    def path_of(self, entry: Entry) -> Path:
        return self.folder / entry.path.relative_to(self._base)

    def resumed(self) -> dict[str, Result]:
        """Return the results of an earlier, interrupted run, by cassette."""
        done: dict[str, Result] = {}
        for line in read_utf8(self._progress).splitlines() if self._progress.exists() else ():
            try:
                record = json.loads(line)
            except ValueError:
                continue  # cut off by the interruption, so that cassette is asked again
            if not isinstance(record, dict) or record.get("format") != FORMAT:
                raise InputError(
                    f"{display(self._progress)}: its format is unknown here. Choose a new folder."
                )
            if "file" in record and (self.folder / record["file"]).exists():
                done[record["file"]] = record["result"]
        files = {e.cassette.name: str(e.path.relative_to(self._base)) for e in self._entries}
        return {name: done[file] for name, file in files.items() if file in done}

    def _log(self, **record: Any) -> None:
        append(self._progress, b"\n" + json.dumps({"format": FORMAT, **record}).encode())

    def begin(self, env: Mapping[str, str]) -> None:
        """Write the settings, so that the new folder means the same wherever it lies."""
        self._log()
        carry_over(self._base, self.folder, env)
        finder = SettingsFinder()
        own = {file for entry in self._entries for file in finder.files(entry.path.parent)}
        for file in own - set(finder.files(self._base)):
            folder = self.folder / file.parent.relative_to(self._base)
            write_copy(folder, finder.merged((file,)), env)

    def add(self, reading: DriftResult) -> None:
        entry, path = reading.entry, self.path_of(reading.entry)
        if not reading.result["mismatches"]:
            write_whole(path, entry.path.read_bytes())
        elif any(x.watched or x.state or x.watched_state for x in entry.cassette.exchanges):
            raise InputError(
                f"{entry.cassette.name} has changed, and holds calls or state. Record it again "
                "with `harness record`, which reaches the real providers."
            )
        else:
            cassettes.save(path, _renewed(reading))
        self._log(file=str(path.relative_to(self.folder)), result=reading.result)

    def finish(self) -> None:
        self._progress.unlink(missing_ok=True)


def _renewed(reading: DriftResult) -> Cassette:
    """Replace only the answers that changed, so that a diff shows the change and no noise."""
    old, judge, origin = reading.entry.cassette, reading.run.judge, reading.run.origin
    sent = [step.as_sent(origin) for step in reading.steps]
    issued = {name for exchange in old.exchanges for name in exchange.issued}
    given = {name: value for name, value in judge.secrets.items() if name not in issued}
    live = live_cassette(sent, reading.entry.settings, given, old.about, "harness drift")
    timed = any(k.affects_requests and k.stage is Stage.VALUES for k in map(kind_of, judge.rules))
    if timed or judge.links or issued or any(exchange.issued for exchange in live.exchanges):
        return live  # its ids and times are new throughout
    pairs = zip(reading.steps, live.exchanges, strict=True)
    exchanges = tuple(_with_new_answer(step, new, origin) for step, new in pairs)
    return replace(old, exchanges=exchanges, source={**old.source, "changes": "harness drift"})


def _with_new_answer(step: Step, new: Exchange, origin: str) -> Exchange:
    was = step.exchange
    if step.divergence is None:
        return was
    held = {name.lower() for name, _ in was.answer.headers}
    expected, actual = step.divergence.oracle.parts, step.divergence.replica.parts
    headers = []
    for name, value in new.answer.headers:
        key = name.lower()
        unchanged = key in UNCOMPARED or expected.get(key) == actual.get(key)
        if key in held and unchanged and header(new.answer.headers, key) == value:
            headers.append((name, header(was.answer.headers, key)))
        elif key in held or was.complete or key == "content-encoding":
            headers.append((name, value))
    if b"${" in new.answer.body or "${" in str(headers):
        was = replace(was, secrets=tuple(sorted({*was.secrets, *new.secrets})))
    if origin.partition("://")[2] in f"{headers}{new.answer.body!r}":  # it mentions itself
        was = replace(was, origin=origin)
    return replace(was, answer=replace(new.answer, headers=tuple(headers)), fidelity=new.fidelity)
