"""Telling which words of a text are not from the Polish that ships."""

import re
from functools import cache
from pathlib import Path

from melthoen.core.api import Source
from melthoen.core.api.originals import read_translations

ROOT = Path(__file__).parents[1]
FOLDERS = ("core", "melthoen", "plugins", "rules", "scenarios")
FILES = sorted(path for folder in FOLDERS for path in (ROOT / folder).rglob("*pl.po"))
TYPED = re.compile(r'^ *> .*|"[^"\n]*"|\S+\.(rules|yaml|json)\b|\b\w*\d\w*|\b[a-z]c\b', re.M)
"""Orders, the names of files, and the ids of pieces and hexes."""


def catalogue(path):
    return read_translations(Source(path.name, path.read_text("utf-8")), "pl")


def words_in(text):
    return set(re.findall(r"[^\W\d_]{3,}", text.casefold()))


@cache
def polish_words():
    """Those of the translations, less the names of their gaps."""
    forms = (form for path in FILES for entry in catalogue(path).entries for form in entry.forms)
    return words_in(re.sub(r"\{[^:}]*|`[^`]*`", " ", " ".join(forms)))


def not_polish(text):
    return words_in(TYPED.sub(" ", text)) - polish_words()
