"""Why a game ended."""

import re
from typing import Any, Literal, NamedTuple, get_args

from melthoen.core.language.program import Program
from melthoen.core.packs import limits
from melthoen.core.packs.content import Record
from melthoen.core.play.refusals import named
from melthoen.core.play.wording import Wording, number_text
from melthoen.core.runtime.slots import TURN, WINNERS, World
from melthoen.core.translation.language import listed, tr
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
    result = tr("Victory for {sides}", sides=listed(winners)) if winners else tr("A draw")
    said = {
        side: _reason(program, wording, world, grounds.kind, side, rule)
        for side, rule in grounds.rules
    }
    if grounds.kind == "outright":
        gaps = {"result": result, "reasons": "; ".join(dict.fromkeys(said.values()))}
        if winners:
            return Ending(grounds.kind, tr("{result} at once: {reasons}.", **gaps))
        gaps["sides"] = listed(names[side] for side in said)
        return Ending(
            grounds.kind, tr("{result} at once, for {sides} win together: {reasons}.", **gaps)
        )
    out = [
        tr("{side} out of the game ({reason})", side=names[side], reason=reason)
        for side, reason in said.items()
    ]
    if grounds.kind == "last_side_left":
        return Ending(grounds.kind, tr("{result}, with {out}.", result=result, out=listed(out)))
    standing = [side for side in range(len(names)) if side not in said]
    scores = sorted(((program.values["score"](world, s), s) for s in standing), key=lambda p: -p[0])
    figures = ", ".join(f"{names[side]} {number_text(score)}" for score, side in scores)
    gaps = {"result": result, "turn": f"{world[TURN]:,}"}
    gaps["scores"] = "; ".join(filter(None, [figures, *out]))
    if grounds.kind == "turn_limit":
        text = tr(
            "{result} on points after turn {turn}, which is the limit for any game: {scores}.",
            **gaps,
        )
        return Ending(grounds.kind, text)
    return Ending(grounds.kind, tr("{result} on points after turn {turn}: {scores}.", **gaps))


def _reason(
    program: Program, wording: Wording, world: World, kind: Kind, side: int, rule: str
) -> str:
    """What the line says after `because`, or else the description or the name of its rule."""
    value = _ASKED.get(kind, "has_lost")
    reason = program.reason(value, world, side)
    if reason and reason.rule.name == rule and reason.message:
        gaps = zip(reason.arguments, reason.message.types, strict=True)
        words = [_named(wording, world, value, type) for value, type in gaps]
        return wording.sentence(reason.message, words).strip().rstrip(".")
    book = program.context.book
    found = book["rule"].get(rule) or book["value"][value]
    described = found.description.strip().rstrip(".")
    return named(found.kind, wording.content.phrasebook.term(rule)) + f', "{described}"' * bool(
        described
    )


def _named(wording: Wording, world: World, value: Any, type: Type) -> str:
    """A record that was listed with no id or name is told by where it is written."""
    if isinstance(value, Record) and re.fullmatch(rf"{value.section}[ _]\d+", value.name.lower()):
        return tr("the {thing} at {place}", thing=wording.types.told_noun(type), place=value.span)
    return wording.text(world, value, type)
