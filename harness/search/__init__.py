"""Deriving new requests from recorded ones. Pure."""
