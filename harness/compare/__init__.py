"""Deciding and explaining whether two answers are the same. Pure."""
