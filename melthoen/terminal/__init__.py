"""Games in a terminal: telling them, answering questions about them, and playing by hand."""
