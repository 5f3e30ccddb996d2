"""What an order gains, found by running it."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from melthoen.bots import weights
from melthoen.bots.claims import Claims
from melthoen.bots.clock import clock_of
from melthoen.bots.dice import EvenDice
from melthoen.bots.fortune import Fortunes
from melthoen.bots.hints import Hints
from melthoen.bots.later import Changes, Later
from melthoen.bots.outlook import Outlook
from melthoen.bots.rating import Merits, Rating, Situation
from melthoen.bots.study import Study
from melthoen.bots.study.stage import Settings, run_round
from melthoen.core.api import NEVER, Action, RuleError
from melthoen.core.api.lookahead import Cell, Lookahead
from melthoen.core.api.supposing import Supposition

_WINDOWS_FOLLOWED = 4
_REPLIES_TRIED = 6
_RARE_WAYS = 12
_ENTRY = 0.1
"""How much it counts where a piece comes on, so that a poor hex is not worse than none."""
_NEARNESS = 0.02
_JOINERS = 5
_NOISE = 1e-9


class Option(NamedTuple):
    gain: float
    """In points."""
    action: Action
    outcomes: Sequence[float] = ()
    """What it gained at once in each run. An order that rolls nothing is run once."""
    changed: frozenset[Cell] = frozenset()
    """What it changed in its first run."""
    merits: Merits | None = None
    """For a move, by how much the new hex is better than the old."""
    later: float = 0
    """The part of its gain that comes of changing how pieces fight and move."""
    leads_to: Sequence[Action] = ()
    """The orders for whose sake it is given."""


class Mind(NamedTuple):
    """What a bot brings to a decision."""

    study: Study
    hints: Hints
    breadth: int = 1
    """How many times the usual number of hexes and orders it looks at."""


class Judge:
    """Weighs orders in one position, for the side that must decide. It changes nothing."""

    def __init__(self, mind: Mind, ahead: Lookahead, dice: EvenDice, salt: int) -> None:
        self.mind, self.study, self.hints = mind, mind.study, mind.hints
        self.ahead, self.state, self.dice, self.salt = ahead, ahead.state, dice, salt
        self.side = ahead.acting
        self.enemies = self.enemies_of(self.side)
        self.clock = clock_of(self.study, ahead)
        self.claims = Claims(self.study, ahead, self.clock, self.side, self.enemies)
        self.fortunes = Fortunes(self.study, self.hints, ahead, self.clock, self.claims.riding)
        self.now = self.value()
        self.runs = 0
        """How many orders it has run."""
        self.chains: dict[Hashable, tuple[float, list[Action]]] = {}
        """What has come of following orders up, and the orders that followed."""
        self._ratings: dict[int, Rating] = {}

    def afresh(self) -> "Judge":
        """One for the position as it now is."""
        other = Judge(self.mind, self.ahead, self.dice, self.salt)
        other.chains = self.chains
        return other

    def enemies_of(self, side: int) -> list[int]:
        ask = self.state.ask
        return [
            other
            for other in self.study.stage.sides
            if other != side and ask("hostile", side, other)
        ]

    def value(self) -> float:
        return self.fortunes.balance(self.side, self.enemies)

    @cached_property
    def situation(self) -> Situation:
        """To be asked for only in the judge's own position, as all that rests on it is."""
        return Situation(Outlook(self.study, self.fortunes), self.claims, self.hints)

    @cached_property
    def later(self) -> Later:
        return Later(self.situation)

    def rating(self, piece: int, near: int | None = None) -> Rating:
        if piece not in self._ratings:
            hex = self.ahead.hex_of(piece)
            start = hex if hex is not None else near or 0
            self._ratings[piece] = Rating(self.situation, piece, start)
        return self._ratings[piece]

    def weigh(
        self, action: Action, runs: int | None = None, *, placing: bool = True, foresee: bool = True
    ) -> Option:
        """Run an order. With `placing`, if it shifts its piece, the change of hex counts too.

        With `foresee`, so does what it changes for the turns to come.
        """
        state, dice, ahead = self.state, self.dice, self.ahead
        piece = action.mover if placing and action.type not in self.study.attacks else None
        origin = None if piece is None else ahead.hex_of(piece)
        count, is_declared = runs or dice.runs, action.type in self.study.declarations
        without = self._undeclared if is_declared else [self.now] * dice.runs
        gains: list[float] = []
        ends: list[int | None] = []
        lasting: list[Changes] = []
        changes: list[dict[Cell, Any]] = []
        while len(gains) < count and (not gains or dice.rolled):
            run = len(gains) * dice.runs // count
            with state.trial():
                mark = ahead.mark()
                self.play(action, run)
                changed = ahead.changed_since(mark)
                changes.append(changed)
                lasting.append(
                    self._lasting(changed) if placing and foresee and action.type else frozenset()
                )
                ends.append(None if piece is None else ahead.hex_of(piece))
                if is_declared:
                    self._join_in(action)
                    self.end_phase()
                is_felt = is_declared or state.finished or self._is_felt(changed)
                gain = self.value() - without[run] if is_felt else 0.0
            gains.append(gain if abs(gain) > _NOISE else 0.0)
        total = later = 0.0
        for run, (gain, end, cells) in enumerate(zip(gains, ends, lasting, strict=True)):
            total += gain
            if piece is not None and end is not None and end != origin:
                total += self._shift(piece, end)
            elif cells and not is_declared:
                later += self._later(cells, action, run * dice.runs // count)
        if len(gains) > 1 and runs is None and not any(gains) and not later and not is_declared:
            total += self._rare_gain(action) * len(gains)
        mean = (total + later) / len(gains)
        if mean > 0 and piece is None and placing and not self.study.is_attack(action):
            mean *= 1 + _NEARNESS / (1 + self._gap(action))
        return Option(mean, action, gains, frozenset(changes[0]), later=later / len(gains))

    def _join_in(self, declared: Action) -> None:
        """Where each piece declares for itself, let all that can declare the same."""
        for _ in range(_JOINERS) if declared.type and declared.mover is not None else ():
            assert declared.type
            orders = self.ahead.orders_of(declared.type)
            same = next((o for o in orders if o.arguments[1:] == declared.arguments[1:]), None)
            if same is None or self.state.window or self.ahead.acting != self.side:
                break
            self.ahead.apply_with(same, self.dice.choose)

    def end_phase(self) -> None:
        if not self.state.finished:
            self.ahead.go_on(self.dice.choose)
            self._answer_windows()

    @cached_property
    def _undeclared(self) -> list[float]:
        """What ending the phase comes to as things stand, with the dice of each run."""
        found = []
        for run in range(self.dice.runs):
            with self.state.trial():
                self.dice.begin(run)
                self.end_phase()
                found.append(self.value())
        return found

    def _gap(self, action: Action) -> int:
        """From what an order names to the nearest enemy. Of equal orders, the nearest wins."""
        hexes, distance = self.ahead.last_hexes, self.study.stage.grid.distance
        named = [*action.hexes, *filter(None, map(self.ahead.hex_of, action.pieces))]
        foes = [hexes[piece] for side in self.enemies for piece in self.ahead.units_of[side]]
        return min((distance(hex, foe) for hex in named for foe in foes), default=0)

    def _shift(self, piece: int, hex: int) -> float:
        rating = self.rating(piece, hex)
        merit = rating.merits(hex, 1 if rating.origin is not None else NEVER).total
        if rating.staying:
            return merit - rating.staying.total
        start = rating.merits(rating.start, NEVER).total
        return _ENTRY * (merit - start)

    def _is_felt(self, changed: dict[Cell, Any]) -> bool:
        felt = self.study.felt
        return any(name in felt or name in self.hints.reads for name, _ in changed)

    def _lasting(self, changed: dict[Cell, Any]) -> Changes:
        """The changes that may pay later, unless the order is an attack that has done its harm."""
        study, ahead = self.study, self.ahead
        if any(name in study.drill.wounds or name == "unit.status" for name, _ in changed):
            return frozenset()
        return frozenset(
            (name, of, ahead.read(name, of))
            for (name, of), old in changed.items()
            if name in study.slow_levers
            or (name in study.ripening and self._ripened(name, of))
            or (name in study.subtle and name[:5] != "unit.")
            or (name in study.subtle and study.profiles.matters(ahead, name, of, old))
        )

    def _later(self, changes: Changes, action: Action, run: int) -> float:
        """What some changes do to the coming fights, and what passing phases make of them."""
        later, study = self.later, self.study
        if changes not in later.gains:
            fights = any(name in study.subtle for name, _, _ in changes) and later.is_touched(
                changes
            )
            ripens = any(self._may_ripen(name, of) for name, of, _ in changes)
            usual, gain = self._after_a_round_as_it_is if ripens else 0.0, 0.0
            with self.state.trial():
                if fights or ripens:
                    self.play(action, run)
                if ripens:
                    gain += (self._after_a_round() - usual) * min(
                        self.clock.turns + 1, weights.RIPENING
                    )
                if fights:
                    self._ripen(changes)
                    gain += weights.LASTING * later.gain()
            later.gains[changes] = gain if abs(gain) > weights.SLIGHT * study.worth.piece else 0.0
        return later.gains[changes]

    def _ripened(self, variable: str, piece: int) -> Settings:
        """What a value of a piece's variable turns into in a turn, if into anything else."""
        setting = variable, self.ahead.read(variable, piece)
        fresh = self.study.profiles.of(self.ahead, [piece])[0].fresh
        ripe = self.study.upkeep.ripened(fresh.having(setting)) if self.clock.turns else ()
        return tuple(pair for pair in ripe if pair != setting)

    def _ripen(self, changes: Changes) -> None:
        edit = Supposition(self.state, in_place=True)
        for variable, piece, _ in sorted(c for c in changes if c[0] in self.study.ripening):
            for name, value in self._ripened(variable, piece):
                edit.set("unit", piece, name.removeprefix("unit."), value)

    def _may_ripen(self, variable: str, of: Any) -> bool:
        """An obstacle in an empty hex, such as a fire, does too little, and that by chance."""
        is_obstacle = variable in self.study.reading.obstacles and variable.startswith("hex.")
        return variable in self.study.slow_levers and not (
            is_obstacle and not self.ahead.pieces_at[of]
        )

    def _after_a_round(self) -> float:
        """What a turn in which nobody gives an order would gain, with middling dice."""
        before = self.value()
        with suppress(RuleError), self.state.trial():
            run_round(self.ahead)
            return max(
                -self.study.worth.piece * 3, min(self.study.worth.piece * 3, self.value() - before)
            )
        return 0.0

    @cached_property
    def _after_a_round_as_it_is(self) -> float:
        return self._after_a_round()

    def _rare_gain(self, action: Action) -> float:
        """No run made any difference, but one way in twenty might."""
        gains = [0.0]

        def visit(ways: int, out_of: int) -> None:
            self.runs += 1
            gains[0] += (self.value() - self.now) * ways / out_of

        self.ahead.each_way(action, visit, _RARE_WAYS)
        return gains[0] if abs(gains[0]) > _NOISE else 0.0

    def play(self, action: Action, run: int) -> None:
        """Give an order with the dice of one run, and answer the windows that it opens."""
        self.dice.begin(run)
        self.runs += 1
        self.ahead.apply_with(self.ahead.trusted(action), self.dice.choose)
        self._answer_windows()

    def _answer_windows(self) -> None:
        for _ in range(_WINDOWS_FOLLOWED):
            if not self.state.window:
                break
            self.ahead.apply_with(self._reply(), self.dice.choose)

    def _reply(self) -> Action:
        """The best answer to a window at a glance, for whichever side must give it."""
        state, ahead, dice = self.state, self.ahead, self.dice
        legal = state.legal_actions()
        count = len(legal)
        if count == 1:
            return legal[0]
        side, rolled = ahead.acting, dice.rolled
        enemies = self.enemies_of(side)
        best, tried = None, min(count, _REPLIES_TRIED)
        for nth in range(tried):
            reply = legal[count - 1 - nth * count // tried]
            with state.trial():
                self.runs += 1
                ahead.apply_with(reply, dice.choose)
                value = self.fortunes.balance(side, enemies)
            dice.rolled = rolled
            if best is None or value > best.gain:
                best = Option(value, reply)
        assert best
        return best.action
