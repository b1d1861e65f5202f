"""Start, reset and reach the oracle and the replica."""
