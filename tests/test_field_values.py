"""The values that `explore` puts in a field."""

import json

from harness.search.checks.check import ABSENT
from harness.search.checks.field_values import changes_for
from tests.support.seeded import given, st

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | st.text(max_size=12)
SPELT = st.sampled_from(["2026-02-28", "2026-13-45T10:00", "a@b", "007", "1.50", "-3"])


@given(SCALARS | SPELT | st.lists(SCALARS | SPELT, max_size=3), st.booleans())
def test_each_change_of_any_value_can_be_sent(value, is_id):
    changed = [change(value) for _, change, _ in changes_for(value, is_id=is_id)]
    assert changed[:2] == [None, ABSENT]
    json.dumps(changed[2:], allow_nan=False)
