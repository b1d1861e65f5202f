"""Import a Python replica with changes to its source, without touching its files."""

import contextlib
import importlib.util
import os
import sys
from collections.abc import Mapping, Sequence
from fnmatch import fnmatch
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from harness.model.errors import InputError
from harness.model.settings import REPLICA, Settings
from harness.search.mutants import source_edits
from harness.search.mutants.source_edits import Mutant, rivals_of, statement_lines
from harness.services import app_loader, sandbox
from harness.services.in_process import InProcess
from harness.services.side_effects import SideEffects
from harness.storage.files import display, read_utf8
from harness.storage.settings import replica_variables

_INSTALLED = ("site-packages", "dist-packages")


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, code: CodeType) -> None:
        super().__init__(name, path)
        self._code = code

    def get_code(self, fullname: str) -> CodeType:
        return self._code


class _Finder:
    def __init__(self, code: dict[str, CodeType]) -> None:
        self.code = code

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and (file := os.path.realpath(spec.origin)) in self.code:
            spec.loader = _Loader(name, file, self.code[file])
            return spec
        return None


def _compiled(sources: Mapping[str, bytes]) -> dict[str, CodeType]:
    return {file: compile(text, file, "exec", dont_inherit=True) for file, text in sources.items()}


class Program:
    """Holds the replica's source. Only forked jobs run it; this process imports its libraries."""

    def __init__(self, settings: Settings) -> None:
        if not settings.app:
            raise InputError(
                "this needs the source of a Python replica. Name its app: --replica=module:app."
            )
        self.settings = settings
        found = sandbox.once(self._inspect)
        if not isinstance(found, tuple):
            raise InputError(
                f"the replica {settings.app} does not load: {found or 'it died'}. Mend it first."
            )
        self._own, libraries = found
        for name in libraries:
            with contextlib.suppress(Exception):
                importlib.import_module(name)
        self.sources = {file: read_utf8(Path(file)) for file in sorted(set(self._own.values()))}
        self._code = _compiled(self.sources)
        self.owners = {file: statement_lines(text) for file, text in self.sources.items()}
        excluded = [f"*/{glob}" for glob in settings.strength_exclude]
        self.mutable = [f for f in self.sources if not any(fnmatch(f, glob) for glob in excluded)]

    def _inspect(self) -> tuple[dict[str, str], list[str]] | str:
        before, top = set(sys.modules), self.settings.app.partition(":")[0].partition(".")[0]
        try:
            self._enter(self.settings, SideEffects(self.settings, REPLICA, started=True))
            with sandbox.time_limit(self.settings.patience * 2):
                app_loader.load(self.settings.app)
        except BaseException as error:
            return f"{type(error).__name__}: {error}"
        own, libraries = {}, []
        roots = [path.resolve() for path in self.settings.import_from]
        for name, module in list(sys.modules.items()):
            file = os.path.realpath(getattr(module, "__file__", None) or "/")
            is_standard = file.startswith(sys.base_prefix + "/lib/")
            installed = is_standard or any(part in file for part in _INSTALLED)
            local = not installed and any(map(Path(file).is_relative_to, roots))
            mine = name.partition(".")[0] == top or (local and name not in before)
            if file.endswith(".py") and mine:
                own[name] = file
            elif name not in before and installed:
                libraries.append(name)
        return own, libraries

    @staticmethod
    def _enter(settings: Settings, side_effects: SideEffects) -> None:
        os.chdir(settings.root)
        os.environ.update(replica_variables(settings) | side_effects.variables())
        app_loader.prefer(settings.app, settings.import_from)

    def target(self, settings: Settings, limit: float, changes: Sequence[Mutant] = ()) -> InProcess:
        """Return the replica with these changes, which must not overlap. Call it in a job."""
        changed: dict[str, bytes] = {}
        for rival in sorted(changes, key=lambda rival: -rival.start):
            changed[rival.file] = rival.apply(changed.get(rival.file, self.sources[rival.file]))
        code = self._code | _compiled(changed)
        environment, side_effects = dict(os.environ), SideEffects(settings, REPLICA, started=True)

        def load() -> Any:
            for name in self._own:
                sys.modules.pop(name, None)
            others = [finder for finder in sys.meta_path if not isinstance(finder, _Finder)]
            sys.meta_path[:] = [_Finder(code), *others]
            os.environ.clear()
            os.environ.update(environment)
            self._enter(settings, side_effects)
            with sandbox.time_limit(settings.patience):
                return app_loader.load(settings.app)

        return InProcess(load, side_effects, limit)

    def rivals(self, by_hand: Sequence[tuple[str, str, str, str]]) -> list[Mutant]:
        found = [rival for file in self.mutable for rival in rivals_of(file, self.sources[file])]
        for title, name, old, new in by_hand:
            file = next((file for file in self.sources if file.endswith(f"/{name}")), None)
            if file is None:
                continue  # about another replica than the one given
            rival = source_edits.by_hand(file, self.sources[file], title, old, new)
            if rival is None:
                raise InputError(
                    f'the rival "{title}": its old text must stand in '
                    f"{display(Path(file))} exactly once."
                )
            try:
                compile(rival.apply(self.sources[file]), file, "exec")
            except SyntaxError as error:
                raise InputError(f'the rival "{title}" is not valid Python: {error.msg}.') from None
            found.append(rival)
        return found

    def place(self, rival: Mutant) -> str:
        return f"{display(Path(rival.file))}:{rival.line}"

    def diff(self, rival: Mutant) -> str:
        return rival.diff(self.sources[rival.file])
