"""Tell which tool wrote a file from its content, and hand it to that tool's reader."""

import json
import re
from pathlib import Path
from typing import Any

from harness.importers import goreplay, govcr, har, hoverfly, jsonl, keploy, postman, unread, vcr
from harness.importers.source import Run, Source
from harness.model.errors import InputError
from harness.storage import yaml_data
from harness.storage.cassettes import IN_PROGRESS, parse
from harness.storage.files import as_utf8, read_bytes

_HAR = re.compile(rb'\s*\{[^\[]{0,2000}?"log"\s*:\s*\{', re.DOTALL)
_ROW = re.compile(rb"\s*(\{.*\})[ \t]*(?:[\r\n]|\Z)")
_COMMENTS = re.compile(rb"(?:\s*(?://|#).*\n)+")
_KEPLOY_MOCKS = re.compile(rb"(?m)^version: api\.keploy(?s:.*)^---\s+version: api\.keploy")
_BY_DOCUMENT = (postman, hoverfly, keploy, govcr, vcr)
_TOOLS = "vcrpy, VCR, go-vcr, Postman, Hoverfly, Keploy or GoReplay"
_DOCUMENT_KEYS = re.compile(rb'"(?:(?:http_)?interactions|pairs|item)"\s*:\s*\[')
_SIGNS_OF_OURS = (b"getpostman.com/json/collection/v2", b'"pairs"', b'"uri"', b"\n    uri: ")


def read_file(path: Path, source: Source) -> list[Run]:
    data, source.folder = read_bytes(path), path.parent
    if goreplay.START.match(data):
        return goreplay.read(data, source)
    try:
        data = as_utf8(data, path)
    except InputError as error:
        raise _named(data, source) or error from None
    return read(data, source)


def read(data: bytes, source: Source) -> list[Run]:
    try:
        return _read(data, source)
    except RecursionError:
        raise InputError(f"{source.name}: nested too deeply to be a recording.") from None


def _named(data: bytes, source: Source) -> InputError | None:
    refusal = unread.refusal(data)
    return InputError(f"{source.name}: {refusal}") if refusal else None


def _read(data: bytes, source: Source) -> list[Run]:
    if re.match(rb"\s*\Z", data):
        raise InputError(f"{source.name}: the file is empty. Export it again.")
    if _HAR.match(data) and re.search(rb'"entries"\s*:', data):
        return har.read(data, source)
    if _KEPLOY_MOCKS.search(data[:100_000]):
        raise keploy.refusal_of_mocks(source)
    comments = _COMMENTS.match(data)
    row = _ROW.match(data, comments.end() if comments else 0)
    is_alone = row is not None and not (comments or data[row.end() :].lstrip().startswith(b"{"))
    if row and not is_alone:
        return jsonl.read(data, source)
    try:
        if is_alone and not _DOCUMENT_KEYS.search(data):
            return jsonl.read(data, source)
        uncommented = data[comments.end() :] if comments else data
        document = _document(uncommented if uncommented.lstrip()[:1] == b"{" else data, source)
        is_mapping = type(document) is dict
        readers = [tool for tool in _BY_DOCUMENT if is_mapping and tool.is_one(document)]
        if not (readers or row):
            raise InputError(
                f"{source.name}, line 1: neither a HAR, a JSON Lines log (one object a line) nor a "
                f"file of {_TOOLS}. For vcrpy before 1.0, run `python -m vcr.migration`."
            )
    except InputError as error:
        is_of_ours = any(sign in data for sign in _SIGNS_OF_OURS)  # though it is broken
        raise (None if is_of_ours else _named(data, source)) or error from None
    runs: list[Run] = readers[0].read(document, source) if readers else jsonl.read(data, source)
    return runs


def _document(data: bytes, source: Source) -> Any:
    if data.lstrip()[:1] == b"[":
        try:
            return json.loads(data)
        except ValueError as error:
            raise InputError(f"{source.name}: broken JSON ({error}). Export it again.") from None
    if data.lstrip()[:1] == b"{" or data.startswith((IN_PROGRESS, b"```")):
        return parse(data, source.name)
    return yaml_data.load(data, source.name, foreign=True)
