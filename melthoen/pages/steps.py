"""One order and all that followed it: its story with the dice, and its marks on the map."""

from collections.abc import Iterator
from typing import Any

from melthoen.core.api import Account, Action, Event, Game, Position, State, plain_number
from melthoen.core.runtime.slots import HEX, JOURNAL, LOG
from melthoen.pages.descriptions import heading
from melthoen.pictures.looks import spoken
from melthoen.saves import Match


def replayed_steps(
    match: Match, first: int = 0
) -> Iterator[tuple[State, Position, dict[str, Any]]]:
    """Play a game again, giving each position from an order on with the step that led to it.

    Explaining is slow, so an order is explained only once it is known to roll dice. Where the
    rules or the position change between orders, all are.
    """
    earlier, before = None, None
    rearranged = {change.after for change in match.changes if change.position}
    for again in match.retrace(explain=bool(match.changes)):
        state = again.state
        if state.decisions >= first:
            if earlier and any(event.kind == "roll" for event in state.events):
                earlier.apply(state.orders[-1])
                state = earlier
            after = state.snapshot()
            step = step_of(state, before, after)
            if state.decisions == 0 and 0 in rearranged:
                state = match.rewound(0).state
                after = state.snapshot()
            yield state, after, step
            before = None if state.decisions in rearranged - {0} else after
            earlier = None if match.changes else state.in_mode("trace")


def step_of(state: State, before: Position | None, after: Position) -> dict[str, Any]:
    """Of the order just given, or of the start. Ask before the next orders are listed."""
    given = next((found for what, found in state.world[LOG] if what == "order"), None)
    step = {
        "order": str(given[0]) if given else "",
        "side": given[1] if given else None,
        "lines": _lines(state.game, state.events, given[0].name if given else "end"),
    }
    if before is None:
        return step | {"trails": [], "strikes": [], "losses": [], "changed": []}
    return step | {
        "trails": _trails(state, before, after),
        "strikes": strikes(state.game, given[0], before, after) if given else [],
        "losses": _losses(state.game, before, after),
        "changed": _changed(state.game, before, after),
    }


def _lines(game: Game, events: list[Event], verb: str) -> list[dict[str, Any]]:
    """Accounts are kept only where dice are rolled. Those of the order itself start open."""
    stretches: list[list[Event]] = [[]]
    for event in events:
        if event.kind in ("phase", "turn"):
            stretches.append([])
        stretches[-1].append(event)
    lines: list[dict[str, Any]] = []
    for stretch in stretches:
        rolls = [at for at, event in enumerate(stretch) if event.kind == "roll"]
        for at, event in enumerate(stretch):
            if event.kind == "roll":
                die = game.content.records["dice"][event.data["die"]]
                form = {"sides": die["sides"], "digits": die["digits"]}
                lines.append({"kind": "roll", **form, **event.data})
            elif event.account and rolls and at < rolls[-1] + 3 and tells(event.account):
                own = stretch is stretches[0] and verb != "end" and at < rolls[0] + 2
                lines.append({"kind": "account", "open": own, **working(game, event.account)})
            elif event.kind in ("say", "phase", "turn", "end"):
                lines.append({"kind": event.kind, "text": event.text})
    return lines


def tells(account: Account) -> bool:
    return bool(account.parts or len(account.lines) > 1 or account.result != "0")


def working(game: Game, account: Account) -> dict[str, Any]:
    """An account in a player's words: each line is its amount, its name and where it is from."""
    lines = []
    for line in account.lines:
        rule = game.rules["rule"].get(line.rule or "")
        where = " ".join(filter(None, [f"{line.file}:{line.line}", line.source]))
        if rule:
            lines.append([line.amount, spoken(line.label), f"{rule.description} ({where})".strip()])
        elif len(account.lines) > 1 and line.amount != "0":
            named = line.label.replace(" ", "_").isidentifier() and line.label != account.value
            words = spoken(line.label) if named else "base"
            lines.append([line.amount, words, f"{line.label} ({where})"])
    parts = [working(game, part) for part in account.parts]
    amounts = {line[0].lstrip("+-x/=") for line in lines}
    return {
        "name": heading(account.value),
        "about": account.about,
        "result": account.result,
        "lines": lines,
        "parts": [p for p in parts if p["lines"] or p["parts"] or p["result"] not in amounts],
    }


def _trails(state: State, before: Position, after: Position) -> list[dict[str, Any]]:
    """Each piece that moved, with every hex of its way."""
    found = []
    for at, (old, new) in enumerate(zip(before.pieces, after.pieces, strict=False)):
        end = state.world[HEX][at]
        if old.hex is not None and end != old.hex:
            left = [was for slot, key, was in state.world[JOURNAL] if slot == HEX and key == at]
            start = max((n for n, hex in enumerate(left) if hex == old.hex), default=len(left))
            way = [hex for hex in left[start + 1 :] if hex is not None]
            found.append({"piece": new.id, "side": new.side, "way": [old.hex, *way, end]})
    return found


def strikes(game: Game, action: Action, before: Position, after: Position) -> list[list[int]]:
    """From the hex of each piece that an order sets to work, to each other place that it names."""
    code = game.program.actions.get(action.name.casefold())
    pieces = {piece.id: piece for piece in before.pieces}
    named, hexes = [], []
    for choice in code.choices if code else ():
        value = action.choices[choice.name]
        for item in filter(None, value if isinstance(value, list) else [value]):
            if choice.type.name == "unit" and item in pieces:
                named.append((not choice.group, pieces[item]))
            elif choice.type.name == "hex":
                hexes.append(game.content.map.grid.find(item))
    actors = [piece for single, piece in named if not single] or [p for _, p in named[:1]]
    hexes += [piece.hex for _, piece in named if piece not in actors]
    now = {piece.id: piece.hex for piece in after.pieces}
    pairs = ((actor, hex) for actor in actors for hex in hexes)
    arrows = {(a.hex, hex) for a, hex in pairs if hex not in (None, a.hex, now[a.id])}
    return sorted([origin, hex] for origin, hex in arrows if origin is not None and hex is not None)


def _losses(game: Game, before: Position, after: Position) -> list[list[Any]]:
    """Each hex where strength was lost, with how much."""
    name, lost = game.content.report.get("strength", ""), {}  # type: ignore[var-annotated]
    for old, new in zip(before.pieces, after.pieces, strict=False):
        loss = (old.variables.get(name) or 0) - (new.variables.get(name) or 0)
        if loss > 0 and old.hex is not None:
            hex = old.hex if new.hex is None else new.hex
            lost[hex] = lost.get(hex, 0) + loss
    return [[hex, plain_number(loss)] for hex, loss in lost.items()]


def _changed(game: Game, before: Position, after: Position) -> list[int]:
    """The hexes where a piece has appeared, or the terrain is another."""
    was = {piece.id for piece in before.pieces if piece.hex is not None}
    found = {p.hex for p in after.pieces if p.hex is not None and p.id not in was}
    if before.terrain != after.terrain:
        found |= {
            h for h in game.content.map.grid.hexes if before.terrain[h] is not after.terrain[h]
        }
    return sorted(found)
