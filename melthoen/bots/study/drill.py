"""How pieces move and fight, found by having each sort try every action on an empty field."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, product
from typing import Any, NamedTuple

from melthoen.bots.dice import EvenDice
from melthoen.bots.study.idling import middling, quiet_round
from melthoen.bots.study.keys import lasts, turn_markers, unlockings
from melthoen.bots.study.reading import IDENTITY, owned_by
from melthoen.bots.study.stage import Own, Scene, Settings, Sort, Stage
from melthoen.core.api import (
    UNIT,
    Action,
    ActionType,
    Destinations,
    MelthoenError,
    Number,
    hexes_of,
)

_ORDERS_TRIED = 10
_ORDERS_SEEN = 3_000
_COURSES = 60
_OTHER_TARGETS = 4
_BEARINGS = (0, 1, 5, 2, 4, 3)
_WINDOWS = 6
_STEPS = 12
_SORTS_UNLOCKED = 12


class Weapon(NamedTuple):
    """An action by which pieces harm an enemy."""

    action: ActionType
    joint: bool
    """Whether several pieces make one attack between them."""
    declared: bool
    """Whether the harm comes only as the phase ends."""


class Pace(NamedTuple):
    """How far a piece moves in a turn: by the cost of routes, or else in hexes."""

    points: Number = 0
    by_routes: bool = True
    repeats: bool = False
    """Whether it takes several orders to go so far."""


class Drill:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.reading = stage, stage.reading
        self.keys: dict[ActionType, Settings] = {}
        """What another order has to set before each action is allowed."""
        self.passing: set[str] = set()
        """The unit variables that only say what a piece has done in this turn."""
        self.wounds: set[str] = set()
        """The unit variables that an attack changes for longer than that."""
        self.marks: dict[ActionType, dict[str, Any]] = {}
        """What using a weapon does to the passing variables: a new value, or a number taken off."""
        self.weapons: list[Weapon] = []
        self.in_the_hex: set[Weapon] = set()
        """Those that are used on an enemy in the piece's own hex."""
        self.movers: list[ActionType] = []
        armies = [list(dict.fromkeys(army)) for army in stage.armies]
        self._sorts = [sort for army in armies for sort in army]
        for action in self.reading.actions:
            if action.phases:
                self._learn(action)
        self.wounds -= self.passing
        for action in (weapon.action for weapon in self.weapons):
            self.keys[action] = tuple(key for key in self.keys[action] if not lasts(stage, key))
        self.passing |= {name for keys in self.keys.values() for name, _ in keys}
        self.passing |= turn_markers(stage) - self.wounds

    @property
    def is_joint(self) -> bool:
        """Whether pieces attack together, in any way."""
        return any(weapon.joint for weapon in self.weapons)

    def face(self, scene: Scene, action: ActionType, target: Sort, distance: int) -> int:
        """Draw a bench's piece back along the lane, and put a target where it stood."""
        piece, lane = self.stage.specimen, self.stage.lane
        scene.edit.put(piece, lane[distance])
        scene.dress(piece, self.keys.get(action, ()))
        foe = scene.add(target, lane[0])
        if self.reading.facing and distance:
            self.turn(scene, foe, piece, 0)
            for bearing in _BEARINGS:
                self.turn(scene, piece, foe, bearing)
                if len(scene.ahead.orders_of(action)):
                    break
        return foe

    def turn(self, scene: Scene, piece: int, other: int, bearing: int) -> None:
        """Have a piece face so that another lies so many hexsides clockwise from its front."""
        hexes, facing = scene.ahead.last_hexes, self.reading.facing
        if facing and hexes[piece] != hexes[other]:
            way = self.stage.grid.direction(hexes[piece], hexes[other])
            scene.set(facing, piece, (way - bearing) % 6)

    def aimed(self, scene: Scene, action: ActionType, target: int) -> list[Action]:
        """Some of the orders that could be meant for a target."""
        hex, found = scene.ahead.last_hexes[target], []
        for order in islice(scene.ahead.orders_of(action), _ORDERS_SEEN):
            if order.hexes in ([], [hex]) or target in order.pieces:
                found.append(order)
        found.sort(key=lambda order: not (order.hexes or target in order.pieces))
        return found[:_ORDERS_TRIED]

    def strike(
        self, scene: Scene, weapon: Weapon, orders: Sequence[Action], dice: EvenDice
    ) -> None:
        """Give some orders and see them through. Each window gets its first answer."""
        ahead, state = scene.ahead, scene.state
        for order in orders:
            ahead.apply_with(ahead.trusted(order), dice.choose)
        if weapon.declared and not state.window:
            ahead.go_on(dice.choose)
        for _ in range(_WINDOWS):
            if not state.window:
                break
            ahead.apply_with(state.legal_actions()[0], dice.choose)

    def _learn(self, action: ActionType) -> None:
        reading = self.reading
        writes, declared = reading.does[action].writes, reading.is_declaration(action)
        if "unit.hex" in writes and action.starts_with_piece and self._is_mover(action):
            self.movers.append(action)
        elif declared or owned_by("unit", writes) or "unit.status" in reading.moments.writes:
            group = any(choice.group and choice.type == UNIT for choice in action.choices)
            for weapon in [Weapon(action, group, False)] + [Weapon(action, True, True)] * declared:
                if self._is_weapon(weapon, range(1, min(len(self.stage.lane), 5))):
                    self.weapons.append(
                        weapon._replace(joint=weapon.joint or self._draws_in(weapon))
                    )
                    return
            weapon = Weapon(action, group or not action.starts_with_piece, declared)
            if self._is_weapon(weapon, [0]):
                self.weapons.append(weapon)
                self.in_the_hex.add(weapon)

    def _draws_in(self, weapon: Weapon) -> bool:
        """Whether an attack that names no attacker uses up every piece beside its target."""
        for sort in self._sorts:
            found, foe = self.stage.ready(sort, weapon.action), self.stage.usual_target(sort.side)
            for scene in [found[1]] if found and foe else ():
                with scene.trying():
                    assert foe
                    target = self.face(scene, weapon.action, foe, 1)
                    own, mark = (
                        {self.stage.specimen, self.reinforce(scene, 1, 1)},
                        scene.ahead.mark(),
                    )
                    for order in self.aimed(scene, weapon.action, target)[:1]:
                        self.strike(scene, weapon, [order], EvenDice(0, 1))
                        changed = scene.ahead.changed_since(mark)
                        used = {of for name, of in changed if name[:5] == "unit."}
                        return own <= used and own.isdisjoint(order.pieces)
        return False

    def _unlock(self, action: ActionType, distances: Sequence[int | None]) -> bool:
        """Whether the action has any order, if need be with `keys`."""
        benches = [(s, found[1]) for s in self._sorts if (found := self.stage.ready(s, action))]
        asked, summons = self.reading.needs[action].reads, self.reading.summons
        called = tuple((name, Own(trait)) for name, trait in summons.items() if name in asked)
        for keys in ((), *unlockings(self.stage, action)):
            self.keys[action] = called + keys
            for sort, scene in (
                benches if not keys else benches[:: 1 + len(benches) // _SORTS_UNLOCKED]
            ):
                targets: Sequence[Sort | None] = self._targets(sort, action)[: 1 if keys else None]
                for target, distance in product(
                    targets or [None], distances[: 2 if keys else None]
                ):
                    with scene.trying():
                        scene.dress(self.stage.specimen, self.keys[action])
                        if distance is not None and target:
                            self.face(scene, action, target, distance)
                        if len(scene.ahead.orders_of(action)):
                            return True
        del self.keys[action]
        return False

    def _targets(self, sort: Sort, action: ActionType) -> list[Sort]:
        """The usual enemy and, for an order that names a piece and may destroy it, a few others."""
        stage, usual = self.stage, self.stage.usual_target(sort.side)
        foes = {s.type.base: s for side in stage.enemies[sort.side] for s in stage.armies[side]}
        is_aimed = any(choice.type == UNIT for choice in action.choices[1:])
        is_deadly = is_aimed and "unit.status" in self.reading.does[action].writes
        others = [s for s in foes.values() if is_deadly and s.type["fights"] and s != usual]
        return [usual, *others[:_OTHER_TARGETS]] if usual else []

    def _is_mover(self, action: ActionType) -> bool:
        is_aimed = any(choice.type == UNIT for choice in action.choices[1:])
        ways = any(c.is_route or c.type.name in ("hex", "direction") for c in action.choices)
        if (ways or not is_aimed) and self._unlock(action, [None]):
            for sort in self._sorts:
                if (found := self.stage.ready(sort, action)) and self._moves_itself(
                    found[1], action
                ):
                    return True
        self.keys.pop(action, None)
        return action.moves_its_piece

    def _moves_itself(self, scene: Scene, action: ActionType) -> bool:
        piece = self.stage.specimen
        with scene.trying():
            scene.dress(piece, self.keys[action])
            mark = scene.ahead.mark()
            if self.stride(scene, action) is not None:
                self._sort_out(scene, action, mark, None)
                return True
        return False

    def stride(self, scene: Scene, action: ActionType, most: Number | None = None) -> Number | None:
        """Move a bench's piece as far as one order takes it. Gives the budget, or the hexes."""
        ahead, piece, grid = scene.ahead, self.stage.specimen, self.stage.grid
        start, home = ahead.last_hexes[piece], self.stage.lane[0]
        if facing := self.reading.facing:
            scene.set(facing, piece, grid.direction(home, self.stage.lane[-1]))
        for group in ahead.orders_of(action, piece).groups():
            if action.moves_its_piece:
                ends = Destinations(group)
                hexes = [h for h in hexes_of(ends.area) if most is None or ends.cost(h) <= most]
                if not hexes:
                    return None
                ahead.apply_with(ends.actions(max(hexes, key=ends.cost))[0], middling)
                return ends.budget
            orders = list(islice(group, _ORDERS_SEEN))
            orders.sort(key=lambda o: [grid.distance(home, hex) for hex in o.hexes], reverse=True)
            tried = orders[: 1 if orders[0].hexes else _COURSES]
            ahead.apply_with(max(tried, key=partial(self._length, scene)), middling)
            return grid.distance(start, ahead.last_hexes[piece]) or None
        return None

    def _length(self, scene: Scene, order: Action) -> int:
        hexes, piece = scene.ahead.last_hexes, self.stage.specimen
        start = hexes[piece]
        with scene.trying():
            scene.ahead.apply_with(order, middling)
            return self.stage.grid.distance(start, hexes[piece])
        return 0

    def march(self, scene: Scene, action: ActionType, cost: Number) -> bool:
        """Move a bench's piece so far, by as many orders as that takes. Gives whether it moved."""
        phase, left = scene.ahead.phase, cost
        while left > 0 and scene.ahead.phase is phase:
            if not (length := self.stride(scene, action, left)):
                break
            left -= length
            scene.edit.put(self.stage.specimen, self.stage.lane[0])
        return left < cost

    def pace(self, sort: Sort) -> Pace:
        """By the action that takes it farthest."""
        paces = [Pace()]
        for action in self.movers:
            if found := self.stage.ready(sort, action):
                scene, lengths = found[1], list[Number]()
                piece = self.stage.specimen
                with scene.trying():
                    scene.dress(piece, self.keys.get(action, ()))
                    while len(lengths) < _STEPS and scene.ahead.phase is found[0]:
                        length = self.stride(scene, action)
                        if length is None or (lengths and length < lengths[0]):
                            break
                        lengths.append(length)
                        scene.edit.put(piece, self.stage.lane[0])
                total = min(sum(lengths), 4 * len(self.stage.grid.hexes))
                paces.append(Pace(total, action.moves_its_piece, len(lengths) > 1))
        return max(paces)

    def _is_weapon(self, weapon: Weapon, distances: Sequence[int]) -> bool:
        action = weapon.action
        if not self._unlock(action, distances):
            return False
        harming = 0
        for sort in self._sorts:
            if (found := self.stage.ready(sort, action)) and harming < 3:
                duels = product(self._targets(sort, action), distances)
                harming += any(self._harms(found[1], weapon, *duel) for duel in duels)
        if not harming:
            del self.keys[action]
        return bool(harming)

    def _harms(self, scene: Scene, weapon: Weapon, sort: Sort, distance: int) -> bool:
        ahead, dice, harms = scene.ahead, EvenDice(0, 6), False
        with scene.trying():
            target = self.face(scene, weapon.action, sort, distance)
            for count in range(1, 1 + (4 if weapon.joint else 1)):
                for orders in self.volleys(scene, weapon, target):
                    for run in range(dice.runs):
                        with scene.trying():
                            mark = ahead.mark()
                            dice.begin(run)
                            self.strike(scene, weapon, orders, dice)
                            changed = {v for v, of in ahead.changed_since(mark) if of == target}
                            if changed := set(owned_by("unit", changed)) - self.passing:
                                is_new = not harms or changed - self.wounds - IDENTITY
                                if is_new:
                                    self._sort_out(scene, weapon.action, mark, target)
                                harms |= bool(changed - self.passing)
                if weapon.joint:
                    self.reinforce(scene, count, distance)
        return harms

    def reinforce(self, scene: Scene, nth: int, distance: int) -> int:
        """Add a twin of a bench's piece, as far from the target as it is."""
        ahead, piece, lane = scene.ahead, self.stage.specimen, self.stage.lane
        others = [hex for hex in self.stage.grid.neighbours[lane[0]] if hex != lane[1]]
        hex = [lane[1], *others][nth % (len(others) + 1)] if distance == 1 else lane[distance]
        twin = scene.edit.create(ahead.types[piece], ahead.sides[piece], hex)
        for name in owned_by("unit", self.reading.types.keys() - IDENTITY):
            if (column := ahead.column(name))[twin] != column[piece]:
                scene.set(name, twin, column[piece])
        if (facing := self.reading.facing) and distance:
            ways = [self.stage.grid.direction(at, lane[0]) for at in (hex, lane[distance])]
            scene.set(facing, twin, ((ahead.read(facing, piece) or 0) + ways[0] - ways[1]) % 6)
        return twin

    def volleys(self, scene: Scene, weapon: Weapon, target: int) -> list[list[Action]]:
        """Each way for all the pieces of a bench to attack a target together."""
        orders = self.aimed(scene, weapon.action, target)
        most = max((len(order.pieces) for order in orders), default=0)
        orders = [order for order in orders if not weapon.joint or len(order.pieces) == most]
        if not (weapon.declared and weapon.action.starts_with_piece):
            return [[order] for order in orders]
        alike: dict[Any, list[Action]] = {}
        for order in orders:
            alike.setdefault(order.arguments[1:], []).append(order)
        return list(alike.values())

    def _sort_out(self, scene: Scene, action: ActionType, mark: int, target: int | None) -> None:
        """Of what an order has just changed, find what is undone before it could matter."""
        ahead, piece = scene.ahead, self.stage.specimen
        changed = {
            (name, of): (old, ahead.read(name, of))
            for (name, of), old in ahead.changed_since(mark).items()
            if name.startswith("unit.") and name not in IDENTITY and ahead.hex_of(of) is not None
            if name != self.reading.facing
        }
        suffered = {name: old for (name, of), (old, _) in changed.items() if of == target}
        with suppress(MelthoenError):
            for _ in quiet_round(ahead):
                if suffered and target is not None and ahead.acting == ahead.sides[target]:
                    undone = {n for n, old in suffered.items() if ahead.read(n, target) == old}
                    self.passing |= undone
                    self.wounds |= suffered.keys() - undone
                    suffered = {}
        self.wounds |= suffered.keys()
        for (name, of), (old, new) in changed.items():
            if of == piece and name not in self.wounds and ahead.read(name, piece) != new:
                is_number = self.reading.kind_of(name) == "number"
                if ahead.read(name, piece) == old or not is_number:
                    self.passing.add(name)
                    self.marks.setdefault(action, {})[name] = old - new if is_number else new
