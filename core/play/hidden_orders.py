"""Giving an order in a game that hides something: it is judged by what its side knows."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any

from melthoen.core.diagnostics.errors import IllegalAction
from melthoen.core.language.symbols import Message
from melthoen.core.play.actions import Action, LegalActions, Moment, OrderGroup
from melthoen.core.play.compiled_game import CompiledGame
from melthoen.core.play.hidden.masking import Mask
from melthoen.core.play.hidden.telling import Told
from melthoen.core.play.referee import Referee, carry_out
from melthoen.core.play.turns import Turns
from melthoen.core.runtime.operations import say
from melthoen.core.runtime.slots import ACTING, ID, LOG, ORDERS_GIVEN, WINDOWS, World
from melthoen.core.translation.language import marked, tr
from melthoen.core.types import UNIT

_NOTHING = marked("The order comes to nothing")


def offered_to(mask: Mask, legal: LegalActions) -> LegalActions:
    """Less the futile orders, and those that name a hidden piece, which in a mask is waiting.

    If no order is left, the side may end the phase or pass, whatever the rules say.
    """
    futile, hidden = mask.memory.futile, set(mask.hidden)
    if not (futile or (hidden and any(_names_any(group, hidden) for group in legal.groups()))):
        return legal
    left = [a for a in legal if hidden.isdisjoint(a.pieces) and str(a) not in futile]
    groups = [(verb, list(same)) for (verb, _), same in groupby(left, lambda a: (a._verb, a.mover))]
    verbs = [verb for verb, _ in groups] or ["pass" if mask.world[WINDOWS] else "end"]
    blocks = [[action.arguments for action in same] for _, same in groups] or [[()]]
    return LegalActions(verbs, blocks, list(map(len, blocks)), legal._moment)


def _names_any(group: OrderGroup, pieces: set[int]) -> bool:
    if sum(choice.type == UNIT for choice in group.type.choices) <= (group.piece is not None):
        return group.piece in pieces
    return not all(pieces.isdisjoint(action.pieces) for action in group)


def way_out(order: str, listed: Callable[[], LegalActions]) -> Action | None:
    """The `end` or `pass` that an order says, if it is listed. The rules alone may not allow it."""
    name = order.strip().casefold()
    out = listed().way_out if name in ("end", "pass") else None
    return out if out and out.name == name else None


def judged(
    game: CompiledGame, turns: Turns, world: World, order: str, mask_of: Callable[[int], Mask]
) -> Action:
    """`mask_of` gives what a side knows, once the windows that the order passes up are closed."""
    referee = Referee(game, turns, world, order)
    action, mask = referee.action(), mask_of(world[ACTING])
    if str(action) in mask.memory.futile:
        referee.refuse(tr("it has just come to nothing"))
    for piece in action.pieces:
        if not mask.memory.spots(piece):
            referee.refuse(tr("{piece} is not in sight", piece=action._moment.piece_ids[piece]))
    return action


def play_in_hiding(
    game: CompiledGame, turns: Turns, world: World, order: str | None, out: Action | None
) -> tuple[Action | None, list[Told]]:
    """Give an order, or start the game. Also gives what each side is told of it.

    `out` is what `way_out` makes of the order.
    """
    hiding, action = game.hiding, None
    assert hiding
    log: list[Any] = world[LOG]
    witness = world[LOG] = hiding.watch(world, is_start=order is None)
    try:
        if order is None:
            turns.begin(world)
        else:
            action = out or judged(game, turns, world, order, partial(hiding.masker.mask, world))
            action = _in_the_real_world(game, world, action)
            witness.is_futile = _is_forbidden_in_secret(game, world, action)
            (_come_to_nothing if witness.is_futile else carry_out)(turns, world, action)
        return action, hiding.conclude(world, witness, turns.mode)
    finally:
        log += witness
        world[LOG] = log


def _in_the_real_world(game: CompiledGame, world: World, action: Action) -> Action:
    """A mask may number its pieces otherwise."""
    assert game.hiding
    ids = action._moment.piece_ids
    arguments = game.hiding.renumbered(action, lambda piece: world[ID].index(ids[piece]))
    return Action(action._verb, arguments, Moment(game.wording, world[ID]))


def _is_forbidden_in_secret(game: CompiledGame, world: World, action: Action) -> bool:
    """By a type or a variable that the side does not know. A hidden piece forbids nothing."""
    assert game.hiding
    if action.type and (face_up := game.hiding.face_up(world)):
        try:
            Referee(game, game.fast_turns, face_up, str(action)).action()
        except IllegalAction:
            return True
    return False


def _come_to_nothing(turns: Turns, world: World, action: Action) -> None:
    assert action.type
    declared = action.type.declaration
    world[LOG].append(("order", (action, world[ACTING])))
    say(world, Message(_NOTHING, (_NOTHING,), (), (), declared, declared.span), ())
    turns.set(world, ORDERS_GIVEN, world[ORDERS_GIVEN] + 1)
