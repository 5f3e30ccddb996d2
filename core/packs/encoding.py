"""Turning a file's bytes into text, however an editor saved it."""

import codecs
import re

from melthoen.core.diagnostics.errors import PackError, Problem
from melthoen.grammar.positions import Source, Span

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ODD_SPACES = re.compile("[\x85\xa0\u2028\u2029\u202f]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def decode_text(data: bytes, name: str) -> str:
    """The text of a UTF-8, UTF-16 or UTF-32 file, with "\\n" line ends and no byte-order mark.

    Any other encoding would be a guess, so it raises `PackError` with the line at fault.
    """
    encoding = _encoding(data)
    try:
        return tidy_text(data.decode(encoding), name)
    except UnicodeDecodeError as error:
        before = _plain_lines(data[: error.start].decode(encoding, "replace"))
        shown = data.decode("cp1250" if encoding == "utf-8" else encoding, "replace")
        span = span_at(Source(name, _plain_lines(shown)), before)
    if encoding != "utf-8":
        message = f"the file is damaged: it starts as {encoding.upper()} text and then is not"
    elif b"\0" in data:
        span, message = Span(Source(name, "")), "this is not a text file"
    else:
        message = "the file is not UTF-8: it looks like Windows-1250 or another older encoding"
    raise PackError([Problem(span, message, 'save it again, choosing the encoding "UTF-8"')])


def tidy_text(text: str, name: str) -> str:
    """Text with plain line ends and spaces. Raises `PackError` for a control character."""
    text = _ODD_SPACES.sub(" ", _plain_lines(text).rstrip("\x1a"))
    if found := _CONTROL.search(text):
        span = span_at(Source(name, text), text[: found.start()])
        message = f"the file holds the control character U+{ord(found.group()):04X}"
        raise PackError([Problem(span, message, "delete it, and save the file as plain text")])
    return text


def span_at(source: Source, before: str) -> Span:
    """The place that follows the text `before`."""
    return Span(source, before.count("\n") + 1, len(before) - before.rfind("\n"))


def _plain_lines(text: str) -> str:
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:200]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) // 4 and min(even, odd) <= len(start) // 20:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"
