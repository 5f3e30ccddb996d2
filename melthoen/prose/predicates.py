"""Saying that a yes-or-no name holds of something. The shape of the id tells its part of speech."""

import re

from melthoen.core.api import tr
from melthoen.prose.marks import linked

_PARTICIPLE = r"(\w+ed|\w*(shot|spent|cast|fought|won|lost|run|built|burnt|dug|held|taken|broken))"
_ADJECTIVE = re.compile(
    rf"(in|on|at|under|out|able|cut|{_PARTICIPLE}|\w+(able|ible|less|ing|ful|ous|ive|ile)"
    r"|open|close|high|low|rough|full|ready|wet|dry|dark|safe|fresh|weak|strong|alive)(_|$)"
)
_VERB = re.compile(r"(?![a-z]+ers_)[a-z]+?(?:(?<=ch|sh|ss)es|(?<![siu])s)(?=_|$)")


def is_verb(id: str) -> bool:
    return bool(_VERB.match(id))


def is_mark(id: str) -> bool:
    """Whether a variable is told as a mark on a piece, as "moved" is and "has_moved" is not."""
    return not re.match(r"(has|is|was|can|may|must|in|on)_", id) and not is_verb(id)


def is_noun(id: str) -> bool:
    return not re.fullmatch(_PARTICIPLE, id) or id.endswith(("eed", "shot"))


def predicate(
    subject: str, id: str, words: str, target: str, holds: bool, *, follows_is: bool = False
) -> str:
    """Such as "the unit has not moved". `words` are the id's, and may have been translated."""

    def shown(text: str) -> str:
        return linked(text, target) if target else text

    first, _, rest = words.partition(" ")
    if words != id.strip("_").replace("_", " "):
        pass
    elif rest and first in ("has", "is", "was", "can", "may", "must"):
        denial = "no" if first == "has" and not re.match(_PARTICIPLE, rest) else "not"
        denied = f"{first} {denial} {rest}".replace("can not", "cannot")
        return tr("{subject} {verb}", subject=subject, verb=shown(words if holds else denied))
    elif follows_is or _ADJECTIVE.match(id):
        if holds:
            return tr("{subject} is {quality}", subject=subject, quality=shown(words))
        return tr("{subject} is not {quality}", subject=subject, quality=shown(words))
    elif is_verb(id):
        if holds:
            return tr("{subject} {verb}", subject=subject, verb=shown(words))
        root = re.sub(r"(?<=ch|sh|ss)es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", first))
        verb = shown(f"{root} {rest}".strip())
        return tr("{subject} does not {verb}", subject=subject, verb=verb)
    if holds:
        return tr("{subject} counts as “{quality}”", subject=subject, quality=shown(words))
    return tr("{subject} does not count as “{quality}”", subject=subject, quality=shown(words))
