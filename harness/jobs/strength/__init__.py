"""Find what the cassettes leave open, with *rivals*: mutants of the replica's source."""
