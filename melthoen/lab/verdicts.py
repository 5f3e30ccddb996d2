"""The verdict on one batch in words, and what to do about it."""

from melthoen.core.api import listing
from melthoen.lab import Summary
from melthoen.lab.evidence import MARGIN
from melthoen.lab.phrases import counted, finished, percent

POINTS = f"{MARGIN * 100:.0f} points"


def how_to_settle(*, settles: bool, is_at_limit: bool) -> str:
    if not settles:
        return "add --settle, which plays until the answer is clear"
    return (
        "allow more games with --games"
        if is_at_limit
        else "give the command again, and let it finish"
    )


def _next_step(batch: Summary) -> str:
    return how_to_settle(settles=batch["settle"], is_at_limit=batch["complete"])


def to_be_sure(batch: Summary) -> str:
    return f"To be sure, {_next_step(batch)}."


def cannot_tell(what: str, batch: Summary) -> str:
    return f"These games cannot tell whether {what}: {_next_step(batch)}."


def never_played(summary: Summary) -> str:
    """What to do about the first thing that did not come into play."""
    path, cause = next(iter(summary["unused_because"].items()))
    return f"These games say nothing about {path}, so mend that first: {cause}."


def on_batch(batch: Summary) -> Summary:
    text, advice = _balance(batch)
    if batch["failed"]:
        advice = f"Mend the rule that made {counted(batch['failed'], 'game')} fail, and play again."
        text += f" That leaves out the {counted(batch['failed'], 'game')} that failed." * bool(
            finished(batch)
        )
    elif batch["unused"] and not batch["played"]:
        advice = never_played(batch)
    return {"verdict_text": text, "advice": advice}


def _balance(batch: Summary) -> tuple[str, str]:
    evidence, names = batch["evidence"], batch["sides"]
    match batch["verdict"]:
        case "games_failed":
            return "No game was played to the end.", "Play some games to the end."
        case "untested":
            return (
                "No verdict: the sides never came to blows, so the wins say little of the balance.",
                "Do not judge the balance by these games: first find out why nobody attacks.",
            )
        case "all_drawn":
            return "Every game was drawn.", "Nobody ever won, so give the sides a way to win."
        case "fair":
            return (
                f"The game is fair: every side is within {POINTS} of an even share of the wins.",
                "The sides are evenly matched, so the balance can stay as it is.",
            )
        case "too_few_games":
            reach = max(max(-found["low"], found["high"]) for found in evidence.values())
            reach = min(reach, 1 - 1 / max(2, len(names)))
            return (
                f"No side is clearly ahead, but a share could be {reach * 100:.0f} points from"
                f" even. {to_be_sure(batch)}",
                cannot_tell("the game is fair", batch),
            )
    first = max(evidence, key=lambda side: evidence[side]["value"])
    last = min(evidence, key=lambda side: evidence[side]["value"])
    best, worst = (percent(batch["win_rates"][side]["value"]) for side in (first, last))
    if evidence[first]["low"] <= 0:
        return (
            f"The game is hard on {names[last]}, with {worst} of games against {best} for"
            f" {names[first]}.",
            f"The game is hard on {names[last]}: to make it fair, strengthen that side.",
        )
    leaders = listing(names[side] for side in names if evidence[side]["low"] > 0)
    return (
        f"The game favours {leaders}, with {best} of games against {worst} for {names[last]}.",
        f"The game favours {leaders}: to make it fair, strengthen {names[last]}.",
    )
