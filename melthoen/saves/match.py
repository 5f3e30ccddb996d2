"""A game in play with all that it takes to carry it on, or to play it again."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from melthoen.core.api import (
    VERSION,
    Action,
    Bot,
    Game,
    MelthoenError,
    RuleError,
    Sources,
    State,
    Watch,
    printable,
    quoted,
    tr,
    trc,
)
from melthoen.core.api.campaigns import Arrival
from melthoen.core.api.files import shown
from melthoen.output_files import Path, write_file
from melthoen.saves import document

HUMAN = "human"
"""In place of a bot's name: a person gives this side's orders."""
_HELD_CELLS = 3_000_000
"""Roughly how many values the positions that wait for a digest may hold between them."""


class ReplayError(MelthoenError):
    """A game does not go again as it went. `step` counts orders from 1; 0 is the start."""

    def __init__(self, message: str, step: int = 0) -> None:
        super().__init__(printable(message))
        self.step = step


@dataclass(frozen=True)
class Amendment:
    """What the players changed between two orders. None is no change."""

    after: int
    sources: Sources | None = None
    seed: int | None = None
    dice: tuple[int, ...] | None = None
    position: dict[str, Any] | None = None


class _Digests:
    """The hash of each position. A copy costs far less, so one waits until its hash is wanted."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._known = list(known)
        self._waiting: list[State] = []
        self.waits = True
        """Not once so many have waited that their hashes had to be found all the same."""

    def add(self, state: State) -> None:
        if not self.waits:
            self.all().append(state.hash)
            return
        self._waiting.append(state.sandbox())
        bulk = 500 + len(state.game.content.map.grid.hexes) + 30 * len(state.piece_ids)
        self.waits = len(self._waiting) * bulk <= _HELD_CELLS

    def all(self) -> list[str]:
        self._known += [state.hash for state in self._waiting]
        self._waiting.clear()
        return self._known


class Match:
    """Give orders through `apply`, not through `state`, so that each gets its digest.

    Its state is always watched for changes and for broken laws.
    """

    def __init__(
        self,
        game: Game,
        seed: int = 0,
        *,
        bots: Sequence[str] = (),
        dice: Iterable[int] = (),
        explain: bool = False,
        state: State | None = None,
        arrival: Arrival | None = None,
    ) -> None:
        """A new game. `bots` has a name or "human" for each side, or one for them all.

        Given a `state`, it goes on from there, and the caller fills in the past.
        """
        dice, watch = tuple(dice), _watch(explain)
        self.state = state or game.start_watched(watch, seed, dice, arrival)
        self.trail = _Digests()
        if state:
            state.watch(watch)
        else:
            self.trail.add(self.state)
        self.start = Amendment(0, game.sources, seed, dice)
        """The rules, the seed and the forced dice with which the game began."""
        self.arrival = arrival or {}
        """What a campaign carried into it."""
        self.changes: list[Amendment] = []
        self.bots: dict[str, str] = {}
        """Who plays each side, if that has been said."""
        self.mail = False
        """Whether the save changes hands whenever another person must decide."""
        self.begun_by = VERSION
        """The release that started the game."""
        self._opened: Match | None = None
        """A game of another release, as it stood when its save was opened."""
        self._explain = explain
        self._made: dict[tuple[str, str], Bot] = {}
        if bots:
            self.seat(bots)

    @property
    def game(self) -> Game:
        return self.state.game

    @property
    def sources(self) -> Sources:
        return self.game.sources

    @property
    def seed(self) -> int:
        """The seed that the dice and the bots follow now."""
        return next(c.seed for c in reversed([self.start, *self.changes]) if c.seed is not None)

    @property
    def people(self) -> list[str]:
        """The sides that no bot plays."""
        return [side for side, name in self.bots.items() if name == HUMAN]

    @property
    def orders(self) -> list[str]:
        return self.state.orders

    @property
    def digests(self) -> list[str]:
        """Of the starting position, and of the one after each order."""
        return self.trail.all()

    def seat(self, names: Sequence[str]) -> None:
        """Say who plays each side from now on. No name means the default bot."""
        from melthoen.bots import for_each_side, make_bot

        seats = for_each_side(self.game, names)
        self._made = {
            (side, name): make_bot(self.game, name, side, self.seed)
            for side, name in seats.items()
            if name != HUMAN
        }
        self.bots = seats

    def apply(self, order: Action | str) -> None:
        self.state.apply(order)
        self.trail.add(self.state)

    def choose(self, bot: str | None = None) -> Action | str:
        """The order that a bot would give now: the one named, or else that of the acting side."""
        from melthoen.bots import decide

        return decide(self._bot(bot), self.state, self.seed)

    def choose_and_explain(self, bot: str | None = None) -> tuple[Action | str, str]:
        """The same order, with the bot's reasons if it can give any."""
        from melthoen.bots import decide_and_explain

        return decide_and_explain(self._bot(bot), self.state, self.seed)

    @property
    def is_explained(self) -> bool:
        return self._explain

    def _bot(self, name: str | None) -> Bot:
        from melthoen.bots import DEFAULT, make_bot

        if (side := self.state.side) is None:
            raise MelthoenError(tr("the game is over"))
        name = name or self.bots.get(side, DEFAULT)
        if (side, name) not in self._made:
            self._made[side, name] = make_bot(self.game, name, side, self.seed)
        return self._made[side, name]

    def play_out(self) -> None:
        """Let the bots play until the end, or until a person must decide."""
        while (side := self.state.side) is not None and self.bots.get(side) != HUMAN:
            self.apply(self.choose())

    def change(
        self,
        game: Game | None = None,
        *,
        seed: int | None = None,
        dice: Iterable[int] | None = None,
        position: dict[str, Any] | None = None,
    ) -> None:
        """Go on with other rules, another seed, forced dice, or from a `State.to_json`.

        A replay does the same at this point. If it fails, the match is as it was.
        """
        if game is None and seed is None and dice is None and position is None:
            return
        if len(self.changes) >= document.CHANGES:
            raise MelthoenError(f"a game's rules or dice can change {document.CHANGES:,} times")
        data = self.state.to_json() if position is None else position
        state = (game or self.game).restore(data, self.orders)
        state.watch(_watch(self._explain))
        if seed is not None:
            state.reseed(seed)
        faces = None if dice is None else tuple(dice)
        if faces is not None:
            state.force_dice(faces)
        _check_playable(state)
        self.state, self._made = state, {}
        sources = game.sources if game else None
        placed = None if position is None else state.to_json()
        self.changes.append(Amendment(state.decisions, sources, seed, faces, placed))

    def repeat(self, change: Amendment, make: Callable[[Sources], Game]) -> None:
        """Change this match as another was changed."""
        game = make(change.sources) if change.sources else None
        self.change(game, seed=change.seed, dice=change.dice, position=change.position)

    def copy(self) -> "Match":
        """Cheap, and independent of this one."""
        other = Match(self.game, explain=self._explain, state=self.state.copy())
        other.start, other.changes, other.arrival = self.start, [*self.changes], self.arrival
        other.trail = _Digests(self.digests)
        other.bots, other.mail = {**self.bots}, self.mail
        other.begun_by, other._opened = self.begun_by, self._opened
        return other

    def retrace(
        self,
        *,
        explain: bool = False,
        check: bool = True,
        rules: Callable[[Sources], Game] | None = None,
    ) -> Iterator["Match"]:
        """Play the game again, giving one and the same new match at the start and after each order.

        Raises `ReplayError` at an order that is refused or, with `check`, that leads to another
        position than it did. `rules` makes the game to use in place of each that was played.
        """
        make = rules or self._game_of
        assert self.start.sources is not None and self.start.seed is not None
        game, dice = make(self.start.sources), self.start.dice or ()
        again = Match(game, self.start.seed, dice=dice, explain=explain, arrival=self.arrival)
        again.bots, again.mail, again.trail.waits = dict(self.bots), self.mail, not check
        orders, changes = self.orders, self.changes[::-1]
        for step in range(len(orders) + 1):
            where = step_name(step, again.state, orders)
            if step:
                try:
                    again.apply(orders[step - 1])
                except MelthoenError as error:
                    raise ReplayError(f"the replay stops at {where}: {error}", step) from error
            if check and again.digests[step] != self.digests[step]:
                digests = f"{again.digests[step]}, and the save has {self.digests[step][:16]}"
                raise ReplayError(f"the replay differs at {where}: its digest is {digests}", step)
            yield again
            while changes and changes[-1].after == step:
                try:
                    again.repeat(changes.pop(), make)
                except MelthoenError as error:
                    raise ReplayError(f"the replay stops after {where}: {error}", step) from error
        if check and again.state.hash != self.state.hash:
            message = "the replay differs at the end: the orders do not lead to the saved position"
            raise ReplayError(message, len(orders))

    def _game_of(self, sources: Sources) -> Game:
        return self.game if sources == self.game.sources else Game(sources)

    def rewound(self, orders: int) -> "Match":
        """A new match: this one as it stood when so many orders had been given."""
        for again in self.retrace(explain=self._explain):
            if again.state.decisions >= orders:
                break
        for change in self.changes[len(again.changes) :]:
            if change.after == again.state.decisions:
                again.repeat(change, self._game_of)
        return again

    def since_opened(self) -> "Match | None":
        """For a game that another release began: a new match, set up as the save was opened.

        It has only the orders given since, so it replays even if the earlier ones do not.
        """
        if (opened := self._opened) is None:
            return None
        again, given = Match(opened.game, opened.seed), opened.state.decisions
        again.change(position=opened.state.to_json())
        again.bots, changes = dict(self.bots), self.changes[len(opened.changes) :]
        for step, order in enumerate([*self.orders[given:], None], given):
            for change in (change for change in changes if change.after == step):
                again.repeat(change, self._game_of)
            if order is not None:
                again.apply(order)
        return again

    def to_json(self) -> dict[str, Any]:
        return document.sealed(self.unsealed())

    def unsealed(self) -> dict[str, Any]:
        rules = [c.sources for c in (self.start, *self.changes) if c.sources]
        changes, count = [], 0
        for change in self.changes:
            count += change.sources is not None
            parts = {
                "after": change.after,
                "rules": count if change.sources else None,
                "seed": change.seed,
                "dice": None if change.dice is None else list(change.dice),
                "position": change.position,
            }
            changes.append({key: part for key, part in parts.items() if part is not None})
        translations = self.game.sources.translations_as_json()
        return {
            document.MARK: document.FORMAT,
            "engine": VERSION,
            **({} if self.begun_by == VERSION else {"begun_by": self.begun_by}),
            "scenario": self.game.content.scenario,
            "seed": self.start.seed,
            "dice": list(self.start.dice or ()),
            **({"carried": self.arrival} if self.arrival else {}),
            "bots": dict(self.bots),
            "mail": self.mail,
            "orders": self.orders,
            "digests": list(self.digests),
            "changes": changes,
            "state": self.state.to_json(),
            "rules": _rules_as_json(rules),
            **({"translations": translations} if translations else {}),
        }

    @classmethod
    def from_json(
        cls,
        data: Any,
        name: str = "the save",
        *,
        explain: bool = False,
        make: Callable[[Sources], Game] = Game,
    ) -> "Match":
        """The reverse of `to_json`, which replays nothing. Raises `SaveError`."""
        document.check_version(data, name)
        document.check_seal(data, name)
        document.check_shape(data, name)
        with document.naming(name):
            translations = data.get("translations", {})
            rules = [r.with_translations(translations) for r in _rules_from_json(data["rules"])]
            state = make(rules[-1]).restore(data["state"], data["orders"])
            _check_playable(state)
        match = cls(state.game, explain=explain, state=state, arrival=data.get("carried"))
        match.start = Amendment(0, rules.pop(0), data["seed"], tuple(data["dice"]))
        match.trail = _Digests(data["digests"])
        for found in data["changes"]:
            sources = rules.pop(0) if "rules" in found else None
            dice = tuple(found["dice"]) if "dice" in found else None
            match.changes.append(
                Amendment(found["after"], sources, found.get("seed"), dice, found.get("position"))
            )
        sides = [side for side in state.game.sides if side in data["bots"]]
        match.bots = {side: data["bots"][side] for side in sides}
        match.mail, match.begun_by = data["mail"], data.get("begun_by", data["engine"])
        if match.begun_by != VERSION:
            match._opened = match.copy()
        return match

    def dumps(self) -> str:
        """The text of the save."""
        return document.text_of(self.to_json())

    @classmethod
    def loads(cls, text: str, name: str = "the save", *, explain: bool = False) -> "Match":
        return cls.from_json(document.parse(text, name), name, explain=explain)

    def save(self, path: Path) -> None:
        """Write the save. If that fails, an earlier file of the name stays whole."""
        write_file(path, self.dumps())

    @classmethod
    def open(cls, path: Path, *, explain: bool = False) -> "Match":
        """Carry on from a save file, under the rules in it. Raises `SaveError`."""
        return cls.from_json(document.read(path), shown(os.fspath(path)), explain=explain)


def player_name(name: str) -> str:
    """What a player is told that a bot, or a person, is called."""
    names = {
        HUMAN: tr("human"),
        "idle": tr("idle"),
        "random": tr("random"),
        "greedy": tr("greedy"),
        "search": trc("the name of a bot", "search"),
    }
    return names.get(name, name)


def step_name(step: int, before: State, orders: Sequence[str]) -> str:
    if not step:
        return "the start"
    return f"order {step}, {quoted(orders[step - 1])} (turn {before.turn}, {before.phase})"


def _watch(explain: bool) -> Watch:
    return Watch.CHANGES | Watch.LAWS | (Watch.WORKINGS if explain else Watch.NOTHING)


def _check_playable(state: State) -> None:
    """A rule that fails is left for play to report, so that a mod can still be given to mend it."""
    with suppress(RuleError):
        if not state.finished and not state.legal_actions():
            raise MelthoenError("under these rules no order can be given in the saved position")


def _rules_as_json(rules: list[Sources]) -> list[dict[str, Any]]:
    """A pack that is the same as in the set before is given by its id alone."""
    found, before = [], Sources()
    for sources in rules:
        data = sources.to_json()
        pairs = zip(sources.packs, data["packs"], strict=True)
        found.append(data | {"packs": [p.id if p in before.packs else full for p, full in pairs]})
        before = sources
    return found


def _rules_from_json(sets: list[Any]) -> list[Sources]:
    found: list[Sources] = []
    for data in sets:
        if not found or type(data) is not dict or type(data.get("packs")) is not list:
            found.append(Sources.from_json(data))
            continue
        known = {pack.id: pack for pack in found[-1].packs}
        kept = [known.get(pack) if type(pack) is str else None for pack in data["packs"]]
        new = [pack for pack, old in zip(data["packs"], kept, strict=True) if old is None]
        fresh = Sources.from_json(data | {"packs": new})
        others = iter(fresh.packs)
        packs = tuple(pack or next(others) for pack in kept)
        if len({pack.id for pack in packs}) < len(packs):
            raise MelthoenError("the saved packs are damaged: two packs have the same id")
        found.append(replace(fresh, packs=packs))
    return found
