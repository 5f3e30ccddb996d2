"""A position as plain text, for a terminal."""

import math
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator

from melthoen.core.api import Content, Position, Record, printable, tr
from melthoen.pictures import counters, marks
from melthoen.pictures.looks import Looks, initials, written

_STEP = 4
"""Characters from one column of hexes to the next."""
_LEFT = 5
_HEXSIDE_SIGNS = "~:#|%*^$@&"
_LINK_SIGNS = "o!x;'"


def as_text(
    content: Content,
    position: Position | None = None,
    *,
    width: int = 140,
    around: Iterable[int] = (),
    reach: int = 3,
) -> str:
    """The map, a key, and a line for each piece on it.

    Given hexes to look `around`, it shows only the rows and columns within `reach` of them. A map
    that is wider than `width` comes in strips. The text holds no control character.
    """
    position, grid = position or Position.as_written(content), content.map.grid
    sheet = _Sheet(content, position)
    rows, columns = range(grid.rows), range(grid.columns)
    if places := [divmod(hex, grid.columns) for hex in around]:
        ys, xs = zip(*places, strict=True)
        rows = rows[max(0, min(ys) - reach) : max(ys) + reach + 1]
        columns = columns[max(0, min(xs) - reach) : max(xs) + reach + 1]
    most = max(1, (width - _LEFT - 1 - 2 * grid.pointy) // _STEP)
    each = math.ceil(len(columns) / math.ceil(len(columns) / most)) if columns else 1
    blocks = [sheet.strip(rows, columns[at : at + each]) for at in range(0, len(columns), each)]
    blocks += [sheet.key(width), "\n".join(sheet.roster())]
    return "\n\n".join(filter(None, blocks))


def _one_line(words: str) -> str:
    return printable(" ".join(words.split()))


def _narrow(words: str, most: int) -> str:
    """At most so many characters, each of which takes one cell of a terminal."""
    kept = (c for c in _one_line(words) if unicodedata.category(c)[0] not in "MC")
    return "".join("?" if unicodedata.east_asian_width(c) in "WF" else c for c in kept)[:most]


class _Sheet:
    """Each hex is three characters. A hexside's sign stands between its two hexes."""

    def __init__(self, content: Content, position: Position) -> None:
        self.looks, self.grid, self.position = Looks(content), content.map.grid, position
        self.stacks = position.stacks()
        self.meanings: dict[tuple[str, str], None] = {}

    def strip(self, rows: range, columns: range) -> str:
        grid, cells = self.grid, {}

        def write(x: int, y: int, words: str) -> None:
            cells.update({(x + at, y): letter for at, letter in enumerate(words)})

        spots = {}
        for y, row in enumerate(rows):
            write(0, 1 + 2 * y, f"{row + 1:>3}")
            for x, column in enumerate(columns):
                write(_LEFT + _STEP * x, 0, f"{column + 1:^3}")
                hex = row * grid.columns + column
                shifted = ((row if grid.pointy else column) % 2 == 1) == (grid.shifted == "even")
                across, down = (2 * shifted, 0) if grid.pointy else (0, int(shifted))
                spots[hex] = _LEFT + _STEP * x + across, 1 + 2 * y + down
                write(*spots[hex], self.cell(hex))
        for (a, b), record in self.position.hexsides.items():
            if a in spots and b in spots:
                (ax, ay), (bx, by) = spots[a], spots[b]
                spare = _HEXSIDE_SIGNS[record.index % len(_HEXSIDE_SIGNS)]
                sign = self.sign(record, self.looks.land(record).letters or spare, 1)
                x, y = (ax + bx) // 2, (ay + by + 1) // 2
                write(x + (ax != bx), y, sign * (3 if ax == bx else 1))
        self._join(spots, cells)
        lines = [[" "] * (_LEFT + _STEP * len(columns) + 2) for _ in range(2 * len(rows) + 1)]
        for (x, y), letter in cells.items():
            lines[y][x] = letter
        return "\n".join("".join(line).rstrip() for line in lines).rstrip()

    def _join(self, spots: dict[int, tuple[int, int]], cells: dict[tuple[int, int], str]) -> None:
        """A link's sign stands between its two hexes, or else beside the hexside's that does."""
        for (a, b), joining in self.position.links.items():
            if a not in spots or b not in spots:
                continue
            (ax, ay), (bx, by) = spots[a], spots[b]
            x, y = (ax + bx) // 2 + 1, (ay + by + 1) // 2
            for record, at in zip(joining, (x, x - 1, x + 1), strict=False):
                if ax != bx and (a, b) in self.position.hexsides:
                    at += 1 if at >= x else 0
                if ax == bx or cells.get((at, y), " ") == " ":
                    spare = _LINK_SIGNS[record.index % len(_LINK_SIGNS)]
                    cells[at, y] = self.sign(record, self.looks.land(record).letters or spare, 1)

    def cell(self, hex: int) -> str:
        terrain = self.position.terrain[hex]
        if terrain is None:
            return ""
        if stack := self.stacks.get(hex):
            first = next((piece for piece in stack if not counters.is_leader(piece)), stack[0])
            more = self.sign(tr("more pieces"), "+", 1) if len(stack) > 1 else ""
            id = first.id if len(first.id) <= 3 - len(more) else first.id[:1] + first.id[-1:]
            return (_narrow(id, 3) + more).center(3)
        own = terrain.get("symbol") or self.looks.land(terrain).letters or terrain.name
        signs = ""
        for variable, value in marks.shown(self.looks, self.position, hex):
            look = marks.mark_look(self.looks, variable, value)
            if isinstance(value, Record):
                letters = written(value).get("letters") or initials(value.name).upper()
                signs += self.sign(f"{value.name} {self.grid.label(hex)}", letters, 2)
            else:
                signs += self.sign(look.label, look.letters, 1 if signs else 2)
        return (signs or self.sign(terrain, own, 1))[:3].center(3)

    def sign(self, meaning: Record | str, letters: str, most: int) -> str:
        sign = _narrow(letters, most) or "?"
        self.meanings[sign, meaning if isinstance(meaning, str) else meaning.name] = None
        return sign

    def key(self, width: int) -> str:
        ordered = sorted(self.meanings, key=lambda pair: (len(pair[0]), pair))
        entries = (_one_line(f"{sign} {name}").replace(" ", "\0") for sign, name in ordered)
        lines = textwrap.wrap("   ".join(entries), max(width, 20), break_on_hyphens=False)
        return "\n".join(lines).replace("\0", " ")

    def roster(self) -> Iterator[str]:
        placed = [(piece, piece.hex) for piece in self.position.pieces if piece.hex is not None]
        labels = {hex: self.grid.label(hex) for hex in self.stacks}
        room = max(map(len, labels.values()), default=0)
        for piece, hex in sorted(placed, key=lambda pair: pair[0].side):
            terrain, shown = self.position.terrain[hex], marks.shown(self.looks, self.position, hex)
            there = [terrain.name] if terrain else []
            there += [marks.mark_look(self.looks, *pair).label for pair in shown]
            said = f"{counters.describe(self.looks, piece)}; {', '.join(there)}"
            yield f"{_one_line(labels[hex]):<{room}}  {_one_line(said)}"
