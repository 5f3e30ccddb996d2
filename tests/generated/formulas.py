"""Random formulas of the rules language, built by type so that they pass `check`.

A form is a text with holes. `<Number>` is any formula of that type, `<Flag|it:Unit>` is one that
may also use `it`, and `<1;2;3>` is one of those texts. In a generic form, `T` is the type.
"""

import re
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

LITERALS = {
    "Number": ["1", "2", "0", "3", "turn", "bonus", "1.5", "-1", "+2", "1/3", "turns"],
    "Flag": ["yes", "no", "turn is 1", "turn > 1"],
    "Text": ["motto", '"calm"'],
    "Hex": ["corner", "centre", "flank"],
    "Area": ["middle", "hexes"],
    "Direction": ["NE", "SW", "SE", "NW"],
    "Unit": ["a1", "b1", "a2"],
    "Side": ["red", "blue"],
    "UnitType": ["foot", "horse", "flagpole"],
    "Terrain": ["plain", "wood", "terrain.swamp"],
    "Card": ["ace", "king", "joker"],
    "list of Number": ["[1, 2]", "[2, 0, 2,]", "numbers(1, 3)"],
    "list of Hex": ["neighbours(centre)"],
    "list of Direction": ["directions", "[NE, SW]"],
    "list of Unit": ["units", "pieces"],
    "list of Side": ["sides"],
    "list of UnitType": ["unit_types"],
    "list of Terrain": ["all terrain"],
    "list of Card": ["all cards", "[ace, king, ace]"],
}
ITEMS = ["Number", "Unit", "Hex", "Side", "Card", "Direction", "UnitType", "Terrain"]
"""The types that also come in lists, and that may be missing."""
TYPES = [*LITERALS, *(f"{item} or nothing" for item in ITEMS)]

FORMS = {
    "Number": """
        <Number> <+;-> <Number>
        <Number> <+;-;*> <Number>
        <Number> / <2;3>
        <Number> / (1 + abs(<Number>))
        -<Number>
        <round_down;round_up;abs>(<Number>)
        <min;max>(<Number>, <Number>)
        remainder(<Number>, <2;3>)
        count(<list of T>)
        count(<list of Unit>)
        count(<Area>)
        count(<Hex>.<units;pieces>)
        count(routes(<Unit>, <1;2;3>))
        sum(<list of Number>)
        sum(<Number|each:T> for each in <list of T>)
        occurrences(<list of T>, <T>)
        distance(<Hex>, <Hex>)
        distance(<Unit>, <Unit>)
        distance_to_border(<Hex>, <north;east>)
        angle(<Direction>, <Direction>)
        min(9, path_length(<Hex>, <Hex>, <Area>))
        min(9, step_cost(<Unit>, <Hex>, <Hex>))
        min(9, first_step_cost(<Unit>, <Hex>))
        min(<Number>, never)
        count(line(<Hex>, <Hex>))
        lasting(<Unit>)
        lasting(<Hex>)
        score(<Side>)
        last_turn
        <Hex>.<row;column>
        <Unit>.<speed;type.strength;strength>
        <Card>.power
        <Card>.worth(<Unit>)
        <Card>.steps[<Number>]
        <Terrain>.cover[<Card>]
        results[<Number>, <Card>].<won;lost>
        ladder[<Number>]
        Pair(<Unit>, <Number>).size
        Pair(<Unit>).size
        sum(routes(<Unit>, 2).cost)
        count(groups(first(<list of T>, 4), <1;2;1, 3>))
        <Side>.stock[<Card>]
    """,
    "Flag": """
        <Number> <LESS;LESS=;MORE;MORE=;is;is not> <Number>
        <Number> <LESS;LESS=;MORE;MORE=> <1;2;3>
        <Flag> <and;or> <Flag>
        not <Flag>
        <T> <is;is not> <T>
        <Text> is <Text>
        <T> <in;not in> <list of T>
        <Hex> <in;not in> <Area>
        <T or nothing> <exists;is nothing>
        <list of T> <is;is not> empty
        <any;all>(<Flag|each:T> for each in <list of T>)
        any(<list of Unit> where <Flag|it:Unit>)
        <Unit> <is;is not> <present;foot;horse;eliminated>
        <Unit>.status is <present;waiting;left>
        <Unit> <has;has no> charm
        any(each has charm and each.charm.power <MORE;LESS> <Number> for each in <list of Unit>)
        <Hex> is <plain;wood>
        <Hex>.<units;pieces> is empty
        phase is <first;second;main>
        phase in [main, third]
        hexside(<Hex>, <Hex>) is wall
        <lane;rail> in links(<Hex>, <Hex>)
        path_exists(<Hex>, <Hex>, <Area>, <along: rail;not_across: wall;at_most: 2>)
        in_line(<Hex>, <Hex>)
        path_exists(<Hex>, <Hex>, <Area>)
        hostile(<Side>, <Side>)
        sees(<Hex>, <Hex>)
        <can_step;has_room>(<Unit>, <Hex>)
        room_to_stay(<Unit>)
        <has_won;has_lost>(<Side>)
        may_end
        skip_phase(<first;phase>)
        blocks_sight(<Hex>, <Hex>, <Hex>)
        next_phase is <second;nothing>
        phase_side is <Side>
    """,
    "Text": """
        <Unit>.id
        row(ladder, <Number>)
        column(results, <Card>)
    """,
    "Hex": """
        <Unit>.hex
        <Unit>.hex
        neighbour(<Hex>, <Direction>) otherwise <Hex>
    """,
    "Area": """
        area(<list of Unit>)
        area(<list of Hex>)
        <Area> <+;-> <Area>
        overlap(<Area>, <Area>)
        <within;ring>(<Hex>, <0;1;2>)
        around(<Area>, 1)
        area(hexes where <Flag|it:Hex>)
        border_hexes(<north;west>)
        reachable(<Hex>, <Area>)
        reachable(<Hex>, hexes, along: [lane, rail], at_most: <Number>)
        reachable(<Hex>, <Area>, each_step: <Flag|hex:Hex>)
        hexes_on(<lane;rail>)
        <barred;halting>(<Unit>)
        enemy_hexes(<Side>)
    """,
    "Direction": """
        turned(<Direction>, <1;2;-1>)
        direction(<Hex>, <Hex>) otherwise NE
    """,
    "Unit": "Pair(<Unit>, size: <Number>).unit",
    "Side": """
        <Unit>.side
        my side
    """,
    "UnitType": "<Unit>.type",
    "Terrain": "<Hex>.terrain",
    "list of Number": """
        <list of Unit>.strength
        <list of Card>.power
    """,
    "list of Hex": """
        neighbours(<Hex>)
        ray(<Hex>, <Direction>, 2)
        <list of Unit>.hex
        routes(<Unit>, <1;2>).hex
    """,
    "list of Unit": """
        <my;enemy> <units;pieces>
        <Side>.<units;pieces>
        <Hex>.<units;pieces>
        <enemy_units;enemy_pieces>(<Side>)
        <list of Unit> with charm
        <Side>.<units;pieces;left;eliminated;waiting>
    """,
    "list of Side": """
        enemy sides
        enemy_sides(<Side>)
        <list of Unit>.side
    """,
    "Number or nothing": "<min;max>(<list of Number>)",
    "Hex or nothing": "neighbour(<Hex>, <Direction>)",
    "Side or nothing": """
        player(<1;2;3>)
        phase_side
    """,
    "Card or nothing": "<Unit>.charm",
}
RISKS = {
    "Number": """
        <Number> / <Number>
        remainder(<Number>, <Number>)
        never
        <Number> <+;-;*;/> never
        <Number> * <999999999999;0.000000000007>
        never - <1;never>
        <Number> + 999999999 * 999999999 + 999999999 * 999999999
        1/999999999989 + 1/999999999959
        distance(<Hex>, <Area>)
        path_length(<Hex>, <Area>, <Area>)
        step_cost(<Unit>, <Hex>, <Hex>)
        count(routes(<Unit>, <Number>))
    """,
    "Hex": "(first(<Side>.waiting) otherwise <Unit>).hex",
    "Area": """
        <within;ring>(<Hex>, <Number>)
        around(<Area>, <Number>)
    """,
    "Direction": "turned(<Direction>, <Number>)",
    "list of Number": """
        first(numbers(<Number>, <Number>), 3)
        [<Number>, never]
    """,
    "list of Hex": "ray(<Hex>, <Direction>, <Number>)",
    "list of Unit": "first(<list of Unit>, <Number>)",
    "Unit or nothing": "<list of Unit>[<Number>]",
    "Side or nothing": "player(<Number>)",
}
"""Forms that pass `check`, but may fail in play or meet a number that makes no sense there."""
FOR_ANY_TYPE = "if <Flag> then <T> else <T>"
FOR_ITEMS = "<T or nothing> otherwise <T>"
FOR_LISTS = """
    <list of T> where <Flag|it:T>
    <list of T> sorted by <;lowest;highest> <Number|it:T>
    <list of T> sorted by highest <Number|it:T> then lowest <Number|it:T> then <1;turn>
    <list of T> <+;-> <list of T>
    <list of T> - <T>
    [<T>, <T>]
    distinct(<list of T>)
    first(<list of T>, 2)
    (<T|each:Unit> for each in <list of Unit>)
"""
FOR_MISSING = """
    <first;last>(<list of T>)
    <list of T>[<1;2>]
    if <Flag> then <T> else nothing
"""
ROLLS = """
    roll <d3;d2x2;d22>
    roll d3 <+;-> <Number>
    <min;max>(roll <d3;d2x2>, <Number>)
    ladder[roll d2x2]
    <Number> - roll d2x2
    roll d3 <*;/;+;-> roll d3
    results[roll d3 + <Number>, <Card>].won
    roll lopsided
    (roll suits).power
    sum(roll <d3;lopsided> <1;2;(turn - 1)> times)
"""
ASKS = {
    "routes": {"step_cost", "first_step_cost", "barred", "halting", "has_room"},
    "room_to_stay": {"has_room"},
    "enemy": {"enemy_sides", "enemy_units", "enemy_pieces"},
}
"""The values that a word of the language asks for."""

_HOLE = re.compile(r"<([^<>]*)>")
_ATOM = re.compile(r'[\w."]+')


@cache
def lines_of(text):
    return [line.strip() for line in text.strip().splitlines()]


@lru_cache(maxsize=2_000)
def needs_of(form):
    words = set(re.findall(r"\w+", form))
    return words.union(*(ASKS.get(word, ()) for word in words))


@dataclass(frozen=True)
class Scope:
    """What a formula or a statement may use."""

    names: dict = field(default_factory=dict)
    """The type of each parameter, choice and `let`."""
    barred: frozenset = frozenset()
    """The values and procedures that would lead in a circle."""
    settable: tuple = ()
    """The names that a statement may give a new value."""
    rolls: bool = False
    acts: bool = False
    """Whether a side is acting, so that `my` means something."""

    def knowing(self, names):
        return replace(self, names=self.names | names)


class Formulas:
    """The lowest draw always gives the simplest text, so that a run of zeros comes to an end."""

    def __init__(self, random):
        self.random = random
        self.declared = {type: [] for type in TYPES}
        """The forms that read the pack's own variables and values."""
        self._count = 0
        self.risk = self.pick([0, 0, 3, 12])
        """The percentage of RISKS. Most packs have few, so that their games go on."""

    def pick(self, options):
        return options[self.random.randrange(len(options))]

    def chance(self, percent):
        return self.random.randrange(100) >= 100 - percent

    def some(self, least, most):
        return range(self.random.randint(least, most))

    def name(self, stem):
        self._count += 1
        return f"{stem}{self._count}"

    def item(self):
        return self.pick(ITEMS[:3] if self.chance(50) else ITEMS)

    def allowed(self, scope, forms):
        barred = scope.barred if scope.acts else scope.barred | {"my", "enemy"}
        return [form for form in forms if barred.isdisjoint(needs_of(form))]

    def formula(self, type, scope, depth=2):
        risks = self.allowed(scope, lines_of(RISKS.get(type, "")))
        if depth > 0 and risks and self.chance(self.risk):
            return self.fill(self.pick(risks), scope, depth - 1)
        named = [name for name, held in scope.names.items() if held == type and name[-1] != "?"]
        if named and self.chance(45 if depth > 0 else 85):
            return self.pick(named[::-1])
        item = type.removeprefix("list of ").removesuffix(" or nothing")
        is_declared = depth >= 0 and self.chance(45 if depth else 75)
        if is_declared and (forms := self.allowed(scope, self.declared[type])):
            return self.fill(self.pick(forms), scope, depth - 1)
        if type in LITERALS and (depth <= 0 or not self.chance(85)):
            return self.pick(LITERALS[type])
        if depth <= 0:
            return f"first({self.formula(f'list of {item}', scope, depth)})"
        if scope.rolls and type == "Number" and self.chance(40):
            return self.fill(self.pick(lines_of(ROLLS)), scope, depth - 1)
        if scope.rolls and type.endswith("nothing") and self.chance(40):
            return self.fill(f"pick from <list of {item}>", scope, depth - 1)
        is_special = self.chance(85 if type in ("Number", "Flag", "Area") else 60)
        if is_special and (forms := self.allowed(scope, lines_of(FORMS.get(type, "")))):
            return self.fill(self.pick(forms), scope, depth - 1)
        if type != item:
            generic = lines_of(FOR_LISTS if type in LITERALS else FOR_MISSING)
        else:
            generic = [FOR_ANY_TYPE, *[FOR_ITEMS] * 2 * (type in ITEMS)]
        return self.fill(self.pick(generic), scope, depth - 1, item)

    def fill(self, form, scope, depth=2, item=None):
        """The form with a text in each hole."""
        if re.search(r"\bT\b", form):
            form = re.sub(r"\bT\b", item or self.item(), form)
        each = self.name("e") if "for each in" in form else "each"

        def filled(hole):
            if ";" in hole[1]:
                return self.pick(hole[1].split(";")).replace("LESS", "<").replace("MORE", ">")
            type, _, bound = hole[1].partition("|")
            in_message = form[: hole.start()].endswith("{")
            inner = replace(scope, rolls=False) if in_message else scope
            if bound:
                inner = replace(scope.knowing(dict([bound.split(":")])), rolls=False)
            text = self.formula(type, inner, depth)
            text = text.replace('"calm"', "motto") if in_message else text
            return text if _ATOM.fullmatch(text) else f"({text})"

        return _HOLE.sub(filled, re.sub(r"\beach\b(?! \w+ of)", each, form))
