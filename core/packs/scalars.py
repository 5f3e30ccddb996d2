"""Numbers, flags and names as people write them."""

import re
from fractions import Fraction

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.packs import limits
from melthoen.core.packs.yaml_nodes import Node

MARKS = ("printed", "inferred", "designed")
FLAGS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_DIGITS = rf"[0-9]{{1,{limits.DIGITS}}}"
_NUMBER = re.compile(rf"[+-]?({_DIGITS}|({_DIGITS})?\.{_DIGITS}|{_DIGITS}/(?!0+$){_DIGITS})")
_DASHES = dict.fromkeys(map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), "-")


def plain_dashes(text: str) -> str:
    return text if text.isascii() else text.translate(_DASHES)


def number_of(text: str) -> int | Fraction | None:
    """The exact value of 3, +4, 08, 1.5 or 1/3."""
    if len(text) <= limits.DIGITS and text.isascii() and text.isdigit():
        return int(text)
    text = plain_dashes(text).strip().replace(" / ", "/")
    if not _NUMBER.fullmatch(text):
        return None
    number = Fraction(text)
    return number.numerator if number.denominator == 1 else number


def found(node: Node) -> str:
    """What was written, for the end of a message that says what was wanted."""
    if node.is_scalar:
        return f"not {quoted(node.text)}" if node.text else "and it is empty"
    return "not a list" if node.is_list else "not a mapping"


def text_in(node: Node, key: str, log: Log) -> str:
    given = node.get(key)
    if given and not given.is_scalar:
        log.error(given.key, f'"{key}" must be text, {found(given)}', "put it in quotes")
    return given.text.strip() if given and not given.is_null else ""


def mark_of(node: Node | None, log: Log) -> str:
    """A `source`, such as "printed 1.6"."""
    if node is None or node.is_null:
        return ""
    if node.text.partition(" ")[0] not in MARKS:
        message = f"a source starts with printed, inferred or designed, {found(node)}"
        log.error(node.span, message, 'a rule of your own is "designed"')
        return ""
    return node.text.strip()


def is_name(text: str) -> bool:
    """Such as `guards` or `1st_guards`."""
    rest = text.lstrip("0123456789")
    return rest.isidentifier() and not text.startswith("_") and bool(rest.strip("_0123456789"))


def check_name(name: str, node: Node, what: str, log: Log) -> bool:
    """Whether rules could use the name."""
    if is_name(name) and len(name) <= limits.ID_LENGTH:
        return True
    hint = f'use up to {limits.ID_LENGTH} letters, digits and "_", with at least one letter'
    if (better := re.sub(r"\W+", "_", name[:70]).strip("_")) != name and is_name(better):
        hint = f'write "{better}"'
    log.error(node.key, f"{quoted(name)} cannot be {what}", hint)
    log.broken.update((name, better))
    return False
