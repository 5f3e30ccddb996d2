"""Which parts of a change came into play, and the likely cause where one did not."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from heapq import nlargest

from melthoen.bots import decide, make_bots
from melthoen.core.api import Game, MelthoenError, Record, listing
from melthoen.core.api.explanations import Hindrance, hindrances_to
from melthoen.lab import Summary
from melthoen.lab.changes import Part
from melthoen.lab.phrases import counted
from melthoen.lab.plan import Plan
from melthoen.lab.subjects import in_any
from melthoen.lab.uses import PASSED_OVER, Sign, choosable, sections_chosen

_NAMED_READERS = 3


class Review:
    """`seen` holds, for each sign, the number of games that showed it."""

    def __init__(self, parts: Sequence[Part], seen: Counter[Sign]) -> None:
        self.seen = seen
        self.played: dict[str, int | None] = {}
        """By path, at least how many games it came into, or None if it is part of them all."""
        self.unused: dict[str, Part] = {}
        for part in parts:
            if part.owner and not self._games(part.owner):
                self.unused.setdefault(part.owner.path, part.owner)
            elif part.signs is None or self._games(part):
                self.played[part.path] = None if part.signs is None else self._games(part)
            elif not (part.is_helper and any(seen[reader] for reader in part.readers)):
                self.unused.setdefault(part.path, part)
        ids = {path.partition(".")[2] for path in self.unused}
        idle = {p.path for p in parts if p.is_helper or (p.lists and p.lists <= ids)}
        self.played = {path: games for path, games in self.played.items() if path not in idle}
        self.is_untested = bool(self.unused) and not self.played

    def _games(self, part: Part) -> int:
        return max((self.seen[sign] for sign in part.signs or ()), default=0)

    def summary(self, plan: Plan) -> Summary:
        """It may play a game of the plan again, to see what was in the way."""
        causes = causes_of(self.unused.values(), self.seen, plan)
        return {"unused": list(self.unused), "unused_because": causes, "played": self.played}


def causes_of(parts: Iterable[Part], seen: Counter[Sign], plan: Plan) -> dict[str, str]:
    actions = in_any(plan.game, lambda game: game.rules["action"])
    orders: dict[str, Record | None] = {f"actions.{name}": None for name in actions}
    orders |= {repr(record): record for record in in_any(plan.game, choosable)}
    causes, barred = {}, {}
    for part in parts:
        if games := seen[part.path, PASSED_OVER]:
            causes[part.path] = f"it was legal in {counted(games, 'game')}, but no bot chose it"
        elif part.path in orders:
            causes[part.path], barred[part.path] = "it was never legal", orders[part.path]
        else:
            causes[part.path] = _cause(part)
    hindrances = _hindrances(barred, plan, plan.game) if isinstance(plan.game, Game) else {}
    for path, found in hindrances.items():
        causes[path] += f": {found.reason}" if found else ", as its phase or window did not come"
    return causes


def _cause(part: Part) -> str:
    section, _, rest = part.path.partition(".")
    if section == "units" and "." not in rest:
        return "no piece of that type took part; give one to a side"
    if section == "campaigns" and not part.readers and part.signs:
        return "no campaign came to that battle"
    if section == "rules":
        if all(kind == "actions" for kind, _ in part.signs or ()):
            return "it bears only on orders that were never given"
        return "it never fired; its condition may be wrong, or the scenario may not call for it"
    if section in ("values", "procedures"):
        return "no order that was given came to it"
    if part.readers:
        names = [f"{kind[:-1]} {name}" for kind, name in part.readers]
        names[_NAMED_READERS:] = ["others"] * (len(names) > _NAMED_READERS)
        what = "a changed cell" if section == "tables" and not part.is_helper else "it"
        return f"it is read by {listing(names)}, but no order that was given came to {what}"
    is_figure = section in ("constants", "tables", "start") or "." in rest
    return "no rule reads it" if is_figure else "nothing in these games had it or asked about it"


def _hindrances(
    barred: dict[str, Record | None], plan: Plan, game: Game
) -> dict[str, Hindrance | None]:
    """For each action or record, what stopped the order that got furthest in the first game."""
    found: dict[str, list[Hindrance]] = {path: [] for path in barred}
    if not barred:
        return {}
    seed, names = plan.seeds.start, plan.matchup.bots
    with suppress(MelthoenError):
        bots = make_bots(game, ["greedy" if n == "search" else n for n in names], seed)
        state = game.start(seed).sandbox()
        while (side := state.side) is not None:
            for path, record in barred.items():
                for action in state.offered:
                    chooses = record and record.section in sections_chosen(action).values()
                    if chooses or path == f"actions.{action.name}":
                        tried = found[path] + hindrances_to(state, action.name, record)
                        found[path] = nlargest(1, tried, key=lambda one: one.progress)
            state.apply(decide(bots[side], state, seed))
    return {path: next(iter(best), None) for path, best in found.items()}
