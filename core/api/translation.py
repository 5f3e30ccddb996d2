"""Choosing a language, and what the tools that write and check translations need."""

from melthoen.core.packs.translations import load_phrasebook
from melthoen.core.translation.language import (
    ENGLISH,
    language,
    language_code,
    own_phrasebook,
    speak,
    speaking,
)

__all__ = [
    "ENGLISH",
    "language",
    "language_code",
    "load_phrasebook",
    "own_phrasebook",
    "speak",
    "speaking",
]
