"""What is said of a word under the pointer, as Markdown."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import cast

from melthoen.core.api import Game, MelthoenError
from melthoen.core.language.context import Context
from melthoen.core.language.declarations import Declaration
from melthoen.core.language.symbols import BROKEN
from melthoen.core.packs.provenance import Entry, describe
from melthoen.core.play.compiled_game import Checked
from melthoen.core.types import record_of
from melthoen.language_server.meanings import Word
from melthoen.language_server.vocabulary import Name
from melthoen.modding.usage import Usage, head_of

_MOST = 20
"""Items in one list. `melthoen show` gives them all."""


def summary(context: Context, name: Name) -> str:
    """What sort of thing it is, and its type."""
    if name.kind in context.content.kinds:
        return context.types.noun(record_of(name.kind))
    if not name.type or name.type == BROKEN:
        return name.kind
    return f"{name.kind}: {context.types.write(name.type)}"


def hover(word: Word) -> str:
    checked, name = word.view.checked, word.name
    # Usage reads only the rules and their names, which packs with faults have too.
    usage = Usage(cast(Game, checked))
    found = checked.rules.declarations.get(name.kind, {}).get(name.text)
    if found:
        blocks = list(_declaration(usage, found))
    else:
        blocks = [f"{_code(name.text)} ({_plain(summary(usage.context, name))})"]
        blocks += [_plain(name.description), *_data(checked, word)]
    if name.kind == "phases":
        clauses = checked.rules.touching("phase", name.text)
        blocks.append(
            _list("Rules", [f"{_code(c.rule.name)}: {_code(head_of(c))}" for c in clauses])
        )
    if name.declared and name.kind != "local":
        users = [f"{one.kind} {_code(one.name)}" for one in usage.users(name.declared)]
        blocks.append(_list("Used by", users))
    return "\n\n".join(filter(None, blocks))


def _declaration(usage: Usage, found: Declaration) -> Iterator[str]:
    head = found.name
    routine = usage.context.named.get(found.kind, {}).get(found.name)
    if routine and routine.result is not BROKEN:
        head = usage.routine_signature(found.kind, found.name)
    elif found.kind in ("action", "type"):
        head += f" during {during.phrase}" if (during := found.part("names")) else ""
        head += found.part("parameters").phrase
    yield _code(f"{found.kind} {head}")
    yield _plain(found.description)
    yield _plain(f"From {found.pack.id}" + f", {found.source}" * bool(found.source))
    if found.kind == "action":
        choices = [line for line in found.lines if line.kind.startswith("choose")]
        yield _list("Choices", [_code(line.phrase.split(' else "')[0]) for line in choices])
    own = [clause for clause in usage.context.book.clauses if clause.rule is found]
    yield _list("It says", [_code(head_of(clause)) for clause in own])
    lines = [f"{_code(c.rule.name)}: {_code(head_of(c))}" for c in usage.touching(found)]
    yield _list("Rules that touch it", lines)


def _data(checked: Checked, word: Word) -> Iterator[str]:
    """The figures of a record, or else a value with who set it."""
    name, content = word.name, checked.content
    is_record = name.kind in content.records
    if is_record or name.kind == "constant":
        path = f"{name.kind if is_record else 'constants'}.{name.text}"
    elif word.scalar and word.scalar.is_key and word.scalar.path:
        path = ".".join((*word.scalar.path, name.text))
    else:
        return
    with suppress(MelthoenError):
        entry = describe(content, path)
        if is_record:
            yield _list("Fields", [*_fields(entry)])
        else:
            yield f"Now {_code(_written(entry.value))}"
            history = [f"{_code(_written(s.value))} in {_plain(s.pack)}" for s in entry.history]
            yield _list("Set to", history if len(history) > 1 else [])


def _fields(entry: Entry) -> Iterator[str]:
    for key, field in entry.children.items():
        is_given = any(setting.how != "default" for setting in field.history)
        if is_given and key not in ("description", "look", "source"):
            yield f"{_plain(key)}: {_code(_written(field.value))}"


def _written(value: object) -> str:
    if isinstance(value, bool) or value is None:
        return {True: "yes", False: "no", None: "nothing"}[value]
    return json.dumps(value, ensure_ascii=False, default=str).replace('"', "")[:200]


def _list(title: str, items: list[str]) -> str:
    more = [f"and {len(items) - _MOST} more"] if len(items) > _MOST else []
    lines = "\n".join(f"- {item}" for item in [*items[:_MOST], *more])
    return f"**{title}**\n\n{lines}" if items else ""


def _plain(text: str) -> str:
    """A pack's words stay words: no link, picture or tag."""
    return re.sub(r"[\\`*_\[\]<>#|~&]", r"\\\g<0>", " ".join(text.split()))


def _code(text: str) -> str:
    return "`" + " ".join(text.replace("`", "'").split()) + "`"
