"""A rulebook as Markdown."""

import re
from collections.abc import Iterator
from dataclasses import replace

from melthoen.core.api import printable, tr
from melthoen.core.api.catalogue import Declaration
from melthoen.prose.marks import plain
from melthoen.prose.steps import Step
from melthoen.rulebook.parts import (
    MARKS,
    Article,
    Book,
    Cell,
    Chapter,
    Heading,
    Paragraph,
    Row,
    Sequence,
    Table,
    mark_text,
    with_notes,
)

_SIGNS = re.compile(r"[\\`*\[\]<>|&~#$]|(?<!\w)_|_(?!\w)|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)](?= )")


def _plain(text: str) -> str:
    """Text that stays text, on one line."""
    return _SIGNS.sub(lambda found: f"\\{found[0]}", " ".join(plain(text).split()))


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}text\n{code}\n{fence}"


def markdown_of(book: Book) -> str:
    return printable("\n\n".join(filter(None, _paragraphs(book)))) + "\n"


def _paragraphs(book: Book) -> Iterator[str]:
    yield f"# {_plain(book.title)}"
    yield _plain(book.description)
    yield tr("Packs: {packs}.", packs=_plain("; ".join(book.credits)))
    yield book.has_marks * "\n".join(
        f"- *{mark_text(mark)}*: {tr(meaning)}" for mark, meaning in MARKS.items()
    )
    if book.mods:
        yield tr("What a mod adds or changes is in **bold**, with the mod's name.")
    part = ""
    for chapter in book.chapters:
        if chapter.part != part:
            yield f"## {(part := chapter.part)}"
        yield f"### {f'{chapter.number}. ' * bool(chapter.number)}{_plain(chapter.title)}"
        yield _plain(chapter.introduction)
        for block in chapter.blocks:
            if isinstance(block, Table):
                yield from _table(replace(block, has_marks=block.has_marks and book.has_marks))
            elif isinstance(block, Article):
                yield from _article(block)
            elif isinstance(block, Heading):
                yield from (f"#### {_plain(block.title)}", _plain(block.description))
            elif isinstance(block, Paragraph):
                yield _prose(book, chapter, block.text)
                yield block.usage and tr("Order: {usage}", usage=_plain(block.usage))
            else:
                yield from _sequence(book, chapter, block)


def _prose(book: Book, chapter: Chapter, sentence: str) -> str:
    return "".join(
        _plain(stretch.text).join("**") + f" (§{number})" * bool(number)
        if stretch.target is not None
        else _plain(f"x{stretch.text}x" if at else f"{stretch.text}x")[bool(at) : -1]
        for at, (stretch, _, number) in enumerate(book.stretches(sentence, chapter))
    )


def _sequence(book: Book, chapter: Chapter, block: Sequence) -> Iterator[str]:
    told: set[Declaration] = set()

    def lines(steps: tuple[Step, ...], margin: str) -> Iterator[str]:
        for number, (step, rule) in enumerate(with_notes(steps, told), 1):
            about = f" ({_plain(rule.description)})" if rule and rule.description else ""
            mod = f" **{_plain(rule.pack.id)}**" if rule and rule.pack.id in book.mods else ""
            yield f"{margin}{number}. {_prose(book, chapter, step.text)}{about}{mod}"
            yield from lines(step.steps, margin + " " * len(f"{number}. "))

    yield block.title and f"####{'#' * block.is_short} {_plain(block.title)}"
    marks = block.mark and _mark(block.mark), block.mod and f"**{_plain(block.mod)}**"
    yield " ".join(filter(None, [_plain(block.description), _plain(block.given), *marks]))
    yield "\n".join(lines(block.steps, ""))


def _cell(cell: Cell) -> str:
    text = _plain(cell.text)
    if cell.changed:
        text = f"**{text or tr('none')}** ({_plain(cell.changed)})"
    elif cell.is_new:
        text = f"**{text}**"
    return f"{text} *({_plain(mark_text(cell.mark))})*" if cell.mark else text


def _row(row: Row, table: Table, has_notes: bool) -> list[str]:
    cells = list(map(_cell, row.cells))
    if row.added_by:
        cells[0] = f"**{_plain(row.cells[0].text)}** ({_added(row.added_by)})"
    return [*cells, *[_plain(row.note)] * has_notes, *[_mark(row.mark)] * table.has_marks]


def _mark(mark: str) -> str:
    return f"*{_plain(mark_text(mark))}*"


def _added(mod: str) -> str:
    return tr("added by {mod}", mod=_plain(mod))


def _table(table: Table) -> Iterator[str]:
    if table.title:
        yield f"####{'#' * table.is_short} {_plain(table.title)}"
    added = f"**({_added(table.added_by)})**" * bool(table.added_by)
    yield " ".join(
        filter(None, [_plain(table.description), table.mark and _mark(table.mark), added])
    )
    has_notes = any(row.note for row in table.rows)
    heads = [
        *map(_plain, table.heads),
        *[tr("Description")] * has_notes,
        *[tr("Source")] * table.has_marks,
    ]
    rows = [heads, ["---"] * len(heads), *(_row(row, table, has_notes) for row in table.rows)]
    yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
    yield "\n".join(f"- {_plain(name)}: {_plain(meaning)}" for name, meaning in table.glossary)


def _article(article: Article) -> Iterator[str]:
    yield f"#### {_plain(article.name)}"
    changed = f", **{_plain(article.changed)}**" * bool(article.changed)
    facts = filter(None, [_plain(article.kind).capitalize(), _mark(article.mark)])
    about = f"{', '.join(facts)}{changed}."
    yield f"{about} {_plain(article.description)}".strip()
    if article.usage:
        yield tr("Order: {usage}", usage=_plain(article.usage))
    yield _fenced(article.code)
    if article.touched_by:
        yield tr(
            "Rules that touch it: {rules}.",
            rules=_plain(", ".join(name for name, _ in article.touched_by)),
        )
