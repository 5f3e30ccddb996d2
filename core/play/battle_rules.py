"""One battle of a campaign, held against its scenario: its sides, its areas and its formulas."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from melthoen.core import types
from melthoen.core.diagnostics.errors import PackError
from melthoen.core.diagnostics.phrases import a, listing, quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.language.symbols import Parameter
from melthoen.core.packs.areas import Areas
from melthoen.core.packs.campaign_section import CARRIED_OWNERS, OTHERWISE
from melthoen.core.packs.campaigns.outline import DRAW, Battle, Branch
from melthoen.core.packs.scalars import FLAGS
from melthoen.core.packs.sides import player_number
from melthoen.core.packs.yaml_nodes import Node
from melthoen.core.play.carrying import (
    Arrival,
    Baggage,
    Survivor,
    Values,
    fitting,
    muster,
    own_name,
)
from melthoen.core.play.compiled_game import CompiledGame
from melthoen.core.play.playthrough import Playthrough
from melthoen.core.runtime.effects import Effects
from melthoen.core.runtime.limits import Failure
from melthoen.core.runtime.slots import ID, SIDE, STATUS, TYPE, WINNERS, Variable, World
from melthoen.core.types import Type
from melthoen.grammar.words import RESERVED

_OF_ONE_BATTLE = ("hex", "area", "unit", "side", "direction")
_SUBJECTS = {"unit": types.UNIT, "side": types.SIDE}

Formula = Callable[[World, Mapping[str, Any]], Any]
"""It takes, by name, the facts that it may use."""


def wins_of(side: str) -> str:
    return f"{side}_wins"


class BattleRules:
    def __init__(self, battle: Battle, game: CompiledGame, sides: Sequence[str], log: Log) -> None:
        """`sides` are the campaign's."""
        self.battle, self.game, self._all, self._log = battle, game, sides, log
        errors = log.errors
        self.sides = self._sides()
        """For each of the campaign's sides that takes part, the scenario's that it plays."""
        if log.errors > errors:
            return
        self._areas = self._deployment()
        self._vacancies = frozenset(
            at for node in battle.survivors_only for at in self._pieces(node)
        )
        self._conditions = [self._condition(branch) for branch in battle.branches]
        self._survives = self._formula(battle.survivors, "unit", types.FLAG)
        self._carried = {owner: self._variables(owner) for owner in CARRIED_OWNERS}

    @property
    def results(self) -> list[str]:
        """The ways in which it can end. A side that is none of the campaign's may win too."""
        has_others = len(self.sides) < len(self.game.wording.sides)
        return [*self.sides, DRAW, *[OTHERWISE] * has_others]

    def _is_side(self, name: str, node: Node) -> bool:
        if name not in self._all:
            message = f"the campaign has no side {quoted(name)}"
            self._log.error(node.key, message, nearest(name, self._all))
        return name in self._all

    def _sides(self) -> dict[str, int]:
        ids, given = [side.id for side in self.game.wording.sides], self.battle.sides
        found: dict[str, str] = {}
        errors = self._log.errors
        for side, node in given.items():
            number = player_number(node.text)
            name = ids[number - 1] if number and number <= len(ids) else node.text
            if not self._is_side(side, node) or (node.is_nothing and name not in ids):
                continue
            if name not in ids:
                message = f'the scenario "{self.game.content.scenario}" has no side {quoted(name)}'
                self._log.error(node.span, message, nearest(name, ids))
            elif name in found.values():
                self._log.error(node.span, f'"{name}" is played by two sides of the campaign')
            found[side] = name
        if self._log.errors > errors:
            return {}
        open = [side for side in self._all if side not in given]
        found |= {side: side for side in open if side in ids and side not in found.values()}
        left = [side for side in open if side not in found]
        free = [id for id in ids if id not in found.values()]
        if len(left) == len(free) == 1:
            found[left[0]] = free[0]
        elif left and free:
            pairs = ", ".join(map(": ".join, zip(left, free, strict=False)))
            message = f"it is not clear who plays {listing(free)} in this battle"
            self._log.error(self.battle.span, message, f"say so, as in: sides: {{{pairs}}}")
        return {side: ids.index(found[side]) for side in self._all if side in found}

    def _takes_part(self, name: str, node: Node) -> bool:
        if self._is_side(name, node) and name not in self.sides:
            self._log.error(node.key, f'"{name}" takes no part in this battle', "delete this")
        return name in self.sides

    def _deployment(self) -> dict[str, int]:
        content = self.game.content
        areas = Areas.of_map(self._log, content.records, content.map, content.regions)
        given = self.battle.deploy.items()
        return {side: areas.area(node) for side, node in given if self._takes_part(side, node)}

    def _pieces(self, node: Node) -> list[int]:
        """A piece of the scenario, or all that one of the campaign's sides has."""
        pieces, name = list(enumerate(self.game.content.pieces)), node.text
        if name in self.sides:
            return [at for at, piece in pieces if piece.side == self.sides[name]]
        own = {piece.id: at for at, piece in pieces if piece.side in self.sides.values()}
        found = [at for id, at in own.items() if id.casefold() == name.casefold()]
        if not found:
            message = f"no side of the campaign is {quoted(name)}, or has such a piece here"
            self._log.error(node.span, message, nearest(name, [*self.sides, *own]))
        return found

    def _condition(self, branch: Branch) -> Formula | None:
        if not branch.when and branch.key not in (*self.sides, DRAW, OTHERWISE):
            known = [*self.sides, DRAW, OTHERWISE]
            message = f"{quoted(branch.key)} is not a way in which this battle can end"
            hint = f'write {listing(known, "or")}, or give the branch a "when"'
            self._log.error(branch.span, message, hint)
        return self._formula(branch.when, "game", types.FLAG)

    def _variables(self, owner: str) -> list[tuple[Variable, Formula | None]]:
        """Those that this battle's packs declare."""
        found, given = [], self.battle.carried[owner]
        for variable in (one for one in self.game.store.layout.of(owner) if one.name in given):
            node, type = given[variable.name], variable.type
            if (held := _innermost(type).name) in _OF_ONE_BATTLE:
                message = f'"{variable.name}" cannot be carried: it holds {a(held)} of one battle'
                hint = "numbers, flags, texts and records can be, and lists of them"
                self._log.error(node.key, message, hint)
            else:
                formula = self._formula(node if node.is_scalar else None, owner, type)
                found.append((variable, formula))
        return found

    def _facts(self, owner: str) -> dict[str, Type]:
        """What a formula may name beyond the rules. A pack's own names come first."""
        content, book = self.game.content, self.game.rules
        taken = {*content.variables["game"], *content.constants, *content.regions, *book["value"]}
        counts = ("attempts", "battles_fought", *map(wins_of, self._all))
        facts = dict.fromkeys(counts, types.NUMBER) | (
            {} if owner == "game" else {"won": types.FLAG}
        )
        facts = {name: type for name, type in facts.items() if name not in taken}
        facts |= {side: types.SIDE for side in self.sides if side not in RESERVED}
        return facts | {name: type for name, type in _SUBJECTS.items() if name == owner}

    def _formula(self, node: Node | None, owner: str, wanted: Type) -> Formula | None:
        if node is None:
            return None
        if wanted == types.FLAG and (word := node.text.strip().lower()) in FLAGS:
            return lambda world, facts: FLAGS[word]
        names = self._facts(owner)
        parameters = [Parameter(name, type, node.span) for name, type in names.items()]
        ids = [piece.id for piece in self.game.content.pieces]
        try:
            compute, _ = self.game.program.formula(node.excerpt(), ids, parameters, wanted)
        except PackError as error:
            for problem in error.problems:
                where = f'this is for the battle "{self.battle.id}", at {self.battle.span}'
                hint = "\n  ".join(filter(None, (problem.hint, where)))
                self._log.add(replace(problem, hint=hint))
            return None
        return lambda world, facts: compute(world, *(facts[name] for name in names))

    def muster(self, baggage: Baggage) -> tuple[Baggage, Arrival]:
        return muster(self.game, baggage, self.sides, self._areas, self._vacancies)

    def winners(self, play: Playthrough) -> tuple[str, ...]:
        return tuple(side for side, at in self.sides.items() if at in play.world[WINNERS])

    def branch(self, play: Playthrough, counts: Mapping[str, int]) -> Branch:
        """The first that fits the way in which the battle has ended."""
        results = {*self.winners(play), *[DRAW] * (not play.world[WINNERS])}
        play = play.copy()
        for branch, condition in zip(self.battle.branches, self._conditions, strict=True):
            if branch.key in results or branch.key not in (*self._all, DRAW):
                with play.running():
                    if not condition or condition(play.world, {**counts, **self.sides}):
                        break
        return branch

    def pack_up(self, play: Playthrough, counts: Mapping[str, int], before: Baggage) -> Baggage:
        """What goes on from the ended battle. Changes that were to last a while end with it."""
        play, facts = play.copy(), {**counts, **self.sides}
        world, survivors, sides = play.world, [], dict(before.sides)
        with play.running():
            Effects(self.game.store).end_all(world)

        def values(owner: str, key: int | None, old: Values, own: Mapping[str, Any]) -> Values:
            found, brought = dict(old), fitting(self.game, owner, old)
            for variable, formula in self._carried[owner]:
                if variable.name in brought or variable.name not in old:
                    with play.running():
                        value = self.game.store.read(world, variable.slot, key)
                        value = formula(world, own) if formula else value
                    with suppress(Failure):
                        value = self.game.store.fitted(variable.slot, value)
                    found[variable.name] = self.game.codec.write_value(world, value, variable.type)
            return found

        for side, index in self.sides.items():
            own = facts | {"side": index, "won": index in world[WINNERS]}
            sides[side] = values("side", index, sides.get(side, {}), own)
            for piece, id in enumerate(world[ID]):
                is_alive = world[STATUS][piece].id != "eliminated" and world[SIDE][piece] == index
                is_absent = piece in self._vacancies and id not in before.fielded
                with play.running():
                    about = own | {"unit": piece}
                    if not is_alive or is_absent or not (self._survives or _never)(world, about):
                        continue
                type, was = world[TYPE][piece], before.fielded.get(id)
                variables = values("unit", piece, was.variables if was else {}, about)
                name, battles = (
                    own_name(type) or (was.name if was else ""),
                    was.battles if was else 0,
                )
                survivors.append(Survivor(side, id, type.id, name, battles + 1, variables))
        game = values("game", None, before.game, facts)
        return Baggage((*survivors, *before.reserve), {}, sides, game)


def _never(world: World, facts: Mapping[str, Any]) -> bool:
    return False


def _innermost(type: Type) -> Type:
    return _innermost(type.item) if type.item else type
