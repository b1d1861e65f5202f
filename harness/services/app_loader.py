"""Import a user's app, so that their packages win over installed ones of the same name."""

import importlib
import inspect
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

WSGI, ASGI = b"w", b"a"  # what the serving process says once it has loaded the app
THREADS = "HARNESS_THREADS"  # a variable: a WSGI app is to serve requests at once


def prefer(app: str, folders: Sequence[Path]) -> None:
    sys.path[:0] = [str(folder) for folder in folders if folder.is_dir()]
    top = app.partition(":")[0].partition(".")[0]
    for folder in folders:
        if (folder / top / "__init__.py").exists() or (folder / f"{top}.py").exists():
            return
        if any((folder / top).glob("**/*.py")):
            # A folder with no __init__.py would lose to any installed package.
            spec = ModuleSpec(top, None, is_package=True)
            spec.submodule_search_locations = [str(folder / top)]
            sys.modules[top] = module_from_spec(spec)
            return
    importlib.invalidate_caches()


def load(app: str) -> Any:
    from gunicorn.util import import_app

    return import_app(app)


def is_asgi(app: Any) -> bool:
    return any(map(inspect.iscoroutinefunction, (app, app.__call__)))
