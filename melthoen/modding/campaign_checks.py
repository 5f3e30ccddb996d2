"""The faults of a campaign that loads: in how its battles start, and those that only play shows."""

from collections.abc import Iterator, Sequence

from melthoen.bots import decide, make_bots
from melthoen.core.api import PackError, Problem, Watch, command_line
from melthoen.core.api.campaigns import Campaign, Stage
from melthoen.modding.play_checks import Played, PlayProblem

_ORDERS = 6_000
"""In all the campaigns that are played, though the first is always played out."""
_MOST_CAMPAIGNS = 30
_BOTS = ("idle", "random", "random")


def campaign_problems(campaign: Campaign, *, deep: bool) -> Iterator[Problem]:
    from melthoen.modding.scenario_checks import start_errors

    yield from campaign.warnings
    for game in dict.fromkeys(campaign.games.values()) if deep else ():
        yield from start_errors(game)


def campaign_play_problems(campaign: Campaign, arguments: Sequence[str]) -> Played:
    """`arguments` are those with which the `campaign` command plays it."""
    found: dict[object, Problem] = {}
    left, seed = _ORDERS, 0
    while left > 0 and seed < _MOST_CAMPAIGNS:
        bot = _BOTS[seed % len(_BOTS)]
        again = command_line("melthoen", "campaign", *arguments, "--seed", str(seed), "--bots", bot)
        for problem in _play(campaign, bot, seed):
            left -= 1
            if problem:
                hint = "\n  ".join(filter(None, [problem.hint, f"to see it again: {again}"]))
                met = PlayProblem(problem.span, problem.message, hint, problem.severity, seed)
                found.setdefault(problem.span, met)
        seed += 1
    return Played(list(found.values()), seed)


def _play(campaign: Campaign, bot: str, seed: int) -> Iterator[Problem | None]:
    """Each fault, and None for each order."""
    try:
        stage: Stage | None = campaign.opening()
        while stage:
            state, own = campaign.start(stage, seed, Watch.LAWS), stage.seed(seed)
            bots = make_bots(state.game, [bot], own)
            yield from (breach.problem for breach in state.breaches)
            while (side := state.side) is not None:
                state.apply(decide(bots[side], state, own))
                yield from (None, *(breach.problem for breach in state.breaches))
            stage = campaign.sequel(stage, state).stage
    except PackError as error:
        yield from error.problems
