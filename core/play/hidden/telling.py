"""The events of one order as one side may know them.

A line about a piece that the side does not spot is left out. In the others, each gap that would
give something away is a question mark. docs/hidden.md has the rules in full.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from melthoen.core import types
from melthoen.core.language.consequences import reads_by
from melthoen.core.language.symbols import Message
from melthoen.core.play.actions import Action
from melthoen.core.play.events import Event, event_of
from melthoen.core.play.hidden.disclosure import Disclosure, Secret
from melthoen.core.play.hidden.masking import Masker
from melthoen.core.play.hidden.memory import Memory
from melthoen.core.play.hidden.witness import Circumstances, Witness
from melthoen.core.play.wording import Wording
from melthoen.core.runtime.chance import Die
from melthoen.core.runtime.slots import HEX, ID, JOURNAL, MEMORIES, SIDE, TYPE, World
from melthoen.core.runtime.trace import Working
from melthoen.core.types import Type
from melthoen.grammar.tree import Node

BLANK = "?"
Thing = tuple[Any, Type]
_UNIT_TYPE = types.record_of("units")


class Told(NamedTuple):
    """What one side was told of an order. Its pieces have their real numbers."""

    events: list[tuple[int, Event]]
    """Each with its place in the log."""
    action: Action | None
    """The order, if all of it was told."""
    glimpses: frozenset[tuple[int, int | None]]
    identified: frozenset[int]
    """The pieces that were identified both before and after."""


class Teller:
    def __init__(
        self,
        masker: Masker,
        disclosure: Disclosure,
        wording: Wording,
        witness: Witness,
        world: World,
        side: int,
    ) -> None:
        self._sight, self._common, self._contents = (
            masker.sight,
            masker.common,
            masker.sight.contents,
        )
        self._disclosure, self._wording, self._witness = disclosure, wording, witness
        self._world, self._side = world, side
        self._before: Memory = witness.before[side]
        self._after: Memory = world[MEMORIES][side]
        self._glimpses = witness.glimpses[side]
        self._now = Circumstances(world[MEMORIES], None)
        self._drawn: set[Thing] = set()
        """What went into a side's secret list."""
        self._buried: set[Thing] = set()
        """What went into any other secret, or to a piece that is not seen."""
        self._moves_unseen = False
        """Whether a piece has come to a hex where it was not seen."""
        self._find_tucked_away()
        self.named: list[Thing] = []
        """All that the side has heard named."""
        self._action: Action | None = None

    def told(self) -> Told:
        events, is_unseen = [], False
        for at, (what, arguments) in enumerate(self._witness):
            self._now = self._witness.circumstances[at]
            if what == "order":
                event = self._order(*arguments)
                is_unseen = event is None
            elif isinstance(what, str):
                event = event_of(self._wording, self._world, what, arguments)
                is_unseen = False
            elif isinstance(what, Message):
                event = self._line(what, arguments, is_unseen)
            else:
                is_told = (
                    self._roll(what, is_unseen) if isinstance(what, Die) else self._working(what)
                )
                event = event_of(self._wording, self._names(), what, arguments) if is_told else None
            events += [(at, event)] if event else []
        pieces = range(len(self._world[ID]))
        known = frozenset(
            p for p in pieces if self._before.identifies(p) and self._after.identifies(p)
        )
        return Told(events, self._action, frozenset(self._glimpses), known)

    def _spots(self, piece: int) -> bool:
        return self._now.memories[self._side].spots(piece) or self._after.spots(piece)

    def _identifies(self, piece: int) -> bool:
        return self._now.memories[self._side].identifies(piece) or self._after.identifies(piece)

    def _names(self) -> Any:
        """As much of a world as it takes to name its pieces."""
        kinds = enumerate(self._world[TYPE])
        shown = [t if self._identifies(p) else self._common.disguised(t) for p, t in kinds]
        return {ID: self._world[ID], TYPE: shown}

    def _find_tucked_away(self) -> None:
        sight, world, latest = self._sight, self._world, dict[Any, Any]()
        shown: set[Thing] = set()
        for slot, whose, old in reversed(world[JOURNAL][self._witness.since :]):
            variable = sight.layout.by_slot.get(slot)
            if slot == ID and whose is not None and not self._after.identifies(whose):
                self._buried.add((world[TYPE][whose].base, _UNIT_TYPE))
            elif slot == HEX and (whose, world[HEX][whose]) not in self._glimpses:
                self._buried.add((world[HEX][whose], types.HEX))
                self._moves_unseen = True
            elif variable and variable.declared and sight.secrets:
                new = latest.get((slot, whose), sight.store.read(world, slot, whose))
                latest[slot, whose] = old
                had, has = (Counter(self._contents.leaves(x, variable.type)) for x in (old, new))
                if not variable.is_secret:
                    shown |= set(had - has)
                elif not sight.knows(world, self._side, slot, whose):
                    is_hand = variable.owner == "side" and variable.type.name == "list"
                    gained = {each for each in has - had if each[1].name in ("record", "hex")}
                    gained |= {(whose, types.HEX)} if variable.owner == "hex" else set()
                    (self._drawn if is_hand else self._buried).update(gained)
        self._buried -= shown

    def _order(self, action: Action, giver: int | None) -> Event | None:
        event = event_of(self._wording, self._world, "order", (action, giver))
        assert event
        said = [(x[0], types.HEX) if c.is_route else (x, c.type) for c, x in action.items()]
        if giver != self._side and action.type is None and action.name == "pass":
            return None if self._after.sightings and self._any_unknown() else event
        words = None if giver == self._side or not action.type else self._words(action)
        if words is not None and not words:
            return None
        if words is None or (BLANK not in words and self._is_followed(action.pieces)):
            self._action = action
            self._drawn -= set(said)
            self._buried -= set(said)
            self.named += said
            return event
        text = " ".join(words)
        return replace(event, text=text, data={**event.data, "order": text}, gaps={"order": text})

    def _words(self, action: Action) -> list[str]:
        """An enemy's order, with no hex that it is steered through. Empty if it is not seen."""
        assert action.type
        single = [
            x for choice, x in action.items() if choice.type == types.UNIT and not choice.group
        ]
        members = [piece for piece in action.pieces if piece not in single]
        if not all(map(self._spots, single)) or (members and not any(map(self._spots, members))):
            return []
        words, kept, last = [action.name], self._disclosure.kept_choices(action.type), None
        for choice, item in action.items():
            thing = (item[0], types.HEX) if choice.is_route else (item, choice.type)
            if choice.type == types.UNIT and not self._spots(item):
                continue
            words += [choice.marker] if choice.marker and choice is not last else []
            last = choice
            if choice.name in kept and choice.type == types.FLAG:
                words[-1] = BLANK
            elif choice.name in kept or self._is_withheld(thing, single, ()):
                words.append(BLANK)
            elif choice.type != types.FLAG:
                words.append(self._wording.word(self._world, *thing))
        return [] if BLANK in words and self._moves_unseen and not action.pieces else words

    def _is_followed(self, pieces: Iterable[int]) -> bool:
        """Whether some pieces were in sight both before and after."""
        return all(self._before.spots(piece) and self._after.spots(piece) for piece in pieces)

    def _any_unknown(self) -> bool:
        return not all(map(self._identifies, range(len(self._world[ID]))))

    def _is_withheld(self, thing: Thing, about: Sequence[int], drawn: Iterable[Thing]) -> bool:
        if thing[1] == types.HEX and any(hex == thing[0] for _, hex in self._glimpses):
            return thing in self._buried and bool(self._sight.secrets)
        is_place = thing[1] in (types.HEX, types.AREA, types.DIRECTION)
        return (
            thing in self._buried or thing in drawn or (is_place and not self._is_followed(about))
        )

    def _in_scope(self) -> tuple[list[int], list[int]]:
        """The pieces that a line has in hand: those named singly, and those in groups."""
        single, members = [], []
        for local, value in self._now.names.items():
            found = self._contents.pieces(value, local.type)
            single += found if local.type.name == "unit" else []
            members += found if local.type.name != "unit" else []
        return single, members

    def _is_in_sight(self, is_unseen: bool) -> bool:
        """For a line that names no piece. `is_unseen` if the order that led to it was."""
        single, members = self._in_scope()
        if single or members:
            return all(map(self._spots, single)) and any(map(self._spots, single + members))
        return not is_unseen

    def _line(self, message: Message, arguments: Sequence[Any], is_unseen: bool) -> Event | None:
        values, kinds, named = list(arguments), list(message.types), []
        for at, type in enumerate(kinds):
            pieces = self._contents.pieces(values[at], type)
            seen = [piece for piece in pieces if self._spots(piece)]
            if len(seen) < len(pieces) and not (seen and type.name == "list"):
                return None
            named += seen
            values[at] = self._contents.with_pieces(values[at], type, {p: p for p in seen}.get)
        if not (named or self._is_in_sight(is_unseen)):
            return None
        about = named + self._in_scope()[0]
        for at, formula in enumerate(message.formulas):
            things = list(self._contents.leaves(values[at], kinds[at]))
            if self._gives_away(formula, kinds[at]) or any(
                self._is_withheld(thing, about, self._drawn) for thing in things
            ):
                values[at], kinds[at] = BLANK, types.TEXT
            else:
                self.named += things
        return event_of(self._wording, self._names(), replace(message, types=tuple(kinds)), values)

    def _gives_away(self, formula: Node, type: Type) -> bool:
        found = self._disclosure.sources(formula)
        if not all(map(self._knows, found.secrets)):
            return True
        if self._contents.holds_pieces(type):
            return False
        held = ((self._now.names.get(local), local.type) for local in found.pieces)
        pieces = [piece for pair in held for piece in self._contents.pieces(*pair)]
        is_known = self._identifies if found.reads_pieces else self._spots
        return not all(map(is_known, pieces)) or (found.roams and self._any_unknown())

    def _knows(self, secret: Secret) -> bool:
        slot, whose = secret
        return self._sight.knows(self._world, self._side, slot, self._value_of(whose))

    def _value_of(self, node: Node) -> Any:
        """Of a formula for a side or a piece, if it is a plain one."""
        if local := self._disclosure.meanings.locals.get(node):
            return self._now.names.get(local)
        if node.kind == "OWNED":
            return self._now.acting
        if node.kind == "field" and node[1].text == "side":
            is_piece = self._disclosure.meanings.types.get(node[0]) == types.UNIT
            piece = self._value_of(node[0]) if is_piece else None
            return None if piece is None else self._world[SIDE][piece]
        if self._disclosure.meanings.types.get(node) == types.SIDE:
            return next((side.index for side in self._wording.sides if side.id == node.text), None)
        return None

    def _roll(self, die: Die, is_unseen: bool) -> bool:
        single, members = self._in_scope()
        return (
            self._is_in_sight(is_unseen)
            and (not single + members or any(map(self._identifies, single + members)))
            and all(map(self._knows, self._disclosure.rolls.get(die.rolled_by.span, ())))
        )

    def _working(self, working: Working) -> bool:
        if self._side in self._now.fooled or working.routine.result != types.NUMBER:
            return False
        is_secret = not reads_by(working.routine).isdisjoint(self._sight.secrets)
        return not is_secret and all(map(self._identifies, self._pieces_in(working)))

    def _pieces_in(self, working: Working) -> Iterator[int]:
        """Those that its account names."""
        for value, parameter in zip(working.arguments, working.routine.parameters, strict=True):
            yield from self._contents.pieces(value, parameter.type)
        for inner in (inner for note in working.notes for inner in note.workings):
            if inner.routine.result == types.NUMBER:
                yield from self._pieces_in(inner)
