"""Turn live traffic, and the calls and state that it causes, into cassettes."""
