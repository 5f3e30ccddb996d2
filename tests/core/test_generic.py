"""The engine knows no game."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GAME = re.compile(
    r"\b(pike\w*|charg(e|es|ed|ing)|weather|wind|fires?|spells?|mages?|magic|melee|morale|cavalry"
    r"|archers?|barricades?|towers?|buildings|frenzy|loyalty|endurance|undead|shoot\w*|rally)\b",
    re.IGNORECASE,
)


def mentions(pattern, folder):
    files = [
        p for p in (ROOT / folder).rglob("*.*") if p.suffix in (".py", ".lark", ".rules", ".yaml")
    ]
    assert files
    return [
        f"{path.name}: {line.strip()}"
        for path in files
        for line in path.read_text(encoding="utf-8").replace("_", " ").splitlines()
        if pattern.search(line)
    ]


@pytest.mark.parametrize("folder", ["core", "grammar"])
def test_no_word_of_the_game_is_in_the_engine(folder):
    assert mentions(GAME, folder) == []


def test_the_search_finds_those_words_in_the_game():
    assert len(mentions(GAME, "rules/melthoen")) > 100


def test_the_base_pack_does_not_mention_magic():
    assert (
        mentions(re.compile(r"(?i)\b(magic|spells?|mages?|mana|undead)\b"), "rules/melthoen") == []
    )
