"""Do the jobs that the plugin and the command line share. They return values and never print."""
