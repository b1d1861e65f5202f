"""Hide a secret in cassettes that are already written, with no new recording."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.formats import tree
from harness.model.cassette import Cassette, Pin, digest
from harness.model.errors import InputError, nearest
from harness.report.suspects import CANNOT_UNZIP
from harness.secrets.names import snake
from harness.secrets.placeholders import names_in
from harness.secrets.redactor import Redactor
from harness.secrets.suspects import distinct_parts, suspects_in
from harness.secrets.vault import SHORTEST, Vault
from harness.storage.entries import Entry


def values_named(name: str, entries: Sequence[Entry]) -> list[str]:
    """Return the suspects of this name; if there are none, all values of fields so named."""
    found = [entry.cassette for entry in entries]
    suspects = suspects_in(found, replace(entries[0].settings, not_secrets=()))
    named = [suspect for suspect in suspects if snake(suspect.name) == snake(name)]
    if zipped := next((suspect for suspect in named if suspect.is_zipped), None):
        raise InputError(f"{zipped.cassette}, step {zipped.step}, has `{name}`. {CANNOT_UNZIP}")
    values = [value for suspect in named for value in suspect.values]
    values = values or list(dict.fromkeys(_in_fields(name, found)))
    if any(len(value) < SHORTEST for value in values):
        raise InputError(
            f"`{name}` has a value of under {SHORTEST} characters, which cannot be hidden in "
            f'place. Add secrets = ["{name}"] to the settings, and record again.'
        )
    if not values:
        hint = nearest(name, [suspect.name for suspect in suspects])
        raise InputError(f"no cassette has `{name}` in the clear. {hint}")
    return values


def has_other_values(name: str, hidden: Sequence[str], entries: Sequence[Entry]) -> bool:
    """Tell whether fields of this name also hold something else, so that it names no secret."""
    return any(value not in hidden for value in _in_fields(name, [x.cassette for x in entries]))


def _in_fields(name: str, found: Sequence[Cassette]) -> Iterator[str]:
    for _, _, part, _ in distinct_parts(found):
        for field in tree.walk(part.root):
            is_named = snake(field.name) == snake(name) and not (field.is_container or field.is_key)
            if is_named and field.value and "${" not in field.value:
                yield field.value


def hidden(cassette: Cassette, redactor: Redactor) -> Cassette:
    """Return the cassette without the redactor's secrets. Its acceptances go on holding."""
    swept, digests = redactor.sweep(cassette), dict[str, str]()
    for old, new in zip(cassette.exchanges, swept.exchanges, strict=True):
        pairs = zip((old, *old.calls, *old.state), (new, *new.calls, *new.state), strict=True)
        digests |= {digest(before): digest(after) for before, after in pairs}
    return replace(swept, pins=tuple(_moved(pin, digests, redactor.vault) for pin in swept.pins))


def _moved(pin: Pin, digests: dict[str, str], vault: Vault) -> Pin:
    own, dash, number = pin.digest.partition("-")
    parts = {name: text and vault.hide(text) for name, text in pin.parts.items()}
    names = {name for text in parts.values() for name in names_in(text or "")} & vault.values.keys()
    return replace(
        pin,
        digest=digests.get(own, own) + dash + number,
        parts=parts,
        titles=tuple(map(vault.scrub_text, pin.titles)),
        secrets=tuple(sorted({*pin.secrets, *names})),
    )
