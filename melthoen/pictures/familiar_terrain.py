"""How a terrain with no look is drawn if its id has a word that any map reader knows."""

_LOOKS = {
    "plain clear open field grass meadow": ("#dfe0b0", "grass"),
    "wood forest jungle": ("#87a866", "trees"),
    "hill ridge": ("#dabf8c", "hills"),
    "mountain peak": ("#b3a79a", "peaks"),
    "marsh swamp bog": ("#b9d1b4", "reeds"),
    "water lake sea pond river": ("#84b9d6", "water"),
    "ford shallow": ("#b9dbe6", "water"),
    "town city village": ("#e3cfa8", "town"),
    "desert sand beach": ("#ecd9a0", "sand"),
    "snow ice": ("#f1f4f6", "snow"),
    "ruin rubble": ("#aaa293", "rubble"),
}


def familiar_looks(ids: list[str]) -> dict[str, tuple[str, str]]:
    """A colour and a pattern by id. No two terrains get the same, so they can be told apart."""
    found: dict[str, tuple[str, str]] = {}
    for words, look in _LOOKS.items():
        fitting = (id for id in ids if _last_word(id) in (*words.split(), *_plurals(words)))
        if id := next(fitting, None):
            found[id] = look
    return found


def _last_word(id: str) -> str:
    return id.casefold().rpartition("_")[2]


def _plurals(words: str) -> list[str]:
    return [f"{word}s" for word in words.split()]
