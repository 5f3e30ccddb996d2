"""A game as a static site, on which the engine runs under Pyodide. See docs/publishing.md."""
