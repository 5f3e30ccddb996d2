"""Faults in a scenario that only running its rules can show."""

from collections.abc import Iterator, Mapping
from typing import Any

from melthoen.core.api import (
    NEVER,
    Content,
    Game,
    IllegalAction,
    Number,
    PackError,
    Piece,
    Problem,
    Record,
    Span,
    State,
    area_of,
    hexes_of,
    listing,
)
from melthoen.core.board.paths import Exits, distance_field
from melthoen.core.play.refusals import Obstacles
from melthoen.core.runtime.routes import Routes
from melthoen.core.runtime.slots import HEX, HEXSIDES, ID, PIECES_AT, SIDE, STATUS
from melthoen.modding.scenario_records import own_records

_IDLE_ORDERS = 200


def start_problems(game: Game) -> list[Problem]:
    """Pieces that stand where they could not, aims out of reach, and a first turn that fails."""
    found: list[Problem] = []
    try:
        state = game.start()
        found += _misplaced(state)
        if state.finished:
            found.append(_over_at_once(state))
        else:
            found += _out_of_reach(state)
            _idle(state)
    except PackError as error:
        found += error.problems
    return found


def _over_at_once(state: State) -> Problem:
    content = state.game.content
    sides = content.records["sides"].values()
    out = [side for side in sides if state.ask("has_lost", side.index)]
    won = [side for side in sides if state.ask("has_won", side.index)]
    span = next(pack.span for pack in reversed(content.packs) if pack.is_scenario)
    message, hint = "the game is over before the first order", "no phase lets a side act"
    if blamed := won or out:
        span, value = blamed[0].span, "has_won" if won else "has_lost"
        hint = f'"{blamed[0].id}" has {"won" if won else "lost"}; see: melthoen show {value}'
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


def _emptied(state: State) -> State:
    """A copy with no piece on the map."""
    trial, store = state.copy(), state.game.store
    for hex in state.game.content.map.grid.hexes:
        for unit in trial.world[PIECES_AT][hex]:
            store.take_off(trial.world, unit, store.waiting)
    return trial


def _at_span(content: Content, piece: Piece) -> Span:
    assert content.tree
    side = list(content.records["sides"])[piece.side]
    at = content.tree.part("sides").part(side).part("units").part(piece.id).get("at")
    return at.span if at else piece.span


def _misplaced(state: State) -> Iterator[Problem]:
    """Sets the pieces down one by one, asking of each what a move into its hex would ask."""
    game, content = state.game, state.game.content
    store, grid = game.store, content.map.grid
    trial = _emptied(state)
    world = trial.world
    world[HEXSIDES] = {}  # a hex may be walled in on purpose
    store.index(world)
    for unit, piece in enumerate(content.pieces):
        if (hex := piece.at) is None or state.world[STATUS][unit] is store.waiting:
            continue
        world[HEX][unit] = hex
        name, label, span = (
            game.wording.piece(world, unit),
            grid.label(hex),
            _at_span(content, piece),
        )
        others = [world[ID][other] for other in world[PIECES_AT][hex]]
        origins = grid.neighbours[hex]
        if others and trial.ask("barred", unit) >> hex & 1:
            message = f"{name} cannot start in {label} together with {listing(others)}"
            yield Problem(span, message, "give it another hex")
        elif others and not trial.ask("has_room", unit, hex):
            message = f"{label} is overstacked: there is no room for {name} with {listing(others)}"
            yield Problem(span, message, _blamed(trial, unit, "has_room", False, hex))
        elif (
            origins
            and all(trial.ask("step_cost", unit, origin, hex) == NEVER for origin in origins)
            and _can_step_somewhere(trial, unit)
        ):
            message = f"{name} starts in {label}, which is impassable to it"
            yield Problem(span, message, _blamed(trial, unit, "step_cost", NEVER, origins[0], hex))
        elif not others and trial.ask("barred", unit) >> hex & 1:
            message = f"{name} starts in {label}, which it could not enter"
            yield Problem(span, message, "see: melthoen show barred", "warning")
        store.place(world, unit, hex)


def _can_step_somewhere(state: State, unit: int) -> bool:
    return any(cost < NEVER for row in _exits(state, unit) for cost in row.values())


def _exits(state: State, unit: int) -> Any:
    with state.running():
        return state.game.program.pathfinder.prices.cost_map(state.world, unit).exits.whole()


def _blamed(state: State, unit: int, value: str, cause: Any, *arguments: int) -> str:
    game = state.game
    routes: Any = Routes(None, 0, [unit, 0], unit, 0)  # type: ignore[arg-type]
    obstacles = Obstacles(game.wording, game.turns("trace").program, state.world, routes)
    working = obstacles._ask(value, *arguments)
    return obstacles._blame("give it another hex", working, lambda amount: amount == cause)


def _places(content: Content) -> Iterator[tuple[Record, Span, int, int | None]]:
    """Each area that one of the scenario's own records names, and the side that it is for."""
    assert content.tree
    for record in own_records(content):
        fields = content.kinds[record.section].fields
        node = content.tree.part(record.section).part(record.id)
        side = next((record[name] for name, f in fields.items() if f.type.name == "side"), None)
        for name, field in fields.items():
            if field.type.name in ("area", "hex") and record[name] is not None:
                area = record[name] if field.type.name == "area" else 1 << record[name]
                yield record, node.part(name).span, area, side
        for layer in content.map.layers.values():
            if area := area_of(hex for hex, value in layer.items() if value is record):
                yield record, record.span, area, side


def _patches(content: Content, area: int) -> Iterator[tuple[int, ...]]:
    """The parts of an area that do not touch each other."""
    import networkx

    from melthoen.core.board.paths import graph_of

    parts = networkx.connected_components(graph_of(content.map.grid).subgraph(hexes_of(area)))
    yield from sorted(tuple(sorted(part)) for part in parts)


def _out_of_reach(state: State) -> Iterator[Problem]:
    content = state.game.content
    places = list(_places(content))
    soonest = _soonest(state) if places else []
    last, label = state.ask("last_turn"), content.map.grid.label
    for record, span, area, side in places:
        fields = soonest if side is None else [soonest[side]]
        who = "no piece" if side is None else f'no piece of "{state.game.sides[side]}"'
        what = f'the {content.kinds[record.section].singular} "{record.id}"'
        cut_off: list[int] = []
        late = []
        for patch in _patches(content, area):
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
            needed = -(-max(turns for turns, _ in late) // 1)
            hint = f"unopposed, that takes about {needed:.0f} turns; start nearer, or add turns"
            yield Problem(span, message, hint, "warning")


def _soonest(state: State) -> list[dict[int, Number]]:
    """For each side, the fewest turns in which it could come to each hex of an empty map."""
    game, grid = state.game, state.game.content.map.grid
    empty = _emptied(state)
    groups: dict[tuple[int, Record], tuple[int, list[int]]] = {}
    for unit, piece in enumerate(game.content.pieces):
        starts = groups.setdefault((state.world[SIDE][unit], piece.type.base), (unit, []))[1]
        starts += grid.hexes if _is_placed_freely(state, piece) else _entries(game.content, piece)
    soonest: list[dict[int, Number]] = [{} for _ in game.sides]
    for (side, _), (unit, starts) in groups.items():
        alone = empty.copy()
        game.store.place(alone.world, unit, starts[0])
        exits, barred = _exits(alone, unit), alone.ask("barred", unit)
        pace = _pace(state, unit, starts, exits)

        def entries(hex: int, exits: Any = exits, barred: int = barred) -> Exits:
            around = () if barred >> hex & 1 else grid.neighbours[hex]
            return {origin: exits[origin].get(hex, NEVER) for origin in around}

        for hex, cost in distance_field(grid, starts, entries).items():
            turns = cost / pace
            soonest[side][hex] = min(turns, soonest[side].get(hex, NEVER))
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


def _pace(state: State, unit: int, starts: list[int], exits: Mapping[int, Exits]) -> Number:
    """The most that a piece can spend in a turn. With no way to tell, it has all the time."""
    alone = _emptied(state)
    state.game.store.place(alone.world, unit, starts[0])
    costs = [
        cost for cost in alone.moves(state.world[ID][unit]).values() if not isinstance(cost, str)
    ]
    if not costs:
        return NEVER
    steps = (cost for hex in state.game.content.map.grid.hexes for cost in exits[hex].values())
    return max(*costs, *(cost for cost in steps if cost < NEVER))
