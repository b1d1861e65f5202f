"""`harness accept`: from reviewed causes to short rules, and to pins beside the cassettes."""
