"""What a word means where a phase is wanted: an id, a tag that several share, or every phase."""

from collections.abc import Iterable

from melthoen.core.packs.content import Content, Record

ANY_PHASE = "phase"


def phase_words(content: Content) -> list[str]:
    """Every id and tag."""
    phases = content.records.get("phases", {}).values()
    return [word for phase in phases for word in (*phase["tags"], phase.id)]


def phases_called(content: Content, name: str) -> list[Record]:
    phases = content.records.get("phases", {}).values()
    return [phase for phase in phases if name == phase.id or name in phase["tags"]]


def phases_meant(content: Content, names: Iterable[str]) -> list[Record]:
    """After `on start of` or `on end of`, where "phase" is any, unless a pack has taken that."""
    every = list(content.records.get("phases", {}).values())
    found = (
        phases_called(content, name) or every * (name == ANY_PHASE)
        for name in names
        if name not in ("game", "turn")
    )
    return list(dict.fromkeys(phase for phases in found for phase in phases))
