"""pytest-oracle: replace an HTTP service without changing what it does."""

# Every pytest run imports this package, so it imports nothing itself.
__version__ = "0.1.0"
