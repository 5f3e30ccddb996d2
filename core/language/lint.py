"""Warnings: things that are never used, and unrelated mods whose rules compete."""

from melthoen.core.language.context import Context
from melthoen.core.language.rivals import warn_of_rivals
from melthoen.grammar.positions import Span

_ADVICE = {
    "value": "no rule asks for it",
    "procedure": "no rule runs it",
    "event": "no rule raises it",
    "window": "no rule offers it",
    "type": "no rule makes one",
}


def warn(context: Context, own_files: frozenset[str]) -> None:
    """`own_files` names the user's files: an installed pack may keep things for mods to use."""
    warn_of_rivals(context)
    if context.log.errors or not own_files:
        return
    targets = {target.span for clause in context.book.clauses for target in clause.targets}
    used = {use.declared for use in context.uses if use.span not in targets}
    content = context.content
    promises = {f"promise_{action}" for action in context.book["action"]}  # bots ask for these
    things: list[tuple[str, str, Span, str]] = [
        (found.kind, found.name, found.span, _ADVICE[found.kind])
        for found in context.book
        if found.kind in _ADVICE and not found.replaced
        if found.kind != "value" or found.name not in promises
    ]
    for noun, section in (("constant", content.constants), ("table", content.tables)):
        things += [(noun, id, found.span, "no rule reads it") for id, found in section.items()]
    things += [
        ("variable", variable.name, variable.declared.span, "no rule reads or changes it")
        for variable in context.layout.declared
        if variable.declared and not variable.declared.look
        if variable.name not in content.report.values()
    ]
    for noun, name, span, why in things:
        if span not in used and span.source.name in own_files:
            context.log.warning(
                span, f'the {noun} "{name}" is never used: {why}', "use or delete it"
            )
