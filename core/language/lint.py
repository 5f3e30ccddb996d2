"""Warnings: things that are never used or cannot be read, and mods whose rules compete."""

import re
from collections.abc import Iterator, Mapping

from melthoen.core.language import members, names
from melthoen.core.language.context import Context
from melthoen.core.language.lint_bounds import warn_of_bounds
from melthoen.core.language.lint_figures import warn_of_figures
from melthoen.core.language.lint_hidden import warn_of_giveaways
from melthoen.core.language.lint_missing import warn_of_missing
from melthoen.core.language.lint_phases import warn_of_phases
from melthoen.core.language.rivals import warn_of_rivals
from melthoen.core.packs.campaign_section import campaigns_in
from melthoen.core.packs.content import Constant, Field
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
    _unused(context, own_files, hidden=set(_hidden_names(context)))
    warn_of_phases(context, own_files)
    warn_of_figures(context, own_files)
    warn_of_bounds(context, own_files)
    warn_of_missing(context, own_files)
    warn_of_giveaways(context, own_files)


def _hidden_names(context: Context) -> Iterator[Span]:
    """What a pack declares under a name that rules will take for the built-in one."""
    content = context.content
    taken = {"game": [*names.BUILT_IN], "side": [], "unit": [], "hex": []}
    for owner, variables in context.layout.variables.items():
        taken[owner] += members.BUILT_IN.get(owner, ())
        taken[owner] += [name for name, found in variables.items() if not found.declared]
    shelves: list[tuple[str, str, Mapping[str, Field | Constant]]] = [
        *(("variable", owner, found) for owner, found in content.variables.items()),
        ("constant", "game", content.constants),
        ("field", "unit", content.kinds["units"].fields),
        ("field", "side", content.kinds["sides"].fields),
    ]
    for noun, owner, shelf in shelves:
        for name in filter(shelf.__contains__, dict.fromkeys(taken[owner])):
            written = name if owner == "game" else f"{owner}.{name}"
            message = f'rules cannot read the {noun} "{name}": "{written}" is built in'
            context.log.warning(shelf[name].span, message, f"give the {noun} another name")
            yield shelf[name].span


def _unused(context: Context, own_files: frozenset[str], hidden: set[Span]) -> None:
    targets = {target.span for clause in context.book.clauses for target in clause.targets}
    used = hidden | {use.declared for use in context.uses if use.span not in targets}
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
    campaigns = content.tree and campaigns_in(content.tree)
    in_campaigns = set(re.findall(r"\w+", str(campaigns.written()))) if campaigns else set()
    for noun, name, span, why in things:
        if span not in used and name not in in_campaigns and span.source.name in own_files:
            context.log.warning(
                span, f'the {noun} "{name}" is never used: {why}', "use or delete it"
            )
