"""Classify a value by its looks, and find the narrowest pattern that some values share."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from harness.formats import times
from harness.secrets.names import snake
from harness.secrets.randomness import UUID

_WHOLE = re.compile(r"0|-?[1-9]\d{0,30}")
_MEASUREMENT = re.compile(
    r"(?P<sign>-?)(?:0|[1-9]\d*)(?P<fraction>\.\d+)?(?P<power>[eE][-+]?\d{1,3})?"
    r"(?P<unit> ?(?:[mnu]|\xc2\xb5)?s| ?sec| ?[kKMGT]i?[bB]| ?B|%)?"
)
_ISO_SECONDS = re.compile(r"PT(?:0|[1-9]\d*)(?P<fraction>\.\d+)?S")
_OPAQUE = re.compile(r"[\w+/.~%-]+={0,2}", re.ASCII)
_SEPARATORS = re.compile(r"([-_.])")
# The narrowest first, each with its size. Letters of both cases come with base64's marks, which a
# few samples may lack.
_ALPHABETS = {
    r"\d": 10,
    "[0-9a-f]": 16,
    "[0-9A-F]": 16,
    "[0-9a-z]": 36,
    "[0-9A-Z]": 36,
    r"[\w+/=.~%-]": 64,
    r"[\s\S]": 95,
}
_ENOUGH = 16  # characters, in all samples, to tell one alphabet from another
_CHECKSUM = 10  # digits of 32 bits
_SHORT_NUMBER, _SHORT_PIECE = 3, 12  # characters; a longer number may be a process or a time
_DATED = re.compile(r"(?<![0-9a-f])20[2-9]\d(?:[01]\d[0-3]\d)?[-_.T]")
_BASE_36_DIGESTS = (25, 31, 50)  # digits of 128, 160 and 256 bits
_LONGEST_WORD = 15
_LONG_TOKEN = 44  # characters of 256 bits in base64
_LONG_BASE64 = re.compile(r"[\w+/-]{64,}={0,2}", re.ASCII)
_SHARED, _SEARCHED = 24, 200  # characters of a run, and of the start in which one is looked for
_MEASURED = {"took", "elapsed", "duration", "latency", "runtime", "uptime", "time", "timing", "dur"}
_MEASURED |= {"ms", "millis", "milliseconds", "us", "micros", "ns", "nanos", "seconds", "secs"}
_MEASURED |= {"load", "cpu", "memory", "mem", "rss", "heap", "free", "kb", "mb"}


def is_whole(text: str) -> bool:
    return _WHOLE.fullmatch(text) is not None


@dataclass(frozen=True, slots=True)
class Measurement:
    negative: bool
    whole: bool
    unit: str


def measurement(text: str) -> Measurement | None:
    if seconds := _ISO_SECONDS.fullmatch(text):
        return Measurement(negative=False, whole=not seconds["fraction"], unit="PTS")
    found = _MEASUREMENT.fullmatch(text)
    if found is None or (found["power"] and not found["fraction"] and "-" not in found["power"]):
        return None  # `12e45` is more likely hex
    whole = not (found["fraction"] or found["power"])
    return Measurement(bool(found["sign"]), whole, found["unit"] or "")


def is_time(value: str) -> bool:
    return bool(times.readings(value))


def is_opaque(value: str) -> bool:
    return _OPAQUE.fullmatch(value) is not None


def is_word(value: str) -> bool:
    """Tell a word from a token, which has digits or jumbled cases, or is too long."""
    jumbled = len(re.findall("[a-z][A-Z]|[A-Z]{2}[a-z]", value)) > 1
    return len(value) <= _LONGEST_WORD and not jumbled and not any(map(str.isdigit, value))


def are_words(values: Sequence[str]) -> bool:
    """Tell whether all are words. Four distinct ones of one length are taken for random."""
    random = len(values) > 3 and len({len(value) for value in values}) == 1 and len(values[0]) > 4
    return all(map(is_word, values)) and not random


def names_measurement(name: str) -> bool:
    return not _MEASURED.isdisjoint(snake(name).split("_"))


def is_measurement(value: str, name: str) -> bool:
    found = measurement(value)
    return bool(found and (found.unit or not found.whole or names_measurement(name)))


def is_token(value: str) -> bool:
    return len(value) >= 6 and is_opaque(value) and not is_word(value)


def is_volatile(value: str, name: str) -> bool:
    """Tell whether a value looks like a token, a time or a measurement."""
    return is_token(value) or is_time(value) or is_measurement(value, name)


def _alphabet(values: Sequence[str]) -> str:
    text = "".join(values)
    fitting = [pattern for pattern in _ALPHABETS if re.fullmatch(f"{pattern}*", text, re.ASCII)]
    is_clear = len(text) >= _ENOUGH or fitting[0] in (r"\d", fitting[-1])
    return fitting[0] if is_clear else fitting[-2]


def bits(values: Sequence[str]) -> float:
    """Estimate the bits of randomness in one value, beyond the start that all share."""
    columns = enumerate(zip(*values, strict=False))
    shared = next((at for at, chars in columns if len(set(chars)) > 1), 0)
    fixed = len(re.split(r"\d", values[0][:shared])[0])
    rests = [value[fixed:] for value in values]
    return max(map(len, rests)) * math.log2(_ALPHABETS[_alphabet(rests)])


def pattern_of(values: Sequence[str]) -> str:
    """Return a pattern for all values. It keeps shared words, but no digits: they may change."""
    if all(re.fullmatch(UUID, value) for value in values):
        version = values[0][14] if len({value[14] for value in values}) == 1 else None
        digit = _alphabet([value.replace("-", "") for value in values])
        third = f"{version}{digit}{{3}}" if version in set("147") else f"{digit}{{4}}"
        return f"{digit}{{8}}-{digit}{{4}}-{third}-{digit}{{4}}-{digit}{{12}}"
    if all(map(is_whole, values)) and not any(value[0] == "-" for value in values):
        # A random number is a digit shorter one time in ten.
        lengths = [len(value) for value in values]
        longest = _CHECKSUM if _CHECKSUM - 2 <= max(lengths) <= _CHECKSUM else max(lengths)
        shortest = _CHECKSUM - 4 if longest == _CHECKSUM else max(longest - 2, 1)
        return rf"\d{{{min(shortest, *lengths)},{longest}}}"
    split, is_encoded = [_SEPARATORS.split(value) for value in values], _is_encoded_data(values)
    same_marks = len({tuple(pieces[1::2]) for pieces in split}) == 1
    if same_marks and not (is_encoded or _may_be_chance(split)):
        return "".join(_piece(column) for column in zip(*split, strict=True))
    lead = re.match(r"(?:[A-Za-z]+[-_.])*", values[0])
    prefix = lead[0] if lead else ""
    while not all(value.startswith(prefix) for value in values):
        prefix = re.sub(r"[A-Za-z]+[-_.]\Z", "", prefix)
    rests = [value[len(prefix) :] for value in values]
    return prefix.replace(".", r"\.") + (_of_like_length(rests) if is_encoded else _piece(rests))


def steady_pieces(pairs: Sequence[tuple[str, str]]) -> str:
    """Return a pattern with a group for each short piece that no pair of tokens differs in.

    That is the `3` of a revision such as `3-9f2c41`. A date's pieces are steady only for a day.
    """
    split = [[_SEPARATORS.split(value) for value in pair] for pair in pairs]
    tokens = [pieces for pair in split for pieces in pair]
    if len({tuple(pieces[1::2]) for pieces in tokens}) > 1 or _may_be_chance(tokens):
        return ""
    if any(re.fullmatch(UUID, a) or _DATED.search(a) or measurement(a) for a, _ in pairs):
        return ""

    def is_steady(at: int) -> bool:
        column = {pieces[at] for pieces in tokens}
        is_literal = len(column) == 1 and not any(map(str.isdigit, tokens[0][at]))
        is_short = all(len(x) <= (_SHORT_NUMBER if x.isdigit() else _SHORT_PIECE) for x in column)
        return is_short and not is_literal and all(a[at] == b[at] for a, b in split)

    is_encoded = _is_encoded_data([value for pair in pairs for value in pair])
    kept = [at for at in range(0, 1 if is_encoded else len(tokens[0]), 2) if is_steady(at)]
    if not kept or len(kept) > len(tokens[0]) // 2:
        return ""
    pieces = ("([^-_.]*)" if at in kept else "[^-_.]*" for at in range(0, kept[-1] + 1, 2))
    return "^" + "[-_.]".join(pieces)


def _may_be_chance(split: list[list[str]]) -> bool:
    """Tell whether the separators are random, as `-` and `_` are in base64 of one length."""
    same_length = len({len("".join(pieces)) for pieces in split}) == 1
    return same_length and len({tuple(map(len, pieces)) for pieces in split}) > 1


def _piece(column: Sequence[str]) -> str:
    if len(set(column)) == 1 and not any(map(str.isdigit, column[0])):
        return re.escape(column[0]).replace(r"\-", "-")
    lengths = {len(value) for value in column}
    if widest := _widest_in_base_36(column):
        return f"{_alphabet(column)}{{{widest - 3},{widest}}}"
    steady = len(lengths) == 1 and (min(lengths) > 3 or not "".join(column).isdigit())
    if steady and _may_have_lost_marks(column):
        return _of_like_length(column)
    at_least = f"{{{_ENOUGH},}}" if min(lengths) > _ENOUGH + 4 else "+"
    return _alphabet(column) + (f"{{{min(lengths)}}}" if steady else at_least)


def _of_like_length(values: Sequence[str]) -> str:
    least, most = min(map(len, values)), max(map(len, values))
    return f"{_alphabet(values)}{{{least - least // 6},{most + most // 6}}}"


def _is_encoded_data(values: Sequence[str]) -> bool:
    """Tell whether long base64 holds data, as a cursor does, so that its length is chance too.

    Random bytes never share a long run of characters.
    """
    first = values[0]
    if len(set(values)) < 2 or not all(map(_LONG_BASE64.fullmatch, values)):
        return False
    runs = (first[at : at + _SHARED] for at in range(min(len(first), _SEARCHED) - _SHARED))
    scrambled = (run for run in runs if len(re.findall(r"[a-z][A-Z]", run)) > _SHARED // 8)
    return any(all(run in value for value in values) for run in scrambled)


def _widest_in_base_36(column: Sequence[str]) -> int:
    """Return the digits of a digest that is written as a number, so that some are shorter; or 0."""
    is_number = _ALPHABETS[_alphabet(column)] == 36 and not any(x[0] == "0" for x in column)
    widest = max(map(len, column))
    fits = widest in _BASE_36_DIGESTS and min(map(len, column)) >= widest - 3
    return widest if is_number and fits else 0


def _may_have_lost_marks(column: Sequence[str]) -> bool:
    """Tell whether this is base64 without its `+` and `/`, whose lengths agree only by chance.

    A length that somebody chose is a round one.
    """
    length, text = len(column[0]), "".join(column)
    is_round = length % 16 == 0 or length % 10 == 0
    both_cases = not (text.islower() or text.isupper() or text.isdigit())
    return length > _LONG_TOKEN and not is_round and text.isalnum() and both_cases
