"""What the Caja Negra stand-ins share."""

import replica.app
from replica.ledger import Ledger


class CountingLedger(Ledger):
    def _count(self, key, by=1):
        """Counts stand in the book, so that a reset clears them."""
        self._book[key] = (self._book.get(key) or 0) + by
        return self._book[key]


def app_with(ledger):
    replica.app.Ledger = ledger
    return replica.app.create_app()
