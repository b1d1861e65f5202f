"""The questions that are worth asking of any operation, planned on the replica."""
