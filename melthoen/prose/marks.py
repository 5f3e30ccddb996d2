"""Links and emphasis inside a sentence, which is plain text until a page or a file sets it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MARKED = re.compile("\x02([^\x02-\x04]*)\x03([^\x02-\x04]*)\x04")
_FIRST = re.compile("^(\x02[^\x03]*\x03)?(.)")


class Stretch(NamedTuple):
    text: str
    target: str | None = None
    """What it names, such as "value-defence". It is "" for a figure that a step has noted."""


def linked(text: str, target: str = "") -> str:
    return f"\x02{target}\x03{text}\x04"


def stretches(sentence: str) -> Iterator[Stretch]:
    parts = _MARKED.split(sentence)
    yield Stretch(parts[0])
    for target, text, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        yield from (Stretch(text, target), Stretch(after))


def targets(sentence: str) -> list[str]:
    return [target for target, _ in _MARKED.findall(sentence) if target]


def plain(sentence: str) -> str:
    return _MARKED.sub(r"\2", sentence)


def capital(sentence: str) -> str:
    return _FIRST.sub(lambda found: (found[1] or "") + found[2].upper(), sentence)


def uncapitalised(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]


def in_sentence(name: str) -> str:
    """A name such as "The rebels", in the midst of a sentence."""
    return uncapitalised(name) if name.startswith("The ") else name
