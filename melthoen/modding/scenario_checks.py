"""Faults in a scenario that only running its rules can show."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from melthoen.core.api import (
    NEVER,
    Content,
    Game,
    IllegalAction,
    MelthoenError,
    Number,
    PackError,
    Piece,
    Problem,
    Record,
    Span,
    State,
    area_of,
    command_line,
    hexes_of,
    listing,
)
from melthoen.core.api.catalogue import scenario_records, written_at
from melthoen.core.api.movement import costs_from, patches, step_costs, with_rule
from melthoen.core.api.supposing import Supposition

_IDLE_ORDERS = 200


def start_problems(game: Game, arguments: Sequence[str] = ()) -> list[Problem]:
    """Pieces that stand where they could not, aims out of reach, and a first turn that fails.

    `arguments` are those with which a command loads the game.
    """
    try:
        return _problems(_started(game), arguments, with_aims=True)
    except PackError as error:
        return list(error.problems)


def start_errors(game: Game) -> list[Problem]:
    """Only those that `check` would refuse, which are quick to find.

    It raises nothing for a game that cannot start: whoever starts it will be told.
    """
    try:
        found = _problems(_started(game), (), with_aims=False)
    except MelthoenError:
        return []
    return [problem for problem in found if problem.severity == "error"]


def _started(game: Game) -> State:
    """As by `game.start()`, but no plugin is told of it."""
    scene = Supposition.as_written(game)
    scene.state.reseed(0)
    scene.begin()
    return scene.state


def _see(value: str, arguments: Sequence[str]) -> str:
    return f"see: melthoen show {value} {command_line(*arguments) or 'SCENARIO'}"


def _problems(state: State, arguments: Sequence[str], *, with_aims: bool) -> list[Problem]:
    found: list[Problem] = []
    try:
        found += _misplaced(state, arguments)
        if state.finished:
            found.append(_over_at_once(state, arguments))
        else:
            found += _out_of_reach(state) if with_aims else ()
            _idle(state)
    except PackError as error:
        found += error.problems
    return found


def _over_at_once(state: State, arguments: Sequence[str]) -> Problem:
    content = state.game.content
    sides = content.records["sides"].values()
    out = [side for side in sides if state.ask("has_lost", side.index)]
    won = [side for side in sides if state.ask("has_won", side.index)]
    span = next(pack.span for pack in reversed(content.packs) if pack.is_scenario)
    message, hint = "the game is over before the first order", "no phase lets a side act"
    if blamed := won or out:
        span, value = blamed[0].span, "has_won" if won else "has_lost"
        hint = f'"{blamed[0].id}" has {"won" if won else "lost"}; {_see(value, arguments)}'
    return Problem(span, message, hint, "warning")


def _idle(state: State) -> None:
    last = max(state.turn, 1)
    for _ in range(_IDLE_ORDERS):
        if state.finished or state.turn > last:
            return
        try:
            state.apply("end")
        except IllegalAction:
            state.apply(state.legal_actions()[0])


def _emptied(state: State) -> Supposition:
    """A copy with no piece on the map."""
    empty = Supposition(state)
    for piece in state.snapshot().pieces:
        if piece.hex is not None:
            empty.take_off(piece.index)
    return empty


def _misplaced(state: State, arguments: Sequence[str]) -> Iterator[Problem]:
    """Sets the pieces down one by one, asking of each what a move into its hex would ask."""
    content, scene = state.game.content, _emptied(state)
    scene.clear_hexsides()  # a hex may be walled in on purpose
    stacks: dict[int, list[str]] = {}
    for unit, piece in enumerate(content.pieces):
        if (hex := piece.at) is None or state.piece(unit).status == "waiting":
            continue
        written = written_at(content, "sides", state.game.sides[piece.side], "units", piece.id)
        span = at.span if (at := written.get("at")) else piece.span
        scene.put(unit, hex)
        scene.take_off(unit)  # the rules now take this for its hex, but it is not in its own way
        others = stacks.setdefault(hex, [])
        if problem := _cannot_stand(scene.state, unit, hex, others, span, arguments):
            yield problem
        scene.put(unit, hex)
        stacks[hex].append(piece.id)


def _cannot_stand(
    state: State, unit: int, hex: int, others: list[str], span: Span, arguments: Sequence[str]
) -> Problem | None:
    grid, hint = state.game.content.map.grid, "give it another hex"
    name, label, origins = state.words.piece(unit), grid.label(hex), grid.neighbours[hex]
    if others and state.ask("barred", unit) >> hex & 1:
        message = f"{name} cannot start in {label} together with {listing(others)}"
        return Problem(span, message, hint)
    if others and not state.ask("has_room", unit, hex):
        message = f"{label} is overstacked: there is no room for {name} with {listing(others)}"
        return Problem(span, message, with_rule(hint, state, "has_room", unit, hex))
    is_shut = origins and all(state.ask("step_cost", unit, at, hex) == NEVER for at in origins)
    if is_shut and step_costs(state, unit):
        message = f"{name} starts in {label}, which is impassable to it"
        return Problem(span, message, with_rule(hint, state, "step_cost", unit, origins[0], hex))
    if not others and state.ask("barred", unit) >> hex & 1:
        message = f"{name} starts in {label}, which it could not enter"
        return Problem(span, message, _see("barred", arguments), "warning")
    return None


class _Aim(NamedTuple):
    """An area that one of the scenario's own records names, and the side that it is for."""

    record: Record
    span: Span
    area: int
    side: int | None


def _aims(content: Content) -> Iterator[_Aim]:
    for record in scenario_records(content):
        fields = content.kinds[record.section].fields
        node = written_at(content, record.section, record.id)
        side = next((record[name] for name, f in fields.items() if f.type.name == "side"), None)
        for name, field in fields.items():
            if field.type.name in ("area", "hex") and record[name] is not None:
                area = record[name] if field.type.name == "area" else 1 << record[name]
                yield _Aim(record, node.part(name).span, area, side)
        for layer in content.map.layers.values():
            if area := area_of(hex for hex, value in layer.items() if value is record):
                yield _Aim(record, record.span, area, side)


def _out_of_reach(state: State) -> Iterator[Problem]:
    content = state.game.content
    aims = list(_aims(content))
    soonest = _soonest(state) if aims else []
    last, label = state.ask("last_turn"), content.map.grid.label
    for record, span, area, side in aims:
        fields = soonest if side is None else [soonest[side]]
        who = "no piece" if side is None else f'no piece of "{state.game.sides[side]}"'
        what = f'the {content.kinds[record.section].singular} "{record.id}"'
        cut_off: list[int] = []
        late = []
        for patch in patches(content.map.grid, area):
            turns = min(field.get(hex, NEVER) for field in fields for hex in patch)
            if turns == NEVER:
                cut_off += patch
            elif turns > last:
                late.append((turns, patch))
        if cut_off:
            message = f"{who} can ever reach {listing(map(label, cut_off))}, which {what} names"
            yield Problem(span, message, "open a way there, or name another place", "warning")
        if late:
            hexes = listing([label(hex) for _, patch in late for hex in patch])
            message = f"{who} can reach {hexes} by turn {last}, and {what} names it"
            needed = math.ceil(max(turns for turns, _ in late))
            hint = f"unopposed, that takes about {needed} turns; start nearer, or add turns"
            yield Problem(span, message, hint, "warning")


def _soonest(state: State) -> list[dict[int, Number]]:
    """For each side, the fewest turns in which it could come to each hex of an empty map."""
    game, grid = state.game, state.game.content.map.grid
    groups: dict[tuple[int, Record], tuple[int, list[int]]] = {}
    for unit, piece in enumerate(game.content.pieces):
        starts = groups.setdefault((state.piece(unit).side, piece.type.base), (unit, []))[1]
        starts += grid.hexes if _is_placed_freely(state, piece) else _entries(game.content, piece)
    soonest: list[dict[int, Number]] = [{} for _ in game.sides]
    empty = _emptied(state).state
    for (side, _), (unit, starts) in groups.items():
        alone = Supposition(empty)
        alone.put(unit, starts[0])
        pace = _pace(alone.state, unit)
        for hex, cost in costs_from(alone.state, unit, starts).items():
            soonest[side][hex] = min(cost / pace, soonest[side].get(hex, NEVER))
    return soonest


def _is_placed_freely(state: State, piece: Piece) -> bool:
    """In a game with a phase before turn 1, a waiting piece might be put anywhere."""
    return piece.at is None and state.turn == 0


def _entries(content: Content, piece: Piece) -> tuple[int, ...]:
    """Where a piece starts or, if it waits, any hex that it names or else the map's edge."""
    if piece.at is not None:
        return (piece.at,)
    grid, fields = content.map.grid, content.kinds["units"].fields
    named = [piece.type[name] for name, field in fields.items() if field.type.name == "hex"]
    edge = sum(1 << hex for hex in grid.hexes if len(grid.neighbours[hex]) < 6)
    return tuple(hex for hex in named if hex is not None) or hexes_of(edge)


def _pace(state: State, unit: int) -> Number:
    """The most that a piece can spend in a turn. With no way to tell, it has all the time."""
    moves = state.moves(state.piece_ids[unit])
    costs = [cost for cost in moves.values() if not isinstance(cost, str)]
    return max([*costs, *step_costs(state, unit)]) if costs else NEVER
