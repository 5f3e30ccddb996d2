"""The names of a zip's entries, which many programs write without saying in what encoding."""

import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from zipfile import ZipInfo

_SAYS_UTF_8 = 0x800
_CODE_PAGES = (
    "cp852",
    "cp437",
    "cp850",
    "cp866",
    "cp857",
    "cp1250",
    "gbk",
    "cp932",
    "cp949",
    "cp950",
)
"""Windows writes names in that of its own language. The first is Central Europe's."""


def names_in(
    entries: "Sequence[ZipInfo]", text_inside: Callable[[], str]
) -> tuple[list[str], bool]:
    """Each entry's name, and whether they are in a code page.

    macOS writes UTF-8. A code page is the one in which the pack's own text names its files.
    """

    def read_as(encoding: str) -> list[str]:
        return [
            unicodedata.normalize("NFC", _name(entry, encoding)).replace("\\", "/")
            for entry in entries
        ]

    with suppress(UnicodeDecodeError):
        return read_as("utf-8"), False
    readings = []
    for page in _CODE_PAGES:
        with suppress(UnicodeDecodeError):
            readings.append(read_as(page))
    text = unicodedata.normalize("NFC", text_inside()).casefold()

    def mentions(names: list[str]) -> int:
        parts = {part for name in names for part in name.split("/") if not part.isascii()}
        return sum(PureWindowsPath(part).stem.casefold() in text for part in sorted(parts)[:50])

    return max(readings, key=mentions), True


def _name(entry: "ZipInfo", encoding: str) -> str:
    """Unless an entry says that it is in UTF-8, zipfile has read its bytes as cp437."""
    if entry.flag_bits & _SAYS_UTF_8:
        return entry.filename
    return entry.orig_filename.partition("\0")[0].encode("cp437").decode(encoding)
