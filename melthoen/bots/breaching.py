"""How far a side has come with the walls that keep it out, and where it should work on them."""

from math import fsum

from melthoen.bots import weights
from melthoen.bots.study import Study
from melthoen.bots.study.stage import Sort
from melthoen.core.api import area_of
from melthoen.core.api.lookahead import Lookahead

_BREACHES = (1.0, 0.5, 0.25)
"""What the best few count for."""


def _shares(study: Study, ahead: Lookahead, side: int) -> dict[int, float]:
    """How much of each wall is down: 1 for a breach."""
    effort, stage, found = study.sieges.effort, study.stage, {}
    for hex in study.sieges.all[side].walls:
        now, whole = stage.ground(ahead, hex), stage.grounds[hex]
        found[hex] = 0.0 if now == whole else 1 - effort(side, hex, now) / effort(side, hex, whole)
    return found


def progress(study: Study, ahead: Lookahead, side: int) -> float:
    """In points. One wall that is down is worth more than two that are half down."""
    if side not in study.sieges.all:
        return 0.0
    handy, shares = study.sieges.all[side].walls, _shares(study, ahead, side)
    best = sorted((handy[hex] * it * (1 + it) / 2 for hex, it in shares.items()), reverse=True)
    return weights.BREACH * study.worth.piece * fsum(map(float.__mul__, _BREACHES, best))


def gaps(study: Study, ahead: Lookahead, side: int) -> int:
    """The hexes through which a side reckons its way: its breaches, or else the weakest walls."""
    if side not in study.sieges.all:
        return 0
    shares = _shares(study, ahead, side)
    return area_of(hex for hex, share in shares.items() if share == max(shares.values()))


def worksite(study: Study, ahead: Lookahead, sort: Sort) -> int:
    """The hexes from which a sort could work on a wall, until there is a breach."""
    siege = study.sieges.all.get(sort.side)
    if siege is None or 1 in _shares(study, ahead, sort.side).values():
        return 0
    area = 0
    for engine in (engine for engine in siege.engines if engine.sort.type.base is sort.type.base):
        area |= study.widened(engine.walls, engine.reach)
    return area & siege.outside
