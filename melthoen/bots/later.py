"""What a change is worth that pays later: a curse, a stance, a wall, the weather."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from melthoen.bots import weights
from melthoen.bots.ambush import ambush
from melthoen.bots.forecast import Forecast
from melthoen.bots.outlook import Outlook, Threat
from melthoen.bots.study.idling import run_round
from melthoen.bots.study.stage import Settings
from melthoen.bots.targets import Force
from melthoen.core.api import RuleError
from melthoen.core.api.lookahead import Cell
from melthoen.core.api.supposing import Supposition

_FARTHEST = 9
_MOST_REPEATS = 3
_MOST_PIECES = 3
"""No passing of a turn is believed to gain or lose more than this."""

Changes = frozenset[tuple[str, Any, Any]]
"""Each variable that has changed, whose it is, and its new value."""


class Later:
    """It compares what each side threatens before and after, and lets a turn go by."""

    def __init__(self, before: Forecast) -> None:
        self.before, self.claims = before, before.claims
        self.study, self.ahead = before.outlook.study, before.outlook.ahead
        self._gains: dict[Changes, float] = {}
        self._aims: dict[tuple[str, Any, Any], tuple[int, int]] = {}
        """For a change that is only a step, the value that it leads to and the further steps."""

    def lasting(self, changed: dict[Cell, Any]) -> Changes:
        """Ask after an order: the changes that may pay later, unless it has done its harm."""
        study, ahead = self.study, self.ahead
        if any(name in study.drill.wounds or name == "unit.status" for name, _ in changed):
            return frozenset()
        return frozenset(
            (name, of, ahead.read(name, of))
            for (name, of), old in changed.items()
            if name in study.slow_levers
            or name in study.snares
            or (name in study.ripening and self._ripened(name, of))
            or (name in study.subtle and name[:5] != "unit.")
            or (name in study.subtle and study.profiles.matters(ahead, name, of, old))
            or (name in study.subtle and self._repeats(name, of, old))
        )

    def _repeats(self, variable: str, piece: int, old: Any) -> int:
        """How often a piece's number must change so again before it matters, as in training."""
        new, profiles = self.ahead.read(variable, piece), self.study.profiles
        if type(new) is int and type(old) is int and variable not in self.study.stocks:
            fresh = profiles.of(self.ahead, [piece])[0].fresh
            for count in range(1, min(_MOST_REPEATS, self.claims.clock.turns - 1) + 1):
                if True in profiles.tells(fresh, (variable, value := new + count * (new - old))):
                    self._aims[variable, piece, new] = value, count
                    return count
        return 0

    def gain(self, changes: Changes, give: Callable[[], None]) -> float:
        """Ask before the order. `give` gives it again, with the dice that made these changes."""
        study = self.study
        if changes not in self._gains:
            fights = any(name in study.subtle for name, _, _ in changes) and self._is_near(changes)
            ripens = any(self._may_ripen(name, of) for name, of, _ in changes)
            usual, start = self._usual_round if ripens else 0.0, self._start if fights else 0.0
            laid = [(name, of) for name, of, _ in changes if name in study.snares]
            gain = ambush(self.before, laid, give) if laid else 0.0
            with self.ahead.state.trial():
                if fights or ripens:
                    give()
                if ripens:
                    turns = min(self.claims.clock.turns + 1, weights.RIPENING)
                    gain += (self._after_a_round() - usual) * turns
                if fights:
                    steps = self._ripen(changes)
                    after = self._balance(Outlook(self.before.outlook.fortunes))
                    gain += weights.LASTING * (after - start) / steps
            self._gains[changes] = gain if abs(gain) > weights.SLIGHT * study.worth.piece else 0.0
        return self._gains[changes]

    def _is_near(self, changes: Changes) -> bool:
        """Whether there is more to it than ground that no enemy is near."""
        distance, hexes = self.before.outlook.grid.distance, self.ahead.last_hexes
        land = [of for name, of, _ in changes if name.startswith("hex.")]
        return len(land) < len(changes) or any(
            distance(hex, hexes[foe.piece]) <= foe.profile.pace.points + 1
            for hex in land
            for foe in self.before.foes
            if foe.profile.arms
        )

    def _ripened(self, variable: str, piece: int) -> Settings:
        """What a value of a piece's variable turns into in a turn, if into anything else."""
        setting = variable, self.ahead.read(variable, piece)
        fresh = self.study.profiles.of(self.ahead, [piece])[0].fresh
        ripe = self.study.upkeep.ripened(fresh.having(setting)) if self.claims.clock.turns else ()
        return tuple(pair for pair in ripe if pair != setting)

    def _ripen(self, changes: Changes) -> int:
        """Gives how many orders it takes to come so far."""
        edit, steps = Supposition(self.ahead.state, in_place=True), 1
        for change in sorted(changes & self._aims.keys()):
            value, more = self._aims[change]
            edit.set("unit", change[1], change[0].removeprefix("unit."), value)
            steps = max(steps, 1 + more)
        for variable, piece, _ in sorted(c for c in changes if c[0] in self.study.ripening):
            for name, value in self._ripened(variable, piece):
                edit.set("unit", piece, name.removeprefix("unit."), value)
        return steps

    def _may_ripen(self, variable: str, of: Any) -> bool:
        """An obstacle in an empty hex, such as a fire, does too little, and that by chance."""
        is_obstacle = variable in self.study.reading.obstacles and variable.startswith("hex.")
        return variable in self.study.slow_levers and not (
            is_obstacle and not self.ahead.pieces_at[of]
        )

    def _after_a_round(self) -> float:
        """What a turn in which nobody gives an order would gain, with middling dice."""
        fortunes, sides = self.before.outlook.fortunes, (self.claims.side, self.claims.enemies)
        before, most = fortunes.balance(*sides), _MOST_PIECES * self.study.worth.piece
        with suppress(RuleError), self.ahead.state.trial():
            run_round(self.ahead)
            return max(-most, min(most, fortunes.balance(*sides) - before))
        return 0.0

    @cached_property
    def _usual_round(self) -> float:
        return self._after_a_round()

    @cached_property
    def _start(self) -> float:
        return self._balance(self.before.outlook)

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
        return weights.THREAT * total

    def _balance(self, outlook: Outlook) -> float:
        claims, clock = self.claims, self.claims.clock
        friends, foes = (
            outlook.forces([p for p, _ in forces if self.ahead.hex_of(p) is not None])
            for forces in (self.before.friends, self.before.foes)
        )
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
