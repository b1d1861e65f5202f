"""Other tools' files, as scenarios."""
