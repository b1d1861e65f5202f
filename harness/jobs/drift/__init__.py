"""Noticing that the oracle has changed, and how."""
