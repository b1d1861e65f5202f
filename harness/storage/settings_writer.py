"""Add to a harness.toml, and leave all that the user wrote as it is."""

import os
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import tomlkit

from harness.model.errors import InputError
from harness.model.rules import Rule
from harness.model.visible import printable
from harness.storage.files import display, read_utf8, write_whole
from harness.storage.schema import FORMAT
from harness.storage.settings import FILE, PATH_KEYS, SettingsFinder, merge

_LINE = 90  # characters of a list that stay on one line


def _document(path: Path) -> tomlkit.TOMLDocument:
    return tomlkit.parse(read_utf8(path).decode() if path.exists() else f"format = {FORMAT}\n")


def _save(path: Path, document: tomlkit.TOMLDocument) -> None:
    if "format" in document:
        document["format"] = FORMAT
    text = tomlkit.dumps(document)
    try:
        tomllib.loads(text)
    except ValueError:
        raise InputError(
            f"{display(path)}: cannot add to an inline table of rules. Write them as [noise.name]."
        ) from None
    write_whole(path, text)


def add_settings(path: Path, values: Mapping[str, Any]) -> None:
    document = _document(path)
    for key, value in values.items():
        document.setdefault(key, value)
    _save(path, document)


def set_setting(path: Path, key: str, value: Any) -> None:
    """Give a key this value. A table keeps the entries that it has."""
    document = _document(path)
    if isinstance(value, dict) and key in document:
        table: Any = document[key]
        table.update(value)
    else:
        document[key] = value
    _save(path, document)


def write_copy(folder: Path, table: Mapping[str, Any], env: Mapping[str, str]) -> None:
    """Write another folder's settings into this one, unless it has its own."""
    # A specification cites the cassettes of the folder that it came from.
    copy = {"format": FORMAT} | {key: value for key, value in table.items() if key != "spec"}
    copy |= {key: os.path.relpath(str(copy[key]), folder) for key in PATH_KEYS if key in copy}
    copy |= (
        {"proto": [os.path.relpath(x, folder) for x in table["proto"]]} if "proto" in table else {}
    )
    if not (folder / FILE).exists():
        write_whole(folder / FILE, tomlkit.dumps(merge(copy, {"env": dict(env)}) if env else copy))


def carry_over(source: Path, folder: Path, env: Mapping[str, str] | None = None) -> None:
    """Give a new folder the settings of `source` that it would not inherit anyway."""
    finder = SettingsFinder()
    inherited = finder.files(folder)
    missing = tuple(file for file in finder.files(source) if file not in inherited)
    if missing or env:
        write_copy(folder, finder.merged(missing), env or {})


def _written(value: Any) -> Any:
    if isinstance(value, tuple) and isinstance(value[0], tuple):
        pairs = tomlkit.inline_table()
        pairs.update(value)
        return pairs
    if isinstance(value, tuple):
        items = tomlkit.array()
        items.extend(value)
        return items.multiline(len(str(value)) > _LINE)
    if isinstance(value, str) and ("\\" in value or '"' in value) and "'" not in value:
        return tomlkit.string(value, literal=value.isprintable())
    return value


def _keys_set(holder: Any) -> Iterator[tuple[str, Any]]:
    """Yield the keys of a rule and of its options that do not have their default."""
    for field in fields(holder):
        if is_dataclass(value := getattr(holder, field.name)):
            yield from _keys_set(value)
        elif value != field.default:
            yield field.name, value


def add_rules(path: Path, rules: Mapping[Rule, str], without: Iterable[Rule] = ()) -> None:
    """Add rules, each under the comment that says why, and remove those in `without`."""
    document = _document(path)
    for rule in without:
        tables: Any = document[rule.kind]
        del tables[rule.name]
    for rule, why in rules.items():
        table = tomlkit.table()
        table.add(tomlkit.comment(printable(why)))
        for key, value in list(_keys_set(rule))[2:]:  # the kind and the name are in the header
            table[key] = _written(value)
        document.setdefault(rule.kind, tomlkit.table(is_super_table=True))[rule.name] = table
    _save(path, document)
