"""Questions about a position: where everything is, where a piece can go, which rules fired."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from melthoen.core.diagnostics.errors import IllegalAction, MelthoenError
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.language.declarations import Clause
from melthoen.core.language.typenames import ROUTE
from melthoen.core.play.listing import plain_blocks
from melthoen.core.runtime import slots
from melthoen.core.runtime.operations import whole
from melthoen.core.runtime.slots import FIRED, HEX, ID, SIDE, STATUS, TRACE, TYPE
from melthoen.core.types import plain_number

if TYPE_CHECKING:
    from melthoen.core.play.state import State


def strength_of(state: "State", piece: int) -> Any:
    """The variable that the packs report as strength, or else 1 for a piece that stands."""
    if state.world[STATUS][piece].id == "eliminated":
        return 0
    name = state.game.content.report.get("strength", "")
    variable = state.game.store.layout.variables["unit"].get(name)
    if variable is None:
        return 1
    value = state.world[variable.slot][piece] or 0
    return whole(value) if isinstance(value, float) else value


def position(state: "State") -> dict[str, Any]:
    game, world = state.game, state.world
    wording, layout = game.wording, game.store.layout

    def values(owner: str, key: int | None) -> dict[str, Any]:
        read = game.store.read
        return {
            v.name: wording.plain(world, read(world, v.slot, key), v.type) for v in layout.of(owner)
        }

    units = {}
    for piece, id in enumerate(world[ID]):
        variables, status = values("unit", piece), world[STATUS][piece].id
        units[id] = {
            "side": game.sides[world[SIDE][piece]],
            "type": world[TYPE][piece].id,
            "status": status,
            "at": wording.grid.label(world[HEX][piece]) if status == "present" else None,
            "strength": plain_number(strength_of(state, piece)),
            "state": variables.get(game.content.report.get("state", "")),
            "variables": variables,
        }
    data = state.to_json()
    return {
        "turn": state.turn,
        "phase": state.phase,
        "side": state.side,
        "window": state.window,
        "finished": state.finished,
        "winner": state.winner,
        "winners": state.winners,
        "scores": state.scores,
        "units": units,
        "variables": values("game", None),
        "sides": {id: values("side", side) for side, id in enumerate(game.sides)},
        "hexes": data["hexes"],
        "decisions": state.decisions,
        "hash": state.hash,
    }


def moves(state: "State", piece: int) -> dict[str, int | float | str]:
    game = state.game
    turns, side = game.turns("fast"), state.world[SIDE][piece]
    now = state.world[slots.PHASE].index
    found: dict[int, Any] = {}
    for phase in turns.phases[now:] + turns.phases[:now]:
        actions = [a for a in turns.in_phase[phase] if any(c.type == ROUTE for c in a.choices)]
        trial = state.in_mode("fast")
        world = trial.world
        with trial.running():
            for slot, value in ((slots.PHASE, phase), (slots.WINDOWS, ()), (slots.WINNERS, None)):
                turns.set(world, slot, value)
            if not actions or turns.ask["phase_side"](world) != side:
                continue
            just_begun = phase is state.world[slots.PHASE] and not (
                world[slots.ORDERS_GIVEN] or state.finished
            )
            if not just_begun:
                turns.open_phase(world)
            turns.set(world, slots.ACTING, side)
            for verb, block in zip(*plain_blocks(world, actions, (), piece), strict=True):
                at = [choice.type for choice in verb.choices].index(ROUTE)  # type: ignore[union-attr]
                for route in filter(None, (arguments[at] for arguments in block)):
                    found[route[0]] = min(route[1], found.get(route[0], route[1]))
        if found:
            break
    return {game.wording.grid.label(hex): plain_number(found[hex]) for hex in sorted(found)}


def fired(state: "State") -> list[str]:
    """The rules that took effect in the last step of a state that counts or explains."""
    bits = state.world[FIRED]
    return [name for at, name in enumerate(state.game.rules["rule"]) if bits >> at & 1]


def fired_in_listing(state: "State", piece: int | None = None) -> list[str]:
    """The rules that take effect when the orders of one piece, or of all, are listed."""
    if state.finished:
        return []
    trial, turns = state.in_mode("count"), state.game.turns("count")
    trial.world[FIRED] = 0
    with trial.running(turns.program):
        plain_blocks(trial.world, *turns.offered(trial.world), piece)
    return fired(trial)


@dataclass(frozen=True)
class Verdict:
    """What one line of a rule did during an order."""

    clause: Clause
    fired: bool
    tests: tuple[tuple[str, str, bool], ...]
    """Each part of its condition that was asked, whom it was asked about, and the answer."""


def why(state: "State", order: str, rule: str) -> list[Verdict]:
    """Why each line of a rule takes effect or not, over the ways in which an order can turn out."""
    from melthoen.core.play.odds import traced_runs

    game = state.game
    if rule not in game.rules["rule"]:
        hint = nearest(rule, game.rules["rule"])
        raise MelthoenError(f"there is no rule {quoted(rule)}{'; ' * bool(hint)}{hint}")
    clauses = [clause for clause in game.rules.clauses if clause.rule.name == rule]
    tests: dict[Clause, dict[tuple[str, str, bool], None]] = {clause: {} for clause in clauses}
    done: set[Clause] = set()

    def take(trial: "State") -> None:
        recorder, text = trial.world[TRACE], game.wording.text
        done.update(recorder.noted)
        for test, answers in recorder.verdicts.items():
            for values, answer in answers if test.clause in tests else ():
                pairs = zip(test.subjects, values, strict=True)
                about = [text(trial.world, v, s.type) for s, v in pairs if s.type.name != "bundle"]
                tests[test.clause][test.node.phrase, ", ".join(about), answer] = None

    traced = state.in_mode("trace")
    try:
        traced_runs(traced, order, take)
    except IllegalAction:
        if traced.world[TRACE] is None or not traced.world[TRACE].verdicts:
            raise
        take(traced)
    return [Verdict(clause, clause in done, tuple(tests[clause])) for clause in clauses]
