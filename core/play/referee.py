"""Checking an order against the rules, and carrying it out."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NoReturn

from melthoen.core.diagnostics.errors import IllegalAction, MalformedOrder
from melthoen.core.diagnostics.phrases import printable, quoted
from melthoen.core.language.program import ActionCode
from melthoen.core.language.symbols import Message
from melthoen.core.play.actions import Action, Moment
from melthoen.core.play.compiled_game import CompiledGame
from melthoen.core.play.listing import plain_blocks
from melthoen.core.play.order_reader import OrderReader, malformed, words_of
from melthoen.core.play.refusals import Obstacles, blame, cited, working_of
from melthoen.core.play.turns import Turns, order_limit
from melthoen.core.play.wording import Words
from melthoen.core.runtime.choices import Refusal
from melthoen.core.runtime.routes import Route, Routes
from melthoen.core.runtime.slots import (
    ACTING,
    ID,
    JOURNAL,
    LOG,
    ORDERS_GIVEN,
    PHASE,
    TRACE,
    UNREACTED,
    WINDOWS,
    WINNERS,
    World,
)
from melthoen.core.translation.language import listed, suggested, tr


def carry_out(turns: Turns, world: World, action: Action) -> None:
    """Do what a legal action says, and all that follows until the next decision."""
    verb = action._verb
    world[LOG].append(("order", (action, world[ACTING])))
    if isinstance(verb, str):
        is_free = verb == "pass" or world[ORDERS_GIVEN] >= order_limit(world)
        if not (is_free or turns.fast.values["may_end"](world)):
            turns.finds_way_on(world)  # there is none, but the search may have given up
        (turns.end_phase if verb == "end" else turns.decline)(world)
        turns.settle(world)
        return
    world[JOURNAL].append((ORDERS_GIVEN, None, world[ORDERS_GIVEN]))
    world[ORDERS_GIVEN] += 1  # no rule can read it, so nothing is outdated
    window = ()
    if world[WINDOWS]:
        name, window, _ = world[WINDOWS][0]
        if name not in turns.repeating:
            turns.close_window(world)
    since = len(world[JOURNAL])
    world[UNREACTED] = False
    verb.run(world, window, *action._arguments)
    # Any other line that writes a watched variable has been reacted to by now.
    if world[UNREACTED] or turns.program.skips_lines:
        turns.program.react(world, since)
    if not turns.goes_on(world):
        turns.settle(world)


def may_end(turns: Turns, world: World) -> bool:
    """Whether `end` is legal: the rules allow it, or nothing else is."""
    if turns.may_end(world) or world[ORDERS_GIVEN] >= order_limit(world):
        return True
    return not (plain_blocks(world, *turns.offered(world))[1] or turns.ways_on(world).blocks)


class Referee:
    """Turns text into a legal action, first declining any optional window that it is not for.

    Where things are hidden, it judges by what the side knows, and numbers the pieces as that does.
    """

    def __init__(self, game: CompiledGame, turns: Turns, world: World, order: str) -> None:
        self.game, self.turns, self.world = game, turns, world
        self.words = words_of(order, turns.program.actions)
        self.name = self.words[0].casefold()

    def refuse(self, reason: str) -> NoReturn:
        order = quoted(" ".join(self.words))
        raise IllegalAction(
            printable(tr("{order} is refused: {reason}", order=order, reason=reason))
        )

    def _refuse_with(self, message: Message, arguments: tuple[Any, ...]) -> NoReturn:
        reason = self.game.wording.message(self.world, message, arguments)
        self.refuse(cited(reason, message.owner, message.span))

    def action(self) -> Action:
        turns, world, name = self.turns, self.world, self.name
        code = turns.program.actions.get(name)
        if code is None and name not in ("end", "pass"):
            known = [*(action.name for action in turns.program.actions.values()), "end", "pass"]
            malformed(
                tr("there is no order {word}", word=quoted(self.words[0])), suggested(name, known)
            )
        if code is None and len(self.words) > 1:
            malformed(tr("{word} takes nothing after it", word=quoted(name)))
        while world[WINDOWS] and code not in turns.in_window[window := world[WINDOWS][0][0]]:
            if window not in turns.optional:
                names = listed(
                    [f'"{action.name}"' for action in turns.in_window[window]], either=True
                )
                side = self.game.wording.sides[world[ACTING]].name
                self.refuse(tr("{side} must first {orders}", side=side, orders=names))
            if name == "pass":
                return self._made("pass", ())
            turns.decline(world)
            turns.settle(world)
        if world[WINNERS] is not None:
            self.refuse(tr("the game is over"))
        self.world = world = turns.as_known(world)
        if code:
            return self._made(code, self._bind(code))
        if name == "pass":
            self.refuse(tr('nothing has been offered to pass up; "end" ends the phase'))
        if not may_end(turns, world):
            if ban := turns.fast.ban_on_end(world):
                self._refuse_with(*ban)
            working = working_of(self.game.turns("trace").program, world, "may_end")
            self.refuse(blame(tr("the phase cannot end yet"), working, lambda may: not may))
        return self._made("end", ())

    def _made(self, verb: ActionCode | str, arguments: tuple[Any, ...]) -> Action:
        return Action(verb, arguments, Moment(self.game.wording, self.world[ID]))

    def _bind(self, code: ActionCode) -> tuple[Any, ...]:
        world, wording = self.world, self.game.wording
        offered, window = self.turns.offered(world)
        if code not in offered:
            found = code.declaration
            words = Words(wording, world)
            during = (words.term(words.record("phases", name)) for name in found.during)
            reason = tr(
                "{action} is for {phases}, and this is {phase}",
                action=code.name,
                phases=listed(during, either=True),
                phase=words.record("phases", world[PHASE].id),
            )
            self.refuse(cited(reason, found, found.span))
        if not world[WINDOWS] and world[ORDERS_GIVEN] >= order_limit(world):
            most = f"{order_limit(world):,}"
            self.refuse(tr("a phase may have {most} orders, and this one must end", most=most))
        steer = partial(steered, self.game, self.turns, world)
        reader = OrderReader(wording, world[ID], code, self.words, steer)
        recorder = world[TRACE]
        try:
            if recorder:
                recorder.quiet += 1
            arguments: tuple[Any, ...] = code.bind(world, window, reader)
            if recorder:
                recorder.quiet -= 1
        except Refusal as refusal:
            self._refuse_with(refusal.message, refusal.arguments)
        except MalformedOrder:
            raise
        except IllegalAction as error:
            self.refuse(str(error))
        reader.finish()
        return arguments


def steered(
    game: CompiledGame, turns: Turns, world: World, routes: Routes, stops: Sequence[int]
) -> Any:
    """The route through some hexes. Raises `IllegalAction` with what is in the way."""
    end, has_stops = stops[-1], len(stops) > 1
    if routes.area >> end & 1:
        if not has_stops:
            return Route(routes.found, end)
        if found := turns.program.pathfinder.steered(world, routes, stops):
            return found
    obstacles = Obstacles(game.wording, game.turns("trace").program, world, routes)
    raise IllegalAction(obstacles.explain(game.program, end, steered=has_stops))
