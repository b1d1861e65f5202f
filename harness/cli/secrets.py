"""`harness secrets`: list what still looks like a secret in the cassettes, or hide one."""

from argparse import Namespace
from pathlib import Path

from harness.cli.console import say
from harness.cli.session import common_folder, entries_for, use_secrets_file
from harness.jobs import hiding
from harness.model.cassette import Cassette
from harness.model.http import from_wire
from harness.model.settings import Settings
from harness.report.sentences import count
from harness.report.suspects import suspect_lines
from harness.secrets.placeholders import required_by
from harness.secrets.suspects import suspects_in
from harness.storage import acceptances, cassettes, secrets_file
from harness.storage.entries import Entry
from harness.storage.files import display
from harness.storage.folder_secrets import FolderSecrets
from harness.storage.settings import FILE
from harness.storage.settings_writer import set_setting


def run(arguments: Namespace) -> int:
    entries, folder = entries_for(arguments), common_folder(arguments.cassettes)
    for name in arguments.hide:
        values = hiding.values_named(name, entries)
        _hide(name, values, entries, folder, use_secrets_file(arguments, folder))
        entries = entries_for(arguments)
    by_settings: dict[Settings, list[Cassette]] = {}
    for entry in entries:
        by_settings.setdefault(entry.settings, []).append(entry.cassette)
    suspects = [x for settings, own in by_settings.items() for x in suspects_in(own, settings)]
    clean = f"Nothing in {count(len(entries), 'cassette')} looks like a secret."
    say(*suspect_lines(suspects, display(folder), whole=True) or [clean])
    return 1 if suspects and not arguments.hide else 0


def _hide(
    name: str, values: list[str], entries: list[Entry], folder: Path, settings: Settings
) -> None:
    redactor = FolderSecrets(settings, folder).redactor
    for value in values:
        redactor.add(value, name)
    hidden = ((entry, hiding.hidden(entry.cassette, redactor)) for entry in entries)
    changed = {entry.path: new for entry, new in hidden if new != entry.cassette}
    needed = {name for cassette in changed.values() for name in required_by(cassette)}
    variables = {k: from_wire(v) for k, v in redactor.vault.values.items() if k in needed}
    if settings.secrets_file and variables:  # first, so that no value is lost
        secrets_file.add(Path(settings.secrets_file), variables)
    for path, cassette in changed.items():
        cassettes.save(path, cassette)
        acceptances.save(path, list(cassette.pins))
    if hiding.has_other_values(name, values, entries):
        say(f"`{name}` also holds other text, so a new recording will not hide it by itself.")
    else:
        set_setting(folder / FILE, "secrets", list(dict.fromkeys([*settings.secrets, name])))
    say(f"Hid {count(len(values), 'value')} of `{name}` in {count(len(changed), 'cassette')}.")
    if variables and settings.secrets_file:
        say(f"Their values are in {display(Path(settings.secrets_file))}: {', '.join(variables)}")
    elif variables:
        say(f"To replay, set: {', '.join(variables)}")
    say("If a cassette was ever committed or shared, change that secret.")
