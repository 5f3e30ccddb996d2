"""The chapters to play from: the turn, and each order with all that it uses."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace

from melthoen.core.api import Game, Record, listed, tr
from melthoen.core.api.catalogue import Clause, Declaration
from melthoen.core.api.packs import ENGINE
from melthoen.core.api.reading import Reading
from melthoen.lab.advice import only_for_bots
from melthoen.prose.marks import capital, in_sentence, linked
from melthoen.prose.steps import Step, Steps, under
from melthoen.prose.winning import Winning
from melthoen.rulebook.figures import Figures
from melthoen.rulebook.parts import Block, Chapter, Heading, Paragraph, Sequence

_TOLD = ("procedure", "event", "window", "value")
_OF_THE_TURN = ("phase_side", "skip_phase", "may_end", "next_phase")
_OF_THE_END = ("score", "has_won", "has_lost", "last_turn")


@dataclass
class _Entry:
    """A procedure, a value or the like, which is printed once and referred to elsewhere."""

    blocks: list[Block]
    uses: list[str]
    found: Declaration | None = None


@dataclass(eq=False)
class _Root:
    chapter: Chapter
    uses: list[str]
    action: Declaration | None = None
    entries: list[str] = field(default_factory=list)


class Sequences:
    def __init__(self, game: Game, figures: Figures, mods: Collection[str]) -> None:
        self.game, self.content, self.rules = game, game.content, game.rules
        self.figures, self.mods, self.reading = figures, mods, Reading(game)
        self.entries: dict[str, _Entry] = {}
        self.places: dict[str, Chapter] = {}
        """Where each thing that a sentence can link to is told."""

    def chapters(self, actions: Iterable[Declaration]) -> list[Chapter]:
        hints = only_for_bots(self.game)
        for kind in _TOLD:
            for name, found in self.rules[kind].items():
                if ("values", name) not in hints:
                    self.entries[f"{kind}-{name}"] = self._entry(found)
        self._add_code()
        roots = [self._winning(), self._turn(), *map(self._action, actions)]
        roots.append(self._any_time(roots))
        self._share_out(roots)
        for root in roots:
            root.chapter.blocks += self._used(root)
        return [root.chapter for root in roots if root.chapter.blocks]

    def _sequence(self, found: Declaration, steps: list[Step], title: str = "") -> Sequence:
        by = found.pack.id * (found.pack.id in self.mods)
        return Sequence(
            title or capital(self.reading.word(found.name)),
            tuple(steps),
            f"how-{found.kind}-{found.name}",
            found.description * (found.original.pack.id != ENGINE or found.pack.id != ENGINE),
            found.source,
            by,
            is_short=found.kind == "value",
        )

    def _entry(self, found: Declaration) -> _Entry:
        """What is the engine's is told only if a rule bears on it."""
        words, is_own = Steps(self.reading), found.pack.id != ENGINE
        clauses = self.rules.touching(found.kind, found.name)
        if not (is_own or clauses):
            words.of(found.lines if found.kind == "value" else ())
            return _Entry([], list(words.uses), found)
        if found.kind == "value":
            nodes = (node for line in found.lines for node in line.walk())
            is_plain = not any(node.text.startswith("_") or node.kind == "each" for node in nodes)
            words.of(found.lines)  # for what they use, even if they are not told
            steps = words.value(found, start=is_own or is_plain)
            steps += (words.ban(clause) for clause in clauses if clause.kind == "forbid")
        elif found.kind == "procedure":
            steps = words.procedure(found, body=is_own)
        elif found.kind == "event":
            steps = [step for clause in clauses for step in words.handler(clause)]
        else:
            steps = self._window(found, words, clauses)
        block = self._sequence(found, steps)
        if found.kind != "value" and (given := self.reading.parameters(found.kind, found.name)):
            names = listed(words.local(one.name, one.type) for one in given)
            block = replace(block, given=tr("It is about {names}.", names=names))
        if found.kind == "value" and not is_own:
            about = found.description.replace("`", "")
            block = replace(block, description=about)
        return _Entry([block], list(words.uses), found)

    def _window(self, found: Declaration, words: Steps, clauses: list[Clause]) -> list[Step]:
        names = [name for name, one in self.game.actions.items() if found.name in one.windows]
        orders = listed((self._order_link(self.game.actions[n].name) for n in names), either=True)
        if found.part("OPTIONAL"):
            steps = [Step(tr("The side may give the order {orders}, or pass.", orders=orders))]
        else:
            steps = [Step(tr("The side must give the order {orders}, if it can.", orders=orders))]
        if found.part("REPEATING"):
            steps.append(Step(tr("This is repeated until it passes, or can do no more.")))
        moment = tr("If it passes, or can give no such order")
        return [*steps, *(step for clause in clauses for step in words.handler(clause, moment))]

    def _order_link(self, name: str) -> str:
        return linked(self.reading.word(name), f"action-{name}")

    def _add_code(self) -> None:
        """The code in a field, such as each card's effect, is one entry for all its records."""
        for section, kind in self.content.kinds.items():
            for name in (name for name, one in kind.fields.items() if one.type.name == "code"):
                entry, target = _Entry([], []), f"field-{section}-{name}"
                for record in self.content.records[section].values():
                    words = Steps(self.reading, record)
                    if steps := words.code(self.reading.code(record, name)):
                        entry.blocks.append(self._record_sequence(record, steps))
                        entry.uses += words.uses
                if entry.blocks:
                    title = f"{capital(self.reading.word(section))}: {self.reading.word(name)}"
                    about = kind.fields[name].description
                    entry.blocks.insert(0, Heading(title, f"how-{target}", about))
                    self.entries[target] = entry

    def _record_sequence(self, record: Record, steps: list[Step]) -> Sequence:
        return Sequence(capital(record.name), tuple(steps), is_short=True)

    def _winning(self) -> _Root:
        winning = Winning(self.game, self.reading)
        blocks: list[Block] = [Paragraph(" ".join(step.sentences())) for step in winning.steps()]
        uses = [f"value-{name}" for name in _OF_THE_END]
        return _Root(Chapter(tr("Play"), tr("How to win"), "winning", "", blocks), uses)

    def _turn(self) -> _Root:
        words = Steps(self.reading)
        phases = list(self.content.records["phases"].values())
        whole: list[Block] = []
        if opening := self._handlers(words, "on_start", "game"):
            whole.append(Sequence(tr("Before the first turn"), tuple(opening)))
        steps = under(tr("As the turn starts"), self._handlers(words, "on_start", "turn"), False)
        told: dict[tuple[object, ...], int] = {}
        for phase in phases:
            inner = self._phase(phase, words)
            name = linked(capital(phase.name))
            if player := phase.get("player"):
                name = tr("{phase}, for {side}", phase=name, side=self._player(player))
            first = told.setdefault(tuple(inner), number := len(steps) + 1)
            if inner and first == number:
                steps += under(name, inner, False)
            elif inner:
                steps.append(Step(tr("{phase}: as in step {number}.", phase=name, number=first)))
            else:
                steps.append(Step(tr("{sentence}.", sentence=name)))
        steps += under(tr("As the turn ends"), self._handlers(words, "on_end", "turn"), False)
        whole += [Sequence(tr("Each turn"), tuple(steps))] * bool(steps)
        if closing := self._handlers(words, "on_end", "game"):
            whole.append(Sequence(tr("When the game ends"), tuple(closing)))
        uses = [*words.uses, *(f"value-{name}" for name in _OF_THE_TURN)]
        return _Root(Chapter(tr("Play"), tr("The turn"), "turn", "", whole), uses)

    def _player(self, number: int) -> str:
        sides = self.game.side_records
        return (
            in_sentence(sides[number - 1].name)
            if 0 < number <= len(sides)
            else tr("player {a}", a=number)
        )

    def _handlers(self, words: Steps, kind: str, moment: str | Record) -> list[Step]:
        def is_due(clause: Clause) -> bool:
            if isinstance(moment, str):
                return moment in clause.names
            return moment in self.reading.phases_meant(clause.names)

        clauses = (clause for clause in self.rules.clauses if clause.kind == kind)
        return [step for clause in filter(is_due, clauses) for step in words.handler(clause)]

    def _phase(self, phase: Record, words: Steps) -> list[Step]:
        steps = self._handlers(words, "on_start", phase)
        if orders := [self._order_link(action.name) for action in self.game.actions_in(phase)]:
            text = tr("Give orders, and then end the phase: {orders}.", orders=", ".join(orders))
            steps.append(Step(text))
        return [*steps, *self._handlers(words, "on_end", phase)]

    def _action(self, found: Declaration) -> _Root:
        words, action = Steps(self.reading), self.game.actions[found.name.casefold()]
        steps = words.action(found)
        phases = sorted(action.phases, key=lambda phase: phase.index)
        when = [*dict.fromkeys(phase.name for phase in phases)]
        when += (words.link("window", name) for name in sorted(action.windows))
        title = capital(self.reading.word(found.name))
        block = self._sequence(found, steps, tr("Steps"))
        blocks: list[Block] = [
            Paragraph(tr("When: {moments}.", moments=", ".join(when) or tr("never")), action.usage),
            Sequence(block.title, block.steps, "", "", block.mark, block.mod),
        ]
        anchor, is_mod = f"how-action-{found.name}", bool(block.mod)
        chapter = Chapter(tr("Orders"), title, anchor, found.description, blocks, is_mod)
        self.places[f"action-{found.name}"] = chapter
        return _Root(chapter, list(words.uses), found)

    def _any_time(self, roots: list[_Root]) -> _Root:
        """What follows a change whatever its cause, and all that no order or phase leads to."""
        words = Steps(self.reading)
        clauses = (clause for clause in self.rules.clauses if clause.kind == "on_change")
        steps = [step for c in clauses for step in words.handler(c, words.moment(c))]
        reached = {target for root in roots for target in self._reach(root.uses)}
        rest = [key for key, entry in self.entries.items() if key not in reached and entry.found]
        blocks: list[Block] = [Sequence(tr("At any time"), tuple(steps))] * bool(steps)
        return _Root(
            Chapter(tr("Orders"), tr("Common steps"), "common", "", blocks), [*words.uses, *rest]
        )

    def _reach(self, uses: list[str], *, shared: bool = True) -> dict[str, int]:
        """All that some things lead to, each with how far away it is."""
        found = dict.fromkeys(uses, 0)
        for target in (waiting := list(found)):
            entry = self.entries.get(target)
            if entry and (shared or not self._is_engines_step(entry)):
                fresh = [other for other in dict.fromkeys(entry.uses) if other not in found]
                found |= dict.fromkeys(fresh, found[target] + 1)
                waiting += fresh
        return found

    def _is_engines_step(self, entry: _Entry) -> bool:
        return bool(entry.found and entry.found.kind != "value" and entry.found.pack.id == ENGINE)

    def _share_out(self, roots: list[_Root]) -> None:
        """An entry goes under the order that is written beside it, or else with all that use it.

        If those are in several chapters, it goes in the last, which holds the common steps.
        """
        reaches = {root: self._reach(root.uses) for root in roots}
        targets = dict.fromkeys(t for reach in reaches.values() for t in reach if t in self.entries)
        homes: dict[str, _Root] = {}
        for target in targets:
            found = self.entries[target].found
            source = found and found.original.span.source
            near = [r for r in roots if r.action and r.action.original.span.source == source]
            if found and found.kind == "value" and found.original.pack.id == ENGINE:
                asking = {root.action: root for root in roots if target in root.uses}
                near = [asking[one] for one in self.rules["action"].values() if one in asking][:1]
            if near := [root for root in near if target in reaches[root]]:
                homes[target] = min(near, key=lambda root: reaches[root][target])
        settled, waiting = set(homes), [(root, root.uses) for root in roots]
        waiting += ((home, self.entries[target].uses) for target, home in homes.items())
        for user, uses in waiting:
            for target in (use for use in uses if use in targets and use not in settled):
                home = user if homes.get(target, user) is user else roots[-1]
                if homes.get(target) is not home:
                    homes[target] = home
                    waiting.append((home, self.entries[target].uses))
        for root in roots:
            order = dict.fromkeys([*reaches[root], *targets])
            root.entries = [t for t in order if homes.get(t) is root]
            self.places |= {t: root.chapter for t in root.entries if self.entries[t].blocks}

    def _used(self, root: _Root) -> Iterator[Block]:
        """The procedures of a chapter, its tables, and its figures with their modifiers."""
        values = [target for target in root.entries if target.startswith("value-")]
        code = [target for target in root.entries if target.startswith("field-")]
        for target in root.entries:
            yield from self.entries[target].blocks * (target not in (*values, *code))
        reach = self._reach(root.uses, shared=False)
        tables = [id for id in self.content.tables if f"table-{id}" in reach]
        yield from (self.figures.table(id) for id in tables)
        modified = [t for t in values if self.rules.touching("value", t.partition("-")[2])]
        others = [target for target in values if target not in modified]
        for title, group in ((tr("Modifiers"), modified), (tr("Definitions"), others)):
            blocks = [block for target in group for block in self.entries[target].blocks]
            yield from [Heading(title), *blocks] * bool(blocks)
        own = {*root.uses, *(use for target in root.entries for use in self.entries[target].uses)}
        if extracts := list(self.figures.extracts(own)):
            yield Heading(tr("Figures"))
            yield from extracts
        for target in code:
            yield from self.entries[target].blocks
