"""What the page may ask of a table. Each command takes the JSON of a request and gives that of
its answer. They are the page's own, and no public interface.
"""

import secrets
from collections.abc import Callable
from typing import Any, TypeVar

from melthoen.core.api import MelthoenError, printable
from melthoen.pages.replay import replay_page
from melthoen.table.drafts import Draft
from melthoen.table.odds import odds_summary
from melthoen.table.session import Table

Json = dict[str, Any]
T = TypeVar("T")


class BadRequest(Exception):
    """A request that the page never makes."""


def _take(request: Json, key: str, kind: type[T]) -> T:
    value = request.get(key)
    if not isinstance(value, kind):
        raise BadRequest(f'"{key}" is missing or of the wrong type')
    return value


def _words(request: Json, key: str) -> list[str]:
    words = _take(request, key, list)
    if not all(isinstance(word, str) for word in words):
        raise BadRequest(f'"{key}" must be a list of texts')
    return words


def new_seed() -> int:
    """Too large to be found by trying each against the rolls that have been seen."""
    return secrets.randbits(48)


def _draft_of(request: Json) -> Draft:
    piece, action = (_word_or_none(request, key) for key in ("piece", "action"))
    return Draft(piece, action, _take(request, "given", dict), _words(request, "via"))


def _word_or_none(request: Json, key: str) -> str | None:
    return None if request.get(key) is None else _take(request, key, str)


def _draft(table: Table, request: Json) -> Json:
    return {"draft": table.person_to_move().drafter.answer(_draft_of(request))}


def _why_not(table: Table, request: Json) -> Json:
    now, target = table.person_to_move(), _word_or_none(request, "target")
    if (hex := now.state.game.content.map.grid.find(_take(request, "hex", str))) is None:
        raise BadRequest('"hex" is not on the map')
    return {"refusals": now.drafter.refusals_at(_draft_of(request), hex, target)}


def _odds(table: Table, request: Json) -> Json:
    now = table.person_to_move()
    return {"odds": odds_summary(now.state, now.scenes.looks, _take(request, "order", str))}


def _file(table: Table, ending: str, text: str) -> Json:
    match = table.now.match
    return {"name": f"{match.game.content.scenario}-turn-{match.state.turn}{ending}", "text": text}


def _load(table: Table, request: Json) -> None:
    name = printable(_take(request, "name", str)[:200])
    table.open(_take(request, "text", str), name)


def _edit(table: Table, request: Json) -> None:
    def words(*keys: str) -> list[str]:
        return [_take(request, key, str) for key in keys]

    match request.get("edit"):
        case "place":
            table.edit(lambda setup: setup.place(*words("piece", "hex")))
        case "add":
            table.edit(lambda setup: setup.add(*words("type", "side", "hex")))
        case "remove":
            table.edit(lambda setup: setup.remove(*words("piece")))
        case "change":
            piece, variable, value = words("piece", "variable", "value")
            table.edit(lambda setup: setup.change(piece, variable, value, table.now.scenes.looks))
        case _:
            raise BadRequest('"edit" is not one that is known')


QUESTIONS: dict[str, Callable[[Table, Json], Json]] = {
    "draft": _draft,
    "why_not": _why_not,
    "odds": _odds,
    "save": lambda table, _: _file(table, ".json", table.save()),
    "replay": lambda table, _: _file(
        table, ".html", replay_page(table.now.match, table.now.viewer)
    ),
    "export": lambda table, _: vars(table.export()),
    "unsaved": lambda table, _: {"unsaved": table.unsaved()},
}
CHANGES: dict[str, Callable[[Table, Json], None]] = {
    "order": lambda table, request: table.order(_take(request, "order", str)),
    "bot": lambda table, _: table.let_bot_move(),
    "pass_screen": lambda table, _: table.pass_screen(),
    "undo": lambda table, _: table.undo(),
    "seat": lambda table, request: table.seat(_words(request, "players")),
    "restart": lambda table, _: table.restart(new_seed()),
    "load": _load,
    "next_battle": lambda table, _: table.next_battle(),
    "setup": lambda table, _: table.begin_setup(),
    "edit": _edit,
    "play": lambda table, request: table.end_setup(keep=_take(request, "keep", bool)),
}
COMMANDS = ("look", *QUESTIONS, *CHANGES)


def carry_out(table: Table, command: str, request: Json) -> Json:
    """A request that was made about another version of the table is not acted on.

    Its answer is the table as it is now, like that of any request that changes it.
    """
    answer: Json = {}
    try:
        if command == "look":
            table.look_at_files()
        elif request.get("version") != table.version:
            answer = {"stale": True}
        elif command in QUESTIONS:
            answer = QUESTIONS[command](table, request)
        else:
            CHANGES[command](table, request)
    except MelthoenError as error:
        answer = {"error": str(error)}
    if request.get("version") != table.version:
        answer["view"] = table.view(request.get("setting"))
    return answer
