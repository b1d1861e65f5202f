"""Stand between live clients and the oracle, to record their traffic or to shadow it."""
