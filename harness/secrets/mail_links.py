"""Find the tokens in a mail's one-time links, where no field's name gives them away."""

import re
from collections.abc import Iterator

from harness.secrets.randomness import is_random

LINK_TOKEN = "MAIL_LINK_TOKEN"  # the name of its placeholder
_LINK = re.compile(r"https?://[^/\s\"<>\\]++([^\s\"'<>\\]*+)")
_MIXED = re.compile(r"(?a)(?=(?:.*?\d[a-zA-Z]){4})[\w-]{20,200}")  # digits among letters
_ONE_TIME = re.compile(
    r"(?i)reset|recover|forgot|passw|confirm|verif|activat|invit|unsubscribe|unlock|magic|login|sign"
)


def link_tokens(mail: str) -> Iterator[str]:
    """Yield each random piece of a link that follows a word such as `reset`."""
    for target in _LINK.findall(mail):
        if word := _ONE_TIME.search(target):
            pieces = re.split(r"[/?&;=#]", target[word.end() :].rstrip(".,)"))
            yield from (x for x in pieces[1:] if is_random(x) or _MIXED.fullmatch(x))
