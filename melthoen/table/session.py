"""One table: the game on it, who plays it, and what can be taken back.

Every change is made on a copy and drawn before it is kept, so one that fails changes nothing.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

from melthoen.bots import BUILT_IN, DEFAULT
from melthoen.broken_laws import BrokenLaws
from melthoen.core.api import Game, MelthoenError, Sources, State, quoted, tr
from melthoen.core.api.campaigns import Playable, playable
from melthoen.core.api.seen import seen_by, tells_nothing
from melthoen.pages.scenes import Scene, SceneBuilder
from melthoen.pages.steps import Step, is_blank, note, replayed_steps, step_of
from melthoen.saves import HUMAN, Match, ReplayError
from melthoen.saves.campaign import CampaignMatch
from melthoen.table.carrying import Carried, carried
from melthoen.table.drafts import Drafter
from melthoen.table.export import Exported, export
from melthoen.table.reloading import Files
from melthoen.table.setup import SetUp

_STEPS_KEPT = 60

Journals = Mapping[str | None, tuple[Step, ...]]
"""The latest steps in full, under None, and as each side may know them if the game hides things."""


@dataclass(frozen=True)
class Moment:
    """All that the page shows at one time."""

    match: Match
    scenes: SceneBuilder
    journals: Journals
    earlier: "Moment | None" = None
    """What undo goes back to."""
    setup: SetUp | None = None
    viewer: str | None = None
    """The side of the person at the screen. With None, everything is shown."""

    @cached_property
    def state(self) -> State:
        return self.setup.state if self.setup else seen_by(self.match.state, self.viewer)

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.journals.get(self.viewer, ())

    @property
    def next_viewer(self) -> str | None:
        """The person to whom the screen must now be passed."""
        side = self.match.state.side
        return side if self.viewer not in (None, side) and not self.bot_to_move else None

    @property
    def bot_to_move(self) -> bool:
        side = self.match.state.side
        return not self.setup and side is not None and self.match.bots[side] != HUMAN

    @cached_property
    def scene(self) -> Scene:
        return self.scenes.scene(self.state)

    @cached_property
    def drafter(self) -> Drafter:
        return Drafter(self.state, self.scenes.looks)


class Table:
    def __init__(
        self,
        files: Files,
        game: Game,
        seed: int,
        players: Sequence[str] = (),
        *,
        reveal: bool = False,
    ) -> None:
        """With `reveal`, nothing is hidden from the page."""
        self.files, self.reveal = files, reveal
        self.version = self._setting_number = time.time_ns() // 1_000_000
        """It goes up with each change. No earlier table had it, so an old page is never fooled."""
        self._faults = ""
        """Why the files as they stand cannot be loaded."""
        self._misfit = ""
        """Why this game cannot go on under them, though they can."""
        self._left_out: list[str] = []
        """The edits to the files that only a new game can have."""
        self._saved: Match | None = None
        """The match that was last saved or loaded."""
        self._exported: SetUp | None = None
        self.news = ""
        self._broken_laws = BrokenLaws()
        """In this game, since its rules were last loaded."""
        self._on_disk = game
        """The latest rules in the files that could be loaded."""
        self._game_number = self.version
        self._blueprint: SetUp | None = None
        """The set-up that the game began from, until its first order."""
        players = players or [HUMAN, *[DEFAULT] * (len(game.sides) - 1)]
        self.now = _opening(Match(game, seed, bots=players, explain=True), self._scenes(game))
        self._before_setup = self.now
        self._keep(self.now)

    def _scenes(self, game: Game) -> SceneBuilder:
        return SceneBuilder(game, hides=not self.reveal)

    def _with_viewer(self, moment: Moment) -> Moment:
        """A person stays at the screen until it is passed on. With only bots, all is shown."""
        match = moment.match
        people = [] if self.reveal or not match.game.hides else match.people
        wanted = (moment.viewer, match.state.side, *people)
        viewer = next((side for side in wanted if side in people), None)
        return moment if viewer == moment.viewer else replace(moment, viewer=viewer, setup=None)

    def _keep(self, moment: Moment, news: str = "") -> None:
        moment = self._with_viewer(moment)
        _ = moment.scene, moment.setup or moment.match.state.legal_actions()
        self.version += 1
        if moment.scenes is not self.now.scenes:
            self._setting_number = self.version
        if moment.scenes is not self.now.scenes or not moment.match.state.decisions:
            self._broken_laws = BrokenLaws()
        self._broken_laws.add(() if moment.viewer else moment.match.state.breaches)
        self.now, self.news = moment, news

    def view(self, setting: int | None = None) -> dict[str, Any]:
        """`setting` is the number of the one that the page has already."""
        now, game = self.now, self.now.match.game
        return {
            "version": self.version,
            "setting_number": self._setting_number,
            "setting": None if setting == self._setting_number else now.scenes.setting(),
            "scene": {name: list(section.items()) for name, section in now.scene.items()},
            "steps": now.steps,
            "orders": now.steps[-1].get("number", 0) if now.viewer else now.match.state.decisions,
            "pass_to": now.next_viewer and game.sides.index(now.next_viewer),
            "hides": now.viewer is not None,
            "game_number": self._game_number,
            "players": list(now.match.bots.values()),
            "bots": [HUMAN, *BUILT_IN, *game.sources.bots()],
            "bot_to_move": now.bot_to_move,
            "plain": [] if now.setup or now.bot_to_move or now.next_viewer else now.drafter.plain,
            "can_undo": self._undone() is not None,
            "setup": now.setup and now.setup.palette(now.scenes.looks),
            "news": self.news,
            "problems": self._faults or self._misfit,
            "left_out": "\n".join(self._left_out),
            "can_restart": bool(self._misfit or self._left_out) and not self._faults,
            "warnings": "\n".join(map(str, game.warnings)),
            "broken_laws": "\n".join(map(str, reversed(self._broken_laws.firsts()))),
        }

    def unsaved(self) -> list[str]:
        """Which of "game" and "setup" would be lost with the table."""
        match, setup = self.now.match, self.now.setup
        has_game = (match.state.decisions or match.changes) and match is not self._saved
        has_setup = setup and setup.edited and setup is not self._exported
        return ["game"] * bool(has_game) + ["setup"] * bool(has_setup)

    def save(self) -> str:
        text, self._saved = self.dumps(), self.now.match
        return text

    def dumps(self) -> str:
        """The text of a save that the player is not given."""
        return self.now.match.dumps()

    def pick_up(self, saved: Match | CampaignMatch, viewer: str | None) -> None:
        """Go on from `dumps` as if nobody had left their seat, or the screen."""
        self._put(saved if isinstance(saved, Match) else saved.match, "")
        self._keep(replace(self.now, viewer=viewer))
        self._saved = None

    def export(self) -> Exported:
        self._exported = setup = self.setup()
        return export(setup.state, fresh=setup.fresh)

    def person_to_move(self) -> Moment:
        """The moment, if an order may be given in it."""
        if self.now.setup or self.now.bot_to_move or self.now.match.state.finished:
            raise MelthoenError(tr("no order is wanted from a player now"))
        if self.now.next_viewer:
            raise MelthoenError(tr("the screen must be passed to the next player first"))
        return self.now

    def pass_screen(self) -> None:
        if viewer := self.now.next_viewer:
            self._keep(replace(self.now, viewer=viewer, earlier=None))

    def order(self, order: str) -> None:
        self._keep(_after(self.person_to_move(), order))

    def let_bot_move(self) -> None:
        """Up to the first order that shows, so that the page cannot count those that do not."""
        now = moment = self.now
        while moment.bot_to_move and moment.steps is now.steps and moment.scene == now.scene:
            moment = _after(moment, str(moment.match.choose()))
        if moment is not now:
            self._keep(moment)

    def _undone(self) -> Moment | None:
        """The moment before a person's last order, unless chance has had its say since."""
        moment = self.now.earlier
        while moment and moment.bot_to_move:
            moment = moment.earlier
        return moment

    def undo(self) -> None:
        if (moment := self._undone()) is None:
            cause = tr("nothing can be taken back past a die roll or a random draw")
            also = ", " + tr("or past a chance to learn something")
            raise MelthoenError(cause + also * bool(self.now.viewer))
        self._keep(moment)

    def seat(self, players: Sequence[str]) -> None:
        match = self.now.match.copy()
        match.seat(players)
        self._keep(replace(self.now, match=match, earlier=None))

    def _players(self, game: Game) -> list[str]:
        return [self.now.match.bots.get(side, DEFAULT) for side in game.sides]

    def _follows_files(self) -> bool:
        return self.now.match.game.content.scenario == self._on_disk.content.scenario

    def restart(self, seed: int) -> None:
        game = self._on_disk if self._follows_files() else self.now.match.game
        match = Match(game, seed, bots=self._players(game), explain=True)
        scenes = self.now.scenes if game is self.now.scenes.game else self._scenes(game)
        self._keep(_opening(match, scenes), tr("A new game."))
        self._begin_afresh()

    def _begin_afresh(self) -> None:
        self._blueprint, self._game_number, self._saved = None, self.version, self.now.match
        self._misfit, self._left_out = "", []

    def load(self, match: Match, name: str) -> None:
        """Go on with a save. If no person plays in it, one takes over the side that is to move."""
        players = [match.bots.get(side, HUMAN) for side in match.game.sides]
        if HUMAN not in players:
            players[match.game.sides.index(match.state.side or match.game.sides[0])] = HUMAN
        match.seat(players)
        self._put(match, self._loaded(name, match.sources))

    def open(self, text: str, name: str) -> None:
        self.load(Match.loads(text, name, explain=True), name)

    def next_battle(self) -> None:
        raise MelthoenError("this game is no part of a campaign")

    def _loaded(self, name: str, sources: Sources) -> str:
        if sources == self._sources_on_disk():
            return tr("Loaded {file}.", file=name)
        return tr("Loaded {file}, under the rules that it was saved with.", file=name)

    def _sources_on_disk(self) -> Sources:
        return self._on_disk.sources

    def _put(self, match: Match, news: str) -> None:
        """In place of the one that was on the table."""
        self._keep(Moment(match, self._scenes(match.game), _last_steps(match)), news)
        self._begin_afresh()

    def begin_setup(self) -> None:
        match = self.now.match
        if self.now.setup:
            return
        if self.now.viewer:
            raise MelthoenError(
                tr("set-up mode would show what is hidden; serve the game with --reveal")
            )
        untouched = not match.state.decisions
        setup = SetUp.of(match.state, fresh=untouched and not (match.changes or match.arrival))
        if untouched and self._blueprint and self._blueprint.state.game is match.game:
            setup = self._blueprint
        self._before_setup = self.now
        self._keep(replace(self.now, setup=setup, earlier=None))

    def setup(self) -> SetUp:
        if self.now.setup is None:
            raise MelthoenError("the table is not in set-up mode")
        return self.now.setup

    def edit(self, change: Callable[[SetUp], None]) -> None:
        setup = self.setup().copy()
        change(setup)
        self._keep(replace(self.now, setup=setup, earlier=self.now))

    def end_setup(self, *, keep: bool) -> None:
        setup, now = self.setup(), self.now
        if not (keep and setup.edited):
            unchanged = now.match is self._before_setup.match
            self._keep(self._before_setup if unchanged else replace(now, setup=None, earlier=None))
            return
        match = now.match.copy()
        match.change(position=setup.position())
        self._keep(Moment(match, now.scenes, _noted(now, tr("The pieces are set up afresh."))))
        self._blueprint = setup if setup.fresh else None

    def look_at_files(self) -> None:
        """Reload the rules if a file has been saved. If they cannot be played, say why."""
        if not self.files.have_changed():
            return
        try:
            sources = self.files.read()
            if sources == self._sources_on_disk() and not self._faults:
                return
            played = playable(sources)
        except MelthoenError as error:
            self._faults, self.news, self.version = str(error), "", self.version + 1
            return
        self._faults = self._misfit = ""
        try:
            self._follow(played)
        except MelthoenError as error:
            self._misfit, self.news, self.version = str(error), "", self.version + 1

    def _follow(self, played: Playable) -> None:
        """The files hold these rules now."""
        if not isinstance(played, Game):
            raise MelthoenError("the files now hold a campaign; start the table again to play it")
        follows, self._on_disk = self._follows_files(), played
        if follows and played.sources != self.now.match.game.sources:
            self._reload(played)
        else:
            self._keep(self.now, tr("The files can be loaded."))

    def _reload(self, game: Game) -> None:
        now, scenes = self.now, self._scenes(game)
        if game.sides != now.match.game.sides and now.match.state.decisions:
            sides = ", ".join(map(quoted, game.sides))
            raise MelthoenError(f"the sides are now {sides}: start a new game to play with them")
        told: Carried | None = None
        if now.match.state.decisions or now.match.changes:
            match, told = now.match.copy(), carried(now.match.state, game)
            match.change(game, position=told.position)
            told = _discreet(told) if now.viewer else told
            moment = Moment(match, scenes, _noted(now, _reloaded(told)), viewer=now.viewer)
        else:
            seed, arrival = now.match.seed, now.match.arrival
            match = Match(game, seed, bots=self._players(game), explain=True, arrival=arrival)
            moment = _opening(match, scenes)
        if now.setup:
            told = carried(now.setup.state, game)
            setup = SetUp(game.restore(told.position), fresh=now.setup.fresh)
            moment = replace(moment, setup=setup.copy() if now.setup.edited else setup)
        self._keep(moment, _reloaded(told))
        self._left_out = list(dict.fromkeys([*self._left_out, *(told.left_out if told else ())]))


def _reloaded(told: Carried | None) -> str:
    return " ".join([tr("The rules are reloaded."), *(told.applied if told else ())])


def _discreet(told: Carried) -> Carried:
    """Which edits play has overtaken would tell what the hidden pieces have done."""
    caveat = "An edit to a piece or a variable applies only if play has not changed it."
    return Carried(told.position, [], [caveat] if told.applied or told.left_out else [])


def _viewers(game: Game) -> list[str | None]:
    return [None, *game.sides * game.hides]


def _extended(steps: tuple[Step, ...], step: Step) -> tuple[Step, ...]:
    """Each step is numbered within its own journal. One in which nothing was seen is left out."""
    if steps and is_blank(step):
        return steps
    number = steps[-1].get("number", 0) + 1 if steps else 0
    return (*steps[1 - _STEPS_KEPT :], step | {"number": number})


def _told(match: Match, journals: Journals) -> Journals:
    steps = ((side, step_of(seen_by(match.state, side))) for side in _viewers(match.game))
    return {side: _extended(journals.get(side, ()), step) for side, step in steps}


def _noted(moment: Moment, text: str) -> Journals:
    sides = [None, *moment.match.game.sides]
    return {side: _extended(moment.journals.get(side, ()), note(text)) for side in sides}


def _opening(match: Match, scenes: SceneBuilder) -> Moment:
    return Moment(match, scenes, _told(match, {}))


def _after(now: Moment, order: str) -> Moment:
    """Where things are hidden, only a person's own orders that taught nothing can be undone."""
    match = now.match.copy()
    match.apply(order)
    is_final = match.state.drew_on_chance
    if now.viewer and not is_final:
        is_own = now.viewer == now.match.state.side == match.state.side
        is_final = not (is_own and tells_nothing(now.match.state, match.state))
    earlier = None if is_final else now
    return Moment(match, now.scenes, _told(match, now.journals), earlier, viewer=now.viewer)


def _last_steps(match: Match) -> Journals:
    """What led up to a save. One that does not play again as it went starts with no story."""

    def journal(side: str | None) -> tuple[Step, ...]:
        first = 0 if side else match.state.decisions + 1 - _STEPS_KEPT
        with suppress(ReplayError):
            return reduce(_extended, (step for _, step in replayed_steps(match, first, side)), ())
        return (note(tr("The earlier orders of this save do not play again as they went.")),)

    return {side: journal(side) for side in _viewers(match.game)}
