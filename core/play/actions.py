"""One order that a side may give, and the lazy list of all of them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, overload

from melthoen.core.board.grid import area_of, nth_hex
from melthoen.core.language.action_heads import Choice
from melthoen.core.language.program import ActionCode, ActionType
from melthoen.core.play.order_writer import order_text
from melthoen.core.play.wording import Wording
from melthoen.core.runtime.choices import Arguments, Spread
from melthoen.core.runtime.routes import Moves, Route, Routes
from melthoen.core.runtime.slots import ID
from melthoen.core.types import HEX, UNIT, Number

Verb = ActionCode | str
"""A declared action, or "end" or "pass"."""
_new = object.__new__


class Moment:
    """One position. An action that holds this very one was listed there, and needs no new check."""

    __slots__ = ("piece_ids", "wording")

    def __init__(self, wording: Wording, piece_ids: tuple[str, ...]) -> None:
        self.wording, self.piece_ids = wording, piece_ids


class ChosenRoute(NamedTuple):
    """What an order says for a choice that `is_route`."""

    hex: int
    cost: Number
    way: list[int]
    """Every hex from the piece's own to the last. It is empty if the piece stays."""

    @staticmethod
    def staying(hex: int) -> Any:
        """What an order says for a route of no steps."""
        return hex, 0, (), ()

    @classmethod
    def of(cls, argument: Any) -> "ChosenRoute":
        hex, cost, steps, _ = argument
        return cls(hex, cost, [step[0] for step in steps[:1]] + [step[1] for step in steps])


class Action:
    """`str(action)` is its order, and two actions are equal if their orders are."""

    __slots__ = ("_arguments", "_brief", "_moment", "_verb")

    def __init__(self, verb: Verb, arguments: Arguments, moment: Moment) -> None:
        self._verb, self._arguments, self._moment = verb, arguments, moment
        self._brief = arguments
        """All that its order says. A route may be only its hex, so that a history stays small."""

    @property
    def name(self) -> str:
        return self._verb if isinstance(self._verb, str) else self._verb.name

    @property
    def type(self) -> ActionType | None:
        """None for `end` and `pass`."""
        return None if isinstance(self._verb, str) else self._verb

    @property
    def arguments(self) -> Arguments:
        """A value for each of its type's choices: a tuple for a group, None for one left out."""
        return self._arguments

    @property
    def mover(self) -> int | None:
        """The piece that it starts with, if it starts with one."""
        return self._arguments[0] if self.type and self.type.starts_with_piece else None

    @property
    def pieces(self) -> list[int]:
        """Every piece that it names."""
        return [item for choice, item in self.items() if choice.type == UNIT]

    @property
    def hexes(self) -> list[int]:
        """Every hex that it names. Of a route, that is the last."""
        named = [(c, item) for c, item in self.items() if c.is_route or c.type == HEX]
        return [item[0] if choice.is_route else item for choice, item in named]

    def items(self) -> Iterator[tuple[Choice, Any]]:
        """Each thing that it names, with its choice. A group's members come one by one."""
        for choice, value in self._said():
            if value is not None:
                yield from ((choice, item) for item in (value if choice.group else [value]))

    def _said(self) -> Iterator[tuple[Choice, Any]]:
        return zip(self.type.choices if self.type else (), self._arguments, strict=True)

    @property
    def choices(self) -> dict[str, Any]:
        """What it says, as ids and labels, by the name of each choice. A route is its last hex."""
        found = {}
        for choice, value in self._said():
            held = choice.whole_type
            if held.name == "bundle" and value is not None:
                held, value = HEX, value[0]
            found[choice.name] = self._moment.wording.plain(self._names(), value, held)
        return found

    def _names(self) -> Any:
        return {ID: self._moment.piece_ids}

    def __str__(self) -> str:
        verb, moment = self._verb, self._moment
        if isinstance(verb, str):
            return verb
        return order_text(moment.wording, moment.piece_ids, verb, self._arguments)

    def __repr__(self) -> str:
        return f"<Action {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __copy__(self) -> "Action":
        return self

    def __deepcopy__(self, _: object) -> "Action":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return SentAction, (str(self), self.name, self.choices)


class SentAction(Action):
    """An action that was pickled. It has left its game behind, and is given as its order."""

    __slots__ = ("_choices", "_order")

    def __init__(self, order: str, name: str, choices: dict[str, Any]) -> None:
        self._order, self._verb, self._choices, self._arguments = order, name, choices, ()

    @property
    def choices(self) -> dict[str, Any]:
        return dict(self._choices)

    def __str__(self) -> str:
        return self._order

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action | str) and self._order == str(other)

    __hash__ = Action.__hash__


class OrderGroup:
    """The legal orders of one action that start with the same choice."""

    __slots__ = ("_block", "_moment", "_verb", "piece", "type")

    def __init__(self, verb: ActionCode, block: Sequence[Arguments], moment: Moment) -> None:
        self._verb, self._block, self._moment = verb, block, moment
        self.type: ActionType = verb
        self.piece: int | None = None
        """The piece that they all start with, if the action starts with one."""
        if verb.starts_with_piece:
            self.piece = (getattr(block, "earlier", None) or block[0])[0]

    def __len__(self) -> int:
        return len(self._block)

    def __getitem__(self, index: int) -> Action:
        return Action(self._verb, self._block[index], self._moment)

    def __iter__(self) -> Iterator[Action]:
        return (Action(self._verb, arguments, self._moment) for arguments in self._block)


class Destinations:
    """The orders of an action that `moves_its_piece`, by the hex where they end."""

    def __init__(self, group: OrderGroup) -> None:
        self._group, block = group, group._block
        self._moves = None
        self._orders: dict[int, list[Arguments]] = {}
        if isinstance(block, Spread) and isinstance(block.last, Routes):
            self._moves, self.area = block, block.last.area
            self._found = block.last.found
            return
        choices = enumerate(group.type.choices)
        self._at = next(at for at, choice in choices if choice.is_route and choice.is_plain)
        for arguments in block:
            self._orders.setdefault(arguments[self._at][0], []).append(arguments)
        self.area = area_of(self._orders)

    @property
    def budget(self) -> Number:
        """The most that a route may cost or, if the rules sift them, the most that one does."""
        if self._moves is not None:
            return self._moves.last.budget  # type: ignore[attr-defined,no-any-return]
        return max(map(self.cost, self._orders))

    def cost(self, hex: int) -> Number:
        cost: Any = (
            self._found.cost(hex) if self._moves is not None else self._orders[hex][0][self._at][1]
        )
        return cost  # type: ignore[no-any-return]

    def actions(self, hex: int) -> list[Action]:
        """More than one if the action has further choices."""
        if (moves := self._moves) is not None:
            orders = [(*moves.earlier, Route(self._found, hex), *moves.later)]
        else:
            orders = self._orders[hex]
        return [Action(self._group._verb, arguments, self._group._moment) for arguments in orders]


class LegalActions(Sequence[Action]):
    """The orders of one position, in a fixed order. None is made until it is asked for."""

    __slots__ = ("_blocks", "_moment", "_starts", "_verbs")

    def __init__(
        self,
        verbs: Sequence[Verb],
        blocks: Sequence[Sequence[Arguments]],
        sizes: Sequence[int],
        moment: Moment,
    ) -> None:
        """A block may be empty."""
        self._verbs = verbs
        self._blocks = blocks
        self._moment = moment
        self._starts = [0, *accumulate(sizes)]

    def __len__(self) -> int:
        return self._starts[-1]

    @overload
    def __getitem__(self, index: int) -> Action: ...
    @overload
    def __getitem__(self, index: slice) -> list[Action]: ...
    def __getitem__(self, index: int | slice) -> Action | list[Action]:
        starts = self._starts
        if type(index) is not int or not 0 <= index < starts[-1]:
            if isinstance(index, slice):
                return [self[at] for at in range(len(self))[index]]
            if not -len(self) <= index < len(self):
                raise IndexError("there are not that many legal actions")
            index = range(len(self))[index]
        at = bisect_right(starts, index) - 1
        block, index = self._blocks[at], index - starts[at]
        if type(block) is not Moves:
            return Action(self._verbs[at], block[index], self._moment)
        # Its steps are found now, since an order that is picked will most likely be given.
        routes, earlier, later = block.last, block.earlier, block.later
        hex = nth_hex(routes.area, index)
        action = _new(Action)
        action._verb = self._verbs[at]
        action._moment = self._moment
        action._arguments = earlier + (routes.found.route(hex),) + later  # noqa: RUF005
        action._brief = earlier + (hex,) + later  # noqa: RUF005
        return action

    def __iter__(self) -> Iterator[Action]:
        for verb, block in zip(self._verbs, self._blocks, strict=True):
            for arguments in block:
                yield Action(verb, arguments, self._moment)

    def groups(self) -> list[OrderGroup]:
        """All but `end` and `pass`, in the same order. No order is made for this."""
        pairs = zip(self._verbs, self._blocks, strict=True)
        return [
            OrderGroup(verb, block, self._moment)
            for verb, block in pairs
            if block and not isinstance(verb, str)
        ]

    def of_piece(self, piece: int) -> "LegalActions":
        """Those that start with a piece."""
        groups = [group for group in self.groups() if group.piece == piece]
        verbs, blocks = [group._verb for group in groups], [group._block for group in groups]
        return LegalActions(verbs, blocks, list(map(len, blocks)), self._moment)

    @property
    def way_out(self) -> Action | None:
        """`end` or `pass`, if it is legal."""
        return self[-1] if self._verbs and isinstance(self._verbs[-1], str) else None

    def __contains__(self, order: object) -> bool:
        wanted = str(order).casefold().split()
        return any(str(action).casefold().split() == wanted for action in self)

    def __repr__(self) -> str:
        return f"<{len(self)} legal actions>"
