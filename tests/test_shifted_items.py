"""An item that is missing, added or moved does not make the others look wrong."""

import json
import random
import uuid

import pytest

from harness.compare.alignment import in_order
from harness.formats import tree
from tests.support.seeded import given, st
from tests.test_compare import rule, titles


def as_json(rows):
    return json.dumps({"row": rows})


def as_xml(rows):
    cells = ("".join(f"<{key}>{value}</{key}>" for key, value in row.items()) for row in rows)
    return f"<rows>{''.join(f'<row>{each}</row>' for each in cells)}</rows>"


@pytest.mark.parametrize("written", [as_json, as_xml])
@pytest.mark.parametrize("size", [10, 1000])
@pytest.mark.parametrize("has_ids", [False, True])
def test_a_missing_item_and_a_later_change_are_two_causes(written, size, has_ids):
    def rows():
        ids = (uuid.uuid4() if has_ids else n for n in range(size))
        return [{"id": str(id_), "name": f"row {n}", "kind": "fig"} for n, id_ in enumerate(ids)]

    live = rows()
    live[-2]["kind"] = "plum"
    del live[2]
    rules = [rule("fresh", field="$..id", shape="uuid")] * has_ids
    length, change = titles(written(rows()), written(live), *rules)
    assert length.endswith(f"has {size - 1:,} items, the oracle sends {size:,}")
    assert "kind` is" in change and "plum" in change


@pytest.mark.parametrize(("written", "field"), [(as_json, "$.row"), (as_xml, "$.rows.row")])
def test_wrong_items_of_an_unordered_list_are_shown_beside_their_own(written, field):
    recorded = [{"name": f"row {n}", "kind": "fig"} for n in range(6)]
    live = [row | {"kind": "plum"} for row in reversed(recorded)]
    [change] = titles(written(recorded), written(live), rule("unordered", field=field))
    assert "kind` is" in change


@given(st.integers())
def test_what_was_done_to_a_long_list_is_found(seed):
    chance, live = random.Random(seed), list(range(900))
    changed, added, gone = (chance.randrange(n, n + 290) for n in (0, 300, 600))
    live[changed] = -1
    del live[gone]
    live.insert(added, -2)
    found = in_order(*(tree.children(tree.read(json.dumps(x))) for x in (list(range(900)), live)))
    assert [(a.step, b.raw) for a, b in found.pairs] == [(changed, "-1")]
    assert ([x.step for x in found.gone], [x.step for x in found.new]) == ([gone], [added])
