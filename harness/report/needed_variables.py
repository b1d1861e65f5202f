"""Tell the user, after a recording, what was written and which secrets must be set for a replay."""

from collections.abc import Sequence
from pathlib import Path

from harness.formats.message import BODY, TARGET
from harness.model.http import header
from harness.model.visible import brief, code, printable
from harness.report.sentences import count, first_of
from harness.secrets.redactor import Redactor
from harness.storage.files import display

_LISTED = 20


def _seen(redactor: Redactor, name: str) -> str:
    origin = redactor.origins[name]
    places = {BODY: "the field {} in the body", TARGET: "the field {} in the address"}
    places["cookie"] = "the cookie {}"
    where = places.get(origin.part, "the header {}").format(code(printable(origin.field[:60])))
    if origin.request is None:
        return where
    request = redactor.hide(origin.request)
    is_basic = header(origin.request.headers, origin.part).lower().startswith("basic ")
    form = ", as base64 of user:password" * is_basic
    return f"{where} of {request.method} {brief(request.path)}{form}"


def wrote_line(sizes: Sequence[int], out: Path) -> str:
    """Say what was written, given the number of exchanges in each cassette."""
    exchanges = count(sum(sizes), "exchange")
    return f"Wrote {count(len(sizes), 'cassette')} ({exchanges}) to {display(out)}."


def closing_lines(redactor: Redactor, secrets_file: str) -> list[str]:
    lines = []
    if names := redactor.to_set:
        listed = first_of(names, _LISTED)
        if secrets_file:
            file = display(Path(secrets_file))
            lines.append(f"Secrets were redacted. Their values are in {file}: {listed}")
        else:
            lines.append(f"Secrets were redacted. To replay, set: {listed}")
        lines += [f"  {name}: {_seen(redactor, name)}" for name in names[:_LISTED]]
        lines += ["Keep that file out of version control."] if secrets_file else []
    if len(redactor.needed) > len(names):
        lines.append(
            "Each request's own signature was redacted, and needs no variable. If the replica "
            "checks them, sign anew with the hook `harness_sign`."
        )
    return lines
