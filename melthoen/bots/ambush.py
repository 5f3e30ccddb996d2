"""What a watch or a trap gains, found by letting an enemy walk into it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from heapq import nsmallest
from math import fsum

from melthoen.bots import weights
from melthoen.bots.dice import EvenDice
from melthoen.bots.forecast import Forecast
from melthoen.core.api import RuleError, hexes_of
from melthoen.core.api.lookahead import Cell
from melthoen.core.api.supposing import Supposition

_COMERS = 2
_RUNS = 3


def ambush(forecast: Forecast, laid: Iterable[Cell], give: Callable[[], None]) -> float:
    """Ask before the order that changes the cells `laid`. `give` gives it."""
    ahead, outlook, clock = forecast.ahead, forecast.outlook, forecast.claims.clock
    hexes, distance = ahead.last_hexes, forecast.grid.distance
    owners = ((name.partition(".")[0], of) for name, of in laid)
    spots = sorted((hexes[of] if o == "unit" else of) for o, of in owners if o in ("unit", "hex"))
    if not spots:
        return 0.0

    def gap(hex: int) -> int:
        return distance(hex, spots[0])

    foes = [foe for foe in forecast.foes if clock.moves[ahead.sides[foe.piece]]]
    steps = []
    for foe in nsmallest(_COMERS, foes, key=lambda f: gap(hexes[f.piece]) - f.profile.pace.points):
        if free := [hex for hex in hexes_of(outlook.reach(foe)) if not ahead.pieces_at[hex]]:
            steps.append((foe.piece, min(free, key=gap)))
    usual = [_walked_in(forecast, *step) for step in steps]
    with ahead.state.trial():
        give()
        gains = [_walked_in(forecast, *step) - had for step, had in zip(steps, usual, strict=True)]
    return weights.AMBUSH * fsum(gains) / _COMERS


def _walked_in(forecast: Forecast, piece: int, hex: int) -> float:
    state, fortunes, claims = forecast.ahead.state, forecast.outlook.fortunes, forecast.claims
    dice, edit = EvenDice(0, _RUNS), Supposition(state, in_place=True)
    before, gains = fortunes.balance(claims.side, claims.enemies), []
    for run in range(_RUNS):
        dice.begin(run)
        with suppress(RuleError), state.trial():
            edit.arrive(piece, hex, dice.choose)
            gains.append(fortunes.balance(claims.side, claims.enemies) - before)
        if not dice.rolled:
            break
    return fsum(gains) / max(1, len(gains))
