"""What a page shows of a game: a setting that never changes, and a scene for each position.

A scene is a few sections, each a mapping of plain JSON, so that two scenes can be compared entry
by entry. Only `board`, `key`, `band`, `art` and `counters` hold markup. The rest is text.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from melthoen.core.api import Game, PieceState, Position, Record, State, plain_number, replaced
from melthoen.core.api.seen import LOST_SIGHT_OF, told_status
from melthoen.pages import descriptions, status
from melthoen.pages.gauges import conditions, gauges
from melthoen.pages.result import score_lines
from melthoen.pictures import counters
from melthoen.pictures.board import Board
from melthoen.pictures.key import entries
from melthoen.pictures.looks import look_of
from melthoen.prose.winning import special_rules, ways_to_win

Scene = dict[str, dict[Any, Any]]
_KEPT_COUNTERS = 5_000
_OF_PIECES = ("counters", "pieces", "types", "places")


def untitled(svg: str) -> str:
    """A picture without its tooltips, since a page has fuller ones."""
    return re.sub("<title>[^<]*</title>", "", svg)


class SceneBuilder:
    def __init__(self, game: Game, *, hides: bool = False) -> None:
        """With `hides`, the setting shows no piece and no secret of a game that hides things."""
        self.game, self.board = game, Board(game.content)
        self.looks, self.grid = self.board.looks, game.content.map.grid
        self._opening = Position.as_written(game.content)
        if hides and game.hides:
            declared, layers = game.content.variables["hex"], self._opening.hex_variables
            shown = {name: layer for name, layer in layers.items() if not declared[name].secret}
            self._opening = replace(self._opening, pieces=(), hex_variables=shown)
        self._land = _without_pieces(self._opening)
        self._contents = {hex: self._hex(self._land, hex) for hex in self.grid.hexes}
        self._art: dict[str, str] = {}
        self._hexes: dict[int, list[str]] = {}
        self._pieces: Sequence[PieceState] = ()
        """Those of the last scene. The next three are brought up to date from how they differ."""
        self._sections: Scene = {name: {} for name in _OF_PIECES}
        self._stacks: dict[int, set[int]] = {}
        self._lost: set[int] = set()
        self._drawn: dict[Any, tuple[str, dict[str, Any]]] = {}
        self._card = cache(partial(descriptions.record_card, self.looks))

    def setting(self) -> dict[str, Any]:
        content, layout = self.game.content, self.board.layout
        held = [v.type.of for v in self.looks.marks if v.type.name == "record"]
        sections = ("terrain", "hexsides", "links", *held)
        records = [r for section in sections for r in content.records.get(section, {}).values()]
        return {
            "title": content.title or descriptions.heading(content.scenario),
            "story": content.story.strip(),
            "ways_to_win": ways_to_win(self.game),
            "special_rules": special_rules(self.game),
            "mods": [p.id for p in content.packs if not (p.shipped or p.is_scenario)],
            "board": untitled(self.board.picture(self._opening, with_key=False)),
            "size": [round(layout.size.real), round(layout.size.imag)],
            "hexagon": layout.hexagon(inset=2),
            "hexes": {
                hex: [
                    self.grid.label(hex),
                    round(at.real, 1),
                    round(at.imag, 1),
                    self._contents[hex],
                ]
                for hex, at in layout.centres.items()
            },
            "prizes": status.prizes(self.game),
            "directions": list(zip(self.grid.directions, layout.angles, strict=True)),
            "cards": {repr(record): self._card(record) for record in records},
            "key": [
                [svg, descriptions.heading(n)]
                for svg, n in entries(self.looks, layout, self._opening)
            ],
            "sides": [
                {
                    "id": record.id,
                    "name": descriptions.heading(record.name),
                    "colour": look.colour,
                    "band": counters.band(look),
                }
                for record, look in zip(self.looks.side_records, self.looks.sides, strict=True)
            ],
            "phases": [
                {
                    "id": p.id,
                    "name": descriptions.heading(p.name),
                    "player": p["player"],
                    "once": p["once"],
                }
                for p in content.records["phases"].values()
            ],
        }

    def scene(self, state: State) -> Scene:
        snapshot = state.snapshot()
        self._follow_land(_without_pieces(snapshot))
        self._follow_pieces(snapshot.pieces)
        sides = enumerate(snapshot.side_variables)
        finished = range(len(self.game.sides) if state.finished else 0)
        return {
            "art": self._art,
            "hexes": self._hexes,
            **self._sections,
            "last_seen": self._last_seen(),
            "ties": self._ties(snapshot),
            "sides": {side: status.of_side(self.board, state, side, own) for side, own in sides},
            "game": {
                "course": status.course(state),
                "gauges": conditions(state) + gauges(self.board, state, "game", snapshot.variables),
                "result": [score_lines(state, side) for side in finished],
            },
        }

    def _follow_land(self, land: Position) -> None:
        """Bring up to date how the map differs from the one in the setting."""
        if land != self._land:
            changes = self.board.changes(self._land, land)
            now = {hex: self._hex(land, hex) for hex in _differing_hexes(self._land, land)}
            self._art = self._art | {id: untitled(svg) for id, svg in changes.items()}
            found = sorted((self._hexes | now).items())
            self._hexes = {hex: lines for hex, lines in found if lines != self._contents[hex]}
            self._land = land

    def _follow_pieces(self, pieces: Sequence[PieceState]) -> None:
        """A section that changes is copied first, since earlier scenes hold it."""
        old, changed = self._pieces, list(replaced(self._pieces, pieces))
        if len(pieces) < len(old) or any(old[at].id != pieces[at].id for at in changed):
            old, changed, self._stacks, self._lost = (), [], {}, set()
            self._sections = {name: {} for name in _OF_PIECES}
        if not (changed := [*changed, *range(len(old), len(pieces))]):
            return
        sections = {name: entries.copy() for name, entries in self._sections.items()}
        hexes = set()
        for at in changed:
            id, piece = pieces[at].id, pieces[at]
            sections["counters"][id], sections["pieces"][id] = self._piece(piece)
            sections["types"][id] = self._card(piece.type)
            (self._lost.add if piece.status == LOST_SIGHT_OF else self._lost.discard)(at)
            if at < len(old) and (left := old[at].hex) is not None:
                del sections["places"][id]
                self._stacks[left].remove(at)
                hexes.add(left)
            if piece.hex is not None:
                self._stacks.setdefault(piece.hex, set()).add(at)
                hexes.add(piece.hex)
        restacked = [pieces[at] for hex in sorted(hexes) for at in sorted(self._stacks[hex])]
        for id, place in self._places(restacked).items():
            sections["places"].pop(id, None)  # so that a stack is listed from the bottom up
            sections["places"][id] = place
        self._pieces, self._sections = pieces, sections

    def _hex(self, snapshot: Position, hex: int) -> list[str]:
        """Keys of the setting's `cards`, or else plain words."""
        found = descriptions.hex_contents(self.looks, snapshot, hex)
        return [item if isinstance(item, str) else repr(item) for item in found]

    def _piece(self, piece: PieceState) -> tuple[str, dict[str, Any]]:
        """Its counter, and its line on the point card."""
        key = piece.id, piece.side, piece.type, piece.status, piece.strength, repr(piece.variables)
        if key not in self._drawn:
            if len(self._drawn) > _KEPT_COUNTERS:
                self._drawn.clear()
            self._drawn[key] = untitled(self.board.counter(piece)), self._line(piece)
        return self._drawn[key]

    def _line(self, piece: PieceState) -> dict[str, Any]:
        leader = counters.is_leader(piece)
        full = piece.type.get(self.game.content.report.get("strength", ""))
        banners = counters.readings(self.looks, piece)["banner"]
        regiment = piece.type.get("regiment")
        return {
            "side": piece.side,
            "status": piece.status,
            "fate": told_status(self.game.content, piece.status),
            "strength": None
            if leader or not piece.has_known_strength
            else plain_number(piece.strength),
            "full": full if type(full) is int else None,
            "state": ", ".join(counters.reading(self.looks, *banner) for banner in banners),
            "group": descriptions.heading(regiment.name) if isinstance(regiment, Record) else "",
            "leader": leader,
            "facts": descriptions.piece_facts(self.looks, piece),
        }

    def _ties(self, snapshot: Position) -> dict[str, list[Any]]:
        """From each piece to any that a variable of its own names, such as a declared target."""
        found = {}
        for name, variable in self.game.content.variables.get("unit", {}).items():
            if variable.type.name == "unit" and look_of(variable).show != "nowhere":
                hexes = {piece.index: piece.hex for piece in snapshot.pieces}
                for piece in snapshot.pieces:
                    other = hexes.get(piece.variables.get(name, -1))
                    if piece.hex is not None and other not in (None, piece.hex):
                        found[f"{piece.id} {name}"] = [piece.hex, other]
        return found

    def _last_seen(self) -> dict[str, list[float]]:
        """Where a faint counter stands for each piece that has gone out of sight."""
        lost = (self._pieces[at] for at in sorted(self._lost))
        ghosts = (replace(piece, hex=piece.last_hex) for piece in lost)
        return self._places(
            [p for p in ghosts if p.hex is not None and not self._stacks.get(p.hex)]
        )

    def _places(self, pieces: Sequence[PieceState]) -> dict[str, list[float]]:
        """For each piece on the map: its hex, its centre and its scale."""
        found = {}
        for hex, stack in replace(self._land, pieces=pieces).stacks().items():
            for piece, (offset, scale) in zip(stack, counters.places(stack), strict=True):
                at = self.board.layout.centres[hex] + offset
                found[piece.id] = [hex, round(at.real), round(at.imag), round(scale, 2)]
        return found


def _differing_hexes(old: Position, new: Position) -> set[int]:
    """Those where the terrain, a variable, a hexside or a link is another."""

    def keys(one: Mapping[Any, Any], other: Mapping[Any, Any]) -> list[Any]:
        each = () if one == other else one.keys() | other.keys()
        return [key for key in each if one.get(key, ...) != other.get(key, ...)]

    found = set(replaced(old.terrain, new.terrain))
    for name in old.hex_variables.keys() | new.hex_variables.keys():
        found.update(keys(old.hex_variables.get(name, {}), new.hex_variables.get(name, {})))
    return found.union(*keys(old.hexsides, new.hexsides), *keys(old.links, new.links))


def _without_pieces(snapshot: Position) -> Position:
    return Position(
        snapshot.terrain, snapshot.hexsides, snapshot.hex_variables, links=snapshot.links
    )
