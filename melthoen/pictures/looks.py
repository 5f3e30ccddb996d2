"""Reading `look` entries, and what stands in for whatever they leave out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from melthoen.core.api import Content, Field, Record, Type, plain_number, tr
from melthoen.pictures import colours
from melthoen.pictures.familiar_terrain import familiar_looks

ART = re.compile(r"[Mm][MmLlHhVvCcSsQqTtAaZzEe0-9.,+\- \n]{3,20000}")
BANDS = ("plain", "stripes", "dots", "checks", "zigzag", "diamonds", "bars", "line")
_SIDE_COLOURS = {  # dark and light by turns, so that they differ in a black and white print too
    "red": "#a12b2a",
    "blue": "#a9c8ea",
    "green": "#2f6040",
    "yellow": "#efd25c",
    "purple": "#5b3a7e",
    "white": "#f7f6f1",
    "black": "#2b2a30",
    "orange": "#f0a255",
}


@dataclass(frozen=True)
class Look:
    """The fields of a `look`. The colours and the art are safe to write into SVG as they are."""

    colour: str = ""
    ink: str = ""
    pattern: str = ""
    shape: str = ""
    art: str = ""
    letters: str = ""
    label: str = ""
    linked: bool = False
    over: str = ""
    show: str = ""


def written(owner: Record | Field) -> Mapping[str, Any]:
    """The look that a record or a variable states itself."""
    look = owner.look if isinstance(owner, Field) else owner.get("look")
    return {key: value for key, value in (look or {}).items() if value is not None}


def look_of(*owners: Record | Field) -> Look:
    """Several looks laid over one another, the last on top."""
    given: dict[str, Any] = {}
    for owner in owners:
        own = written(owner)
        if "shape" in own:
            given.pop("art", None)
        given |= own
    look = Look(**{name: given[name] for name in Look.__annotations__ if name in given})
    art = " ".join(look.art.split()) if ART.fullmatch(look.art.strip()) else ""
    return replace(look, colour=colours.parse(look.colour), ink=colours.parse(look.ink), art=art)


def is_borrowed(record: Record) -> bool:
    """Whether a record would look just like the one that it extends."""
    parent = record.base.parent
    return parent is not None and written(record) == written(parent)


def initials(name: str) -> str:
    words: list[str] = re.findall(r"[^\W_]+", re.sub("['’]", "", name[:200])) or ["?"]
    if len(words) == 1:
        return words[0][:2].capitalize()
    if words[-1].isdigit():
        return words[-1][-3:]
    return "".join(word[0] for word in words[:3]).upper()


def spoken(id: str) -> str:
    return id.replace("_", " ")


class Looks:
    """How everything in one set of packs looks."""

    def __init__(self, content: Content) -> None:
        self.content = content
        self.side_records = list(content.records.get("sides", {}).values())
        self.sides = self._sides()
        shown = (v for v in content.variables["hex"].values() if look_of(v).show != "nowhere")
        self.marks = sorted(shown, key=lambda variable: variable.type.name != "record")
        """The hex variables that show, those that name a record first."""
        self._places = {name: self._place(v) for name, v in content.variables["unit"].items()}
        terrain = content.records.get("terrain", {})
        self._familiar = familiar_looks([id for id in terrain if not written(terrain[id])])
        self._known: dict[tuple[Record, str], Look] = {}

    def _sides(self) -> list[Look]:
        free = [name for name in _SIDE_COLOURS if name not in self.content.records.get("sides", {})]
        taken = {look_of(side).pattern for side in self.side_records}
        bands = [band for band in BANDS if band not in taken] or list(BANDS)
        found = []
        for index, side in enumerate(self.side_records):
            look = look_of(side)
            spare = _SIDE_COLOURS[free[index]] if index < len(free) else ""
            colour = look.colour or _SIDE_COLOURS.get(side.id) or colours.parse(side.id) or spare
            colour = colour or colours.automatic(side.id, 0.7 if index % 2 else 0.35)
            band = look.pattern if look.pattern in BANDS else bands[index % len(bands)]
            ink = look.ink or colours.ink_for(colour)
            found.append(replace(look, colour=colour, ink=ink, pattern=band))
        return found

    def land(self, record: Record) -> Look:
        """The look of a terrain or a hexside. It always has a colour and an ink."""
        if (record, "") not in self._known:
            look = look_of(record)
            if record.section == "terrain" and record.id in self._familiar:
                colour, pattern = self._familiar[record.id]
                look = Look(colour, pattern=pattern)
            light = 0.72 if record.section == "terrain" else 0.38
            colour = look.colour or colours.automatic(record.id, light)
            if written(record).get("colour") and look.colour and is_borrowed(record):
                colour = colours.mix(colour, colours.automatic(record.id, 0.5), 0.45)
            shade = colours.darker if colours.lightness(colour) > 0.25 else colours.lighter
            ink = look.ink or shade(colour, 0.45)
            self._known[record, ""] = replace(look, colour=colour, ink=ink)
        return self._known[record, ""]

    def under(self, record: Record) -> Record | None:
        """The terrain or hexside that is drawn beneath this one."""
        found = self.content.records[record.section].get(self.land(record).over)
        return None if found is record else found

    def thing(self, record: Record, variable: Field | None = None) -> Look:
        """The look of a unit type, or of a record that a variable holds.

        What it leaves out comes from the records that its fields name, then from the variable.
        """
        key = record, f"as {variable.name if variable else ''}"
        if key not in self._known:
            values = (record.get(name) for name in self.content.kinds[record.section].fields)
            named = [v for v in values if isinstance(v, Record) and v.section != record.section]
            look = look_of(*([variable] if variable else []), *named, record)
            letters = self._fill(look.letters, record)
            label = self._fill(written(record).get("label", "{name}"), record)
            self._known[key] = replace(look, letters=letters, label=label)
        return self._known[key]

    def _fill(self, template: str, record: Record) -> str:
        fields = self.content.kinds[record.section].fields

        def value(found: re.Match[str]) -> str:
            if found[1] == "name":
                return record.name
            if found[1] not in fields:
                return found[0]
            return self.words(record.get(found[1]), fields[found[1]].type)

        return re.sub(r"\{(\w+)\}", value, template[:200])

    def words(self, value: Any, type: Type) -> str:
        """A value as a player would read it."""
        grid = self.content.map.grid
        if value is None:
            return ""
        if isinstance(value, Record):
            return str(written(value).get("label", value.name))
        if type.name == "flag":
            return tr("yes") if value else tr("no")
        if type.name == "number":
            plain = plain_number(value)
            return f"{plain:.3g}" if isinstance(plain, float) else str(plain)
        if type.name == "side":
            return self.words(self.side_records[value], type)
        if type.name == "direction":
            return grid.directions[value]
        if type.name == "hex":
            return grid.label(value)
        if type.name == "area":
            return str(value.bit_count())
        if type.name == "list" and type.item:
            return ", ".join(self.words(item, type.item) for item in value)
        return value if isinstance(value, str) else ""

    def place_on_counter(self, variable: Field) -> str:
        """Where a unit variable shows."""
        return self._places[variable.name]

    def _place(self, variable: Field) -> str:
        if show := look_of(variable).show:
            return show
        for place, role in (("left", "strength"), ("banner", "state")):
            if self.content.report.get(role) == variable.name:
                return place
        if variable.type.name == "direction":
            return "edge"
        return "corner" if written(variable) else "nowhere"


def stands_out(variable: Field, value: Any) -> bool:
    """Whether a value is worth showing: it is something, and not the variable's default."""
    is_figure = variable.required and variable.type.name == "number"  # it starts from the type
    return value is not None and value != (0 if is_figure else variable.default)
