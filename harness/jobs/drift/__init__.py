"""Find out whether the oracle has changed since it was recorded, and how."""
