"""Turn results into reports for the terminal, HTML, Markdown and JSON. It never compares."""
