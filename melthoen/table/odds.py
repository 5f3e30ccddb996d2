"""The odds of an order, boiled down to what a player weighs before giving it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import mul
from typing import Any

from melthoen.core.api import Content, Field, Odds, Outcome, State, hexes_of, listed, tr
from melthoen.core.api.explanations import area_covered
from melthoen.pages.descriptions import heading, id_words, label_of
from melthoen.pages.steps import tells, working
from melthoen.pictures.looks import Looks, look_of

RARE = 0.05
"""What is less likely than this is folded away."""
_ROWS = 10
_LAST_CLAUSE = re.compile(r"(.*), \w{1,3} .*|.*")
"""It starts with a comma and a short word, such as "and"."""

Losses = tuple[tuple[int, float], ...]
"""Each side that loses strength, with how much."""


def odds_summary(state: State, looks: Looks, order: str) -> dict[str, Any]:
    odds = state.odds(order)
    sides = {piece.id: piece.side for piece in state.snapshot().pieces}
    losses: Counter[Losses] = Counter()
    effects: Counter[str] = Counter()
    for outcome in odds.outcomes:
        chance: Any = outcome.probability
        losses[_by_side(outcome, sides)] += chance
        told = [*_windows(state, outcome), *_effects(state, looks, outcome, odds)]
        effects.update(dict.fromkeys(told, chance))
    main_losses, rare_losses = _parted(losses)
    main_effects, rare_effects = _parted(effects)
    return {
        "order": order,
        "margin": odds.error,
        "guesses": odds.guesses,
        "story": _sure_story(odds),
        "area": list(hexes_of(area_covered(state, order))),
        "main": {"losses": _loss_table(state, main_losses), "effects": main_effects},
        "rare": {"losses": _loss_table(state, rare_losses), "effects": rare_effects},
        "expected": [
            [side, sum(loss for id, loss in odds.expected_loss.items() if sides[id] == side)]
            for side in sorted({side for lost, _ in main_losses for side, _ in lost})
        ],
        "accounts": [working(state.game, account) for account in odds.accounts if tells(account)],
    }


def _parted(chances: Counter[Any]) -> tuple[list[Any], list[Any]]:
    """The main ones and the rare, the likeliest first. In a wide spread, the likeliest are main."""
    ranked = [(what, float(chance)) for what, chance in chances.most_common()]
    count = min(_ROWS, sum(chance >= RARE for _, chance in ranked))
    if not count and sum(chance for _, chance in ranked) > 1 / 2:
        count = _ROWS
    return ranked[:count], ranked[count:]


def _loss_table(state: State, ranked: list[tuple[Losses, float]]) -> dict[str, Any] | None:
    """A column for each side, and the rows from the best for the acting side to the worst."""
    involved = sorted({side for lost, _ in ranked for side, _ in lost})
    weights = [1 if side == state.course.acting else -1 for side in involved]
    rows = [([dict(lost).get(side, 0) for side in involved], n) for lost, n in ranked[:_ROWS]]
    rows.sort(key=lambda row: sum(map(mul, row[0], weights)))
    rest = sum(chance for _, chance in ranked[_ROWS:])
    return {"sides": involved, "rows": rows, "rest": rest} if involved else None


def _by_side(outcome: Outcome, sides: dict[str, int]) -> Losses:
    lost: dict[int, float] = defaultdict(int)
    for id, loss in outcome.losses.items():
        lost[sides[id]] += loss
    return tuple(sorted(lost.items()))


def _sure_story(odds: Odds) -> list[str]:
    """What is said however the dice fall, down to the clause where the stories part."""
    found: list[str] = []
    for lines in zip(odds.story, *(outcome.story for outcome in odds.outcomes), strict=False):
        if len(set(lines)) > 1:
            openings = {_LAST_CLAUSE.sub(r"\1", line) for line in lines}
            found += openings if len(openings) == 1 else ()
            break
        found.append(lines[0])
    return list(filter(None, found))


def _windows(state: State, outcome: Outcome) -> Iterator[str]:
    """Each by what may be done in it, as in "French must retreat: f2"."""
    game = state.game
    for window in outcome.windows:
        side = game.side_records[game.side_index(window["side"])].name
        names = [
            game.content.spoken(action.name) for action in game.actions_in_window(window["window"])
        ]
        gaps = {"side": side, "act": listed(names, either=True)}
        may, must = tr("{side} may {act}", **gaps), tr("{side} must {act}", **gaps)
        choice = heading(may if window["optional"] else must)
        yield f"{choice}: {listed(window['pieces'])}" if window["pieces"] else choice


def _effects(state: State, looks: Looks, outcome: Outcome, odds: Odds) -> Iterator[str]:
    """The changes apart from losses: those that show on the page, and those that chance decides."""
    content, changes = state.game.content, outcome.changes
    for id, values in changes.get("units", {}).items():
        if id not in state.piece_ids:
            yield tr("{piece} appears", piece=id)
        elif "status" in values:
            yield f"{id} {id_words(content, 'statuses', values['status'])}"
        else:
            if "hex" in values:
                yield tr("{piece} moves to {hex}", piece=id, hex=values["hex"])
            for name, value in values.items():
                variable = content.variables["unit"].get(name)
                if variable and _is_told(looks, variable, id, odds):
                    if variable.type.name == "record" and value:
                        yield f"{id} {id_words(content, variable.type.of, value)}"
                    else:
                        yield f"{id} {_change(content, variable, value)}"
    for label, values in changes.get("hexes", {}).items():
        for name, value in values.items():
            if name == "terrain":
                yield f"{label}: {id_words(content, 'terrain', value)}"
            elif (variable := content.variables["hex"][name]) in looks.marks:
                yield f"{label}: {_change(content, variable, value)}"
    for pair, id in changes.get("hexsides", {}).items():
        words = id_words(content, "hexsides", id) if id else tr("nothing between")
        yield f"{pair.replace(' ', ' – ')}: {words}"
    for pair, ids in changes.get("links", {}).items():
        words = ", ".join(id_words(content, "links", id) for id in ids) or tr("no link")
        yield f"{pair.replace(' ', ' – ')}: {words}"
    for name, value in changes.get("game", {}).items():
        variable = content.variables["game"].get(name)
        if name == "winners":
            sides = [state.words.record("sides", id) for id in value]
            yield tr("Victory for {sides}", sides=listed(sides)) if value else tr("A draw")
        elif variable and look_of(variable).show != "nowhere" and not isinstance(value, list):
            yield _change(content, variable, value)


def _is_told(looks: Looks, variable: Field, piece: str, odds: Odds) -> bool:
    """One that has no place on a counter and is set however the dice fall is only bookkeeping."""
    if (place := looks.place_on_counter(variable)) != "nowhere":
        return place in ("banner", "corner", "edge")
    changed = (outcome.changes.get("units", {}).get(piece, {}) for outcome in odds.outcomes)
    is_sure = all(variable.name in values or "status" in values for values in changed)
    return not (is_sure or look_of(variable).show or variable.name.startswith("_"))


def _change(content: Content, variable: Field, value: Any) -> str:
    name = label_of(content, variable)
    if value is None or value is False or value == []:
        return tr("no {thing}", thing=name)
    type = variable.type.item or variable.type
    section, items = (
        "sides" if type.name == "side" else type.of,
        value if isinstance(value, list) else [value],
    )
    words = ", ".join(id_words(content, section, str(item)) for item in items)
    return name if value is True else f"{name} {words}"
