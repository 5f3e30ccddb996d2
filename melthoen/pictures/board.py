"""A whole board as SVG, built of named fragments that a page can swap one by one.

Every fragment is the inside of a `<g>` whose id is its name.
"""

from collections.abc import Iterable, Sequence

from melthoen.core.api import Content, PieceState, Position, Record
from melthoen.pictures import colours, counters, hexsides, links, marks, roads
from melthoen.pictures.key import key
from melthoen.pictures.layout import MARGIN, Layout
from melthoen.pictures.looks import Looks
from melthoen.pictures.svg import INK, PAPER, Point, document, escape, group, path, text, title, xy
from melthoen.pictures.terrain import ground_colour, texture, variant_of
from melthoen.pictures.textures import VARIANTS


class Board:
    """Draws the positions of one scenario. Two on one page need different `prefix`es.

    From the bottom up, with N for a hex's number, the fragments are `ground-N`, `lines` (linked
    terrain, hexsides and links), `marks-N`, `overlay` (left to the caller) and `stack-N`. The
    pointer meets only the ground and the stacks, whose groups carry `data-hex`; counters carry
    `data-piece`.
    """

    def __init__(self, content: Content, prefix: str = "") -> None:
        self.content, self.prefix, self.grid = content, prefix, content.map.grid
        self.looks, self.layout = Looks(content), Layout(self.grid)

    def picture(
        self, position: Position | None = None, overlay: str = "", *, with_key: bool = True
    ) -> str:
        """A complete `<svg>` element. Without a position it shows the scenario as it is set up."""
        position = position or Position.as_written(self.content)
        size, hexes, stacks = self.layout.size, self.grid.hexes, position.stacks()
        name = self.content.title or self.content.map.name
        legend = ""
        if with_key:
            legend, room = key(self.looks, self.layout, position, name)
            legend = group(legend, size.imag * 1j)
            size = complex(max(size.real, room.real), size.imag + room.imag)
        layers = [
            title(name or "Map"),
            f"<defs>{self._textures()}</defs>",
            path(f"M0,0H{size.real:.0f}V{size.imag:.0f}H0Z", PAPER),
            *(self._slot("ground", hex, self.ground(position, hex)) for hex in hexes),
            '<g pointer-events="none">',
            self._frame(),
            group(self.lines(position), id=f"{self.prefix}lines"),
            group(self._coordinates(), aria_hidden="true"),
            *(self._slot("marks", hex, self.marks(position, hex)) for hex in hexes),
            group(overlay, id=f"{self.prefix}overlay"),
            "</g>",
            *(self._slot("stack", hex, self.stack(stacks.get(hex, ()))) for hex in hexes),
            legend,
        ]
        return document("\n".join(layers), size, class_="board")

    def changes(self, before: Position, after: Position) -> dict[str, str]:
        """The fragments that turn the picture of one position into that of another, by id."""
        found: dict[str, str] = {}
        grid = self.grid
        land = [hex for hex in grid.hexes if before.terrain[hex] is not after.terrain[hex]]
        relined = bool(land) or (before.hexsides, before.links) != (after.hexsides, after.links)
        if relined and (drawn := self.lines(after)) != self.lines(before):
            found["lines"] = drawn
        marked: set[int] = set()
        for variable in self.looks.marks:
            old, new = (s.hex_variables.get(variable.name, {}) for s in (before, after))
            marked.update(hex for hex in {*old, *new} if old.get(hex) != new.get(hex))
        near = {other for hex in land for other in grid.neighbours[hex]}
        for name, draw, hexes in (
            ("ground", self.ground, {*land, *near, *marked}),
            ("marks", self.marks, marked),
        ):
            for hex in sorted(hexes & self.layout.centres.keys()):
                if (drawn := draw(after, hex)) != draw(before, hex):
                    found[f"{name}-{hex}"] = drawn
        was, now = before.stacks(), after.stacks()
        for hex in sorted({*was, *now}):
            left, right = was.get(hex, []), now.get(hex, [])
            if left != right and (drawn := self.stack(right)) != self.stack(left):
                found[f"stack-{hex}"] = drawn
        return {self.prefix + name: drawn for name, drawn in found.items()}

    def ground(self, position: Position, hex: int) -> str:
        """A hex's terrain, about (0, 0), with the tooltip that says all that is in the hex."""
        terrain = position.terrain[hex]
        if terrain is None:
            return ""
        joined = [at is None or position.terrain[at] is terrain for at in self.grid.around[hex]]
        said = [f"{self.grid.label(hex)} {terrain.name}"]
        for variable, value in marks.shown(self.looks, position, hex):
            look = marks.mark_look(self.looks, variable, value)
            said.append(value.name if isinstance(value, Record) else look.label)
        colour = ground_colour(self.looks, self.layout, terrain, joined, hex)
        id = self._texture_id(terrain, variant_of(hex))
        return f'{title(", ".join(said))}{colour}<use xlink:href="#{id}"/>'

    def lines(self, position: Position) -> str:
        """All linked terrain, hexsides and links."""
        parts = self.looks, self.layout, position
        return roads.draw(*parts) + hexsides.draw(*parts, links.draw(*parts))

    def marks(self, position: Position, hex: int) -> str:
        """A hex's variables, about (0, 0)."""
        return marks.draw(self.looks, self.layout, list(marks.shown(self.looks, position, hex)))

    def counter(self, piece: PieceState) -> str:
        """One counter, about (0, 0) and 50 across. It needs nothing else of the picture."""
        return counters.draw(self.looks, self.layout, piece)

    def stack(self, pieces: Sequence[PieceState]) -> str:
        """The counters of one hex, about (0, 0). `counters.places` says where each one goes."""
        placed = zip(pieces, counters.places(pieces), strict=True)
        # From the bottom up, so that no banner is hidden, and those that do not fight on top.
        ordered = sorted(placed, key=lambda pair: (counters.is_leader(pair[0]), -pair[1][0].imag))
        return "".join(
            group(self.counter(piece), at, scale, class_="piece", data_piece=piece.id)
            for piece, (at, scale) in ordered
        )

    def tint(self, hexes: Iterable[int], colour: str, opacity: float = 0.4) -> str:
        """A wash of colour over some hexes, for the overlay."""
        data = "".join(self.layout.hexagon(self.layout.centres[hex]) for hex in hexes)
        return path(data, colours.parse(colour) or INK, opacity=f"{opacity:.2f}")

    def _slot(self, name: str, hex: int, inside: str) -> str:
        id, at = f"{self.prefix}{name}-{hex}", self.layout.centres[hex]
        if name == "marks":
            return group(inside, at, id=id)
        return group(inside, at, id=id, data_hex=self.grid.label(hex))

    def _texture_id(self, terrain: Record, variant: int) -> str:
        return escape(f"{self.prefix}texture-{terrain.index}-{variant}")

    def _textures(self) -> str:
        return "".join(
            f'<g id="{self._texture_id(terrain, variant)}">'
            f"{texture(self.looks, self.layout, terrain, variant)}</g>"
            for terrain in self.content.records["terrain"].values()
            for variant in range(VARIANTS)
        )

    def _frame(self) -> str:
        inner, outer = [], []
        for hex in self.grid.hexes:
            for side, other in enumerate(self.grid.around[hex]):
                if other is None:
                    outer.append(f"M{xy(*self.layout.ends(hex, side))}")
                elif other > hex:
                    inner.append(f"M{xy(*self.layout.ends(hex, side))}")
        mesh = path("".join(inner), stroke="#4a4128", width=0.8, opacity=0.3)
        return mesh + path("".join(outer), stroke="#5a4a30", width=2.2)

    def _coordinates(self) -> str:
        grid, centres, size = self.grid, self.layout.centres, self.layout.size
        lift = -24j if grid.pointy else -26.5j
        small = "".join(text(grid.label(hex), centres[hex] + lift, 7) for hex in grid.hexes)
        rows: dict[int, Point] = {}
        columns: dict[int, Point] = {}
        for hex in grid.hexes:  # a number in the margin is level with its first hex
            row, column = divmod(hex, grid.columns)
            rows.setdefault(row, centres[hex])
            columns.setdefault(column, centres[hex])
        near, large = MARGIN / 2, ""
        for row, at in rows.items():
            for x in (near, size.real - near):
                large += text(str(row + 1), complex(x, at.imag + 5), 15)
        for column, at in columns.items():
            for y in (near + 8, size.imag - near + 4):
                large += text(str(column + 1), complex(at.real, y), 15)
        return group(small, opacity=0.5) + group(large, opacity=0.65, font_weight="bold")
