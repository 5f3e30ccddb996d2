"""Warnings: things that are never used, and unrelated mods whose rules compete."""

from itertools import combinations

from melthoen.core.language.context import Context
from melthoen.core.language.declarations import Clause, unrelated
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
    _competing(context)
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


def _competing(context: Context) -> None:
    rivals: dict[str, list[Clause]] = {}
    for name in context.book["value"]:
        rivals[f'set "{name}"'] = context.clauses("set", name)
    for clause, slot in dict.fromkeys(context.writes):
        if variable := context.layout.by_slot.get(slot):
            moment = clause.node.phrase.partition(":")[0].partition(" when ")[0]
            rivals.setdefault(f'set "{variable.name}" {moment}', []).append(clause)
    for what, clauses in rivals.items():
        by_pack = {(clause.rule.pack.id, clause.priority): clause for clause in clauses}
        for first, second in combinations(by_pack.values(), 2):
            agree = first.kind == "set" and first.node[1].phrase == second.node[1].phrase
            if (
                unrelated(first.rule.pack, second.rule.pack)
                and first.priority == second.priority
                and not agree
            ):
                packs = f'"{second.rule.pack.id}" and "{first.rule.pack.id}"'
                order = f'"after: [{first.rule.pack.id}]"'
                hint = f"where both apply this one wins; give one a priority, or add {order}"
                context.log.warning(
                    second.span, f"{packs} both {what}, here and at {first.span}", hint
                )
