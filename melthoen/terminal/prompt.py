"""Playing by hand: a person's orders and questions, one line at a time."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from copy import copy

from melthoen.core.api import (
    MalformedOrder,
    MelthoenError,
    PackError,
    State,
    marked,
    near_miss,
    printable,
    quoted,
    suggested,
    tr,
)
from melthoen.core.api.files import shown
from melthoen.core.api.seen import tells_nothing
from melthoen.modding import briefing
from melthoen.output_kinds import SAVE
from melthoen.pictures.text import as_text
from melthoen.saves import Match, player_name
from melthoen.terminal.legal_orders import move_lines, order_lines
from melthoen.terminal.narration import phase_heading, score_text, side_name
from melthoen.terminal.odds import odds_lines
from melthoen.terminal.session import Session
from melthoen.terminal.text import value_text, wrapped

HELP = {
    marked("orders [WORD...]"): marked(
        "the legal orders; with a piece, a hex or an action, those in full"
    ),
    marked("board [all | PIECE | HEX]"): marked(
        "the map around the pieces, all of it, or one place"
    ),
    marked("card [SIDE]"): marked("a point card"),
    "briefing": marked("the story and the aims"),
    marked("moves PIECE"): marked("where a piece can go"),
    marked("odds ORDER"): marked("how an order can turn out"),
    marked("eval EXPRESSION"): marked("a value, such as: eval distance(r1, b1)"),
    marked("hint [BOT]"): marked("what a bot would do, and why"),
    "undo": marked("take back your last order, if no die was rolled"),
    marked("save [FILE]"): marked("save the game and play on"),
    "quit": marked("save the game and stop"),
    "help": marked("this list"),
}
_OTHER_NAMES = {
    "?": "help",
    "advice": "hint",
    "advise": "hint",
    "legal": "orders",
    "list": "orders",
    "actions": "orders",
    "map": "board",
    "look": "board",
    "exit": "quit",
    "q": "quit",
}
_CLEAR_SCREEN = "\x1b[H\x1b[2J\x1b[3J"
"""The last part empties what could be scrolled back to."""


class Prompt:
    def __init__(self, session: Session, *, own_screen: bool = True) -> None:
        """Without its `own_screen`, standard output belongs to something else."""
        self.session = session
        self.is_typed = bool(sys.stdin and sys.stdin.isatty())
        self.edits_lines = self.is_typed and own_screen and sys.stdout.isatty()
        self.left = False
        """Whether somebody has got up from the game."""
        self.greeted: set[str | None] = set()
        self.shown: tuple[object, ...] = ()
        self.earlier: list[Match] = []
        """The match before each of the last orders that can be taken back."""
        self.commands: dict[str, Callable[[str], Iterable[str]]] = {
            name: getattr(self, f"_{name}") for name in (entry.split()[0] for entry in HELP)
        }
        if reconfigure := getattr(sys.stdin, "reconfigure", None):
            with suppress(OSError):
                reconfigure(encoding=None if self.is_typed else "utf-8-sig", errors="replace")
        if self.edits_lines:
            self._offer_completions()

    @property
    def state(self) -> State:
        return self.session.seen

    @property
    def width(self) -> int:
        return shutil.get_terminal_size((142, 0)).columns - 1

    def play(self) -> None:
        """People and bots play, until the game ends or there is a reason to stop."""
        session = self.session
        while not (self.state.finished or self.left or session.is_time_up()):
            if session.must_be_sent():
                return
            self.take_line()
            session.let_bots_play()

    def wants_more(self) -> bool:
        """Between battles. Lines that come from a file or a pipe are all orders."""
        if not self.is_typed:
            return True
        line = self._read("\n" + tr('Press Enter for the next battle, or type "quit".') + " ")
        word = (line or "").strip().casefold()
        return line is not None and _OTHER_NAMES.get(word, word) != "quit"

    def take_line(self) -> None:
        """Show what is new, and then carry out one order or answer one question."""
        state, session = self.state, self.session
        if self.is_typed and not state.course.orders_given and session.can_only_end():
            session.give("end")
            return
        if session.viewer not in (None, state.side) and session.match.game.hides:
            self._pass_the_screen()
            return
        session.say(self._news())
        line = self._read(printable(state.words.record("sides", str(state.side)) + "> "))
        if line is None:
            self.left = True
        elif line := line.replace("\ufeff", "").partition("#")[0].strip():
            try:
                session.say(self._obey(line))
            except MelthoenError as error:
                session.say(
                    [
                        str(error)
                        if isinstance(error, PackError)
                        else tr("No: {reason}", reason=error)
                    ]
                )

    def _pass_the_screen(self) -> None:
        """Lines that come from a file or a pipe are all orders, so only a person is waited for."""
        side = self.state.side
        assert side is not None
        name = side_name(self.state, side)
        if self.is_typed:
            notice = tr("{side} is next. Enter clears the screen.", side=name)
            self.left = self._read(f"\n{printable(notice)} ") is None
            print(_CLEAR_SCREEN, end="", file=sys.stdout if self.edits_lines else sys.stderr)
        self.session.say(["", tr("Pass the screen to {side}.", side=name)])
        if self.is_typed and not self.left:
            self.left = self._read(tr("Press Enter when nobody else is looking.") + " ") is None
        if not self.left:
            self.shown = ()
            self.session.change_viewer(side)

    def _read(self, prompt: str) -> str | None:
        try:
            if self.edits_lines:
                return input(prompt)
            if self.is_typed:
                print(prompt, end="", file=sys.stderr, flush=True)
            line = sys.stdin.readline(100_000) if sys.stdin else ""
        except (EOFError, OSError):
            self.session.say([""])
            return None
        if line and not self.is_typed:
            self.session.say([prompt + line.strip()[:200]])
        return line or None

    def _news(self) -> Iterator[str]:
        state = self.state
        phase = state.turn, state.course.phases_played, state.side
        if phase != self.shown[:3]:
            self.earlier.clear()
            if not self.greeted and state.turn <= 1:
                yield from ("", *self._briefing(""))
            if not self.session.can_only_end() or state.side not in self.greeted:
                yield from ("", *self._board(""))
            if not (is_greeted := state.side in self.greeted):
                yield from ("", *self._card(""), "", tr('Type an order, or "help".'))
                self.greeted.add(state.side)
            scores = (f"{side_name(state, id)} {score_text(n)}" for id, n in state.scores.items())
            yield ""
            yield (
                tr("Turn {turn} of {last}", turn=state.turn, last=state.ask("last_turn"))
                + f", {phase_heading(state)}"
            )
            yield tr("Score: {scores}", scores=", ".join(scores))
            yield from briefing.hand_lines(state, self._side("")) if is_greeted else ()
            self.session.narrator.has_been_placed()
        now = (*phase, state.window and state.decisions)
        if now != self.shown and (state.window or phase != self.shown[:3]):
            if window := state.course.window:
                notice = tr("{side} to decide.", side=side_name(state, state.side))
                yield f"{notice} {window.description}".rstrip()
            yield tr("Legal orders:")
            yield from self._orders("")
        self.shown = now

    def _obey(self, line: str) -> Iterable[str]:
        word, rest = [*line.split(None, 1), ""][:2]
        word = word.casefold()
        actions = self.state.game.actions
        if word not in actions:
            name = _OTHER_NAMES.get(word.removeprefix("/"), word.removeprefix("/"))
            if name in self.commands:
                return self.commands[name](rest)
            if word.replace(",", "") not in (*actions, "end", "pass"):
                near = near_miss(name, [*actions, "end", "pass", *self.commands])
                advice = (
                    tr('did you mean "{word}"?', word=near) if near else tr('"help" lists them')
                )
                cause = tr("there is no order or command {word}", word=quoted(word))
                raise MalformedOrder(f"{cause}; {advice}")
        self._give(line)
        return ()

    def _give(self, order: str) -> None:
        session, side = self.session, self.state.side
        session.check_own(order, side)
        before = session.match.copy()
        session.give(order)
        now = session.match.state
        if (
            now.has_same_dice(before.state)
            and now.side == side
            and tells_nothing(before.state, now)
        ):
            self.earlier.append(before)
        else:
            self.earlier.clear()

    def _help(self, _: str) -> Iterator[str]:
        state, actions = self.state, self.state.game.actions
        rows = {action.usage: action.declaration.description for action in state.offered}
        if not state.window:
            rows["end"] = tr("End the phase.")
        elif state.legal_actions().way_out:
            rows["pass"] = tr("Decline.")
        asks = {
            "/" * (entry.split()[0] in actions) + tr(entry): tr(text)
            for entry, text in HELP.items()
        }
        room = max(map(len, rows | asks))
        for heading, table in ((tr("Orders now"), rows), (tr("Commands"), asks)):
            yield heading
            for form, text in table.items():
                yield from wrapped(text.split() or ["-"], f"  {form:<{room}}  ", self.width, " ")

    def _orders(self, words: str) -> Iterable[str]:
        return order_lines(self.state, words.split(), self.width)

    def _board(self, where: str) -> Iterable[str]:
        state = self.state
        content, snapshot = state.game.content, state.snapshot()
        around, reach = list(snapshot.stacks()), 2
        if where.casefold() == "all":
            around = []
        elif where:
            hex = content.map.grid.find(where)
            if hex is None and (hex := state.piece(where).hex) is None:
                raise MelthoenError(tr("{piece} is not on the map", piece=where))
            around, reach = [hex], 4
        return [as_text(content, snapshot, width=self.width, around=around, reach=reach)]

    def _card(self, side: str) -> Iterable[str]:
        return [briefing.point_card(self.state, self._side(side))]

    def _side(self, name: str) -> str:
        sides = {id.casefold(): id for id in self.state.game.sides}
        if (wanted := (name or self.state.side or "").casefold()) not in sides:
            cause = tr("there is no side {word}", word=quoted(name))
            raise MelthoenError(f"{cause}; {suggested(name, sides)}")
        return sides[wanted]

    def _briefing(self, _: str) -> Iterable[str]:
        return [briefing.briefing(self.state.game)]

    def _moves(self, id: str) -> Iterable[str]:
        state = self.state
        piece = state.piece(_needed(id, "moves PIECE"))
        can_move = any(action.route_at is not None for action in state.offered)
        if can_move and piece.side == state.course.acting:
            return move_lines(state, id, state.moves_now(piece.index), self.width)
        return [tr("When its phase begins:"), *move_lines(state, id, state.moves(id), self.width)]

    def _odds(self, order: str) -> Iterable[str]:
        return odds_lines(self.state, self.state.odds(_needed(order, "odds ORDER")))

    def _eval(self, formula: str) -> Iterable[str]:
        return [value_text(self.state.evaluate(_needed(formula, "eval EXPRESSION")))]

    def _hint(self, bot: str) -> Iterable[str]:
        from melthoen.bots import DEFAULT

        name = bot.strip().casefold() or DEFAULT
        order, reason = self.session.match.choose_and_explain(name)
        advice = tr("The {bot} bot would give: {order}", bot=player_name(name), order=order)
        return [advice, *["  " + tr("Why: {reason}", reason=reason)] * bool(reason)]

    def _undo(self, _: str) -> Iterable[str]:
        if not self.earlier:
            raise MelthoenError(
                tr(
                    "only your orders of this phase since the last roll or chance to learn "
                    "something can be undone"
                )
                if self.state.game.hides
                else tr("only your orders of this phase since the last roll can be undone")
            )
        order = self.session.match.orders[-1]
        self.session.match = self.earlier.pop()
        return [tr("Taken back: {order}", order=order)]

    def _save(self, name: str) -> Iterable[str]:
        session = self.session
        if not name:
            return [tr("Saved in {file}.", file=shown(session.save()))]
        name, forced = re.subn(r"(^|\s)--force(\s|$)", "", name)
        path = os.path.expanduser(_needed(name.strip(), marked("save FILE --force")).strip("\"'"))
        outputs = copy(session.outputs)
        outputs.force = bool(forced)
        with session.interrupts.held():
            outputs.write(path, SAVE, session.dumps())
        session.save_to = session.save_to or path
        return [tr("Saved in {file}.", file=shown(path))]

    def _quit(self, _: str) -> Iterable[str]:
        self.left = True
        return ()

    def _offer_completions(self) -> None:
        """Tab finishes a word from the legal orders, and the arrows bring back earlier lines."""
        try:
            import readline
        except ImportError:
            return
        found: list[str] = []

        def complete(start: str, at: int) -> str | None:
            if not at:
                found[:] = self.completions(
                    readline.get_line_buffer()[: readline.get_begidx()], start
                )
            return f"{found[at]} " if at < len(found) else None

        readline.set_completer(complete)
        readline.set_completer_delims(" ")
        is_libedit = "libedit" in (readline.__doc__ or "")
        readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")

    def completions(self, before: str, start: str) -> list[str]:
        """The words that can follow those `before`, and that begin as typed."""
        words = before.casefold().split()
        known = [] if words else list(self.commands)
        words = words[1:] if words[:1] == ["odds"] else words
        for order in map(str, self.state.legal_actions()):
            if order.casefold().split()[: len(words)] == words:
                known += order.split()[len(words) :][:1]
        return sorted({word for word in known if word.casefold().startswith(start.casefold())})


def _needed(text: str, form: str) -> str:
    if not text:
        raise MelthoenError(tr("write {form}", form=tr(form)))
    return text
