"""Warnings about packs that touch one thing, though neither says that it builds on the other."""

from collections.abc import Iterator, Mapping
from itertools import combinations, islice, product

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.packs.merging import Path, history, is_edit, layers_of, listed
from melthoen.core.packs.pack_tree import SCENARIO_KEYS
from melthoen.core.packs.ranges import band_of
from melthoen.core.packs.yaml_nodes import Node

_ANY = "*"
_MOST_PAIRS = 100_000
_ID_DEPTHS = {"variables": (3,), "kinds": (2, 4), "sides": (2, 4)}
_NO_IDS = ("start", "grid", "report", "map", "story", "turns")


class Clashes:
    def __init__(self, log: Log, builds_on: Mapping[str, frozenset[str]], scenarios: set[str]):
        self.log, self.builds_on, self.scenarios = log, builds_on, scenarios
        self.lone_maps: set[str] = set()
        self.trees: list[Node] = []
        """All that the packs have laid, each part as its own pack gave it."""
        self.removals: list[tuple[Path, Node]] = []
        self._declared: set[tuple[str, Path]] = set()
        self._told: set[tuple[str, str]] = set()

    def unrelated(self, old: Node, new: Node, scenario_part: bool) -> bool:
        """Any mod may change a scenario's own parts without naming it."""
        if old.pack in (new.pack, *self.builds_on[new.pack]):
            return False
        if new.pack in self.builds_on[old.pack]:
            return False
        return not (scenario_part and self.scenarios & {old.pack, new.pack})

    def _rivals(self, old: Node, new: Node, path: Path) -> bool:
        return self.unrelated(old, new, path[0] in (*SCENARIO_KEYS, "sides"))

    def clash(self, old: Node, new: Node, what: str, verb: str = "set") -> None:
        message = f'{what} is {verb} here and by "{old.pack}" at {old.key}; this one wins'
        self.log.warning(new.key, message, f'if that is meant, add "after: [{old.pack}]"')

    def meet(self, old: Node, new: Node, path: Path) -> None:
        """One pack's value is being laid over another's."""
        if not path or any((new.pack, path[:length]) in self._declared for length in (3, 4)):
            return
        what = ".".join(path)
        if is_edit(new) and (is_edit(old) or not old.is_mapping):
            self._created(old, new, path)
        elif not (old.is_mapping and new.is_mapping) or is_edit(old):
            for layer in layers_of(old):
                is_new = (str(layer.key), str(new.key)) not in self._told
                if is_new and self._rivals(layer, new, path) and layer.written() != new.written():
                    self.clash(layer, new, what)
        elif _declares(path, old, new) and self._rivals(old, new, path):
            self._declared.add((new.pack, path))
            self.clash(old, new, what, "declared")
        else:
            self._created(old, new, path)

    def _created(self, old: Node, new: Node, path: Path) -> None:
        if path[0] in _NO_IDS or len(path) not in _ID_DEPTHS.get(path[0], (2,)):
            return
        *_, first = history(old)
        if not self._rivals(first, new, path) or first.written() == new.written():
            return
        if first.pack in self.lone_maps or (path[0] == "regions" and is_edit(first)):
            return
        is_piece = path[2:3] == ("units",) and first.get("type") and new.get("type")
        if path[0] == "sides" and not is_piece and (len(path) > 2 or not self.scenarios):
            return
        self._told.add((str(first.key), str(new.key)))
        message = f'{".".join(path)} is created here and by "{first.pack}" at {first.key}'
        hint = f'give one another id or, if this is to change that one, add "after: [{first.pack}]"'
        self.log.warning(new.key, f"{message}; the two are blended, and this one wins", hint)

    def finish(self) -> None:
        """Compare the packs themselves, for what is a clash in either order."""
        for old, new in combinations(self.trees, 2):
            for key in new.entries if self.unrelated(old, new, False) else ():
                if key in old.entries and self._rivals(old, new, (key,)):
                    self._compare(old.entries[key], new.entries[key], (key,))
        for tree in self.trees:
            for id, table in tree.part("tables").entries.items():
                for item in listed(table.part("columns"), "remove"):
                    self.removals.append((("tables", id, "rows", _ANY, item.text), item))
        for (path, item), tree in product(self.removals, self.trees):
            if self._rivals(tree, item, path):
                given = (node for place in _places(path) for node in _at(tree, place))
                if node := next((node for node in given if not node.is_nothing), None):
                    self._removed(item, node)

    def _removed(self, item: Node, given: Node) -> None:
        """The warning stands in the later pack, which is the one that wins."""
        order, what = list(self.builds_on), quoted(item.text)
        if order.index(item.pack) > order.index(given.pack):
            here, other = item, given
            message = f'{what} is removed here, but set by "{given.pack}" at {given.key}'
        else:
            here, other = given, item
            message = f'this sets {what}, which "{item.pack}" removes at {item.key}'
        self.log.warning(here.key, message, f'if that is meant, add "after: [{other.pack}]"')

    def _compare(self, old: Node, new: Node, path: Path) -> None:
        for edit, other in ((old, new), (new, old)):
            if is_edit(edit) and (is_edit(other) or edit is new):
                items = listed(other, "add") if other.is_mapping else other.items
                given = {str(item.written()): item for item in items}
                kept = {str(item.written()) for item in listed(edit, "add")}
                for item in listed(edit, "remove"):
                    if (name := str(item.written())) in given and name not in kept:
                        self._removed(item.but(value=item.text or name), given[name])
        if len(path) > 2 and path[::2] != ("sides", "units"):
            self._compare_ranges(old, new, path)
        for key, node in new.entries.items():
            if key in old.entries:
                self._compare(old.entries[key], node, (*path, key))

    def _compare_ranges(self, old: Node, new: Node, path: Path) -> None:
        bands = (list(filter(None, map(band_of, node.entries))) for node in (old, new))
        for below, above in islice(product(*bands), _MOST_PAIRS):
            if below.key == above.key or below.high < above.low or above.high < below.low:
                continue
            first, second = old.entries[below.key], new.entries[above.key]
            if first.written() != second.written():
                what = f"the range {quoted(above.key)} of {'.'.join(path)}"
                other = f'{quoted(below.key)}, which "{first.pack}" sets at {first.key}'
                hint = f'if that is meant, add "after: [{first.pack}]"'
                self.log.warning(second.key, f"{what} cuts into {other}", hint)


def _declares(path: Path, old: Node, new: Node) -> bool:
    """Whether both give the declaration of one variable or field."""
    depth = {"variables": 3, "kinds": 4}.get(path[0])
    return len(path) == depth and "type" in old.entries and "type" in new.entries


def _places(path: Path) -> list[Path]:
    """A path, and those of the values that go when it is removed."""
    pieces = ("sides", _ANY, "units", _ANY)
    match path:
        case ("kinds", section):
            return [path, (section, _ANY)]
        case ("kinds", "units", "fields", name) | ("variables", "unit", name):
            return [path, ("units", _ANY, name), (*pieces, name)]
        case ("kinds", section, "fields", name):
            return [path, (section, _ANY, name)]
        case ("variables", "side", name):
            return [path, ("sides", _ANY, name)]
        case ("variables", "game", name):
            return [path, ("start", name)]
    return [path]


def _at(node: Node, path: Path) -> Iterator[Node]:
    if not path:
        yield node
        return
    for key in node.entries if path[0] == _ANY else node.entries.keys() & path[:1]:
        yield from _at(node.entries[key], path[1:])
