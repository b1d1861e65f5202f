"""From a request body to a command, or to the first check that it fails."""

import json
import re
import string
from typing import NamedTuple, NoReturn

from replica.errors import Refusal

MAX_BODY = 8192
MAX_DEPTH = 20
MAX_TYPOS = 2
ARITY = {
    "ALTA": 1,
    "ANULA": 1,
    "CONSULTA": 1,
    "DEPOSITO": 2,
    "HALT": 1,
    "NOTAS": 0,
    "PING": 0,
    "TRANSFER": 3,
}

# str.upper() would also turn "ı" into "I".
_ASCII_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
_VALUES = str.maketrans({letter: str(n) for n, letter in enumerate(string.ascii_uppercase, 1)})
_IGNORED = re.compile(r"[^A-Z0-9]")
_CONTROL = re.compile(r"[0-9]{1,2}")
_AMOUNT = re.compile(r"[1-9][0-9]{0,9}")
_STRUCTURE = re.compile(r'"(?:[^"\\]|\\.)*"?|[\[\]{}]')


class Command(NamedTuple):
    name: str
    arguments: list[str]


def _not_json(constant: str) -> NoReturn:
    raise ValueError(constant)


# No number is ever used, and int() refuses more than 4,300 digits.
_DECODER = json.JSONDecoder(parse_constant=_not_json, parse_int=len, parse_float=len)


def parse(body: bytes) -> Command:
    text = _message(body)
    if ";" not in text:
        raise Refusal("E103")
    segments = text.split(";")
    if "" in segments:
        raise Refusal("E104")
    name, *arguments, given = segments
    name = name.translate(_ASCII_UPPER)
    if name != "PING":
        if not _CONTROL.fullmatch(given):
            raise Refusal("E201")
        if given != control(text.rpartition(";")[0]):
            raise Refusal("E202")
    if name not in ARITY:
        raise Refusal("E301", **_suggestion(name))
    if len(arguments) != ARITY[name]:
        raise Refusal("E302")
    return Command(name, arguments)


def amount(text: str) -> int:
    if not _AMOUNT.fullmatch(text):
        raise Refusal("E303")
    return int(text)


def control(text: str) -> str:
    """ISO 7064 MOD 97-10, with A=1 … Z=26."""
    digits = _IGNORED.sub("", text.translate(_ASCII_UPPER)).translate(_VALUES)
    remainder = 0
    for piece in re.findall(r".{1,999}", digits):
        remainder = int(f"{remainder}{piece}") % 97
    return str(98 - remainder * 100 % 97)


def _message(body: bytes) -> str:
    if len(body) > MAX_BODY:
        raise Refusal("E101")
    text = body.decode("utf-8", "replace")
    if _too_deep(text):
        raise Refusal("E100")
    try:
        document = _DECODER.decode(text)
    except ValueError:
        raise Refusal("E100") from None
    message = document.get("m") if isinstance(document, dict) else None
    if not isinstance(message, str):
        raise Refusal("E102")
    return message


def _too_deep(text: str) -> bool:
    depth = 0
    for token in _STRUCTURE.findall(text):
        if token in ("[", "{"):
            depth += 1
        elif token in ("]", "}"):
            depth -= 1
        if depth > MAX_DEPTH:
            return True
    return False


def _suggestion(name: str) -> dict[str, object]:
    near = [known for known in ARITY if abs(len(known) - len(name)) <= MAX_TYPOS]
    ranked = sorted((_distance(name, known), known) for known in near)
    if ranked and ranked[0][0] <= MAX_TYPOS:
        return {"sugerencia": ranked[0][1]}
    return {}


def _distance(a: str, b: str) -> int:
    """Levenshtein, in code points."""
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j + 1] + 1, row[j] + 1, above[j] + (x != y)))
    return row[-1]
