"""Guessing the word that was meant."""

import difflib
import unicodedata
from collections.abc import Iterable
from itertools import islice


def suggest(word: str, known: Iterable[str]) -> str:
    """The likely fix for an unknown word: the nearest known one, a short list, or nothing."""
    close, few = candidates(word, known)
    return f'did you mean "{close}"?' if close else f"choose from: {few}" if few else ""


def candidates(word: str, known: Iterable[str]) -> tuple[str, str]:
    """The nearest known word if one is near, and all of them if they are few."""
    names = {name.lower(): name for name in known if not name.startswith("_")}
    close = difflib.get_close_matches(word.lower()[:80], names, n=1)
    return names[close[0]] if close else "", ", ".join(names.values()) if len(names) <= 16 else ""


def nearest(word: str, known: Iterable[str]) -> str:
    """`suggest`, at a bounded cost."""
    if word[:1] in tuple("“”„‘’") or word[-1:] in tuple("“”’"):
        return 'YAML does not know curly quotes: write plain ones, "'
    return suggest(unicodedata.normalize("NFKC", word[:80]), islice(known, 1000))


def near_miss(word: str, known: Iterable[str]) -> str:
    """The known word of which this one may be a misspelling, or ""."""
    names = {name.lower(): name for name in islice(known, 1000) if name != word}
    close = difflib.get_close_matches(word.lower()[:80], names, n=1, cutoff=0.65)
    return names[close[0]] if close else ""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    close = near_miss(word, known)
    return f'did you mean "{close}"?' if close else ""
