"""`on change of`, and laws."""

import pytest
from support import DUEL, game_of, problems_of, rules

from melthoen import RuleError
from melthoen.core.api import Watch

PURSE = """
scenario: purse
requires: []
turns: 3
phases: {day: {player: 1}}
terrain: {plain: {symbol: "."}, mud: {}}
units: [scout]
map: {rows: [". . ."]}
sides:
  red: {units: [{id: r1, type: scout, at: "0101"}]}
  blue: {units: [{id: b1, type: scout, at: "0301"}]}
variables:
  side: {gold: {type: number, default: 5}}
  game: {alarm: {type: flag, default: no}}
"""
TOLD = """
rule told:
    on change of gold:
        say "{side}: {old} to {new}"
"""


def acting(lines, more):
    statements = "".join(f"    {line}\n" for line in lines.split("; "))
    return game_of(PURSE, rules(f"action act during day:\n{statements}{more}"))


def said(state):
    return [event.text for event in state.events if event.kind == "say"]


@pytest.mark.parametrize("watch", [Watch.NOTHING, Watch.RULES, Watch.WORKINGS, Watch.LAWS])
@pytest.mark.parametrize(
    ("lines", "more", "expected"),
    [
        ('red.gold -= 2; say "Paid"', TOLD, ["Paid", "red: 5 to 3"]),
        ("red.gold -= 2; red.gold += 2", TOLD, []),
        ("blue.gold = 1; red.gold = 2; blue.gold = 0", TOLD, ["blue: 5 to 0", "red: 5 to 2"]),
        (
            'red.gold -= 1; blue.gold -= 1; pay(); say "Paid"',
            TOLD + "procedure pay:\n    red.gold -= 1\n",
            ["red: 5 to 3", "Paid", "blue: 5 to 4"],
        ),
        (
            "red.gold = 3",
            TOLD + "    on change of side.gold when new > 1:\n        side.gold -= 1\n",
            ["red: 5 to 3", "red: 3 to 2", "red: 2 to 1"],
        ),
        ("alarm = yes", 'rule r:\n    on change of alarm when new: say "Alarm"', ["Alarm"]),
        (
            'place(r1, "0201")',
            'rule r:\n    on change of hex: say "{unit} {old}"',
            ["r1 scout 0101"],
        ),
        ("withdraw(r1)", 'rule r:\n    on change of status: say "{new}"', ["left"]),
        ("r1.hex.terrain = mud", 'rule r:\n    on change of terrain: say "{hex}"', ["0101"]),
    ],
)
def test_a_handler_is_told_the_net_change_once_its_maker_is_done(lines, more, expected, watch):
    state = acting(lines, more).start_watched(watch)
    state.apply("act")
    assert said(state) == expected


def test_a_lapse_is_a_change_like_any_other():
    state = acting("red.gold += 2 for 1 turn", TOLD).start()
    state.apply("act")
    state.apply("end")
    assert said(state) == ["red: 7 to 5"]


@pytest.mark.parametrize(
    ("lines", "more"),
    [("red.gold = 1", ""), ("stop", "rule fee:\n    before act: red.gold = 1\n")],
)
def test_handlers_that_set_each_other_off_are_stopped_at_their_line(lines, more):
    circle = "rule r:\n    on change of gold: side.gold += 1\n"
    state = acting(lines, more + TOLD + circle).start()
    with pytest.raises(RuleError, match=r"mod1.yaml:\d+.*set each other off") as error:
        state.apply("act")
    assert "side.gold += 1" in error.value.problems[0].span.line_text
    assert state.evaluate("red.gold") == 5


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('rule r:\n    on change of gould: say "x"', 'did you mean "gold"'),
        ('rule r:\n    on change of r1.gold: say "x"', "can come before the dot"),
        ('rule r:\n    on change of turn: say "x"', "on start of turn"),
        ('rule r:\n    on change of score: say "x"', '"score" is a value'),
        ('rule r:\n    set score to 1 because "x"', '"because" has no use here'),
        ("law l(size: Number) = size > 0", "one piece, side, hex or record"),
        ('law l:\n    "Only words."', "demands nothing"),
        ("law l:\n    require alarm\n    alarm = no", 'only "require" and "let"'),
    ],
)
def test_mistakes_are_explained(text, message):
    assert message in "".join(map(str, problems_of(PURSE, rules(text))))


def test_the_new_words_yield_to_a_pack_that_has_taken_them():
    taken = """
    event change
    value law = 1
    value because = law + 1
    value room_to_stay(unit) = because + 1
    rule r:
        on change: say "{room_to_stay(r1)}"
        on start of game: raise change
    """
    assert said(game_of(PURSE, rules(taken)).start()) == ["3"]
    melthoen = game_of(DUEL, rules("value room_to_stay = 7")).start_watched(Watch.LAWS)
    assert (melthoen.evaluate("room_to_stay"), melthoen.breaches) == (7, [])


SOLVENT = 'law solvent(side) = side.gold >= 0 else "{side} is in debt"\n'


def test_a_broken_law_names_the_order_and_the_line_and_play_goes_on():
    state = acting("red.gold -= 1; red.gold -= 9; red.gold -= 2", SOLVENT).start_watched(Watch.LAWS)
    state.apply("act")
    (breach,) = state.breaches
    assert (breach.law.name, breach.order, breach.text) == ("solvent", "act", "red is in debt")
    assert (breach.rule, breach.place.line_text.strip()) == ("act", "red.gold -= 9")
    assert (breach.problem.severity, state.evaluate("red.gold")) == ("warning", -7)
    state.apply("act")
    assert not state.breaches


def test_a_law_may_be_broken_for_a_moment_within_an_order():
    state = acting("red.gold -= 9; red.gold += 9", SOLVENT).start_watched(Watch.LAWS)
    state.apply("act")
    assert not state.breaches


def test_a_law_is_asked_between_phases_that_need_no_order():
    loan = "rule loan:\n    on start of turn: red.gold -= 9\n    on end of turn: red.gold += 9\n"
    state = game_of(PURSE, rules(loan + SOLVENT)).start_watched(Watch.LAWS)
    assert [(b.turn, b.rule, b.order) for b in state.breaches] == [
        (turn, "loan", None) for turn in (1, 2, 3)
    ]


def test_a_law_that_is_broken_from_the_start_or_that_fails_says_so():
    laws = "law rich(side) = side.gold > 5 or side is blue\nlaw sane = 1 / (red.gold - 5) > 0"
    texts = [b.text for b in game_of(PURSE, rules(laws)).start_watched(Watch.LAWS).breaches]
    assert texts == [
        "for red, it must be that side.gold > 5 or side is blue",
        "it cannot be worked out, for this divides by zero",
    ]


def test_a_mod_can_remove_a_law():
    repeal = "after: [mod1]\nrules: remove law solvent"
    debt = rules("rule r:\n    on start of game: red.gold = -1\n" + SOLVENT)
    assert not game_of(PURSE, debt, repeal).start_watched(Watch.LAWS).breaches
