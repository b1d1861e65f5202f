"""Replay recorded steps against a service, and collect what differed."""
