"""Plan checks for the mistakes of ordinary ports: permissions, queries, validation and deletes."""
