"""The play table: a game in a browser, served to this machine alone. See docs/browser.md."""
