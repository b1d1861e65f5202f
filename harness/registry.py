"""Find the formats, rule kinds, effects and transports: the built-in ones, and those of plugins.

A plugin is a module in the entry-point group `harness` that implements some of the hooks below.
The built-in ones implement the same hooks. Nothing is imported until a command needs it.
"""

import importlib
import traceback
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, cast

import pluggy

from harness.model.errors import HarnessError, PluginError

GROUP = "harness"
BUILT_IN = "built in"
hookimpl = pluggy.HookimplMarker(GROUP)
_hookspec = pluggy.HookspecMarker(GROUP)


class _Hooks:
    @_hookspec
    def harness_formats(self) -> None:
        """Return the plugin's `Format` objects."""

    @_hookspec
    def harness_rule_kinds(self) -> None:
        """Return the plugin's `RuleKind` objects."""

    @_hookspec
    def harness_effects(self) -> None:
        """Return the plugin's `Effect` objects."""

    @_hookspec
    def harness_transports(self) -> None:
        """Return the plugin's `Transport` objects."""


class _Named(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=_Named)


class _Provided(NamedTuple):
    by_hook: Mapping[str, list[tuple[str, Any]]]  # each object, after its plugin's name
    failures: list[str]  # a line for each plugin that cannot be used


def _call_hooks(module: object) -> dict[str, list[Any]]:
    """Register one module by itself, so that a fault in it cannot hide another's objects."""
    manager = pluggy.PluginManager(GROUP)
    manager.add_hookspecs(_Hooks)
    manager.register(module)
    manager.check_pending()
    return {
        name: [each for returned in hook() for each in returned]
        for name, hook in vars(manager.hook).items()
    }


@cache
def _installed() -> _Provided:
    by_hook: dict[str, list[tuple[str, Any]]] = {}
    failures = []
    for point in sorted(entry_points(group=GROUP), key=lambda point: point.name):
        origin = f"{point.dist.name} {point.dist.version}" if point.dist else point.name
        try:
            provided = _call_hooks(point.load())
        except (Exception, SystemExit) as error:
            reason = f"{type(error).__name__}: {error}".splitlines()[0].rstrip(".")
            failures.append(f"The plugin {origin} was not loaded ({reason}). Mend or uninstall it.")
            continue
        if not any(provided.values()):
            failures.append(f"The plugin {origin} adds nothing. Mark its hooks with @hookimpl.")
        for hook, objects in provided.items():
            by_hook.setdefault(hook, []).extend((origin, each) for each in objects)
    return _Provided(by_hook, failures)


def load_failures() -> list[str]:
    """Load the installed plugins, and return a line for each one that cannot be used."""
    return _installed().failures


class Guarded:
    """Stands in for a plugin's object, and turns what its methods raise into a `PluginError`."""

    def __init__(self, target: object, label: str) -> None:
        self._target, self._label = target, label

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._target, name)
        if isinstance(found, type) or not callable(found):
            return found

        def call(*arguments: Any, **keywords: Any) -> Any:
            try:
                return found(*arguments, **keywords)
            except HarnessError:
                raise
            except Exception as error:
                # The error's own text is left out, since it may quote a secret.
                place = traceback.extract_tb(error.__traceback__)[-1]
                raise PluginError(
                    f"{self._label} raised {type(error).__name__} in `{name}`, at "
                    f"{Path(place.filename).name}:{place.lineno}. Mend or uninstall that plugin."
                ) from None

        return call


class Registry(Generic[T]):
    """Finds by name the objects that one hook provides. `built_in` names a module that has it."""

    def __init__(self, title: str, hook: str, built_in: str, needs: Iterable[str] = ()) -> None:
        self.title, self._hook, self._module = title, hook, built_in
        self._needs = ("name", *needs)  # the attributes that each object must have
        self.origins: dict[str, str] = {}  # by name; complete once `all` has been read
        self.refusals: list[str] = []

    @cached_property
    def _built_in(self) -> dict[str, T]:
        provided = _call_hooks(importlib.import_module(self._module))[self._hook]
        return {each.name: each for each in provided}

    @cached_property
    def all(self) -> Mapping[str, T]:
        """Return every object by its name, the built-in ones first."""
        found = dict(self._built_in)
        self.origins |= dict.fromkeys(found, BUILT_IN)
        for origin, each in _installed().by_hook.get(self._hook, ()):
            name = getattr(each, "name", type(each).__name__)
            label = f"the {self.title} `{name}` of the plugin {origin}"
            if lacking := [need for need in self._needs if not hasattr(each, need)]:
                self.refusals.append(f"Not using {label}: it needs `{lacking[0]}`.")
            elif isinstance(each, type):
                self.refusals.append(f"Not using {label}: it is a class. Return an object of it.")
            elif name in found:
                self.refusals.append(f"Not using {label}: that name is taken. Choose another.")
            else:
                found[name], self.origins[name] = cast(T, Guarded(each, label)), origin
        return found

    def get(self, name: str) -> T | None:
        """Return the object of this name. A built-in one is found without loading any plugin."""
        return self._built_in.get(name) or self.all.get(name)

    def first(self, fits: Callable[[T], object]) -> T | None:
        """Return the first object that fits. Plugins are loaded only if no built-in one does."""
        found = next(filter(fits, self._built_in.values()), None)
        return found or next(filter(fits, self.all.values()), None)

    def guard(self, name: str, made: object) -> Any:
        """Guard what the object of this name has made, as that object is if it is a plugin's."""
        if name in self._built_in:
            return made
        return Guarded(made, f"the {self.title} `{name}` of the plugin {self.origins[name]}")
