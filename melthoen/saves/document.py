"""A save as a file and as JSON: reading it, and refusing one that is not whole."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

from melthoen.core.api import (
    MelthoenError,
    PackError,
    Problem,
    Source,
    Span,
    did_you_mean,
    digest,
    listing,
    quoted,
)
from melthoen.core.api.files import decode_text, existing_path, limits, shown
from melthoen.output_files import Path

FORMAT = 1
"""The newest version of the save format that this engine reads, and the one that it writes."""
MARK = "melthoen_save"

BYTES = 40_000_000
NESTING = 60
VALUES = 3_000_000
ORDERS = 500_000
CHANGES = 1_000
BATTLES = limits.BATTLES_FOUGHT
_KEYS = 100

_PARTS = {
    MARK: int,
    "engine": str,
    "scenario": str,
    "seed": int,
    "dice": list,
    "bots": dict,
    "mail": bool,
    "orders": list,
    "digests": list,
    "changes": list,
    "state": dict,
    "rules": list,
}
_ANOTHER_COPY = "use an earlier copy, or have it sent again"


class SaveError(PackError):
    """A save that cannot be opened."""


class EditedSave(SaveError):
    """A save that does not match its checksums."""


def refusal(name: str, cause: str, hint: str = "", kind: type[SaveError] = SaveError) -> SaveError:
    return kind([Problem(Span(Source(name, "")), cause, hint)])


def damaged(name: str, cause: str) -> SaveError:
    return refusal(name, f"the save is damaged: {cause}", _ANOTHER_COPY)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Say which save an error is about, unless the error has a place already."""
    try:
        yield
    except SaveError:
        raise
    except PackError as error:
        first = refusal(name, "the rules in this save cannot be loaded").problems
        raise SaveError([*first, *error.problems]) from error
    except MelthoenError as error:
        raise refusal(name, str(error)) from error


def sealed(parts: dict[str, Any]) -> dict[str, Any]:
    """The parts with a checksum of each. It is of the meaning, so spaces and line ends are free."""
    return parts | {"checksums": {key: digest(part) for key, part in parts.items()}}


def text_of(data: dict[str, Any]) -> str:
    """In ASCII, which no editor or mail program mistakes for another encoding."""
    text = json.dumps(data, indent=1) + "\n"
    if len(text) > BYTES or len(data.get("orders", ())) > ORDERS or _count_values(text) > VALUES:
        raise MelthoenError("the game is past the limits of a save, and could not be opened again")
    return text


def is_save(target: Path) -> bool:
    """Whether something given as a scenario or a save is meant as a save, whole or not.

    The name of the file may be the only sign.
    """
    path = existing_path(os.fspath(target))
    if not path or not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            data = file.read(BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    except OSError:
        return False
    if data.startswith(b"{") and f'"{MARK}"'.encode() in data:
        return True
    is_map = b'"tilesets"' in data
    return path.lower().endswith((".json", ".save")) and not is_map


def is_of_a_campaign(data: Any) -> bool:
    return type(data) is dict and "campaign" in data and "orders" not in data


def read_text(path: Path, most: int) -> Source:
    """A file that the user named, in any encoding that says what it is."""
    typed = os.fspath(path)
    name = shown(typed)
    try:
        with open(existing_path(typed) or typed, "rb") as file:
            data = file.read(most + 1)
    except FileNotFoundError:
        raise refusal(name, "there is no such file", _file_meant(typed)) from None
    except (OSError, ValueError) as error:
        cause = "it is a folder" if os.path.isdir(typed) else getattr(error, "strerror", str(error))
        raise refusal(name, f"the file cannot be read: {cause.lower()}") from None
    if len(data) > most:
        raise refusal(name, f"the file is over {most // 1_000_000} MB, which is the limit")
    return Source(name, decode_text(data, name))


def _file_meant(typed: str) -> str:
    folder, name = os.path.split(typed)
    try:
        return shown(did_you_mean(name, sorted(os.listdir(folder or "."))))
    except OSError:
        return ""


def read(path: Path) -> Any:
    """The JSON of a save file, not yet checked."""
    try:
        source = read_text(path, BYTES)
    except PackError as error:
        raise SaveError(error.problems) from None
    return parse(source.text, source.name)


def parse(text: str, name: str = "the save") -> Any:
    text = text.removeprefix("\ufeff")
    if not text.strip():
        raise refusal(name, "the file is empty, so it is not a save", _ANOTHER_COPY)
    if not text.lstrip().startswith("{"):
        if f'"{MARK}"' in text:
            raise refusal(name, "the save does not start with {", "delete all that is before it")
        raise _not_a_save(name)
    if _count_values(text) > VALUES:
        raise refusal(name, f"the save holds more than {VALUES:,} values, which is the limit")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        span = Span(Source(name, text), error.lineno, error.colno)
        cause = f"the save is damaged: this is not JSON ({error.msg.lower().removesuffix(' at')})"
        if error.msg.startswith("Unterminated") or not re.search(
            r"[\n,]", text[error.pos :].strip()
        ):
            cause = cause if error.msg == "Extra data" else "the save is truncated: it stops here"
        raise SaveError([Problem(span, cause, _ANOTHER_COPY)]) from None
    except RecursionError:
        raise _too_deep(name) from None
    except ValueError:
        raise damaged(name, "it holds a number of thousands of digits") from None


def _count_values(text: str) -> int:
    """No fewer than there are, found without building any."""
    return sum(map(text.count, ",[{"))


def _too_deep(name: str) -> SaveError:
    return refusal(name, f"the save is nested more than {NESTING} deep, which is the limit")


def _not_a_save(name: str) -> SaveError:
    hint = "a save is the JSON file that --save writes; a scenario is played with: melthoen run"
    return refusal(name, "this is not a save", hint)


def _check_depth(data: Any, name: str) -> None:
    level = [data]
    for _ in range(NESTING):
        inner = (item for part in level for item in (part.values() if type(part) is dict else part))
        if not (level := [item for item in inner if type(item) in (dict, list)]):
            return
    raise _too_deep(name)


def check_version(data: Any, name: str) -> None:
    if type(data) is not dict or MARK not in data:
        raise _not_a_save(name)
    version = data[MARK]
    if type(version) is not int or version < 1:
        raise damaged(name, f'"{MARK}" is not a format version')
    if version > FORMAT:
        by = f" from melthoen {data['engine'][:40]}" if type(data.get("engine")) is str else ""
        cause = f"this is a newer save, of format {version}{by}; this engine reads up to {FORMAT}"
        raise refusal(name, cause, "install a newer melthoen")
    _check_depth(data, name)


def check_seal(data: dict[str, Any], name: str) -> None:
    sums = data.get("checksums")
    if type(sums) is not dict:
        raise damaged(name, '"checksums" is missing')
    if len(data) + len(sums) > 2 * _KEYS:
        raise damaged(name, f"it has more than {_KEYS} parts")
    keys = [key for key in data | sums if key != "checksums"]
    if edited := [key for key in keys if key not in data or sums.get(key) != digest(data[key])]:
        cause = f"the save has been edited: it does not match its checksum of {_named(edited)}"
        hint = "undo the edit; to play on under other rules, use: melthoen resume SAVE --mod MOD"
        raise refusal(name, cause, hint, EditedSave)


def _named(keys: list[str]) -> str:
    return listing(map(quoted, keys))


def check_shape(data: dict[str, Any], name: str) -> None:
    """All that `Match` takes for granted. The position and the packs have checks of their own."""
    if is_of_a_campaign(data):
        hint = "go on with it by: melthoen resume, or melthoen serve with its campaign"
        raise refusal(name, "this is the save of a campaign, and not of one battle", hint)
    for key, kind in _PARTS.items():
        if type(data.get(key)) is not kind:
            raise damaged(name, f'"{key}" is missing or of the wrong type')
    orders, changes = data["orders"], data["changes"]
    for key, most in (("orders", ORDERS), ("changes", CHANGES)):
        if len(data[key]) > most:
            raise refusal(name, f"the save holds more than {most:,} {key}, which is the limit")
    sound = {
        "begun_by": type(data.get("begun_by", "")) is str,
        "carried": type(data.get("carried", {})) is dict,
        "dice": _all(data["dice"], int),
        "bots": _all(list(data["bots"].values()), str),
        "orders": _all(orders, str),
        "digests": _all(data["digests"], str) and len(data["digests"]) == len(orders) + 1,
        "changes": _all(changes, dict) and all(_is_change(c, len(orders)) for c in changes),
    }
    if sound["changes"]:
        moments = [change["after"] for change in changes]
        sound["changes"] = moments == list(accumulate(moments, max))
        sound["rules"] = len(data["rules"]) == 1 + sum("rules" in change for change in changes)
    if unsound := [key for key, holds in sound.items() if not holds]:
        raise damaged(name, f"it has the wrong shape at {_named(unsound)}")


def _all(items: Any, kind: type) -> bool:
    return type(items) is list and all(type(item) is kind for item in items)


def _is_change(change: dict[str, Any], orders: int) -> bool:
    numbers = [change.get("after", -1), change.get("seed", 0), change.get("rules", 0)]
    others = _all(change.get("dice", []), int) and type(change.get("position", {})) is dict
    return others and _all(numbers, int) and 0 <= numbers[0] <= orders
