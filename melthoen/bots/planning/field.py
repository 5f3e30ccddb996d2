"""The pieces and places as a plan sees them: who could strike whom, from where, and how hard."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from melthoen.bots import weights
from melthoen.bots.claims import Claim
from melthoen.bots.judge import Judge
from melthoen.bots.planning.fates import Fate, net_gain
from melthoen.bots.study import Prize
from melthoen.bots.study.blows import FULL, Blow
from melthoen.bots.study.duels import Duel
from melthoen.bots.study.stage import Sort
from melthoen.bots.study.threats import Arm
from melthoen.core.api import Record, area_of, hexes_of
from melthoen.core.api.footprints import HEXSIDE
from melthoen.core.api.supposing import Supposition

_STANDS = 4
"""From how many hexes at one distance an attack is tried."""
_NOTHING = Prize(0.0, 0.0, 0.0, leaves=False, is_late=False)


class Place(NamedTuple):
    """A hex that pays for standing in it. Each figure is by side."""

    sticks: bool
    """Whether it stays a side's when the piece has gone."""
    worth: dict[int, float]
    seen: dict[int, float]
    """How much a piece there adds to its side's fortune at once."""
    income: dict[int, float]
    """What it pays in each turn."""


class Field:
    """It holds for the judge's position."""

    def __init__(self, judge: Judge) -> None:
        self.judge, self.study, self.ahead = judge, judge.study, judge.ahead
        self.outlook, self.grid = judge.situation.outlook, judge.study.stage.grid
        self.side, self.foe = judge.side, judge.enemies[0]
        ahead, claims = self.ahead, judge.claims
        self.armies = {side: list(ahead.units_of[side]) for side in (self.side, self.foe)}
        self.hexes = {p: ahead.last_hexes[p] for army in self.armies.values() for p in army}
        self.taken = area_of(self.hexes.values())
        self.places = {c.site.hex: self._place(c) for c in claims.places if c.site.is_plain}
        self.kills_to_win = {side: claims.kills_to_win(side) for side in self.armies}
        self.fates = {piece: self._fate(piece) for piece in self.hexes}
        self.reach, self.blow = cache(self._reach), cache(self._blow)
        self._sees = cache(partial(ahead.state.ask, "sees"))
        self._sorts, self._footing = cache(self._sorts_of), cache(self._footing_in)

    def _place(self, claim: Claim) -> Place:
        place, claims = Place(claim.site.sticks, {}, {}, {}), self.judge.claims
        for side, prizes in claim.every.items():
            best = max(prizes.values(), key=claims.total, default=_NOTHING)
            lump = best.seen + best.unseen
            rent = claims.total(best) - lump
            is_early = self.judge.clock.turns > 0
            place.worth[side] = (
                weights.LUMP * lump + weights.RENT * rent if is_early else lump + rent
            )
            place.seen[side], place.income[side] = best.seen, best.income * is_early
        return place

    def _fate(self, piece: int) -> Fate:
        """A wound costs what it scores, and part of what the piece's death would."""
        judge, wear = self.judge, self.study.worth.wear
        fresh, use = self.study.stage.sort_of(self.ahead, piece), judge.clock.use
        head, scored = wear.head_money(fresh), wear.bounty(fresh) - wear.head_money(fresh)
        rest = (
            use * self.study.worth.price_in_full(fresh) + head + judge.claims.riding.get(piece, 0)
        )
        wearing = weights.LAST_WOUNDS + (1 - weights.LAST_WOUNDS) * use

        def cost(health: int) -> float:
            lost = 1 - health / FULL
            part = wearing * lost * (weights.WOUND + weights.GRAVE_WOUND * lost) if health else 1
            return scored * lost + rest * part

        return Fate({max(1, round(FULL * judge.fortunes.health(piece))): 1.0}, 1.0, cache(cost))

    def gain(self, striker: int, target: int, blow: Blow) -> float:
        """What an attack gains if it is the first."""
        return net_gain(self.fates, striker, target, blow)

    def arms(self, piece: int) -> tuple[Arm, ...]:
        return self.study.profiles.rallied(self.outlook.forces([piece])[0].profile)[1]

    def span(self, piece: int) -> float:
        """How far from its hex it could strike, after a move."""
        pace = self.outlook.forces([piece])[0].profile.pace
        return max((float(pace.points) + arm.far for arm in self.arms(piece)), default=0.0)

    def _reach(self, piece: int, hex: int) -> int:
        """Where it could go from a hex. A place of ours may be empty when the enemy moves."""
        ahead, edit = self.ahead, Supposition(self.ahead.state, in_place=True)
        holders = [p for p in self.armies[self.side] if self.hexes[p] in self.places]
        with ahead.state.trial():
            for holder in holders if ahead.sides[piece] == self.foe else ():
                edit.take_off(holder)
            if hex != ahead.last_hexes[piece]:
                edit.put(piece, hex)
            reach = self.outlook.reach(self.outlook.forces([piece])[0])
        return reach & ~(self.taken & ~area_of(self.hexes[p] for p in holders)) | 1 << hex

    def stands(self, piece: int, hex: int, arm: Arm) -> int:
        """The hexes from which it could use a weapon in a turn that it begins in a hex."""
        if self.study.strikes_first(self.ahead.sides[piece], arm.weapon.action):
            return 1 << hex
        reach = self.reach(piece, hex)
        return (
            reach if arm.stride > self.grid.size else reach & self.grid.within(hex, int(arm.stride))
        )

    def shots(
        self, piece: int, hex: int, target: int, at: int
    ) -> Iterator[tuple[Blow, float, int]]:
        """Its attacks from where it is and, if it does better by that, from where it could go.

        Each comes with the chance that it is fit to make it, and the hex that it is made from.
        """
        within, best = self.grid.within, 0.0
        is_tied = hex in self.places and not self.places[hex].sticks
        for arm in self.arms(piece):
            stands = self.stands(piece, hex, arm) * (not is_tied) & ~(1 << at)
            tries = [hex]
            for gap in range(arm.near, arm.far + 1):
                ring = stands & within(at, gap) & ~within(at, gap - 1) & ~(1 << hex)
                tries += hexes_of(ring)[:_STANDS] if ring else ()
            for stand in tries:
                blow = self.blow(piece, arm, stand, target, at)
                if blow and (gain := arm.power * self.gain(piece, target, blow)) > best:
                    best = gain
                    yield blow, arm.power, stand

    def _blow(self, piece: int, arm: Arm, hex: int, target: int, at: int) -> Blow | None:
        gap, study, weapon = self.grid.distance(hex, at), self.study, arm.weapon
        if not arm.near <= gap <= arm.far:
            return None
        if gap > 1 and study.needs_sight(weapon.action) and not self._sees(hex, at):
            return None
        sort = self._sorts(target)[1]
        ground = study.threats.like_ground(sort.side, self.outlook.ground(at))
        hexside = self.ahead.read(HEXSIDE, (hex, at)) if gap == 1 else None
        footing = self._footing(arm, sort.side, hex)
        duel = Duel(weapon, self._sorts(piece)[0], gap, sort, 1, ground, hexside, footing)
        return study.blows.of(duel)

    def _footing_in(self, arm: Arm, against: int, hex: int) -> Record | None:
        """None for terrain from which a piece attacks as it does from open ground."""
        terrain: Record = self.study.stage.plainest(self.outlook.ground(hex))[0]
        is_level = self.study.threats.footing(arm.weapon, against, terrain) == (1, 1)
        return None if is_level else terrain

    def _sorts_of(self, piece: int) -> tuple[Sort, Sort]:
        """As a striker, and as a target with its exact health."""
        study, profile = self.study, self.outlook.forces([piece])[0].profile
        health = [(name, self.ahead.read(name, piece)) for name in study.worth.wear.health]
        striker = study.profiles.rallied(profile)[0].striker
        return study.blows.like_striker(striker), profile.target.having(*health)
