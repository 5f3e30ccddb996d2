"""The language server: a thin layer on the checker. Only `server` knows the protocol."""
