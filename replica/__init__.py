"""A rewrite of the "Caja Negra" ledger service. docs/ledger/rules.md is its manual."""

from replica.app import create_app

__all__ = ["create_app"]
