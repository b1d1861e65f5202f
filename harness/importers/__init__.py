"""Read other tools' recordings as scenarios, with a file for each tool."""
