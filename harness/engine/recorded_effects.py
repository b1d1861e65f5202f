"""Check that the settings name the same calls and states as a cassette was recorded with."""

from harness.model.cassette import CALL, STATE, Cassette, EffectId, table_of
from harness.model.errors import InputError
from harness.model.settings import Settings


def _configured(settings: Settings) -> set[EffectId]:
    calls = {EffectId(CALL, each.name) for each in settings.calls}
    return calls | {EffectId(STATE, each.name) for each in settings.state}


def _recorded(cassette: Cassette, settings: Settings) -> set[EffectId]:
    # A command that was watched and left no output failed, so there is nothing to compare with.
    commands = {each.name for each in settings.state if not each.has_rows}
    found: set[EffectId] = set()
    for step in cassette.exchanges:
        found.update(EffectId(CALL, name) for name, _ in step.watched)
        found.update(EffectId(STATE, name) for name in step.watched_state if name not in commands)
        found.update(effect.about for effect in (*step.calls, *step.state) if effect.about)
    return found


def require_settings(cassette: Cassette, settings: Settings) -> None:
    if missing := _recorded(cassette, settings) - _configured(settings):
        tables = "] and [".join(sorted(table_of(each.kind, each.name) for each in missing))
        raise InputError(
            f"it was recorded with [{tables}], which the settings no longer have. "
            "Put that back, or record it again."
        )


def not_recorded(cassette: Cassette, settings: Settings) -> list[EffectId]:
    """Return the providers and states that the settings name and the cassette did not watch."""
    configured = _configured(settings) if cassette.exchanges else set()
    return sorted(configured - _recorded(cassette, settings), key=repr) if configured else []
