"""What is said of a word under the pointer, as Markdown."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from melthoen.core.api import MelthoenError
from melthoen.core.api.analysis import Analysis
from melthoen.core.api.catalogue import Catalogue, Clause, Declaration, Entry
from melthoen.language_server.meanings import Word

_MOST = 20
"""Items in one list. `melthoen show` gives them all."""


def hover(word: Word) -> str:
    vocabulary, name = word.view.vocabulary, word.name
    catalogue = vocabulary.catalogue
    if found := catalogue.rules.declarations.get(name.kind, {}).get(name.text):
        blocks = list(_declaration(catalogue, found))
    else:
        blocks = [f"{_code(name.text)} ({_plain(vocabulary.summary(name))})"]
        blocks += [_plain(name.description), *_data(catalogue, word)]
    if name.kind == "phases":
        blocks.append(_rules("Rules", catalogue.rules.touching("phase", name.text)))
    if name.kind.endswith(" variable"):
        watching = Analysis(catalogue).watching(name.kind.split()[0], name.text)
        blocks.append(_rules("When it changes", watching))
    if name.declared and name.kind != "local":
        users = Analysis(catalogue).users_of(name.declared)
        blocks.append(_list("Used by", [f"{one.kind} {_code(one.name)}" for one in users]))
    return "\n\n".join(filter(None, blocks))


def _declaration(catalogue: Catalogue, found: Declaration) -> Iterator[str]:
    analysis = Analysis(catalogue)
    yield _code(f"{found.kind} {catalogue.signature(found) or found.heading}")
    yield _plain(found.description)
    yield _plain(f"From {found.pack.id}" + f", {found.source}" * bool(found.source))
    if found.kind == "action":
        yield _list("Choices", [_code(line) for line in found.choices])
    if found.kind == "law":
        lines = found.lines or [found.part("demand")]
        yield _list("It demands", [_code(line.phrase.removeprefix("= ")) for line in lines])
    yield _list("It says", [_code(clause.heading) for clause in analysis.clauses_of(found)])
    yield _rules("Rules that touch it", analysis.touching(found))


def _rules(title: str, clauses: list[Clause]) -> str:
    return _list(title, [f"{_code(c.rule.name)}: {_code(c.heading)}" for c in clauses])


def _data(catalogue: Catalogue, word: Word) -> Iterator[str]:
    """The figures of a record, or else a value with who set it."""
    name, content = word.name, catalogue.content
    is_record = name.kind in content.records
    if is_record or name.kind == "constant":
        path = f"{name.kind if is_record else 'constants'}.{name.text}"
    elif word.scalar and word.scalar.is_key and word.scalar.path:
        path = ".".join((*word.scalar.path, name.text))
    else:
        return
    with suppress(MelthoenError):
        entry = catalogue.entry(path)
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
