"""The translations that are in use, looked up by their originals."""

from collections.abc import Iterable, Mapping

from melthoen.core.translation.gaps import Name, Plural, count_in, fill, gaps_in, has_loose_brace
from melthoen.core.translation.po_files import Entry, Translations

WORDS = "word"
"""The context of an id that is shown as words, such as that of a variable or a rule."""


class Phrasebook:
    """A later file wins. What none has translated stays as it was written."""

    def __init__(self, files: Iterable[Translations] = ()) -> None:
        self._found: dict[tuple[str, str], tuple[int, Entry, Plural]] = {
            (entry.context, entry.original): (rank, entry, file.plural)
            for rank, file in enumerate(files)
            for entry in file.entries
            if entry.is_done
        }

    def __bool__(self) -> bool:
        return bool(self._found)

    def entries(self) -> list[tuple[Entry, Plural]]:
        return [found[1:] for found in self._found.values()]

    def _find(self, context: str, original: str) -> tuple[Entry, Plural] | None:
        """An entry with no context serves for every one."""
        keys = ((each, original.strip()) for each in (context, ""))
        found = [self._found[key] for key in keys if key in self._found]
        return max(found, key=lambda each: each[0])[1:] if found else None

    def text(self, original: str) -> str:
        """A title or a description."""
        found = self._found and self._find("", original)
        return found[0].forms[0] if found else original

    def name(self, context: str, original: str) -> str:
        """It carries its cases into any sentence that is given it."""
        found = self._found and self._find(context, original)
        return Name.read(found[0].forms[0]) if found else original

    def word(self, id: str) -> str:
        """An id as words."""
        return self.name(WORDS, id.replace("_", " "))

    def term(self, id: str) -> str:
        """The same, but the id as it is written if it has no translation."""
        return self.word(id) if self._found and self._find(WORDS, id.replace("_", " ")) else id

    def value(self, text: str) -> str:
        """A text that the rules have put in a gap. It may have come from anywhere."""
        contexts = [context for context, original in self._found if original == text.strip()]
        return self.name(min(contexts), text) if contexts else text

    def sentence(
        self, original: str, values: Mapping[str, str], count: str = "", context: str = ""
    ) -> str | None:
        """None unless it has a translation whose gaps can all be filled."""
        if not (found := self._found and self._find(context, original)):
            return None
        entry, plural = found
        form = entry.forms[min(plural(count_in(count)), len(entry.forms) - 1)]
        is_sound = all(gap.name in values for gap in gaps_in(form, values))
        is_sound &= not has_loose_brace(form)
        return fill(form, values, plural) if is_sound else None


NO_PHRASES = Phrasebook()
