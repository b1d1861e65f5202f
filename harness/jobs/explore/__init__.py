"""Search for scenarios on which the oracle and the replica differ."""
