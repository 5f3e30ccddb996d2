"""What pieces, stocks and victory are worth, in the points of the game's own score."""

from collections.abc import Mapping
from functools import cache, cached_property
from math import fsum, sqrt
from statistics import median
from typing import Any, NamedTuple

from melthoen.bots import weights
from melthoen.bots.study.duels import Duel, Duels
from melthoen.bots.study.dues import find_dues, points_in
from melthoen.bots.study.reading import owned_by
from melthoen.bots.study.recipes import Recipe
from melthoen.bots.study.scouting import COUNTERS, LEAD, Measure
from melthoen.bots.study.sites import Sites
from melthoen.bots.study.stage import Sort
from melthoen.bots.study.stocks import Use
from melthoen.bots.study.threats import Threats
from melthoen.bots.study.upkeep import Upkeep
from melthoen.bots.study.wear import Wear

_PLAIN_STRENGTH = 0.5
_PLAIN_PIECE = 1.5
_POOREST, _FINEST = 0.7, 1.8
_HANDS = 4
_LONG_GAME = 20


class Appraisal(NamedTuple):
    value: float
    """What the piece adds to its side's fortune while the game has long to run."""
    health: float
    whole: float
    """All that its side would lose with it, the points for its enemies included."""
    left: float
    """What an enemy has yet to gain by destroying it."""


class Worth:
    def __init__(
        self,
        duels: Duels,
        sites: Sites,
        stocks: Mapping[str, list[Use]],
        recipes: list[Recipe],
        per_strength: float | None,
    ) -> None:
        """`per_strength` is a pack's hint, if it gives one."""
        self.stage, self.sites, self.stakes = duels.stage, sites, sites.stakes
        notes = sites.notes
        self.wear, reading = Wear(duels, notes), duels.stage.reading
        self.threats = Threats(duels, self.wear, notes, self.price_by_health, self.price_in_full)
        self.upkeep = Upkeep(duels, notes, self.wear.health, self.price_by_health)
        self.variables = self.wear.health + self.wear.injuries
        """The unit variables that an appraisal rests on."""
        self.appraise = cache(self._appraise)
        self._remnant = cache(self._remnant)  # type: ignore[method-assign]
        self._quality = cache(self._quality)  # type: ignore[method-assign]
        self._injury = cache(self._injury)  # type: ignore[method-assign]
        sorts = [sort for army in self.stage.armies for sort in army if sort.type["fights"]]
        mass = fsum(map(self.threats.mass, sorts)) / len(self.stage.sides) or 1.0
        bounty = fsum(map(self.wear.bounty, sorts)) / len(self.stage.sides)
        self.usual_mass = mass * len(self.stage.sides) / max(1, len(sorts))
        ground = self._points_in_ground() + self._points_in_work(recipes)
        plain = _PLAIN_STRENGTH if self.stage.reading.strength else _PLAIN_PIECE
        at_least = weights.LEAST_ARMY * ground - bounty
        joint = weights.TOGETHER if bounty > 0 else weights.FOR_GROUND
        self.temper = temper = joint if duels.drill.is_joint else weights.ALONE
        use = max(temper.army * ground + temper.fighting_on * bounty, at_least)
        self.per_mass = use / mass or plain
        if per_strength is not None:
            self.per_mass = per_strength * plain / _PLAIN_STRENGTH
        self.piece = (self.per_mass + bounty / mass) * self.usual_mass or plain
        """What a usual piece is worth in all. Small wishes are measured by it."""
        self.bounty_share = bounty / mass * self.usual_mass / self.piece
        """How much of that is the points that its enemies score by destroying it."""
        self.victory = 2 * (ground + self.piece * mass / self.usual_mass)
        self.prices = {name: self._price(uses, name) for name, uses in stocks.items()}
        self.dues = notes.get("dues", lambda: find_dues(self.stage))
        self.hands = [
            name
            for name in owned_by("side", reading.types)
            if reading.kind_of(name) == "list"
            if any(name in reading.needs[a].reads & reading.does[a].writes for a in reading.actions)
        ]
        """The lists of a side, such as of cards, whose items an order needs and uses up."""
        self.spent_a_turn = {name: max(use.amount for use in uses) for name, uses in stocks.items()}

    def _points_in_ground(self) -> float:
        """All that the score can swing by places, for an average side."""
        sites, stage, total = self.sites, self.stage, 0.0
        for site in sites.all:
            ground, swings = stage.grounds[site.hex], []
            for side in stage.sides:
                stocks = tuple(stage.opening.ahead.read(name, side) for name in sites.needed_stocks)
                gains = []
                for kind in sites.scouts(side)[: None if site.is_zone else 3]:
                    pay = sites.payoff(site, kind, ground, stocks)
                    income = pay.each_turn[LEAD] * stage.last_turn / 2
                    gain = pay.at_once[LEAD] + pay.by_work[LEAD] + pay.at_the_end[LEAD] + income
                    gains += [max(0.0, gain)] * (sites.kinds.count(kind) if site.is_zone else 1)
                zone = weights.ZONE * fsum(gains)
                swings.append(zone if site.is_zone else max(gains, default=0.0))
            total += fsum(swings) * 2 / len(stage.sides)
        return total

    def _points_in_work(self, recipes: list[Recipe]) -> float:
        """What an average side could earn by its best venture, with half its time on the road."""
        stage, rates = self.stage, dict[int, float]()
        for recipe in recipes:
            rates[recipe.side] = max(rates.get(recipe.side, 0), recipe.lead / len(recipe.deeds))
        hands = [rate * min(_HANDS, len(stage.armies[side])) for side, rate in rates.items()]
        return fsum(hands) * min(stage.last_turn, _LONG_GAME) / 2 / len(stage.sides)

    def priced(self, measure: Measure, side: int) -> float:
        lead, verdict, left, made = measure[:COUNTERS]
        total = lead + (verdict + left) * self.victory * weights.SUDDEN
        total += made * self.per_mass * self.usual_mass
        for name, amount in zip(self.sites.counters, measure[COUNTERS:], strict=True):
            tracks = (t.share for t in self.stakes.tracks if (t.variable, t.side) == (name, side))
            total += amount * (
                self.prices.get(name, 0) + fsum(tracks) * self.victory * weights.SUDDEN
            )
        return total

    def _fresh(self, sort: Sort) -> float:
        """Its use to its side. One with no strength, such as a leader, counts as a usual piece."""
        mass = self.threats.mass(sort.fresh) or self.usual_mass
        return self.per_mass * mass * self._quality(sort.fresh)

    def _prowess(self, sort: Sort) -> float:
        """What a piece deals for each point of its strength, with something for range and pace."""
        threats = self.threats
        far = max((d for w in threats.drill.weapons for d in threats.ranges(sort, w)), default=0)
        reach = (1 + weights.RANGE * max(0, far - 1)) * sqrt(1 + threats.pace(sort).points)
        return threats.raw_harm(sort) * reach / (threats.mass(sort) or self.usual_mass)

    @cached_property
    def _usual_prowess(self) -> float:
        """It is 0 where pieces attack together, since strength then says all."""
        if self.threats.drill.is_joint and self.stage.reading.strength:
            return 0.0
        armed = [found for army in self.stage.armies for s in army if (found := self._prowess(s))]
        return median(armed) if armed else 0.0

    def _quality(self, sort: Sort) -> float:
        """A piece is of use by the root of what it deals times what it can take."""
        weapons = self.threats.drill.weapons
        if not self._usual_prowess:
            kinds = {weapon.joint for weapon in weapons if self.threats.ranges(sort, weapon)}
            return weights.VERSATILE if len(kinds) > 1 else 1.0
        own = self._prowess(sort)
        return max(_POOREST, min(_FINEST, sqrt(own / self._usual_prowess))) if own else 1.0

    def _sort(self, key: tuple[Any, ...]) -> Sort:
        fresh = Sort(key[0], self.stage.reading.unit_types[key[1]])
        pairs = zip(self.variables, key[2:], strict=False)
        return fresh.having(
            *(pair for pair in pairs if pair[1] != self.stage.usual(fresh, pair[0]))
        )

    def _appraise(self, key: tuple[Any, ...]) -> Appraisal:
        """By a piece's side, type and `variables`. With fewer of those, injuries are left out."""
        sort = self._sort(key)
        health, bounty = self.wear.health_of(sort), self.wear.bounty(sort)
        injuries = [sort.fresh.having(p) for p in sort.settings if p[0] in self.wear.injuries]
        hurt = max(-0.8, fsum(map(self._injury, injuries))) * (self._fresh(sort) + bounty)
        due = weights.HEAD_MONEY * self.wear.head_money(sort) * (1 - min(1, health))
        use = health + (1 - min(1, health)) * (self._remnant(sort.fresh) if health < 1 else 0)
        value = use * self._fresh(sort) + health * hurt - due
        value = max(value, 0.05 * self._fresh(sort) - 0.8 * self.wear.head_money(sort))
        whole, head = max(health, 0.1) * (self._fresh(sort) + bounty), self.wear.head_money(sort)
        left = max(0.1 * whole, value + head + (bounty - head) * health)
        return Appraisal(value, health, whole, left)

    def _remnant(self, sort: Sort) -> float:
        """A piece that strikes as hard when wounded is better finished off than two are hurt."""
        names = self.wear.health
        half = sort.having(
            *((name, (self.stage.usual(sort, name) or 0) // 2 or 1) for name in names)
        )
        usual, worn = (self.threats.raw_harm(one) for one in (sort, half))
        return weights.REMNANT * (usual > 0 and worn > 0.85 * usual)

    def _injury(self, sort: Sort) -> float:
        """By what share a state changes a piece's worth, through how it fights and moves."""
        threats, whole = self.threats, self._fresh(sort) + self.wear.bounty(sort)
        (pace, *dealt), (usual_pace, *usual) = threats.offence(sort), threats.offence(sort.fresh)
        opened = fsum(threats.defence(sort)) - fsum(threats.defence(sort.fresh))
        blunted = 1 - fsum(dealt) / fsum(usual) if fsum(usual) > 0 else 0
        slowed = 1 - pace / usual_pace if usual_pace else 0
        exposed = opened / max(1, len(threats.defence(sort))) / whole if whole else 0
        wasting = self.upkeep.change(sort, None, None) - self.upkeep.change(sort.fresh, None, None)
        festers = weights.RIPENING * wasting / (self._fresh(sort) + self.wear.head_money(sort) or 1)
        return festers - weights.INJURY * max(-1, min(3, blunted + slowed + 2 * exposed))

    def price_in_full(self, sort: Sort | None) -> float:
        if sort is None:
            return 0.0
        own = dict(sort.settings)
        return self.appraise(
            (sort.side, sort.type, *[own[v] for v in self.variables if v in own])
        ).value

    def price_by_health(self, sort: Sort | None) -> float:
        """By its health alone."""
        health = (
            tuple([pair for pair in sort.settings if pair[0] in self.wear.health]) if sort else ()
        )
        return self.price_in_full(sort and sort._replace(settings=health))

    def _price(self, uses: list[Use], name: str) -> float:
        """A share of the best that a point buys, so that a poor use waits for a better."""
        stage, threats, rates = self.stage, self.threats, []
        for use in uses:
            if use.makes:
                made = Sort(0, stage.reading.unit_types[use.makes])
                rates.append(weights.THRIFT_IN_PIECES * self._fresh(made) / use.amount)
        for weapon in threats.drill.weapons:
            amounts = [use.amount for use in uses if use.action is weapon.action]
            usual = [threats.yardstick(weapon, side) for side in stage.sides] if amounts else []
            for duel in filter(None, usual):
                assert isinstance(duel, Duel)
                dealt, suffered = threats.shot(weapon, duel.striker, duel.distance, duel.target)
                rates.append(weights.THRIFT * (dealt - suffered) * len(amounts) / fsum(amounts))
        if name.startswith("side.") and name in stage.reading.scoring:
            rates = [rate - points_in(stage, name) for rate in rates]
        return max([*rates, weights.TRIFLE * self.piece / max(use.amount for use in uses)])
