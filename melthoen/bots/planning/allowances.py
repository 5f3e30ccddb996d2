"""Which of a side's pieces may act in a turn, and how many, found by playing the turn emptily."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from math import fsum, inf, sqrt
from statistics import median_high
from typing import NamedTuple

from melthoen.bots.study import Study
from melthoen.bots.study.idling import LONGEST_ROUND, Idler, middling
from melthoen.core.api import Action, ActionType, OrderGroup, RuleError, hexes_of
from melthoen.core.api.lookahead import Lookahead
from melthoen.core.api.supposing import Supposition

_OPENERS = 8
_DEEPEST = 2
"""How many of the side's own orders it may take before any piece can act."""
_PLENTY = 12
_BAITS = 3


class Allowance(NamedTuple):
    """What is left of a turn. It is paid for in *orders*, whatever the game calls them."""

    orders: int = 0
    movers: frozenset[int] = frozenset()
    """The pieces that may move."""
    strikers: frozenset[int] = frozenset()
    free_movers: frozenset[int] = frozenset()
    """Those that need no order for it."""
    free_strikers: frozenset[int] = frozenset()
    is_dear: bool = False
    """Whether a move and an attack take an order each."""

    @property
    def pieces(self) -> frozenset[int]:
        return self.movers | self.strikers

    def cost(self, piece: int, *, moves: bool, strikes: bool) -> float:
        if (moves and piece not in self.movers) or (strikes and piece not in self.strikers):
            return inf
        move, strike = piece not in self.free_movers, piece not in self.free_strikers
        costs = moves and move, strikes and strike
        return sum(costs) if self.is_dear else max(costs)

    def covers(self, other: "Allowance") -> bool:
        is_wider = all(own >= its for own, its in zip(self[1:5], other[1:5], strict=True))
        return is_wider and self.orders >= other.orders and self.is_dear <= other.is_dear


def widest(allowances: list[Allowance]) -> list[Allowance]:
    """Leave out each that allows nothing which another does not."""
    return [a for a in allowances if not any(b != a and b.covers(a) for b in allowances)]


def breadth(allowances: Iterable[Allowance]) -> float:
    """How much choice they give, as a hand of cards does."""
    sizes = ((a.orders, len(a.pieces)) for a in allowances)
    return fsum(sqrt(min(orders, pieces) * pieces) for orders, pieces in sizes)


def phases_left(ahead: Lookahead) -> Iterator[None]:
    """In a trial, go through the rest of a side's turn, and stop in each phase."""
    state, side, turn, idler = ahead.state, ahead.acting, ahead.state.turn, Idler(ahead)
    for _ in range(LONGEST_ROUND):
        played = ahead.phases_played
        if state.finished or (not state.window and (ahead.acting, state.turn) != (side, turn)):
            return
        if not state.window:
            yield
        if not state.finished and ahead.phases_played == played:
            idler.go_on()


class Allowances:
    """For the side that must decide. It is asked in trials in which no piece has moved."""

    def __init__(self, study: Study, ahead: Lookahead) -> None:
        self._study, self._ahead, self._state = study, ahead, ahead.state
        self._rations, self._side, self._turn = study.rations, ahead.acting, ahead.state.turn
        self._opened: dict[tuple[int, int, str], list[Allowance]] = {}

    def coming(self) -> tuple[list[Allowance], list[Allowance]]:
        """Those between which the enemy can choose in his next turn, and the side in its own."""
        found, state = dict[bool, list[Allowance]](), self._state
        with suppress(RuleError), state.trial():
            for _ in range(_PLENTY):
                if state.finished or len(found) == 2:
                    break
                is_ours = self._ahead.acting == self._side
                if is_ours not in found and not (is_ours and state.turn == self._turn):
                    found[is_ours] = [one for one in self.choices() if one.pieces]
                    found = {key: its for key, its in found.items() if its}
                if len(found) < 2:
                    deque(phases_left(self._ahead), maxlen=0)
        his = found.get(False, [])
        return self._unknown(his) if his and self._rations.are_secret else his, found.get(True, [])

    def _unknown(self, guessed: list[Allowance]) -> list[Allowance]:
        """One guess at his hand says how many pieces may act, but not which."""
        army = frozenset(self._ahead.units_of[1 - self._side])
        orders = median_high(one.orders for one in guessed)
        usual = next(one for one in guessed if one.orders == orders)
        return [usual._replace(movers=army, strikers=army)]

    def choices(self, depth: int = 0) -> list[Allowance]:
        """One for each card that could be played in the rest of the turn, and one for none."""
        ahead, state, found = self._ahead, self._state, [self.left()]
        with suppress(RuleError), state.trial():
            for groups in self._phases() if depth < _DEEPEST else ():
                openers = (g for g in groups if g.type in self._rations.openers and g.piece is None)
                for opener in chain(*(islice(group, _OPENERS) for group in openers)):
                    key = ahead.acting, state.turn, str(opener)
                    if depth or key not in self._opened:
                        with state.trial():
                            side = ahead.acting
                            self._give(opener)
                            self._opened[key] = self.opened(depth, side)
                    found += self._opened[key]
        return list(dict.fromkeys(found))

    def opened(self, depth: int = 0, side: int | None = None) -> list[Allowance]:
        """Those that follow an order which a side has just given."""
        if self._state.finished or self._ahead.acting != (self._side if side is None else side):
            return []
        return [left] if (left := self.left()).pieces else self.choices(depth + 1)

    def _phases(self) -> Iterator[list[OrderGroup]]:
        return (list(self._state.legal_actions().groups()) for _ in phases_left(self._ahead))

    def _give(self, order: Action) -> None:
        self._ahead.apply_with(order, middling)
        for _ in range(_PLENTY):
            if self._state.window:
                self._ahead.go_on(middling)

    def left(self) -> Allowance:
        """With no more of the side's own orders."""
        rations, ahead = self._rations, self._ahead
        paying, free_movers, ready, unordered = set[int](), set[int](), set[int](), set[int]()
        with suppress(RuleError), self._state.trial():
            for groups in self._phases():
                moved = self._moved()
                for group in groups:
                    if (piece := group.piece) is None:
                        continue
                    if group.type in rations.permits and rations.lacks_a_permit(ahead, piece):
                        unordered.add(piece)
                    elif group.type in rations.marches and piece not in moved:
                        (paying if group.type in rations.actions else free_movers).add(piece)
                ready |= self._ready(groups)
        is_paid = bool(ready) and not rations.actions.isdisjoint(self._study.attacks)
        spent, free_strikers, is_dear = list[int](), ready, False
        if paying or unordered or is_paid:
            spent, moving, striking = self._spend_all(asks=is_paid)
            free_movers |= (moving & paying).difference(spent)
            if is_paid:
                free_strikers = striking.difference(spent)
                is_dear = bool(spent) and not unordered and striking.isdisjoint(spent)
        movers, strikers = frozenset(paying | free_movers | unordered), frozenset(ready | unordered)
        frees = frozenset(free_movers), frozenset(free_strikers)
        return Allowance(len(spent), movers, strikers, *frees, is_dear)

    def _moved(self) -> set[int]:
        orders = self._ahead.orders_this_phase()
        return {piece for piece, type in orders if type in self._rations.marches}

    def _spend_all(self, *, asks: bool) -> tuple[list[int], set[int], set[int]]:
        """Give an order to piece after piece, by a permit or a move if that can be done.

        Gives the piece that got each, those that can then move and, if it `asks`, attack.
        """
        rations, ahead, state = self._rations, self._ahead, self._state
        spent, moving, striking, side = list[int](), set[int](), set[int](), ahead.acting
        with suppress(RuleError), state.trial():
            for groups in self._phases():
                payers = rations.permits | rations.marches
                if not spent and not any(group.type in payers for group in groups):
                    payers = set(self._study.attacks)
                groups = self._spend(groups, payers, spent)
                if ahead.acting != side or state.finished:
                    break
                moving.update(g[0].pieces[0] for g in groups if g.type in rations.marches)
                if spent and not asks:
                    break
                striking |= self._ready(groups) if asks else set()
        return spent, moving, striking

    def _spend(
        self, groups: list[OrderGroup], payers: set[ActionType], spent: list[int]
    ) -> list[OrderGroup]:
        """Add to `spent`, and give the orders that are then legal.

        A piece that has begun may have paid already, so it is passed over if there are others.
        """
        ahead, side, moved = self._ahead, self._ahead.acting, self._moved()
        begun = {piece for piece, _ in ahead.orders_this_phase()}
        if not any(g.type in payers and g.piece not in begun for g in groups):
            begun = set()
        while len(spent) < _PLENTY and ahead.acting == side and not self._state.finished:
            rest = [g for g in groups if g.type in payers and g.piece not in begun]
            if not (rest := [group for group in rest if self._pays(group, moved)]):
                break
            fresh = [group for group in rest if group.piece not in spent]
            order, mark = (fresh or rest)[0][0], ahead.mark()
            spent += order.pieces[:1]
            self._give(order)
            if len(fresh) < 2:
                self._refresh(spent[-1], mark, payers)
            groups = list(self._state.legal_actions().groups())
        return groups

    def _refresh(self, piece: int, mark: int, payers: set[ActionType]) -> None:
        """Let the last piece act anew if an order is left, since there may be more than pieces."""
        ahead, edit = self._ahead, Supposition(self._state, in_place=True)
        changed = ahead.changed_since(mark)
        if all(name.startswith("unit.") for name, _ in changed):
            return
        marks = [
            (name[5:], old)
            for (name, of), old in changed.items()
            if of == piece and name in self._study.drill.passing and name.startswith("unit.")
        ]
        with self._state.trial():
            for name, old in marks:
                edit.set("unit", piece, name, old)
            is_left = any(len(ahead.orders_of(action, piece)) for action in payers)
        for name, old in marks * is_left:
            edit.set("unit", piece, name, old)

    def _pays(self, group: OrderGroup, moved: set[int]) -> bool:
        rations, piece = self._rations, group.piece
        if piece is None or group.type not in rations.actions:
            return False
        if group.type in rations.permits:
            return rations.lacks_a_permit(self._ahead, piece)
        return group.type not in rations.marches or piece not in moved

    def _ready(self, groups: list[OrderGroup]) -> set[int]:
        """The pieces that could attack in this phase, if they had an enemy before them."""
        ahead, attacks = self._ahead, self._study.attacks
        if not any(ahead.phase in action.phases for action in attacks):
            return set()
        found = {g.piece for g in groups if g.type in attacks and g.piece is not None}
        own = (p for p in ahead.units_of[ahead.acting] if p not in found)
        own = (p for p in own if not self._rations.lacks_a_permit(ahead, p))
        return found | set(filter(self._takes_a_bait, own))

    def _takes_a_bait(self, piece: int) -> bool:
        ahead, study = self._ahead, self._study
        grid, hex = study.stage.grid, ahead.last_hexes[piece]
        foes = [p for side in study.stage.enemies[ahead.acting] for p in ahead.units_of[side]]
        for arm in study.profiles.of(ahead, [piece])[0].arms:
            if ahead.phase not in arm.weapon.action.phases or not foes:
                continue
            ring = hexes_of(grid.within(hex, arm.near) & ~grid.within(hex, arm.near - 1))
            empty = [at for at in ring if not ahead.pieces_at[at]] or ring
            with suppress(RuleError), self._state.trial():
                for foe, at in zip(foes[:_BAITS], empty, strict=False):
                    Supposition(self._state, in_place=True).put(foe, at)
                if len(ahead.orders_of(arm.weapon.action, piece)):
                    return True
        return False
