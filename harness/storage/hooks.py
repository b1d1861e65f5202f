"""Load the Python file that the `hooks` setting names, for the plugin and the command alike."""

import runpy
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from harness.model.errors import InputError, nearest
from harness.model.hooks import Hooks
from harness.model.http import Request
from harness.model.settings import Settings
from harness.storage.files import display

_NAMES = tuple(f"harness_{n}" for n in ("split", "join", "forbidden", "suites", "rivals", "sign"))
_NONE = Hooks()


def hooks_for(settings: Settings) -> Hooks:
    return _load(settings.hooks) if settings.hooks else _NONE


def _guarded(call: Callable[..., Any], what: str) -> Callable[..., Any]:
    def run(*arguments: Any) -> Any:
        try:
            return call(*arguments)
        except Exception as error:
            raise InputError(f"{what} raised {error!r}. Mend it there.") from None

    return run


@cache
def _load(path: str) -> Hooks:
    where = display(Path(path))
    if not Path(path).is_file():
        raise InputError(f"{where}: no such file. Check the `hooks` setting.")
    namespace = _guarded(runpy.run_path, where)(path)
    found = {k: v for k, v in namespace.items() if k.startswith("harness_") and callable(v)}
    for name in found:
        if name not in _NAMES:
            raise InputError(f"{where}: unknown hook `{name}`. {nearest(name, _NAMES)}")
    if ("harness_split" in found) != ("harness_join" in found):
        raise InputError(f"{where}: a dialect needs both harness_split and harness_join.")
    calls = {name: _guarded(call, f"{where}: {name}") for name, call in found.items()}
    suites = _guarded(_suites, f"{where}: harness_suites")(found.get("harness_suites", dict))
    return Hooks(
        calls.get("harness_split"),
        calls.get("harness_join"),
        calls.get("harness_forbidden"),
        {name: _guarded(family, f"{where}: the suite {name}") for name, family in suites},
        _guarded(_rivals, f"{where}: harness_rivals")(found.get("harness_rivals", list)),
        _checked(calls["harness_sign"], where) if "harness_sign" in calls else None,
    )


def _suites(hook: Callable[[], Any]) -> list[tuple[str, Any]]:
    return [(name, lambda r, f=family: list(f(r))) for name, family in dict(hook()).items()]


def _rivals(hook: Callable[[], Any]) -> list[tuple[str, str, str, str]]:
    return [(title, file, old, new) for title, file, old, new in hook()]


def _checked(sign: Callable[[Request], object], where: str) -> Callable[[Request], Request]:
    def run(request: Request) -> Request:
        signed = sign(request)
        if not isinstance(signed, Request):
            raise InputError(f"{where}: harness_sign must return a Request.")
        if flaw := signed.flaw():
            raise InputError(f"{where}: in what harness_sign returns, {flaw}. Mend it there.")
        return signed

    return run
