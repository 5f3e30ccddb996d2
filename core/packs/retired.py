"""Names that a shipped pack no longer needs, but that a mod written for an earlier release may use.

They are in the pack's `retired.rules` and `retired.yaml`, which load only for such a mod. Those are
known by their first line, so that a modder's copy of the pack leaves them out too.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from melthoen.core.packs.sources import PackSource

_MARK = "# Retired hints:"
_DECLARED = re.compile(r"^(?:value |rule |type |  (?=\w+: \{))(\w+)", re.MULTILINE)
_USED = re.compile(
    r"\b(?:\w*_\w+|\w+(?= ?\()|(?:is|not|to|from|value|set|multiply|keep) (?=(\w+)))"
)


def without_retired(packs: Sequence[PackSource]) -> list[PackSource]:
    """The packs less their retired files, unless some other file uses a name from those."""
    files = [file for pack in packs for file in pack.files]
    retired = [file for file in files if file.text.startswith(_MARK)]
    names = {name for file in retired for name in _DECLARED.findall(file.text)}
    own = (file for file in files if names and file not in retired)
    if any((use[1] or use[0]) in names for file in own for use in _USED.finditer(file.text)):
        return list(packs)
    return [
        replace(pack, files=tuple(file for file in pack.files if file not in retired))
        for pack in packs
    ]
