"""What the bots work out about a game from its rules, once: how it is fought, and for what.

Everything is found by staging positions and running the real rules on them. Nothing here depends
on a game in play, so a bot's choice is the same whatever it has been asked before.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from math import fsum
from typing import Any, NamedTuple

from melthoen.bots import weights
from melthoen.bots.study.angles import Angles
from melthoen.bots.study.blows import Blows
from melthoen.bots.study.drill import Drill
from melthoen.bots.study.duels import Duels
from melthoen.bots.study.hazards import has_hazards
from melthoen.bots.study.leaders import Leaders
from melthoen.bots.study.notes import Notes
from melthoen.bots.study.profiles import Profile, Profiles
from melthoen.bots.study.rations import Rations
from melthoen.bots.study.reading import IDENTITY, Reading
from melthoen.bots.study.recipes import find_recipes
from melthoen.bots.study.scouting import LEFT, MADE, VERDICT
from melthoen.bots.study.sieges import Sieges
from melthoen.bots.study.sites import Site, Sites
from melthoen.bots.study.stage import Ground, Sort, Stage
from melthoen.bots.study.stakes import Stakes
from melthoen.bots.study.stocks import find_stocks
from melthoen.bots.study.ventures import find_ventures
from melthoen.bots.study.worth import Worth
from melthoen.core.api import Action, ActionType, Game, Record, hexes_of
from melthoen.core.api.footprints import HEXSIDE

_GROUNDS = 30
_AREAS_KEPT = 2_000
FAR = 999.0
"""The distance of a hex from which there is no way."""


class Prize(NamedTuple):
    """What a site is worth to a piece, in points."""

    seen: float
    """What shows in its side's fortune as soon as it comes there."""
    unseen: float
    """What does not."""
    income: float
    """And for each turn."""
    leaves: bool
    is_late: bool
    """Whether it takes an order that cannot follow a move in the same turn."""


class Study:
    def __init__(self, game: Game, *, hinted: bool = False) -> None:
        """If it is `hinted`, the packs' `strength_worth` is believed."""
        self.notes = Notes(game, "hinted" * hinted)
        self.reading = Reading(game)
        self.stage = Stage(self.reading)
        self.drill = Drill(self.stage)
        self.stakes = Stakes(self.stage)
        self.stocks = find_stocks(self.drill)
        self.sites = Sites(self.drill, self.stakes, self.stocks, self.notes)
        per_strength = self.stage.opening.state.ask("strength_worth") / 100 if hinted else None
        recipes, marking = find_recipes(self.sites)
        self.worth = Worth(Duels(self.drill), self.sites, self.stocks, recipes, per_strength)
        self.ventures = find_ventures(self.worth, recipes, marking)
        self.has_hazards = self.notes.get("hazards", lambda: has_hazards(self.worth))
        self.pays_anywhere = any(map(self.sites.pays_anywhere, self.stage.sides))
        self.threats, self.temper = self.worth.threats, self.worth.temper
        self.profiles = Profiles(self.threats)
        self.upkeep = self.worth.upkeep
        self.leaders = Leaders(self.threats, self.upkeep)
        self.angles = Angles(self.threats)
        self.sieges = Sieges(self.sites)
        self.prizes = cache(self._prizes)
        self.changes_hands = cache(self._changes_hands)
        self.distances = cache(self._distances)
        self.kind_of = cache(self._kind_of)
        self.mass_of = cache(lambda side, type: self.threats.mass(Sort(side, type.base)))
        """The strength of a fresh piece of a type."""
        self.spot = cache(lambda area: Site(hexes_of(area)[0], area))
        """A site for any area, by which to ask the way there."""
        self.widened = lru_cache(maxsize=_AREAS_KEPT)(self._widened)
        self._fields: dict[Any, list[float]] = {}
        drill, stage = self.drill, self.stage
        self.phases = [[p for s in army[:1] for p in stage.bench(s)] for army in stage.armies]
        """Each side's own phases."""
        if self.reading.steering.intersection(self.reading.summons):
            self.phases = [sorted({*chain(*self.phases)}, key=lambda p: p.index)] * len(self.phases)
        self.move_phases = [
            [phase.index for phase in own if any(phase in mover.phases for mover in drill.movers)]
            for own in self.phases
        ]
        self.attacks = {weapon.action: weapon for weapon in drill.weapons}
        self.fights_jointly = drill.is_joint
        usual = (self.threats.yardstick(w, side) for w in drill.weapons for side in stage.sides)
        duels = self.threats.duels
        self.compulsory = {duel.weapon for duel in usual if duel and duels.is_compulsory(duel)}
        self.declarations = {weapon.action for weapon in drill.weapons if weapon.declared}
        reading, aims = self.reading, self.reading.scoring | self.reading.deciding
        blows = {name for action in self.attacks for name in reading.does[action].writes}
        self.tallies = [t for t in self.stakes.tracks if t.variable in blows and t.share > 0]
        """The counts that attacks raise, and that win when they are high enough."""
        self.is_a_race = bool(self.tallies or any(quota.scores for quota in self.stakes.quotas))
        self.is_a_race &= not reading.deciding.isdisjoint({"unit.hex", *reading.land})
        """Whether places as well as kills bring a sudden win nearer."""
        counted = {*self.worth.variables, *self.stocks, *IDENTITY - {"unit.hex"}}
        self.felt = (
            aims
            | counted
            | {*self.worth.dues, *self.worth.hands}
            | {*(reading.land if self.sieges.all else ())}
            | {name for venture in self.ventures for name in venture.variables}
        )
        """The variables that a side's fortune rests on."""
        self.telling = {*self.worth.variables, *IDENTITY}
        """The variables whose change calls for a new forecast."""
        shaping = {*self.profiles.conditions, *self.profiles.climate, *reading.land}
        self.unfelt = reading.types.keys() - self.telling - shaping
        """Those that make no difference to how any piece is seen."""
        self.rations, self.blows = Rations(drill), Blows(self.worth)
        pays = reading.moments.writes & {*aims, *self.stocks, "unit.status", *self.worth.variables}
        levers = (
            reading.moments.reads - drill.passing - IDENTITY - {*self.worth.variables, *self.stocks}
        )
        self.ripening = levers.intersection(self.profiles.conditions)
        """The unit variables that a rule may turn into others as phases pass."""
        self.slow_levers = levers if pays else frozenset()
        """The variables that a rule may turn into points or losses as phases pass."""
        self.last_chance = [
            {a: phase.index for phase in own for a in self.attacks if phase in a.phases}
            for own in self.phases
        ]
        self.readiness = {action: self._readiness(action) for action in self.attacks}
        used = {v for a in self.attacks for v in reading.needs[a].reads & reading.does[a].writes}
        self.charges = used.intersection(self.profiles.conditions) - counted
        """The unit variables that an attack both asks about and changes, such as being loaded."""
        struck = {name for action in self.attacks for name in reading.does[action].writes}
        self.plights = {*self.worth.wear.injuries, *(struck & self.ripening)}
        """The unit variables by which an attack can leave a piece in a bad state."""
        self.stacks = [self._stacks(army) for army in stage.armies]
        """For each side, whether two of its units may share a hex."""
        subtle = {*self.profiles.conditions, *self.profiles.climate, *self.reading.land, HEXSIDE}
        self.subtle = subtle & (self.reading.read_in_play | self.reading.obstacles)
        """The variables whose change may pay later, by altering how pieces fight or move."""
        met = reading.walking.reads - reading.obstacles - counted - IDENTITY - drill.passing
        self.snares = met if reading.walking.writes & drill.wounds else frozenset()
        """Those that may make it harmful for an enemy to move, as a watch or a trap does."""

    def fill_tables(self, *, thoroughly: bool = False) -> Iterator[float]:
        """Measure now what play will soon ask for, and give the share that is done at each step.

        The rest is measured when it is first wanted, which gives the same figures.
        """
        stage, ahead = self.stage, self.stage.opening.ahead
        profiles = list(dict.fromkeys(self.profiles.of(ahead, range(len(ahead.sides)))))
        grounds = list(dict.fromkeys(map(stage.plainest, stage.grounds.values())))
        steps: list[tuple[Profile, Ground | None]] = [(profile, None) for profile in profiles]
        if thoroughly:
            steps += [(worn, None) for one in profiles for worn in self.profiles.as_it_wears(one)]
            firsts = {one.fresh.side: one for one in profiles if one.fights}.values()
            steps += [(one, ground) for one in firsts for ground in grounds[:_GROUNDS]]
        for done, (profile, ground) in enumerate(steps):
            yield done / len(steps)
            ground = ground and self.threats.like_ground(profile.fresh.side, ground)
            for weapon in self.drill.weapons if profile.arms or profile.fights else ():
                table = self.threats.shelter if weapon.joint else self.threats.softness
                table(weapon, profile.target, ground)
        self.notes.save()

    def _changes_hands(self, site: Site) -> bool:
        """Whether what a piece gains by a place can be lost again, unlike loot or a burnt house."""
        if not site.sticks or not site.is_plain:
            return not site.sticks
        key = f"changes hands {site.hex}"
        return self.notes.get(key, lambda: self.sites.can_be_taken_back(site))

    def is_attack(self, order: Action) -> bool:
        return order.type in self.attacks

    def lingering(self, fresh: Sort) -> float:
        """How much of a piece's use its side loses if it leaves."""
        return weights.LINGERING * self.profiles.is_soldier(fresh)

    def strikes_first(self, side: int, attack: ActionType) -> bool:
        """Whether a side's phases for an attack all come before its pieces move."""
        return self.last_chance[side].get(attack, -1) < min(self.move_phases[side], default=-1)

    def needs_sight(self, action: ActionType) -> bool:
        return "sees" in self.reading.needs[action].calls

    def loss_beside_an_enemy(self, profile: Profile) -> float:
        """What a turn there costs a piece that is in a bad state, as by giving itself up."""
        plights = self.plights if profile.has_conditions else ()
        states = [pair for pair in profile.striker.settings if pair[0] in plights]
        return weights.KEEPING * self.upkeep.beset(profile.fresh.having(*states)) if states else 0.0

    def _widened(self, area: int, by: int) -> int:
        for _ in range(by):
            area = self.stage.grid.spread(area)
        return area

    def _readiness(self, action: ActionType) -> list[tuple[str, Any, bool]]:
        """Unit variables, each with a value that a piece must have, or must not, to attack so."""
        drill, asked = self.drill, self.reading.needs[action].reads
        marks = drill.marks.get(action, {}).items()
        shared = {key for mover in drill.movers for key in drill.keys.get(mover, ())}
        return [
            *((name, mark, False) for name, mark in marks if name in asked and type(mark) is bool),
            *(
                (*key, True)
                for key in drill.keys[action]
                if key in shared and key[0][:5] == "unit."
            ),
        ]

    def _stacks(self, army: list[Sort]) -> bool:
        lane = self.stage.lane
        for sort in [sort for sort in army if sort.type["fights"]][:1]:
            for bench in list(self.stage.bench(sort).values())[:1]:
                with bench.trying():
                    return bool(bench.state.ask("has_room", bench.add(sort, lane[-1]), lane[0]))
        return False

    def _kind_of(self, piece: int, side: int, type: Record) -> int | None:
        """The scenario's piece that stands for one in play at the sites."""
        opening, kinds = self.stage.opening.ahead, self.sites.kinds
        if piece < len(kinds) and (opening.sides[piece], opening.types[piece]) == (side, type):
            return kinds[piece]
        scouts = self.sites.scouts(side)
        alike = [scout for scout in scouts if opening.types[scout].base is type.base]
        alike += [s for s in scouts if opening.types[s]["fights"] == type["fights"]]
        return next((scout for scout in alike if not self.stakes.is_key(scout)), None)

    def _prizes(
        self, site: Site, side: int, ground: Ground, stocks: tuple[Any, ...]
    ) -> dict[int | None, Prize]:
        """For each kind of a side's pieces that gains by a site."""
        found: dict[int | None, Prize] = {}
        for kind in self.sites.scouts(side):
            pay = self.sites.payoff(site, kind, ground, stocks)
            at_once, by_work, income, at_the_end = (self.worth.priced(m, side) for m in pay[:4])
            sudden = (
                (pay.at_once[VERDICT] + pay.each_turn[VERDICT])
                * self.worth.victory
                * weights.SUDDEN
            )
            at_once -= pay.at_once[VERDICT] * self.worth.victory * weights.SUDDEN
            income -= pay.each_turn[VERDICT] * self.worth.victory * weights.SUDDEN
            if pay.by_work[MADE] and self.reading.moments.writes & {*self.sites.needed_stocks}:
                income += weights.DEPOT * by_work
            is_late = by_work > 0 and site.is_zone and self.sites.takes_a_turn(side, kind, site.hex)
            unseen = sudden + by_work + at_the_end - self._surplus(kind, pay.by_work[LEFT])
            prize = Prize(at_once, unseen, income, pay.leaves, is_late)
            if prize.seen + prize.unseen + prize.income > 1e-9:
                found[kind] = prize
        return found

    def _surplus(self, piece: int, share: float) -> float:
        """Of a leaver's share of a win, what is not counted since others could leave instead."""
        sides = self.stage.opening.ahead.sides
        shares = fsum(its for p, its in self.stakes.leavers.items() if sides[p] == sides[piece])
        return share * self.worth.victory * weights.SUDDEN * (1 - 1 / max(1.0, shares))

    def _distances(self, site: Site, sort: Sort, gaps: int) -> list[float]:
        """From each hex, by a fresh piece's step costs as the game starts, with some breaches."""
        scene, grid = self.stage.opening, self.stage.grid
        by_routes, found = self.threats.pace(sort).by_routes, [FAR] * grid.size
        with scene.trying():
            for hex in hexes_of(gaps):
                self.stage.lay(scene, hex, self.sieges.all[sort.side].ruin)
            field = scene.ahead.distances(scene.add(sort, site.hex), site.stands)
            if (key := (field, by_routes)) in self._fields:
                return self._fields[key]
            self._fields[key] = found
            for distance, area in field.whole():
                for hex in hexes_of(area):
                    found[hex] = float(distance)
        return found
