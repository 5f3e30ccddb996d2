"""What an order gains, found by running it."""

from collections.abc import Sequence
from typing import NamedTuple

from melthoen.bots.dice import EvenDice
from melthoen.bots.fields import Field, field_to
from melthoen.bots.hints import hex_of, hints_of, whole
from melthoen.core.play.actions import Action
from melthoen.core.play.odds import each_way
from melthoen.core.play.state import State
from melthoen.core.runtime import limits
from melthoen.core.runtime.chance import REAL_DICE
from melthoen.core.runtime.slots import ACTING, DICE, STEPS, WINDOWS
from melthoen.core.types import NEVER, Number

_WINDOWS_FOLLOWED = 4
_REPLIES_TRIED = 6
_RARE_WAYS = 12
_ARRIVAL = 1_000
"""What it is worth to bring a waiting piece on to the map."""
_LOST_WAY = 200
"""The distance of a hex from which no goal can be reached."""


class Option(NamedTuple):
    gain: int
    """In hundredths of a point."""
    action: Action
    outcomes: Sequence[int] = ()
    """What it gained in each run. An order that rolls nothing is run once."""


class Breadth(NamedTuple):
    """How many of a piece's destinations are looked at."""

    foremost: int = 2
    """Of those nearest to its goals."""
    layers: int = 4
    """At how many distances from them."""
    posts: int = 7


class Judge:
    """Weighs orders in one position, for the side that must decide. It changes nothing."""

    def __init__(self, state: State, dice: EvenDice, salt: int, breadth: Breadth) -> None:
        self.breadth = breadth
        self.state, self.world, self.dice, self.salt = state, state.world, dice, salt
        self.hints = hints_of(state.game)
        self.side: int = self.world[ACTING]
        self.enemies = self.hints.enemies(self.world, self.side)
        self.runs = 0
        """How many orders it has run."""
        self._bearings: dict[int, tuple[Field | None, Number]] = {}
        self._now: int | None = None

    def value(self) -> int:
        self.world[STEPS] = limits.STEPS
        return self.hints.value(self.world, self.side, self.enemies)

    @property
    def now(self) -> int:
        if self._now is None:
            self._now = self.value()
        return self._now

    def bearings(self, piece: int) -> tuple[Field | None, Number]:
        """The way to a piece's goals, and its urgency."""
        if piece not in self._bearings:
            world, hints = self.world, self.hints
            world[STEPS] = limits.STEPS
            goals = hints.goals(world, piece)
            if not hints.guided and (lures := hints.lures[self.side]):
                goals = hints.paying(self.state, piece, lures) or goals
            field = field_to(hints.pathfinder, world, piece, goals) if goals else None
            self._bearings[piece] = field, hints.urgency(world, piece)
        return self._bearings[piece]

    def placing(
        self, piece: int, hex: int, cost: Number = NEVER, distance: Number | None = None
    ) -> int:
        """What a hex is worth to a piece: its standing there, less the way still to go."""
        field, urgency = self.bearings(piece)
        if distance is None:
            distance = field.distance(hex) if field else 0
        toil = urgency * (_LOST_WAY if distance is None else distance)
        return whole(self.hints.standing(self.world, piece, hex, cost)) - whole(toil)

    def weigh(self, action: Action, piece: int | None = None, runs: int | None = None) -> Option:
        """Run an order. If it shifts the piece, the change of hex counts too."""
        state, dice, now = self.state, self.dice, self.now
        origin = None if piece is None else hex_of(state, piece)
        count = runs or dice.runs
        gains: list[int] = []
        shifts: list[int] = []
        while len(gains) < count:
            saved = state.mark()
            try:
                self.play(action, len(gains) * dice.runs // count)
                gain = self.value() - now
                hex = None if piece is None else hex_of(state, piece)
                shifted = piece if hex is not None and hex != origin else None
                if shifted in self._bearings and shifted is not None and hex is not None:
                    gain += self.placing(shifted, hex)
            finally:
                state.rewind(saved)
            if shifted is not None:
                if shifted not in self._bearings:
                    self.bearings(shifted)  # they must be those of before the order
                    continue
                shifts.append(len(gains))
            gains.append(gain)
            if not dice.rolled:
                break
        if shifts and piece is not None:
            left = self._leaving(piece, origin)
            for run in shifts:
                gains[run] -= left
        rare = len(gains) > 1 and runs is None and not any(gains)
        return Option(self._rare_gain(action) if rare else sum(gains) // len(gains), action, gains)

    def _leaving(self, piece: int, origin: int | None) -> int:
        if origin is not None:
            return self.placing(piece, origin)
        return -_ARRIVAL - whole(self.bearings(piece)[1] * _LOST_WAY)

    def _rare_gain(self, action: Action) -> int:
        """No run made any difference, but one way in twenty might."""
        now, gains = self.now, []

        def visit(ways: int, out_of: int) -> None:
            self.runs += 1
            gains.append((self.value() - now) * ways // out_of)

        each_way(self.state, action, visit, _RARE_WAYS)
        return sum(gains)

    def play(self, action: Action, run: int) -> None:
        """Give an order with the dice of one run, and answer the windows that it opens."""
        state, world = self.state, self.world
        self.dice.begin(run)
        world[DICE] = self.dice
        try:
            self.runs += 1
            state.apply(action)
            for _ in range(_WINDOWS_FOLLOWED):
                if not world[WINDOWS]:
                    break
                state.apply(self._reply())
        finally:
            world[DICE] = REAL_DICE

    def _reply(self) -> Action:
        """The best answer to a window at a glance, for whichever side must give it."""
        state, world, dice = self.state, self.world, self.dice
        legal = state.legal_actions()
        count = len(legal)
        if count == 1:
            return legal[0]
        side, rolled = world[ACTING], dice.rolled
        enemies = self.hints.enemies(world, side)
        best, tried = None, min(count, _REPLIES_TRIED)
        for nth in range(tried):
            reply = legal[count - 1 - nth * count // tried]
            saved = state.mark()
            try:
                self.runs += 1
                state.apply(reply)
                value = self.hints.value(world, side, enemies)
            finally:
                state.rewind(saved)
            dice.rolled = rolled
            if best is None or value > best.gain:
                best = Option(value, reply)
        assert best
        return best.action
