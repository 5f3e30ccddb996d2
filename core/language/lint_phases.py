"""Warnings about phases: a misspelt tag, a phase with nothing in it, a player who is not there."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from melthoen.core.diagnostics.suggestions import near_miss
from melthoen.core.language.context import Context
from melthoen.core.packs.content import Record
from melthoen.core.packs.yaml_nodes import Node
from melthoen.grammar.parser import unquote


def warn_of_phases(context: Context, own_files: frozenset[str]) -> None:
    tree, phases = context.content.tree, context.content.records.get("phases", {})
    if not tree or not any(_is_own(tree.part("phases").part(id), own_files) for id in phases):
        return
    tags = {tag for phase in phases.values() for tag in phase["tags"]}
    named = set(_words_of_rules(context, tags))
    used = sorted(named & tags)
    for phase in phases.values():
        written = tree.part("phases").part(phase.id)
        is_idle = bool(phase["player"]) and named.isdisjoint((phase.id, *phase["tags"]))
        lacking = [tag for tag in used if tag not in phase["tags"]]
        slips = [
            (tag, meant)
            for tag in written.part("tags").items
            if tag.text not in named and tag.span.source.name in own_files
            if (meant := near_miss(tag.text, lacking)) and (is_idle or _is_slip(tag.text, meant))
        ]
        for tag, meant in slips:
            message = f'the tag "{tag.text}" is never used: no action or rule names it'
            message += f', so nothing happens in "{phase.id}"' * is_idle
            context.log.warning(tag.span, message, f'did you mean "{meant}"?')
        if is_idle and not slips and phase.span.source.name in own_files:
            message = f'the phase "{phase.id}" is never used: it has no action, and no rule runs'
            hint = f'write "during {phase.id}" in an action, or give it a tag that one names'
            context.log.warning(phase.span, message, hint)
        if (player := written.get("player")) and player.span.source.name in own_files:
            _absent_player(context, phase, player)


def _is_own(phase: Node, own_files: frozenset[str]) -> bool:
    parts = (phase, phase.part("player"), *phase.part("tags").items)
    return any(part.span.source.name in own_files for part in parts)


def _words_of_rules(context: Context, tags: set[str]) -> Iterator[str]:
    """Whatever may name a phase or a tag. A removed rule's words count: they were no slip."""
    book, content = context.book, context.content
    for found in (*book, *(gone for gone, _ in book.removed.values())):
        for version in {found, found.original}:
            yield from version.during
            moments = (line[0] for line in version.lines if line.kind in ("on_start", "on_end"))
            yield from (name.text for names in moments for name in names)
    yield from (use.name for use in context.uses if use.kind == "phases")
    yield from (unquote(node) for node in context.meanings.types if node.kind == "TEXT")
    for constant in content.constants.values():
        values = constant.value if isinstance(constant.value, tuple) else [constant.value]
        yield from (value for value in values if isinstance(value, str) and value in tags)


def _is_slip(word: str, meant: str) -> bool:
    """Whether it is a letter or so away. `round_1` and `round_2` are meant to differ."""
    word, meant = word.lower(), meant.lower()
    if word.rstrip("0123456789") == meant.rstrip("0123456789"):
        return word == meant
    return sorted(word) == sorted(meant) or SequenceMatcher(None, word, meant).ratio() >= 0.8


def _absent_player(context: Context, phase: Record, written: Node) -> None:
    """A game may have phases for more sides than one of its scenarios, if each side has its own."""
    content, book = context.content, context.book
    sides, scenarios = len(content.records["sides"]), [p for p in content.packs if p.is_scenario]
    is_ruled = book["value"]["phase_side"].replaced or book.touching("value", "phase_side")
    if is_ruled or not scenarios or (phase["player"] or 0) <= sides:
        return
    players = {other["player"] for other in content.records["phases"].values()}
    if written.pack == scenarios[-1].id or not players.issuperset(range(1, sides + 1)):
        message = (
            f'"{phase.id}" is for player {phase["player"]}, but the scenario has {sides} sides, '
            "so nobody acts in it"
        )
        hint = f'"player" is a side\'s place under "sides": give a number from 1 to {sides}'
        context.log.warning(written.span, message, hint)
