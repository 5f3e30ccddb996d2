"""Filling the gaps of a translated sentence, with a name's cases and the words that agree with it.

docs/translating.md gives the notation.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

Plural = Callable[[int], int]
"""From a count to the number of the plural form that goes with it."""

SEVERAL = "several"
"""The tag of a list of more than one."""
CAPITAL = "capital"
"""The tag of a unit's name that keeps its capital letter after a piece's id."""

_GAP = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


class Name(str):
    """A name that knows its other cases, and the tags with which other words agree."""

    cases: Mapping[str, str] = {}
    tags: Sequence[str] = ()

    @classmethod
    def of(cls, text: str, cases: Mapping[str, str], tags: Sequence[str]) -> str:
        if not (cases or tags):
            return text
        name = cls(text)
        name.cases, name.tags = cases, tags
        return name

    @classmethod
    def read(cls, written: str) -> str:
        """From such as `Pikinierzy | gen: pikinierów | plural`."""
        text, *others = (part.strip() for part in written.split("|"))
        pairs = [part.partition(":") for part in others]
        cases = {_key(case): form.strip() for case, colon, form in pairs if colon}
        return cls.of(text, cases, [_key(tag) for tag, colon, _ in pairs if tag and not colon])


def _key(word: str) -> str:
    return word.strip().casefold()


def in_case(text: str, case: str) -> str:
    return text.cases.get(case, text) if isinstance(text, Name) else text


def tags_of(text: str) -> Sequence[str]:
    return text.tags if isinstance(text, Name) else ()


def made_of(names: Sequence[str], make: Callable[[list[str]], str]) -> str:
    """A phrase that holds some names, and so has every case that any of them has."""
    cases = {case for name in names if isinstance(name, Name) for case in name.cases}
    forms = {case: make([in_case(name, case) for name in names]) for case in cases}
    return Name.of(make(list(names)), forms, tags_of(names[0]) if len(names) == 1 else [SEVERAL])


class Gap(NamedTuple):
    name: str
    case: str = ""
    choices: tuple[tuple[str, str], ...] = ()
    """Each is a tag, which may be empty, and the words for it."""

    def filled(self, value: str, plural: Plural) -> str:
        if not self.choices:
            return in_case(value, self.case)
        tags = tags_of(value)
        for wanted, words in self.choices:
            if any(tag in tags for tag in wanted.split()):
                return words
        others = [words for wanted, words in self.choices if not wanted] or [""]
        return others[min(plural(count_in(value)), len(others) - 1)]


def count_in(text: str) -> int:
    """What a figure counts as. A fraction, a range or a blank goes with the form of 2."""
    digits = text.lstrip("+-").replace(",", "")
    return int(digits[-18:]) if digits.isdecimal() else 2


def parts_of(sentence: str, names: Collection[str] = ()) -> Iterator[str | Gap]:
    """Its plain stretches and its gaps. One of the `names` is never read as notation."""
    done = 0
    for found in _GAP.finditer(sentence):
        yield sentence[done : found.start()]
        done = found.end()
        yield found[0][0] if found[1] is None else _gap(found[1], names)
    yield sentence[done:]


def _gap(inside: str, names: Collection[str]) -> Gap:
    if (whole := " ".join(inside.split())) in names:
        return Gap(whole)
    name, _, rest = inside.partition(":")
    name = " ".join(name.split())
    if "|" not in rest and "=" not in rest:
        return Gap(name, _key(rest))
    choices = (choice.rpartition("=") for choice in rest.split("|"))
    return Gap(name, "", tuple((_key(tag), words.strip()) for tag, _, words in choices))


def fill(sentence: str, values: Mapping[str, str], plural: Plural) -> str:
    return "".join(
        part if isinstance(part, str) else part.filled(values[part.name], plural)
        for part in parts_of(sentence, values)
    )


def gaps_in(sentence: str, names: Collection[str] = ()) -> list[Gap]:
    return [part for part in parts_of(sentence, names) if isinstance(part, Gap)]


def has_loose_brace(sentence: str) -> bool:
    return bool(re.search("[{}]", _GAP.sub("", sentence)))
