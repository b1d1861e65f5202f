"""Build a curl command that sends a recorded request byte for byte, with secrets as variables."""

import re
from collections.abc import Container

from harness.model.cassette import Exchange
from harness.model.http import header, without
from harness.model.streams import is_plain
from harness.secrets.placeholders import PLACEHOLDER

LONGEST_BODY = 16_384


def curl(exchange: Exchange, origin: str = "") -> str:
    """Send it to $URL, or else to `origin`. Empty for a long body, gRPC or a stream."""
    request = exchange.request
    if len(request.body) + len(request.target) > LONGEST_BODY or not is_plain(request):
        return ""
    words = ["curl", "-sS", "-i"]
    words += ["--head"] if request.method == "HEAD" else ["-X", shell_word(request.method)]
    words += ["--request-target", _word(request.target, exchange.secrets)]
    for name, value in without(request.headers, "host", "content-length"):
        names = {found[1] for found in PLACEHOLDER.finditer(value)} - set(exchange.literal)
        words += ["-H", _word(f"{name}: {value}" if value else f"{name};", names)]
    supplied = ["User-Agent", "Accept", *(["Content-Type", "Expect"] if request.body else [])]
    for name in supplied:
        if not header(request.headers, name.lower()):
            words += ["-H", f"'{name}:'"]
    is_safe = re.fullmatch(r"[\w:/.\[\]-]+", origin, re.ASCII)
    fallback = f"-{origin}" if is_safe else "?set it to the address of the replica"
    address = f'"${{URL:{fallback}}}"'
    if not request.body:
        return " ".join([*words, address])
    pieces = _split(request.body.decode("latin-1"), exchange.secrets)
    form = "".join("%s" if secret else _printf(text) for text, secret in pieces)
    arguments = [f'"${text}"' for text, secret in pieces if secret]
    printf = ["printf", f"'{form}'", *arguments]
    return " ".join([*printf, "|", *words, "--data-binary", "@-", address])


def shell_word(wire: str) -> str:
    return wire if re.fullmatch(r"[\w@%+=:,./-]+", wire, re.ASCII) else _word(wire, ())


def shell_path(text: str) -> str:
    """Quote a file's name, or another argument of the user's, for the shell."""
    return shell_word(text.encode("utf-8", "surrogateescape").decode("latin-1"))


def _split(text: str, names: Container[str]) -> list[tuple[str, bool]]:
    pieces, at = [], 0
    for found in PLACEHOLDER.finditer(text):
        if found[1] in names:
            pieces += [(text[at : found.start()], False), (found[1], True)]
            at = found.end()
    return [piece for piece in [*pieces, (text[at:], False)] if piece[0]]


def _word(wire: str, names: Container[str]) -> str:
    out = ""
    for text, secret in _split(wire, names):
        if secret:
            out += f'"${text}"'
        elif re.fullmatch(r"[ -~]*", text):
            out += "'" + text.replace("'", "'\\''") + "'"
        else:
            out += f"\"$(printf '{_printf(text)}')\""
    return out or "''"


def _printf(wire: str) -> str:
    return re.sub(r"^-|[^ -~]|['%\\]", lambda found: f"\\{ord(found[0]):03o}", wire)
