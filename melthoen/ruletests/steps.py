"""Playing one test's steps, and noting each way in which the game differs from them."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn

from melthoen.core.api import (
    Breach,
    Change,
    Excerpt,
    Game,
    IllegalAction,
    MalformedOrder,
    MelthoenError,
    PackError,
    Problem,
    Span,
    State,
    Watch,
    explanations,
    listing,
    nearest,
    quoted,
    refuse,
)
from melthoen.core.api.catalogue import value_text
from melthoen.core.api.files import Node
from melthoen.core.api.formulas import condition_of
from melthoen.ruletests.last_changes import last_changes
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
    changes: tuple[str, ...] = ()
    """What last changed the things that a formula names, each with its rule and line."""

    def as_json(self) -> dict[str, Any]:
        found = {"expected": self.expected, "actual": self.actual, "changed": list(self.changes)}
        return self.problem.as_json() | found


class StepPlayer:
    """Only one that `investigates` knows which rules fired and what they changed."""

    def __init__(self, test: RuleTest, game: Game, seed: int, *, investigates: bool) -> None:
        self.test, self.game, self.seed, self.investigates = test, game, seed, investigates
        self.grid = game.content.map.grid
        self.failures: list[Failure] = []
        self.story: list[str] = []
        self.changes: list[Change] = []
        self.fired: dict[str, None] = {}
        """In the step at hand."""
        self.said: list[str] = []
        self.breaches: list[Breach] = []
        """Of every step, less those that the test has spoken of."""
        self._broken: list[Breach] = []
        """In the step at hand."""

    def run(self) -> None:
        """Stops after the first step that fails. Raises `PackError` for a fault in the test."""
        unrolled: list[tuple[Node, int]] = []
        for number, step in enumerate(self.test.steps):
            dice = step.get("dice")
            unrolled[:0] = [(dice, self._face(face, dice)) for face in faces(dice)] if dice else []
            forced = [face for _, face in unrolled]
            if number:
                self.fired, self.said, self._broken = {}, [], []
                self.state.force_dice(forced)
            else:
                self._start(forced, (dice or step).span)
            for key, node in step.entries.items():
                if do := getattr(self, f"_do_{key}", None):
                    do(node)
                if self.failures and key in ("orders", "until"):
                    return
            del unrolled[: len(unrolled) - len(self.state.course.forced_faces)]
            is_due = unrolled and unrolled[0][0] is dice and not self._passes_dice_on(step)
            if is_due or (unrolled and number == len(self.test.steps) - 1):
                self._fail_for_dice(unrolled)
            if self.failures:
                return

    def _face(self, text: str, dice: Node) -> int:
        """A symbol stands for the first face that shows it."""
        if text.isdigit():
            return int(text)
        places: dict[str, set[int]] = {}
        for die in self.game.content.faces.values():
            pairs = zip(die.bands.values, die.bands.starts, strict=True)
            for id, at in {getattr(face, "id", ""): at for face, at in reversed([*pairs])}.items():
                places.setdefault(id, set()).add(int(at))
        places.pop("", None)
        if text not in places:
            message = f"each die face must be a whole number or a symbol, not {quoted(text)}"
            refuse(dice.span, message, nearest(text, places))
        if len(places[text]) > 1:
            message = f"{quoted(text)} is not the same face on every die"
            refuse(dice.span, message, "give the number of the face, counting from 1")
        return min(places[text])

    def _passes_dice_on(self, step: Node) -> bool:
        """A step must roll its own dice, unless it plays nothing or is the top of the test."""
        return step.key == self.test.span or not (step.get("orders") or step.get("until"))

    def _fail_for_dice(self, unrolled: list[tuple[Node, int]]) -> None:
        dice = unrolled[0][0]
        given, left = len(faces(dice)), [face for node, face in unrolled if node is dice]
        used = f"{given - len(left)} rolled, leaving {value_text(left)}"
        self._fail(dice.span, "some dice were not rolled", f"{given} rolled", used)

    def _start(self, forced: list[int], span: Span) -> None:
        watch = Watch.RULES | Watch.CHANGES | Watch.LAWS if self.investigates else Watch.LAWS
        with _placed(span):
            self.state = self.game.start_watched(watch, self.seed, forced)
        self._note_events()

    def _fail(self, span: Span, message: str, expected: str, actual: str, *changes: str) -> None:
        self.failures.append(Failure(Problem(span, message), expected, actual, changes))

    def _note_fired(self, names: list[str]) -> None:
        self.fired |= dict.fromkeys(names)

    def _note_events(self) -> None:
        self._note_fired(self.state.rules_fired)
        self.changes += self.state.changes if self.investigates else []
        self._broken += self.state.breaches
        self.breaches += self.state.breaches
        for event in self.state.events:
            self.story.append(f"> {event.text}" if event.kind == "order" else event.text)
            self.said += [event.text] * (event.kind == "say")

    def _refusal(self, state: State, order: Node) -> IllegalAction | None:
        try:
            with _placed(order.span):
                state.apply(order.text)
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
            _refuse_at(order.span, error)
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
            re.search(rf"(\(|, set by )\w+ {re.escape(why)}, ", str(error))
            if named
            else why.casefold() in _reason(error).casefold()
        ):
            message = "this order is refused for another reason"
            self._fail(order.span, message, expected, _reason(error))

    def _evaluate(self, formula: Excerpt) -> Any:
        if of_the_game := OF_THE_GAME.get(formula.text.strip()):
            return of_the_game(self.state)
        if not self.investigates:
            return self.state.evaluate(formula)
        value, fired = explanations.fired_in_formula(self.state, formula)
        self._note_fired(fired)
        return value

    def _do_expect(self, node: Node) -> None:
        for given, wanted in pairs(node):
            for formula in lines(given):
                self._expect(formula, wanted)

    def _expect(self, formula: Node, wanted: Node | None) -> None:
        self._check_labels(formula)
        value = self._evaluate(formula.excerpt())
        if wanted is None and not isinstance(value, bool):
            hint = f'say what it should be, as in "{formula.text.strip()}: {value_text(value)}"'
            refuse(formula.span, "this is not something that is true or false", hint)
        if value if wanted is None else matches(value, wanted, self.grid):
            return
        if wanted is None:
            message = "this is not true"
            expected, actual = self._both_sides(formula.excerpt())
        else:
            message = f"{formula.text} is not as expected"
            expected, actual = value_text(wanted.written()), value_text(value)
        changes = last_changes(formula.text, self.changes, self.state)
        self._fail(formula.span, message, expected, actual, *changes)

    def _check_labels(self, formula: Node) -> None:
        """Without quotes, a label such as 0302 would be read as a number, and A1-B2 as a sum."""
        for found in re.finditer(r'"[^"]*"|\b(?:0\d+|[^\W\d]+\d+-[^\W\d]+\d+)\b', formula.text):
            if self.grid.find(label := found[0]) is not None:
                span = formula.excerpt().span(1, found.start() + 1, len(label))
                refuse(span, "in a formula, a hex needs quotes", f'write "{label}"')

    def _both_sides(self, excerpt: Excerpt) -> tuple[str, str]:
        """What was expected and what there is, for the first part of a condition that fails."""
        condition, value = condition_of(excerpt), self.state.evaluate
        try:
            while condition.all_of:
                condition = next(part for part in condition.all_of if not value(part.text))
            if not condition.compared:
                return condition.text, "no"
            left, right = condition.compared
            actual = f"{left} is {value_text(value(left))}"
        except (MelthoenError, StopIteration):
            return condition.text, "no"
        try:
            other = value_text(value(right))
        except MelthoenError:
            other = right
        same = other.replace(" ", "") == right.replace(" ", "")
        return condition.text + ("" if same else f", which is {other}"), actual

    def _do_moves(self, node: Node) -> None:
        for piece, wanted in pairs(node):
            assert wanted
            self._moves(piece, wanted)

    def _moves(self, piece: Node, wanted: Node) -> None:
        with _placed(piece.span):
            index = self.state.piece(piece.text).index
        moves = self.state.moves(piece.text)
        if self.investigates:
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
        hexes = self.state.game.content.map.hexes_called(node.text)
        if len(hexes) != 1:
            refuse(node.span, f"there is no hex {quoted(node.text)}", self.grid.extent())
        return self.grid.label(hexes[0])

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

    def _breaches_of(self, name: Node) -> list[Breach]:
        """In this step. The test has now spoken of them, so they need no warning."""
        laws, removed = self.game.rules["law"], self.game.rules.removed
        if name.text not in (*laws, "all") and ("law", name.text) not in removed:
            refuse(name.span, f"there is no law {quoted(name.text)}", nearest(name.text, laws))
        found = [breach for breach in self._broken if name.text in (breach.law.name, "all")]
        self.breaches = [breach for breach in self.breaches if breach not in found]
        return found

    def _do_laws_broken(self, node: Node) -> None:
        for name in lines(node):
            if name.text == "all":
                refuse(
                    name.span, "this needs the name of a law", nearest("", self.game.rules["law"])
                )
            if not self._breaches_of(name):
                self._fail(name.span, f"{name.text} was not broken", "it is broken", "it held")

    def _do_laws_kept(self, node: Node) -> None:
        for name in lines(node):
            unexpected = self.breaches
            found = self._breaches_of(name)
            if name.text == "all":
                found = [breach for breach in found if breach in unexpected]
            for breach in found[:1]:
                actual = f"{breach.problem.message} ({breach.place})"
                self._fail(name.span, f"{breach.law.name} was broken", "it holds", actual)


@contextmanager
def _placed(span: Span) -> Iterator[None]:
    """Give a place to an error that has none."""
    try:
        yield
    except (PackError, IllegalAction):
        raise
    except MelthoenError as error:
        _refuse_at(span, error)


def _refuse_at(span: Span, error: MelthoenError) -> NoReturn:
    message, _, hint = str(error).partition("; ")
    refuse(span, message, hint)


def _reason(error: IllegalAction) -> str:
    return "refused: " + str(error).split(" is refused: ", 1)[-1]
