"""The odds of an order in words, and why a rule takes effect in it or does not."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import Any

from melthoen.core.api import Odds, Outcome, State, Words, listed, plain_number, tr, trn
from melthoen.core.api.explanations import Verdict
from melthoen.terminal.narration import is_telling
from melthoen.terminal.text import number, value_text

_OUTCOMES = 15
_GONE = ("eliminated", "left")
_OWNERS = {"units": "unit", "hexes": "hex", "sides": "side", "game": "game"}


def percent(chance: Fraction | float) -> str:
    figure = f"{float(chance):.1%}"
    if figure in ("0.0%", "100.0%") and 0 < chance < 1:
        return "<0.1%" if figure == "0.0%" else ">99.9%"
    return figure


def odds_lines(state: State, found: Odds) -> Iterator[str]:
    how = tr("exact odds")
    if found.guesses:
        how = tr(
            "this turns on what is hidden, so these odds are the mean of {n} guesses",
            n=found.guesses,
        )
    elif not found.exact:
        how = tr(
            "there are too many ways to count, so these odds are sampled from "
            "{n} tries (each within {error}, 19 times in 20)",
            n=f"{found.samples:,}",
            error=f"{found.error:.1%}",
        )
    yield f"{found.order}: {how}"
    yield from _section(tr("Outcomes"), _outcomes(state, found))
    if waiting := [outcome for outcome in found.outcomes if outcome.waits_for]:
        sides = dict.fromkeys(state.words.record("sides", str(each.waits_for)) for each in waiting)
        chance = percent(sum(outcome.probability for outcome in waiting)).strip()
        yield "  " + tr(
            "In {chance} of cases {sides} must then make a choice, where these odds stop.",
            chance=chance,
            sides=listed(sides, either=True),
        )
    yield from _section(tr("Expected losses"), _losses(state, found))
    yield from _section(
        tr("How the numbers come about"), map(str, filter(is_telling, found.accounts))
    )


def _section(heading: str, lines: Iterable[str]) -> Iterator[str]:
    if lines := list(lines):
        yield from ("", heading)
        yield from (textwrap.indent(line, "  ") for line in lines)


Cell = tuple[str, str, str]
"""A section of an outcome's changes, whose they are, and a variable."""


def _cells(outcome: Outcome) -> dict[Cell, str]:
    found: dict[Cell, str] = {}
    for section, changes in outcome.changes.items():
        owners = {"": changes} if section in ("game", "hexsides", "links") else changes
        for owner, values in owners.items():
            found |= {(section, owner, name): value_text(value) for name, value in values.items()}
    return found


def _outcomes(state: State, found: Odds) -> Iterator[str]:
    """A variable may be only bookkeeping. If it alone tells two outcomes apart, all show it."""
    if len(found.outcomes) == 1 and found.story and found.story == found.outcomes[0].story:
        first, *others = found.story
        yield from (f"100.0%  {first}", *(f"        {line}" for line in others))
        return
    alike: dict[str, list[tuple[Outcome, dict[Cell, str]]]] = defaultdict(list)
    for outcome in found.outcomes:
        cells = _cells(outcome)
        alike[_summary(state, outcome, cells, set())].append((outcome, cells))
    chances: dict[str, Fraction] = defaultdict(Fraction)
    telling: set[Cell] = set()
    for group in alike.values():
        every = [cells for _, cells in group]
        telling |= _telling(every) if len(found.outcomes) > 1 else set(every[0])
    for outcome, cells in chain(*alike.values()):
        chances[_summary(state, outcome, cells, telling)] += outcome.probability
    ranked = sorted(chances.items(), key=lambda pair: -pair[1])
    if len(ranked) > _OUTCOMES + 1:
        rest = ranked[_OUTCOMES:]
        words = trn(
            "{n} rarer outcome, which --json lists",
            "{n} rarer outcomes, which --json lists",
            f"{len(rest):,}",
        )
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
            size = number(abs(loss))
            phrases[id].append(tr("loses {n}", n=size) if loss > 0 else tr("gains {n}", n=size))
    for cell, value in sorted(cells.items()):
        section, owner, name = cell
        told = _value(state, *cell[::2], value)
        if section == "units" and name in ("status", report.get("state")):
            if name == "status" or cells.get((section, owner, "status")) != "eliminated":
                phrases[owner].append(
                    tr("leaves the map") if value == "left" else tr("is {state}", state=told)
                )
        elif section == "units" and cells.get((section, owner, "status")) in _GONE:
            continue
        elif section == "units" and name == "hex":
            phrases[owner].append(tr("goes to {hex}", hex=value))
        elif cell == ("game", "", "winners"):
            sides = _records(state.words, "sides", value)
            phrases[tr("the game")].append(
                tr("is won by {sides}", sides=sides) if sides else tr("is drawn")
            )
        elif section == "links":
            links = _records(state.words, "links", value) or tr("nothing")
            phrases[listed(name.split())].append(tr("are linked by {links}", links=links))
        elif section in ("hexes", "hexsides") or (
            cell in telling and (section, name) != ("units", report.get("strength"))
        ):
            owner = state.words.record("sides", owner) if section == "sides" else owner
            phrases[owner].append(f"{state.words.term(name)} = {told}")
    parts = [f"{owner} {', '.join(words)}".strip() for owner, words in phrases.items()]
    return "; ".join(parts) or tr("no effect")


def _records(words: Words, section: str, ids: str) -> str:
    """From a list of them as the rules would write it."""
    return ", ".join(words.record(section, id) for id in ids[1:-1].split(", "))


def _value(state: State, section: str, name: str, written: str) -> str:
    """A variable's value in the language in use, from how the rules would write it."""
    variable = state.game.content.variables.get(_OWNERS.get(section, ""), {}).get(name)
    kinds = {"status": "statuses", "terrain": "terrain", "side": "sides", "phase": "phases"}
    kind = kinds.get(name, section)
    if variable:
        kind = "sides" if variable.type.name == "side" else variable.type.of
    is_state = (section, name) == ("units", state.game.content.report.get("state"))
    if is_state and variable and variable.type.name == "flag":
        label = state.game.content.spoken(name)
        return label if written == "yes" else tr("not {flag}", flag=label)
    flags = {"yes": tr("yes"), "no": tr("no"), "nothing": tr("nothing")}
    return flags.get(written) or state.words.record(kind, written)


def _losses(state: State, found: Odds) -> Iterator[str]:
    fates: dict[str, dict[str, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    reported = state.game.content.report.get("state", "")
    for outcome in found.outcomes:
        for id, changes in outcome.changes.get("units", {}).items():
            if fate := changes.get("status") or changes.get(reported):
                name = "status" if changes.get("status") else reported
                fates[id][_value(state, "units", name, value_text(fate))] += outcome.probability
    hurt = [state.piece(id) for id, loss in found.expected_loss.items() if loss]
    names = {piece.id: state.words.piece(piece.index) for piece in hurt}
    width = max(map(len, names.values()), default=0)
    for id, name in names.items():
        chances = ", ".join(f"{fate} {percent(chance)}" for fate, chance in fates[id].items())
        piece = state.piece(id)
        whole = number(plain_number(piece.strength)) if piece.has_known_strength else "?"
        loss = tr("{part} of {whole}", part=f"{found.expected_loss[id]:.2f}", whole=whole)
        yield f"{name:<{width}}  {loss:<11}  {chances}".rstrip()


def why_lines(state: State, rule: str, verdicts: Sequence[Verdict]) -> Iterator[str]:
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
