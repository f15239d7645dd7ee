"""The command line: tools for studying with the book."""
