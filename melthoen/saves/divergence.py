"""The same orders under two sets of rules, and where the two games part."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from melthoen.core.api import Game, Sources, State
from melthoen.saves.match import Match, ReplayError, step_name


@dataclass(frozen=True)
class Difference:
    what: str
    before: Any
    after: Any


@dataclass(frozen=True)
class Divergence:
    step: int
    where: str
    differences: list[Difference]


@dataclass
class Comparison:
    """Run through `steps`, and then read the rest."""

    match: Match
    rules: Callable[[Sources], Game]
    explain: bool = False
    position: Divergence | None = field(default=None, init=False)
    """The first step after which the positions differ."""
    story: Divergence | None = field(default=None, init=False)
    """The first order of which something else is said."""
    refusal: ReplayError | None = field(default=None, init=False)
    """The first order that the changed rules do not allow."""

    def steps(self) -> Iterator[Match]:
        """The game under the changed rules, at the start and after each order."""
        orders, where = self.match.orders, "the start"
        olds = self.match.retrace(check=False)
        news = self.match.retrace(check=False, rules=self.rules, explain=self.explain)
        for step, old in enumerate(olds):
            try:
                new = next(news)
            except ReplayError as error:
                self.refusal = error
                return
            if not self.position and (found := differences(old.state, new.state)):
                self.position = Divergence(step, where, found)
            if self.position and step and not self.story:
                pairs = zip_longest(_said(old.state), _said(new.state))
                found = [Difference("said", a, b) for a, b in pairs if a != b][:1]
                self.story = Divergence(step, where, found) if found else None
            if step < len(orders):
                where = step_name(step + 1, new.state, orders)
            yield new
        try:
            next(news, None)
        except ReplayError as error:
            self.refusal = error


def _said(state: State) -> list[str]:
    return [event.text for event in state.events if event.kind in ("say", "end")]


def differences(old: State, new: State) -> list[Difference]:
    """A variable that only one set of rules has makes no difference by itself."""
    a, b = old.to_json(), new.to_json()
    found = []

    def compare(owner: str, before: dict[str, Any], after: dict[str, Any]) -> None:
        for key in before:
            if key in after and before[key] != after[key]:
                found.append(Difference(f"{owner} {key}".strip(), before[key], after[key]))

    pieces = [{piece["id"]: piece for piece in data["pieces"]} for data in (a, b)]
    for id in pieces[0] | pieces[1]:
        before, after = (each.get(id) for each in pieces)
        if before and after:
            compare(id, before, after)
        else:
            found.append(Difference(id, before and before["type"], after and after["type"]))
    for name in (name for name in a["hexes"] if name in b["hexes"]):
        labels = dict.fromkeys(a["hexes"][name] | b["hexes"][name])
        compare(name, labels | a["hexes"][name], labels | b["hexes"][name])
    for side in a["sides"]:
        compare(side, a["sides"][side], b["sides"].get(side, {}))
    compare("", a["game"], b["game"])
    compare("score of", old.scores, new.scores)
    course = ("turn", "phase", "acting", "winners", "windows", "hexsides")
    compare("", {key: a[key] for key in course}, b)
    compare("", {"links": a.get("links", [])}, {"links": b.get("links", [])})
    if not old.has_same_dice(new):
        found.append(Difference("the dice", "rolled so often", "rolled more or less often"))
    return found
