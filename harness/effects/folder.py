"""The effect `folder`: the files beneath a folder. No link is ever followed."""

import contextlib
import hashlib
import json
import os
import shutil
import stat
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Final

from harness.effects import file_content, rows
from harness.effects.rows import Row, Snapshot, Table
from harness.effects.sides import BY_SIDE, BySide, for_side
from harness.model.effect import EffectContext
from harness.model.errors import InputError
from harness.model.options import option
from harness.model.settings import REPLICA
from harness.storage.files import display, state_folder

_MOST = 200_000  # files
_COARSEST_TICK = 2.0  # seconds; a file system may give two writes this close the same time
_LIST = "list"
_MARKS_A_PROJECT = ("harness.toml", "pyproject.toml", ".git")


def _walk(
    folder: Path, prefix: str = "", skip: Sequence[str] = ()
) -> Iterator[tuple[str, os.stat_result]]:
    """Yield all that lies beneath and matches no pattern, each folder before its content."""
    with contextlib.suppress(FileNotFoundError), os.scandir(folder) as listing:
        for entry in sorted(listing, key=lambda entry: entry.name):
            if any(fnmatchcase(prefix + entry.name, each.rstrip("/")) for each in skip):
                continue
            with contextlib.suppress(FileNotFoundError):  # it was removed meanwhile
                yield prefix + entry.name, entry.stat(follow_symlinks=False)
            if entry.is_dir(follow_symlinks=False):
                yield from _walk(Path(entry.path), f"{prefix}{entry.name}/", skip)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class _Files:
    def __init__(self, folder: Path, skip: Sequence[str], context: EffectContext) -> None:
        self._folder, self._skip, self._context = folder, skip, context
        self._known: dict[tuple[object, ...], Row] = {}
        self._is_missing = f"there is no folder {display(folder)}. Make it, or check `folder`."

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            where = display(Path(error.filename or self._folder))
            raise InputError(f"{where}: {error.strerror}. Check `folder`.") from None

    def collect(self) -> Snapshot:
        known, found = self._known, Counter[Row]()
        self._known = {}
        with self._explaining():
            for name, status in _walk(self._folder, skip=self._skip):
                version = name, *(_version(status) or ())
                if row := known.get(version) or self._row(name, status):
                    found[row] = 1
                    self._known |= {version: row} if len(version) > 1 else {}
                if len(found) > _MOST:
                    raise InputError(f"it has over {_MOST:,} files. Leave some out with `skip`.")
        table = Table(("path", "content"), ("path",), found)
        return Snapshot(
            {self._context.name: table}, problem="" if self._folder.is_dir() else self._is_missing
        )

    def _row(self, name: str, status: os.stat_result) -> Row | None:
        path = self._folder / name
        content: object
        try:
            if stat.S_ISLNK(status.st_mode):
                content = {"link_to": os.readlink(path)}
            elif not stat.S_ISREG(status.st_mode):
                return None
            elif status.st_size > file_content.LARGEST:
                content = file_content.by_digest(status.st_size, _sha256(path))
            else:
                content = file_content.readable(path.read_bytes())
        except FileNotFoundError:
            return None
        return rows.as_json(name), rows.as_json(content)

    def place(self) -> str:
        folder = self._folder.resolve()
        precious = (self._context.root.resolve(), Path.cwd(), Path.home(), state_folder().resolve())
        is_project = any((folder / name).exists() for name in _MARKS_A_PROJECT)
        if is_project or any(each.is_relative_to(folder) for each in precious):
            raise InputError(
                f"{display(folder)} holds a project or a home folder, which is never overwritten. "
                "Name the service's own folder."
            )
        return f"the folder {folder}"

    def _described(self, name: str, status: os.stat_result) -> list[Any]:
        """Return an entry's type and mode, and then its link or its size and digest."""
        path = self._folder / name
        if stat.S_ISREG(status.st_mode):
            return [status.st_mode, status.st_size, _sha256(path)]
        return [status.st_mode, os.readlink(path)] if path.is_symlink() else [status.st_mode]

    def save(self) -> Iterator[tuple[str, bytes]]:
        entries, saved = {}, set()
        if not self._folder.is_dir():
            raise InputError(self._is_missing)
        with self._explaining():
            for name, status in _walk(self._folder):
                described = self._described(name, status)
                entries[name] = (
                    described,
                    status.st_mtime_ns,
                    _version(status),
                    (status.st_uid, status.st_gid),
                )
                if stat.S_ISREG(status.st_mode) and described[2] not in saved:
                    saved.add(described[2])
                    yield described[2], (self._folder / name).read_bytes()
        yield _LIST, json.dumps(entries).encode()

    def restore(self, saved: Mapping[str, bytes]) -> None:
        entries = json.loads(saved[_LIST])
        with self._explaining():
            self._folder.mkdir(parents=True, exist_ok=True)
            intact = self._remove_what_differs(entries)
            for name in (name for name in entries if name not in intact):
                (mode, *content), modified, _, owner = entries[name]
                path = self._folder / name
                if stat.S_ISLNK(mode):
                    path.symlink_to(content[0])
                elif stat.S_ISDIR(mode):
                    path.mkdir()
                    path.chmod(stat.S_IMODE(mode))
                elif stat.S_ISREG(mode):
                    path.touch(stat.S_IMODE(mode) | stat.S_IWUSR, exist_ok=False)
                    path.write_bytes(saved[content[1]])
                    path.chmod(stat.S_IMODE(mode))
                    os.utime(path, ns=(modified, modified))
                with contextlib.suppress(PermissionError, FileNotFoundError):  # only root may
                    os.lchown(path, *owner)

    def _remove_what_differs(self, entries: dict[str, Any]) -> set[str]:
        """Return the names of the entries that are as they were saved."""
        intact = set()
        for name, status in _walk(self._folder):
            described, _, version, _ = entries.get(name, [None] * 4)
            is_untouched = version and version == _version(status)
            if is_untouched or (described and described == self._described(name, status)):
                intact.add(name)
            elif stat.S_ISDIR(status.st_mode):
                shutil.rmtree(self._folder / name)
            else:
                (self._folder / name).unlink()
        return intact


def _version(status: os.stat_result) -> list[int] | None:
    """Return what changes with every write; None if the last one is too recent to tell."""
    is_settled = time.time() - status.st_ctime > _COARSEST_TICK
    return [status.st_ino, status.st_size, status.st_ctime_ns] if is_settled else None


class Folder:
    name = "folder"
    channel: Final = "rows"

    @dataclass(frozen=True)
    class Options:
        folder: BySide = option("", BY_SIDE)
        skip: tuple[str, ...] = ()  # patterns of paths that are not compared; a snapshot keeps them

        @property
        def local_path(self) -> str:
            return for_side(self.folder, REPLICA)

        def at(self, path: Path) -> "Folder.Options":
            return replace(self, folder=str(path))

    def start(self, options: Options, context: EffectContext) -> _Files:
        folder = context.root / context.expand(for_side(options.folder, context.side))
        return _Files(folder, options.skip, context)
