"""Who holds each place that pays, who wants it, and who is near enough to matter."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from heapq import nlargest
from math import inf
from typing import NamedTuple

from melthoen.bots import breaching, weights
from melthoen.bots.clock import Clock
from melthoen.bots.progress import Progress
from melthoen.bots.study import FAR, Prize, Study
from melthoen.bots.study.profiles import Profile
from melthoen.bots.study.scouting import LEAD, MOST_STOCK
from melthoen.bots.study.sites import Site
from melthoen.bots.study.stage import Scene
from melthoen.bots.study.stakes import Quota, Track
from melthoen.core.api import MelthoenError, Number
from melthoen.core.api.lookahead import Cell, Lookahead
from melthoen.core.api.supposing import Supposition

_INCOME_TURNS = 3
_BRINK = 2
_IN_SIGHT = 6
_PLACES_WISHED = 5
_GREATEST_PULL = 1 / 8
"""Of a victory. A place that is worth more still must not draw the whole army."""


class Claim(NamedTuple):
    site: Site
    prizes: dict[int | None, Prize]
    """For each kind of our pieces that gains by it."""
    ours: float
    """The most that one of ours gains."""
    theirs: float
    """The most that an enemy gains."""
    every: dict[int, dict[int | None, Prize]]
    """The prizes of our side and of each enemy."""
    swing: float
    """The difference between our having it and his, when that comes to count."""


class Claims:
    def __init__(
        self,
        study: Study,
        ahead: Lookahead,
        clock: Clock,
        side: int,
        enemies: list[int],
        *,
        is_urged: bool = True,
        in_full: bool = False,
    ) -> None:
        """With `in_full`, nothing is taken off a place for the chance of losing it again.

        If it `is_urged`, kills and places count for more when a very few of them would win.
        """
        self.study, self.ahead, self.clock, self.side = study, ahead, clock, side
        self.enemies, self._paid = enemies, min(clock.turns + 1, _INCOME_TURNS)
        self.is_urged = is_urged
        self.places: list[Claim] = []
        self.zones: list[tuple[Site, int, dict[int | None, Prize]]] = []
        self._mights: dict[Profile, float] = {}
        names = study.sites.needed_stocks
        stocks = {
            one: tuple([self._stock(name, one) for name in names]) for one in (side, *enemies)
        }
        for site in study.sites.all:
            ground = study.stage.ground(ahead, site.hex)
            prizes = {one: study.prizes(site, one, ground, stock) for one, stock in stocks.items()}
            if site.is_zone:
                self.zones += [(site, one, found) for one, found in prizes.items() if found]
                continue
            if study.is_a_race:
                prizes = {one: self._near_the_end(one, found) for one, found in prizes.items()}
            if swing := min(sum(self._stakes(prizes)), _GREATEST_PULL * study.worth.victory):
                if clock.turns and not in_full and study.changes_hands(site):
                    prizes = {one: self._for_now(found) for one, found in prizes.items()}
                self.places.append(Claim(site, prizes[side], *self._stakes(prizes), prizes, swing))

    def _stakes(self, prizes: dict[int, dict[int | None, Prize]]) -> tuple[float, float]:
        ours, *theirs = (
            max(map(self.total, {*found.values()}), default=0.0) for found in prizes.values()
        )
        return ours, max(theirs, default=0.0)

    def _stock(self, name: str, side: int) -> Number:
        """One that comes in turn by turn will be there when it is wanted."""
        if self.clock.turns > 1 and name in self.study.reading.moments.writes:
            return MOST_STOCK
        return min(self.ahead.read(name, side) or 0, MOST_STOCK)

    def _for_now(self, prizes: dict[int | None, Prize]) -> dict[int | None, Prize]:
        """A place that can change hands will go to whoever wins the fight, if there is time."""
        temper = self.study.temper
        doubt = temper.fickle * (1 - 1 / (1 << self.clock.turns))
        return {
            kind: p._replace(unseen=p.unseen - doubt * p.seen, income=temper.rent * p.income)
            for kind, p in prizes.items()
        }

    def _near_the_end(self, side: int, prizes: dict[int | None, Prize]) -> dict[int | None, Prize]:
        """Where places and kills count towards one win, a place is as urgent as a kill is."""
        foes = self.study.stage.enemies[side]
        stakes = (stake for foe, stake in self.on_the_brink.items() if foe in foes)
        rate = weights.URGENCY * max(stakes, default=0.0) / self.study.worth.piece
        return {k: p._replace(unseen=p.unseen + rate * p.seen) for k, p in prizes.items()}

    def after(self, changed: Collection[Cell]) -> "Claims":
        """Those of the position as it now is."""
        study, names = self.study, {name for name, _ in changed}
        if names.isdisjoint(study.reading.land) and names.isdisjoint(study.sites.needed_stocks):
            return self
        return Claims(
            study, self.ahead, self.clock, self.side, self.enemies, is_urged=self.is_urged
        )

    @cached_property
    def leads(self) -> bool:
        ask = self.ahead.state.ask
        return all(ask("score", self.side) > ask("score", foe) for foe in self.enemies)

    @cached_property
    def guarding(self) -> float:
        """How much of a place's worth a guard saves, if an enemy could walk in."""
        if not self.clock.moves[self.side]:
            return 1.0
        return self.study.temper.guard * (weights.THRIFTY_LEADER if self.leads else 1)

    def total(self, prize: Prize) -> float:
        return prize.seen + prize.unseen + prize.income * self._paid

    def rents(self) -> float:
        """What the places that stay a side's will yet add to its lead, or take back of it.

        A side has of a place half of what the enemy would gain by it, less what it would itself.
        """
        total = 0.0
        for claim in self.places:
            if claim.site.sticks and claim.site.is_plain:
                ours, *theirs = (
                    max((self.total(prize) - prize.seen for prize in own.values()), default=0)
                    for own in claim.every.values()
                )
                total += (max(theirs, default=0) - ours) / 2
        return total

    def kind(self, piece: int) -> int | None:
        return self.study.kind_of(piece, self.ahead.sides[piece], self.ahead.types[piece])

    @cached_property
    def borne(self) -> dict[int, float]:
        """What depends on a piece wherever it is: the game, its load, or a zone it is bound for."""
        study, ahead = self.study, self.ahead
        sudden = study.worth.victory * weights.SUDDEN
        found = {piece: share * sudden for piece, share in study.stakes.precious.items()}
        for quota, stake in self._brinks:
            found |= dict.fromkeys(quota.pieces, stake)
        loads = Progress(study, ahead, self.clock.turns).loads() if study.ventures else {}
        for piece, load in loads.items():
            found[piece] = found.get(piece, 0) + weights.BOUND * load
        for _, side, prizes in self.zones:
            for piece in ahead.pieces_of[side]:
                if prize := prizes.get(self.kind(piece)):
                    found[piece] = max(found.get(piece, 0), weights.BOUND * self.total(prize))
        return found

    @cached_property
    def _brinks(self) -> list[tuple[Quota, float]]:
        return [(quota, self._nearer_the_brink(quota)) for quota in self.study.stakes.quotas]

    def _nearer_the_brink(self, quota: Quota) -> float:
        """What one more loss costs. It is little while there are many to spare and few turns."""
        ahead, worth = self.ahead, self.study.worth
        alive = [piece for piece in quota.pieces if ahead.hex_of(piece) is not None]
        gone = sum(ahead.statuses[piece].id == "eliminated" for piece in quota.pieces)
        spare = self._losses_to_lose(quota.side, alive[:_BRINK]) or max(
            _BRINK + 1, quota.fatal - gone
        )
        if quota.scores:
            return self._step(spare)
        in_time = min(1.0, (self.clock.turns + 1.5) / spare)
        most = min(worth.victory * weights.SUDDEN, weights.BRINK * worth.piece)
        return most / spare * in_time * in_time

    @cached_property
    def on_the_brink(self) -> dict[int, float]:
        """The sides that a very few kills or places would beat, with what the next one costs."""
        found = {quota.side: stake for quota, stake in self._brinks if quota.scores and stake}
        for tally in self.study.tallies:
            if steps := self._steps_to_win(tally, _BRINK):
                found |= dict.fromkeys(self.study.stage.enemies[tally.side], self._step(steps))
        return found

    def _step(self, spare: int) -> float:
        is_near = self.is_urged and spare <= _BRINK
        return weights.BRINK * self.study.worth.piece / (spare * spare) / 2 * is_near

    @cached_property
    def quarry(self) -> list[list[int]]:
        """For each side, the enemies whose loss both scores and brings it nearer a sudden win."""
        study, found = self.study, []
        for side, foes in enumerate(study.stage.enemies):
            quotas = [q for q in study.stakes.quotas if q.scores and q.side in foes]
            is_tallied = any(tally.side == side for tally in study.tallies)
            own = [piece for foe in foes for piece in self.ahead.units_of[foe]]
            found.append([p for p in own if is_tallied or any(p in q.pieces for q in quotas)])
        return found

    def kills_to_win(self, side: int) -> float:
        """How many of those it needs with the places that it has, if a few would do."""
        own = (tally for tally in self.study.tallies if tally.side == side)
        found = [self._steps_to_win(tally, _IN_SIGHT) for tally in own]
        if pieces := self.quarry[side][:_IN_SIGHT]:
            found.append(self._losses_to_lose(self.ahead.sides[pieces[0]], pieces))
        return min(filter(None, found), default=inf)

    def _steps_to_win(self, tally: Track, most: int) -> int | None:
        state, now = self.ahead.state, self.ahead.read(tally.variable, tally.of) or 0
        edit, (owner, name) = Supposition(state, in_place=True), tally.variable.split(".")
        with suppress(MelthoenError), state.trial():
            for steps in range(1, most + 1):
                edit.set(owner, tally.of, name, now + steps)
                if any(map(self._is_beaten, self.study.stage.enemies[tally.side])):
                    return steps
        return None

    def _losses_to_lose(self, side: int, pieces: Sequence[int]) -> int | None:
        """If these would do it. The rules are asked, since other things may count as well."""
        state, edit = self.ahead.state, Supposition(self.ahead.state, in_place=True)
        with suppress(MelthoenError), state.trial():
            for count, piece in enumerate(pieces, 1):
                edit.call("eliminate", piece)
                if self._is_beaten(side):
                    return count
        return None

    def _is_beaten(self, side: int) -> bool:
        ask, foes = self.ahead.state.ask, self.study.stage.enemies[side]
        return bool(ask("has_lost", side)) or any(ask("has_won", foe) for foe in foes)

    @cached_property
    def riding(self) -> dict[int, float]:
        """That, and the place that an enemy piece bars."""
        ahead, found = self.ahead, dict(self.borne)
        for claim in self.places:
            holders = [p for p in ahead.pieces_at[claim.site.hex] if ahead.sides[p] in self.enemies]
            holders = [piece for piece in holders if ahead.types[piece]["fights"]]
            for piece in holders if claim.site.stands >> claim.site.hex & 1 else ():
                stake = (
                    self.study.temper.prize
                    * min(claim.ours + claim.theirs, self.study.worth.victory / 2)
                    / len(holders)
                )
                found[piece] = found.get(piece, 0) + stake * (
                    self.clock.moves[self.side] > 0 or 0.5
                )
        return found

    def marginal(self, piece: int, site: Site) -> float:
        """What a piece adds to its side's lead by being in a wide site, if the game ends now."""
        ahead, sites, leads = self.ahead, self.study.sites, []
        scene = Scene(Supposition(ahead.state, in_place=True), ends=True)
        for hex in (site.hex, sites.neutral[self.side]):
            with ahead.state.trial():
                scene.edit.put(piece, hex)
                leads.append(sites.after_a_turn(scene, self.side, [], sites.stage.last_turn)[LEAD])
        return leads[0] - leads[1]

    def way(self, site: Site, profile: Profile) -> list[float]:
        """How far it is from each hex."""
        return self.study.distances(site, profile.fresh, self._gaps[profile.fresh.side])

    @cached_property
    def _gaps(self) -> list[int]:
        return [breaching.gaps(self.study, self.ahead, side) for side in self.study.stage.sides]

    def turns_to(self, site: Site, profile: Profile, hex: int) -> float:
        distance = self.way(site, profile)[hex]
        return distance / profile.pace.points if profile.pace.points else FAR * bool(distance)

    def might(self, profile: Profile) -> float:
        """In usual pieces."""
        if profile not in self._mights:
            mass = profile.mass / self.study.worth.usual_mass
            powers = [arm.power for arm in profile.arms if arm.weapon.joint]
            self._mights[profile] = (mass + powers[0]) / 2 if powers else mass
        return self._mights[profile]

    def wage(self, profile: Profile) -> float:
        """What it costs to tie a piece up for a turn, in usual pieces."""
        return (1 + self.might(profile)) / 2

    def presence(self, piece: int, profile: Profile, moves: int) -> Mapping[int, float]:
        """How much a piece counts at the places that it is most drawn to, by their numbers."""
        key = profile, self.ahead.last_hexes[piece], moves
        if (found := self._presences.get(key)) is None:
            wishes, total = [], 0.0
            for at, claim in enumerate(self.places):
                if (turns := self.turns_to(claim.site, profile, key[1])) <= moves:
                    near = 1 / (1 + weights.REMOTENESS * turns)
                    wishes.append((near * near * near * claim.swing, near, at))
                    total += wishes[-1][0]
            mass = self.might(profile) / (total or 1)
            best = nlargest(_PLACES_WISHED, wishes)
            found = self._presences[key] = {at: mass * near * wish for wish, near, at in best}
        return found

    @cached_property
    def _presences(self) -> dict[tuple[Profile, int, int], dict[int, float]]:
        places = [(claim.site, claim.swing) for claim in self.places]
        return _kept_for((self.clock, *self._gaps, *places))

    def forces(self, pieces: Sequence[tuple[int, Profile]]) -> list[float]:
        found = [0.0] * len(self.places)
        for piece, profile in pieces:
            if profile.fights:
                moves = self.clock.moves[side := self.ahead.sides[piece]] + (side == self.side)
                for at, amount in self.presence(piece, profile, moves).items():
                    found[at] += amount
        return found


@lru_cache(maxsize=4)
def _kept_for(places: Hashable) -> dict[tuple[Profile, int, int], dict[int, float]]:
    """Presences outlive a decision, while the clock and what the places are worth stay."""
    return {}
