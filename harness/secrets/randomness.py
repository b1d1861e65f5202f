"""Tell a long random value, such as a key, from words, names and dates."""

import re

SHORTEST = 20  # characters
UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_CHARACTERS = re.compile(r"[\w+/.~-]+={0,2}", re.ASCII)
_HEX = re.compile(r"[0-9a-fA-F-]{24,}")
_LETTERS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_UNPRONOUNCEABLE = re.compile(
    r"(?i)[^aeiouy]{5}|\A[^aeiouy]+\Z|q(?!u)|[jxz][^aeiouy]|[^aeiouy][jq]"
)
# What a random value is written with, also where it is escaped; and a stretch that it must have.
_WRITTEN = re.compile(rf"[\w+/.~=%&#;\\-]{{{SHORTEST},}}", re.ASCII)
_UNBROKEN = re.compile(r"[^_./-]{9}|[0-9a-fA-F-]{24}")
_ONLY_A_UUID = re.compile(UUID)
_WORD, _DISTINCT, _JUMBLED = 4, 9, 8  # letters of a word; and at least so many in a random value


def may_hold_a_random_value(text: str) -> bool:
    """Tell quickly whether a text may hold a random value other than a UUID."""
    words = (found[0] for found in _WRITTEN.finditer(text))
    return any(_UNBROKEN.search(word) and not _ONLY_A_UUID.fullmatch(word) for word in words)


def is_random(value: str) -> bool:
    if len(value) < SHORTEST or len(set(value)) < _DISTINCT or not _CHARACTERS.fullmatch(value):
        return False
    runs = _LETTERS.findall(value)
    if _HEX.fullmatch(value):
        return len(runs) > 1
    in_words = sum(len(r) for r in runs if len(r) >= _WORD and not _UNPRONOUNCEABLE.search(r))
    jumbled = sum(map(len, runs)) - in_words
    longest = max(map(len, re.split(r"[-_./]", value)))
    return jumbled >= _JUMBLED and 2 * in_words < len(value) and longest > _JUMBLED
