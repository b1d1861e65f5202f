"""Derive new requests and scenarios from recorded ones, without sending anything."""
