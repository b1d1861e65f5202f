"""Speak HTTP/2, through h2. Nothing here is imported until a peer needs it."""
