"""The odds of an order as a side can work them out: over what its unknowns may be.

Pieces that it does not spot are left out.
"""

import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile
from typing import Any

from melthoen.core.diagnostics.errors import IllegalAction
from melthoen.core.language.consequences import changes_by, reads_by
from melthoen.core.play.actions import Action
from melthoen.core.play.observation import Observation
from melthoen.core.play.odds import Odds, Outcome, odds_of
from melthoen.core.runtime.slots import ID, SIDE

_FEWEST_DEALS, _MOST_DEALS = 8, 40


def odds_for(observation: Observation, order: Action | str) -> Odds:
    action = observation.known.judged(order)
    count = _deals_needed(observation, action)
    if not count:
        return _censored(observation, odds_of(observation.known, str(order)))
    found = []
    for cut in range(count):
        play = observation.playing(observation.dealer("odds", cut).deal_secrets())
        try:
            found.append(_censored(observation, odds_of(play, str(order))))
        except IllegalAction:
            found.append(Odds(str(order), True, [Outcome(Fraction(1), {}, {}, [])], {}))
    return _merged(found)


def _deals_needed(observation: Observation, action: Action) -> int:
    """A whole number of rounds through the pieces or the cards that an unknown one may be."""
    mask, program = observation.mask, observation.game.program
    blocks = [piece for piece in mask.unidentified if mask.memory.spots(piece)]
    secrets = {variable.slot for variable, _ in observation.unknown_cells}
    if action.type:
        run = next(
            a.run for a in program.compiled.actions if a.declaration is action.type.declaration
        )
        secrets &= reads_by(run) | {change.slot for change in changes_by(program.context, run)}
    if not (blocks or secrets):
        return 0
    size = max(map(len, mask.memory.unseen.values()), default=1) or 1
    if blocks:
        sides, memory = mask.world[SIDE], mask.memory
        side = sides[next((piece for piece in action.pieces if piece in blocks), blocks[0])]
        unknown = (p for p in mask.unidentified if not ((seen := memory.of(p)) and seen.type))
        size = sum(sides[piece] == side for piece in unknown) or 1
    return min(_MOST_DEALS, size * math.ceil(_FEWEST_DEALS / size))


def _censored(observation: Observation, odds: Odds) -> Odds:
    mask, sight = observation.mask, observation.sight
    ids, sides = mask.world[ID], observation.game.wording.sides
    hidden = {ids[piece] for piece in mask.hidden}
    unknown = {ids[piece] for piece in mask.unidentified}
    shown = {"hex", "status", "side", *(v.name for v in sight.layout.of("unit") if v.is_open)}
    whose = {"unit": ids, "side": [side.id for side in sides]}
    secret = {
        (v.owner, None if key is None else whose[v.owner][key], v.name)
        for v, key in observation.unknown_cells
    }

    def known(owner: str, id: str | None, values: dict[str, Any]) -> dict[str, Any]:
        def is_known(name: str) -> bool:
            if owner == "unit" and id in unknown:
                return id not in hidden and name in shown
            is_guess = owner == "game" and name == "winners" and bool(hidden)
            return not is_guess and (owner, None if owner == "hex" else id, name) not in secret

        return {name: value for name, value in values.items() if is_known(name)}

    def censored(outcome: Outcome) -> Outcome:
        changes = dict(outcome.changes, game=known("game", None, outcome.changes.get("game", {})))
        for section, owner in (("units", "unit"), ("sides", "side"), ("hexes", "hex")):
            each = ((id, known(owner, id, its)) for id, its in changes.get(section, {}).items())
            changes[section] = {id: its for id, its in each if its}
        losses = {id: loss for id, loss in outcome.losses.items() if id not in hidden}
        changes = {section: its for section, its in changes.items() if its}
        windows = [window for window in outcome.windows if hidden.isdisjoint(window["pieces"])]
        return replace(outcome, changes=changes, losses=losses, windows=windows)

    expected = {id: loss for id, loss in odds.expected_loss.items() if id not in hidden}
    return _merged(
        [replace(odds, outcomes=list(map(censored, odds.outcomes)), expected_loss=expected)]
    )


def _key(outcome: Outcome) -> str:
    def ordered(part: Any) -> Any:
        return sorted((k, ordered(v)) for k, v in part.items()) if isinstance(part, dict) else part

    waiting = outcome.waits_for, outcome.windows
    return repr((ordered(outcome.changes), ordered(outcome.losses), waiting))


def _merged(each: list[Odds]) -> Odds:
    """The mean of some odds. A story or an account is kept only if they all give it."""
    first, outcomes, chances = each[0], dict[str, Outcome](), []
    for odds in each:
        chances.append(own := Counter[str]())
        for outcome in odds.outcomes:
            mean = outcomes.setdefault(
                key := _key(outcome), replace(outcome, probability=Fraction(0))
            )
            mean.probability += outcome.probability / len(each)
            mean.story = mean.story if mean.story == outcome.story or len(each) == 1 else []
            own[key] += outcome.probability  # type: ignore[assignment]
    ranked = sorted(outcomes.values(), key=lambda outcome: -outcome.probability)
    shared = [a for a in first.accounts if all(a in odds.accounts for odds in each)]
    lines = zip(*(odds.story for odds in each), strict=False)
    story = [same[0] for same in takewhile(lambda same: len(set(same)) == 1, lines)]
    first = replace(first, outcomes=ranked, accounts=shared, story=story)
    if all(own == chances[0] for own in chances):
        return first
    ids = dict.fromkeys(id for odds in each for id in odds.expected_loss)
    expected = {id: math.fsum(o.expected_loss.get(id, 0) for o in each) / len(each) for id in ids}
    error = 0.98 / math.sqrt(len(each))
    untold = [replace(outcome, story=[]) for outcome in ranked]
    return replace(
        first,
        exact=False,
        outcomes=untold,
        expected_loss=expected,
        samples=len(each),
        error=error,
        guesses=len(each),
    )
