"""Files: cassettes, settings and hooks."""
