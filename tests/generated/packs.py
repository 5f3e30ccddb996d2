"""A random small game with its scenario, and mods over it."""

from dataclasses import replace

from generated.declarations import Declarations
from generated.statements import Variable
from hypothesis import strategies as st

from melthoen.yaml_text import to_yaml

VARIABLES = [
    ("Number", {"type": "whole number", "default": 1, "minimum": 0, "maximum": 4}),
    ("Flag", {"type": "flag", "default": False}),
    ("Number", {"type": "number", "default": 0}),
    ("Number", {"type": "number", "default": "1/2", "minimum": -2, "maximum": 3}),
    ("Text", {"type": "text", "default": "calm"}),
    ("Hex", {"type": "hex", "default": "0202"}),
    ("Area", {"type": "area", "default": []}),
    ("Direction", {"type": "direction", "default": "NE"}),
    ("Side", {"type": "side", "default": "player 2"}),
    ("UnitType", {"type": "unit type", "default": "foot"}),
    ("Terrain", {"type": "terrain", "default": "wood"}),
    ("Card", {"type": "card", "default": "ace"}),
    ("Number or nothing", {"type": "number", "optional": True}),
    ("Unit or nothing", {"type": "unit", "optional": True}),
    ("Hex or nothing", {"type": "hex", "optional": True}),
    ("Side or nothing", {"type": "side", "optional": True}),
    ("Card or nothing", {"type": "card", "optional": True}),
    ("list of Card", {"type": "list of card", "default": ["ace", "king", "ace"]}),
    ("list of Number", {"type": "list of number", "default": [1, 2]}),
    ("list of Unit", {"type": "list of unit", "default": []}),
    ("list of Hex", {"type": "list of hex", "default": []}),
    ("list of Side", {"type": "list of side", "default": []}),
]
KINDS = {
    "cards": {
        "singular": "card",
        "fields": {
            "power": "whole number",
            "steps": {"type": "table of number", "default": {"1 or less": 0, "2 or more": 2}},
            "worth": {"type": "code", "takes": "(unit) gives Number"},
            "effect": {"type": "code", "takes": "effect(unit)"},
        },
    },
    "units": {
        "fields": {
            "strength": "whole number",
            "speed": "number",
            "charm": {"type": "card", "optional": True},
        }
    },
    "terrain": {"fields": {"cover": {"type": "number", "per": "cards", "default": 0}}},
}
FIGURES = {
    "terrain": {"plain": {}, "wood": {"cover": {"ace": 2}}, "swamp": {"extends": "wood"}},
    "hexsides": {"wall": {}},
    "links": {"lane": {}, "rail": {}},
    "units": {
        "foot": {"strength": 3, "speed": 2},
        "horse": {"extends": "foot", "speed": 2.5, "charm": "king"},
        "flagpole": {"strength": 1, "speed": 1, "fights": False},
    },
    "dice": {
        "d3": {"sides": 3},
        "d2x2": {"sides": 2, "count": 2},
        "d22": {"sides": 2, "count": 2, "digits": True},
        "lopsided": {"faces": [0, 0, 2]},
        "suits": {"faces": ["ace", "king", "ace"]},
    },
    "constants": {
        "bonus": 2,
        "motto": {"type": "text", "value": "wild"},
        "corner": {"type": "hex", "value": "0101"},
        "centre": {"type": "hex", "value": "0202"},
        "flank": {"type": "hex", "value": "0302"},
    },
    "tables": {
        "ladder": {"rows": {"1 or less": 0, "2-3": 1, "4 or more": 3}},
        "results": {
            "parts": ["won", "lost"],
            "columns": ["ace", "king", "joker"],
            "rows": {"1 or less": ["0/1", "1/1", "0/0"], "2 or more": ["2/0", "1/0", "3/1"]},
        },
    },
    "report": {"strength": "strength"},
}
PIECE_IDS = ["b2", "c1", "x-1", "via", "end", "3", "ace"]
"""Some are also words of an order."""


class Packs(Declarations):
    def texts(self):
        game = self.game()
        return (game, *(self.mod(number) for number in self.some(0, 2)))

    def game(self):
        variables = {"unit": {"strength": {"type": "whole number", "minimum": 0, "maximum": 5}}}
        variables["game"] = {"luck": {"type": "number", "default": 0}}
        empty = {"type": "list of card", "default": []}
        variables["game"] |= {"deck": empty | {"default": {"ace": 2, "king": 1}}, "discards": empty}
        stock = {"type": "number", "per": "cards", "default": 1, "minimum": 0}
        variables["side"] = {"hand": empty, "stock": stock}
        self._declare(Variable("side", "hand", "list of Card"))
        self._declare(Variable("unit", "strength", "Number"))
        self._declare(Variable("game", "luck", "Number"))
        for _ in self.some(3, 8):
            self._add_variable(variables)
        self.plan_game()
        sides = self.pick([["red", "blue"], ["red", "blue", "green"]])
        pack = {
            "scenario": "battle",
            "requires": [],
            "after": ["absent"],
            "kinds": KINDS,
            **FIGURES,
        }
        pack |= {"variables": variables, "cards": self._cards(), "phases": self._phases(sides)}
        pack |= {"turns": self.pick([2, 3, 4]), **self._battlefield(sides)}
        return _text(pack, self.game_rules())

    def mod(self, number):
        earlier = f"mod{number}" if number else "battle"
        pack = {
            "pack": f"mod{number + 1}",
            "requires": sorted({"battle", earlier}),
            "after": ["absent"],
        }
        if self.chance(30):
            self._add_variable(pack.setdefault("variables", {}))
        if self.chance(30):
            pack |= {"units": {"foot": {"strength": 2}}, "constants": {"bonus": self.pick([1, 3])}}
        return _text(pack, self.mod_rules())

    def _add_variable(self, variables):
        owner = self.pick(["unit", "game", "side", "hex"])
        type, written = self.pick(VARIABLES if self.chance(60) else VARIABLES[:4])
        variable = Variable(owner, self.name(owner[0] + "_var"), type)
        variables.setdefault(owner, {})[variable.name] = written
        self._declare(variable)

    def _declare(self, variable):
        self.variables.append(variable)
        self.declared[variable.type].append(variable.form)
        if variable.type not in ("Unit or nothing", "Hex or nothing") and self.chance(15):
            self.declared["Number"].append(f"lasting({variable.form})")
        if variable.type == "Flag" and variable.owner in ("unit", "hex"):
            holder = variable.owner.title()
            self.declared["Flag"].append(f"<{holder}> is {variable.name}")
            self.declared[f"list of {holder}"].append(f"<list of {holder}> with {variable.name}")
            self.declared["Area"] += [f"area(hexes with {variable.name})"] * (holder == "Hex")
        elif variable.type == "Number":
            self.declared["Flag"].append(f"{variable.form} <MORE;LESS=;is> <1;2>")
        elif variable.type.endswith("nothing"):
            self.declared["Flag"].append(f"{variable.form} exists")

    def _cards(self):
        worth, effect = self.scope_of_code("worth"), self.scope_of_code("effect")
        cards = {
            id: {
                "power": power,
                "worth": self.formula("Number", replace(worth, rolls=False), 1),
                "effect": "\n".join(self.block(effect, 0)),
            }
            for power, id in enumerate(["ace", "king"], 1)
        }
        return cards | {"joker": {"extends": "ace", "power": 0}}

    def _phases(self, sides):
        phases = (
            {"muster": {"once": True, "player": 1, "tags": ["main"]}} if self.chance(20) else {}
        )
        phases |= {"first": {"player": 1, "tags": ["main"]}}
        phases |= {"second": {"player": 2, "tags": ["main"]}}
        return phases | {"third": {"player": len(sides)} if self.chance(70) else {}}

    def _battlefield(self, sides):
        width, height = self.pick([(3, 3), (4, 3), (4, 4)])
        signs = ["plain", "plain", "wood", "swamp"]
        rows = [[self.pick(signs) for _ in range(width)] for _ in range(height)]
        if self.chance(25):
            rows[0][2] = "-"
        grid = {"tops": self.pick(["flat", "pointy"]), "shifted": self.pick(["even", "odd"])}
        land = {"rows": [" ".join(row) for row in rows], "grid": grid}
        land["edges"] = {"wall": [["0101", "0102"]]}
        land["links"] = {"lane": ["0101 to 0103", "0203"], "rail": [["0102", "0202", "0302"]]}
        armies = {side: {"units": []} for side in sides}
        named = [("a1", "red"), ("a2", "red"), ("b1", "blue")]
        others = {self.pick(PIECE_IDS): self.pick(sides[::-1]) for _ in self.some(0, 3)}
        for id, side in [*named, *others.items()]:
            piece = {"id": id, "type": self.pick(["foot", "horse", "foot", "horse", "flagpole"])}
            if id not in others or self.chance(90 - 5 * self.risk):
                column = self.pick([1, 2]) if side == "red" else self.pick([2, width])
                piece["at"] = f"0{column}0{self.pick([2, 3, 1] if column != 3 else [2, 3])}"
            armies[side]["units"].append(piece)
        if "green" in sides and self.chance(50):
            armies["green"]["team"] = armies["red"]["team"] = "allies"
        return {"map": land, "regions": {"middle": ["0201 to 0203"]}, "sides": armies}


def _text(pack, rules):
    return to_yaml(pack) + "rules: |\n" + "".join(f"  {line}\n" for line in rules)


def packs_from(random):
    """The texts of a game and its mods, in load order."""
    return Packs(random).texts()


packs = st.randoms(use_true_random=False).map(packs_from)
