"""Searching for deeds that pay only together, such as planting, harvesting and selling.

The search is by novelty: a position is followed up only if it has a value of a variable, or a pair
of them, that no earlier one had. So it goes many turns deep at a small cost.
"""

from collections.abc import Iterator
from contextlib import suppress
from heapq import heappop, heappush
from itertools import combinations, count
from typing import Any, NamedTuple

from melthoen.bots.study.scouting import LEAD
from melthoen.bots.study.sites import Sites
from melthoen.bots.study.solitaire import LUCKS, Deed, Solitaire
from melthoen.core.api import MelthoenError
from melthoen.core.api.lookahead import Cell

_EFFORT = 32_000
"""How many turns a search may let pass, times their phases and its pieces. Dull leads get less."""
_LONGEST = 12
_NOISE = 1e-6

Facts = frozenset[tuple[str, Any]]


class _Result(NamedTuple):
    deed: Deed
    value: float
    changes: dict[Cell, Any]


class _Node(NamedTuple):
    """A position to follow up. The first fields say how soon."""

    is_dull: bool
    staleness: int
    depth: int
    number: int
    deeds: list[Deed]
    facts: Facts
    has_paid: bool


class Recipe(NamedTuple):
    side: int
    is_poor: bool
    deeds: list[Deed]
    lead: float
    """The points that it scores."""


def find_recipes(sites: Sites) -> tuple[list[Recipe], list[tuple[int, Deed]]]:
    """And each side's deeds that, by themselves, leave a mark on a hex."""
    recipes, marking, opening = dict[Any, Recipe](), [], sites.stage.opening.ahead
    for side in sites.stage.sides:
        game = Solitaire(sites, side)
        has_stock = any(opening.read(name, side) for name in sites.needed_stocks)
        for is_poor in (False, True)[: 1 + has_stock] if game.means else ():
            game.is_poor = is_poor
            found, marks = sites.notes.get(f"recipes {side} {game.is_poor}", _Search(game).run)
            marking += [(side, Deed(*row)) for row in marks if not game.is_poor]
            for rows, lead in found:
                deeds = [Deed(*row) for row in rows]
                recipe = Recipe(side, game.is_poor, deeds, lead)
                recipes.setdefault((side, deeds[-1].action or deeds[-1].hex), recipe)
    return list(recipes.values()), marking


class _Search:
    def __init__(self, game: Solitaire) -> None:
        self.game = game
        self.marking: list[Deed] = []
        self._idle: list[_Result] = []
        """What comes of staying in the camp, turn by turn."""
        self._alone: dict[Deed, float] = {}
        """What each deed pays with no other before it."""
        self._gives: dict[Deed, Facts] = {}
        self._locked, reading = {*game.actions}, game.reading
        moving = (reading.does[mover].reads for mover in game.scouting.drill.movers)
        self._on_arrival = frozenset[str]().union(*moving) - {*reading.land}

    def run(self) -> list[Any]:
        """As a note."""
        with suppress(MelthoenError):
            found = [[list(map(list, deeds)), self._lead(deeds)] for deeds in self._recipes()]
            return [found, list(map(list, self.marking))]
        return [[], []]

    def _lead(self, deeds: list[Deed]) -> float:
        game, leads = self.game, []
        for course in (deeds, [Deed(game.camp)] * len(deeds)):
            with game.playing():
                game.play(course)
                leads.append(game.measure()[LEAD])
        return leads[0] - leads[1]

    def _recipes(self) -> list[list[Deed]]:
        """For each deed that pays more after others, the fewest of those."""
        game, found, ties = self.game, dict[Any, list[Deed]](), count()
        size = len(game.reading.content.records["phases"]) * (2 + len(game.scouts))
        longest = min(_LONGEST, game.scouting.stage.last_turn)
        self._stay_idle(longest)
        began, seen = game.rounds, set[Any]()
        queue = [_Node(False, 0, 0, 0, [], frozenset(), False)]
        while queue and (game.rounds - began) * size < _EFFORT / (1 + 5 * queue[0].is_dull):
            node = heappop(queue)
            depth = len(node.deeds)
            for result, extra in self._extras(node, self._results(node)):
                deeds, facts = [*node.deeds, result.deed], self._facts(result, depth)
                novelty, paid = _first_sight(seen, facts), node.has_paid or extra > _NOISE
                if not depth and any(name[:4] == "hex." for name, _ in facts):
                    self.marking.append(result.deed)
                if depth and extra > _NOISE and result.value > self._idle[depth].value:
                    found.setdefault(result.deed.action or result.deed.hex, deeds)
                if novelty and depth + 1 < longest:
                    is_dull = not self._may_unlock(facts - node.facts)
                    onward = _Node(is_dull, novelty + paid, depth, next(ties), deeds, facts, paid)
                    if not (is_dull and paid):
                        heappush(queue, onward)
        return list(found.values())

    def _facts(self, result: _Result, depth: int) -> Facts:
        usual, changes = self._idle[depth].changes, result.changes.items()
        return frozenset((cell[0], its) for cell, its in changes if usual.get(cell, ...) != its)

    def _may_unlock(self, facts: Facts) -> bool:
        """Whether arriving asks about them, or an action does that has not yet been allowed.

        Nearly every action asks about the ground, so a change to that is no sign.
        """
        needs, actions = self.game.reading.needs, self.game.actions
        asked = self._on_arrival.union(*(needs[actions[name]].reads for name in self._locked))
        return not (asked - self.game.reading.obstacles).isdisjoint(name for name, _ in facts)

    def _is_worth_trying(self, deed: Deed, node: _Node) -> bool:
        """Whether it may go otherwise than it does alone, or is a means that may be wanted too."""
        game, names = self.game, {name for name, _ in node.facts}
        asked = game.reading.moments.reads | self._on_arrival
        asked = game.reading.does[game.actions[deed.action]].reads if deed.action else asked
        return bool(names & asked) or self._may_unlock(self._gives.get(deed, frozenset()))

    def _stay_idle(self, turns: int) -> None:
        game, deed = self.game, Deed(self.game.camp)
        with game.playing():
            for _ in range(turns):
                game.play([deed])
                self._idle.append(_Result(deed, game.value(), game.changes()))

    def _extras(self, node: _Node, results: list[_Result]) -> Iterator[tuple[_Result, float]]:
        """What each pays beyond waiting, and beyond what it pays alone. The first is to wait."""
        for result in results:
            gain = result.value - results[0].value
            if not node.deeds:
                self._alone[result.deed], self._gives[result.deed] = gain, self._facts(result, 0)
            elif result is results[0]:
                gain = 0 if node.has_paid else result.value - self._idle[len(node.deeds)].value
            else:
                gain = min(gain, gain - self._alone.get(result.deed, 0))
            yield result, gain

    def _results(self, node: _Node) -> list[_Result]:
        """Of each next deed, the first being to wait in the camp."""
        game, found, tried = self.game, list[_Result](), set[Any]()
        with game.scene.trying(), game.playing():
            game.play(node.deeds)
            for hex in (*game.places, *game.doors):
                with game.scene.trying():
                    game.go(hex)
                    deeds = [Deed(hex)] * (hex in game.places)
                    deeds += [deed for name in game.actions for deed in game.deeds_in(hex, name)]
                    for deed in deeds:
                        if (
                            not node.deeds
                            or deed == Deed(game.camp)
                            or self._is_worth_trying(deed, node)
                        ):
                            found += self._with_any_luck(deed, tried)
        return found if found and found[0].deed == Deed(game.camp) else []

    def _with_any_luck(self, deed: Deed, tried: set[Any]) -> list[_Result]:
        """Orders that do the same to the same class of hex are followed only once."""
        game, found, rolled = self.game, [], deed.hex == self.game.camp
        self._locked.discard(deed.action)
        for luck in range(len(LUCKS)):
            with game.scene.trying():
                mark, effect = game.ahead.mark(), None
                if deed.action:
                    rolled = game.give(deed._replace(luck=luck))
                    effect = self._effect(deed, mark)
                if not deed.action or (effect and effect not in tried):
                    tried.add(effect)
                    game.wait(luck)
                    found.append(_Result(deed._replace(luck=luck), game.value(), game.changes()))
            if not rolled:
                break
        return found

    def _effect(self, deed: Deed, mark: int) -> Any:
        """What tells one order from another. It is None if the order has changed nothing."""
        game, classes = self.game, self.game.scouting.class_numbers
        changed = [cell for cell in game.ahead.changed_since(mark) if cell[0] in game.telling]
        facts = frozenset(
            (name, game.ahead.read(name, of), classes[of] if name[:4] == "hex." else None)
            for name, of in changed
        )
        return (deed.action, facts) if facts else None


def _first_sight(seen: set[Any], facts: Facts) -> int:
    """1 if a fact is new, 2 if only a pair of them is, and else 0. They are then known."""
    pairs = {frozenset(pair) for pair in combinations(facts, 2)}
    novelty = 1 if not seen >= facts else 2 if not seen >= pairs else 0
    seen |= facts | pairs
    return novelty
