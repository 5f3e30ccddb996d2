"""A test's position as packs: a blank scenario, the file's set-up, and the test's own keys."""

import re
from functools import lru_cache
from typing import Any

from melthoen.core.api import (
    Content,
    PackError,
    Problem,
    Sources,
    Span,
    did_you_mean,
    fault,
    listing,
    quoted,
    refuse,
)
from melthoen.core.api.files import Node, ProblemList
from melthoen.core.api.finding import Found, Reader
from melthoen.core.api.packs import CONTENT_KEYS, Unsaved, load_content
from melthoen.ruletests.keys import NOTES, STEP_KEYS
from melthoen.ruletests.loader import RuleTest
from melthoen.ruletests.source_map import MappedYaml

SIZE, TURNS = 12, 10
HOMES = {"red": "west", "blue": "east", "green": "north", "yellow": "south"}
OWN_KEYS = ("scenario", "mods", "seed", "phase")


@lru_cache(maxsize=8)
def _content_of(sources: Sources) -> Content:
    return load_content(sources)


class StartingPosition:
    """`sources` raises `PackError` for a fault. `located` leads any fault back to the test."""

    def __init__(self, test: RuleTest, overlay: Unsaved = None) -> None:
        self.test, self.reader = test, Reader(overlay)
        self.texts: list[MappedYaml] = []

    def located(self, problem: Problem) -> Problem:
        for made in self.texts:
            problem = made.located(problem)
        return problem

    def traced(self, text: str) -> str:
        for made in self.texts:
            text = made.traced(text)
        return text

    def _given(self, key: str) -> Node | None:
        return next(filter(None, (layer.get(key) for layer in reversed(self.test.position))), None)

    @property
    def seed(self) -> int:
        node = self._given("seed")
        if node and not re.fullmatch("-?[0-9]{1,18}", node.text):
            refuse(node.span, '"seed" must be a whole number')
        return int(node.text) if node else 0

    def sources(self) -> Sources:
        reader, subject = self.reader, self.test.subject
        place = reader.find(subject.target)
        reader.note(place)
        extra = [reader.find(mod) for mod in subject.mods]
        for other in extra:
            reader.note(other)
        reader.meet(subject.beside)
        named = [item for layer in self.test.position for item in _listed(layer, "mods")]
        scenario = place.scenarios.get(self.test.scenario) if place else None
        if given := self._given("scenario"):
            scenario = self._find(given, place, "scenarios")
        mods = [self._find(item, place, "packs") for item in named]
        reader.take_all([scenario, place, *mods, *extra])
        content = _content_of(reader.finish(()))
        if not content.scenario and not content.records["terrain"]:
            refuse(self.test.span, "a test needs a map, and the game has no terrain")
        if given and not content.scenario:
            refuse(given.span, f"{quoted(given.text)} is not a scenario", 'list it under "mods"')
        sides = list(content.records["sides"]) if content.scenario else self._sides()
        layers = [self._layer(layer, content, sides) for layer in self.test.position]
        if not content.scenario:
            self._lay("blank", self._blank(content, sides, layers), place)
        for id, layer in zip(("setup", "position")[-len(layers) :], layers, strict=True):
            if layer.entries:
                self._lay(id, layer, place)
        return reader.finish(subject.settings)

    def _lay(self, id: str, tree: Node, place: Found | None) -> None:
        self.texts.append(made := MappedYaml(f"<test {id}>", tree))
        self.reader.take_text(f"test-{id}", made.name, made.text, place)

    def _find(self, node: Node, place: Found | None, shelf: str) -> Found | None:
        """An installed pack by id, or a file by its path inside the pack."""
        text = node.text
        if not text:
            refuse(node.span, "an id or a path is expected here")
        if place and any(sign in text for sign in "./\\"):
            return place.follow(text, node.span)
        try:
            return self.reader.locate(text, (shelf, "scenarios"))
        except PackError as error:
            raise fault(node.span, error.problems[0].message, error.problems[0].hint) from None

    def _sides(self) -> list[str]:
        named: dict[str, None] = {}
        for layer in self.test.position:
            named |= dict.fromkeys(_by_name(layer.part("sides")))
        named = {name: None for name in named if not name.startswith("player ")}
        colours = [name for name in HOMES if self._given(name) or name in named]
        if named.keys() - HOMES.keys():
            sides = [*named, *colours]
            return list(dict.fromkeys(sides + ["blue"] * (len(set(sides)) < 2)))
        return list(dict.fromkeys(["red", "blue", *colours]))

    def _layer(self, node: Node, content: Content, sides: list[str]) -> Node:
        log, known = ProblemList(), (*sides, *OWN_KEYS, *CONTENT_KEYS, *content.kinds)
        declared = {key for layer in self.test.position for key in layer.part("kinds").entries}
        for key, value in node.entries.items():
            if key in content.variables["game"] and value.is_scalar:
                hint = f"write start: {{{key}: {value.text}}}"
                log.error(value.key, f'a starting value of "{key}" goes under "start"', hint)
            elif key not in (*known, *declared, *NOTES):
                hint = "" if key in HOMES else did_you_mean(key, (*STEP_KEYS, "steps", *known))
                hint = 'list other packs under "mods"' if key == "requires" else hint
                hint = hint or f"the sides here are {listing(sides)}"
                log.error(value.key, f"a test has no key {quoted(key)}", hint)
        rosters = _by_name(node.part("sides"))
        for name in sides:
            if units := node.get(name):
                rosters[name] = rosters.get(name, units.but(value={})).with_entries(units=units)
        for name, side in rosters.items():
            if units := side.get("units"):
                rosters[name] = side.with_entries(units=_pieces(units, log))
        if log.errors:
            raise PackError(log.problems)
        layer = node.without(*OWN_KEYS, *sides, *NOTES)
        if rosters:
            layer = layer.with_entries(sides=node.part("sides").but(value=rosters))
        start = node.part("start")
        if (phase := node.get("phase")) and (start.is_mapping or start.is_null):
            layer = layer.with_entries(start=start.with_entries(phase=phase))
        return layer

    def _blank(self, content: Content, sides: list[str], layers: list[Node]) -> Node:
        terrain = next(iter(content.records["terrain"]), "")
        unplaced: dict[str, Any] = {name: [] for name in content.asked_regions}
        blank: dict[str, Any] = {
            "scenario": "test-blank",
            "map": {"rows": [" ".join([terrain] * SIZE)] * SIZE, "regions": unplaced},
            "sides": {name: {"home": HOMES[name]} if name in HOMES else {} for name in sides},
            "turns": str(content.turns or TURNS),
        }
        maps = [layer.part("map") for layer in layers]
        if any(map.get("rows") for map in maps):  # those take the blank map's place
            placed = {name for map in maps for name in map.part("regions").entries}
            blank["regions"] = {name: [] for name in unplaced if name not in placed}
        rosters = [layer.part("sides") for layer in layers]
        idle = [
            number
            for number, name in enumerate(sides, 1)
            if not any(r.part(n).part("units").value for r in rosters for n in _names(name, number))
        ]
        tree = _tree(blank, self.test.span)
        if not idle:
            return tree
        condition = " or ".join(f"side is player({number})" for number in idle)
        rule = f"rule {BYSTANDERS} priority 1000:\n    set has_lost to no when {condition}"
        return tree.with_entries(rules=_tree(rule, self.test.span).but(style='"'))


BYSTANDERS = "test_sides_without_pieces_stay_in"
"""The rule that lets a test give pieces to one side only, without ending the game."""


def _names(side: str, number: int) -> tuple[str, str]:
    return side, f"player {number}"


def _listed(node: Node, key: str) -> list[Node]:
    return node.entries[key].items if key in node.entries else []


def _by_name(sides: Node) -> dict[str, Node]:
    if sides.is_mapping:
        return dict(sides.entries)
    return {
        item.text or item.part("id").text: item.but(value=item.without("id").entries)
        for item in sides.items
    }


def _pieces(units: Node, log: ProblemList) -> Node:
    """Pieces, with each "TYPE at HEX, field value" written out."""
    if units.is_mapping and not units.part("type").text:
        entries = units.entries.items()
        readers = {"remove": lambda node, _: node, "add": _pieces}
        return units.but(value={k: readers.get(k, _piece)(v, log) for k, v in entries})
    if units.is_list:
        items: list[Node] = []
        for item in units.items:
            if (
                item.is_mapping
                and len(item.entries) == 1
                and not item.entries.keys() & {"type", "id"}
            ):
                ((id, piece),) = item.entries.items()
                item = _piece(piece, log).with_entries(id=_tree(id, piece.key))
            items.append(_piece(item, log))
        return units.but(value=items)
    return _piece(units, log)


def _piece(node: Node, log: ProblemList) -> Node:
    if not node.is_scalar or node.is_null:
        return node
    fields: dict[str, Node] = {}

    def word(found: re.Match[str], group: int) -> Node:
        column = node.span.column + bool(node.style) + found.start(group)
        span = Span(node.span.source, node.span.line, column, len(found[group]))
        return Node(found[group], span, span, style='"' * (not found[group].isalnum()))

    found = _START.match(node.text)
    if found:
        fields["type"] = word(found, 1)
        fields |= {"at": word(found, 2)} if found[2] else {}
    while found and found.end() < len(node.text):
        if found := _FIELD.match(node.text, found.end()):
            fields[found[1]] = word(found, 2).but(key=word(found, 1).span)
    if not found:
        hint = 'write "TYPE at HEX", and then any other values as ", strength 3"'
        log.error(node.span, "this is not a piece", hint)
    return node.but(value=fields, style="")


_START = re.compile(r"(\w+)(?: +at +([^,]+))? *(?=,|$)")
_FIELD = re.compile(r", *(\w+) +([^,]+)")


def _tree(data: Any, span: Span) -> Node:
    if isinstance(data, dict):
        data = {key: _tree(value, span) for key, value in data.items()}
    elif isinstance(data, list):
        data = [_tree(item, span) for item in data]
    return Node(data, span, span)
