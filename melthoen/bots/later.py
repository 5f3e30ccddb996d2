"""What a change to how pieces fight or move is worth: a curse, a stance, a wall, the weather."""

from typing import Any

from melthoen.bots import weights
from melthoen.bots.outlook import Force, Outlook, Threat
from melthoen.bots.rating import Situation

_FARTHEST = 9

Changes = frozenset[tuple[str, Any, Any]]
"""Each variable that has changed, whose it is, and its new value."""


class Later:
    """It compares what each side threatens before and after, by the threat tables."""

    def __init__(self, before: Situation) -> None:
        self.before, self.claims = before, before.claims
        self.gains: dict[Changes, float] = {}
        self._start: float | None = None

    def is_touched(self, changes: Changes) -> bool:
        """Whether there is more to it than ground that no enemy is near. Ask before the order."""
        outlook, hexes = self.before.outlook, self.before.outlook.ahead.last_hexes
        land = [of for name, of, _ in changes if name.startswith("hex.")]
        is_near = len(land) < len(changes) or any(
            outlook.grid.distance(hex, hexes[foe.piece]) <= foe.profile.pace.points + 1
            for hex in land
            for foe in self.before.foes
            if foe.profile.arms
        )
        if is_near and self._start is None:
            self._start = self._balance(outlook)
        return is_near

    def gain(self) -> float:
        """To be asked after the order, in a trial."""
        before = self.before.outlook
        return self._balance(Outlook(before.study, before.fortunes)) - (self._start or 0)

    def _pressure(
        self, outlook: Outlook, threats: list[Threat], forces: list[Force], moves: int
    ) -> float:
        """In the coming turn and, more roughly, in the one after."""
        targets, hexes = outlook.targets(forces).values(), outlook.ahead.last_hexes
        total = outlook.pressure(threats, targets)[0] if moves else 0.0
        if moves > 1:
            spans = (int(2 * t.force.profile.pace.points) + t.arm.far for t in threats)
            zones = (
                outlook.grid.within(hexes[t.force.piece], min(n, _FARTHEST))
                for t, n in zip(threats, spans, strict=True)
            )
            wider = [t._replace(zone=zone) for t, zone in zip(threats, zones, strict=True)]
            total += weights.FORESIGHT * outlook.pressure(wider, targets)[0]
        return weights.CAUTION * total

    def _balance(self, outlook: Outlook) -> float:
        claims, clock = self.claims, self.claims.clock
        friends = outlook.of_sides(s for s in outlook.study.stage.sides if s not in claims.enemies)
        foes = outlook.of_sides(claims.enemies)
        theirs, ours = outlook.threats_of(foes), outlook.threats_of(friends)
        total = self._pressure(outlook, ours, foes, clock.moves[claims.side] + 1)
        total -= self._pressure(
            outlook, theirs, friends, max(clock.moves[s] for s in [claims.side, *claims.enemies])
        )
        for threats, way in ((ours, 1), (theirs, -1)):
            reach = 0
            for threat in threats:
                reach |= threat.reach
            for claim in claims.places:
                stake = claim.ours if way > 0 else claim.theirs
                total += way * weights.OPEN_DOOR * stake * bool(reach & claim.site.stands)
        return total
