"""The small pieces of English that every message is made of."""

import re
from collections.abc import Iterable
from itertools import islice

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Escape control characters, so that a user's text cannot steer a terminal."""
    return _UNPRINTABLE.sub(lambda found: ascii(found.group())[1:-1], text)


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def a(noun: str) -> str:
    vowel = noun[:1] in tuple("aeiou") and not noun.startswith(("uni", "use"))
    return f"an {noun}" if vowel else f"a {noun}"


def listing(words: Iterable[str], joint: str = "and", count: int | None = None) -> str:
    """A long one is cut short. Told their `count`, it reads no more words than it needs."""
    *others, last = words if count is None else islice(words, 10)
    if len(others) > 8:
        return f"{', '.join(others[:8])} {joint} {(count or len(others) + 1) - 8} more"
    return f"{', '.join(others)} {joint} {last}" if others else last
