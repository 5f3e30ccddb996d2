"""Playing one test's steps, and noting each way in which the game differs from them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from melthoen.core.api import (
    Excerpt,
    Game,
    IllegalAction,
    MalformedOrder,
    MelthoenError,
    PackError,
    Problem,
    Span,
    State,
    explanations,
    listing,
    nearest,
    quoted,
    refuse,
)
from melthoen.core.api.catalogue import value_text
from melthoen.core.language.context import Mode
from melthoen.core.packs.yaml_nodes import Node
from melthoen.core.runtime.slots import FACES
from melthoen.grammar.parser import parse
from melthoen.ruletests.loader import RuleTest, faces, lines, pairs
from melthoen.ruletests.matching import matches

ODDS_MARGIN = 0.005
_MOST_PHASES = 2_000
OF_THE_GAME: dict[str, Callable[[State], Any]] = {
    "winner": lambda state: state.winner,
    "winners": lambda state: state.winners,
    "finished": lambda state: state.finished,
    "window": lambda state: state.window,
    "deciding": lambda state: state.side,
}
"""What a test may ask beside the formulas of the rules language."""


@dataclass(frozen=True)
class Failure:
    problem: Problem
    expected: str | None = None
    actual: str | None = None


class Play:
    """Only a play in the mode "count" knows which rules fired."""

    def __init__(self, test: RuleTest, game: Game, seed: int, mode: Mode) -> None:
        self.test, self.game, self.seed, self.mode = test, game, seed, mode
        self.grid = game.content.map.grid
        self.failures: list[Failure] = []
        self.story: list[str] = []
        self.fired: dict[str, None] = {}
        """In the step at hand."""
        self.ever_fired: set[str] = set()
        self.said: list[str] = []

    def run(self) -> None:
        """Stops after the first step that fails. Raises `PackError` for a fault in the test."""
        for number, step in enumerate(self.test.steps):
            dice = step.get("dice")
            forced = [int(face) for face in faces(dice)] if dice else []
            if number:
                self.fired, self.said = {}, []
                self.state.force_dice(forced)
            else:
                self._start(forced, (dice or step).span)
            for key, node in step.entries.items():
                if do := getattr(self, f"_do_{key}", None):
                    do(node)
                if self.failures and key in ("orders", "until"):
                    return
            if dice and (left := list(self.state.world[FACES])):
                used = f"{len(forced) - len(left)} rolled, leaving {value_text(left)}"
                self._fail(dice.span, "some dice were not rolled", f"{len(forced)} rolled", used)
            if self.failures:
                return

    def _start(self, forced: list[int], span: Span) -> None:
        self.state = self._at(span, lambda: self.game.start_in(self.mode, self.seed, forced))
        self._note_events()

    def _at(self, span: Span, work: Callable[[], Any]) -> Any:
        """Give a place to an error that has none."""
        try:
            return work()
        except (PackError, IllegalAction):
            raise
        except MelthoenError as error:
            message, _, hint = str(error).partition("; ")
            refuse(span, message, hint)

    def _fail(self, span: Span, message: str, expected: str, actual: str) -> None:
        self.failures.append(Failure(Problem(span, message), expected, actual))

    def _note_fired(self, names: list[str]) -> None:
        self.fired |= dict.fromkeys(names)
        self.ever_fired.update(names)

    def _note_events(self) -> None:
        self._note_fired(self.state.rules_fired)
        for event in self.state.events:
            self.story.append(f"> {event.text}" if event.kind == "order" else event.text)
            self.said += [event.text] * (event.kind == "say")

    def _refusal(self, state: State, order: Node) -> IllegalAction | None:
        try:
            self._at(order.span, lambda: state.apply(order.text))
        except IllegalAction as error:
            return error
        finally:
            self._note_fired(state.rules_fired)
        return None

    def _tried(self, order: Node) -> IllegalAction | None:
        trial = self.state.copy()
        trial.force_dice(())
        return self._refusal(trial, order)

    def _was_refused(self, order: Node, error: IllegalAction) -> None:
        if isinstance(error, MalformedOrder):
            message, _, hint = str(error).partition("; ")
            refuse(order.span, message, hint)
        self._fail(order.span, "this order is refused", "allowed", _reason(error))

    def _do_orders(self, node: Node) -> None:
        for order in lines(node):
            if error := self._refusal(self.state, order):
                return self._was_refused(order, error)
            self._note_events()
        return None

    def _do_allowed(self, node: Node) -> None:
        for order in lines(node):
            if error := self._tried(order):
                self._was_refused(order, error)

    def _do_until(self, node: Node) -> None:
        state, phases = self.state, self.game.content.records["phases"]
        found = re.fullmatch(r"(?:turn +([0-9]{1,5})\b[ ,]*)?(\w*)", node.text.strip())
        turn, phase = (int(found[1] or 0), found[2]) if found else (0, node.text)
        if phase and phase != "end" and phase not in phases:
            hint = nearest(phase, phases) or 'write a phase\'s id, "turn 3" or "end"'
            refuse(node.span, f"there is no phase {quoted(phase)}", hint)
        for _ in range(_MOST_PHASES):
            if state.finished:
                break
            if error := self._refusal(state, node.but(value="end")):
                return self._fail(
                    node.span, "a phase could not be ended", "allowed", _reason(error)
                )
            self._note_events()
            passed = [event.data["phase"] for event in state.events if event.kind == "phase"]
            if state.turn >= turn and (not phase or phase in passed):
                return None
        if phase != "end" or not state.finished:
            now = "the game is over" if state.finished else f"turn {state.turn}"
            self._fail(node.span, "play never came to this", node.text, now)
        return None

    def _do_refused(self, node: Node) -> None:
        for given, why in pairs(node):
            for order in lines(given):
                self._refused(order, why.text.strip() if why else "")

    def _refused(self, order: Node, why: str) -> None:
        error = self._tried(order)
        named = any(why in found for found in self.game.rules.declarations.values())
        expected = f"refused by {why}" if named else f"refused: {why}" if why else "refused"
        if error is None:
            self._fail(order.span, "this order is allowed", expected, "allowed")
        elif not why and (isinstance(error, MalformedOrder) or self.state.finished):
            if isinstance(error, MalformedOrder):
                self._was_refused(order, error)
            self._fail(order.span, "no rule refuses this order", expected, _reason(error))
        elif not (
            re.search(rf"\(\w+ {re.escape(why)}, ", str(error))
            if named
            else why.casefold() in _reason(error).casefold()
        ):
            message = "this order is refused for another reason"
            self._fail(order.span, message, expected, _reason(error))

    def _evaluate(self, formula: Excerpt) -> Any:
        if of_the_game := OF_THE_GAME.get(formula.text.strip()):
            return of_the_game(self.state)
        if self.mode == "fast":
            return self.state.evaluate(formula)
        value, fired = explanations.fired_in_formula(self.state, formula)
        self._note_fired(fired)
        return value

    def _do_expect(self, node: Node) -> None:
        for given, wanted in pairs(node):
            for formula in lines(given):
                self._check_labels(formula)
                actual = self._evaluate(formula.excerpt())
                if wanted is None:
                    self._must_hold(formula, actual)
                elif not matches(actual, wanted, self.grid):
                    message = f"{formula.text} is not as expected"
                    self._fail(
                        formula.span, message, value_text(wanted.written()), value_text(actual)
                    )

    def _check_labels(self, formula: Node) -> None:
        """Without quotes, a label such as 0302 would be read as a number, and A1-B2 as a sum."""
        for found in re.finditer(r'"[^"]*"|\b(?:0\d+|[^\W\d]+\d+-[^\W\d]+\d+)\b', formula.text):
            if self.grid.find(label := found[0]) is not None:
                span = formula.excerpt().span(1, found.start() + 1, len(label))
                refuse(span, "in a formula, a hex needs quotes", f'write "{label}"')

    def _must_hold(self, formula: Node, actual: Any) -> None:
        if not isinstance(actual, bool):
            hint = f'say what it should be, as in "{formula.text.strip()}: {value_text(actual)}"'
            refuse(formula.span, "this is not something that is true or false", hint)
        if not actual:
            self._fail(formula.span, "this is not true", *self._both_sides(formula.excerpt()))

    def _both_sides(self, excerpt: Excerpt) -> tuple[str, str]:
        """What was expected and what there is, for the first part of a condition that fails."""

        def value(text: str) -> Any:
            return self.state.evaluate(" ".join(text.split()))

        node = parse(Excerpt(excerpt.source, " ".join(excerpt.text.split())), "lone_formula")[0]
        try:
            while node.kind == "and":
                node = next(part for part in node if not value(part.text))
            if node.kind not in ("is", "is_not", "compare", "in", "not_in"):
                return node.phrase, "no"
            left, right = node[0], node.parts[-1]
            actual = f"{left.phrase} is {value_text(value(left.text))}"
        except (MelthoenError, StopIteration):
            return node.phrase, "no"
        try:
            other = value_text(value(right.text))
        except MelthoenError:
            other = right.phrase
        same = other.replace(" ", "") == right.phrase.replace(" ", "")
        return node.phrase + ("" if same else f", which is {other}"), actual

    def _do_moves(self, node: Node) -> None:
        for piece, wanted in pairs(node):
            assert wanted
            self._moves(piece, wanted)

    def _moves(self, piece: Node, wanted: Node) -> None:
        index = self._at(piece.span, lambda: self.state.piece_index(piece.text))
        moves = self.state.moves(piece.text)
        if self.mode == "count":
            self._note_fired(explanations.fired_in_listing(self.state, index))
        if not wanted.is_mapping:
            labels = {self._label(item) for item in ([] if wanted.is_nothing else wanted.items)}
            if labels != moves.keys():
                message = f"{piece.text} can reach other hexes"
                self._fail(
                    piece.span, message, value_text(sorted(labels)), value_text(sorted(moves))
                )
            return
        for hex, cost in pairs(wanted):
            assert cost
            label, said = self._label(hex), cost.text.lower()
            if said in ("yes", "no", "never", "none"):
                if (label in moves) == (said == "yes"):
                    continue
                expected = "within reach" if said == "yes" else "out of reach"
            elif label in moves and matches(moves[label], cost, self.grid):
                continue
            else:
                expected = f"it costs {cost.text}"
            actual = f"it costs {moves[label]}" if label in moves else "out of reach"
            self._fail(hex.span, f"the move of {piece.text} to {label} differs", expected, actual)

    def _label(self, node: Node) -> str:
        hex = self.grid.find(node.text)
        if hex is None:
            refuse(node.span, f"there is no hex {quoted(node.text)}", self.grid.extent())
        return self.grid.label(hex)

    def _do_odds(self, node: Node) -> None:
        for order, losses in pairs(node):
            assert losses
            if error := self._tried(order):
                self._was_refused(order, error)
                continue
            expected = self.state.odds(order.text).expected_loss
            for piece, loss in pairs(losses):
                assert loss
                if piece.text not in expected:
                    message = f"there is no piece {quoted(piece.text)}"
                    refuse(piece.span, message, nearest(piece.text, expected))
                if not matches(actual := expected[piece.text], loss, self.grid, ODDS_MARGIN):
                    message = f"the expected loss of {piece.text} differs"
                    self._fail(piece.span, message, loss.text, value_text(actual))

    def _do_says(self, node: Node) -> None:
        for text in lines(node):
            if not any(text.text.casefold() in said.casefold() for said in self.said):
                actual = listing([f'"{said}"' for said in self.said] or ["nothing is said"])
                self._fail(text.span, "this is not said", f'"{text.text}"', actual)

    def _do_fired(self, node: Node, wanted: bool = True) -> None:
        rules = self.game.rules["rule"]
        for name in lines(node):
            if name.text not in rules and (
                wanted or ("rule", name.text) not in self.game.rules.removed
            ):
                refuse(
                    name.span, f"there is no rule {quoted(name.text)}", nearest(name.text, rules)
                )
            if (name.text in self.fired) != wanted:
                verbs = ("it fires", "it did not fire") if wanted else ("it does not", "it fired")
                self._fail(name.span, f"{name.text} {verbs[1].removeprefix('it ')}", *verbs)

    def _do_not_fired(self, node: Node) -> None:
        self._do_fired(node, wanted=False)


def _reason(error: IllegalAction) -> str:
    return "refused: " + str(error).split(" is refused: ", 1)[-1]
