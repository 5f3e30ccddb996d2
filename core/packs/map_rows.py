"""A map's rows of signs, read as terrain."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.suggestions import did_you_mean, nearest
from melthoen.core.packs import limits
from melthoen.core.packs.content import Record
from melthoen.core.packs.values import Values
from melthoen.core.packs.yaml_nodes import Node
from melthoen.grammar.positions import Span

HOLE = "-"
"""The sign in a map's rows for a hex that is not part of the map."""
TILE = re.compile(r"tile_[0-9]{1,12}")


def rows_of(rows: Node) -> Iterator[tuple[Node, list[str]]]:
    """Each row and its signs, from a list or a block of text."""
    if rows.is_scalar:
        block = rows.excerpt()
        for number, line in enumerate(rows.text.split("\n"), 1):
            if line.strip():
                yield rows.but(span=block.span(number, 1, len(line))), line.split()
    for row in rows.items if rows.is_list else ():
        yield row, [sign.text for sign in row.items] if row.is_list else row.text.split()


class RowReader:
    def __init__(self, values: Values, legend: dict[str, Node]) -> None:
        self.values, self.log = values, values.log
        self.terrain: list[Record | None] = []
        self.unnamed: dict[str, Node] = {}
        """Signs that the legend gives to no known terrain, which is a fault once one is used."""
        self.unspaced = False
        self.signs = self._signs(legend)

    def _signs(self, legend: dict[str, Node]) -> dict[str, Record | None]:
        log, records = self.log, self.values.records["terrain"]
        signs: dict[str, Record | None] = {HOLE: None}
        for id, node in self.values.nodes["terrain"].items():
            symbol = node.get("symbol")
            if not symbol or not symbol.text or symbol.is_nothing:
                continue
            if len(symbol.text.split()) != 1 or symbol.text == HOLE:
                log.error(symbol.span, f'a symbol has no spaces, and "{HOLE}" marks a hole')
            elif other := signs.get(symbol.text):
                at = self.values.nodes["terrain"][other.id].entries["symbol"].key
                message = f'{quoted(symbol.text)} is the symbol of "{other.id}" already, at {at}'
                log.error(symbol.span, message, "choose another")
            else:
                signs[symbol.text] = records[id]
        signs = {**records, **signs}
        for sign, node in legend.items():
            # A converted map's signs are its tile numbers, which a scenario names as tile_N.
            node = legend.get(f"tile_{sign}") or node
            if node.text not in records:
                node = legend.get(node.text) or node
            if node.is_nothing or node.text == HOLE:
                signs[sign] = None
            elif node.text in records:
                signs[sign] = records[node.text]
            else:
                signs.pop(sign, None)
                self.unnamed[sign] = node
        return signs

    def read(self, node: Node | None) -> tuple[int, int]:
        """Read the terrain, and give the numbers of rows and columns."""
        log = self.log
        rows = list(islice(rows_of(node), 10 * limits.MAP_SIDE)) if node else []
        width = Counter(len(signs) for _, signs in rows).most_common(1)[0][0] if rows else 0
        if node is None or not width:
            if node and "rows" not in log.broken:
                hint = 'list them as lines such as - ". . w ."'
                log.error(node.key, '"rows" must be a list of the map\'s rows', hint)
            return 0, 0
        if len(rows) * width > limits.HEXES or max(len(rows), width) > limits.MAP_SIDE:
            most = f"the limit is {limits.HEXES:,} hexes, and {limits.MAP_SIDE:,} on a side"
            height = (
                f"over {len(rows):,}" if len(rows) == 10 * limits.MAP_SIDE else f"{len(rows):,}"
            )
            log.stop(node.key, f"the map is {height} by {width:,} hexes; {most}")
        unknown: set[str] = set()
        filler = next(iter(self.values.records["terrain"].values()), None)
        for number, (row, signs) in enumerate(rows, 1):
            if len(signs) != width:
                message = f"row {number} has {len(signs)} hexes, and the others have {width}"
                log.error(row.span, message, f'put a space between hexes; "{HOLE}" is a hole')
            for at, sign in enumerate(signs[:width]):
                if sign not in self.signs and sign not in unknown:
                    unknown.add(sign)
                    self._unknown_sign(sign, row, at, number)
            self.terrain += [self.signs.get(sign, filler) for sign in signs[:width]]
            self.terrain += [filler] * (width - len(signs))
        if not any(self.terrain) or (unknown and width == 1):
            if not unknown:
                log.error(node.key, "the map has nothing but holes")
            self.terrain.clear()
            return 0, 0
        return len(rows), width

    def _unknown_sign(self, sign: str, row: Node, at: int, number: int) -> None:
        log, span = self.log, row.items[at].span if row.is_list else row.span
        words = list(re.finditer(r"[^\s\"']+", span.line_text[span.column - 1 :]))
        if (
            not row.is_list
            and at < len(words)
            and unicodedata.normalize("NFC", words[at][0]) == sign
        ):
            span = Span(span.source, span.line, span.column + words[at].start(), len(words[at][0]))
        known = [sign for sign, terrain in self.signs.items() if terrain and sign != terrain.id]
        if named := self.unnamed.get(sign):
            hint = (
                f'say what it is under the scenario\'s "map", as in legend: {{{named.text}: ...}}'
            )
            if not TILE.fullmatch(named.text):
                hint = did_you_mean(named.text, self.values.records["terrain"]) or hint
            if named.text not in log.broken:
                log.error(named.span, f"there is no terrain {quoted(named.text)}", hint)
            return
        if sign in log.broken:
            return
        if ("terrain", sign) in log.removed or ("symbol", sign) in log.gone:
            section = "symbol" if ("symbol", sign) in log.gone else "terrain"
            log.unknown(span, "terrain", sign, (), section)
            return
        if TILE.fullmatch(sign):
            hint = f'say what it is under the scenario\'s "map", as in legend: {{{sign}: ...}}'
        elif len(sign) > 1 and all(letter in self.signs for letter in sign):
            if log.faulted(span) or self.unspaced:
                return
            hint, self.unspaced = "put a space between hexes", True
        else:
            hint = did_you_mean(sign, self.signs) or nearest(sign, known)
        log.error(span, f"there is no terrain or symbol {quoted(sign)}, in row {number}", hint)
