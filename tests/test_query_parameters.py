"""What `explore` asks of a list's query parameters."""

from harness.search.checks.parameters import sorts


def test_a_list_is_not_sorted_by_a_random_id():
    rows = [{"id": ["720b837e-3721-49e2-8235-d2ccdb114ebd"], "name": ["figs"], "number": [7]}]
    asked = {query.values["sort"] for query in sorts("sort", ["name"], rows, {})}
    assert asked == {"name", "-name", "number", "-number", "unheard"}
