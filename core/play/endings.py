"""Why a game ended."""

import re
from typing import Any, Literal, NamedTuple, get_args

from melthoen.core.diagnostics.phrases import listing
from melthoen.core.language.program import Program
from melthoen.core.packs import limits
from melthoen.core.packs.content import Record
from melthoen.core.play.wording import Wording, number_text
from melthoen.core.runtime.slots import TURN, WINNERS, World
from melthoen.core.types import Type

Kind = Literal["outright", "last_side_left", "points", "turn_limit"]
KINDS: tuple[Kind, ...] = get_args(Kind)
_ASKED = {"outright": "has_won"}


class Grounds(NamedTuple):
    """What the position holds of its ending: no display text."""

    kind: Kind
    rules: tuple[tuple[int, str], ...]
    """Each side that won outright or else is out, and the rule or value that said so."""


class Ending(NamedTuple):
    kind: Kind
    text: str


def grounds_for(program: Program, world: World, kind: Kind) -> Grounds:
    value = _ASKED.get(kind, "has_lost")
    sides = range(program.context.store.sides)
    found = [(side, program.reason(value, world, side)) for side in sides]
    if kind == "outright":
        found = [pair for pair in found if not program.values["has_lost"](world, pair[0])]
    return Grounds(kind, tuple((side, reason.rule.name) for side, reason in found if reason))


def likely_grounds(program: Program, world: World) -> Grounds:
    """For a finished game whose save does not say."""
    outright = grounds_for(program, world, "outright")
    if outright.rules:
        return outright
    out = grounds_for(program, world, "last_side_left")
    left = set(range(program.context.store.sides)) - {side for side, _ in out.rules}
    if out.rules and left <= set(world[WINNERS]):
        return out
    return grounds_for(program, world, "turn_limit" if world[TURN] >= limits.TURNS else "points")


def ending_of(program: Program, wording: Wording, world: World, grounds: Grounds) -> Ending:
    names = [side.name for side in wording.sides]
    winners = [names[side] for side in world[WINNERS]]
    result = f"Victory for {listing(winners)}" if winners else "A draw"
    said = {
        side: _reason(program, wording, world, grounds.kind, side, rule)
        for side, rule in grounds.rules
    }
    if grounds.kind == "outright":
        reasons = "; ".join(dict.fromkeys(said.values()))
        together = "" if winners else f", for {listing(names[side] for side in said)} win together"
        return Ending(grounds.kind, f"{result} at once{together}: {reasons}.")
    out = [f"{names[side]} out of the game ({reason})" for side, reason in said.items()]
    if grounds.kind == "last_side_left":
        return Ending(grounds.kind, f"{result}, with {listing(out)}.")
    standing = [side for side in range(len(names)) if side not in said]
    scores = sorted(((program.values["score"](world, s), s) for s in standing), key=lambda p: -p[0])
    figures = ", ".join(f"{names[side]} {number_text(score)}" for score, side in scores)
    when = f"after turn {world[TURN]:,}"
    when += ", which is the limit for any game" if grounds.kind == "turn_limit" else ""
    return Ending(
        grounds.kind, f"{result} on points {when}: {'; '.join(filter(None, [figures, *out]))}."
    )


def _reason(
    program: Program, wording: Wording, world: World, kind: Kind, side: int, rule: str
) -> str:
    """What the line says after `because`, or else the description or the name of its rule."""
    value = _ASKED.get(kind, "has_lost")
    reason = program.reason(value, world, side)
    if reason and reason.rule.name == rule and reason.message:
        gaps = zip(reason.arguments, reason.message.types, strict=True)
        words = [_named(wording, world, value, type) for value, type in gaps]
        text = "".join(p if isinstance(p, str) else words[p] for p in reason.message.parts)
        return text.strip().rstrip(".")
    book = program.context.book
    found = book["rule"].get(rule) or book["value"][value]
    described = found.description.strip().rstrip(".")
    return f"{found.kind} {rule}" + f', "{described}"' * bool(described)


def _named(wording: Wording, world: World, value: Any, type: Type) -> str:
    """A record that was listed with no id or name is told by where it is written."""
    if isinstance(value, Record) and re.fullmatch(rf"{value.section}[ _]\d+", value.name.lower()):
        return f"the {wording.types.noun(type)} at {value.span}"
    return wording.text(world, value, type)
