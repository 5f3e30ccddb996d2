"""Questions that run the rules and change nothing: a formula, a piece's moves, why a rule holds."""

import unicodedata
from dataclasses import dataclass
from typing import Any

from melthoen.core.board.grid import Grid
from melthoen.core.diagnostics.errors import IllegalAction, MelthoenError
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.language.declarations import Clause
from melthoen.core.language.program import Program
from melthoen.core.packs.files import text_source
from melthoen.core.play.actions import LegalActions
from melthoen.core.play.listing import plain_blocks
from melthoen.core.play.odds import traced_runs
from melthoen.core.play.playthrough import Playthrough
from melthoen.core.runtime import slots
from melthoen.core.runtime.slots import FIRED, ID, SIDE, TRACE
from melthoen.core.types import plain_number
from melthoen.grammar.positions import Excerpt


def evaluate(play: Playthrough, formula: str | Excerpt, program: Program) -> Any:
    if isinstance(formula, str):
        source = text_source("formula", formula.strip())
        formula = Excerpt(source, unicodedata.normalize("NFC", source.text))
    compute, type = program.formula(formula, play.world[ID])
    with play.running(program):
        return play.game.wording.plain(play.world, compute(play.world), type)


def moves(play: Playthrough, piece: int) -> dict[str, int | float | str]:
    game = play.game
    turns, side = game.turns("fast"), play.world[SIDE][piece]
    now = play.world[slots.PHASE].index
    for phase in turns.phases[now:] + turns.phases[:now]:
        actions = [a for a in turns.in_phase[phase] if a.route_at is not None]
        trial = play.copy()
        world = trial.world
        with trial.running():
            for slot, value in ((slots.PHASE, phase), (slots.WINDOWS, ()), (slots.WINNERS, None)):
                turns.set(world, slot, value)
            if not actions or turns.ask["phase_side"](world) != side:
                continue
            just_begun = phase is play.world[slots.PHASE] and not (
                world[slots.ORDERS_GIVEN] or play.world[slots.WINNERS] is not None
            )
            if not just_begun:
                turns.open_phase(world)
            turns.set(world, slots.ACTING, side)
            verbs, blocks = plain_blocks(world, actions, (), piece)
        legal = LegalActions(verbs, blocks, list(map(len, blocks)), play.step.moment)
        if found := least_costs(legal, game.wording.grid):
            return found
    return {}


def least_costs(legal: LegalActions, grid: Grid) -> dict[str, int | float | str]:
    """The cheapest route that any of some orders takes to each hex, by its label."""
    found: dict[int, Any] = {}
    for route in (item for order in legal for choice, item in order.items() if choice.is_route):
        found[route[0]] = min(route[1], found.get(route[0], route[1]))
    return {grid.label(hex): plain_number(found[hex]) for hex in sorted(found)}


def fired(play: Playthrough) -> list[str]:
    """The rules that took effect in the last step of a state that counts or explains."""
    rules = play.game.rules["rule"]
    bits = play.world[FIRED] & (1 << len(rules)) - 1
    return [name for at, name in enumerate(rules) if bits >> at & 1]


def fired_in_listing(play: Playthrough, piece: int | None = None) -> list[str]:
    """The rules that take effect when the orders of one piece, or of all, are listed."""
    if play.world[slots.WINNERS] is not None:
        return []
    trial, turns = play.copy("count"), play.game.turns("count")
    trial.world[FIRED] = 0
    with trial.running(turns.program):
        plain_blocks(trial.world, *turns.offered(trial.world), piece)
    return fired(trial)


def fired_in_ending_phase(play: Playthrough) -> list[str]:
    """The rules that take effect when it is asked whether the phase may end."""
    if play.world[slots.WINNERS] is not None or play.world[slots.WINDOWS]:
        return []
    trial, turns = play.copy("count"), play.game.turns("count")
    trial.world[FIRED] = 0
    with trial.running(turns.program):
        turns.may_end(trial.world)
    return fired(trial)


@dataclass(frozen=True)
class Verdict:
    """What one line of a rule did during an order."""

    clause: Clause
    fired: bool
    tests: tuple[tuple[str, str, bool], ...]
    """Each part of its condition that was asked, whom it was asked about, and the answer."""


def why(play: Playthrough, order: str, rule: str) -> list[Verdict]:
    """Why each line of a rule takes effect or not, over the ways in which an order can turn out."""
    game = play.game
    if rule not in game.rules["rule"]:
        hint = nearest(rule, game.rules["rule"])
        raise MelthoenError(f"there is no rule {quoted(rule)}{'; ' * bool(hint)}{hint}")
    clauses = [clause for clause in game.rules.clauses if clause.rule.name == rule]
    tests: dict[Clause, dict[tuple[str, str, bool], None]] = {clause: {} for clause in clauses}
    done: set[Clause] = set()

    def take(trial: Playthrough) -> None:
        recorder, text = trial.world[TRACE], game.wording.text
        done.update(recorder.noted)
        for test, answers in recorder.verdicts.items():
            for values, answer in answers if test.clause in tests else ():
                pairs = zip(test.subjects, values, strict=True)
                about = [text(trial.world, v, s.type) for s, v in pairs if s.type.name != "bundle"]
                tests[test.clause][test.node.phrase, ", ".join(about), answer] = None

    traced = play.copy("trace")
    try:
        traced_runs(traced, order, take)
    except IllegalAction:
        if traced.world[TRACE] is None or not traced.world[TRACE].verdicts:
            raise
        take(traced)
    return [Verdict(clause, clause in done, tuple(tests[clause])) for clause in clauses]
