"""What may be typed at the cursor."""

import re
from collections.abc import Iterable

from melthoen.core.api.completion import PROBE, Code, names_at
from melthoen.core.api.files import is_rules
from melthoen.core.api.vocabulary import Name, unique
from melthoen.language_server.file_parts import ITEM, code_in, scalars
from melthoen.language_server.workspace import Workspace
from melthoen.language_server.yaml_keys import Keys


def complete(files: Workspace, path: str, at: int) -> tuple[int, list[Name]]:
    """Where the word at an offset starts, and all that may stand there, the likeliest first."""
    text = files.texts[path]
    start, end = at, at
    while start and re.match(r"\w", text[start - 1]):
        start -= 1
    while re.match(r"\w", text[end : end + 1]):
        end += 1
    probed = text[:start] + PROBE + text[end:]
    if is_rules(path):
        found = _in_code(files, path, probed, Code(0, len(probed), declares=True), start)
    else:
        found = _in_yaml(files, path, probed, start)
    is_wanted = text[start:end].startswith("_")
    names = unique(found).values()
    return start, [name for name in names if is_wanted or not _is_others_working(name, text)]


def _is_others_working(name: Name, text: str) -> bool:
    """A name that starts with _ is offered only in a file that has it already."""
    return name.text.startswith("_") and name.text not in text


def _in_yaml(files: Workspace, path: str, text: str, at: int) -> Iterable[Name]:
    line_start = text.rfind("\n", 0, at) + 1
    starts_line = not text[line_start:at].strip()
    for attempt in (text, text[:at] + PROBE + ": 0"):
        scalar = next((one for one in scalars(attempt) if PROBE in one.text), None)
        if scalar and (scalar.is_key or scalar.is_block or not starts_line):
            break
    if not scalar:
        return ()
    known = files.last_loaded(path).vocabulary
    if code := code_in(scalar, known.content):
        return _in_code(files, path, attempt, code, at)
    if not scalar.text.startswith(PROBE):
        return ()
    keys = Keys(known, path, text)
    if scalar.is_key:
        return keys.keys(scalar.path)
    may_be_key = scalar.path[-1:] == (ITEM,) and text[line_start:at].strip() == "-"
    more = keys.keys(scalar.path) if may_be_key else keys.installed(scalar.path)
    return [*keys.values(scalar.path), *more]


def _in_code(files: Workspace, path: str, text: str, code: Code, at: int) -> Iterable[Name]:
    known = files.last_loaded(path).vocabulary
    return names_at(known, text, code, at, lambda mended: files.try_out(path, mended))
