"""Which rule last changed the things that a failed formula names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from melthoen.core.api import Change, EnteredPlay, LeftPlay, Moved, State, Type, VariableSet

_MENTION = re.compile(r'"([^"]*)"|(\w+)(?:\.(\w+))?')
"""A hex's label in quotes, or a name with perhaps a field: "A1-B2", b1 or b1.strength."""


class _Changed(NamedTuple):
    owner: str
    """A piece's or a side's id or a hex's label. Empty for the game or a hexside."""
    name: str
    is_tested_bare: bool
    """Whether a formula can ask about it by naming only its owner, as in "b1 is dispersed"."""


def last_changes(formula: str, changes: Sequence[Change], state: State) -> list[str]:
    """A sentence for each, with its rule and line, in the order in which they happened."""
    latest = {changed: at for at, c in enumerate(changes) for changed in _changed_by(c, state)}
    owners = {*state.piece_ids, *state.game.sides}
    grid, found = state.game.content.map.grid, set()
    for label, name, field in _MENTION.findall(formula):
        hex = grid.find(label)
        owner = name if hex is None else grid.label(hex)
        if hex is None and owner not in owners:
            named = [at for changed, at in latest.items() if changed.name == (field or name)]
            found.update(sorted(named)[-1:])
            continue
        own = {changed: at for changed, at in latest.items() if changed.owner == owner}
        if field:
            found.update(at for changed, at in own.items() if changed.name == field)
        else:
            tested = [at for changed, at in own.items() if changed.is_tested_bare]
            found.update(tested or sorted(own.values())[-1:])
    return [changes[at].cause.cited(changes[at].text(state.words)) for at in sorted(found)]


def _changed_by(change: Change, state: State) -> Iterator[_Changed]:
    if isinstance(change, Moved | EnteredPlay | LeftPlay):
        id = state.piece_ids[change.piece]
        names = ("hex",) if isinstance(change, Moved) else ("hex", "status")
        yield from (_Changed(id, name, True) for name in names)
    elif isinstance(change, VariableSet):
        subject, id = change.subject, ""
        if subject.owner in ("unit", "side", "hex"):
            id = state.words.word(subject.of, Type(subject.owner))
        yield _Changed(id, subject.name, subject.type.name == "record")
