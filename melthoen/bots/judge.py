"""What an order gains, found by running it."""

from collections.abc import Sequence
from typing import NamedTuple

from melthoen.bots.dice import EvenDice
from melthoen.bots.hints import Hints, paying, whole
from melthoen.core.api import NEVER, Action, Number
from melthoen.core.api.lookahead import DistanceField, Lookahead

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

    def __init__(self, ahead: Lookahead, dice: EvenDice, salt: int, breadth: Breadth) -> None:
        self.breadth = breadth
        self.ahead, self.state, self.dice, self.salt = ahead, ahead.state, dice, salt
        self.hints, self.side = self.state.game.study(Hints), ahead.acting
        self.enemies = self.hints.enemies(self.state, self.side)
        self.runs = 0
        """How many orders it has run."""
        self._bearings: dict[int, tuple[DistanceField | None, Number]] = {}
        self._now: int | None = None

    def value(self) -> int:
        return self.hints.value(self.ahead, self.side, self.enemies)

    @property
    def now(self) -> int:
        if self._now is None:
            self._now = self.value()
        return self._now

    def bearings(self, piece: int) -> tuple[DistanceField | None, Number]:
        """The way to a piece's goals, and its urgency."""
        if piece not in self._bearings:
            state, hints = self.state, self.hints
            goals = state.ask("goals", piece)
            if not hints.guided and (lures := hints.lures[self.side]):
                goals = paying(state, piece, lures) or goals
            field = self.ahead.distances(piece, goals) if goals else None
            self._bearings[piece] = field, state.ask("urgency", piece)
        return self._bearings[piece]

    def placing(
        self, piece: int, hex: int, cost: Number = NEVER, distance: Number | None = None
    ) -> int:
        """What a hex is worth to a piece: its standing there, less the way still to go."""
        field, urgency = self.bearings(piece)
        if distance is None:
            distance = field.distance(hex) if field else 0
        toil = urgency * (_LOST_WAY if distance is None else distance)
        return whole(self.state.ask("standing", piece, hex, cost)) - whole(toil)

    def weigh(self, action: Action, piece: int | None = None, runs: int | None = None) -> Option:
        """Run an order. If it shifts the piece, the change of hex counts too."""
        state, dice, now = self.state, self.dice, self.now
        origin = None if piece is None else self.ahead.hex_of(piece)
        count = runs or dice.runs
        gains: list[int] = []
        shifts: list[int] = []
        while len(gains) < count:
            with state.trial():
                self.play(action, len(gains) * dice.runs // count)
                gain = self.value() - now
                hex = None if piece is None else self.ahead.hex_of(piece)
                shifted = piece if hex is not None and hex != origin else None
                if shifted in self._bearings and shifted is not None and hex is not None:
                    gain += self.placing(shifted, hex)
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

        self.ahead.each_way(action, visit, _RARE_WAYS)
        return sum(gains)

    def play(self, action: Action, run: int) -> None:
        """Give an order with the dice of one run, and answer the windows that it opens."""
        self.dice.begin(run)
        self.runs += 1
        self.ahead.apply_with(action, self.dice.choose)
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
        enemies = self.hints.enemies(state, side)
        best, tried = None, min(count, _REPLIES_TRIED)
        for nth in range(tried):
            reply = legal[count - 1 - nth * count // tried]
            with state.trial():
                self.runs += 1
                ahead.apply_with(reply, dice.choose)
                value = self.hints.value(ahead, side, enemies)
            dice.rolled = rolled
            if best is None or value > best.gain:
                best = Option(value, reply)
        assert best
        return best.action
