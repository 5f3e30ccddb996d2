"""A game's packs, set out as chapters."""

import posixpath
import re
from collections.abc import Collection, Iterator

from melthoen.core.api import Game, Pack, listing
from melthoen.core.api.analysis import Analysis
from melthoen.core.api.catalogue import Catalogue, Declaration
from melthoen.core.api.files import is_rules, stem
from melthoen.core.api.packs import ENGINE
from melthoen.modding import briefing
from melthoen.rulebook.figures import Figures, titled
from melthoen.rulebook.parts import Article, Book, Cell, Chapter, Listing, Row, Table

_NOT_LISTED = ("phases", "sides", "borders", "statuses")
_ORDER = ("action", "rule", "law", "value", "procedure", "event", "window", "type")


def book_of(game: Game) -> Book:
    """Every pack but the game itself and the scenario counts as a mod, and is highlighted."""
    content = game.content
    packs = [pack for pack in content.packs if pack.id != ENGINE]
    bases = [pack for pack in packs if pack.builds_on <= {ENGINE}]
    mods = [pack for pack in packs if pack not in bases and not pack.is_scenario]
    ids = [pack.id for pack in mods]
    names = list(dict.fromkeys(map(_name, mods)))
    title = listing(map(_name, bases or packs)) + (f" with {listing(names)}" if mods else "")
    figures = Figures(game, ids)
    chapters = [*_scenario(game), *_mods(game, mods), *_turn(game, figures)]
    chapters += [*_figures(game, figures), *_rules(game, ids)]
    credits = tuple(_credit(pack) for pack in packs if not pack.id.startswith("--set"))
    description = " ".join(pack.description for pack in bases)
    return Book(game, title, description, credits, tuple(ids), tuple(chapters))


def _name(pack: Pack) -> str:
    return "trial figures" if pack.id.startswith("--set") else pack.title or pack.id


def _credit(pack: Pack) -> str:
    parts = [f"{_name(pack)} {pack.version}".strip(), pack.author and f"by {pack.author}"]
    return ", ".join(filter(None, [*parts, pack.licence]))


def _scenario(game: Game) -> Iterator[Chapter]:
    if game.content.scenario:
        state = game.start()
        texts = [briefing.briefing(game).split("\n", 2)[2]]
        texts += [briefing.point_card(state, side, in_play=False) for side in game.sides]
        yield Chapter("Play", game.content.title, "scenario", blocks=[*map(Listing, texts)])


def _mods(game: Game, mods: list[Pack]) -> Iterator[Chapter]:
    if not mods:
        return
    rows = [Row((Cell(_name(pack)), Cell(pack.description or pack.id))) for pack in mods]
    blocks = [Table("", "", ("Mod", "What it is"), tuple(rows), has_marks=False)]
    gone = [(f"{s}.{id}", "", span) for (s, id), span in game.content.removed.items()]
    gone += [(f"{d.kind} {d.name}", d.description, span) for d, span in game.rules.removed.values()]
    if gone:
        rows = [Row((Cell(name), Cell(text), Cell(str(span)))) for name, text, span in gone]
        heads = ("Name", "What it was", "Removed at")
        blocks.append(Table("Removed", "", heads, tuple(rows), has_marks=False))
    yield Chapter("Play", "Mods", "mods", "", [*blocks], is_mod=True)


def _turn(game: Game, figures: Figures) -> Iterator[Chapter]:
    phases = game.content.records["phases"]
    orders = {id: ", ".join(a.name for a in game.actions_in(p)) for id, p in phases.items()}
    if phases:
        blocks = figures.kind(game.content.kinds["phases"], {"Orders": orders})
        yield Chapter("Play", "The turn", "turn", "The phases, in the order of play.", blocks)
    rows = [
        Row(
            (
                Cell(game.actions[action.name.casefold()].usage),
                Cell(listing(action.during, "or")),
                Cell(action.description),
            ),
            action.source,
            added_by=action.pack.id * (action.pack.id in figures.mods),
        )
        for action in game.rules["action"].values()
    ]
    if rows:
        table = Table("", "", ("Order", "During", "What it does"), tuple(rows))
        about = '"end" ends a phase, and "pass" declines an offer.'
        yield Chapter("Play", "Orders", "orders", about, [table])


def _figures(game: Game, figures: Figures) -> Iterator[Chapter]:
    content = game.content
    for section, kind in content.kinds.items():
        if section not in _NOT_LISTED and content.records[section]:
            anchor = f"section-{section}"
            yield Chapter("Figures", titled(section), anchor, kind.description, figures.kind(kind))
    if content.tables:
        yield Chapter("Figures", "Tables", "tables", blocks=[*figures.tables()])
    if content.constants:
        yield Chapter("Figures", "Constants", "constants", blocks=[figures.constants()])
    if content.asked_regions:
        about = "Each scenario says where these lie."
        yield Chapter("Figures", "Regions", "regions", about, [figures.regions()])
    if variables := list(figures.variables()):
        yield Chapter("Figures", "Variables", "variables", "What changes in play.", [*variables])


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
        title = titled(stem(name)) if is_rules(name) else _name(pack)
        if pack.builds_on - {ENGINE} and sum(other == id for other, _ in files) > 1:
            title = f"{_name(pack)}: {posixpath.basename(stem(name)).replace('_', ' ')}"
        declared = sorted(files[key], key=lambda found: _ORDER.index(found.kind))
        working = [d for d in declared if d.is_working and d.kind not in ("action", "rule", "law")]
        articles = [_article(game, found, mods) for found in declared if found not in working]
        articles += [_working(working, number, mods)] if working else []
        part = "The engine" if id == ENGINE else "Rules"
        opening = openings[key][1] * is_rules(name)
        yield Chapter(part, title, f"rules-{number}", opening, [*articles], id in mods)


def _working(declared: list[Declaration], chapter: int, mods: Collection[str]) -> Article:
    """The declarations whose names start with _, all in one."""
    code, first = "\n\n".join(found.code for found in declared), declared[0]
    about = "The steps and figures that only this chapter uses."
    by = ", ".join(dict.fromkeys(d.pack.id for d in declared if d.replaced and d.pack.id in mods))
    return Article(
        "working",
        "How it is worked out",
        f"working-{chapter}",
        about,
        code,
        first.source,
        str(first.span),
        changed=by and f"changed by {by}",
    )


def _opening(text: str) -> tuple[tuple[int, ...], str]:
    """The section number in a file's first comment, and that comment."""
    comment = re.match(r"(?:#.*\n)*", text)
    said = " ".join(line.lstrip("# ") for line in (comment[0] if comment else "").splitlines())
    number = re.match(r"[0-9]{1,4}(\.[0-9]{1,4})*", said)
    return tuple(map(int, number[0].split("."))) if number else (10_000,), said


def _article(game: Game, found: Declaration, mods: Collection[str]) -> Article:
    rules = dict.fromkeys(clause.rule.name for clause in Analysis(Catalogue(game)).touching(found))
    changed = f"{'replaced' if found.replaced else 'added'} by {found.pack.id}"
    return Article(
        found.kind,
        titled(found.name),
        f"{found.kind}-{found.name}",
        found.description,
        found.code,
        found.source or "designed" * (found.pack.id == ENGINE),
        str(found.span),
        game.actions[found.name.casefold()].usage if found.kind == "action" else "",
        changed * (found.pack.id in mods),
        tuple((name, f"rule-{name}") for name in rules),
    )
