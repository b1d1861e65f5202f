"""`harness snapshot`: keep each disposable state as it is now."""

import contextlib
from argparse import Namespace
from dataclasses import replace

from harness.cli.console import say, warn
from harness.cli.session import finder
from harness.effects.state import naming
from harness.model.errors import InputError
from harness.model.reset import NO_RESET
from harness.model.settings import ORACLE, REPLICA, Settings, StateSource
from harness.services.side_effects import SideEffects, disposable_states
from harness.storage import cassette_paths, snapshots


def run(arguments: Namespace) -> int:
    kept: set[str] = set()
    for settings in _settings_beneath(arguments):
        for source in disposable_states(settings):
            failures = {side: _keep(settings, source, side, kept) for side in (ORACLE, REPLICA)}
            if failure := all(failures.values()) and failures[ORACLE]:
                raise failure
            for side in filter(failures.get, failures):
                warn(f"Not kept for the {side}, which will need it: {failures[side]}")
    say(f"Snapshots hold secrets. They lie in {snapshots.path_for('').parent}, for you alone.")
    return 0


def _settings_beneath(arguments: Namespace) -> list[Settings]:
    """Return the settings of the given folders, which may have no cassette yet, and of theirs."""
    own = finder(arguments)
    folders = [path.parent if path.is_file() else path for path in arguments.cassettes]
    with contextlib.suppress(InputError):
        folders += [path.parent for path in cassette_paths.find(arguments.cassettes)]
    found = list(dict.fromkeys(map(own.for_folder, folders)))
    return [each for each in found if any(x.disposable for x in each.state)] or found


def _keep(settings: Settings, source: StateSource, side: str, kept: set[str]) -> InputError | None:
    """Keep one side's state, unless that is done. Return why that failed, if it did."""
    try:
        alone = replace(settings, reset=NO_RESET, calls=(), state=(source,))
        side_effects = SideEffects(alone, side, started=False)
        with side_effects.scenario(alone), naming(source.name):
            state = side_effects.restorable(source)
            if (place := state.place()) not in kept:
                had_one = snapshots.path_for(place).exists()
                snapshots.write(place, state.save())
                kept.add(place)
                say(f"Kept [state.{source.name}]: {place}.")
                say(*["  It replaces the earlier one, for every cassette folder."] * had_one)
    except InputError as error:
        return error
    return None
