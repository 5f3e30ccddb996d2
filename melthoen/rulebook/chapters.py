"""A game's packs, set out as chapters."""

import re
from collections.abc import Collection, Iterator

from melthoen.core.api import Game, Pack, listed, marked, tr
from melthoen.core.api.analysis import Analysis
from melthoen.core.api.catalogue import Catalogue, Declaration
from melthoen.core.api.files import is_rules, opening_comment, stem
from melthoen.core.api.packs import ENGINE
from melthoen.modding import briefing
from melthoen.prose.marks import capital
from melthoen.prose.winning import special_rules
from melthoen.rulebook.figures import Figures, titled
from melthoen.rulebook.mod_changes import pack_name, what_changed
from melthoen.rulebook.parts import (
    Article,
    Block,
    Book,
    Cell,
    Chapter,
    Heading,
    Paragraph,
    Row,
    Table,
)
from melthoen.rulebook.sequences import Sequences

_NOT_LISTED = ("sides", "borders", "statuses")
_KINDS = {
    "action": marked("action"),
    "rule": marked("rule"),
    "law": marked("law"),
    "value": marked("value"),
    "procedure": marked("procedure"),
    "event": marked("event"),
    "window": marked("window"),
    "type": marked("type"),
}


def book_of(game: Game) -> Book:
    """Every pack but the game itself and the scenario counts as a mod, and is highlighted."""
    content = game.content
    packs = [pack for pack in content.packs if pack.id != ENGINE]
    bases = [pack for pack in packs if pack.builds_on <= {ENGINE}]
    mods = [pack for pack in packs if pack not in bases and not pack.is_scenario]
    ids = [pack.id for pack in mods]
    names = list(dict.fromkeys(map(pack_name, mods)))
    title = listed(map(pack_name, bases or packs))
    title = tr("{game} with {mods}", game=title, mods=listed(names)) if mods else title
    figures = Figures(game, ids)
    sequences = Sequences(game, figures, ids)
    chapters = list(_scenario(game))
    if mods:
        needed = {id for pack in packs if pack.is_scenario for id in pack.builds_on}
        chapters.insert(len(chapters) * needed.issuperset(ids), what_changed(game, mods))
    chapters += [*sequences.chapters(_in_order_of_play(game)), *_figures(game, figures)]
    for number, chapter in enumerate(chapters, 1):
        chapter.number = number
    places = {target: (f"how-{target}", one) for target, one in sequences.places.items()}
    places |= _figure_places(game, chapters)
    chapters += [*_rules(game, ids), *_code(game, figures)]
    credits = tuple(_credit(pack) for pack in packs if not pack.id.startswith("--set"))
    description = " ".join(pack.description for pack in bases)
    return Book(game, title, description, credits, tuple(ids), tuple(chapters), places)


def _in_order_of_play(game: Game) -> list[Declaration]:
    """The actions by their first phase, and then by the sections that their files cite."""

    def place(found: Declaration) -> tuple[int, tuple[int, ...]]:
        phases = (phase.index for phase in game.actions[found.name.casefold()].phases)
        return min(phases, default=10_000), _opening(found.original.span.source.text)[0]

    return sorted(game.rules["action"].values(), key=place)


def _credit(pack: Pack) -> str:
    author = pack.author and tr("by {author}", author=pack.author)
    return ", ".join(
        filter(None, [f"{pack_name(pack)} {pack.version}".strip(), author, pack.licence])
    )


def _scenario(game: Game) -> Iterator[Chapter]:
    if not game.content.scenario:
        return
    state = game.start()
    texts = [*briefing.story(game), " ".join(briefing.set_up(game))]
    blocks: list[Block] = [*map(Paragraph, texts)]
    if special := special_rules(game):
        blocks += [Heading(tr("Special rules")), *map(Paragraph, special)]
    heads = tr("Piece"), tr("Type"), tr("Strength"), tr("Where"), tr("Notes")
    for at, side in enumerate(game.side_records):
        rows = [
            Row(
                (
                    *map(Cell, (row.id, row.name)),
                    Cell(row.strength, is_figure=True),
                    *map(Cell, (row.where, ", ".join(filter(None, [row.group, *row.notes])))),
                )
            )
            for row in briefing.rows_of(state, at, in_play=False)
        ]
        blocks += [Table(capital(side.name), "", heads, tuple(rows), has_marks=False)] * bool(rows)
    yield Chapter(tr("Play"), game.content.title, "scenario", blocks=blocks)


def _figures(game: Game, figures: Figures) -> Iterator[Chapter]:
    content, part = game.content, tr("Figures")
    for section, kind in content.kinds.items():
        if section not in _NOT_LISTED and content.records[section]:
            anchor = f"section-{section}"
            yield Chapter(
                part, titled(game.content, section), anchor, kind.description, [figures.kind(kind)]
            )
    if content.tables:
        tables: list[Block] = [figures.table(id, f"table-{id}") for id in content.tables]
        yield Chapter(part, tr("Tables"), "tables", blocks=tables)
    if content.constants:
        yield Chapter(part, tr("Constants"), "constants", blocks=[figures.constants()])
    if content.asked_regions:
        about = tr("Each scenario says where these lie.")
        yield Chapter(part, tr("Regions"), "regions", about, [figures.regions()])
    if variables := list(figures.variables()):
        yield Chapter(part, tr("Variables"), "variables", tr("What changes in play."), [*variables])


def _figure_places(game: Game, chapters: list[Chapter]) -> dict[str, tuple[str, Chapter]]:
    content, known = game.content, {chapter.anchor: chapter for chapter in chapters}
    places = {f"table-{id}": (f"table-{id}", known["tables"]) for id in content.tables}
    places |= {f"constant-{id}": ("constants", known["constants"]) for id in content.constants}
    listed = (section for section in content.kinds if f"section-{section}" in known)
    return places | {f"kind-{id}": (f"section-{id}", known[f"section-{id}"]) for id in listed}


def _code(game: Game, figures: Figures) -> Iterator[Chapter]:
    for section, kind in game.content.kinds.items():
        if articles := list(figures.code(kind)):
            yield Chapter(
                tr("The rules as written"),
                titled(game.content, section),
                f"code-{section}",
                "",
                [*articles],
            )


def _rules(game: Game, mods: Collection[str]) -> Iterator[Chapter]:
    """A chapter for each file, in the order of the sections that its marks cite."""
    files: dict[tuple[str, str], list[Declaration]] = {}
    for found in game.rules:
        first = found.original
        files.setdefault((first.pack.id, first.span.source.name), []).append(found)
    rank = {pack.id: at for at, pack in enumerate(game.content.packs)} | {ENGINE: len(files) + 999}
    packs = {pack.id: pack for pack in game.content.packs}
    sources = {(d.pack.id, d.span.source.name): d.span.source for d in game.rules}
    openings = {key: _opening(sources[key].text if key in sources else "") for key in files}
    for number, key in enumerate(
        sorted(files, key=lambda k: (rank[k[0]], openings[k][0], k[1])), 1
    ):
        (id, name), pack = key, packs[key[0]]
        title = titled(game.content, stem(name)) if is_rules(name) else pack_name(pack)
        if (id == ENGINE or pack.builds_on - {ENGINE}) and sum(
            other == id for other, _ in files
        ) > 1:
            title = f"{pack_name(pack)}: {game.content.spoken(stem(name))}"
        declared = sorted(files[key], key=lambda found: list(_KINDS).index(found.kind))
        working = [d for d in declared if d.is_working and d.kind not in ("action", "rule", "law")]
        articles = [_article(game, found, mods) for found in declared if found not in working]
        articles += [_working(working, number, mods)] if working else []
        part = tr("The rules as written")
        opening = game.content.phrasebook.text(openings[key][1] * is_rules(name))
        yield Chapter(part, title, f"rules-{number}", opening, [*articles], id in mods)


def _working(declared: list[Declaration], chapter: int, mods: Collection[str]) -> Article:
    """The declarations whose names start with _, all in one."""
    code, first = "\n\n".join(found.code for found in declared), declared[0]
    about = tr("The steps and figures that only this chapter uses.")
    by = ", ".join(dict.fromkeys(d.pack.id for d in declared if d.replaced and d.pack.id in mods))
    return Article(
        "",
        tr("How it is worked out"),
        f"working-{chapter}",
        about,
        code,
        first.source,
        str(first.span),
        changed=by and tr("replaced by {mod}", mod=by),
    )


def _opening(text: str) -> tuple[tuple[int, ...], str]:
    """The section number in a file's first comment, and that comment."""
    said = opening_comment(text)
    number = re.match(r"[0-9]{1,4}(\.[0-9]{1,4})*", said)
    return tuple(map(int, number[0].split("."))) if number else (10_000,), said


def _article(game: Game, found: Declaration, mods: Collection[str]) -> Article:
    rules = dict.fromkeys(clause.rule.name for clause in Analysis(Catalogue(game)).touching(found))
    changed = tr("added by {mod}", mod=found.pack.id)
    changed = tr("replaced by {mod}", mod=found.pack.id) if found.replaced else changed
    return Article(
        tr(_KINDS[found.kind]),
        titled(game.content, found.name),
        f"{found.kind}-{found.name}",
        found.description,
        found.code,
        found.source or "designed" * (found.pack.id == ENGINE),
        str(found.span),
        game.actions[found.name.casefold()].usage if found.kind == "action" else "",
        changed * (found.pack.id in mods),
        tuple((game.content.spoken(name), f"rule-{name}") for name in rules),
    )
