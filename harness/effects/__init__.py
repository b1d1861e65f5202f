"""Observe what a service does besides answering: its outgoing calls, and what it stores."""
