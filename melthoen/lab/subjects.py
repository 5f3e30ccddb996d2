"""What the lab asks alike of a scenario and of a campaign, which is played as several games."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from melthoen.core.api import Game
from melthoen.core.api.campaigns import Campaign, Playable

T = TypeVar("T")


def games_of(subject: Playable) -> list[Game]:
    return (
        list(dict.fromkeys(subject.games.values())) if isinstance(subject, Campaign) else [subject]
    )


def in_any(subject: Playable, find: Callable[[Game], Iterable[T]]) -> list[T]:
    """What is found in any of its games, each once."""
    return list(dict.fromkeys(found for game in games_of(subject) for found in find(game)))


def side_names(subject: Playable) -> dict[str, str]:
    if isinstance(subject, Campaign):
        return dict(subject.side_names)
    return {side.id: side.name for side in subject.side_records}


def heading(subject: Playable) -> dict[str, str]:
    """How a summary names it."""
    if isinstance(subject, Campaign):
        return {"scenario": subject.id, "campaign": subject.id, "title": subject.title}
    content = subject.content
    return {"scenario": content.scenario, "title": content.title or content.scenario}
