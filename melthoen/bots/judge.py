"""What an order gains, found by running it."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from melthoen.bots import weights
from melthoen.bots.character import character_of
from melthoen.bots.claims import Claims
from melthoen.bots.clock import clock_of
from melthoen.bots.dice import EvenDice
from melthoen.bots.forecast import Forecast
from melthoen.bots.fortune import Fortunes
from melthoen.bots.hints import Hints
from melthoen.bots.later import Changes, Later
from melthoen.bots.outlook import Outlook
from melthoen.bots.rating import Merits, Rating
from melthoen.bots.situation import Situation
from melthoen.bots.study import Study
from melthoen.core.api import NEVER, Action, OrderGroup
from melthoen.core.api.lookahead import Cell, Lookahead

_WINDOWS_FOLLOWED = 4
_REPLIES_TRIED = 6
_RARE_WAYS = 12
_COVERED = 2
"""For how many ways of the dice one run can stand."""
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
    security: float = 0
    """The part that comes of changing what the enemy can do in his next turn."""
    leads_to: Sequence[Action] = ()
    """The orders for whose sake it is given."""
    peril: float = 0
    """The chance that it loses its own piece."""
    shift: float = 0
    """The part of its gain that comes of turning its piece, or of shifting it by no route."""
    rehearsal: float = 0
    """The part that comes of playing on until the side's next turn."""


class _Run(NamedTuple):
    """How one try of an order fell out."""

    nth: int
    gain: float
    security: float
    end: int | None
    """Where it left the order's piece."""
    facing: int | None
    lasting: Changes
    changed: dict[Cell, Any]
    ways: int
    """In how many ways its dice could have fallen."""
    forgoes: bool
    """Whether its piece then has no attack left to make in this turn."""


class Mind(NamedTuple):
    """What a bot brings to a decision."""

    study: Study
    hints: Hints
    breadth: int = 1
    """How many times the usual number of orders it tries. It also takes more dice sooner."""
    rehearse: Callable[["Judge", Sequence[Option], int | None], list[Option]] | None = None
    """Corrects the gains of the best few orders, or of a piece's moves, by playing on."""
    finalists: int = 0
    """How many it compares in that way."""
    is_hasty: bool = False
    """Whether it judges an order that shifts no piece only by what that gains at once."""
    heeds: Callable[[OrderGroup], bool] | None = None
    """Which orders it thinks about, when it is free to give none."""
    seed: int | None = None
    """It decides each piece's character. With none, all pieces are alike."""
    sees_the_finish: bool = False
    """Whether it works out the chance of a sudden win, and so needs no urging towards one."""

    def plain(self) -> "Mind":
        """One for the orders that it only imagines."""
        return self._replace(breadth=1, rehearse=None)


class Judge:
    """Weighs orders in one position, for the side that must decide. It changes nothing."""

    def __init__(self, mind: Mind, ahead: Lookahead, dice: EvenDice, salt: int) -> None:
        self.mind, self.study, self.hints = mind, mind.study, mind.hints
        self.ahead, self.state, self.dice, self.salt = ahead, ahead.state, dice, salt
        self.side = ahead.acting
        self.enemies = self.enemies_of(self.side)
        self.clock = clock_of(self.study, ahead)
        self.claims = Claims(
            self.study,
            ahead,
            self.clock,
            self.side,
            self.enemies,
            is_urged=not mind.sees_the_finish,
        )
        self.fortunes = Fortunes(self.study, self.hints, ahead, self.clock, self.claims.riding)
        self.now = self.value()
        self.runs = 0
        """How many orders it has run."""
        self.chains: dict[Hashable, tuple[float, list[Action]]] = {}
        """What has come of following orders up, and the orders that followed."""
        self._later, self._undeclared = cache(Later), cache(self._ending_the_phase)
        self._ratings: dict[int, Rating] = {}

    def afresh(self) -> "Judge":
        """One for the position as it now is."""
        other = Judge(self.mind.plain(), self.ahead, self.dice, self.salt)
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
        return Situation(Outlook(self.fortunes), self.claims, self.hints)

    def checked(self, ranked: list[Option]) -> list[Option]:
        """Orders of which one is to be given, rehearsed if its mind does that."""
        return self.mind.rehearse(self, ranked, None) if ranked and self.mind.rehearse else ranked

    def theatre(self, action: Action) -> Forecast:
        """The forecast for where an order is given."""
        pieces = (self.ahead.hex_of(piece) for piece in (*action.pieces, *self._own[:1]))
        hexes = [hex for hex in pieces if hex is not None]
        hexes = hexes if action.mover is not None and action.pieces else [*action.hexes, *hexes]
        return self.situation.theatre(hexes[0] if hexes else self.study.stage.lane[0])

    @property
    def _own(self) -> Sequence[int]:
        return self.ahead.pieces_of[self.side]

    def rating(self, piece: int, near: int | None = None) -> Rating:
        if piece not in self._ratings:
            hex = self.ahead.hex_of(piece)
            start = hex if hex is not None else near or 0
            character = character_of(self.mind.seed, piece)
            self._ratings[piece] = Rating(self.situation, piece, start, character)
        return self._ratings[piece]

    def weigh(
        self, action: Action, runs: int | None = None, *, placing: bool = True, foresee: bool = True
    ) -> Option:
        """Run an order. With `placing`, if it shifts its piece, the change of hex counts too.

        With `foresee`, so does what it changes for the turns to come.
        """
        dice, ahead, study = self.dice, self.ahead, self.study
        piece = action.mover if placing and action.type not in study.attacks else None
        origin = None if piece is None else ahead.hex_of(piece)
        count, is_declared = runs or dice.runs, action.type in study.declarations
        placing = placing and action.type is not None
        if self.mind.is_hasty:
            shifts = bool(self.state.window) or (piece is not None and bool(action.hexes))
            placing, foresee = placing and shifts and not study.is_attack(action), False
        theatre = self.theatre(action) if placing else None
        later = self._later(theatre) if theatre and foresee and not is_declared else None
        done: list[_Run] = []
        while len(done) < count and (not done or dice.rolled):
            done.append(self._run(action, len(done) * dice.runs // count, later, theatre))
        if runs is None and not is_declared and self._is_chancy(action, done):
            done += [self._run(action, nth, later, theatre) for nth in dice.more]
        total = delayed = security = shift = 0.0
        for run in done:
            total += run.gain
            shift += self._turning(action, run)
            security += run.security
            if piece is not None and run.end is not None and run.end != origin:
                shift += self._shift(piece, run.end)
            elif later and run.lasting:
                delayed += later.gain(run.lasting, partial(self.play, action, run.nth))
                delayed -= self._forgone(piece) if run.forgoes and piece is not None else 0.0
        gains = [run.gain for run in done]
        if len(done) > 1 and runs is None and not (any(gains) or delayed or is_declared):
            total += self._rare_gain(action) * len(done)
        mean = (total + delayed + security + shift) / len(done)
        if mean > 0 and piece is None and placing and not study.is_attack(action):
            mean *= 1 + _NEARNESS / (1 + self._gap(action))
        changed, shares = frozenset(done[0].changed), (delayed / len(done), security / len(done))
        lost = sum(action.mover is not None and run.end is None and run.gain < 0 for run in done)
        peril, shift = lost / len(done), shift / len(done)
        return Option(mean, action, gains, changed, None, *shares, peril=peril, shift=shift)

    def _is_chancy(self, action: Action, done: Sequence[_Run]) -> bool:
        """Whether so few runs say too little of an attack."""
        ways = min(run.ways for run in done) * self.mind.breadth * (not self.mind.is_hasty)
        return self.study.is_attack(action) and ways > _COVERED * len(done)

    def _run(self, action: Action, nth: int, later: Later | None, theatre: Forecast | None) -> _Run:
        ahead, is_declared = self.ahead, action.type in self.study.declarations
        value, secure = self._undeclared(theatre)[nth] if is_declared else (self.now, None)
        with self.state.trial():
            mark = ahead.mark()
            self.play(action, nth)
            changed = every = ahead.changed_since(mark)
            lasting = later.lasting(changed) if later else frozenset()
            end = None if action.mover is None else ahead.hex_of(action.mover)
            facing, ways = self._facing(action.mover), self.dice.ways
            forgoes = bool(lasting) and self._is_disarmed(action.mover, lasting)
            if is_declared:
                self._join_in(action)
                self.end_phase()
                every = ahead.changed_since(mark)
            is_felt = is_declared or self.state.finished or self._is_felt(changed)
            gain = self.value() - value if is_felt else 0.0
            gain += (
                -self._stranded(every) if self.study.is_attack(action) else self._reloaded(changed)
            )
            is_told = is_declared or any(name in self.study.telling for name, _ in every)
            after = self.situation.security_after(theatre, every) if theatre and is_told else None
        security = 0.0
        if theatre and after is not None:
            before = self.situation.security_after(theatre) if secure is None else secure
            security = after - before
        gain, security = (figure if abs(figure) > _NOISE else 0.0 for figure in (gain, security))
        return _Run(nth, gain, security, end, facing, lasting, changed, ways, forgoes)

    def _is_disarmed(self, piece: int | None, lasting: Changes) -> bool:
        """Ask after an order: whether its piece has taken a stance, and can no longer attack."""
        if piece is None or not any(of == piece and name[0] == "u" for name, of, _ in lasting):
            return False
        return not Outlook(self.fortunes).is_armed(piece)

    def _forgone(self, piece: int) -> float:
        """What the attack is worth that a piece gives up for a stance."""
        staying, is_armed = self.rating(piece).staying, self.situation.outlook.is_armed(piece)
        return max(0.0, staying.opening) if staying and is_armed else 0.0

    def _stranded(self, changed: dict[Cell, Any]) -> float:
        """What will be lost of the pieces that an attack has left shaken beside the enemy."""
        study, ahead, total = self.study, self.ahead, 0.0
        shaken = {of for name, of in changed if name in study.plights}
        for piece in sorted(shaken.intersection(self._own)):
            beside = study.stage.grid.neighbours[ahead.last_hexes[piece]]
            if any(ahead.sides[p] in self.enemies for hex in beside for p in ahead.pieces_at[hex]):
                total += study.loss_beside_an_enemy(study.profiles.of(ahead, [piece])[0])
        return total

    def _reloaded(self, changed: dict[Cell, Any]) -> float:
        """A little, for making a weapon ready again with no target yet in view."""
        study, ahead, count = self.study, self.ahead, 0
        for name, of in changed:
            if name in study.charges and ahead.sides[of] == self.side and self.clock.turns:
                fresh = study.stage.usual(study.stage.sort_of(ahead, of), name)
                count += ahead.read(name, of) == fresh
        return weights.TRIFLE * study.worth.piece * count

    def _facing(self, piece: int | None) -> int | None:
        name = self.study.reading.facing
        return None if name is None or piece is None else self.ahead.read(name, piece)

    def _turning(self, action: Action, run: _Run) -> float:
        """What it is worth that an order leaves its piece facing as it does."""
        piece = action.mover
        if piece is None or run.facing is None or run.end is None or self.study.is_attack(action):
            return 0.0
        origin, facing = self.ahead.hex_of(piece), self._facing(piece)
        if origin is None or (origin, facing) == (run.end, run.facing):
            return 0.0
        rating = self.rating(piece)
        return rating.turned(run.end, run.facing) - rating.turned(origin, facing)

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

    def _ending_the_phase(self, theatre: Forecast | None) -> list[tuple[float, float]]:
        """The value and the security that it comes to as things stand, with each run's dice."""
        found, ahead = [], self.ahead
        for run in range(self.dice.runs):
            with self.state.trial():
                mark = ahead.mark()
                self.dice.begin(run)
                self.end_phase()
                changed = ahead.changed_since(mark)
                security = self.situation.security_after(theatre, changed) if theatre else 0.0
                found.append((self.value(), security))
        return found

    def _gap(self, action: Action) -> int:
        """From what an order names to the nearest enemy. Of equal orders, the nearest wins."""
        hexes, distance = self.ahead.last_hexes, self.study.stage.grid.distance
        named = [*action.hexes, *filter(None, map(self.ahead.hex_of, action.pieces))]
        foes = [hexes[piece] for side in self.enemies for piece in self.ahead.units_of[side]]
        return min((distance(hex, foe) for hex in named for foe in foes), default=0)

    def _shift(self, piece: int, hex: int) -> float:
        """What a change of hex is worth, beyond what a forecast makes of it."""
        rating = self.rating(piece, hex)
        merits = rating.merits(hex, 1 if rating.origin is not None else NEVER)
        before = rating.staying or rating.merits(rating.start, NEVER)
        gain = merits.total - before.total
        if rating.force.profile.fights:
            gain -= merits.safety + merits.place - before.safety - before.place
            gain += rating.errands.in_zone.get(hex, 0) - rating.errands.in_zone.get(rating.start, 0)
        return gain if rating.staying else _ENTRY * gain

    def _is_felt(self, changed: dict[Cell, Any]) -> bool:
        felt = self.study.felt
        return any(name in felt or name in self.hints.reads for name, _ in changed)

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
