"""Answers to questions about a position, in words: odds, moves, legal orders and values."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from melthoen.core.api import Odds, Outcome, State
from melthoen.core.api.explanations import Verdict
from melthoen.core.language.typenames import ROUTE
from melthoen.core.runtime.slots import ACTING, SIDE
from melthoen.terminal.narration import is_telling, number

WIDTH = 100
_OUTCOMES = 15
_IN_FULL = 4
"""Orders that begin alike are summed up when there are more than this."""


def wrapped(items: Iterable[str], first: str, width: int = WIDTH, gap: str = "  ") -> list[str]:
    """Lines that break only between items."""
    text = gap.join(item.replace(" ", "\0") for item in items)
    lines = textwrap.wrap(
        text,
        max(width, len(first) + 20),
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_on_hyphens=False,
        break_long_words=False,
    )
    return [line.replace("\0", " ") for line in lines]


def value_text(value: Any) -> str:
    """A plain JSON value as the rules language would write it."""
    if value is None:
        return "nothing"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {value_text(item)}" for key, item in value.items()) + "}"
    return str(value)


def piece_name(state: State, id: str) -> str:
    return state.words.piece(state.piece_index(id))


def moves(state: State, id: str, found: Mapping[str, Any], width: int = WIDTH) -> Iterator[str]:
    """The hexes in `found`, by their cost."""
    name = piece_name(state, id)
    unit = list(state.position()["units"].values())[state.piece_index(id)]
    if not found:
        where = f"in {unit['at']}" if unit["at"] else f"is {unit['status']}, and"
        yield f"{name} {where} has no move"
        return
    count = f"{len(found)} hex{'es' * (len(found) > 1)}"
    yield f"{name}{' in ' + unit['at'] if unit['at'] else ''} can end a move in {count}, by cost:"
    by_cost = defaultdict(list)
    for label, cost in found.items():
        by_cost[cost].append(label)
    for cost in sorted(by_cost, key=lambda cost: (isinstance(cost, str), cost)):
        yield from wrapped(by_cost[cost], f"{number(cost):>5}  ", width)


def moves_now(state: State, piece: int) -> dict[str, Any] | None:
    """Where the legal orders can take a piece. None if it is not for its side to move now."""
    offered, _ = state.game.turns("fast").offered(state.world)
    moving = [action for action in offered if any(c.type == ROUTE for c in action.choices)]
    if not moving or state.world[SIDE][piece] != state.world[ACTING]:
        return None
    return state.moves_now(piece)


def percent(chance: Fraction | float) -> str:
    figure = f"{float(chance):.1%}"
    if figure in ("0.0%", "100.0%") and 0 < chance < 1:
        return "<0.1%" if figure == "0.0%" else ">99.9%"
    return figure


def odds(state: State, found: Odds) -> Iterator[str]:
    how = "exact odds"
    if not found.exact:
        how = (
            f"there are too many ways to count, so these odds are sampled from "
            f"{found.samples:,} tries (each within {found.error:.1%}, 19 times in 20)"
        )
    yield f"{found.order}: {how}"
    units = state.position()["units"]
    yield from _section("Outcomes", _outcomes(state, found))
    if waiting := [outcome for outcome in found.outcomes if outcome.waits_for]:
        sides = " or ".join(dict.fromkeys(str(outcome.waits_for) for outcome in waiting))
        chance = percent(sum(outcome.probability for outcome in waiting)).strip()
        yield f"  In {chance} of cases {sides} must then make a choice, where these odds stop."
    yield from _section("Expected losses", _losses(state, found, units))
    yield from _section("How the numbers come about", map(str, filter(is_telling, found.accounts)))


def _section(heading: str, lines: Iterable[str]) -> Iterator[str]:
    if lines := list(lines):
        yield from ("", heading)
        yield from (textwrap.indent(line, "  ") for line in lines)


Cell = tuple[str, str, str]
"""A section of an outcome's changes, whose they are, and a variable."""


def _cells(outcome: Outcome) -> dict[Cell, str]:
    found: dict[Cell, str] = {}
    for section, changes in outcome.changes.items():
        owners = {"": changes} if section in ("game", "hexsides") else changes
        for owner, values in owners.items():
            found |= {(section, owner, name): value_text(value) for name, value in values.items()}
    return found


def _outcomes(state: State, found: Odds) -> Iterator[str]:
    """A variable that is only bookkeeping is shown if nothing else tells outcomes apart."""
    if len(found.outcomes) == 1 and found.outcomes[0].story:
        first, *others = found.outcomes[0].story
        yield from (f"100.0%  {first}", *(f"        {line}" for line in others))
        return
    alike: dict[str, list[tuple[Outcome, dict[Cell, str]]]] = defaultdict(list)
    for outcome in found.outcomes:
        cells = _cells(outcome)
        alike[_summary(state, outcome, cells, set())].append((outcome, cells))
    chances: dict[str, Fraction] = defaultdict(Fraction)
    for group in alike.values():
        every = [cells for _, cells in group]
        telling = _telling(every) if len(found.outcomes) > 1 else set(every[0])
        for outcome, cells in group:
            chances[_summary(state, outcome, cells, telling)] += outcome.probability
    ranked = sorted(chances.items(), key=lambda pair: -pair[1])
    if len(ranked) > _OUTCOMES + 1:
        rest = ranked[_OUTCOMES:]
        words = f"{len(rest):,} rarer outcomes, which --json lists"
        ranked[_OUTCOMES:] = [(words, sum((chance for _, chance in rest), Fraction()))]
    yield from (f"{percent(chance):>6}  {words}" for words, chance in ranked)


def _telling(every: list[dict[Cell, str]]) -> set[Cell]:
    """What sets some outcomes apart from each other: on the board if anything there does."""
    varying = {cell for cells in every for cell in cells if cells[cell] != every[0].get(cell)}
    varying |= {cell for cell in every[0] if any(cell not in cells for cells in every)}
    return {cell for cell in varying if cell[0] not in ("game", "sides")} or varying


def _summary(state: State, outcome: Outcome, cells: dict[Cell, str], telling: set[Cell]) -> str:
    report = state.game.content.report
    phrases: dict[str, list[str]] = defaultdict(list)
    for id, loss in outcome.losses.items():
        if cells.get(("units", id, "status")) != "eliminated":
            phrases[id].append(f"{'loses' if loss > 0 else 'gains'} {number(abs(loss))}")
    for cell, value in sorted(cells.items()):
        section, owner, name = cell
        if section == "units" and name in ("status", report.get("state")):
            if name == "status" or cells.get((section, owner, "status")) != "eliminated":
                phrases[owner].append("leaves the map" if value == "left" else f"is {value}")
        elif section == "units" and cells.get((section, owner, "status")) in _GONE:
            continue
        elif section == "units" and name == "hex":
            phrases[owner].append(f"goes to {value}")
        elif cell == ("game", "", "winners"):
            phrases["the game"].append(f"is won by {value[1:-1]}" if value != "[]" else "is drawn")
        elif section in ("hexes", "hexsides") or (
            cell in telling and (section, name) != ("units", report.get("strength"))
        ):
            phrases[owner].append(f"{name} = {value}")
    told = [f"{owner} {', '.join(words)}".strip() for owner, words in phrases.items()]
    return "; ".join(told) or "no effect"


_GONE = ("eliminated", "left")


def _losses(state: State, found: Odds, units: Mapping[str, Any]) -> Iterator[str]:
    fates: dict[str, dict[str, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    reported = state.game.content.report.get("state", "")
    for outcome in found.outcomes:
        for id, changes in outcome.changes.get("units", {}).items():
            if fate := changes.get("status") or changes.get(reported):
                fates[id][value_text(fate)] += outcome.probability
    hurt = {id: piece_name(state, id) for id, loss in found.expected_loss.items() if loss}
    width = max(map(len, hurt.values()), default=0)
    for id, name in hurt.items():
        chances = ", ".join(f"{fate} {percent(chance)}" for fate, chance in fates[id].items())
        loss = f"{found.expected_loss[id]:.2f} of {number(units[id]['strength'])}"
        yield f"{name:<{width}}  {loss:<11}  {chances}".rstrip()


def why(state: State, rule: str, verdicts: Sequence[Verdict]) -> Iterator[str]:
    fired = any(verdict.fired for verdict in verdicts)
    yield f"{rule} {'takes effect' if fired else 'does not take effect'}"
    if description := state.game.rules["rule"][rule].description:
        yield f"  {description}"
    for verdict in verdicts:
        span = verdict.clause.span
        yield f"  {span}  {span.line_text.strip()}"
        for test, about, answer in verdict.tests:
            yield f"      {'yes' if answer else 'no ':<3}  {test}{f'  (for {about})' * bool(about)}"
        if not verdict.tests:
            yield "      " + ("it applies" if verdict.fired else "this order never comes to it")


def why_as_json(rule: str, verdicts: Sequence[Verdict]) -> dict[str, Any]:
    lines = [
        {
            "file": verdict.clause.span.source.name,
            "line": verdict.clause.span.line,
            "fired": verdict.fired,
            "conditions": [
                {"text": test, "about": about, "holds": answer}
                for test, about, answer in verdict.tests
            ],
        }
        for verdict in verdicts
    ]
    return {"rule": rule, "fired": any(verdict.fired for verdict in verdicts), "lines": lines}


def legal_orders(state: State, words: Sequence[str] = (), width: int = WIDTH) -> Iterator[str]:
    """A summary of them all or, given some words, every order that holds those."""
    wanted = {word.casefold() for word in words}
    groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for order in map(str, state.legal_actions()):
        if wanted <= set(order.casefold().split()):
            verb, first, rest = [*order.split(" ", 2), "", ""][:3]
            groups[verb][first].append(rest)
    if not groups:
        yield f"No legal order holds {' and '.join(words)}."
    for verb, firsts in groups.items():
        if sum(map(len, firsts.values())) <= _IN_FULL:
            pairs = ((first, rest) for first, rests in firsts.items() for rest in rests)
            yield from (f"  {verb} {first} {rest}".rstrip() for first, rest in pairs)
        elif words and any(map(any, firsts.values())):
            for first, rests in firsts.items():
                yield from wrapped(
                    [r or "(alone)" for r in rests], f"  {verb} {first}  ", width, ", "
                )
        else:
            yield from wrapped(map(_summed_up, firsts.items()), f"  {verb}  ", width, ", ")


def _summed_up(group: tuple[str, list[str]]) -> str:
    first, rests = group
    return f"{first} {rests[0]}".strip() if len(rests) == 1 else f"{first} ({len(rests)} ways)"
