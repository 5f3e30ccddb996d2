"""A game that hides something, as one side knows it. All that is here is made from its mask."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from melthoen.core.diagnostics.errors import RuleError
from melthoen.core.play.hashing import hash_of
from melthoen.core.play.hidden.dealing import Dealer
from melthoen.core.play.hidden.masking import write
from melthoen.core.play.hidden.memory import Sighting
from melthoen.core.play.hidden.sight import face_down
from melthoen.core.play.playthrough import Playthrough, Step
from melthoen.core.runtime import slots
from melthoen.core.runtime.chance import seed_of
from melthoen.core.runtime.slots import HEX, ID, MEMORIES, Variable, World
from melthoen.core.types import plain_number

_PROBES = 3


def as_observed(position: dict[str, Any], side: str, last_seen: dict[str, Any]) -> dict[str, Any]:
    """The game's own hash would tell of the dice to come, so this has one of itself."""
    found = position | {"as": side, "last_seen": last_seen}
    return found | {"hash": hash_of({key: part for key, part in found.items() if key != "hash"})}


class Observation:
    def __init__(self, play: Playthrough, side: int) -> None:
        self.known, self.game, self.side = play.as_known(side), play.game, side
        assert self.known.mask and play.game.hiding
        self.mask, self.hiding = self.known.mask, play.game.hiding
        self.sight, self.memory = self.hiding.sight, self.mask.memory
        self.unknown_cells = list(self.hiding.masker.unknown_cells(self.mask))

    def dealer(self, seed: object, cut: int = 0) -> Dealer:
        return Dealer(self.hiding.masker, self.mask, seed, cut)

    def playing(self, world: World) -> Playthrough:
        """Of a dealt world. It has the side's own orders of this phase, and what it was told."""
        known = self.known.step
        step = Step(known.moment, known.history, known.decisions, None, known.log, [])
        return Playthrough(self.game, world, step)

    def view(self, seed: object, dice: object, *, hides: bool = True) -> Playthrough:
        """Without `hides`, its guesses count as known once its first order is given."""
        play = self.playing(world := self.dealer(seed).deal_all())
        world[slots.RANDOM] = seed_of("view", self.side, dice)
        if not hides:
            play.step.legal = self.known.legal_actions()
            return play
        memories = list(self.hiding.blank_memories())
        memories[self.side] = self.memory
        world[MEMORIES] = tuple(memories)
        with play.running():
            looked = [self.sight.looked(world, side) for side in self.sight.sides]
        looked[self.side] = self.memory
        world[MEMORIES] = tuple(looked)
        same = Playthrough(self.game, self.mask.world, self.known.step)
        same.mask = replace(self.mask, real=list(range(len(world[ID]))))
        play.step.known = {self.side: same}
        return play

    @cached_property
    def unknown_slots(self) -> int:
        """One bit for each slot of which the side does not know all."""
        found = sum({1 << variable.slot for variable, _ in self.unknown_cells})
        pieces = (*self.sight.layout.piece_slots, slots.PIECES_OF)
        return found | sum(1 << slot for slot in pieces) * bool(self.mask.unidentified)

    @cached_property
    def _probes(self) -> list[Playthrough]:
        """Worlds that differ in what is unknown. In the last, all of that is out of the usual."""
        worlds = [self.dealer("probe", cut).deal_secrets() for cut in range(_PROBES)]
        odd, store = worlds[-1], self.sight.store
        for variable, whose in self._unknown_figures():
            if (value := store.read(odd, variable.slot, whose)) is not None:
                is_flag = variable.type.name == "flag"
                write(odd, variable, whose, not value if is_flag else value + 1)
        for piece in self.mask.hidden:
            if odd[HEX][piece] is not None:
                store.place(odd, piece, odd[HEX][piece])
        store.index(odd)
        return [self.playing(world) for world in worlds]

    def _unknown_figures(self) -> Iterator[tuple[Variable, Any]]:
        variables = [v for v in self.sight.layout.of("unit") if not v.is_open]
        cells = {(v.slot, piece): v for piece in self.mask.unidentified for v in variables}
        cells |= {(v.slot, whose): v for v, whose in self.unknown_cells if v.owner != "hex"}
        return ((v, whose) for (_, whose), v in cells.items() if v.type.name in ("number", "flag"))

    def surely(self, ask: Callable[[Playthrough], Any], reads: int = -1) -> Any:
        """The answer to a question, or None if it turns on what the side does not know."""
        if not reads & self.unknown_slots:
            return ask(self.known)
        try:
            first, *others = [ask(play) for play in (self.known, *self._probes)]
        except RuleError:
            return None
        return first if all(other == first for other in others) else None

    def value(self, name: str, *arguments: Any) -> Any:
        program = self.game.program
        reads = program.reads_of(name)

        def ask(play: Playthrough) -> Any:
            with play.running():
                return program.values[name](play.world, *arguments)

        return self.surely(ask, reads.shared | reads.own)

    def scores(self) -> dict[str, Any]:
        found = ((side.id, self.value("score", side.index)) for side in self.game.wording.sides)
        return {id: None if score is None else plain_number(score) for id, score in found}

    def variables_of(self, piece: int) -> dict[str, Any]:
        """Those that are known of a piece that is spotted, or that were when it was last seen."""
        found, by_slot = self.memory.of(piece), self.sight.layout.by_slot
        assert found
        is_stale = found.is_current and not found.is_identified
        known = ((by_slot[slot], value) for slot, value in found.variables.items())
        return {v.name: value for v, value in known if v.is_open or not is_stale}

    def censored(self, position: dict[str, Any]) -> dict[str, Any]:
        """What `State.position` gives for the mask, less all that only stands in for a secret."""
        sides, world = [side.id for side in self.game.wording.sides], self.mask.world
        units, last_seen = dict[str, Any](), dict[str, Any]()
        for piece, (id, entry) in enumerate(position["units"].items()):
            if found := self.memory.of(piece):
                shelf = units if found.is_current else last_seen
                shelf[id] = self._piece(piece, found, entry)
        for variable, whose in self.unknown_cells:
            if variable.owner == "hex":
                del position["hexes"][variable.name]
            elif variable.owner != "unit":
                values = position["variables"] if whose is None else position["sides"][sides[whose]]
                shown = face_down(variable, self.sight.store.read(world, variable.slot, whose))
                values[variable.name] = shown if shown is None else list(shown)
        return as_observed(position | {"units": units}, sides[self.side], last_seen)

    def _piece(self, piece: int, found: Sighting, entry: dict[str, Any]) -> dict[str, Any]:
        game, declared = self.game, self.sight.layout.variables["unit"]
        values = {
            name: game.wording.plain(self.mask.world, value, declared[name].type)
            for name, value in self.variables_of(piece).items()
        }
        type = found.type if found.is_identified or not found.is_current else None
        strength = self.strength_of(piece)
        entry = entry | {
            "type": type and type.id,
            "strength": None if strength is None else plain_number(strength),
            "state": values.get(game.content.report.get("state", "")),
            "variables": values,
        }
        if found.is_current:
            return entry
        at = None if found.hex is None else game.wording.grid.label(found.hex)
        return entry | {"status": found.status.id, "at": at, "turn": found.turn}

    def strength_of(self, piece: int) -> Any:
        """None if it is not known."""
        found, game = self.memory.of(piece), self.game
        assert found
        if found.status.id == "eliminated":
            return 0
        if game.strength:
            is_known = game.strength.name in self.variables_of(piece)
            return game.strength_of(self.mask.world, piece) if is_known else None
        if not found.is_identified:
            return None
        return self.surely(lambda play: game.strength_of(play.world, piece))
