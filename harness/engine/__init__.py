"""The one engine: it runs steps against a target, and says what it found."""
