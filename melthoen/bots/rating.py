"""What each hex is worth to one piece."""

from collections.abc import Sequence
from functools import cached_property, partial
from heapq import nsmallest
from itertools import islice
from math import fsum
from typing import NamedTuple

from melthoen.bots import weights
from melthoen.bots.blocking import Blocking
from melthoen.bots.breaching import worksite
from melthoen.bots.character import Character
from melthoen.bots.chores import Chore, Chores
from melthoen.bots.errands import Errands
from melthoen.bots.exposure import Exposure
from melthoen.bots.formation import Formation
from melthoen.bots.hints import points
from melthoen.bots.openings import Openings
from melthoen.bots.situation import Situation
from melthoen.bots.study.hazards import losses
from melthoen.bots.study.stage import Scene
from melthoen.bots.targets import Force
from melthoen.core.api import Number, area_of, hexes_of
from melthoen.core.api.lookahead import DistanceField
from melthoen.core.api.supposing import Supposition

_LOST_WAY = 200
_FRONT = 6
_BONDS = 25
_TURNS_SURVEYED = 3


class Merits(NamedTuple):
    """In points."""

    opening: float
    safety: float
    place: float
    """For taking or guarding one, as far as that does not show at once."""
    advance: float
    care: float
    """For what its ground does to its health, and for being with a leader or with the led."""
    formation: float
    hinted: float

    @property
    def total(self) -> float:
        return fsum(self)


class Rating:
    def __init__(self, situation: Situation, piece: int, start: int, character: Character) -> None:
        """`start` is where the piece is or, if it is not on the map, near where it may come on."""
        self.situation, self.piece, self.start = situation, piece, start
        outlook, claims = situation.outlook, situation.claims
        self.ahead, self.study, self.grid = outlook.ahead, outlook.study, outlook.grid
        self.origin = self.ahead.hex_of(piece)
        self.force = self.moved = self._as_it_is()
        self._hazards: dict[int, float] = {}
        self.theatre = theatre = situation.theatre(start)
        edit = Supposition(self.ahead.state, in_place=True)
        forces, coming = situation.forces, situation.coming
        self.formation = Formation(situation, theatre, self.force, character.steadiness)
        with self.ahead.state.trial():
            edit.take_off(piece, "waiting")
            self.exposure = Exposure(theatre, piece, self._near_foes(start), coming)
        with self.ahead.state.trial():
            if self.origin is None:
                edit.put(piece, start)
            self.errands = Errands(claims, self.force, forces[0], forces[1], self.exposure.reach)
            pace = self.force.profile.pace.points if self.study.ventures else 0
            if pace and (chore := Chores(outlook.fortunes, claims, piece, float(pace)).best()):
                self.errands.take_on(chore)
            walls = worksite(self.study, self.ahead, self.force.profile.fresh)
            if walls and self.force.profile.pace.points and not self.force.profile.arms:
                self.errands.take_on(Chore(walls, weights.BREACH * self.study.worth.piece / 2))
            self.goals = self._goals()
        self.openings = Openings(theatre, coming, self.force)
        runners = theatre.foes if self.force.profile.arms else []
        self.blocking = Blocking(claims, piece, theatre.friends, runners)
        is_feared = any(claims.clock.moves[side] for side in claims.enemies)
        self.patience, temper = self._patience(), self.study.temper
        self.caution = temper.caution * is_feared * self.patience
        if temper.swagger and self.patience <= 1:
            self.caution *= 1 - temper.swagger * situation.edge
        if not self.study.stakes.is_key(piece):
            self.caution *= character.caution
        is_dear = self.study.rations.are_short and self.exposure.zone and not self.errands.is_bound
        self._leisure = weights.DEAR_ORDERS if is_dear else 1.0
        if self.study.rations.are_short:
            self._leisure *= 1 + weights.STRAGGLER * self._lag

    @cached_property
    def _lag(self) -> int:
        """By how many hexes it is behind the foremost of its side, up to a few."""
        hexes, distance, foes = self.ahead.last_hexes, self.grid.distance, self.theatre.targets
        own = [self.start, *(hexes[piece] for piece, _ in self.theatre.friends)]
        gaps = [min((distance(hex, foe) for foe in foes), default=0) for hex in own]
        return min(_FRONT, gaps[0] - min(gaps))

    def _patience(self) -> float:
        """A side that does not lead dares more, and in a stand-off more still as time runs out."""
        situation = self.situation
        _, arms = self.study.profiles.rallied(self.force.profile)
        if self.force.profile.fights and not arms and self.study.attacks:
            return weights.HELPLESS
        if situation.leads and not situation.claims.clock.moves[situation.claims.side]:
            return weights.LAST_WORD
        if self.study.stakes.is_key(self.piece):
            return weights.PRECIOUS
        if situation.leads:
            return 1.0
        if self.exposure.mates or (
            self.exposure.zone >> self.start & 1 and situation.claims.places
        ):
            return weights.BEHIND * (situation.restraint if self.study.fights_jointly else 1)
        left = situation.claims.clock.moves[situation.claims.side] - 1
        return weights.BEHIND * max(0.0, min(1.0, 2.5 * left / self.study.stage.last_turn))

    def _as_it_is(self) -> Force:
        return Force(self.piece, self.study.profiles.of(self.ahead, [self.piece])[0])

    def note_what_moving_does(self) -> bool:
        """To be called after a move is tried, since one may cost a piece its trench."""
        was, self.moved = self.moved, self._as_it_is()
        return was != self.moved

    def _near_foes(self, start: int) -> list[Force]:
        distance, hexes = self.grid.distance, self.ahead.last_hexes
        own = self.force.profile.pace.points if self.origin is not None else _LOST_WAY
        return [
            foe
            for foe in self.theatre.foes
            if self.study.profiles.rallied(foe.profile)[1]
            if distance(start, hexes[foe.piece]) <= own + foe.profile.pace.points + 3
        ]

    def _goals(self) -> list[tuple[DistanceField, float, Number]]:
        """Each with what a point of the way is worth, and how near is near enough."""
        situation, profile, ask = self.situation, self.force.profile, self.ahead.state.ask
        claims, found = situation.claims, list[tuple[DistanceField, float, Number]]()
        urgency = self._stride / float(profile.pace.points or 1)
        is_spared = self.study.stakes.is_key(self.piece) or self.errands.is_bound
        area, enough, is_armed = 0, 0, profile.arms or not self.study.attacks
        if profile.fights and is_armed and not is_spared and claims.clock.moves[claims.side]:
            area, enough = situation.quarry, max([arm.far for arm in profile.arms], default=0) // 2
            if situation.leads:
                urgency *= self.study.temper.content * min(1.0, 2 * self._booty)
        elif not self.errands.is_bound and not (profile.fights and not profile.arms):
            area, enough = self._company, 0 if not profile.fights else 2
        if "goals" in situation.hints.given or "urgency" in situation.hints.given:
            area, enough = ask("goals", self.piece), 0
            urgency = points(ask("urgency", self.piece))
        if area:
            area = situation.nearby(self.start, area)
            found.append((self.ahead.distances(self.piece, area), urgency, enough))
        return found

    @property
    def _stride(self) -> float:
        """What a turn's march is worth."""
        return self.study.temper.march * self.study.worth.piece

    @property
    def _booty(self) -> float:
        """What the best enemy nearby is worth, in usual pieces."""
        best = max((target.loss for target in self.theatre.targets.values()), default=0.0)
        return best / self.study.worth.piece

    @cached_property
    def _comrades(self) -> list[int]:
        sides, near = self.ahead.sides, self.situation.around(self.start, hostile=False)
        return [piece for piece in near if sides[piece] == sides[self.piece]]

    @cached_property
    def _company(self) -> int:
        """The units that it leads, or else its side's: those near the enemy, if any is."""
        hexes, types = self.ahead.last_hexes, self.ahead.types
        own = [piece for piece in self._comrades if types[piece]["fights"]]
        led = [] if self.force.profile.fights else list(filter(self._is_bound_to, own))
        troops, front = area_of(hexes[piece] for piece in led or own if piece != self.piece), 0
        for hex in self.theatre.targets if not self.force.profile.fights else ():
            front |= self.grid.within(hex, _FRONT)
        return troops & front or troops

    def is_in_the_fray(self, area: int) -> bool:
        """Whether it may fight or take a place, where it is or in an area."""
        stir = self.exposure.zone | self.openings.posts | self.errands.posts
        return self.force.profile.fights and bool((area | 1 << self.start) & stir)

    def screened(self, hex: int) -> float:
        """What it saves of other places by standing in the enemy's way."""
        outlook, places, reach = self.situation.outlook, self.errands.open_places, 1 << hex
        area = area_of(places) & ~reach
        movers = {threat.force: None for threat in self.exposure.threats if threat.reach & area}
        with self.ahead.state.trial():
            Supposition(self.ahead.state, in_place=True).put(self.piece, hex)
            for force in movers:
                reach |= outlook.reach(force)
        saved = (stake for place, stake in places.items() if not reach >> place & 1)
        return weights.SCREEN * fsum(saved)

    def march(self, hex: int) -> float:
        total = 0.0
        for field, urgency, enough in self.goals:
            distance = field.distance(hex)
            total -= urgency * float(_LOST_WAY if distance is None else max(enough, distance))
        return total

    def aim(self, hex: int, way: int) -> int | None:
        """The place, enemy or friend that a move brings it nearer to, or for a `way` of -1, leaves.

        Of several, it is the one that counts most.
        """
        found = [
            (gain, [at for at, distance in enumerate(distances) if not distance])
            for gain, distances in self.errands.gains(hex)
        ]
        for field, _, _ in self.goals:
            found.append(
                (self.march(hex) - self.march(self.start), [*hexes_of(next(iter(field))[1])])
            )
        distance, at = self.grid.distance, hex if way > 0 else self.start
        for gain, ends in sorted(found, key=lambda pair: -way * pair[0]):
            if ends and way * gain > 0:
                end = min(ends, key=partial(distance, at))
                if way * (distance(self.start, end) - distance(hex, end)) > 0:
                    return end
        return None

    def _is_bound_to(self, other: int) -> bool:
        """Whether one of the two may lead the other."""
        pair = self.ahead.types[self.piece], self.ahead.types[other]
        leader, unit = sorted(pair, key=lambda type: type["fights"])
        return leader["fights"] < unit["fights"] and self.study.leaders.may_lead(leader, unit)

    @cached_property
    def _bonds(self) -> list[tuple[int, float]]:
        """The area around each piece that it leads or is led by, and what being in it is worth."""
        situation, hexes, found = self.situation, self.ahead.last_hexes, []
        turns = situation.claims.clock.turns
        others = list(filter(self._is_bound_to, self._comrades))
        near = nsmallest(_BONDS, others, key=lambda p: self.grid.distance(self.start, hexes[p]))
        for other in situation.outlook.forces(near):
            leader, led = sorted([self.force, other], key=lambda force: force.profile.fights)
            aura = self.study.leaders.aura(leader.profile.fresh)
            wastes = self.study.upkeep.change(led.profile.fresh, None, None) < 0
            worth = weights.KEEPING * aura.keeps * wastes * bool(turns)
            radius = aura.radius
            if leader is not self.force:
                radius += min(2, int(leader.profile.pace.points) // 3)  # it moves after its units
            elif self._company >> hexes[led.piece] & 1:
                is_engaged = self.grid.within(hexes[led.piece], 1) & situation.foes_area
                need = weights.ESCORT * (1 if is_engaged else weights.STANDING_BY)
                worth += need * (aura.helps + 0.02 * self.study.worth.piece)
            if worth:
                found.append((self.grid.within(hexes[other.piece], radius), worth))
        return found

    def survey(self, hexes: Sequence[int]) -> None:
        """Find what it would lose in each of some hexes as the next turns go by."""
        ahead, fortunes = self.ahead, self.situation.outlook.fortunes
        scene, hexes = Scene(Supposition(ahead.state)), [self.start, *hexes]
        sort, share = self.study.stage.sort_of(ahead, self.piece), fortunes.whole(self.piece)
        with scene.trying():
            for lost in islice(losses(self.study.worth, scene, sort, hexes), _TURNS_SURVEYED):
                for hex, loss in zip(hexes, lost, strict=True):
                    self._hazards[hex] = self._hazards.get(hex, 0.0) + share * loss
                share *= weights.LOOMING
        self.staying = self.merits(self.start, 0)

    def _care(self, hex: int) -> float:
        upkeep, total = self.study.upkeep, 0.0
        for area, worth in self._bonds:
            if area >> hex & 1:
                total = max(total, worth) if self.force.profile.fights else total + worth
        if upkeep.matters and self.situation.claims.clock.turns:
            ground = self.study.stage.plainest(self.situation.outlook.ground(hex))
            sort = self.force.profile.ailing
            total += upkeep.change(sort, ground, None) - upkeep.change(sort, None, None)
        if self.grid.within(hex, 1) & self.situation.foes_area:
            total -= self.study.loss_beside_an_enemy(self.force.profile)
        return total

    def merits(self, hex: int, cost: Number, *, checked: bool = True) -> Merits:
        """`cost` is that of the move: 0 for staying, and `never` for coming some other way."""
        force = self.force if hex == self.origin else self.moved
        risk = self.exposure.at(force, hex) if self.caution else 0.0
        opening, place = (
            self.openings.at(hex, cost, checked=checked),
            self.errands.unseen.get(hex, 0.0),
        )
        advance = self._leisure * (self.march(hex) + self.errands.draw(hex))
        advance += self.blocking.at(hex)
        advance -= self._stir(hex)
        return Merits(opening, -self.caution * risk, place, advance, *self._comforts(hex, cost))

    def bearing(self, hex: int) -> float:
        """For a plan, all the merits of a hex but the attacks from it and on it, and its pay."""
        care, formation, hinted = self._comforts(hex, hex != self.origin)
        advance = self.march(hex) + weights.PLANNED_PULL * self.errands.draw(hex)
        moves = self.situation.claims.clock.moves[self.situation.claims.side]
        advance *= (1 + weights.STRAGGLER * self._lag) * min(1, moves / weights.LAST_MOVES)
        advance += self.blocking.at(hex) - self._stir(hex)
        return advance + care + weights.PLANNED_FORMATION * formation + hinted

    def _stir(self, hex: int) -> float:
        """The trifle that it costs to move at all."""
        return 0.0 if hex == self.origin else weights.STIR * self.study.worth.piece

    def _comforts(self, hex: int, cost: Number) -> tuple[float, float, float]:
        """The merits of care, of formation and by hint."""
        hinted = 0.0
        if "standing" in self.situation.hints.given:
            hinted = points(self.ahead.state.ask("standing", self.piece, hex, cost))
        return self._care(hex) - self._hazards.get(hex, 0.0), self.formation.at(hex), hinted

    def turned(self, hex: int, facing: int | None) -> float:
        """What facing some way adds to the merits of a hex."""
        if facing is None:
            return 0.0
        total = self.openings.at(hex, 1, facing=facing) - self.openings.at(hex, 1)
        openness = self.exposure.turned(self.force.profile.fresh.side, hex, facing) - 1
        if openness:
            total -= self.caution * self.exposure.at(self.force, hex) * openness
        if self.study.angles.steers:
            course = self.grid.ray(hex, facing, max(1, int(self.force.profile.pace.points) // 2))
            there, here = (
                self.march(at) + self.errands.draw(at) for at in ((hex, *course)[-1], hex)
            )
            total += weights.HEADWAY * (there - here if course else -self._stride)
        return total

    @cached_property
    def staying(self) -> Merits | None:
        return None if self.origin is None else self.merits(self.origin, 0)
