"""Commands that a message suggests, written for the shell of the system that shows them."""

import re
import shlex
import sys

_PLAIN = re.compile(r"[\w+=:,./\\-]+")
_VARIABLE = re.compile(r"%[^%]+%")


def command_line(*words: str) -> str:
    """The words, quoted where they need it: for cmd.exe on Windows, and elsewhere for sh."""
    return " ".join(map(_for_cmd if sys.platform == "win32" else shlex.quote, words))


def _for_cmd(word: str) -> str:
    """`subprocess.list2cmdline` will not do: it leaves & and ^ for cmd.exe to act on."""
    if _PLAIN.fullmatch(word):
        return word
    # cmd.exe fills in %NAME% even between quotes, so quotes go inside, and spoil the name.
    parts = word.split("%") if _VARIABLE.search(word) else [word]
    doubled = (re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", part) for part in parts)
    return "%".join(f'"{part}"' for part in doubled)
