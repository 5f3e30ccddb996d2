"""Finding what a hex pays, by putting pieces in it on an empty field and letting the rules run."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import islice
from typing import Any, NamedTuple

from melthoen.bots.dice import EvenDice
from melthoen.bots.study.drill import Drill
from melthoen.bots.study.idling import middling, quiet_round
from melthoen.bots.study.reading import owned_by
from melthoen.bots.study.stage import Scene
from melthoen.bots.study.stakes import Stakes
from melthoen.core.api import Action, ActionType, ChosenRoute, MelthoenError

Measure = list[float]
"""A side's lead in points, its verdict, its leavers' shares, its new pieces, then the counters."""
LEAD, VERDICT, LEFT, MADE, COUNTERS = range(5)

MOST_STOCK = 20
"""No place is thought to pay more to a side that has more of a stock than this."""
_ORDERS_TRIED = 8


class Payoff(NamedTuple):
    """What a piece gains by a place."""

    at_once: Measure
    by_work: Measure
    """By an order that it can give there."""
    each_turn: Measure
    at_the_end: Measure
    """Beyond one turn's pay."""
    subject: int
    """The hex whose variables it changes, or -1."""
    leaves: bool
    """Whether that takes it off the map."""


class Scouting:
    def __init__(self, drill: Drill, stakes: Stakes, counters: Iterable[str]) -> None:
        self.drill, self.stakes = drill, stakes
        self.stage, self.reading, self.grid = drill.stage, drill.reading, drill.stage.grid
        self.counters = sorted(counters)
        """The numbers that are worth something in themselves."""
        self._aims = self.reading.scoring | self.reading.deciding | {*self.counters}
        self._fields: dict[int, Scene] = {}
        self.camp = cache(self._camp)
        self.kinds = self._kinds()
        """For each piece of the scenario, the first that the aims cannot tell from it."""

    def _kinds(self) -> list[int]:
        ahead, stakes = self.stage.opening.ahead, self.stakes
        names = owned_by("unit", self.reading.portable - self.drill.passing)
        firsts: dict[Any, int] = {}
        found = []
        for piece, id in enumerate(self.stage.opening.state.piece_ids):
            own = [ahead.read(name, piece) for name in names]
            shares = stakes.precious.get(piece), stakes.leavers.get(piece)
            type, name = (
                self.reading.unit_types[ahead.types[piece]],
                id in self.reading.words and id,
            )
            found.append(firsts.setdefault((ahead.sides[piece], type, name, *shares, *own), piece))
        return found

    def scouts(self, side: int) -> list[int]:
        """One piece of each kind, those of types not yet met coming first."""
        ahead = self.stage.opening.ahead
        own = [piece for piece in dict.fromkeys(self.kinds) if ahead.sides[piece] == side]
        firsts = {ahead.types[piece].base: piece for piece in reversed(own)}.values()
        return sorted(own, key=lambda piece: piece not in firsts)

    @cached_property
    def work(self) -> list[ActionType]:
        """The actions, other than moves and attacks, that could earn something."""
        reading, drill = self.reading, self.drill
        known = {*drill.movers, *(weapon.action for weapon in drill.weapons)}
        paying = self._aims | (reading.moments.reads if self.time_pays else set())
        return [
            action
            for action in reading.actions
            if action.phases and action not in known
            if reading.does[action].writes & (paying - drill.passing)
        ]

    @cached_property
    def time_pays(self) -> bool:
        timed = {"game.turn", "game.phase"} & (self.reading.scoring | self.reading.deciding)
        return bool(timed or self.reading.moments.writes & self._aims)

    def field(self, side: int) -> Scene:
        """A side's phase for moving, without the pieces whose going would lose it nothing."""
        if side in self._fields:
            return self._fields[side]
        scene = self.stage.opening.copy()
        ahead, start = scene.ahead, self.stakes.verdicts(scene)
        for piece in range(len(ahead.sides)):
            if status := self._absence(scene, piece, side, start):
                scene.edit.take_off(piece, status)
        for piece in scene.pieces():
            scene.edit.put(piece, self.camp(ahead.sides[piece]))
        phases = [p for sort in self.stage.armies[side][:1] for p in self.stage.bench(sort)]
        moving = [p for p in phases if any(p in mover.phases for mover in self.drill.movers)]
        if phases:
            scene.edit.move_to_phase((moving or phases)[0], side)
        scene.set("game.turn", None, 1)
        for name in set(self.needed_stocks) - {track.variable for track in self.stakes.tracks}:
            scene.set(name, side, max(ahead.read(name, side) or 0, MOST_STOCK))
        self._fields[side] = scene
        return scene

    def _absence(self, scene: Scene, piece: int, side: int, verdicts: list[float]) -> str | None:
        """The status in which a piece is out of the way and changes no aim, if there is one."""
        ask, own = scene.state.ask, scene.ahead.sides[piece]
        with scene.trying():
            if is_own := own == side and scene.ahead.hex_of(piece) is not None:
                scene.edit.put(piece, self.camp(side))
            score = ask("score", own)
            status = "waiting" if piece in self.stakes.leavers else "left"
            scene.edit.take_off(piece, status)
            if self.stakes.verdicts(scene) == verdicts and not (
                is_own and ask("score", own) < score
            ):
                return status
        return None

    def _camp(self, side: int) -> int:
        """A hex of no consequence near where a side starts."""
        grid, ahead = self.grid, self.stage.opening.ahead
        near = next((ahead.last_hexes[piece] for piece in ahead.pieces_of[side]), grid.hexes[0])
        return min(self.classes[0], key=lambda hex: grid.distance(hex, near))

    @cached_property
    def classes(self) -> list[list[int]]:
        """The hexes that neither the map nor a name tells apart, the largest class first."""
        found: dict[Any, list[int]] = {}
        for hex, ground in self.stage.grounds.items():
            named = tuple([area >> hex & 1 for area in self.reading.named_areas])
            found.setdefault((self.stage.plainest(ground), named), []).append(hex)
        return sorted(found.values(), key=len, reverse=True)

    @cached_property
    def class_numbers(self) -> dict[int, int]:
        return {hex: at for at, hexes in enumerate(self.classes) for hex in hexes}

    def measure(self, scene: Scene, side: int, scouts: Sequence[int]) -> Measure:
        ask, ahead = scene.state.ask, scene.ahead
        rivals = self.stage.enemies[side]
        lead = float(ask("score", side) * len(rivals or [0]) - sum(ask("score", s) for s in rivals))
        gone = [piece for piece in scouts if ahead.statuses[piece].id == "left"]
        left = max([self.stakes.leavers.get(piece, 0.0) for piece in gone], default=0.0)
        owners: dict[str, Sequence[int | None]] = {"game": [None], "side": [side], "unit": scouts}
        counts = [sum(ahead.read(v, of) or 0 for of in owners[v[:4]]) for v in self.counters]
        verdict = self.stakes.verdicts(scene)[side]
        made = sum(piece >= self.stage.specimen for piece in ahead.pieces_of[side])
        return [lead / len(rivals or [0]), verdict, left, made, *map(float, counts)]

    def visit(self, scene: Scene, side: int, scouts: Sequence[int], hex: int, depth: int) -> Payoff:
        """With `depth` 1 the scouts also try their orders there, and with 2 time passes as well."""
        ahead = scene.ahead
        zero = [0.0] * (COUNTERS + len(self.counters))
        found = Payoff(zero, zero, zero, zero, -1, False)
        with scene.trying():
            mark = ahead.mark()
            for piece in scouts:
                scene.edit.put(piece, self.camp(side) if depth else hex)
                self.bring(scene, piece, hex)
            now = self.measure(scene, side, scouts)
            found = Payoff(now, zero, zero, zero, *self._traces(scene, scouts, mark))
            if depth:
                found = self._worked(scene, side, scouts, found)
            if depth > 1 and self.time_pays:
                found = self._waited(scene, side, scouts, found, hex)
        return found

    def _waited(
        self, scene: Scene, side: int, scouts: Sequence[int], found: Payoff, hex: int
    ) -> Payoff:
        """Points that come in the first turn and not in the second are no income."""
        ahead, now = scene.ahead, found.at_once
        end = now
        with scene.trying():
            end = self.after_a_turn(scene, side, scouts, self.stage.last_turn)
        with scene.trying():
            mark = ahead.mark()
            turn = self.after_a_turn(scene, side, scouts, 1)
            if any((name, hex) in ahead.changed_since(mark) for name in self._titles):
                found = found._replace(subject=hex)
            first, last = less(turn, now), [max(0.0, part) for part in less(end, turn)]
            if first[LEAD] > 0 and self.stage.last_turn > 2 and not scene.state.finished:
                second = self.after_a_turn(scene, side, scouts, 2)[LEAD] - turn[LEAD]
                last[LEAD] += first[LEAD] - (income := max(0.0, min(first[LEAD], second)))
                first[LEAD] = income
            return found._replace(each_turn=first, at_the_end=last)
        return found

    @cached_property
    def _titles(self) -> list[str]:
        """The hex variables that may say whose a place is."""
        reading = self.reading
        return [name for name in owned_by("hex", reading.types) if reading.kind_of(name) == "side"]

    @cached_property
    def _last_steps(self) -> list[Action]:
        """An order of each action that, besides moving a piece, does something that may count."""
        found, reading = [], self.reading
        for mover in self.drill.movers:
            extra = reading.does[mover].writes - reading.walking.writes - self.drill.passing
            sorts = [sort for army in self.stage.armies for sort in army] if extra else []
            for _, scene in islice(filter(None, (self.stage.ready(s, mover) for s in sorts)), 9):
                with scene.trying():
                    scene.dress(self.stage.specimen, self.drill.keys.get(mover, ()))
                    if orders := scene.ahead.orders_of(mover)[:1]:
                        found += orders
                        break
        return found

    def bring(self, scene: Scene, piece: int, hex: int) -> None:
        """As a move would: it arrives, and such orders are given for a route of no steps."""
        scene.edit.arrive(piece, hex)
        for order in self._last_steps if scene.ahead.hex_of(piece) == hex else ():
            assert order.type
            pairs = zip(order.type.choices[1:], order.arguments[1:], strict=True)
            said = [ChosenRoute.staying(hex) if c.is_route else v for c, v in pairs]
            if order.type.moves_its_piece:
                scene.ahead.apply_with(scene.ahead.trusted(order, [piece, *said]), middling)

    def _traces(self, scene: Scene, scouts: Sequence[int], mark: int) -> tuple[int, bool]:
        changed = scene.ahead.changed_since(mark)
        hexes = [of for name, of in changed if name in self.reading.land]
        return min(hexes, default=-1), any(scene.ahead.statuses[s].id == "left" for s in scouts)

    def _worked(self, scene: Scene, side: int, scouts: Sequence[int], found: Payoff) -> Payoff:
        """An order that may fail can be given again, so it counts for half its best at least."""
        ahead, dice, entered = scene.ahead, EvenDice(0, 4), found.subject
        for action in filter(partial(self.is_offered, side), self.work):
            with scene.trying():
                for piece in scouts:
                    self.make_ready(scene, piece, action)
                if "game.turn" in self.reading.needs[action].reads and not ahead.orders_of(action):
                    scene.set("game.turn", None, self.stage.last_turn)
                orders: dict[Any, Any] = {}
                for order in islice(ahead.orders_of(action), 200):
                    orders.setdefault(order.arguments[order.mover is not None :], order)
                for order in islice(orders.values(), _ORDERS_TRIED):
                    gains, traces = [], (-1, False)
                    for run in reversed(range(dice.runs)):
                        with scene.trying():
                            mark = ahead.mark()
                            dice.begin(run)
                            ahead.apply_with(ahead.trusted(order), dice.choose)
                            gains.append(less(self.measure(scene, side, scouts), found.at_once))
                            traces = max(traces, self._traces(scene, scouts, mark))
                        if not dice.rolled:
                            break
                    best = max(gains, key=rank, default=found.by_work)
                    share = max(0.5, gains.count(best) / max(1, len(gains)))
                    if rank(gain := [share * part for part in best]) > rank(found.by_work):
                        subject = traces[0] if traces[0] >= 0 else entered
                        found = found._replace(by_work=gain, subject=subject, leaves=traces[1])
        return found

    def is_offered(self, side: int, action: ActionType) -> bool:
        """Whether it is for a phase that may be a side's."""
        own = {phase for sort in self.stage.armies[side][:1] for phase in self.stage.bench(sort)}
        return not own or bool(self.reading.summons) or not own.isdisjoint(action.phases)

    def takes_a_turn(self, side: int, kind: int, hex: int) -> bool:
        """Whether a piece that has moved to a hex must wait a turn for the work it can do there."""
        scene, drill, counts = self.field(side), self.drill, []
        with scene.trying():
            scene.edit.put(kind, hex)
            for action in self.work:
                self.make_ready(scene, kind, action)
            for _ in range(2):
                counts.append(sum(len(scene.ahead.orders_of(a)) > 0 for a in self.work))
                for mover in drill.movers[:1]:
                    marks = drill.marks.get(mover, {}).items()
                    scene.dress(kind, tuple(mark for mark in marks if type(mark[1]) is bool))
        return counts[1:] == [0] != counts[:1]

    def make_ready(self, scene: Scene, piece: int, action: ActionType) -> None:
        if ready := self.stage.ready(self.stage.sort_of(scene.ahead, piece), action):
            for name in owned_by("unit", self.drill.passing & self.reading.portable):
                scene.set(name, piece, ready[1].ahead.read(name, self.stage.specimen))
        for keys in self.drill.keys.values():
            scene.dress(piece, keys)

    def after_a_turn(self, scene: Scene, side: int, scouts: Sequence[int], turn: int) -> Measure:
        """Play it. What the enemy scores by a scout's wasting away is no pay of the place."""
        found, verdict = self.measure(scene, side, scouts), 0.0
        with suppress(MelthoenError):
            scene.set("game.turn", None, turn)
            mark, before = scene.ahead.mark(), scene.state.ask("score", side)
            for _ in quiet_round(scene.ahead, middling):
                verdict = verdict or self.stakes.verdicts(scene)[side]
            lead, found = found[LEAD], self.measure(scene, side, scouts)
            if any(name in self.drill.wounds for name, _ in scene.ahead.changed_since(mark)):
                found[LEAD] = lead + float(scene.state.ask("score", side) - before)
        found[VERDICT] = verdict or found[VERDICT]
        return found

    def pays_anywhere(self, side: int) -> bool:
        """Whether a piece scores by entering a hex of no note, as where all ground counts."""
        scene, scouts, common = self.field(side), self.scouts(side)[:1], self.classes[0]
        with scene.trying():
            for piece in scouts:
                scene.edit.put(piece, common[len(common) // 2])
            before = self.measure(scene, side, scouts)
            for piece in scouts:
                scene.edit.arrive(piece, common[len(common) // 2 - 1])
            return self.measure(scene, side, scouts)[LEAD] > before[LEAD]
        return False

    @cached_property
    def needed_stocks(self) -> list[str]:
        """The numbers of a side that its work depends on."""
        asked = {name for action in self.work for name in self.reading.needs[action].reads}
        return [v for v in owned_by("side", asked & self.reading.written) if v in self.counters]


def less(a: Measure, b: Measure) -> Measure:
    return [x - y for x, y in zip(a, b, strict=True)]


def rank(measure: Measure) -> tuple[float, ...]:
    """Without the counters' prices, any rise in one counts. Spending one for points is no loss."""
    rise = max([0.0, *measure[MADE:]])
    return measure[VERDICT], measure[LEFT], rise, round(measure[LEAD], 9)


def whole(payoff: Payoff) -> Measure:
    return [a + b + c + d for a, b, c, d in zip(*payoff[:4], strict=True)]
