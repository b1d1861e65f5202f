"""Read and write the files of a project: cassettes, settings, hooks and secrets."""
