"""Copies of a game on which pieces are set up to see what the rules do with them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, NamedTuple

from melthoen.bots.study.idling import LONGEST_ROUND, Idler
from melthoen.bots.study.reading import Reading, owned_by
from melthoen.core.api import ActionType, Game, MelthoenError, Record, area_of, hexes_of
from melthoen.core.api.lookahead import Lookahead
from melthoen.core.api.supposing import Supposition

Ground = tuple[Any, ...]
"""A hex's value for each of `Reading.land`."""
Settings = tuple[tuple[str, Any], ...]
"""Variables of a piece, of its side or of the game, with their values."""

_LONGEST_RANGE = 12
_SPOTS_TRIED = 150


class Own(NamedTuple):
    """In settings, it stands for the piece that is given them, or for one of its traits."""

    trait: str = ""
    """A field of its type, or a variable such as `unit.brigade`."""

    def of(self, ahead: Lookahead, piece: int) -> Any:
        if self.trait.startswith("unit."):
            return ahead.read(self.trait, piece)
        return ahead.types[piece].get(self.trait) if self.trait else piece


class Sort(NamedTuple):
    """A piece as far as a table tells it from others: its type, and how it differs from that."""

    side: int
    type: Record
    settings: Settings = ()

    def having(self, *settings: tuple[str, Any]) -> "Sort":
        return self._replace(settings=tuple(sorted((dict(self.settings) | dict(settings)).items())))

    @property
    def fresh(self) -> "Sort":
        return Sort(self.side, self.type)


def _models(game: Game) -> dict[Record, Settings]:
    """For a variable that has no default, what the first piece of each type starts with."""
    declared, fields = game.content.variables.get("unit", {}), game.content.kinds["units"].fields
    names = [n for n, field in declared.items() if n not in fields and field.type.name == "number"]
    bare = [
        n for n in names if not declared[n].default and n == game.content.report.get("strength")
    ]
    bare += [name for name in names if declared[name].required]
    return {
        piece.type.base: tuple((f"unit.{name}", piece.variables[name]) for name in bare)
        for piece in reversed(game.content.pieces)
    }


class Scene:
    """A position that can be edited. Unless it `ends`, no side wins or is out before the end."""

    def __init__(self, edit: Supposition, *, ends: bool = False) -> None:
        if not ends:
            edit.without_sudden_ends()
        self.edit, self.state, self.ahead = edit, edit.state, Lookahead(edit.state)

    def copy(self) -> "Scene":
        return Scene(Supposition(self.state))

    @contextmanager
    def trying(self) -> Iterator[None]:
        """A trial. No order need lead to a staged position, so a rule may well fail on one."""
        with suppress(MelthoenError), self.state.trial():
            yield

    def set(self, variable: str, of: int | None, value: Any) -> None:
        owner, name = variable.split(".")
        self.edit.set(owner, of, name, value)

    def dress(self, piece: int, settings: Settings) -> None:
        owners = {"unit": piece, "side": self.ahead.sides[piece], "game": None}
        for variable, value in settings:
            if isinstance(value, Own):
                value = value.of(self.ahead, piece)
            self.set(variable, owners[variable.partition(".")[0]], value)

    def add(self, sort: Sort, hex: int) -> int:
        piece = self.edit.create(sort.type, sort.side, hex)
        self.dress(piece, self.state.game.study(_models).get(sort.type.base, ()))
        self.dress(piece, sort.settings)
        return piece

    def pieces(self) -> list[int]:
        return [piece for own in self.ahead.pieces_of for piece in own]


def having(ahead: Lookahead, settings: Settings) -> int:
    """The hexes whose variables have all these values. With none, it is -1: every hex."""
    area = -1
    for variable, value in settings:
        area &= ahead.hexes_with(variable, value)
    return area


class Stage:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.grid = reading, reading.grid
        self.sides = range(len(reading.game.sides))
        self.opening = Scene(Supposition.as_written(reading.game))
        self.opening.edit.begin()
        ask = self.opening.state.ask
        self.enemies = [
            [b for b in self.sides if a != b and ask("hostile", a, b)] for a in self.sides
        ]
        self.last_turn: int = ask("last_turn")
        self.banks = area_of(hex for pair in reading.content.map.hexsides for hex in pair)
        """The hexes that the map gives a hexside."""
        self.specimen = len(self.opening.ahead.sides)
        """The piece that a bench is made for."""
        self._plainest: dict[Ground, Ground] = {}
        self._fresh: dict[Record, Scene] = {}
        self._benches: dict[Sort, dict[Record, Scene]] = {}

    def name(self, sort: Sort) -> str:
        """For the key of a note."""
        return f"{sort.side}.{self.reading.type_numbers[sort.type]}{sort.settings!r}"

    def sort_of(self, ahead: Lookahead, piece: int) -> Sort:
        """A fresh one."""
        return Sort(ahead.sides[piece], self.reading.unit_types[ahead.types[piece]])

    def ground(self, ahead: Lookahead, hex: int) -> Ground:
        return tuple([ahead.read(variable, hex) for variable in self.reading.land])

    def plainest(self, ground: Ground) -> Ground:
        """With each record, such as a building, replaced by the first that has the same figures."""
        if ground not in self._plainest:
            twins = [self.reading.twin(v) if isinstance(v, Record) else v for v in ground]
            self._plainest[ground] = tuple(twins)
        return self._plainest[ground]

    def lay(self, scene: Scene, hex: int, ground: Ground) -> None:
        for variable, value in zip(self.reading.land, ground, strict=True):
            scene.set(variable, hex, value)

    @cached_property
    def grounds(self) -> Mapping[int, Ground]:
        """As the game starts."""
        return {hex: self.ground(self.opening.ahead, hex) for hex in self.grid.hexes}

    @cached_property
    def open_ground(self) -> Ground:
        """The commonest of those that pieces start on or beside."""
        starts = [piece.at for piece in self.reading.content.pieces if piece.at is not None]
        near = {self.grounds[hex] for start in starts for hex in self.grid.neighbours[start]}
        ranked = [ground for ground, _ in Counter(self.grounds.values()).most_common()]
        return next((ground for ground in ranked if ground in near), ranked[0])

    @cached_property
    def lane(self) -> tuple[int, ...]:
        """Where duels are fought: the target's hex, and then a hex at each distance from it."""
        grid = self.grid

        def merit(lane: tuple[int, ...]) -> tuple[int, ...]:
            around = hexes_of(grid.within(lane[0], 2))
            plain = sum(self.grounds[hex] == self.open_ground for hex in (*lane, *around))
            return len(grid.neighbours[lane[0]]), min(len(lane), 7), len(lane) + plain

        spots = grid.hexes[:: 1 + len(grid.hexes) // _SPOTS_TRIED]
        lanes = ((hex, *grid.ray(hex, way, _LONGEST_RANGE)) for hex in spots for way in range(6))
        return max(lanes, key=merit)

    @cached_property
    def _empty_field(self) -> Scene:
        """No piece is on it, the lane is open ground, and the next decision starts a turn."""
        scene = self.opening.copy()
        for piece in range(len(scene.ahead.sides)):
            scene.edit.take_off(piece, "left")
        scene.edit.clear_hexsides()
        for hex in {*self.lane, *hexes_of(self.grid.within(self.lane[0], 2))}:
            self.lay(scene, hex, self.open_ground)
        return scene

    @cached_property
    def climate(self) -> list[str]:
        """The game's and the sides' variables that can make one turn unlike another."""
        reading = self.reading
        changing = reading.written & reading.read_in_play & reading.portable - {*reading.summons}
        shared = owned_by("game", changing) + owned_by("side", changing)
        return [name for name in shared if reading.kind_of(name) in ("flag", "record")]

    def bench(self, sort: Sort) -> Mapping[Record, Scene]:
        """For each phase of its side, a piece alone in the lane as that starts."""
        if sort not in self._benches:
            found = self._benches[sort] = {}
            with suppress(MelthoenError):
                found.update(self._own_phases(sort))
        return self._benches[sort]

    def ready(self, sort: Sort, action: ActionType) -> tuple[Record, Scene] | None:
        """The first phase in which a sort's side is offered an action."""
        bench = self.bench(sort)
        return next(((phase, bench[phase]) for phase in bench if phase in action.phases), None)

    def _own_phases(self, sort: Sort) -> Iterator[tuple[Record, Scene]]:
        """From a second round, since a phase's start readies only those that were there before."""
        scene, home = self._empty_field.copy(), self.lane[0]
        ahead, state = scene.ahead, scene.state
        piece, seen, idler = scene.add(sort, home), set(), Idler(ahead)
        steady = [*self.climate, *filter(None, [self.reading.strength])]
        kept = tuple((variable, self.usual(sort, variable)) for variable in steady)
        start = max(0, min(1, self.last_turn - 1))
        scene.set("game.turn", None, start)
        for _ in range(3 * LONGEST_ROUND):
            if state.finished or state.turn > start + 1:
                return
            if ahead.hex_of(piece) != home:
                scene.edit.put(piece, home)
            scene.dress(piece, kept + sort.settings)
            is_own = ahead.acting == sort.side and not state.window
            if is_own and state.turn > start and ahead.phase not in seen:
                seen.add(ahead.phase)
                self._shake_off(scene, sort)
                yield ahead.phase, scene.copy()
            idler.go_on()

    def _shake_off(self, scene: Scene, sort: Sort) -> None:
        """Undo what the lone piece has suffered, such as being cut off, but not what readies it."""
        own = dict(sort.settings)
        for name in owned_by("unit", self.reading.portable - own.keys()):
            now, usual = scene.ahead.read(name, self.specimen), self.usual(sort, name)
            if now != usual and self.reading.kind_of(name) != "number":
                orders = len(scene.state.legal_actions())
                scene.set(name, self.specimen, usual)
                if len(scene.state.legal_actions()) <= orders:
                    scene.set(name, self.specimen, now)

    def usual(self, sort: Sort, variable: str) -> Any:
        """What a fresh piece of a sort has for a variable, or what its side starts with."""
        if sort.type not in self._fresh:
            scene = self._fresh[sort.type] = self._empty_field.copy()
            scene.add(sort.fresh, self.lane[0])
        if variable.startswith("unit."):
            return self._fresh[sort.type].ahead.read(variable, self.specimen)
        return self.opening.ahead.read(variable, None if variable.startswith("game") else sort.side)

    @cached_property
    def armies(self) -> list[list[Sort]]:
        """For each side, a fresh sort for each of its pieces or, with none, for each unit type."""
        reading = self.reading
        found: list[list[Sort]] = [[] for _ in self.sides]
        for side, type in zip(self.opening.ahead.sides, self.opening.ahead.types, strict=True):
            found[side].append(Sort(side, reading.unit_types[type]))
        every = reading.content.records["units"].values()
        return [own or [Sort(side, type) for type in every] for side, own in enumerate(found)]

    def usual_target(self, of: int) -> Sort | None:
        """The commonest sort of fighting piece among a side's enemies."""
        sorts = [sort for side in self.enemies[of] for sort in self.armies[side]]
        counted = Counter(sort for sort in sorts if sort.type["fights"]).most_common(1)
        return counted[0][0] if counted else None
