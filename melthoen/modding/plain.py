"""Plain JSON values in the words that a pack uses for them."""

from typing import Any


def words(value: Any) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return f"[{', '.join(map(words, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {words(item)}" for key, item in value.items()) + "}"
    return str(round(value, 4)).removesuffix(".0") if isinstance(value, float) else str(value)
