"""Playing one game of a batch, and making its row."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from melthoen.bots import decide, make_bots
from melthoen.broken_laws import BrokenLaws
from melthoen.core.api import MelthoenError, State, Watch
from melthoen.core.api.campaigns import Campaign, Playable
from melthoen.lab import FORMAT, Row
from melthoen.lab.campaigns import joined
from melthoen.lab.losses import Losses
from melthoen.lab.reruns import Reruns
from melthoen.lab.uses import Uses
from melthoen.saves.campaign import players_of

WATCHED = Watch.RULES | Watch.CHANGES | Watch.LAWS
BREACH = ("law", "file", "line", "rule", "turn", "order", "text", "times")
"""What a row keeps of each broken law."""
_HUGE = 10**18


@dataclass(frozen=True)
class Matchup:
    """A game or a campaign, and a bot for each of its sides. With a seed, that settles it all."""

    game: Playable
    bots: tuple[str, ...]

    def play(self, seed: int) -> Row:
        """Whatever goes wrong in the game is its row's `error`."""
        state, laws = None, BrokenLaws()
        try:
            if isinstance(self.game, Campaign):
                row = self._heading(seed) | self._campaign(self.game, seed, laws)
            else:
                state = self.game.start_watched(WATCHED, seed)
                row = self._heading(seed) | self._played(state, self.bots, seed, laws)
        except (Exception, SystemExit) as error:
            cause = str(error) if isinstance(error, MelthoenError) else repr(error)
            row = self.failed(seed, cause, state)
        broken = [{key: found[key] for key in BREACH} for found in laws.as_json()]
        return row | {"broken_laws": broken} if broken else row

    def failed(self, seed: int, cause: str, state: State | None = None) -> Row:
        reached = {"turns": state.turn, "decisions": state.decisions} if state else {}
        return self._heading(seed) | reached | {"error": cause}

    def _heading(self, seed: int) -> Row:
        return {"format": FORMAT, "seed": seed, "bots": list(self.bots)}

    @property
    def _measures_luck(self) -> bool:
        """Only if a bot has to study the game anyway. A battle's luck is not a campaign's."""
        is_studied = not {"greedy", "search"}.isdisjoint(self.bots)
        return is_studied and not isinstance(self.game, Campaign)

    def players(self, campaign: Campaign, battle: str) -> list[str]:
        return players_of(campaign, battle, dict(zip(campaign.sides, self.bots, strict=True)))

    def _campaign(self, campaign: Campaign, seed: int, laws: BrokenLaws) -> Row:
        stage, rows = campaign.opening(), []
        while True:
            state, names = (
                campaign.start(stage, seed, WATCHED),
                self.players(campaign, stage.battle),
            )
            rows.append(self._played(state, names, stage.seed(seed), laws))
            if (sequel := campaign.sequel(stage, state)).stage is None:
                return joined(campaign, rows, sequel)
            stage = sequel.stage

    def _played(self, state: State, names: Sequence[str], seed: int, laws: BrokenLaws) -> Row:
        """The loop of `play_out`, with counting added."""
        bots, losses, uses = make_bots(state.game, names, seed), Losses(state), Uses(state)
        reruns = Reruns(state.game.sides if self._measures_luck else (), bots, names, seed)
        laws.add(state.breaches)
        while (side := state.side) is not None:
            order = decide(bots[side], state, seed)
            uses.before_order()
            reruns.apply(state, order)
            uses.after_order()
            assert state.last_action is not None
            losses.after(state.last_action)
            laws.add(state.breaches)
        assert state.ending
        return {
            "winner": state.winner,
            "winners": state.winners,
            "turns": state.turn,
            "decisions": state.decisions,
            "scores": {side: figure(score) for side, score in state.scores.items()},
            "hash": state.hash,
            "error": None,
            "units": {
                side: {type: {k: figure(v) for k, v in own.items()} for type, own in types.items()}
                for side, types in losses.by_type.items()
            },
            "fallen": dict(losses.fallen),
            "ending": state.ending._asdict(),
            **uses.as_row(),
            "luck": {side: figure(luck) for side, luck in reruns.luck.items()},
            "reruns": reruns.winners,
        }


def figure(number: Any) -> int | float:
    """A number, or its plain form such as "1/3", as JSON and a spreadsheet can both hold it."""
    if isinstance(number, str):
        number = Fraction(number.replace("never", str(_HUGE)))
    rounded = round(float(max(-_HUGE, min(_HUGE, number))), 4)
    return int(rounded) if rounded.is_integer() else rounded


Task = tuple[int, int]
"""The place of a matchup among those at hand, and a seed."""
Runner = Callable[[Sequence[Matchup], Iterable[Task], int], Generator[Row, None, None]]
"""Given matchups, tasks and how many tasks there are, it yields their rows in the tasks' order."""
