"""Speak gRPC over HTTP/2, and hold each call as an exchange with JSON bodies."""
