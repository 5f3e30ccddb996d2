"""Turning a file's bytes into text, however an editor saved it."""

import json
import re

from melthoen.core.diagnostics.errors import refuse
from melthoen.grammar.positions import Source, Span

_ODD_SPACES = re.compile("[\x85\xa0\u2028\u2029\u202f]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def decode_text(data: bytes, name: str) -> str:
    """The text of a UTF-8, UTF-16 or UTF-32 file, with "\\n" line ends and no byte-order mark.

    JSON and YAML tell these apart in the same way, by the first four bytes. Any other encoding
    would be a guess, so it raises `PackError` with the line at fault.
    """
    try:
        return tidy_text(data.decode(json.detect_encoding(data)), name)
    except UnicodeDecodeError as error:
        text = _plain_lines(error.object.decode(error.encoding, "replace"))
        before = _plain_lines(error.object[: error.start].decode(error.encoding))
        refuse(
            span_at(Source(name, text), before),
            f"the file is not {error.encoding.upper()}: it is in an older encoding such as "
            "Windows-1250, or damaged, or not a text file",
            'save it again, choosing the encoding "UTF-8"',
        )


def tidy_text(text: str, name: str) -> str:
    """Text with plain line ends and spaces. Raises `PackError` for a control character."""
    text = _ODD_SPACES.sub(" ", _plain_lines(text).rstrip("\x1a"))
    if found := _CONTROL.search(text):
        span = span_at(Source(name, text), text[: found.start()])
        message = f"the file holds the control character U+{ord(found.group()):04X}"
        refuse(span, message, "delete it, and save the file as plain text")
    return text


def span_at(source: Source, before: str) -> Span:
    """The place that follows the text `before`."""
    return Span(source, before.count("\n") + 1, len(before) - before.rfind("\n"))


def _plain_lines(text: str) -> str:
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n")
    return text.replace("\r\n", "\n").replace("\r", "\n")
