"""Give one side the path prefix, the headers and the credentials that its settings ask for."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from harness.formats.message import Part, rewrite
from harness.model.http import Answer, Request, without
from harness.model.settings import Side
from harness.secrets.placeholders import expand_part, look_up
from harness.secrets.vault import Vault
from harness.storage.settings import filled


def with_prefix(target: str, prefixes: Mapping[str, str]) -> str:
    """Replace the longest of these prefixes that the path has, in whole segments."""
    for old in sorted(prefixes, key=len, reverse=True):
        if target.startswith(old) and target[len(old) : len(old) + 1] in ("", "/", "?"):
            moved = prefixes[old] + target[len(old) :]
            return moved if moved.startswith("/") else f"/{moved}"
    return target


def _with_values(known: Vault, values: Mapping[str, str], part: Part) -> str:
    return expand_part(part.holding(known.hide(part.text)), values)


class Adapter:
    """Does what a reverse proxy in front of that side would do. It is false if that is nothing."""

    def __init__(self, side: Side, variables: Mapping[str, str]) -> None:
        self._prefixes = side.prefix
        self._headers = tuple((k, filled(text, variables)) for k, text in side.headers.items())
        usual = {name: look_up(name, variables) for name in side.secrets}
        own = {name: filled(text, variables) for name, text in side.secrets.items()}
        self._to_own = partial(_with_values, Vault(usual), own) if own else None
        self._to_usual = partial(_with_values, Vault(own), usual) if own else None

    def __bool__(self) -> bool:
        return bool(self._prefixes or self._headers or self._to_own)

    def request(self, request: Request) -> Request:
        request = rewrite(request, self._to_own) if self._to_own else request
        others = without(request.headers, *(name.lower() for name, _ in self._headers))
        target = with_prefix(request.target, self._prefixes)
        return replace(request, target=target, headers=others + self._headers)

    def answer(self, answer: Answer, origin: str) -> Answer:
        """Move a redirect back under the recorded prefix. Links in the body stay as they are."""
        back = {new: old for old, new in self._prefixes.items()}

        def moved(location: str) -> str:
            path = location.removeprefix(origin)
            is_own = path.startswith("/") and not path.startswith("//")
            return location.removesuffix(path) + with_prefix(path, back) if is_own else location

        answer = rewrite(answer, self._to_usual) if self._to_usual else answer
        headers = ((k, moved(v) if k.lower() == "location" else v) for k, v in answer.headers)
        return replace(answer, headers=tuple(headers))
