"""What is probably a mistake, though it loads. Only a line that ends in `#!` is warned of."""

from textwrap import dedent

import pytest
from support import problems_of, rules

GAME = """
scenario: outpost
requires: []
turns: 6
terrain: {grass: {symbol: .}}
map: {rows: [". . . ."]}
phases:
  march: {player: 1, tags: [movement, daylight]}
  reply: {player: 2, tags: [movement]}
kinds:
  units:
    fields:
      due: {type: whole number, default: 1}
      traits: {type: list of text, default: []}
      drill: {type: code, optional: yes, takes: (unit)}
constants: {finale: 9, toll: 0}
units:
  guard: {traits: [steady], drill: "unit.prey = nothing"}
variables:
  game: {mood: {type: text, default: calm}, chief: {type: unit, optional: yes}}
  unit: {prey: {type: unit, optional: yes}, grit: {type: number, default: 3}}
sides:
  red:
    units:
      - {id: ann, type: guard, at: "0101"}
      - {id: late, type: guard, due: 3}
      - {id: held, type: guard, due: 4, at: "0201"}
  blue: {team: rebels, units: [{id: bob, type: guard, at: "0401"}]}
"""
SHARED = """
rule coming_on:
    on start of march:
        for unit in red.waiting where unit.due <= turn:
            place(unit, "0301")
value gap(unit) = distance(unit, bob)
value far(unit) = gap(unit) > 2
value safe_gap(unit) = if unit is present then gap(unit) else 0
value afield(unit) = unit is present and unit.grit > 0
value reserves(side) = side.waiting where it.grit > 0
value worth(unit) = 1
event alarm(unit)
procedure forget(unit):
    unit.prey = nothing
procedure retarget(unit):
    unit.prey = bob
procedure tire(unit):
    unit.grit -= 1
procedure rest(unit):
    say "{unit} rests"
"""


def warnings_of(code, yaml=""):
    """The one pack's warnings, each with the text of its line."""
    found = problems_of(rules(SHARED + dedent(code), GAME + dedent(yaml)))
    assert [str(problem) for problem in found if problem.severity == "error"] == []
    return [(p.span.line_text.strip(), p) for p in found if "never used" not in p.message]


def marked(code, words):
    declarations, _, lines = code.rpartition("---")
    lines = "".join(f"        {line}\n" for line in lines.strip("\n").split("\n") if line)
    handler = f"\nrule trial:\n    on start of turn:\n{lines}" * bool(lines)
    found = warnings_of(declarations + handler)
    wanted = [line.strip() for line in code.replace("---", "\n").split("\n") if "#!" in line]
    assert [line for line, _ in found] == wanted
    assert all(words in f"{problem.message} {problem.hint}" for _, problem in found)


@pytest.mark.parametrize(
    "code",
    [
        'for u in red.waiting:\n  say "{u.hex.row}" #!',
        'let all_of_them = red.units + red.waiting\nfor u in all_of_them:\n  say "{gap(u)}" #!',
        "let u = first(red.waiting)\nif u exists:\n  place(ann, u) #!",
        "let u = pick from red.waiting\nif u exists and u.hex is grass: #!\n  rest(u)",
        "let u = last(reserves(red)) otherwise ann\nif u is far: #!\n  rest(u)",
        "let n = count(red.waiting sorted by distance(it, bob)) #!",
        "let n = sum(u.gap for u in sides.waiting) #!",
        "let there = area(red.waiting.hex) #!",
        "let n = count(routes(late, 2)) #!",
        "let n = distance(bob, held) #!",
        "let n = gap(unit: late) #!",
        "let u = ann\nif turn > 1:\n  u = late\nlet n = u.gap #!",
        "if turn is 3:\n  let n = late.gap #!",
        "if late is present or ann.grit > 1:\n  let n = late.gap #!",
        "if ann is waiting:\n  let n = ann.gap #!",
        "rule near:\n    add 1 to worth when unit.hex.row > 1\n---let n = late.worth #!",
        "rule near:\n    add 1 to worth when distance(unit, late) < 2 #!\n---",
        "action call during march:\n    choose unit from red.waiting\n"
        "rule near:\n    forbid call when unit is far #!\n---",
        "if late is present:\n  let n = late.gap",
        "if late is not present:\n  stop\nlet n = late.gap",
        "if late is not waiting and late is far:\n  rest(late)",
        "if late.status is present and late is far:\n  rest(late)",
        "if late is afield and late is far:\n  rest(late)",
        "if late in red.units:\n  let n = late.gap",
        "if late.hex exists:\n  let n = late.gap",
        "if turn >= 4:\n  let n = late.gap",
        "if turn < 5:\n  stop\nlet n = held.gap",
        "let n = safe_gap(late) + ann.gap + count(area(red.waiting))",
        "for u in red.waiting:\n  place(u, ann)\n  let n = u.gap",
        "for u in red.units + red.waiting where it is present:\n  let n = u.gap",
        "for u in red.units where u is late:\n  let n = late.gap",
        "for u in red.eliminated:\n  let n = u.gap",
        "if late.hex is ann.hex:\n  rest(late)",
        "rule dusk:\n    on end of turn when turn is 3:\n        let n = late.gap\n---",
    ],
)
def test_the_hex_of_a_piece_that_may_be_waiting(code):
    marked(code, "may be waiting")


USE = "\n  let n = ann.prey.grit"


@pytest.mark.parametrize(
    "code",
    [
        f"if ann has prey:\n  forget(ann){USE} #!",
        f"if ann.prey exists:\n  for u in units:\n    forget(u){USE} #!",
        f"if ann has prey:\n  let same = ann\n  forget(same){USE} #!",
        f"if ann has prey:\n  if turn > 2:\n    forget(ann){USE} #!",
        f"if ann has prey:\n  for u in units:\n    u.prey = nothing{USE} #!",
        "if ann has prey:\n  for u in units:\n    rest(ann.prey) #!\n    forget(ann)",
        f"if ann has prey and guard has drill:\n  guard.drill(ann){USE} #!",
        "rule r:\n    on alarm:\n        forget(unit)\n---if ann has prey:\n"
        f"  raise alarm(ann){USE} #!",
        f"rule r:\n    after rest:\n        forget(unit)\n---if ann has prey:\n  rest(ann){USE} #!",
        "rule r:\n    on change of grit:\n        unit.prey = nothing\n"
        f"---if ann has prey:\n  tire(ann){USE} #!",
        "procedure depose:\n    chief = first(units)\n"
        "---if chief exists:\n  depose\n  tire(chief) #!",
        "let u = first(units)\nif u exists:\n  for s in sides:\n    tire(u) #!\n"
        "    u = first(s.units)",
        "if first(units) exists:\n  eliminate(ann)\n  tire(first(units)) #!",
        "if ann has prey and ann.prey has prey:\n  retarget(ann)\n  tire(ann.prey.prey) #!",
        "for u in units where u has prey:\n  forget(u.prey) #!",
        "action hunt during march:\n"
        "    choose unit from units where it has prey\n    tire(unit.prey) #!\n"
        "rule r:\n    before hunt:\n        forget(unit)\n---",
        "rule r:\n    on alarm when unit has prey:\n        forget(unit)\n"
        "        tire(unit.prey) #!\n---",
        f"if ann has prey:\n  tire(ann)\n  retarget(ann){USE}",
        f"if ann has prey:\n  forget(bob){USE}",
        "rule r:\n    on alarm:\n        forget(unit)\n---if ann has prey:\n"
        f"  raise alarm(bob){USE}",
        f"if ann has prey:\n  forget(ann)\n  if ann has no prey:\n    stop{USE}",
        f"if ann has prey:\n  if turn > 2:\n    forget(ann)\n    stop{USE}",
        "if ann has prey:\n  let kept = ann.prey\n  forget(ann)\n  tire(kept)",
        "if ann has prey:\n  forget(ann)\n  chief = ann.prey\n  tire(ann.prey otherwise bob)",
        "if ann has prey:\n  for u in units:\n    rest(ann.prey)\n    forget(ann)\n    stop",
        "for u in units where u has prey:\n  tire(u.prey)\n  forget(u)",
        "for u in units:\n  if u has prey:\n    tire(u.prey)\n    forget(u)",
    ],
)
def test_an_optional_that_may_be_cleared_after_its_test(code):
    marked(code, "may be nothing again")


@pytest.mark.parametrize(
    ("code", "meant"),
    [
        ('let a = "daylihgt" not in phase.tags #!', "daylight"),
        ('let a = any(phase.tags where it is "Movement") #!', "movement"),
        ('let a = occurrences(phase.tags, "movment") #!', "movement"),
        ('let tags = next_phase otherwise phase\nlet a = "march" in tags.tags #!', "movement"),
        ('let a = "stedy" in ann.traits #!', "steady"),
        ('let a = blue.team is "rebel" #!', "rebels"),
        ('mood = "angry"\nlet a = mood in ["calm", "angyr"] #!', "angry"),
        ('let a = ann.id is "anne" #!', "ann"),
        ('let a = "daylight" in phase.tags and mood is "calm" and mood is not ""', ""),
        ('procedure feel(how: Text):\n    mood = how\n---let a = mood is "grim"', ""),
    ],
)
def test_a_text_that_nothing_holds(code, meant):
    marked(code, meant)


@pytest.mark.parametrize(
    "code",
    [
        "let a = turn is 7 #!",
        "let a = turn > 6 #!",
        "let a = 7 <= turn #!",
        "let a = turn >= finale - 1 #!",
        "let a = turn in [2, 8] #!",
        "let a = turn is 6 or turn > 5 or turn < 9 or turn is not 9 or turn is turns",
        'rule longer:\n    add 2 to last_turn when mood is "calm"\n---let a = turn is 7',
    ],
)
def test_a_turn_that_never_comes(code):
    marked(code, "the game ends after turn 6")


def test_an_arrival_after_the_last_turn():
    ((line, problem),) = [
        (p.span.line_text, p)
        for p in problems_of(rules(SHARED, GAME), "turns: 3")
        if "never used" not in p.message
    ]
    assert "id: held" in line
    assert problem.message == "held is due in turn 4, but the last turn is 3"


@pytest.mark.parametrize(
    "code",
    [
        "rule r:\n    set step_cost to toll when turn is 2 #!\n---",
        "rule r:\n    multiply first_step_cost by 0 #!\n---",
        "rule r:\n    keep step_cost at most -1 when turn is 2 #!\n---",
        "replace value step_cost(unit, origin: Hex, hex) = if turn is 1 then 1 else 0 #!\n---",
        "rule r:\n    set step_cost to 0.5\n---",
        "rule r:\n    set step_cost to 0\n    keep step_cost at least 0.5\n---",
        "rule r:\n    set step_cost to 0\n    add 1 to step_cost\n---",
    ],
)
def test_a_step_that_costs_nothing(code):
    marked(code, "must cost more than 0")


@pytest.mark.parametrize(
    ("owner", "name"),
    [("unit", "status"), ("unit", "side"), ("game", "turn"), ("game", "turns"), ("hex", "row")],
)
def test_a_variable_with_a_built_in_name(owner, name):
    mod = f"variables: {{{owner}: {{{name}: {{type: flag, default: no}}}}}}"
    found = problems_of(rules(SHARED, GAME), mod)
    (problem,) = [p for p in found if p.span.source.name == "mod1.yaml"]
    assert problem.severity == "warning"
    assert f'rules cannot read the variable "{name}"' in problem.message


def test_lines_about_an_action_that_a_mod_removes_are_not_followed():
    hunt = """
    action hunt during march:
        choose unit from my units
    rule hunters:
        forbid hunt when unit.prey is chief
        after hunt: chief = unit
    """
    found = problems_of(GAME, rules(hunt), "requires: [mod1]" + rules("remove action hunt"))
    assert [str(problem) for problem in found if "never used" not in problem.message] == []


@pytest.mark.parametrize(
    ("test", "due"),
    [
        ("(unit.due otherwise 1) <= turn", 4),
        ("turn > unit.due", 5),
        ("unit.due + 2 is turn", 6),
        ("unit is expected", 4),
    ],
)
def test_an_arrival_is_read_however_the_rule_puts_it(test, due):
    code = SHARED.replace("unit.due <= turn", test)
    code += "value expected(unit):\n    let day = unit.due\n    return day <= turn" * (
        "exp" in test
    )
    game = GAME.replace("default: 1}", "optional: yes}") if "otherwise" in test else GAME
    told = [p.message for p in problems_of(rules(code, game), "turns: 3")]
    assert f"held is due in turn {due}, but the last turn is 3" in told


BOUNDS = """
variables:
  unit: {grit: {minimum: 0}}
  side: {mana: {type: whole number, default: 2, minimum: 0, maximum: 9}}
kinds: {units: {fields: {due: {maximum: 5}}}}
dice: {D6: {sides: 6}}
"""


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("on change of grit when new < 0: stop", '"grit" has "minimum: 0"'),
        ("on change of mana when old is 10: stop", '"mana" has "maximum: 9"'),
        ("add 1 to score when side.mana >= 10", '"maximum: 9"'),
        ("add 1 to score when finale < side.mana", '"maximum: 9"'),
        ("add 1 to score when side.mana - 3 in [7, 8]", '"maximum: 9"'),
        ("add 1 to worth when unit.due > 5", '"due" has "maximum: 5"'),
        ("on alarm:\n        let g = unit.grit\n        if g <= -1: stop", '"minimum: 0"'),
        ("on alarm:\n        if roll D6 > 6: stop", "D6 rolls from 1 to 6"),
        ("on change of grit when new <= 0 or new - old < 0 or new - 1 < 0: stop", None),
        ("add 1 to score when side.mana >= 9 or side.mana in [9, 10] or toll > 0", None),
        ("on alarm:\n        let g = unit.grit\n        g -= 5\n        if g < 0: stop", None),
    ],
)
def test_a_comparison_that_the_bounds_rule_out(line, why):
    found = problems_of(rules(SHARED, GAME), rules(f"rule trial:\n    {line}", BOUNDS))
    told = [p for p in found if "never used" not in p.message]
    assert [(p.severity, why in p.message) for p in told] == [("warning", True)] * bool(why)


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("due", '"due" is a field of a unit, which never changes in play; if it should, declare'),
        ("toll", '"toll" is a constant'),
        ("side.grit", 'write "on change of unit.grit"'),
        ("worth", '"worth" is a value'),
        ("zzz", "choose from: mood, chief, type, side, hex, status, prey, grit, terrain"),
    ],
)
def test_what_cannot_be_watched_is_told_what_it_is(name, hint):
    (problem,) = problems_of(rules(f"{SHARED}rule r:\n    on change of {name}: stop", GAME))
    assert hint in problem.hint
