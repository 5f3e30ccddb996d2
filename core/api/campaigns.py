"""Campaigns: scenarios in a row, with what each hands on to the next.

campaign = Campaign(read_campaign("my_war.yaml"))
stage = campaign.opening()
state = campaign.start(stage, seed=1)
...                                       # play it to its end
sequel = campaign.sequel(stage, state)    # the next stage, or the outcome
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from melthoen.core.api.finding import Found
from melthoen.core.api.game import Game, State, Watch
from melthoen.core.diagnostics.errors import MelthoenError, PackError, Problem
from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.diagnostics.suggestions import nearest
from melthoen.core.packs import limits
from melthoen.core.packs.campaign_section import CAMPAIGNS, CARRIED_OWNERS, TOLD_KEYS, campaigns_in
from melthoen.core.packs.campaigns import reader
from melthoen.core.packs.campaigns.library import (
    Library,
    check_campaign_edits,
    edited_campaign,
    is_campaign,
)
from melthoen.core.packs.campaigns.outline import (
    END,
    Battle,
    Outline,
    Text,
    Told,
    check_paths,
    read_outline,
)
from melthoen.core.packs.campaigns.reader import add_campaign_mods, names_a_campaign, read_campaign
from melthoen.core.packs.content import Content
from melthoen.core.packs.manifest import manifest_of
from melthoen.core.packs.pack_reader import PathOrId, add_mods, read_scenario
from melthoen.core.packs.sources import PackSource, Sources
from melthoen.core.packs.translations import load_phrasebook
from melthoen.core.play.battle_rules import BattleRules, wins_of
from melthoen.core.play.carrying import Arrival, Baggage
from melthoen.core.play.compiled_game import Checked
from melthoen.core.runtime.chance import seed_of
from melthoen.core.translation.language import listed, tr
from melthoen.core.translation.phrasebook import NO_PHRASES

__all__ = [
    "Arrival",
    "Campaign",
    "Outcome",
    "Playable",
    "Sequel",
    "Stage",
    "Text",
    "add_campaign_mods",
    "campaign_of",
    "campaign_texts",
    "campaigns_in_pack",
    "check_campaign_edits",
    "edited_campaign",
    "games_of",
    "is_campaign",
    "names_a_campaign",
    "pack_of_campaign",
    "playable",
    "read_campaign",
    "read_playable",
    "with_mods",
]


class Result(NamedTuple):
    battle: str
    winners: tuple[str, ...]
    """Of the campaign's sides."""


@dataclass(frozen=True)
class Stage:
    """A battle that is about to begin, and all that has led to it."""

    battle: str
    earlier: tuple[Result, ...]
    baggage: Baggage
    arrival: Arrival

    @classmethod
    def first(cls, battle: str) -> "Stage":
        """For a first battle that has been set up already."""
        return cls(battle, (), Baggage(), {})

    @property
    def number(self) -> int:
        return len(self.earlier) + 1

    def seed(self, of_campaign: int) -> int:
        return seed_of("battle", of_campaign, self.number) % 1_000_000_000


@dataclass(frozen=True)
class Outcome:
    kind: str
    """The id of an ending, "end" or "battle_limit"."""
    winners: tuple[str, ...]
    text: str
    story: Text | None = None


@dataclass(frozen=True)
class Sequel:
    """What follows a battle: a stage or an outcome."""

    results: tuple[Result, ...]
    story: Text | None
    stage: Stage | None = None
    outcome: Outcome | None = None


class Campaign:
    """It never changes, and it pickles as its sources. Raises `PackError` with every fault."""

    def __init__(self, sources: Sources, *, spare_mods: bool = False) -> None:
        """With `spare_mods`, one that goes with no battle is no fault."""
        self.sources, log, library = sources, Log(), Library(sources)
        self.id = library.index.campaign
        section = library.campaigns(log)
        if section is None or self.id not in section.entries:
            raise MelthoenError(f"these packs hold no campaign {quoted(self.id)}")
        self._written = section.entries[self.id].written()
        outline = read_outline(self.id, section.entries[self.id], log)
        self.outline: Outline = outline.retold(load_phrasebook(sources, log))
        _stop_at_errors(log)
        self.games: Mapping[str, Game] = _load(self.outline, library, log)
        """By battle."""
        if not (log.errors or spare_mods):
            _check_mods(library, self.games.values(), log)
        _stop_at_errors(log)
        first = next(iter(self.games.values())).side_records
        own = {s.id: Told(s.id, s.span, Text(s.name, s.span), None) for s in first}
        self.side_names = {id: side.title for id, side in (self.outline.sides or own).items()}
        self.sides = tuple(self.side_names)
        self.hides = any(game.hides for game in self.games.values())
        self._rules = {
            id: BattleRules(battle, self.games[id]._compiled, self.sides, log)
            for id, battle in self.outline.battles.items()
        }
        self._check_names(log)
        _stop_at_errors(log)
        check_paths(self.outline, {id: one.results for id, one in self._rules.items()}, log)
        _stop_at_errors(log)
        self.warnings = log.problems

    def __reduce__(self) -> tuple[type, tuple[Sources]]:
        return Campaign, (self.sources,)

    def _check_names(self, log: Log) -> None:
        for ending in self.outline.endings.values():
            for node in (node for node in ending.winners or () if node.text not in self.sides):
                message = f"the campaign has no side {quoted(node.text)}"
                log.error(node.span, message, nearest(node.text, [*self.sides, "draw"]))
        declared = {
            owner: [name for game in self.games.values() for name in game.content.variables[owner]]
            for owner in CARRIED_OWNERS
        }
        for battle in self.outline.battles.values():
            for owner, carried in battle.carried.items():
                for name in (name for name in carried if name not in declared[owner]):
                    homes = [other for other in CARRIED_OWNERS if name in declared[other]]
                    hint = f'list it under "{homes[0]}"' if homes else ""
                    hint = hint or nearest(name, declared[owner]) or 'declare it under "variables"'
                    message = f"no battle has a {owner} variable {quoted(name)}"
                    log.error(carried[name].key, message, hint)
        if not any(battle.survivors for battle in self.outline.battles.values()):
            for battle in self.outline.battles.values():
                wanting = (*battle.carried["unit"].values(), *battle.deploy.values())
                for node in (*wanting, *battle.survivors_only)[:1]:
                    message = "this is about survivors, but none are carried over"
                    log.warning(node.key, message, 'under "carry", add "survivors: yes"')

    def without_mods(self) -> "Campaign | None":
        """None if it has no mods or settings."""
        plain = Library(self.sources).without_mods()
        return Campaign(plain) if plain else None

    def differences(self, other: "Campaign") -> Iterator[tuple[str, str]]:
        """The paths at which it is written otherwise, each with its battle if it is about one."""
        for keys in _differences(other._written, self._written):
            is_fought = keys[0] == "battles" and keys[1:] and keys[1] in self.games
            yield ".".join([CAMPAIGNS, self.id, *keys]), keys[1] if is_fought else ""

    @property
    def title(self) -> str:
        return self.outline.title

    def battle_title(self, battle: str) -> str:
        if battle not in self.games:  # a mod has removed it since it was fought
            return battle
        name = self.outline.battles[battle].name
        return name.text if name else self.games[battle].content.title

    def sides_in(self, battle: str) -> dict[str, str]:
        """For each of the campaign's sides that takes part, the scenario's side that it plays."""
        ids = self.games[battle].sides
        return {side: ids[at] for side, at in self._rules[battle].sides.items()}

    def opening(self) -> Stage:
        return self._stage(next(iter(self.games)), (), Baggage())

    def _stage(self, battle: str, earlier: tuple[Result, ...], baggage: Baggage) -> Stage:
        return Stage(battle, earlier, *self._rules[battle].muster(baggage))

    def start(self, stage: Stage, seed: int, watch: Watch = Watch.NOTHING) -> State:
        """`seed` is the campaign's."""
        return self.games[stage.battle].start_watched(watch, stage.seed(seed), (), stage.arrival)

    def sequel(self, stage: Stage, state: State) -> Sequel:
        """What follows from a battle that has ended. A formula may raise `RuleError`."""
        rules, game = self._rules[stage.battle], self.games[stage.battle]
        play = (state if state.game is game else game.restore(state.to_json()))._play
        results = (*stage.earlier, Result(stage.battle, rules.winners(play)))
        counts = {wins_of(side): wins for side, wins in self.wins(results).items()}
        counts["attempts"] = sum(result.battle == stage.battle for result in results)
        counts["battles_fought"] = len(results)
        branch = rules.branch(play, counts)
        if branch.to not in self.games:
            return Sequel(results, branch.story, outcome=self._outcome(branch.to, results))
        if len(results) >= limits.BATTLES_FOUGHT:
            outcome = replace(self._outcome(END, results), kind="battle_limit")
            why = tr("No campaign goes on past {most} battles.", most=limits.BATTLES_FOUGHT)
            return Sequel(results, None, outcome=replace(outcome, text=f"{outcome.text} {why}"))
        baggage = rules.pack_up(play, counts, stage.baggage)
        return Sequel(results, branch.story, self._stage(branch.to, results, baggage))

    def wins(self, results: Iterable[Result]) -> dict[str, int]:
        """How many battles each side has won."""
        won = Counter(side for result in results for side in result.winners)
        return {side: won[side] for side in self.sides}

    def _outcome(self, id: str, results: tuple[Result, ...]) -> Outcome:
        ending, wins = self.outline.endings.get(id), self.wins(results)
        if ending and ending.winners is not None:
            named = {node.text for node in ending.winners}
            winners = tuple(side for side in self.sides if side in named)
            text = self._victory(winners)
        else:
            most = tuple(side for side in wins if wins[side] == max(wins.values()))
            are_allies = all(len({s in one.winners for s in most}) == 1 for one in results)
            winners = most if are_allies and len(most) < len(wins) else ()
            text = tr("{result} on battles won", result=self._victory(winners))
        if ending is None:
            return Outcome(id, winners, f"{text}.")
        return Outcome(id, winners, f"{text}: {ending.title}.", ending.story)

    def _victory(self, winners: tuple[str, ...]) -> str:
        names = [self.side_names[side] for side in winners]
        return tr("Victory for {sides}", sides=listed(names)) if names else tr("A draw")


def _differences(old: Any, new: Any) -> Iterator[tuple[str, ...]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in (key for key in old | new if key not in TOLD_KEYS):
            yield from ((key, *rest) for rest in _differences(old.get(key), new.get(key)))
    elif old != new:
        yield ()


def _stop_at_errors(log: Log) -> None:
    if log.errors:
        raise PackError(log.problems)


def _load(outline: Outline, library: Library, log: Log) -> dict[str, Game]:
    """A setting is left out of each battle that has no such figure, if some battle has it."""
    loaded: dict[Sources, Game | None] = {}
    refused: dict[PackSource, list[Problem]] = {}
    games: dict[str, Game] = {}
    warnings: dict[Problem, list[Game]] = {}

    def load(sources: Sources, battle: Battle) -> Game | None:
        checked = Checked(sources)
        errors = [problem for problem in checked.problems if problem.severity == "error"]
        strays = [
            Problem(side.span, f"no battle has a side {quoted(side.id)}", "name a scenario's own")
            for side in checked.content.records.get("sides", {}).values()
        ]
        for setting in (pack for pack in sources.packs if pack.role == "setting"):
            if own := [error for error in errors + strays if error.span.source in setting.files]:
                refused.setdefault(setting, own)
                others = tuple(pack for pack in sources.packs if pack is not setting)
                return load(replace(sources, packs=others), battle)
        if errors:
            raise PackError(checked.problems)
        game = Game(checked)
        game.check_playable()
        for warning in game.warnings:
            warnings.setdefault(warning, []).append(game)
        return game

    for id, battle in outline.battles.items():
        try:
            if (sources := library.of_battle(battle)) not in loaded:
                loaded[sources] = None
                loaded[sources] = load(sources, battle)
            if game := loaded[sources]:
                games[id] = game
        except PackError as error:
            for problem in error.problems:
                log.add(problem)
    used = {pack for game in games.values() for pack in game.sources.packs}
    for problem in (one for setting in refused.keys() - used for one in refused[setting]):
        log.add(problem)
    for warning, having in warnings.items():
        if _holds_in_all(warning, having, games.values()):
            log.add(warning)
    return games


def _check_mods(library: Library, games: Iterable[Game], log: Log) -> None:
    used = {pack for game in games for pack in game.sources.packs}
    for id in library.index.mods:
        if (mod := library.packs.get(id)) and mod not in used:
            message = f'the mod "{id}" goes with no battle of this campaign'
            hint = 'it is for another scenario or game; see what it "requires"'
            log.error(manifest_of(mod).span, message, hint)


def _holds_in_all(warning: Problem, having: list[Game], games: Iterable[Game]) -> bool:
    """What one battle uses is not unused."""
    return "is never used" not in warning.message or all(
        game in having
        for game in games
        if any(warning.span.source in pack.files for pack in game.sources.packs)
    )


Playable = Game | Campaign


def read_playable(
    target: PathOrId, mods: Iterable[PathOrId] = (), settings: Iterable[str] = ()
) -> Sources:
    """A scenario or, failing that, a campaign."""
    mods = list(mods)
    read = read_campaign if names_a_campaign(target, mods) else read_scenario
    return read(target, mods, settings)


def playable(sources: Sources) -> Playable:
    return Campaign(sources) if is_campaign(sources) else Game(sources)


def campaign_of(sources: Sources) -> list[str]:
    """Its id, if they are a campaign's."""
    return [Library(sources).index.campaign] if is_campaign(sources) else []


def pack_of_campaign(sources: Sources) -> PackSource:
    """The one that was named for it."""
    library = Library(sources)
    return library.packs[library.index.own[0]]


def games_of(played: Playable) -> list[Game]:
    """A campaign's, each once and in the order of its battles, or else the one game."""
    return [played] if isinstance(played, Game) else list(dict.fromkeys(played.games.values()))


def with_mods(
    sources: Sources, mods: Iterable[PathOrId] = (), settings: Iterable[str] = ()
) -> Sources:
    """Of a scenario or a campaign."""
    return (add_campaign_mods if is_campaign(sources) else add_mods)(sources, mods, settings)


def campaigns_in_pack(pack: Found, others: Iterable[PathOrId] = ()) -> list[str]:
    """The ids of those that it writes or changes. It may require `others`."""
    return [] if pack.is_map else list(reader.campaigns_of(pack._place, others))


def campaign_texts(content: Content) -> list[Text]:
    """Every name and story of the campaigns in some packs, with its place."""
    section = content.tree and campaigns_in(content.tree)
    nodes = section.entries.items() if section else ()
    return [
        text
        for id, node in nodes
        for text in read_outline(id, node, Log()).retold(NO_PHRASES).texts()
    ]
