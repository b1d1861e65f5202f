"""Find and merge settings: pyproject.toml, each harness.toml downwards, then flags."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from harness.model.errors import InputError
from harness.model.http import from_wire, to_wire
from harness.model.reset import Reset
from harness.model.settings import Refusal, Settings, Side, Tls
from harness.secrets.placeholders import expand, values_in
from harness.storage import secrets_file
from harness.storage.effect_tables import build_provider, build_state, implied_rules
from harness.storage.files import display, read_utf8
from harness.storage.rule_tables import build_rule, rule_kinds
from harness.storage.schema import KEYS, REPLICA_KEYS, TLS_KEYS, check_settings

FILE = "harness.toml"
PATH_KEYS = ("hooks", "spec", "openapi", "secrets_file", *TLS_KEYS)
Table = dict[str, Any]


def read_toml(path: Path) -> Table:
    try:
        return tomllib.loads(read_utf8(path).decode())
    except (ValueError, RecursionError) as error:
        reason = "nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"{display(path)}: broken TOML: {reason}. Mend it there.") from None


def replica_flags(replica: str | None, command: str | None, env: list[str] | None = None) -> Table:
    flags: Table = {}
    if replica is not None:
        flags["url" if "://" in replica else "app"] = replica
    if command is not None:
        flags["command"] = command
    if env:
        if not all("=" in pair for pair in env):
            raise InputError("an environment variable is given as NAME=VALUE.")
        flags["env"] = dict(pair.split("=", 1) for pair in env)
    return flags


def fallback_flags(url: str | None, command: str | None) -> Table:
    given = {key: value for key, value in (("url", url), ("command", command)) if value is not None}
    return {"fallback": given} if given else {}


def _side(table: Table) -> Side:
    prefix = table.get("prefix", {})
    pairs = prefix.items() if isinstance(prefix, dict) else [("", prefix)]
    keys: Table = {**table, "prefix": {old.rstrip("/"): new.rstrip("/") for old, new in pairs}}
    return Side(**keys)


def variables_of(settings: Settings) -> dict[str, str]:
    """Return the environment, with the settings' defaults for the variables that it lacks."""
    exported = {name: value for name, value in os.environ.items() if value}
    return {**settings.variables, **settings.stored_secrets, **exported}


def filled(text: str, variables: Mapping[str, str]) -> str:
    """Return a setting as wire text, with each `${VARIABLE}` filled in."""
    return expand(to_wire(text), values_in(text, variables))


def merge(base: Table, over: Table) -> Table:
    return base | {
        key: merge(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in over.items()
    }


class SettingsFinder:
    """Finds each folder's settings. Folders with the same files share one object."""

    def __init__(self, flags: Mapping[str, Any] | None = None, *, real_calls: bool = False) -> None:
        self._real_calls = real_calls
        self._flags = dict(flags or {})
        check_settings(self._flags, "the command line")
        self._tables: dict[Path, Table | None] = {}
        self._by_folder: dict[Path, Settings] = {}
        self._by_files: dict[tuple[Path, ...], Settings] = {}

    def for_cassette(self, path: Path) -> Settings:
        return self.for_folder(path.parent)

    def for_folder(self, folder: Path) -> Settings:
        if folder not in self._by_folder:
            files = self.files(folder)
            if files not in self._by_files:
                self._by_files[files] = self._build(files)
            self._by_folder[folder] = self._by_files[files]
        return self._by_folder[folder]

    def files(self, folder: Path) -> tuple[Path, ...]:
        """Return the settings files that hold for a folder, weakest first."""
        folder, here = Path(os.path.abspath(folder)), Path.cwd()
        projects = (up / "pyproject.toml" for at in (folder, here) for up in (at, *at.parents))
        project = next((path for path in projects if self._table(path) is not None), None)
        found = []
        for up in (folder, *folder.parents):
            if self._table(up / FILE) is not None:
                found.append(up / FILE)
            if (project and up == project.parent) or (up / ".git").exists():
                break
        return (*([project] if project else []), *reversed(found))

    def _table(self, path: Path) -> Table | None:
        if path not in self._tables:
            self._tables[path] = _read(path) if path.is_file() else None
        return self._tables[path]

    def merged(self, files: tuple[Path, ...]) -> Table:
        table: Table = {}
        for layer in (*(self._table(path) or {} for path in files), self._flags):
            if any(key in layer for key in REPLICA_KEYS):
                table = {key: value for key, value in table.items() if key not in REPLICA_KEYS}
            if any(key in layer.get("fallback", {}) for key in REPLICA_KEYS):
                earlier = table.get("fallback", {}).items()
                table["fallback"] = {k: v for k, v in earlier if k not in REPLICA_KEYS}
            table = merge(table, layer)
        return table

    def _build(self, files: tuple[Path, ...]) -> Settings:
        table = self.merged(files)
        table.pop("format", None)

        def file_of(kind: str, name: str) -> str:
            return display([f for f in files if name in (self._table(f) or {}).get(kind, {})][-1])

        rules = [
            build_rule(kind, name, rule, file_of(kind, name))
            for kind in rule_kinds(table, KEYS)
            for name, rule in table.pop(kind, {}).items()
        ]
        for kind, build in (("calls", build_provider), ("state", build_state)):
            tables = table.get(kind, {}).items()
            table[kind] = [build(name, keys, file_of(kind, name)) for name, keys in tables]
        table["rules"] = [*rules, *(x for source in table["state"] for x in implied_rules(source))]
        table["tls"] = Tls(**{key: table.pop(key) for key in TLS_KEYS if key in table})
        table["replica_side"] = _side(table.pop("replica", {}))
        table["fallback"] = _side(table.get("fallback", {}))
        if "reset" in table:
            table["reset"] = Reset.parse(table["reset"])
        if "secrets_file" in table:
            table["stored_secrets"] = secrets_file.read(Path(table["secrets_file"]))
        if "refusal" in table:
            table["refusal"] = Refusal(**table["refusal"])
        values: Table = {k: tuple(v) if isinstance(v, list) else v for k, v in table.items()}
        by_flag = any(key in self._flags for key in REPLICA_KEYS)
        in_project = files and files[0].name != FILE and not by_flag
        root = files[0].parent if in_project else Path.cwd()
        naming = [f.parent for f in files if "app" in (self._table(f) or {})]
        import_from = tuple(dict.fromkeys([root, root / "src", *naming[-1:]]))
        return Settings(root, import_from, real_calls=self._real_calls, **values)


def _read(path: Path) -> Table | None:
    table: Any = read_toml(path)
    if path.name != FILE:
        tools = table.get("tool")
        table = tools.get("harness") if isinstance(tools, dict) else None
        if not isinstance(table, dict):
            return None
    check_settings(table, display(path))
    paths = {key: os.path.normpath(path.parent / table[key]) for key in PATH_KEYS if key in table}
    protos = [os.path.normpath(path.parent / each) for each in table.get("proto", ())]
    return {**table, **paths} | ({"proto": protos} if protos else {})


def replica_variables(settings: Settings) -> dict[str, str]:
    """Return the variables that a started replica gets on top of the environment."""
    variables = variables_of(settings)
    given = {name: variables[name] for name in (*settings.variables, *settings.stored_secrets)}
    return given | {name: from_wire(filled(text, variables)) for name, text in settings.env.items()}
