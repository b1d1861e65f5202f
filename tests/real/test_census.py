"""Two quick services of the census pass it in full."""

import pytest

from benchmarks.census.services import SUBJECTS
from benchmarks.census.trial import GATES, try_out


@pytest.mark.long
@pytest.mark.parametrize("name", ["oidc-provider", "kinto"])
def test_a_real_service_goes_green_with_no_rule_by_hand(name, tmp_path, program):
    program("npm")
    score = try_out(SUBJECTS[name], tmp_path)
    assert (score.problems, score.green, score.caught) == ([], GATES, 3)
