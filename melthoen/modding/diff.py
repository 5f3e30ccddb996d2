"""What differs between two sets of packs, in the game's terms."""

import difflib
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from melthoen.core.api import Content, Sources, Span, listing
from melthoen.core.api.analysis import Analysis
from melthoen.core.api.catalogue import Catalogue, Declaration, Entry, Loaded, value_text
from melthoen.core.api.files import is_rules, parse_yaml
from melthoen.modding.show_values import one_line, place

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_LONGEST = 300


@dataclass(frozen=True)
class Change:
    path: str
    """As `show` takes it."""
    how: Literal["added", "removed", "changed"]
    old: Any = None
    new: Any = None
    span: Span | None = None
    note: str = ""
    is_code: bool = False

    def __str__(self) -> str:
        head, body = f"{_SIGNS[self.how]} {self.path}", []
        if self.how == "changed" and self.is_code:
            compared = difflib.ndiff(self.old.splitlines(), self.new.splitlines())
            body = [line for line in compared if line[0] in "+-"]
        elif self.how == "changed" and self.path.endswith(".look"):
            head += f": {listing(self.new)}"
        elif self.how == "changed":
            head += f": {one_line(self.old, _LONGEST)} -> {one_line(self.new, _LONGEST)}"
        elif self.how == "added" and not self.is_code and self.new not in ({}, None):
            text = one_line(self.new, _LONGEST)
            text = text[1:].removesuffix("}") if isinstance(self.new, dict) else text
            head, body = (f"{head}: {text}", []) if len(text) < 50 else (head, _wrapped(text))
        head += f"   ({self.span})" if self.span else ""
        return "\n".join([head, *(f"    {line}" for line in (*_wrapped(self.note), *body))])

    def as_json(self) -> dict[str, Any]:
        values = {"old": self.old, "new": self.new, "note": self.note}
        return {"path": self.path, "change": self.how, **values, **place(self.span)}


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 92, break_on_hyphens=False)


def without(sources: Sources, ids: Iterable[str]) -> Sources:
    """The sources less some packs, all that require those, and every setting."""
    gone = set(ids)
    for pack in sources.packs:
        if pack.role == "setting" or gone.intersection(pack.requires):
            gone.add(pack.id)
    packs = tuple(pack for pack in sources.packs if pack.id not in gone)
    return replace(sources, packs=packs, plugins=tuple(p for p in sources.plugins if p not in gone))


def changes(old: Loaded, new: Loaded) -> list[Change]:
    """Every record, figure, piece, hex and rule that differs. `str` of one is a line or a few."""
    found: list[Change] = []
    before, after = Catalogue(old), Catalogue(new)
    is_new_scenario = new.content.scenario and not old.content.scenario
    for name in dict.fromkeys([*after.sections, *before.sections]):
        if is_new_scenario and name in ("sides", "map", "regions", "story", "turns"):
            continue
        first, second = _section(before, name), _section(after, name)
        if name == "map":
            found += _map_changes(first, second, new.content)
        else:
            found += _compared(first, second, new.content)
    if not new.content.scenario:
        found = [change for change in found if not change.path.startswith("start.")]
        found += _for_any_scenario(old, new)
    found += _reordered(old.content, new.content)
    in_rules = sorted(_rule_changes(before, after), key=lambda change: "._" in change.path)
    return [*found, *in_rules]


def _section(catalogue: Catalogue, name: str) -> Entry:
    return catalogue.entry(name) if name in catalogue.sections else Entry(name, {}, None, (), {})


def _compared(old: Entry, new: Entry, content: Content) -> Iterator[Change]:
    if old.value == new.value:
        return
    last = new.history[0] if new.history else None
    if new.path.startswith("sides.") and last and last.parent:
        return  # it follows from a change to the piece's type
    if new.path.endswith(".look"):
        keys = [key for key in old.value | new.value if old.value.get(key) != new.value.get(key)]
        was, now = ({key: one.value.get(key) for key in keys} for one in (old, new))
        yield Change(new.path, "changed", was, now, new.span)
    elif not _comparable(old.value, new.value):
        note = f"through {last.parent}" if last and last.parent else ""
        is_code = all(isinstance(v, str) and "\n" in v.strip() for v in (old.value, new.value))
        yield Change(new.path, "changed", old.value, new.value, new.span, note, is_code)
    else:
        found = list(_compared_keys(old, new, content))
        figures = [change for change in found if change.path != f"{new.path}.source"]
        yield from figures or found


def _comparable(old: Any, new: Any) -> bool:
    """Whether two values are best compared key by key. Ranges that were cut anew are not."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return False
    recut = old.keys() != new.keys() and all(key[:1].isdigit() for key in (*old, *new))
    return not (recut and old and new and not any(isinstance(v, dict) for v in new.values()))


def _compared_keys(old: Entry, new: Entry, content: Content) -> Iterator[Change]:
    for key, child in new.children.items():
        if key in old.children:
            yield from _compared(old.children[key], child, content)
        elif new.path.partition(".")[0] == "variables" and new.path.count(".") < 1:
            yield from _compared(replace(child, value={}, children={}), child, content)
        elif ("." not in new.path and new.path != "start") or _is_given(child):
            value = _given(child)
            note = value.pop("description", "") if isinstance(value, dict) else ""
            yield Change(child.path, "added", None, value, child.span, str(note))
    for key, child in old.children.items():
        if key not in new.children and ("." not in old.path or _is_given(child)):
            yield Change(
                child.path, "removed", child.value, None, content.removed.get((old.path, key))
            )


def _is_given(entry: Entry) -> bool:
    """Whether a pack wrote it. A new field's default is no change to each record."""
    return bool(entry.history) and entry.history[0].how != "default"


def _given(entry: Entry) -> Any:
    """What was written for it, without defaults, what it inherits, and how it looks."""
    if not isinstance(entry.value, dict):
        return entry.value
    return {
        key: _given(child) if key != "fields" else list(child.children)
        for key, child in entry.children.items()
        if _is_given(child) and child.history[0].how != "inherited"
        if key not in ("look", "source") or entry.path.endswith("look")
    }


def _is_layer(content: Content, key: str) -> bool:
    return any(variable.layer == key for variable in content.variables["hex"].values())


def _map_changes(old: Entry, new: Entry, content: Content) -> Iterator[Change]:
    """Hexes that change in the same way make one line."""
    for key, after in new.children.items():
        before = old.children.get(key) or replace(after, value={}, children={})
        if key == "edges" or (key == "links" and not _is_layer(content, key)):
            for id in dict.fromkeys([*after.value, *before.value]):
                was, now = ([" ".join(p) for p in e.value.get(id, ())] for e in (before, after))
                if made := [pair for pair in now if pair not in was]:
                    yield Change(f"map.{key}.{id}", "added", None, made, after.span)
                if lost := [pair for pair in was if pair not in now]:
                    yield Change(
                        f"map.{key}.{id}", "removed", lost, None, after.span, listing(lost)
                    )
        elif isinstance(after.value, dict) and key != "regions":
            alike: dict[tuple[str, str], list[str]] = {}
            for hex in dict.fromkeys([*before.value, *after.value]):
                pair = value_text(before.value.get(hex)), value_text(after.value.get(hex))
                alike.setdefault(pair, []).append(hex)
            for (was_one, now_one), hexes in alike.items():
                if was_one != now_one:
                    note = f"at {listing(hexes)}"
                    yield Change(after.path, "changed", was_one, now_one, after.span, note)
        elif key in ("name", "description"):
            yield from _compared(before, after, content)


def _for_any_scenario(old: Loaded, new: Loaded) -> Iterator[Change]:
    """What packs give to whichever scenario is loaded, which the merged values do not hold."""
    for pack in new.sources.packs:
        files = pack.files if pack not in old.sources.packs and pack.role == "pack" else ()
        for root in (parse_yaml(file).root for file in files if not is_rules(file.name)):
            for section in ("sides", "start"):
                for key, node in root.part(section).entries.items():
                    note = "in any scenario"
                    yield Change(f"{section}.{key}", "added", None, node.written(), node.key, note)


def _reordered(old: Content, new: Content) -> Iterator[Change]:
    before, after = list(old.records["phases"]), list(new.records["phases"])
    if before and [id for id in before if id in after] != [id for id in after if id in before]:
        yield Change("phases", "changed", before, after, note="the order of play")


def _rule_changes(old: Catalogue, new: Catalogue) -> Iterator[Change]:
    for kind, declared in new.rules.declarations.items():
        for name, found in declared.items():
            path, first = f"{kind}s.{name}", old.rules[kind].get(name)
            if first is None:
                note = " ".join(filter(None, [found.description, _touches(new, found)]))
                note *= not found.is_working
                yield Change(path, "added", None, found.code, found.span, note, True)
            elif _bare(first) != _bare(found):
                yield Change(path, "changed", _bare(first), _bare(found), found.span, "", True)
        for name, first in old.rules[kind].items():
            if name not in declared:
                span = new.rules.removed.get((kind, name), (None, None))[1]
                note = first.description
                yield Change(f"{kind}s.{name}", "removed", first.code, None, span, note, True)
    had = {function.signature for _, function in old.content.functions}
    for _, function in new.content.functions:
        if function.signature not in had:
            path = f"functions.{function.signature.partition('(')[0]}"
            yield Change(path, "added", None, function.signature, None, function.description, True)


def _bare(found: Declaration) -> str:
    lines = found.code.removeprefix("replace ").splitlines()
    return "\n".join(line.rstrip() for line in lines if line.strip())


def _touches(catalogue: Catalogue, rule: Declaration) -> str:
    effects = dict.fromkeys(clause.effect for clause in Analysis(catalogue).clauses_of(rule))
    return f"(It {listing(effects)}.)" if effects else ""
