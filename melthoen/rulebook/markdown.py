"""A rulebook as Markdown."""

import re
from collections.abc import Iterator

from melthoen.core.api import printable
from melthoen.rulebook.parts import MARKS, Article, Book, Cell, Row, Table

_SIGNS = re.compile(r"[\\`*\[\]<>|&~#$]|(?<!\w)_|_(?!\w)|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)](?= )")


def _plain(text: str) -> str:
    """Text that stays text, on one line."""
    return _SIGNS.sub(lambda found: f"\\{found[0]}", " ".join(text.split()))


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}text\n{code}\n{fence}"


def markdown_of(book: Book) -> str:
    return printable("\n\n".join(filter(None, _paragraphs(book)))) + "\n"


def _paragraphs(book: Book) -> Iterator[str]:
    yield f"# {_plain(book.title)}"
    yield _plain(book.description)
    yield f"Packs: {_plain('; '.join(book.credits))}."
    yield "\n".join(f"- *{mark}*: {meaning}" for mark, meaning in MARKS.items())
    if book.mods:
        yield "What a mod adds or changes is in **bold**, with the mod's name."
    part = ""
    for chapter in book.chapters:
        if chapter.part != part:
            yield f"## {(part := chapter.part)}"
        yield f"### {_plain(chapter.title)}"
        yield _plain(chapter.introduction)
        for block in chapter.blocks:
            if isinstance(block, Table):
                yield from _table(block)
            elif isinstance(block, Article):
                yield from _article(block)
            else:
                yield _fenced(block.text)


def _cell(cell: Cell) -> str:
    text = _plain(cell.text)
    if cell.changed:
        text = f"**{text or 'none'}** ({_plain(cell.changed)})"
    return f"{text} *({_plain(cell.mark)})*" if cell.mark else text


def _row(row: Row, table: Table, has_notes: bool) -> list[str]:
    cells = list(map(_cell, row.cells))
    if row.added_by:
        cells[0] = f"**{_plain(row.cells[0].text)}** (added by {_plain(row.added_by)})"
    return [*cells, *[_plain(row.note)] * has_notes, *[_mark(row.mark)] * table.has_marks]


def _mark(mark: str) -> str:
    return f"*{_plain(mark) or 'unmarked'}*"


def _table(table: Table) -> Iterator[str]:
    if table.title:
        yield f"#### {_plain(table.title)}"
    added = f"**Added by {_plain(table.added_by)}.**" * bool(table.added_by)
    yield " ".join(
        filter(None, [_plain(table.description), table.mark and _mark(table.mark), added])
    )
    has_notes = any(row.note for row in table.rows)
    heads = [*map(_plain, table.heads), *["Description"] * has_notes, *["Source"] * table.has_marks]
    rows = [heads, ["---"] * len(heads), *(_row(row, table, has_notes) for row in table.rows)]
    yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
    yield "\n".join(f"- {_plain(name)}: {_plain(meaning)}" for name, meaning in table.glossary)


def _article(article: Article) -> Iterator[str]:
    yield f"#### {_plain(article.name)}"
    changed = f", **{_plain(article.changed)}**" * bool(article.changed)
    about = f"{_plain(article.kind).capitalize()}, {_mark(article.mark)}{changed}."
    yield f"{about} {_plain(article.description)}".strip()
    if article.usage:
        yield f"Order: {_plain(article.usage)}"
    yield _fenced(article.code)
    if article.touched_by:
        yield f"Rules that touch it: {_plain(', '.join(name for name, _ in article.touched_by))}."
