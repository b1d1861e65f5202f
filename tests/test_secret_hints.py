"""The detector skips text that holds no hint, and that never costs it a secret."""

import base64
import json
import random
import uuid
from urllib.parse import urlencode

import pytest

from harness.formats.message import BODY, Part
from harness.model.settings import Settings
from harness.secrets.detector import Detector

WORDS = """auth author authorization pwd pw pass passcode access secret private subscription key
codes credentials jwt signature sig session id data phpsessid sid csrf token password passphrase
api refresh bearer verifier salt user x 2 hash confirm type design"""
LAYOUTS = {
    "application/json": [
        lambda name, value: json.dumps({"a": [{"b": {name: value}}]}).replace("/", "\\/"),
        lambda name, value: json.dumps([{"name": name, "value": value}]),
        lambda name, value: json.dumps({"text": json.dumps({name: [value]})}),
        lambda name, value: json.dumps({"to": f"https://a.example/?{urlencode({name: value})}"}),
    ],
    "application/xml": [lambda name, value: f'<a><b name="{name}" value="{value}"/></a>'],
    "text/html": [
        lambda name, value: f'<form><input name="{name}" value="{value}"></form>',
        lambda name, value: f"<table><tr><th>{name}</th><td>{value}</td></tr></table>",
    ],
    "text/csv": [lambda name, value: f"a,{name}\n1,{value}\n"],
    "text/plain": [lambda name, value: f"your {name}: {value}\n"],
}


class Thorough(Detector):
    def _has_hint(self, text):
        return True

    _may_name_one = _has_hint


def found(detector, text, media, *, in_answer=True):
    return {each.value for each in detector.find(Part(BODY, text, media), in_answer=in_answer)}


def any_name(chance):
    first, *rest = chance.choices(WORDS.split(), k=chance.choice([1, 2, 2, 3]))
    joined = [joint.join([first, *rest]) for joint in ("_", "-", "", " ", ".")]
    return chance.choice([*joined, joined[0].upper(), first + "".join(map(str.title, rest))])


def any_value(chance):
    data = chance.randbytes(16)
    encoded = base64.b64encode(data).decode()
    return chance.choice([data.hex(), data.hex("-", 2), encoded, str(uuid.UUID(bytes=data)), "ab1"])


@pytest.mark.parametrize("media", LAYOUTS)
def test_a_search_of_every_field_finds_no_more(media):
    chance, secrets = random.Random(media), 0
    for _ in range(1000):
        text = chance.choice(LAYOUTS[media])(any_name(chance), any_value(chance))
        quick, thorough = (
            found(kind(Settings()), text, media, in_answer=len(text) % 2 == 0)
            for kind in (Detector, Thorough)
        )
        assert quick == thorough, text
        secrets += len(quick)
    assert secrets > 100


def test_an_item_of_a_long_list_is_searched_again_if_it_has_changed_or_moved():
    key, items = "q7Zr0LkP2xVb9NwT4hYc1MdE", [{"author": f"Ann {n}"} for n in range(200)]
    detector, items[70] = Detector(Settings()), {"value": key}

    def secrets(name):
        return found(detector, json.dumps({name: items, "token": None}), "application/json")

    assert [secrets(name) for name in ("notes", "tokens", "tokens")] == [set(), {key}, {key}]
    items[9] = {"author": "Ann 9", "password": "otter-4417"}
    assert secrets("notes") == {"otter-4417"}
