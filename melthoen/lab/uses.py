"""What one game made use of: actions, rules, the records that orders chose, and figures."""

from collections import Counter, defaultdict

from melthoen.core.api import ActionType, Game, Record, State
from melthoen.core.api.explanations import FiguresRead, fired_in_ending_phase, fired_in_listing
from melthoen.lab import Row

FEWEST_GAMES = 60
"""What comes into play in one game of 20 is all but sure to do so in this many."""


def sections_chosen(action: ActionType) -> dict[int, str]:
    """For each of its choices that is a record, such as a spell, the section that it is from."""
    return {at: c.type.of for at, c in enumerate(action.choices) if c.type.name == "record"}


def choosable(game: Game) -> list[Record]:
    """Every record that some order can name."""
    sections = {name for one in game.actions.values() for name in sections_chosen(one).values()}
    records = game.content.records
    return [one for name in records if name in sections for one in records[name].values()]


class Uses:
    """Follows a game that is watched for rules."""

    def __init__(self, state: State) -> None:
        self.state, self._figures = state, FiguresRead(state)
        self._places = {one.name: sections_chosen(one) for one in state.game.actions.values()}
        self._actions: Counter[str] = Counter()
        self._records: Counter[str] = Counter()
        self._may_not_end = bool(state.game.rules.touching("value", "may_end"))
        self._rules = Counter(self._fired(None))
        self._by_side: defaultdict[str, dict[str, int]] = defaultdict(dict)
        """How often each side gave each action that was ever legal for it."""
        self._acting: dict[str, int] = {}
        self._legal_records: set[Record | None] = set()
        self._phase = state.turn, state.course.phases_played
        self._figures.add_last_order()

    def before_order(self) -> None:
        assert self.state.side
        self._acting = self._by_side[self.state.side]
        for group in self.state.legal_actions().groups():
            self._acting.setdefault(group.type.name, 0)
            for at in self._places[group.type.name]:
                said = {order.arguments[at] for order in group}
                if group.type.choices[at].group:
                    said = {item for items in said for item in items or ()}
                self._legal_records |= said

    def after_order(self) -> None:
        state, action = self.state, self.state.last_action
        assert action is not None
        before, self._phase = self._phase, (state.turn, state.course.phases_played)
        is_opening = state.window or before != self._phase
        self._rules.update(self._fired(None if is_opening else action.mover))
        self._figures.add_last_order()
        self._actions[action.name] += 1
        self._acting[action.name] = self._acting.get(action.name, 0) + 1
        if self._places.get(action.name):
            self._records.update(repr(x) for _, x in action.items() if isinstance(x, Record))

    def _fired(self, piece: int | None) -> set[str]:
        """In the last order, and in listing those of one piece or of all that can follow."""
        at_end = fired_in_ending_phase(self.state) if self._may_not_end else ()
        return {*self.state.rules_fired, *fired_in_listing(self.state, piece), *at_end}

    def as_row(self) -> Row:
        legal = {name for counts in self._by_side.values() for name in counts}
        passed_over = {f"actions.{name}" for name in legal - self._actions.keys()}
        passed_over |= {repr(one) for one in self._legal_records if one} - self._records.keys()
        return {
            "actions": dict(sorted(self._actions.items())),
            "actions_by_side": {
                side: dict(sorted(counts.items())) for side, counts in sorted(self._by_side.items())
            },
            "rules": dict(sorted(self._rules.items())),
            "records": dict(sorted(self._records.items())),
            "passed_over": sorted(passed_over),
            "read": self._figures.by_holder(),
        }


Sign = tuple[str, str]
"""Something that a game can show: ("actions", "dig"), ("rules", "trenches_protect"), a figure that
was read, such as ("units.scouts", "range"), or a path with one of the words below."""
IN_PLAY, PASSED_OVER = "chosen or fielded", "passed over"


def signs_in(row: Row) -> set[Sign]:
    fielded = (f"units.{type}" for types in row["units"].values() for type in types)
    return {
        *((kind, name) for kind in ("actions", "rules") for name in row[kind]),
        *((holder, name) for holder, names in row.get("read", {}).items() for name in names),
        *((path, IN_PLAY) for path in (*row.get("records", ()), *fielded)),
        *((f"battles.{one['battle']}", IN_PLAY) for one in row.get("battles", ())),
        *((path, PASSED_OVER) for path in row.get("passed_over", ())),
    }
