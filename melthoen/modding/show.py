"""What a path or a bare name leads to, as text and as JSON."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from melthoen.core.api import Game, MelthoenError, did_you_mean, listing, nearest, printable, quoted
from melthoen.core.api.analysis import Analysis
from melthoen.core.api.catalogue import (
    DECLARATIONS,
    Catalogue,
    Clause,
    Declaration,
    Entry,
    written_at,
)
from melthoen.core.api.vocabulary import Vocabulary
from melthoen.modding import show_values
from melthoen.modding.show_values import columns, place

_SHELVES = {f"{kind}s": kind for kind in DECLARATIONS}
_HOOKS = {
    "event": "Events: on NAME:",
    "action": "Actions: before NAME:, after NAME:, forbid NAME",
    "procedure": "Procedures: before NAME:, after NAME:",
    "window": "Windows: on pass of NAME:",
}
_USERS = {
    "value": "Asked for by",
    "procedure": "Run by",
    "event": "Raised by",
    "window": "Offered by",
}


@dataclass
class Shown:
    path: str
    value: Any
    lines: list[str]
    more: dict[str, Any] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {"path": self.path, "value": self.value, **self.more}


class Lookup:
    def __init__(self, game: Game) -> None:
        self.game, self.content, self.catalogue = game, game.content, Catalogue(game)
        self.analysis = Analysis(self.catalogue)
        self.functions = {n: f for n, f in self.catalogue.functions.items() if n[0] != "_"}

    def is_section(self, name: str) -> bool:
        return name in (*self.catalogue.sections, *_SHELVES, "functions")

    def paths_of(self, name: str) -> list[str]:
        """Everything that has this bare name."""
        return [path for bare, path in self._names() if bare == name]

    def _names(self) -> Iterator[tuple[str, str]]:
        content = self.content
        shelves: dict[str, Any] = {shelf: self.game.rules[kind] for shelf, kind in _SHELVES.items()}
        shelves |= {**content.records, "constants": content.constants, "tables": content.tables}
        shelves |= {"regions": content.regions, "functions": self.functions}
        shelves |= {f"variables.{owner}": found for owner, found in content.variables.items()}
        for section in content.kinds:
            written = written_at(content, "kinds", section, "fields")
            shelves[f"kinds.{section}.fields"] = written.entries
        for shelf, names in shelves.items():
            yield from ((name, f"{shelf}.{name}") for name in names)
        sides = self.game.sides
        yield from ((p.id, f"sides.{sides[p.side]}.units.{p.id}") for p in content.pieces)

    def find(self, path: str) -> list[Shown]:
        """Raises `MelthoenError`, with the likely fix, if the path leads nowhere."""
        head, _, rest = path.strip().partition(".")
        if self.is_section(head):
            return [self._at(head, rest)]
        if f"{head}s" in _SHELVES and rest:
            return [self._at(f"{head}s", rest)]
        paths = self.paths_of(head)
        if rest:  # such as a record's id and a field, without the section
            paths = [
                f"{found}.{rest}" for found in paths if found.partition(".")[0] not in _SHELVES
            ]
        if not paths:
            raise self._nothing(head)
        found, errors = [], []
        for whole in paths:
            try:
                found.append(self._at(*whole.split(".", 1)))
            except MelthoenError as error:
                errors.append(error)
        if not found:
            raise errors[0]
        return found

    def _nothing(self, name: str) -> MelthoenError:
        removals = {**self.content.removed, **{k: v[1] for k, v in self.game.rules.removed.items()}}
        if span := next((span for (_, id), span in removals.items() if id == name), None):
            return MelthoenError(f"{quoted(name)} was removed at {span}")
        known = [*self.catalogue.sections, *_SHELVES, *(bare for bare, _ in self._names())]
        hint = did_you_mean(name, dict.fromkeys(known)) or "what a mod adds needs its --mod"
        return MelthoenError(printable(f"nothing is called {quoted(name)}; {hint}"))

    def _at(self, section: str, rest: str) -> Shown:
        kind = _SHELVES.get(section)
        is_own = section in self.catalogue.sections
        if kind and rest in self.game.rules[kind]:
            return self._declaration(self.game.rules[kind][rest])
        if is_own:
            return self._entry(self.catalogue.entry(f"{section}.{rest}".rstrip(".")))
        if not rest:
            return self._hooks() if kind == "event" else self._shelf(section)
        if not kind and rest in self.functions:
            usage, description = self.functions[rest]
            return Shown(f"functions.{rest}", usage, [f"function {usage}", *_prose(description)])
        if kind and (removal := self.game.rules.removed.get((kind, rest))):
            raise MelthoenError(f"the {kind} {quoted(rest)} was removed at {removal[1]}")
        elsewhere = self.paths_of(rest)
        known = self.game.rules[kind] if kind else self.functions
        hint = f'did you mean "{elsewhere[0]}"?' if elsewhere else nearest(rest, known)
        message = f"there is no {section[:-1]} {quoted(rest)}"
        raise MelthoenError(printable(f"{message}; {hint}" if hint else message))

    def index(self) -> Shown:
        content = self.content
        about = {section: kind.description for section, kind in content.kinds.items()}
        about |= {
            "constants": "Named figures.",
            "tables": "Figures by row and column.",
            "variables": "What changes in play.",
            "kinds": "The fields that each section's records have.",
            "rules": "What modifies, forbids or follows something.",
            "laws": "What must always hold.",
            "values": "The quantities that a rule can modify.",
            "actions": "The orders that a player can give.",
            "events": "All that a rule can run before, after or on.",
            "procedures": "The steps that actions and rules share.",
            "windows": "The pauses for a choice.",
            "functions": "What is built into the language.",
        }
        lines = ["Give a section, a path such as SECTION.ID.FIELD, any name, or a scenario.", ""]
        return Shown("", list(about), [*lines, *columns(list(about.items()))])

    def _entry(self, entry: Entry) -> Shown:
        lines, more = show_values.lines(entry, self.content), show_values.as_json(entry)
        section, *names = entry.path.split(".")
        is_variable = section == "variables" and len(names) == 2
        if is_variable and (watching := self.analysis.watching(*names)):
            lines += ["", "Rules that run when it changes:", *_clause_lines(watching)]
            more["rules"] = list(map(_clause_json, watching))
        if users := self._users_of(entry.path):
            lines += ["", *_prose(f"Named by: {', '.join(map(_titled, users))}.", "")]
        more["used_by"] = [_path(user) for user in users]
        return Shown(entry.path, entry.value, lines, more)

    def _users_of(self, path: str) -> list[Declaration]:
        content = self.content
        shelves: dict[str, Any] = {"constants": content.constants, "tables": content.tables}
        shelves |= {f"variables.{owner}": found for owner, found in content.variables.items()}
        shelves |= {f"kinds.{name}.fields": kind.fields for name, kind in content.kinds.items()}
        shelf, _, id = path.rpartition(".")
        found = {**shelves, **content.records}.get(shelf, {}).get(id)
        return self.analysis.users_of(found.span) if found else []

    def _shelf(self, section: str) -> Shown:
        if kind := _SHELVES.get(section):
            declared = self.game.rules[kind].items()
            listed = {n: (self._usage(d), d.description) for n, d in declared if not d.is_working}
        else:
            listed = dict(self.functions)
        lines = [line for pair in listed.values() for line in (pair[0], *_prose(pair[1]))]
        value = {
            name: {"usage": usage, "description": text} for name, (usage, text) in listed.items()
        }
        return Shown(section, value, lines or [f"There are no {section}."])

    def _hooks(self) -> Shown:
        phases = self.content.records["phases"].values()
        tags = [tag for phase in phases for tag in phase["tags"]]
        moments = list(dict.fromkeys(["game", "turn", *tags, *(phase.id for phase in phases)]))
        lines = ["Moments: on start of NAME:, on end of NAME:", *_prose(", ".join(moments), "  ")]
        value: dict[str, Any] = {"moments": moments}
        for kind, heading in _HOOKS.items():
            value[f"{kind}s"] = {}
            lines += ["", heading] * bool(self.game.rules[kind])
            for found in (one for one in self.game.rules[kind].values() if not one.is_working):
                signature = self._speaks_of(found)
                value[f"{kind}s"][found.name] = {
                    "usage": signature,
                    "description": found.description,
                }
                lines += [f"  {signature}", *_prose(found.description, "      ")]
        watchable = Vocabulary(self.catalogue).watchable()
        value["variables"] = [f"{name.kind.split()[0]}.{name.text}" for name in watchable]
        lines += ["", "Variables: on change of NAME:", *_prose(", ".join(value["variables"]), "  ")]
        return Shown("events", value, lines)

    def _usage(self, found: Declaration) -> str:
        """Its parameters with their types or, for an action, how its order is written."""
        if found.kind == "action":
            return self.game.actions[found.name.casefold()].usage
        return self.catalogue.signature(found) or found.name

    def _speaks_of(self, found: Declaration) -> str:
        """The names that a rule's condition may use."""
        if found.kind != "action":
            return self._usage(found)
        write = self.catalogue.type_text
        choices = self.game.actions[found.name.casefold()].choices
        parts = (f"{c.name}: {'list of ' * c.group}{write(c.type)}" for c in choices)
        return f"{found.name}({', '.join(parts)})"

    def _declaration(self, found: Declaration) -> Shown:
        analysis, kind = self.analysis, found.kind
        lines = [f"{kind} {self._speaks_of(found)}   ({found.span})"]
        if kind == "action":
            lines.append(f"Order: {self._usage(found)}")
        lines += ["", *textwrap.indent(found.code, "    ").splitlines(), ""]
        history, old = [place(found.span) | {"pack": found.pack.id}], found.replaced
        while old:
            lines.append(f'It replaces that of "{old.pack.id}" at {old.span}.')
            history.append(place(old.span) | {"pack": old.pack.id})
            old = old.replaced
        clauses = analysis.touching(found)
        if kind == "rule":
            effects = dict.fromkeys(clause.effect for clause in analysis.clauses_of(found))
            lines += _prose(f"It {listing(effects)}." if effects else "", "")
            clauses = analysis.exceptions_to(found)
        if clauses:
            lines.append("Rules that touch it" + ", in the order applied" * (kind == "value") + ":")
        elif kind not in ("rule", "type", "law"):
            lines.append("No rule touches it.")
        lines += _clause_lines(clauses)
        users, uses = analysis.users_of(found.span), analysis.named_in(found)
        for label, named in ((_USERS.get(kind, "Named by"), users), ("It uses", uses)):
            if named:
                lines += ["", *_prose(f"{label}: {', '.join(map(_titled, named))}.", "")]
        touching = list(map(_clause_json, clauses))
        value = {
            "kind": kind,
            "name": found.name,
            "usage": self._usage(found),
            "description": found.description,
            "source": found.source,
            "text": found.code,
        }
        more = {"history": history, "rules": touching, "used_by": list(map(_path, users))}
        return Shown(_path(found), value, lines, more | {"uses": list(map(_path, uses))})


def _prose(text: str, indent: str = "    ") -> list[str]:
    hanging = indent or "    "
    return textwrap.wrap(text, 100, initial_indent=indent, subsequent_indent=hanging)


def _clause_lines(clauses: list[Clause]) -> Iterator[str]:
    for clause in clauses:
        yield f"  {clause.rule.name}   ({clause.span})   {clause.rule.source}".rstrip()
        yield from _prose(clause.heading, "      ")


def _clause_json(clause: Clause) -> dict[str, Any]:
    rule = clause.rule
    return {"rule": rule.name, "text": clause.heading, "source": rule.source, **place(clause.span)}


def _titled(found: Declaration) -> str:
    return f"{found.kind} {found.name}"


def _path(found: Declaration) -> str:
    return f"{found.kind}s.{found.name}"
