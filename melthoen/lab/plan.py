"""What a batch is to play."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass

from melthoen.bots import for_each_side, make_bots
from melthoen.core.api import Sources, command_line
from melthoen.core.api.campaigns import Campaign, Playable, campaign_of, playable, read_playable
from melthoen.lab.matchup import Matchup


@dataclass(frozen=True)
class Setup:
    """A scenario, mods and settings, as the user named them."""

    scenario: str
    mods: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()

    def plus(self, mods: Sequence[str] = (), settings: Sequence[str] = ()) -> "Setup":
        return Setup(self.scenario, (*self.mods, *mods), (*self.settings, *settings))

    def load(self) -> Playable:
        return playable(read_playable(self.scenario, self.mods, self.settings))

    def command(self, verb: str, bots: Sequence[str], seed: int) -> str:
        """The command line that plays one game again."""
        words = ["melthoen", verb, self.scenario]
        for flag, values in (("--mod", self.mods), ("--set", self.settings)):
            words += [word for value in values for word in (flag, value)]
        return command_line(*words, "--bots", ",".join(bots), "--seed", str(seed))


@dataclass(frozen=True)
class Plan:
    setup: Setup
    matchup: Matchup
    seeds: range
    settles: bool = False
    """Whether it ends as soon as the answer is settled, with seeds to spare."""

    @property
    def game(self) -> Playable:
        return self.matchup.game

    def command(self, seed: int) -> str:
        verb = "campaign" if isinstance(self.game, Campaign) else "run"
        return self.setup.command(verb, self.matchup.bots, seed)


def matchup_of(game: Playable, bots: Sequence[str]) -> Matchup:
    """Refuses at once what would fail every game: no scenario, or the wrong bots."""
    if isinstance(game, Campaign):
        matchup = Matchup(game, tuple(for_each_side(game, bots).values()))
        for battle, own in game.games.items():
            make_bots(own, matchup.players(game, battle), 0)
        return matchup
    game.check_playable()
    make_bots(game, bots, 0)
    return Matchup(game, tuple(for_each_side(game, bots).values()))


def fingerprints(sources: Sources) -> list[tuple[str, str]]:
    """Each pack's name and a digest of its text, which is the same wherever its files lie."""
    found = []
    for pack in (pack for pack in sources.packs if pack.role != "campaign"):
        texts = json.dumps([file.text for file in pack.all_files()])
        name = f"--set {pack.files[0].text}" if pack.role == "setting" else pack.id
        found.append((name, hashlib.sha256(texts.encode()).hexdigest()))
    return (
        found
        + [(f"the campaign {id}", "") for id in campaign_of(sources)]
        + [(name, "") for name in sources.plugins]
    )
