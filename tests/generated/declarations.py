"""Random declarations of the rules language: a game's, and those of the mods over it."""

from dataclasses import dataclass, field, replace

from generated.formulas import TYPES, Scope
from generated.statements import BUILT_IN, Statements, Variable, indented, under

UNIT, SIDE, HEX = {"unit": "Unit"}, {"side": "Side"}, {"hex": "Hex"}
ROUTE = {"route.hex": "Hex", "route.cost": "Number", "route.steps.hex": "list of Hex"}
MARKS = ["", "", "", " (designed)", " (printed 1.2)", " (inferred)"]


@dataclass
class Declared:
    kind: str
    name: str
    names: dict = field(default_factory=dict)
    """Its parameters or choices, with their types."""
    gives: str | None = None
    head: list = field(default_factory=list)
    """The lines that a replacement keeps."""


def engine_values():
    """In an order in which each is worked out only from those before it."""
    return [
        Declared("value", "hostile", SIDE | {"other": "Side"}, "Flag"),
        Declared("value", "enemy_sides", SIDE, "list of Side"),
        Declared("value", "enemy_units", SIDE, "list of Unit"),
        Declared("value", "enemy_pieces", SIDE, "list of Unit"),
        Declared("value", "enemy_hexes", SIDE, "Area"),
        Declared("value", "barred", UNIT, "Area"),
        Declared("value", "step_cost", UNIT | HEX | {"origin": "Hex"}, "Number"),
        Declared("value", "first_step_cost", UNIT | HEX, "Number"),
        Declared("value", "has_room", UNIT | HEX, "Flag"),
        Declared("value", "can_step", UNIT | HEX, "Flag"),
        Declared("value", "blocks_sight", HEX | {"viewer": "Hex", "target": "Hex"}, "Flag"),
        Declared("value", "sees", {"viewer": "Hex", "target": "Hex"}, "Flag"),
    ]


def free_values():
    """The engine's values that none of its others reads."""
    return [
        Declared("value", "halting", UNIT, "Area"),
        Declared("value", "phase_side", {}, "Side"),
        Declared("value", "skip_phase", {}, "Flag"),
        Declared("value", "may_end", {}, "Flag"),
        Declared("value", "next_phase", {}, "Phase"),
        Declared("value", "last_turn", {}, "Number"),
        Declared("value", "score", SIDE, "Number"),
        Declared("value", "has_won", SIDE, "Flag"),
        Declared("value", "has_lost", SIDE, "Flag"),
    ]


def engine_steps():
    """In an order in which each runs only those before it."""
    return [
        Declared("procedure", "halt", UNIT),
        Declared("procedure", "eliminate", UNIT),
        Declared("procedure", "withdraw", UNIT),
        Declared("procedure", "hold_back", UNIT),
        Declared("procedure", "place", UNIT | HEX),
        Declared("procedure", "create", SIDE | HEX | {"type": "UnitType"}, "Unit"),
        Declared("event", "enter", UNIT | HEX | {"origin": "Hex", "cost": "Number"}),
        Declared("procedure", "walk", UNIT),
    ]


MODIFIERS = {
    "step_cost": [
        "add <1;1/2;2> to step_cost",
        "add abs(<Number>) to step_cost",
        "set step_cost to <never;1/2;2>",
        "multiply step_cost by 2",
        "add count(<hex;origin;unit.hex>.pieces) to step_cost",
        "add count(units where distance(it, <hex;origin;unit>) is 1) to step_cost",
    ],
    "first_step_cost": ["add abs(<Number>) to first_step_cost", "set first_step_cost to never"],
    "has_room": ["set has_room to no", "set has_room to <Flag>"],
    "may_end": ["set may_end to no"],
    "next_phase": [
        "set next_phase to nothing",
        "set next_phase to if phase is first then <second;third> else nothing",
    ],
    "last_turn": ["<add 1 to;subtract 1 from> last_turn"],
    "skip_phase": ["set skip_phase to phase is <first;second;third>"],
    "has_won": ["set has_won to turn <MORE;MORE=> 2 and <Flag> and side is <Side>"],
    "has_lost": ["set has_lost to side is <Side> and (turn <MORE;MORE=> 2 or <Flag>)"],
}
"""For these, a modifier of any sort would mostly end the game before it began."""
OFTEN_MODIFIED = ["step_cost", "has_room", "barred", "halting", "may_end", "score"]
NUMBER_MODIFIERS = [
    "add <Number> to $",
    "subtract <Number> from $",
    "multiply $ by <Number>",
    "divide $ by <2;3>",
    "keep $ at least <Number>",
    "keep $ at most <Number>",
]


class Declarations(Statements):
    """Values, and also procedures and events, stand in an order, and use only earlier ones."""

    def __init__(self, random):
        super().__init__(random)
        self.values, self.steps = engine_values(), engine_steps()
        self.actions, self.windows, self.forbids = [], [], []
        self.own = []
        """What a mod may replace."""
        self.spare = []
        """What a mod may remove, since nothing else needs it."""
        for value in free_values():
            self._slip_in(self.values, value)

    def _slip_in(self, order, declared):
        order.insert(self.random.randint(0, len(order)), declared)

    def _scope(self, declared):
        for order in (self.values, self.steps):
            if declared in order:
                later = {other.name for other in order[order.index(declared) :]}
                return Scope(declared.names, frozenset(later))
        return Scope(declared.names, acts=declared.kind == "action")

    def scope_of_code(self, field):
        """For the code in the fields `worth` and `effect` of a card."""
        return self._scope(next(d for d in self.values + self.steps if d.name == field))

    # What a pack declares

    def plan_game(self):
        """Name the game's values, procedures, events and windows, so that any line can use them."""
        card = UNIT | {"card": "Card"}
        self._slip_in(self.values, Declared("code", "worth", card))
        self._slip_in(self.steps, Declared("code", "effect", card))
        self.calls.append("<Card>.effect(<Unit>)")
        kinds = ["value"] * len(self.some(1, 4)) + ["procedure"] * len(self.some(1, 2))
        for kind in [*kinds, "event", *["window"] * len(self.some(0, 2))]:
            self._offer(self._plan(kind))

    def _plan(self, kind):
        names = {}
        for _ in self.some(kind == "type", 1 if kind == "law" else 3):
            type = self.pick(["Unit", "Side", "Hex", "Card", *["Number"] * (kind != "law")])
            names[self.name("n") if type == "Number" else type.lower()] = type
        declared = Declared(kind, self.name(kind[:4]), names)
        if kind == "value" or (kind == "procedure" and self.chance(40)):
            declared.gives = self.pick(TYPES if self.chance(40) else ["Number", "Flag"])
        shown = [f"{name}: Number" if type == "Number" else name for name, type in names.items()]
        if shown and shown[-1].endswith("Number") and self.chance(50):
            shown[-1] += " = 1"
        heading = f"{kind} {declared.name}" + (f"({', '.join(shown)})" if shown else "")
        if declared.gives:
            heading += f" gives {declared.gives}"
        if kind == "value" and declared.gives == "Number":
            heading += self.pick(["", " rounded down", " rounded up"])
        optional = "optional " if kind == "window" and self.chance(60) else ""
        optional += "repeating " if kind == "window" and self.chance(30) else ""
        declared.head = [optional + heading + self.pick(MARKS)]
        self.own.append(declared)
        return declared

    def _offer(self, declared):
        """Let formulas and statements use it."""
        holes = [f"<{type}>" for type in declared.names.values()]
        call = declared.name + (f"({', '.join(holes)})" if holes else "")
        if declared.kind == "value":
            self._slip_in(self.values, declared)
            self.declared[declared.gives] += [call] * 2
            if holes in (["<Unit>"], ["<Side>"], ["<Hex>"]):
                link = " is " if declared.gives == "Flag" else "."
                self.declared[declared.gives].append(holes[0] + link + declared.name)
        elif declared.kind == "window":
            self.windows.append(declared)
            self.calls += [f"offer {call} to <Side>", f"offer {call} to <Side> next"]
        else:
            self._slip_in(self.steps, declared)
            call = call if holes else f"{call}()"
            self.calls.append(f"raise {call}" if declared.kind == "event" else call)
            if declared.gives == "Flag":
                self.calls.append(f'if {call}: say "so it is"')

    def game_rules(self):
        lines = ["type Pair(unit, size: Number = 1)"]
        for kind in ("value", "procedure", "event", "window", "type", "law"):
            if self.chance(80 if kind == "law" else 50):
                self.spare.append(self._plan(kind))
        for declared in list(self.own):
            lines += self.declaration(declared)
        for window in self.windows:
            lines += self.action(window)
        for _ in self.some(2, 4):
            lines += self.action()
        for _ in self.some(3, 8):
            lines += self.rule()
        return lines

    def mod_rules(self):
        lines = []
        for declared in {
            d.name: d for d in [self.pick(self.own) for _ in self.some(0, 6)]
        }.values():
            if declared not in self.spare or self.chance(50):
                first, *rest = self.declaration(declared)
                lines += [f"replace {first}", *rest]
        for declared in self.spare[:]:
            if self.chance(30) and not any(f" {declared.name}" in line for line in lines):
                lines.append(f"remove {declared.kind} {declared.name}")
                for group in (self.own, self.spare, self.actions):
                    group[:] = [other for other in group if other is not declared]
                self.forbids = [pair for pair in self.forbids if declared.name not in pair]
        lines += self.action() if self.chance(30) else []
        for _ in self.some(1, 4):
            lines += self.rule(("battle", "absent"))
        return lines

    def declaration(self, declared):
        scope, (heading, *head) = self._scope(declared), declared.head
        if declared in self.spare and declared.kind == "value":
            scope = Scope(declared.names)
        described = ['"What it is for."'] if self.chance(30) else []
        match declared.kind:
            case "value" if self.chance(60):
                return [f"{heading} = {self.formula(declared.gives, scope, 3)}"]
            case "value":
                line, scope = self.let(scope)
                early = f"if <Flag>: return <{declared.gives}>"
                body = [
                    line,
                    self.fill(early, scope),
                    self.fill(f"return <{declared.gives}>", scope),
                ]
            case "procedure" if declared.gives:
                leave = f"return <{declared.gives}>"
                body = [
                    *self.block(scope, leave=leave),
                    self.fill(leave, replace(scope, rolls=True)),
                ]
            case "procedure" | "action":
                body = head + self.block(scope, leave="stop")
            case "law" if self.chance(60):
                return [f"{heading} = {self.formula('Flag', scope)}{self.reason(scope)}"]
            case "law":
                line, scope = self.let(scope)
                body = [line, self.requirement(scope)]
            case "rule":
                body = [line for _ in self.some(1, 2) for line in self.clause(declared.name)]
            case _:
                body = []
        return [f"{heading}:", *indented(described + body)] if described + body else [heading]

    # Actions

    def reason(self, scope):
        return self.fill(' else "not with {<Number>}"', scope, 0) if self.chance(30) else ""

    def likely(self, scope):
        return self.fill("<Flag> or <Flag>" if self.chance(65) else "<Flag>", scope)

    def requirement(self, scope):
        return f"require {self.likely(scope)}{self.reason(scope)}"

    def action(self, window=None):
        during = self.pick(["main", "first", "second", "main, third", "first, second, third"])
        scope, lines = Scope(window.names if window else {}, acts=True), []
        name, walks = self.name("act"), []
        if "unit" not in scope.names and self.chance(75):
            among = self.fill("my units where <Flag|it:Unit>", scope) if self.chance(25) else ""
            lines.append(
                f"choose unit from {among or self.pick(['my units', 'my pieces', 'units'])}"
            )
            scope = scope.knowing(UNIT)
        if "unit" in scope.names and self.chance(45):
            budget = self.fill("<2;3;unit.speed;unit.strength>", scope)
            budget = self.formula("Number", scope) if self.chance(2 * self.risk) else budget
            lines.append(f"choose route from routes(unit, {budget})")
            scope = scope.knowing(ROUTE)
            walks = ["walk(unit, route)"]
        for _ in self.some(0, 1 if walks else 2):
            if self.chance(15):
                line, scope = self.let(scope)
                lines.append(line)
            line, names = self.choice(scope)
            lines.append(line)
            scope = scope.knowing(names)
        lines += [self.requirement(scope)] if self.chance(40) else []
        heading = f"action {name} during {window.name if window else during}{self.pick(MARKS)}"
        fails = ["luck = 6 / (roll d3 - 2)"] * self.chance(2 * self.risk)
        declared = Declared("action", name, scope.names, head=[heading, *lines, *walks, *fails])
        self.actions.append(declared)
        self.own.append(declared)
        self.spare += [declared] * (len(self.actions) > 3)
        return self.declaration(declared)

    def choice(self, scope, added=False):
        """Its line, and the names that it makes. One that a mod adds may be left out."""
        name, item = self.name("c"), self.item()
        marker = f' after "{self.name("by")}"' if added or self.chance(40) else ""
        if self.chance(12):
            return f"choose whether {name}", {name: "Flag"}
        if self.chance(10):
            name = self.name("unlisted")
            return f"choose {name}{marker} from [1, 2, 3] default 1 unlisted", {name: "Number"}
        items = self.fill(f"<list of {item}>", scope, self.pick([0, 1, 2]))
        if item == "Hex" and self.chance(40):
            items = self.fill("<Area>", scope, 1)
        elif not added and self.chance(25):
            group, marker = self.name("group"), marker or f' after "{self.name("with")}"'
            default = f" default first({items}, 2)" if self.chance(30) else ""
            line = f"choose each {name} of {group}{marker} from {items}{default}"
            line += f" offered as groups(first({group}, 4), 2)" * self.chance(30)
            return line + self.reason(scope), {group: f"list of {item}", f"{name}?": item}
        when = self.fill(" when <Flag>", scope, 1) if self.chance(20) else ""
        default = self.fill(f" default <{item}>", scope, 0) if self.chance(25) else ""
        if added and not when:
            default = self.fill(f" default <{item}>", scope, 0)
        type = f"{item} or nothing" if when and not default else item
        return f"choose {name}{marker} from {items}{when}{default}{self.reason(scope)}", {
            name: type
        }

    # Rules

    def rule(self, packs=("absent",)):
        name = self.name("rule")
        companion = f" with {self.pick(packs)}" if self.chance(6) else ""
        priority = self.pick([" priority 1", " priority -1"]) if self.chance(20) else ""
        declared = Declared(
            "rule", name, head=[f"rule {name}{self.pick(MARKS)}{companion}{priority}"]
        )
        lines = self.declaration(declared)
        if companion:
            self.forbids = [pair for pair in self.forbids if name not in pair]
        elif not any(name in pair for pair in self.forbids):
            self.own.append(declared)
            self.spare += [declared] * self.chance(30)
        return lines

    def when(self, scope, percent=75):
        return f" when {self.formula('Flag', scope, self.pick([1, 2, 3]))}" * self.chance(percent)

    def clause(self, rule):
        if self.chance(35):
            return self.handler()
        return [self.limit(rule) if self.chance(35) else self.modifier()]

    def modifier(self):
        values = [value for value in self.values if value.kind == "value"]
        if self.chance(45):
            values = [value for value in values if value.name in OFTEN_MODIFIED]
        value = self.pick(values)
        scope, forms = self._scope(value), [f"set $ to <{value.gives}>"]
        if value.gives == "Number":
            forms += NUMBER_MODIFIERS
        elif value.gives == "Area" or value.gives.startswith("list of"):
            forms += [f"add <{value.gives}> to $", f"subtract <{value.gives}> from $"] * 2
        is_rash = value.gives in TYPES and self.chance(self.risk)
        form = self.pick(forms if is_rash else MODIFIERS.get(value.name, forms))
        line = self.fill(form.replace("$", value.name), scope)
        line += self.when(scope, 85)
        if value.name in ("has_won", "has_lost") and self.chance(60):
            line += self.fill(' because "{side} has {<Number>}"', scope, 0)
        return line

    def limit(self, rule):
        action = self.pick(self.actions)
        scope = self._scope(action)
        scope = replace(scope, names={n: t for n, t in scope.names.items() if n[0] != "v"})
        if self.forbids and self.chance(30):
            forbidder, name = self.pick(self.forbids)
            when = " when turn is 2" if name == "end" else self.when(Scope(acts=True))
            return f"allow {name} despite {forbidder}{when}"
        if self.chance(12):
            self.forbids += [(rule, "end")] * all(rule != own.name for own in self.own)
            scope = self._scope(next(value for value in self.values if value.name == "may_end"))
            return f"forbid end{self.when(scope, 90)}{self.reason(scope)}"
        if self.chance(20):
            return f"for {action.name} {self.choice(Scope(acts=True), added=True)[0]}"
        if "unit" in action.names and self.chance(20):
            scope = Scope(UNIT, acts=True)
            return self.fill("forbid any action when unit.strength is <1;2> and <Flag>", scope)
        members = {name[:-1]: type for name, type in action.names.items() if name.endswith("?")}
        scope = scope.knowing(members if self.chance(60) else {})
        self.forbids += [(rule, action.name)] * all(rule != own.name for own in self.own)
        return f"forbid {action.name}{self.when(scope, 95)}{self.reason(scope)}"

    def handler(self):
        scope, leave = Scope(), "stop"
        sort = self.pick(["moment", "change", "step", "action", "change", "window"])
        if sort == "change":
            watched = [Variable("unit", "hex", "Hex or nothing"), *BUILT_IN]
            watched.append(Variable("unit", "status", "Status"))
            variable = self.pick(watched if self.chance(25) else self.variables)
            owner = {} if variable.owner == "game" else {variable.owner: variable.owner.title()}
            path = f"{variable.owner}." * (bool(owner) and self.chance(60)) + variable.name
            heading = f"on change of {path}"
            scope = Scope(owner | {"old": variable.type, "new": variable.type})
        elif sort == "window" and self.windows:
            window = self.pick(self.windows)
            heading, scope = f"on pass of {window.name}", Scope(window.names)
        elif sort in ("step", "action"):
            steps = [step for step in self.steps if step.kind != "code"]
            target = self.pick(self.actions if sort == "action" else steps)
            word = "on" if target.kind == "event" else self.pick(["after", "before"])
            heading, scope = f"{word} {target.name}", self._scope(target)
            names = {name: type for name, type in scope.names.items() if name[0] != "v"}
            if word == "after" and target.gives:
                names["result"] = target.gives
            scope = replace(
                scope, names=names, barred=scope.barred if self.chance(97) else frozenset()
            )
            if word == "before" and sort == "step":
                scope = replace(scope, settable=tuple(names))
            leave = "cancel" if word == "before" and not target.gives else leave
        else:
            moments = (
                "<turn;game;first;second phase;main phase;third;phase;first, main phase, turn>"
            )
            heading = self.fill(f"on <start;end> of {moments}", scope)
        return under(heading + self.when(scope, 50), self.block(scope, 1, leave))
