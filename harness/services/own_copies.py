"""Give one of xdist's workers its own copy of each state, so that it waits for no other."""

from dataclasses import replace
from pathlib import Path

from harness.model.reset import SNAPSHOT
from harness.model.settings import Settings


def with_own_copies(settings: Settings, folder: Path) -> Settings:
    """Return settings whose states lie in this folder; the same ones if that cannot be done.

    Each state must be a file or a folder, and the replica must learn of it from the `env` setting.
    """
    has_port = any(each.port for each in settings.calls)
    if settings.reset != SNAPSHOT or settings.url or settings.has_fallback or has_port:
        return settings
    env, states = dict(settings.env), []
    for number, source in enumerate(settings.state):
        path, copy = getattr(source.options, "local_path", ""), folder / str(number)
        spellings = {path: str(copy), f"sqlite:///{path}": f"sqlite:///{copy}"}
        told = {
            name: spellings[value] for name, value in settings.env.items() if value in spellings
        }
        if not (path and told and source.disposable):
            return settings
        env |= told
        states.append(replace(source, options=source.options.at(copy), copy_of=source))  # type: ignore[attr-defined]
    return replace(settings, env=env, state=tuple(states))
