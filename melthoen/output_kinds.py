"""The kinds of file that commands write, and how each is told from a file of the user's.

A kind that somebody might edit is *sealed*: it ends with a comment that holds a checksum of the
rest, so any edit shows. Version 1.0 sealed nothing, and its files are known by their layout.
"""

import hashlib
import io
import json
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass

_SEAL = b"Written by melthoen, which will not replace it once it is edited. Checksum "
_DIGITS = 16


@dataclass(frozen=True)
class Kind:
    noun: str
    has_layout: Callable[[bytes], object]
    """Whether a file without a seal is laid out as melthoen would write it."""
    comment: Callable[[bytes], bytes] | None = None
    """Makes a text into a comment. A kind without one is not sealed."""
    tail: int = 0
    """How many bytes must come after that comment."""
    is_editable: bool = False
    """Whether an ordinary edit leaves the layout as it was."""

    def sealed(self, data: bytes) -> bytes:
        if not self.comment:
            return data
        checksum = hashlib.sha256(self.noun.encode() + data).hexdigest()[:_DIGITS]
        at = len(data) - self.tail
        return data[:at] + self.comment(_SEAL + checksum.encode()) + data[at:]

    def is_untouched(self, data: bytes) -> bool:
        """Whether it is sealed, and the seal holds. Git and editors may change the line ends."""
        if not self.comment:
            return False
        length = len(self.comment(_SEAL + bytes(_DIGITS)))
        for form in (data, data.replace(b"\r\n", b"\n")):
            end = len(form) - self.tail
            if self.sealed(form[: end - length] + form[end:]) == form:
                return True
        return False

    def is_own(self, data: bytes) -> bool:
        if self.comment and has_seal(data):
            return self.is_untouched(data)
        return bool(self.has_layout(data))


def has_seal(data: bytes) -> bool:
    return _SEAL in data


def _layout(*parts: bytes) -> Callable[[bytes], object]:
    """The parts of a regular expression for the whole of a text file."""
    return lambda data: re.fullmatch(b"".join(parts), data.replace(b"\r\n", b"\n"))


def _tag(text: bytes) -> bytes:
    return b"<!-- %b -->\n" % text


def _png_chunk(text: bytes) -> bytes:
    chunk = b"tEXtComment\0" + text
    return (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)


def _is_save(data: bytes) -> bool:
    """Also one that was cut short, or that an editor has stored in another encoding."""
    plain = data.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if re.match(rb'\s*\{\s*"melthoen_save"\s*:', plain):
        return True
    return _object(data).keys() >= {"melthoen_save", "checksums"}


def _is_schema(data: bytes) -> bool:
    schema = _object(data)
    is_named = schema.get("title") in ("A pack", "A map", "Rule tests") and "$schema" in schema
    return is_named and json.dumps(schema, separators=(",", ":")).encode() == data.rstrip()


def _is_summary(data: bytes) -> bool:
    """Also one that was cut short, or so damaged that it holds no word or figure."""
    head = rb'\s*\{\s*"format": *[0-9]+,\s*"kind": *"(simulate|compare|sweep)"'
    return bool(re.match(head, data)) or not re.search(rb"[\w\x80-\xff]", data)


def _object(data: bytes) -> dict[str, object]:
    try:
        found = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def _is_zipped_pack(data: bytes) -> bool:
    """`pack` dates every file 1980 and writes a comment, as no other zipper does."""
    import zipfile

    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except Exception:  # zipfile has no one error for a damaged archive
        return False
    dates = {entry.date_time for entry in archive.infolist()}
    return bool(archive.comment) and dates == {(1980, 1, 1, 0, 0, 0)}


def _page(noun: str, opening: bytes) -> Kind:
    head = rb'<!DOCTYPE html>\n<html lang="[\w-]+">\n<head>\n<meta charset="utf-8">\n'
    head += rb'<meta http-equiv="Content-Security-Policy" content="default-src &#39;none&#39;;'
    body = rb"(?>(?s:.*?)</style>\n</head>\n<body>\n)" + opening + rb"(?s:.*)</body>\n</html>\n?"
    return Kind(noun, _layout(head, body), _tag, len("</html>\n"))


_XML = rb'<\?xml version="1\.0" encoding="UTF-8"\?>\n'
_ELEMENTS = rb'(?: ++<(?!!)(?!.*"/>).*\n|[0-9,]++\n|</data>\n)*+'
"""We write a space before `/>`, and Tiled does not."""

SAVE = Kind("a save", _is_save)
REPLAY_PAGE = _page("a replay page", rb'<div id="screen">')
SITE_PAGE = _page("a published game", rb'<div id="cover">')
REPORT_PAGE = _page("a report", rb'<main class="sheet">')
RULEBOOK_PAGE = _page("a rulebook page", rb'<nav aria-label="Contents">')
RULEBOOK_TEXT = Kind(
    "a rulebook in Markdown",
    _layout(
        rb"# .*\n\n(?:.*\n\n)?Packs: .*\n\n- \*printed\*: (?>(?s:.*)\n## The engine\n)",
        rb"(?s:.*)\n```\n(?:\nRules that touch it: .*\n)?",
    ),
    lambda text: b"\n" + _tag(text),
    is_editable=True,
)
STARTER = Kind("a starter", lambda _: False)
"""What `new` writes is the user's from the first."""
SCHEMA = Kind("a schema", _is_schema)
ZIPPED_PACK = Kind("a zipped pack", _is_zipped_pack)
SUMMARY = Kind("a summary", _is_summary)
PICTURE = Kind(
    "a picture of a map",
    _layout(
        rb'<svg xmlns="[^"]*" xmlns:xlink="[^>]* class="board"><g font-family=(?s:.*)</svg>\n?'
    ),
    _tag,
    len("</svg>\n"),
    is_editable=True,
)
MAP_FILE = Kind(
    "a map file",
    _layout(
        rb"(?:(?:name|description|requires): .*\n)*+grid: \{tops: .*\}\n\n",
        rb'legend:\n(?:  \S+: \S+\n)++rows:\n(?:  - ".*"  # row [0-9]+\n)++',
        rb"(?:\n[^#\s]+:\n(?: ++[^#\s].*\n)++)*+",
    ),
    lambda text: b"\n# %b\n" % text,
    is_editable=True,
)
TILED_MAP = Kind(
    "a Tiled map",
    _layout(_XML, rb'<map version="1\.8" tiledversion="1\.8\.2" .*\n', _ELEMENTS, rb"</map>\n"),
    _tag,
    len("</map>\n"),
    is_editable=True,
)
TILESET = Kind(
    "a tileset",
    _layout(_XML, rb"<!-- Written by melthoen map, .*\n<tileset .*\n", _ELEMENTS, rb"</tileset>\n"),
    _tag,
    len("</tileset>\n"),
)
TILE_IMAGE = Kind(
    "a tileset's image",
    lambda data: data[12:16] == b"IHDR" and data[37:41] == b"IDAT",
    _png_chunk,
    tail=12,  # the chunk that ends every PNG
    is_editable=True,
)
