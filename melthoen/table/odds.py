"""The odds of an order, boiled down to what a player weighs before giving it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import mul
from typing import Any

from melthoen.core.api import Field, Odds, Outcome, State
from melthoen.pages.descriptions import label_of
from melthoen.pages.steps import tells, working
from melthoen.pictures.looks import Looks, look_of, spoken

_ROWS = 10


def odds_summary(state: State, looks: Looks, order: str) -> dict[str, Any]:
    odds = state.odds(order)
    game, sides = state.game, {piece.id: piece.side for piece in state.snapshot().pieces}
    losses: Counter[tuple[tuple[int, float], ...]] = Counter()
    effects: Counter[str] = Counter()
    for outcome in odds.outcomes:
        chance: Any = outcome.probability
        losses[_by_side(outcome, sides)] += chance
        effects.update(dict.fromkeys(_effects(state, looks, outcome), chance))
    involved = sorted({side for lost in losses for side, _ in lost})
    rows = [([dict(lost).get(side, 0) for side in involved], n) for lost, n in losses.most_common()]
    acting = game.sides.index(state.side or "")
    weights = [1 if side == acting else -1 for side in involved]
    shown = sorted(rows[:_ROWS], key=lambda row: sum(map(mul, row[0], weights)))
    return {
        "order": order,
        "margin": odds.error,
        "guesses": odds.guesses,
        "story": _sure_story(odds),
        "sides": involved,
        "rows": [[lost, float(chance)] for lost, chance in shown] if involved else [],
        "rest": float(sum(chance for _, chance in rows[_ROWS:])),
        "expected": [
            sum(loss for id, loss in odds.expected_loss.items() if sides[id] == side)
            for side in involved
        ],
        "effects": [[words, float(chance)] for words, chance in effects.most_common(_ROWS)],
        "accounts": [working(game, account) for account in odds.accounts if tells(account)],
    }


def _by_side(outcome: Outcome, sides: dict[str, int]) -> tuple[tuple[int, float], ...]:
    lost: dict[int, float] = defaultdict(int)
    for id, loss in outcome.losses.items():
        lost[sides[id]] += loss
    return tuple(sorted(lost.items()))


def _sure_story(odds: Odds) -> list[str]:
    """What is said however the dice fall, down to the clause where the stories part."""
    found: list[str] = []
    for lines in zip(odds.story, *(outcome.story for outcome in odds.outcomes), strict=False):
        if len(set(lines)) > 1:
            openings = {line.rpartition(", and ")[0] for line in lines}
            found += openings if len(openings) == 1 else ()
            break
        found.append(lines[0])
    return list(filter(None, found)) if len(odds.outcomes) > 1 else []


def _effects(state: State, looks: Looks, outcome: Outcome) -> Iterator[str]:
    """The changes that would show on the board, apart from losses."""
    content, changes = state.game.content, outcome.changes
    for id, values in changes.get("units", {}).items():
        if id not in state.piece_ids:
            yield f"{id} appears"
        elif "status" in values:
            yield f"{id} {values['status']}"
        else:
            if "hex" in values:
                yield f"{id} moves to {values['hex']}"
            for name, value in values.items():
                variable = content.variables["unit"].get(name)
                if variable and looks.place_on_counter(variable) in ("banner", "corner", "edge"):
                    named = variable.type.name == "record"
                    yield f"{id} {spoken(value) if named and value else _change(variable, value)}"
    for label, values in changes.get("hexes", {}).items():
        for name, value in values.items():
            if name == "terrain":
                yield f"{label}: {spoken(value)}"
            elif (variable := content.variables["hex"][name]) in looks.marks:
                yield f"{label}: {_change(variable, value)}"
    for pair, ids in changes.get("links", {}).items():
        yield f"{pair.replace(' ', ' to ')}: {', '.join(map(spoken, ids)) or 'no link'}"
    for name, value in changes.get("game", {}).items():
        variable = content.variables["game"].get(name)
        if name == "winners":
            yield f"victory for {', '.join(value)}" if value else "a draw"
        elif variable and look_of(variable).show == "status":
            yield _change(variable, value)


def _change(variable: Field, value: Any) -> str:
    name = label_of(variable)
    if value is None or value is False:
        return f"no {name}"
    return name if value is True else f"{name} {spoken(str(value))}"
