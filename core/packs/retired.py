"""Names that a shipped pack no longer needs, but that a mod written for an earlier release may use.

They are in the pack's `retired.rules` and `retired.yaml`, which load only for such a mod.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from melthoen.core.packs.sources import PackSource
from melthoen.grammar.positions import Source

_DECLARED = re.compile(r"^(?:value |rule |type |  (?=\w+: \{))(\w+)", re.MULTILINE)
_USED = re.compile(
    r"\b(?:\w*_\w+|\w+(?= ?\()|(?:is|not|to|from|value|set|multiply|keep) (?=(\w+)))"
)


def without_retired(packs: Sequence[PackSource]) -> list[PackSource]:
    """The packs less their retired files, unless one of the user's own uses a name from those."""
    retired = [file for pack in packs if pack.shipped for file in filter(_is_retired, pack.files)]
    names = {name for file in retired for name in _DECLARED.findall(file.text)}
    own = (file for pack in packs if not pack.shipped for file in pack.files)
    if any((use[1] or use[0]) in names for file in own for use in _USED.finditer(file.text)):
        return list(packs)
    return [
        replace(pack, files=tuple(file for file in pack.files if file not in retired))
        for pack in packs
    ]


def _is_retired(file: Source) -> bool:
    return file.name.endswith(("/retired.rules", "/retired.yaml"))
