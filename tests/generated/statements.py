"""Random statements of the rules language, as lists of lines."""

from dataclasses import dataclass, replace

from generated.formulas import ITEMS, TYPES, Formulas, lines_of

ENGINE_STATEMENTS = """
    place(<Unit>, <Hex>)
    <eliminate;withdraw;hold_back;halt>(<Unit>)
    deal <1;2;(3 - turn)> from deck to <Side>.hand< ; reshuffling discards>
    discard <Card> from <Side>.hand< ; to discards>
    discard <list of Card> from deck to <Side>.hand
    shuffle <Side>.hand into <deck;discards>
    <Side>.stock[<Card>] <=;+=;-=> <Number>
    <Side>.stock.ace += 1
    credit losses of <Unit> to <list of Unit>
    expire(<Unit>)
    expire(<Hex>)
    expire(<Unit>.strength)
    raise enter(<Unit>, <Hex>, <Hex>, 1)
    if count(pieces) <LESS;LESS=> 6: create(<UnitType>, <Side>, <Hex>)
    say "{<Unit>} has {<Number>} in {<Hex>}, {{so}}"
    say "{<Side>} holds {<list of T>} and {<T or nothing>}"
"""
LUCK = """
    luck = roll <d3;d2x2;d22> <+;-> <Number>
    if roll <d3;d2x2;d22> <LESS;LESS=;MORE;MORE=;is> <2;3;2.5>: luck += 1
    luck = ladder[roll d2x2 - <0;1;1/2>]
"""
"""Rolls that are sure to show in the odds. Many others are lost to a bound or a condition."""


@dataclass(frozen=True)
class Variable:
    owner: str
    name: str
    type: str

    @property
    def form(self):
        return self.name if self.owner == "game" else f"<{self.owner.title()}>.{self.name}"


BUILT_IN = [
    Variable("unit", "side", "Side"),
    Variable("unit", "type", "UnitType"),
    Variable("hex", "terrain", "Terrain"),
]


def indented(lines):
    return [f"    {line}" for line in lines]


def under(heading, lines):
    """A block, on the line of its heading if it is one short statement."""
    if len(lines) == 1 and len(lines[0]) < 30 and not lines[0].startswith(("if ", "for ")):
        return [f"{heading}: {lines[0]}"]
    return [f"{heading}:", *indented(lines)]


class Statements(Formulas):
    def __init__(self, random):
        super().__init__(random)
        self.variables = []
        self.calls = []
        """The forms that run the pack's procedures, raise its events and offer its windows."""

    def block(self, scope, depth=2, leave=None):
        """`leave` is the form of a statement that may end it early."""
        lines, scope = [], replace(scope, rolls=True)
        for _ in self.some(1, max(1, depth + 1)):
            if leave and self.chance(15):
                lines.append(self.fill(f"if <Flag>: {leave}", scope))
            if self.chance(20):
                line, scope = self.let(scope)
                lines.append(line)
            lines += self.statement(scope, depth)
        return lines

    def let(self, scope):
        name, type = self.name("v"), self.pick(TYPES) if self.chance(50) else "Number"
        formula = self.formula(type, scope)
        piles = [v for v in self.variables if v.type.startswith("list of")]
        if scope.rolls and piles and self.chance(25):
            pile = self.pick(piles)
            type = f"{pile.type.removeprefix('list of ')} or nothing"
            formula = f"draw from {self.fill(pile.form, scope, 0)}"
        stated = f": {type}" if type != "Number" or self.chance(30) else ""
        if scope.rolls and not type.endswith("nothing"):
            scope = replace(scope, settable=(*scope.settable, name))
        return f"let {name}{stated} = {formula}", scope.knowing({name: type})

    def statement(self, scope, depth):
        if depth > 0 and self.chance(25):
            return self.loop(scope, depth) if self.chance(35) else self.branch(scope, depth)
        if self.chance(40):
            forms = self.calls if self.chance(55) else lines_of(ENGINE_STATEMENTS)
            if forms := self.allowed(scope, forms):
                return [self.fill(self.pick(forms), scope, 1)]
        if self.chance(8):
            return [self.fill(self.pick(lines_of(LUCK)), scope, 0)]
        if self.chance(5) and self.allowed(scope, ["walk place enter"]):
            unit, route = self.fill("<Unit>", scope, 0), self.name("way")
            return [f"for {route} in first(routes({unit}, 2), 1): walk({unit}, {route})"]
        return [self.assignment(scope)]

    def assignment(self, scope):
        lasts = self.pick(["", "", " for 1 turn", " for 2 turns"])
        if self.chance(self.risk):
            lasts = self.fill(" for <Number> turns", scope, 1)
        if self.chance(4):
            return self.fill("hexside(centre, flank) = <wall;nothing>", scope) + lasts
        if self.chance(4):
            return self.fill("links(flank, centre) <=;+=;-=> [<lane;rail>]", scope) + lasts
        if scope.settable and self.chance(25):
            name = self.pick(scope.settable)
            type = scope.names[name]
            adds = type in ("Number", "Area") or type.startswith("list of")
            return self.fill(f"{name} {'<=;+=;-=>' if adds else '='} <{type}>", scope)
        variable = self.pick(BUILT_IN if self.chance(12) else self.variables)
        target, type, sign = self.fill(variable.form, scope, 0), variable.type, "="
        if type in ("Number", "Area") or type.startswith("list of"):
            sign = self.pick(["+=", "-=", "="])
            if sign != "=" and type != "Number" and self.chance(60):
                type = "Hex" if type == "Area" else type.removeprefix("list of ")
        formula = self.fill(f"<{type}>", scope, self.pick([0, 1, 2]))
        if type == "Flag" and self.chance(50):
            formula = f"not {target}"
        elif sign == "=" and type in ("Number", "Area") and self.chance(30):
            formula = f"{target} {self.pick('+-')} {formula}"
        return f"{target} {sign} {formula}{lasts}"

    def branch(self, scope, depth):
        missing = [name for name, type in scope.names.items() if type.endswith(" or nothing")]
        if missing and self.chance(70):
            name = self.pick(missing)
            inner = scope.knowing({name: scope.names[name].removesuffix(" or nothing")})
            return under(f"if {name} exists", self.block(inner, depth - 1))
        test = "roll <d3;d2x2> <LESS;MORE=;is> <Number>" if self.chance(30) else "<Flag>"
        lines = under(f"if {self.fill(test, scope)}", self.block(scope, depth - 1))
        if self.chance(20):
            first, *rest = self.branch(scope, depth - 1)
            return [*lines, f"else {first}", *rest]
        return lines + (under("else", self.block(scope, depth - 1)) if self.chance(35) else [])

    def loop(self, scope, depth):
        name, item = self.name("x"), self.pick(ITEMS[:4])
        items = "within(<Hex>, 1)" if item == "Hex" and self.chance(50) else f"<list of {item}>"
        body = self.block(scope.knowing({name: item}), depth - 1)
        return under(f"for {name} in {self.fill(items, scope, 1)}", body)
