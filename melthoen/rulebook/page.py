"""A rulebook as one HTML page that needs no other file."""

from itertools import groupby

from markupsafe import Markup

from melthoen.core.api import Record
from melthoen.pages.rendering import render
from melthoen.pictures.board import Board
from melthoen.pictures.key import swatch
from melthoen.pictures.symbols import symbol
from melthoen.rulebook.parts import MARKS, Block, Book, Sequence, Table, mark_text, with_notes


def _runs(blocks: list[Block]) -> list[tuple[bool, list[Block]]]:
    """The blocks, with each run of short ones together."""
    runs = groupby(blocks, lambda block: isinstance(block, Sequence | Table) and block.is_short)
    return [(are_short, list(run)) for are_short, run in runs]


def page_of(book: Book) -> str:
    board = Board(book.game.content)

    def icon(record: Record | None) -> Markup:
        if record is None or record.section not in ("units", "terrain"):
            return Markup()
        if record.section == "terrain":
            box, drawn = "-36 -36 72 72", swatch(board.looks, board.layout, record)
        else:
            box, drawn = "0 0 100 100", symbol(board.looks.thing(record), "#33291d")
        return Markup(f'<svg class="icon" viewBox="{box}" aria-hidden="true">{drawn}</svg>')

    return render(
        "rulebook.html",
        title=book.title,
        styles=["rulebook.css"],
        book=book,
        marks=MARKS,
        icon=icon,
        mark_text=mark_text,
        with_notes=with_notes,
        new_set=set,
        runs=_runs,
        picture=Markup(board.picture()) if book.game.content.scenario else "",
    )
