"""How a game is won and lost, in sentences."""

import re
from collections.abc import Iterable, Iterator

from melthoen.core.api import Field, Game, Record, hexes_of, listed, number_text, tr, trn
from melthoen.core.api.catalogue import Clause, Declaration
from melthoen.core.api.packs import ENGINE
from melthoen.core.api.reading import Node, Reading
from melthoen.lab.advice import only_for_bots
from melthoen.prose.marks import capital, in_sentence, plain
from melthoen.prose.ruled_out import RuledOut
from melthoen.prose.steps import Step, Steps, in_one, under

_PLACES_NAMED = 9


def ways_to_win(game: Game) -> list[str]:
    """One entry for the end of the game, for each way to score, and for each sudden end."""
    return [in_one([step]) for step in Winning(game).steps()]


def special_rules(game: Game) -> list[str]:
    """The scenario's own rules that are not about winning."""
    winning = Winning(game)
    winning.steps()
    return winning.special_rules()


class Winning:
    def __init__(self, game: Game, reading: Reading | None = None) -> None:
        self.game, self.content, self.rules = game, game.content, game.rules
        self.reading = reading or Reading(game)
        self.ruled_out, self.words = RuledOut(self.reading), Steps(self.reading)
        self.aims: list[Record] = []
        """The records that `steps` has told."""
        self.told: set[Declaration] = set()

    def steps(self) -> list[Step]:
        scoring = list(self._about("score"))
        steps = [self._end(bool(scoring)), *self._about("last_turn"), *scoring]
        steps += self._about("has_won")
        if losing := list(self._about("has_lost")):
            steps += [*losing, Step(tr("A side that outlasts all its enemies wins at once."))]
        return steps

    def special_rules(self) -> list[str]:
        """The scenario's own, but for those that `steps` has told."""
        hints = only_for_bots(self.game)
        return [
            rule.description or in_one(self.words.rule(rule))
            for name, rule in self.rules["rule"].items()
            if rule.pack.is_scenario and rule not in self.told and ("rules", name) not in hints
        ]

    def _end(self, is_scored: bool) -> Step:
        if self.content.turns and not self.rules.changes_engines("last_turn"):
            when = tr("The game ends after turn {turn}.", turn=self.content.turns)
        elif self.content.turns and not self.rules["value"]["last_turn"].replaced:
            when = tr("The game is set to end after turn {turn}.", turn=self.content.turns)
        else:
            when = tr("The game ends after its last turn.")
        if is_scored:
            who = tr(
                "The side with the most points then wins, and a tie between enemies is a draw."
            )
        else:
            who = tr("If no side has won by then, it is a draw.")
        return Step(f"{when} {who}")

    def _about(self, value: str) -> Iterator[Step]:
        found = self.rules["value"][value]
        if found.pack.id != ENGINE:
            steps = self.words.declaration(found)
            yield from under(self._heading(value), steps)
            yield from self._behind(found.part("formula", "block").parts)
        clauses = [c for c in self.reading.modifiers(value) if not self.ruled_out.clause(c)]
        for rule in dict.fromkeys(clause.rule for clause in clauses):
            own = [clause for clause in clauses if clause.rule is rule]
            nodes = [clause.node for clause in own]
            if aims := list(self._aims(value, nodes)):
                yield from aims
            else:
                yield from self._rule(rule, own, value)
            self.told.add(rule)
            yield from self._behind(nodes, values=not aims, described=bool(rule.description))

    def _heading(self, value: str) -> str:
        return {
            "score": tr("A side's score"),
            "last_turn": tr("The last turn"),
            "has_won": tr("Whether a side wins at once"),
            "has_lost": tr("Whether a side is out"),
        }[value]

    def _rule(self, rule: Declaration, clauses: list[Clause], value: str) -> Iterator[Step]:
        """Its description, and its lines too unless that gives all their figures."""
        about, sentences = rule.description, [self._line(clause, value) for clause in clauses]
        said = plain(" ".join(sentences))
        figures = set(re.findall(r"\d+", said)) - {"0", "1"}
        if about and figures <= set(re.findall(r"\d+", about)):
            sentences = []
        if told := [*[about] * (bool(about) and rule not in self.told), *sentences]:
            yield Step(" ".join(told))

    def _line(self, clause: Clause, value: str) -> str:
        words, node = self.words, clause.node
        if value == "score" and clause.kind == "add":
            amount = words.phrase(node[0])
            if not node[2]:
                return tr("A side scores {amount}.", amount=amount)
            gaps = {"amount": amount, "condition": words.clause(node[2])}
            return tr("If {condition}, a side scores {amount}.", **gaps)
        if clause.kind == "set" and node[1].kind == "yes" and node[2]:
            if value == "has_won":
                return tr("A side wins at once if {condition}.", condition=words.clause(node[2]))
            return tr("A side is out of the game if {condition}.", condition=words.clause(node[2]))
        return in_one(under(self._heading(value), [words.modifier(clause)]))

    def _reached(self, nodes: Iterable[Node]) -> list[Node]:
        """The names in some lines, and in all the values that they ask for."""
        names, seen = [n for n in self.ruled_out.live(nodes) if n.kind == "NAME"], set()
        for name in names:
            if self.words.kind_of(name) == "value" and name.text not in seen:
                seen.add(name.text)
                lines = self.rules["value"][name.text].part("formula", "block").parts
                names += (node for node in self.ruled_out.live(lines) if node.kind == "NAME")
        return names

    def _behind(
        self, nodes: Iterable[Node], *, values: bool = True, described: bool = False
    ) -> Iterator[Step]:
        """What the values that some lines name are, and the rules that keep the tallies."""
        nodes = list(nodes)
        for name in self.ruled_out.live(nodes) if values else ():
            found = self.rules["value"].get(name.text)
            is_news = found and found.pack.id != ENGINE and found not in self.told
            if (
                found
                and is_news
                and (found.description or not described)
                and self.words.kind_of(name) == "value"
            ):
                self.told.add(found)
                heading = capital(self.words.link("value", found.name))
                about = [Step(found.description)] * bool(found.description)
                yield from under(heading, about or self.words.value(found))
        tallies = {name.text for name in self._reached(nodes) if self._is_tally(name)}
        for clause in self.rules.clauses:
            block = clause.node.parts[-1]
            if block.kind == "block" and clause.rule not in self.told and _writes(block, tallies):
                self.told.add(rule := clause.rule)
                yield from [Step(rule.description)] if rule.description else self.words.rule(rule)
                yield from self._behind(block.parts, values=False)

    def _is_tally(self, name: Node) -> bool:
        """A side's or the game's figure, or which side holds something."""
        kind, type = self.words.kind_of(name), self.reading.type(name).name
        is_figure = kind in ("side variable", "game variable") and type == "number"
        return is_figure or (kind.endswith(" variable") and type == "side")

    def _aims(self, value: str, nodes: list[Node]) -> Iterator[Step]:
        """A sentence for each record, if the lines go through a section of aims."""
        read = dict.fromkeys(filter(None, (self._field(name) for name in self._reached(nodes))))
        for section in dict.fromkeys(section for section, _ in read):
            fields = self.content.kinds[section].fields
            used = [field for name, field in fields.items() if (section, name) in read]
            for record in self.content.records[section].values():
                if text := self._aim(value, record, used):
                    self.aims.append(record)
                    yield Step(text)

    def _field(self, name: Node) -> tuple[str, str] | None:
        """A section holds aims if it has `points` and says which `side` each is for."""
        kind, field = self.reading.field(name) or (None, None)
        is_aim = kind and {"points", "side"} <= kind.fields.keys() and kind.section != "units"
        return (kind.section, field.name) if kind and field and is_aim else None

    def _aim(self, value: str, aim: Record, fields: list[Field]) -> str:
        given = [f for f in fields if f.name not in ("side", "points") and aim[f.name]]
        if not given:
            return ""
        side = aim["side"]
        is_own = (
            side is not None and self.content.kinds[aim.section].fields["side"].type.name == "side"
        )
        who = in_sentence(self.game.side_records[side].name) if is_own else tr("any side")
        words, about = Steps(self.reading, aim), [aim.description]
        if value == "score":
            points = number_text(aim["points"])
            text = trn(
                "{n} point each, for {side}.", "{n} points each, for {side}.", points, side=who
            )
            about += (self._counted(words, aim, field) for field in given)
        else:
            either = [self._code(words, aim, field, True) for field in given]
            gaps = {"side": who, "condition": listed(either, either=True)}
            if value == "has_won":
                text = tr("Victory at once for {side} if {condition}.", **gaps)
            else:
                text = tr("Defeat at once for {side} if {condition}.", **gaps)
        is_numbered = aim.id.removeprefix(f"{aim.section}_").isdigit() and aim["name"][-1].isdigit()
        named = [] if is_numbered else [tr("{sentence}.", sentence=capital(aim.name))]
        return " ".join(filter(None, [*named, text, *about]))

    def _code(self, words: Steps, aim: Record, field: Field, is_test: bool = False) -> str:
        lines = self.reading.code(aim, field.name) if field.type.name == "code" else ()
        if len(lines) == 1 and lines[0].kind == "return":
            return words.clause(lines[0][0]) if is_test else words.phrase(lines[0][0])
        told = in_one(words.code(lines))
        return f"“{self.reading.word(field.name)}” ({told or field.description})"

    def _counted(self, words: Steps, aim: Record, field: Field) -> str:
        value, name = aim[field.name], self.reading.word(field.name)
        if field.type.name == "code":
            return tr("Counts {what}.", what=self._code(words, aim, field))
        about = field.description or tr("{sentence}.", sentence=capital(name))
        if field.type.name == "area":
            return f"{about} {self._places(value)}"
        if value is True:
            return about
        return f"{about} ({name}: {self.reading.text(value, field.type)})"

    def _places(self, area: int) -> str:
        hexes = hexes_of(area)
        if len(hexes) > _PLACES_NAMED:
            labels = ", ".join(map(self.content.map.grid.label, hexes[:60]))
            labels += "…" * (len(hexes) > 60)
            return trn(
                "There is {n}: {hexes}.", "There are {n}: {hexes}.", len(hexes), hexes=labels
            )
        names = listed(map(self.game.words.hex, hexes))
        return trn("It is {hexes}.", "They are {hexes}.", len(hexes), hexes=names)


def _writes(block: Node, variables: set[str]) -> bool:
    lines = (node for node in block.walk() if node.kind in ("assign", "increase", "decrease"))
    return any(
        (line[0][1] if line[0].kind == "field" else line[0]).text in variables for line in lines
    )
