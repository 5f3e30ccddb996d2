"""Checking the rules language and compiling it to Python."""
