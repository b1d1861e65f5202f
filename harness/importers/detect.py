"""Telling a file's format by its content."""

import re

from harness.importers import har, jsonl, vcr
from harness.importers.source import Run, Source
from harness.model.errors import InputError
from harness.model.stepwise import finish
from harness.store.cassettes import parsing

_HAR = re.compile(rb'\s*\{[^\[]{0,2000}?"log"\s*:\s*\{', re.DOTALL)
_CASSETTE = re.compile(rb'"(?:http_)?interactions"\s*:\s*\[')
_ROW = re.compile(rb"\s*\{.*\}[ \t]*(?:[\r\n]|\Z)")


def read(data: bytes, source: Source) -> list[Run]:
    try:
        return _read(data, source)
    except RecursionError:
        raise InputError(f"{source.name}: nested too deeply to be a recording.") from None


def _read(data: bytes, source: Source) -> list[Run]:
    if re.match(rb"\s*\Z", data):
        raise InputError(f"{source.name}: the file is empty. Export it again.")
    if _HAR.match(data) and re.search(rb'"entries"\s*:', data):
        return har.read(data, source)
    if re.match(rb'\s*\{\s*"', data) and not _CASSETTE.search(data):
        if not _ROW.match(data):
            raise InputError(
                f"{source.name}, line 1: neither a HAR, a cassette "
                "nor one whole JSON object a line. "
                "Export it again; docs/recording.md has the formats."
            )
        return jsonl.read(data, source)
    if _ROW.match(data) and re.search(rb"\}\s*\n\s*\{", data) and not _CASSETTE.search(data[:200]):
        return jsonl.read(data, source)
    return vcr.read(finish(parsing(data, source.name)), source)
