"""Tell the user, after a recording, which secrets must be set for a replay."""

from harness.formats.message import BODY, TARGET
from harness.model.visible import brief, code, printable
from harness.secrets.redactor import Redactor

_LISTED = 20


def _seen(redactor: Redactor, name: str) -> str:
    origin = redactor.origins[name]
    places = {BODY: "the field {} in the body", TARGET: "the field {} in the address"}
    places["cookie"] = "the cookie {}"
    where = places.get(origin.part, "the header {}").format(code(printable(origin.field[:60])))
    if origin.request is None:
        return where
    request = redactor.hide(origin.request)
    return f"{where} of {request.method} {brief(request.path)}"


def closing_lines(redactor: Redactor, secrets_file: str = "") -> list[str]:
    lines = []
    if names := redactor.to_set:
        listed = ", ".join(names[:_LISTED]) + f" and {len(names) - _LISTED} more" * (
            len(names) > _LISTED
        )
        if secrets_file:
            lines.append(f"Secrets were redacted. Their values are in {secrets_file}: {listed}")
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
