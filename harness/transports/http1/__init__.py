"""Speak HTTP/1.1 without changing a byte, as a client and as a server."""
