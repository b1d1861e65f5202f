"""Values that every other layer shares. No behaviour beyond validation."""
