"""Name the values that look like secrets and stand in the clear. No value is ever shown."""

from collections.abc import Sequence

from harness.formats.message import BODY, TARGET
from harness.model.visible import code, printable
from harness.report.curl import shell_path
from harness.report.sentences import count
from harness.secrets.suspects import Suspect

_LISTED = 20
CANNOT_UNZIP = "One inside a ZIP cannot be hidden. Record again, with a made-up value in its place."


def _line(suspect: Suspect) -> str:
    places = {BODY: "the body", TARGET: "the address"}
    where = places.get(suspect.part, f"the header {code(printable(suspect.part))}")
    where = "a ZIP in " * suspect.is_zipped + where
    values = count(len(suspect.values), "value")
    length = len(next(iter(suspect.values)))
    first = f"{where} of {printable(suspect.cassette)}, step {suspect.step}"
    return f"  {code(printable(suspect.name[:60]))}: {values} of {length} characters, in {first}"


def suspect_lines(suspects: Sequence[Suspect], folder: str, *, whole: bool = False) -> list[str]:
    if not suspects:
        return []
    shown = suspects if whole else suspects[:_LISTED]
    rest = len(suspects) - len(shown)
    return [
        "These look like secrets, and stand in the clear:",
        *map(_line, shown),
        *[f"  and {rest} more"] * bool(rest),
        f"Hide one with: harness secrets {shell_path(folder)} --hide NAME",
        *[CANNOT_UNZIP] * any(suspect.is_zipped for suspect in shown),
        'If it is no secret, add not_secrets = ["NAME"] to the settings.',
    ]
