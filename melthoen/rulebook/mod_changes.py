"""The chapter that says what the mods change, the old beside the new."""

from collections.abc import Iterator, Sequence
from typing import Any

from melthoen.core.api import Game, MelthoenError, Pack, Type, tr
from melthoen.core.api.catalogue import Declaration
from melthoen.core.api.packs import Checked
from melthoen.core.api.reading import Reading
from melthoen.lab.advice import only_for_bots
from melthoen.modding.diff import Change, changes, without
from melthoen.prose.marks import capital
from melthoen.prose.steps import Step, Steps, in_one
from melthoen.rulebook import parts
from melthoen.rulebook.figures import plain_text
from melthoen.rulebook.parts import Block, Cell, Chapter, Heading, Paragraph, Row, Table

_UNTOLD = ("kinds", "variables", "functions", "look_fields", "report", "types", "laws")
_JOINTS = ("rows", "value", "units", "map")
"""Keys in the midst of a path that a player need not see."""


def pack_name(pack: Pack) -> str:
    return tr("trial figures") if pack.id.startswith("--set") else pack.title or pack.id


def what_changed(game: Game, mods: Sequence[Pack]) -> Chapter:
    about = dict.fromkeys((capital(pack_name(pack)), pack.description) for pack in mods)
    blocks: list[Block] = [Paragraph(f"{name}: {text}") for name, text in about if text]
    try:
        before = Checked(without(game.sources, [pack.id for pack in mods]))
        blocks += list(_Changes(before, game).blocks()) or [
            Paragraph(tr("No rule or figure differs."))
        ]
    except MelthoenError:
        blocks.append(Paragraph(tr("The game cannot be loaded without them, to compare.")))
    return Chapter(tr("Play"), tr("What has changed"), "mods", "", blocks, is_mod=True)


class _Changes:
    def __init__(self, before: Checked, game: Game) -> None:
        self.before, self.game = before, game
        self.old, self.new = Reading(before), Reading(game)
        self.hints = only_for_bots(game)

    def blocks(self) -> Iterator[Block]:
        found = [c for c in changes(self.before, self.game) if self._is_for_players(c.path)]
        rules = [change for change in found if change.path.split(".")[0][:-1] in self._kinds]
        figures = [change for change in found if change not in rules]
        if rows := [self._row(change) for change in figures if change.how == "changed"]:
            heads = tr("What"), tr("Was"), tr("Now")
            yield Table(tr("Changed figures"), "", heads, tuple(rows), has_marks=False)
        if replaced := [change for change in rules if change.how == "changed"]:
            yield Heading(tr("Changed rules"))
            for old, new in (self._declared(change) for change in replaced):
                assert old and new
                name = capital(self.new.word(new.name))
                yield self._sequence(self.old, old, tr("{name}, as it was", name=name))
                yield self._sequence(self.new, new, tr("{name}, as it is now", name=name))
        added = (self._declared(change)[1] for change in rules if change.how == "added")
        if fresh := [one for one in added if one and one.kind in ("action", "rule")]:
            yield Heading(tr("New orders and rules"))
            yield from (self._sequence(self.new, one) for one in fresh)
        for how, title in (("added", tr("Added")), ("removed", tr("Removed"))):
            listed = [c for c in (figures if how == "added" else found) if c.how == how]
            if rows := [self._listed(change) for change in listed]:
                yield Table(title, "", (tr("What"), tr("Details")), tuple(rows), has_marks=False)

    @property
    def _kinds(self) -> list[str]:
        return list(self.game.rules.declarations)

    def _is_for_players(self, path: str) -> bool:
        keys = path.split(".")
        is_default = keys[0] == "variables" and keys[-1] == "default"
        is_campaign = keys[0] == "campaigns" and keys[0] not in self.game.content.kinds
        is_hidden = is_campaign or (keys[0] in _UNTOLD and not is_default)
        return not (
            is_hidden or "look" in keys or keys[-1] == "source" or tuple(keys) in self.hints
        )

    def _declared(self, change: Change) -> tuple[Declaration | None, Declaration | None]:
        kinds, _, name = change.path.partition(".")
        return self.before.rules[kinds[:-1]].get(name), self.game.rules[kinds[:-1]].get(name)

    def _sequence(self, reading: Reading, found: Declaration, title: str = "") -> parts.Sequence:
        words = Steps(reading)
        steps: list[Step] = []
        if found.kind == "action" and not title:
            steps = [Step(tr("See {what}.", what=words.link("action", found.name)))]
        elif reading is self.new or not self.before.errors:
            steps = words.declaration(found)
        title = title or capital(reading.word(found.name))
        return parts.Sequence(title, tuple(steps), "", found.description, is_short=True)

    def _label(self, path: str) -> str:
        """Such as "Pikemen: strength"."""
        section, *keys = path.split(".")
        records = (c.records.get(section, {}) for c in (self.game.content, self.before.content))
        record = next((one[keys[0]] for one in records if keys and keys[0] in one), None)
        if section == "tables" and len(keys) == 4 and keys[1] == "rows":
            gaps = {"table": self.new.word(keys[0]), "row": keys[2], "column": keys[3]}
            return capital(tr("{table}: row {row}, column {column}", **gaps))
        words = [self.new.word(key) for key in keys if key not in _JOINTS]
        if record:
            words[:1] = [record.name]
        elif section not in ("tables", "constants", "variables") or not words:
            words.insert(0, tr("start") if section == "start" else self.new.word(section))
        return capital(words[0]) + ": " * bool(words[1:]) + ", ".join(words[1:])

    def _row(self, change: Change) -> Row:
        old, new = (self._value(change, at) for at in range(2))
        is_figure = all(isinstance(value, int | float) for value in (change.old, change.new))
        cells = Cell(old, is_figure=is_figure), Cell(new, is_figure=is_figure, is_new=True)
        return Row((Cell(self._label(change.path)), *cells), note=change.note)

    def _value(self, change: Change, at: int) -> str:
        """Code is given in sentences."""
        reading, keys = (self.old, self.new)[at], change.path.split(".")
        record = reading.content.records.get(keys[0], {}).get(keys[1]) if len(keys) == 3 else None
        if record and (text := self._code(reading, record, keys[2])):
            return text
        value = (change.old, change.new)[at]
        if keys[0] == "tables" and isinstance(value, list) and keys[2:3] == ["rows"]:
            return "/".join(plain_text(self.game.content, part) for part in value)
        fields = reading.content.kinds[keys[0]].fields if record else {}
        field = (reading.content.variables["game"] if keys[0] == "start" else fields).get(keys[-1])
        return plain_text(reading.content, value, field.type if field else None) or tr("none")

    def _code(self, reading: Reading, record: Any, name: str) -> str:
        field = reading.content.kinds[record.section].fields.get(name)
        if field is None or field.type.name != "code":
            return ""
        return in_one(Steps(reading, record).code(reading.code(record, name)))

    def _listed(self, change: Change) -> Row:
        content = self.game.content
        section, _, id = change.path.partition(".")
        kind, value = self.game.content.kinds.get(section), change.new
        if section[:-1] in self._kinds:
            return Row((Cell(capital(self.old.word(id))), Cell(change.note)))
        told = ""
        if kind and isinstance(value, dict):
            code = {name for name, field in kind.fields.items() if field.type.name == "code"}
            given = {key: part for key, part in value.items() if key not in (*code, "name")}
            facts = (self._fact(section, key, part) for key, part in given.items())
            told, value = ", ".join(facts), None
        elif section == "tables" and "." not in id:
            value = None
        elif section == "constants" and isinstance(value, dict):
            value = value.get("value")
        label = self._label(change.path)
        if kind and "." not in id:
            label = f"{label} ({self.new.word(kind.singular)})"
        details = [content.phrasebook.text(change.note), told or plain_text(content, value)]
        return Row((Cell(label), Cell(" — ".join(filter(None, details)))))

    def _fact(self, section: str, key: str, value: Any) -> str:
        content = self.game.content
        if key == "extends":
            parent = plain_text(content, value, Type("record", section))
            return tr("extends {record}", record=parent.lower())
        field = content.kinds[section].fields.get(key)
        told = plain_text(content, value, field.type if field else None)
        return f"{plain_text(content, key)} {told}"
