"""HTML pages. Each is complete in itself: it fetches nothing and needs no build step."""
