"""Advice for a name that exists, but is not the sort of thing that its place needs."""

from melthoen.core import types
from melthoen.core.diagnostics.phrases import a, listing
from melthoen.core.language.context import Context
from melthoen.core.types import Type

_STATUSES = {
    "eliminated": "dead destroyed killed slain dies died lost fallen wiped_out removed captured",
    "present": "alive living lives survives surviving standing active deployed on_map in_play",
    "left": "gone exited withdrawn escaped departed off_map",
    "waiting": "reserve in_reserve undeployed pending",
}


def status_meant(word: str) -> str:
    """The status that an everyday word stands for, or ""."""
    return next((id for id, words in _STATUSES.items() if word.lower() in words.split()), "")


def _owner(context: Context, name: str) -> str:
    """Whose variable it is, or ""."""
    return next((owner for owner, its in context.layout.variables.items() if name in its), "")


def _section(context: Context, name: str) -> str:
    """The section whose field it is, or ""."""
    return next((id for id, kind in context.content.kinds.items() if name in kind.fields), "")


def how_to_read(context: Context, name: str, subject: str = "") -> str:
    """For a name that was given brackets, or put after a dot."""
    content = context.content
    if name in content.constants:
        return f'"{name}" is a constant, the same for all: write just "{name}"'
    if name in content.tables:
        return f'"{name}" is a table: look something up in it with {name}[...]'
    if (owner := _owner(context, name)) == "game":
        return f'"{name}" is a variable of the game: write just "{name}"'
    if owner:
        return f'"{name}" is a variable of {a(owner)}: write "{subject or owner}.{name}"'
    if section := _section(context, name):
        noun = content.kinds[section].singular
        return f'"{name}" is a field of {a(noun)}: write "{subject or noun}.{name}"'
    return ""


def how_to_test(context: Context, type: Type, name: str, subject: str) -> str:
    """For a name that was asked of something as if it were a field."""
    records = context.content.records
    if type.name == "record" and name in records.get(type.of, ()):
        return f'write "{subject} is {name}" or, for a list, "{name} in {subject}"'
    if type == types.HEX and name in records["terrain"]:
        return f'write "{subject} is {name}"'
    if type == types.HEX and name in records.get("links", ()):
        return f'write "{subject} in hexes_on({name})" or, for a step, "{name} in links(a, b)"'
    if type == types.HEX and name in records["hexsides"]:
        return f'it lies between two hexes: write "hexside(a, b) is {name}"'
    if type == types.SIDE and name in ("enemy", "enemies", "opponent", "foe", "other"):
        return f'a side may have several: write "enemy_sides({subject})"'
    return ""


def how_to_change(context: Context, name: str) -> str:
    """For a name that a rule modifies as if it were a value."""
    content, owner, section = context.content, _owner(context, name), _section(context, name)
    if name in content.constants:
        hint = f'"{name}" is a constant: change it with "constants: {{{name}: ...}}"'
    elif name in content.tables:
        hint = f'"{name}" is a table: change it under "tables"'
    elif section:
        hint = f'"{name}" is a field: change it under "{section}"'
    elif owner and context.layout.variables[owner][name].fixed:
        return f'"{name}" is kept by the engine'
    elif owner:
        path = name if owner == "game" else f"{owner}.{name}"
        hint = (
            f'"{name}" is a variable: write "{path} = ..." under a line such as "on start of turn:"'
        )
    else:
        return ""
    if readers := _readers(context, name):
        hint += f", or modify a value that reads it: {listing(readers, 'or')}"
    return hint


def how_to_watch(context: Context, name: str) -> str:
    """For a name after `on change of`."""
    content, fixed = context.content, "which never changes in play"
    if owner := _owner(context, name):
        whose = "the game" if owner == "game" else a(owner)
        return f'"{name}" is a variable of {whose}: write "on change of {owner}.{name}"'
    if name in context.book["value"]:
        return f'"{name}" is a value: name a variable that it rests on'
    if name in content.constants:
        return f'"{name}" is a constant, {fixed}; if it should, make it a variable of the game'
    if name in content.tables:
        return f'"{name}" is a table, {fixed}'
    if section := _section(context, name):
        noun = content.kinds[section].singular
        remedy = f'; if it should, declare it in "variables" too, under "{noun}"'
        return f'"{name}" is a field of {a(noun)}, {fixed}' + remedy * (section == "units")
    return ""


def _readers(context: Context, name: str) -> list[str]:
    """The values that start from something or, failing that, those that mention it."""
    starting, mentioning = [], []
    for value in context.book["value"].values():
        for node in value.node.walk():
            if node.kind in ("return", "formula"):
                start = node[0][0] if node[0].kind == "plus" else node[0]
                if (start[1] if start.kind == "field" else start).text == name:
                    starting.append(value.name)
            elif node.kind == "NAME" and node.text == name:
                mentioning.append(value.name)
    return [found for found in dict.fromkeys(starting or mentioning) if found[0] != "_"]
