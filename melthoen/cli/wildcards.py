"""Wildcards such as *.yaml, which the shells of Windows leave for each program to expand."""

from glob import glob

_FORMULAS = ("eval", "odds")
"""Commands in whose arguments * multiplies. No quotes can say so: the shell has removed them."""


def expanded(arguments: list[str]) -> list[str]:
    """As sh would expand them. Typer's own way would also rewrite [ ], % and $."""
    if arguments and arguments[0] in _FORMULAS:
        return arguments
    return [found for word in arguments for found in _matches(word) or [word]]


def _matches(word: str) -> list[str]:
    """No file's name holds * or ? on Windows, but it may hold a bracket."""
    return sorted(glob(word.replace("[", "[[]"))) if "*" in word or "?" in word else []
