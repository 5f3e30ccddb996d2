"""A campaign in play: the match of each battle so far, saved as one file.

What is carried between battles is not stored. It is worked out again from the battles themselves.
"""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from melthoen.core.api import VERSION, Game, MelthoenError, Sources, State, listing, quoted
from melthoen.core.api.campaigns import Campaign, Outcome, Sequel, Stage, with_mods
from melthoen.core.api.files import shown
from melthoen.output_files import Path
from melthoen.saves import document
from melthoen.saves.match import HUMAN, Match

_PARTS = {"campaign": str, "seed": int, "bots": dict, "battles": list, "rules": list, "packs": list}


@dataclass(frozen=True)
class Chapter:
    """One battle."""

    campaign: Campaign
    """The latest rules under which it was played, which say what follows it."""
    stage: Stage
    match: Match

    @property
    def title(self) -> str:
        return self.campaign.battle_title(self.stage.battle)

    @property
    def sides(self) -> dict[str, str]:
        """By the campaign's side, the scenario's."""
        return self.campaign.sides_in(self.stage.battle)

    def is_seen_by(self, side: str | None) -> bool:
        """Not if the battle has secrets, and that side of the campaign takes no part in it."""
        return side is None or side in self.sides or not self.match.game.hides

    @property
    def sequel(self) -> Sequel | None:
        state = self.match.state
        return self.campaign.sequel(self.stage, state) if state.finished else None


class CampaignMatch:
    """Give orders to `match`. When that has ended, `advance` begins the next battle."""

    def __init__(self, chapters: Sequence[Chapter], seed: int) -> None:
        self.chapters, self.seed = list(chapters), seed
        self.bots: dict[str, str] = {}
        """Who plays each of the campaign's sides, if that has been said."""

    @classmethod
    def begin(
        cls, campaign: Campaign, seed: int = 0, *, dice: Sequence[int] = (), explain: bool = False
    ) -> "CampaignMatch":
        return cls([_chapter(campaign, campaign.opening(), seed, dice, explain)], seed)

    @property
    def now(self) -> Chapter:
        return self.chapters[-1]

    @property
    def campaign(self) -> Campaign:
        return self.now.campaign

    @property
    def match(self) -> Match:
        return self.now.match

    @property
    def sources(self) -> Sources:
        return self.campaign.sources

    @property
    def people(self) -> list[str]:
        return [side for side, name in self.bots.items() if name == HUMAN]

    @property
    def mail(self) -> bool:
        return self.match.mail

    @mail.setter
    def mail(self, mail: bool) -> None:
        self.match.mail = mail

    @property
    def outcome(self) -> Outcome | None:
        return sequel.outcome if (sequel := self.now.sequel) else None

    def at(self, match: Match) -> "CampaignMatch":
        """The same campaign, with another match for its present battle."""
        other = CampaignMatch([*self.chapters[:-1], replace(self.now, match=match)], self.seed)
        playing = {own: match.bots[id] for own, id in self.now.sides.items() if id in match.bots}
        other.bots = self.bots | playing
        return other

    def seat(self, names: Sequence[str]) -> None:
        """Name a player for each of the campaign's sides, or one for all."""
        self.bots = checked_players(self.campaign, names)
        self._seat(self.now)

    def _seat(self, chapter: Chapter) -> None:
        if self.bots:
            chapter.match.seat(players_of(chapter.campaign, chapter.stage.battle, self.bots))

    def advance(self) -> None:
        """If it fails, the campaign is as it was."""
        sequel, last = self.now.sequel, self.match
        if sequel is None or sequel.stage is None:
            raise MelthoenError("the campaign is over" if sequel else "this battle is not over")
        faces = last.state.course.forced_faces
        chapter = _chapter(self.campaign, sequel.stage, self.seed, faces, last.is_explained)
        self._seat(chapter)
        chapter.match.mail = last.mail
        self.chapters.append(chapter)

    def play_out(self) -> None:
        """Let the bots play until the end, or until a person must decide."""
        self.match.play_out()
        while (sequel := self.now.sequel) and sequel.stage:
            self.advance()
            self.match.play_out()

    def check_fit(self, campaign: Campaign) -> Game:
        """The game that other rules have for the present battle, if they can take over."""
        battle = self.now.stage.battle
        if set(campaign.sides) != set(self.campaign.sides):
            sides = listing(map(quoted, campaign.sides))
            raise MelthoenError(f"the campaign's sides are now {sides}, so it must start again")
        if battle not in campaign.games:
            raise MelthoenError(
                f"the campaign has come to {quoted(battle)}, which these rules lack"
            )
        return campaign.games[battle]

    def change(
        self,
        campaign: Campaign | None = None,
        *,
        seed: int | None = None,
        dice: Iterable[int] | None = None,
    ) -> None:
        """Go on with other rules, another seed or forced dice. If that fails, it is as it was."""
        game = campaign and self.check_fit(campaign)
        self.match.change(
            game if game and game.sources != self.match.game.sources else None,
            seed=None if seed is None else self.now.stage.seed(seed),
            dice=dice,
        )
        self.chapters[-1] = replace(self.now, campaign=campaign or self.campaign)
        self.seed = self.seed if seed is None else seed

    def position(self, viewer: str | None = None) -> dict[str, Any]:
        """What `melthoen campaign --json` prints. A viewer is one of the campaign's sides."""
        sequel, battles = self.now.sequel, []
        outcome = sequel and sequel.outcome
        for chapter in self.chapters:
            state, sides = chapter.match.state, chapter.sides
            if viewer and viewer in sides:
                seen = state.observe(sides[viewer])
            else:
                seen = state.position() if chapter.is_seen_by(viewer) else {}
            about = {"battle": chapter.stage.battle, "scenario": state.game.content.scenario}
            battles.append(seen | about | {"played_by": {id: own for own, id in sides.items()}})
        results = sequel.results if sequel else self.now.stage.earlier
        return {
            "campaign": self.campaign.id,
            "finished": outcome is not None,
            "winner": next(iter(outcome.winners), None) if outcome else None,
            "winners": list(outcome.winners) if outcome else [],
            "ending": {"kind": outcome.kind, "text": outcome.text} if outcome else None,
            "wins": self.campaign.wins(results),
            "next": sequel.stage.battle if sequel and sequel.stage else None,
            "battles": battles,
        }

    def to_json(self) -> dict[str, Any]:
        packs: dict[str, int] = {}
        campaigns = list(dict.fromkeys(chapter.campaign for chapter in self.chapters))

        def pooled(rules: dict[str, Any]) -> dict[str, Any]:
            own = (json.dumps(pack) for pack in rules["packs"])
            return rules | {"packs": [packs.setdefault(pack, len(packs)) for pack in own]}

        battles = []
        for chapter in self.chapters:
            match = chapter.match.unsealed()
            match["rules"] = list(map(pooled, match["rules"]))
            match.pop("translations", None)
            rules = campaigns.index(chapter.campaign)
            battles.append({"battle": chapter.stage.battle, "rules": rules, "match": match})
        translations = self.sources.translations_as_json()
        return document.sealed(
            {
                document.MARK: document.FORMAT,
                "engine": VERSION,
                "campaign": self.campaign.id,
                "seed": self.seed,
                "bots": dict(self.bots),
                "battles": battles,
                "rules": [pooled(campaign.sources.to_json()) for campaign in campaigns],
                "packs": list(map(json.loads, packs)),
                **({"translations": translations} if translations else {}),
            }
        )

    def dumps(self) -> str:
        return document.text_of(self.to_json())

    @classmethod
    def from_json(
        cls, data: Any, name: str = "the save", *, explain: bool = False
    ) -> "CampaignMatch":
        """The reverse of `to_json`, which replays nothing. Raises `SaveError`."""
        document.check_version(data, name)
        document.check_seal(data, name)
        rules, battles = _unpooled(data, name)
        chapters: list[Chapter] = []
        with document.naming(name):
            translations = data.get("translations", {})
            load = cache(
                lambda at: Campaign(Sources.from_json(rules[at]).with_translations(translations))
            )
            for battle, at, saved in battles:
                campaign = load(at)
                match = Match.from_json(saved, name, explain=explain, make=_maker(campaign))
                sequel = chapters[-1].sequel if chapters else None
                stage = sequel.stage if sequel else None if chapters else Stage.first(battle)
                is_known = (
                    battle in campaign.games and match.game.sides == campaign.games[battle].sides
                )
                if stage is None or stage.battle != battle or not is_known:
                    raise document.damaged(name, f"its rules do not lead to {quoted(battle)}")
                chapters.append(Chapter(campaign, stage, match))
        opened = cls(chapters, data["seed"])
        if data["bots"].keys() >= set(opened.campaign.sides):
            opened.bots = {side: data["bots"][side] for side in opened.campaign.sides}
        return opened


def checked_players(campaign: Campaign, names: Sequence[str]) -> dict[str, str]:
    """By the campaign's side. Refuses at once a bot that some battle lacks."""
    from melthoen.bots import for_each_side, make_bot

    bots = for_each_side(campaign, names)
    for battle, game in campaign.games.items():
        for side, name in zip(game.sides, players_of(campaign, battle, bots), strict=True):
            if name != HUMAN:
                make_bot(game, name, side, 0)
    return bots


def players_of(campaign: Campaign, battle: str, bots: dict[str, str]) -> list[str]:
    """For each side of a battle. One that is nobody's in the campaign goes to the first bot."""
    from melthoen.bots import DEFAULT

    own = {id: bots[side] for side, id in campaign.sides_in(battle).items()}
    spare = next((name for name in bots.values() if name != HUMAN), DEFAULT)
    return [own.get(id, spare) for id in campaign.games[battle].sides]


def open_any(path: Path, *, explain: bool = False) -> Match | CampaignMatch:
    """The save of one game, or of a campaign."""
    return from_any_json(document.read(path), shown(os.fspath(path)), explain=explain)


def saved_position(path: Path, mods: Sequence[str] = (), settings: Sequence[str] = ()) -> State:
    """With any further mods. Of a campaign, it is that of the battle that was last begun."""
    saved = open_any(path)
    state = (saved.match if isinstance(saved, CampaignMatch) else saved).state
    if not mods and not settings:
        return state
    if isinstance(saved, CampaignMatch):
        game = saved.check_fit(Campaign(with_mods(saved.campaign.sources, mods, settings)))
    else:
        game = Game(with_mods(saved.game.sources, mods, settings))
    return game.restore(state.to_json(), state.orders)


def from_any_json(data: Any, name: str, *, explain: bool = False) -> Match | CampaignMatch:
    kind = CampaignMatch if document.is_of_a_campaign(data) else Match
    return kind.from_json(data, name, explain=explain)


def _chapter(
    campaign: Campaign, stage: Stage, seed: int, dice: Sequence[int], explain: bool
) -> Chapter:
    game = campaign.games[stage.battle]
    match = Match(game, stage.seed(seed), dice=dice, explain=explain, arrival=stage.arrival)
    return Chapter(campaign, stage, match)


def _maker(campaign: Campaign) -> Callable[[Sources], Game]:
    games = {game.sources: game for game in campaign.games.values()}
    return lambda sources: games.get(sources) or Game(sources)


def _unpooled(data: Any, name: str) -> tuple[list[Any], list[tuple[str, int, Any]]]:
    """The campaign's sets of rules, and each battle's id, set and save."""
    for key, kind in _PARTS.items():
        if type(data.get(key)) is not kind:
            raise document.damaged(name, f'"{key}" is missing or of the wrong type')
    if not 0 < len(data["battles"]) <= document.BATTLES or len(data["rules"]) > document.BATTLES:
        raise document.damaged(name, "it has no battles, or more than a campaign can have")

    def whole(rules: Any) -> Any:
        if len(set(rules["packs"])) < len(rules["packs"]):
            raise ValueError
        return rules | {"packs": [data["packs"][at] for at in rules["packs"]]}

    try:
        rules, battles = list(map(whole, data["rules"])), []
        for entry in data["battles"]:
            match = entry["match"] | {"rules": list(map(whole, entry["match"]["rules"]))}
            at = range(len(rules))[entry["rules"]]
            battles.append((str(entry["battle"]), at, document.sealed(match)))
        if not all(type(bot) is str for bot in data["bots"].values()):
            raise ValueError
    except (LookupError, TypeError, ValueError):
        raise document.damaged(name, "a battle or its rules have the wrong shape") from None
    return rules, battles
