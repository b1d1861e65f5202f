"""Reading only the field that differs names the same differences as reading both texts whole."""

import random

import pytest

from harness.compare.field_diff import differences
from harness.compare.narrowing import narrowed
from harness.formats import tree
from harness.formats.patching import patched

LAYOUTS = {
    "json": ('{"items":[{}', ',{"id":#,"name":"Item #","tags":["a",{"b":[#]}]}', "]}"),
    "xml": ("<items>", '<item id="#"><name>Item #</name><a/><b>#<a/></b></item>\n', "</items>"),
    "html": (
        "<html><ul>",
        '<li class="row"><a href="/#">Item #</a><b>#</b></li>\n',
        "</ul></html>",
    ),
}
PIECES = ["", "7", " ", '"', ',"x":1', ',"c"', "}", "]", "},{", "<a/>", "<i>x</i>", ' y="1"', "<"]


def named(text, expected, actual):
    found = list(differences(expected, actual))
    return [each.difference for each in found], patched(text, (each.patch for each in found))


@pytest.mark.parametrize("media", LAYOUTS)
def test_the_differences_and_their_patches_are_the_same(media):
    head, row, tail = LAYOUTS[media]
    text = head + "".join(row.replace("#", str(n)) for n in range(6)) + tail
    chance, compared = random.Random(media), 0
    for _ in range(1500):
        at = chance.randrange(len(text))
        other = text[:at] + chance.choice(PIECES) + text[at + chance.choice([0, 0, 1, 4]) :]
        if pair := narrowed(tree.read(text, media), other, 100):
            whole = tree.read(text, media), tree.read(other, media)
            assert named(text, *pair) == named(text, *whole), other
            compared += 1
    assert compared > 200
