"""Reading what a service stores: the rows of a database, or the output of a command."""
