"""What the gaps of a `say`, a roll or a choice would give away, as read from the rules."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from melthoen.core import types
from melthoen.core.language.consequences import reads_by
from melthoen.core.language.program import ActionType, Program
from melthoen.core.language.symbols import Local
from melthoen.core.play.hidden.sight import Sight
from melthoen.core.runtime.slots import PIECES_OF
from melthoen.grammar.positions import Span
from melthoen.grammar.tree import ABSENT, Node

Secret = tuple[int, Node]
"""A secret's slot, and the formula for whose it is. That is absent if it cannot be told."""

_SEEN_WHEN_SPOTTED = ("hex", "side", "id", "status")
_ROSTERS = ("units", "pieces", "waiting", "left", "eliminated")


@dataclass
class Sources:
    """All that goes into a formula."""

    secrets: list[Secret] = field(default_factory=list)
    pieces: set[Local] = field(default_factory=set)
    """The names in it that hold pieces."""
    reads_pieces: bool = False
    """Whether it uses more of those than where they are."""
    roams: bool = False
    """Whether it finds pieces for itself."""


class Disclosure:
    def __init__(self, program: Program, sight: Sight) -> None:
        self._sight, self._variables = sight, sight.layout.variables
        self.meanings = meanings = program.context.meanings
        self._sources: dict[Node, Sources] = {}
        self._kept: dict[Local, list[Secret]] = {}
        """The names whose values are put into a secret."""
        self.rolls: dict[Span, list[Secret]] = {}
        """The same for rolls."""
        for slot in sight.secrets:
            for line in meanings.assigned.get(slot, ()):
                if line.kind != "decrease":
                    self._keep(line[1], (slot, line[0][0] if line[0].kind == "field" else ABSENT))

    def _keep(self, value: Node, secret: Secret) -> None:
        for node in value.walk():
            if node.kind in ("roll", "rolls"):
                self.rolls.setdefault(node.span, []).append(secret)
        local = self.meanings.locals.get(value)
        if local and secret not in self._kept.setdefault(local, []):
            self._kept[local].append(secret)
            for given in self.meanings.given.get(local, ()):
                self._keep(given, secret)
        elif value.kind in ("list", "plus", "otherwise", "conditional"):
            for part in value:
                self._keep(part, secret)
        elif value.kind == "field" and self.meanings.types.get(value[0], types.UNIT) != types.UNIT:
            is_route = self.meanings.types[value[0]].name == "bundle"
            self._keep(value[0] if is_route else ABSENT, secret)

    def kept_choices(self, action: ActionType) -> set[str]:
        """The names of the choices that an action puts into a secret."""
        mentioned = (self.meanings.locals.get(node) for node in action.declaration.node.walk())
        return {local.name for local in mentioned if local in self._kept}

    def sources(self, formula: Node) -> Sources:
        if formula not in self._sources:
            self._sources[formula] = found = Sources()
            self._follow(formula, found, set())
        return self._sources[formula]

    def _follow(self, node: Node, found: Sources, seen: set[Local]) -> None:
        meanings, parts = self.meanings, node.parts
        if (pile := self._measured(node)) is not None:
            parts = pile.parts[:1]
        elif local := meanings.locals.get(node):
            if local in seen:
                return
            seen.add(local)
            found.secrets += self._kept.get(local, ())
            if self._sight.contents.holds_pieces(local.type):
                found.pieces.add(local)
            else:
                parts = tuple(meanings.given.get(local, ()))
        else:
            self._note(node, found)
        for part in parts:
            self._follow(part, found, seen)

    def _measured(self, node: Node) -> Node | None:
        """A secret list of which only the length is asked, or from which an item is drawn."""
        pile = None
        if node.kind == "call" and node[0].text == "count" and len(node[1].parts) == 1:
            pile = node[1][0]
        elif node.kind == "draw" or (node.kind in ("is", "is_not") and node[1].text == "empty"):
            pile = node[0]
        is_list = pile is not None and any(
            self._sight.secrets[slot].type.name == "list" for slot, _ in self._secret(pile)
        )
        return pile if is_list else None

    def _secret(self, node: Node) -> Iterator[Secret]:
        owner, name, whose = "game", node.text, ABSENT
        if node.kind in ("field", "has", "has_no", "with", "is", "is_not"):
            type = self.meanings.types.get(node[0], types.SIDE)
            owner, name = "hex" if type == types.AREA else (type.item or type).name, node[1].text
            whose = ABSENT if type.item else node[0]
        elif node.kind != "NAME" or node in self.meanings.locals:
            return
        if (variable := self._variables.get(owner, {}).get(name)) and variable.is_secret:
            yield variable.slot, whose

    def _note(self, node: Node, found: Sources) -> None:
        meanings, holds_pieces = self.meanings, self._sight.contents.holds_pieces
        if node in meanings.types or node.kind != "NAME":
            found.secrets += self._secret(node)
        if routine := meanings.called.get(node):
            reads = set() if routine.acts else reads_by(routine)
            found.secrets += [(slot, ABSENT) for slot in reads & self._sight.secrets.keys()]
            is_told_pieces = any(holds_pieces(p.type) for p in routine.parameters)
            found.reads_pieces |= (
                is_told_pieces and not routine.acts and routine.result != types.HEX
            )
            found.roams |= PIECES_OF in reads and not is_told_pieces
        elif node.kind in ("field", "has", "has_no", "with", "is", "is_not"):
            of = meanings.types.get(node[0], types.NUMBER)
            is_piece = (of.item or of).name == "unit"
            found.reads_pieces |= is_piece and node[1].text not in _SEEN_WHEN_SPOTTED
            found.roams |= node.kind == "field" and node[1].text in _ROSTERS
        elif node.kind in ("NAME", "OWNED", "all") and node in meanings.types:
            found.roams |= holds_pieces(meanings.types[node])
