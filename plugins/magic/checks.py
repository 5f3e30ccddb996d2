"""Faults in spells and mages that no single field shows."""

import re
from collections.abc import Iterator
from typing import Any

from melthoen import Content, Problem

_GIVEN_BY = {
    "target": ("friend", "enemy"),
    "sky": ("weather",),
    "direction": ("direction", "weather"),
}
"""The names in a spell's code that mean something only with these targets."""
_TEXT_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\\n])*"|#.*')


def problems(content: Content) -> Iterator[Problem]:
    for spell in content.records.get("spells", {}).values():
        yield from _unreachable(spell)
        yield from _not_chosen(spell)
    yield from _idle_mages(content)


def _target(spell: Any) -> str:
    return getattr(_field(spell, "target"), "id", "")


def _field(record: Any, name: str) -> Any:
    """A mod may have removed any field."""
    try:
        return record[name]
    except AttributeError:
        return None


def _unreachable(spell: Any) -> Iterator[Problem]:
    if _target(spell) in ("enemy", "direction") and _field(spell, "range") == 0:
        message = f'the spell "{spell.id}" has a range of 0, so it can reach nothing'
        yield Problem(spell.span, message, 'give it a "range" of 1 or more')


def _blanked(found: re.Match[str]) -> str:
    """Spaces in place of a comment, or of all but the gaps of a text."""
    hidden = r"\{\{|(\{[^{}]*\})|." if found[0].startswith('"') else r"()."
    return re.sub(hidden, lambda part: part[1] or " " * len(part[0]), found[0])


def _not_chosen(spell: Any) -> Iterator[Problem]:
    """Code that speaks of something which the order for this spell does not say."""
    for code in filter(None, (_field(spell, name) for name in ("effect", "suits", "promising"))):
        text = _TEXT_OR_COMMENT.sub(_blanked, code.excerpt.text)
        for name, targets in _GIVEN_BY.items():
            if _target(spell) in targets or re.search(rf"\b(for|let)\s+{name}\b", text):
                continue
            if use := re.search(rf"(?<![.\w]){name}\b(?!\s*\(|:\s*\w+\s*[,)])", text):
                before = text[: use.start()].split("\n")
                hint = "write " + " or ".join(f'"target: {target}"' for target in targets)
                yield Problem(
                    code.excerpt.span(len(before), len(before[-1]) + 1, len(name)),
                    f'the spell "{spell.id}" speaks of "{name}", but its order names none: '
                    f'it has "target: {_target(spell)}"',
                    hint + ', or speak of "hex" and "hex.units"' * (name == "target"),
                )


def _idle_mages(content: Content) -> Iterator[Problem]:
    for piece in content.pieces:
        skill, mana = _field(piece.type, "skill"), _field(piece.type, "mana")
        if mana and skill == 0:
            message = f'"{piece.id}" has mana but no skill, so it is no mage and cannot cast'
            yield Problem(piece.span, message, 'give it "skill", or the type "mage"', "warning")
        for spell in _field(piece.type, "spellbook") or ():
            if skill and (cost := _field(spell, "cost") or 0) > (mana or 0):
                message = f'"{piece.id}" can never cast {spell.id}, which costs {cost} mana'
                yield Problem(piece.span, message, f'its "mana" is {mana}', "warning")
