"""All that a game which hides something does besides playing its rules."""

from collections.abc import Callable
from typing import Any

from melthoen.core.language.context import Mode
from melthoen.core.language.program import Program
from melthoen.core.play.actions import Action
from melthoen.core.play.hidden.common_knowledge import CommonKnowledge
from melthoen.core.play.hidden.disclosure import Disclosure
from melthoen.core.play.hidden.masking import Masker
from melthoen.core.play.hidden.meetings import Meetings
from melthoen.core.play.hidden.memory import Memory
from melthoen.core.play.hidden.piles import CardCounter
from melthoen.core.play.hidden.sight import Sight
from melthoen.core.play.hidden.telling import Teller, Told
from melthoen.core.play.hidden.witness import Witness
from melthoen.core.play.turns import Turns
from melthoen.core.play.wording import Wording
from melthoen.core.runtime.slots import ACTING, MEMORIES, ORDERS_GIVEN, World


class Hiding:
    """It acts only on a world that has memories. Any other is played with all in the open."""

    def __init__(self, turns: Turns, wording: Wording) -> None:
        self.sight, self._wording = Sight(turns.program), wording
        common = CommonKnowledge(self.sight, turns)
        self.masker = Masker(self.sight, common, CardCounter(self.sight, common))
        self._disclosures: dict[Mode, Disclosure] = {}
        self.sight.store.numbers_by_side = self.sight.hides_pieces or self.sight.hides_types

    @classmethod
    def of(cls, turns: Turns, wording: Wording) -> "Hiding | None":
        hiding = cls(turns, wording)
        sight = hiding.sight
        return hiding if sight.secrets or sight.hides_pieces or sight.hides_types else None

    def attach(self, turns: Turns) -> None:
        """To be done for each program, before it runs."""
        program: Program = turns.program
        self._disclosures[turns.mode] = Disclosure(program, self.sight)
        turns.as_known, program.context.keeps_names = self._as_known, True
        if self.sight.hides_pieces:
            Meetings(program, self.sight)

    def _as_known(self, world: World) -> World:
        return self.masker.mask(world, world[ACTING]).world if world[MEMORIES] else world

    def blank_memories(self) -> tuple[Memory, ...]:
        return (Memory(),) * len(self.sight.sides)

    def watch(self, world: World, *, is_start: bool) -> Witness:
        """Before an order. Nobody looks before the rules have set the game up."""
        if not is_start:
            self.sight.look(world)
        return Witness(self.masker, world, is_start=is_start)

    def conclude(self, world: World, witness: Witness, mode: Mode) -> list[Told]:
        """After it: what each side is told. Its memory takes that in."""
        witness.finish()
        orders: Any = (arguments for what, arguments in witness if what == "order")
        order, giver = next(orders, (None, None))
        is_counted = bool(order and order.type)  # the engine counts no `pass` against the limit
        found = []
        for side in self.sight.sides:
            teller = Teller(
                self.masker, self._disclosures[mode], self._wording, witness, world, side
            )
            found.append(told := teller.told())
            memory, given, is_own = world[MEMORIES][side], world[ORDERS_GIVEN], side == giver
            counter, before = self.masker.cards, witness.visible[side]
            self.sight.remember(
                world,
                side,
                unseen=counter.counted(world, side, memory, before, teller.named),
                decisions=memory.decisions + is_own,
                own_orders=memory.own_orders << 1 | (is_own and is_counted) if given else 0,
                futile=(*memory.futile, str(told.action)) if is_own and witness.is_futile else (),
            )
        return found

    def renumbered(self, action: Action, number: Callable[[int], int]) -> tuple[Any, ...]:
        """What an order says, with other numbers for its pieces."""
        pairs = zip(action.type.choices if action.type else (), action.arguments, strict=True)
        return tuple(self.sight.contents.with_pieces(x, c.whole_type, number) for c, x in pairs)

    def face_up(self, world: World) -> World | None:
        """The acting side's map, with every true type and secret. None if a mask has those too."""
        sight = self.sight
        if not (sight.hides_types or sight.secrets):
            return None
        other = sight.store.copy(world)
        for piece in sight.unspotted(world, sight.looked(world, world[ACTING])):
            sight.store.take_off(other, piece, sight.store.waiting)
        for slot in sight.secrets.keys() & sight.layout.hex_slots:
            other[slot] = {}
        other[MEMORIES] = None
        sight.store.index(other)
        return other
