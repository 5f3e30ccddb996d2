"""What is listed can be typed, and what can be typed is not hidden from a side that must act."""

import random
from collections import Counter
from itertools import combinations

import pytest
from support import DUEL, game_of, rules

from melthoen.core.api import IllegalAction, RuleError
from melthoen.core.runtime import limits
from melthoen.core.runtime.unusual_orders import _subsets

MUST = "rule no_rest:\n    set may_end to no\n"


def field(text, ids=("a", "b", "c", "d"), yaml="", labels="{column:02}{row:02}"):
    """Red's pieces stand along the top row of an open field, and blue's one in the far corner."""
    columns = max(4, len(ids))
    pieces = [
        f'{{id: "{id}", type: foot, at: "{labels.format(row=1, column=at + 1)}"}}'
        for at, id in enumerate(ids)
    ]
    return game_of(
        rules(
            text,
            f"""
            scenario: field
            requires: []
            turns: 2
            grid: {{tops: flat, labels: "{labels}"}}
            phases: {{day: {{player: 1}}}}
            terrain: {{grass: {{symbol: "."}}}}
            units: [foot]
            kinds: {{cards: {{singular: card}}}}
            cards: [ruse, raid, via, rest]
            map: {{rows: {[" ".join("." * columns)] * 3}}}
            sides:
              red: {{units: [{", ".join(pieces)}]}}
              blue: {{units: [{{id: z, type: foot, at: R3C{columns}}}]}}
            variables:
              side: {{hand: {{type: list of card, default: [ruse, raid, ruse]}}}}
              game: {{shut: {{type: flag, default: no}}}}
              unit: {{big: {{type: flag, default: no}}, camp: {{type: hex, optional: yes}}}}
            {yaml}
            """,
        )
    )


def orders(state):
    return [str(action) for action in state.legal_actions()]


def said(state):
    return [event.text for event in state.events if event.kind == "say"]


def assert_text_means_the_same(state):
    listed = list(state.legal_actions())
    assert len({str(action) for action in listed}) == len(listed)
    for action in listed:
        with state.trial():
            state.apply(action)
            wanted = state.hash, said(state), action.choices
        with state.trial():
            state.apply(str(action))
            assert (state.hash, said(state), state.last_action.choices) == wanted


MARCH = """
action march during day:
    choose unit from my units
    choose route from routes(unit, 2)
    walk(unit, route)
action swell during day:
    choose unit from my units
    unit.big = not unit.big
action toggle during day:
    shut = not shut
"""


@pytest.mark.parametrize(
    "rule",
    [
        "set has_room to no",
        "set has_room to no when shut",
        "set has_room to no when unit.big",
        "set has_room to no when hex.row is 1",
        "set has_room to no when unit.hex.row is 1",
        "set has_room to no when any(p.big for p in hex.pieces)",
        "set has_room to no when any(p.big for p in my units)",
    ],
)
@pytest.mark.parametrize("more", ["", "replace value barred(unit) gives Area:\n    return []\n"])
def test_the_listing_follows_all_that_room_rests_on(rule, more):
    lead = "action lead during day:\n    choose hex from routes(a, 1).hex\n"
    game = field(f"{MARCH}{lead}rule tight:\n    {rule}\n{more}")
    state, dice = game.start(1), random.Random(2)
    for _ in range(40):
        assert orders(state) == orders(game.restore(state.to_json()))
        name = dice.choice(["march", "march", "swell", "toggle"])
        state.apply(dice.choice([a for a in state.legal_actions() if a.name == name]))


HEADS = [
    'choose unit from my units\nchoose each u of g after "with" from my units\nchoose whether bold',
    "choose unit from my units\nchoose route from routes(unit, 1)",
    "choose card from all cards\nchoose route from routes(first_of, 1)",
    "choose x from [1, 2] default 1\nchoose y from [1, 2] default 1",
    "choose x from [1, 2] default 1\nchoose hex from neighbours(first_of)",
    "choose each u of g from my units\nchoose unit from my units",
    "choose each u of g from my units\nchoose each v of h from my units",
    "choose x from [1, 2] when not shut default 2\nchoose y from [1, 2]",
    'choose x after "by" from [1, 2] default 1\nchoose y after "By" from [1, 2]',
    'choose whether bold\nchoose whether Bold\nchoose x after "bold" from [1, 2] default 1',
    'choose x after "via" from [1, 2]\nchoose route from routes(first_of, 1)',
    'choose way from directions\nchoose whether N\nchoose side after "red" from all sides',
    "choose x from [1/3, -2, 0.5, never]",
    "choose route from routes(first_of, 1) + routes(first_of, 2)",
    "choose route from [Route(first_of.hex, 1, [], []), Route(first_of.hex, 2, [], [])]"
    " where route.cost is 2",
    "choose route from [Route(first_of.hex, 1, [], [z.hex]), Route(first_of.hex, 2, [], [])]",
]


@pytest.mark.parametrize("head", HEADS)
def test_every_listed_order_is_read_back_as_itself(head):
    lines = ["let first_of = keen", *head.splitlines(), 'say "done"']
    text = "action act during day:\n" + "".join(f"    {line}\n" for line in lines)
    state = field(text, ids=("keen", "With", "bold", "VIA")).start(1)
    assert len(orders(state)) > 1
    assert_text_means_the_same(state)


def test_nothing_is_no_candidate():
    text = """
    action act during day:
        choose hex from (my units).camp
        say "{hex}"
    rule pitch:
        on start of game:
            b.camp = b.hex
    """
    assert orders(field(text).start(1)) == ["act 0201", "end"]


def test_a_label_may_be_a_keyword_or_hold_an_equals_sign():
    text = """
    action act during day:
        choose hex from neighbours(a)
        choose whether h1_2
        say "{hex}"
    """
    for labels in ("h{row}_{column}", "hex={row}-{column}"):
        assert_text_means_the_same(field(text, labels=labels).start(1))


def test_a_keyword_is_an_id_only_where_the_order_would_make_no_sense_otherwise():
    text = """
    action act during day:
        choose each unit of band after "with" from my units
        choose whether bold
        say "{count(band)} {bold}"
    """
    state = field(text, ids=("bold", "with", "c")).start(1)
    for order, meaning in {
        "act with bold": {"band": ["bold"], "bold": None},
        "act with bold bold": {"band": ["bold"], "bold": True},
        "act with with": {"band": ["with"], "bold": None},
        "act with bold c": {"band": ["c"], "bold": True},
        "act band=bold Band=c bold=no": {"band": ["bold", "c"], "bold": None},
    }.items():
        state.apply(order)
        assert state.last_action.choices == meaning
    assert state.orders[::4] == ["act with bold", "act band=bold band=c"]
    with pytest.raises(IllegalAction, match='no choice called "bnad"; did you mean "band"'):
        state.apply("act bnad=c")


def test_a_group_may_be_longer_than_other_orders():
    ids = [f"{'long' * 15}{number}" for number in range(40)]
    text = (
        'action act during day:\n    choose each u of band from my units\n    say "{count(band)}"'
    )
    state = field(text, ids=ids).start(1)
    state.apply(orders(state)[0])
    assert said(state) == ["40"]


DISCARD = """
action discard during day:
    choose each card of cards_out from my side.hand{}
    say "{{count(cards_out)}}"
"""


def test_a_group_keeps_equal_items():
    state = field(DISCARD.format("")).start(1)
    assert orders(state) == ["discard ruse raid ruse", "discard ruse", "discard raid", "end"]
    assert state.legal_actions()[0].choices == {"cards_out": ["ruse", "raid", "ruse"]}
    for order, count in {"discard": "3", "discard ruse ruse": "2", "discard ruse": "1"}.items():
        state.apply(order)
        assert said(state) == [count]
    with pytest.raises(IllegalAction, match="names raid twice, and there is only 1"):
        state.apply("discard raid raid")
    assert_text_means_the_same(state)


@pytest.mark.parametrize(
    ("default", "count"), [("[ruse]", "1"), ("[ruse, ruse]", "2"), ("[ruse, ruse, ruse]", "2")]
)
def test_a_default_group_has_no_more_copies_than_it_or_the_list(default, count):
    state = field(DISCARD.format(f" default {default}")).start(1)
    for order in (orders(state)[0], "discard"):
        state.apply(order)
        assert said(state) == [count]


def test_a_piece_is_in_a_group_once():
    text = 'action act during day:\n    choose each u of g from [a, b, a]\n    say "{count(g)}"'
    assert orders(field(text).start(1))[0] == "act a b"


@pytest.mark.parametrize("pool", ["abcde", "abab", "aaaa", "cabcbc"])
def test_each_selection_is_tried_once(pool):
    found = Counter("".join(sorted(group)) for group in _subsets(tuple(pool)))
    sizes = range(2, len(pool) + 1)
    assert found == Counter({"".join(sorted(c)) for n in sizes for c in combinations(pool, n)})


def band(test, mark=""):
    return f"""
action act during day:
    choose each unit of band from my units{mark}
    require {test}
    say "done"
"""


@pytest.mark.parametrize("must", ["", MUST])
def test_a_legal_part_of_a_group_is_listed(must):
    state = field(band("count(band) is 2") + must).start(1)
    assert orders(state) == ["act a b", "act a c", "act a d", *["end"] * (not must)]


def test_one_size_among_many_pieces_is_found():
    state = field(band("count(band) is 9") + MUST, ids=[f"p{n}" for n in range(30)]).start(1)
    assert {len(action.choices["band"]) for action in state.legal_actions()} == {9}


def test_the_only_legal_group_of_thousands_is_found():
    test = "count(band) is 4 and all(p.hex.column > 8 for p in band)"
    state = field(band(test) + MUST, ids=[f"p{n}" for n in range(12)]).start(1)
    assert orders(state) == ["act p8 p9 p10 p11"]


HIDDEN = {
    "choose unit from [a]\nchoose n from [1, 2, 3] default 1 unlisted\nrequire n is 3": "act a 3",
    "choose unit from [a]\nchoose each u of g from [b, c] default g unlisted\n"
    "require count(g) is 1 and c in g": "act a c",
    "choose unit from [a]\nchoose route from routes(unit, 2) where route.hex is b.hex\n"
    "require route.cost is 2": "act a 0201 via 0102",
}


def action_during(when, head):
    lines = [*head.splitlines(), 'say "done"']
    return f"action act during {when}:\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize("head", HIDDEN)
def test_a_phase_that_may_not_end_lists_an_order_that_is_usually_left_out(head):
    assert orders(field(action_during("day", head)).start(1)) == ["end"]
    state = field(action_during("day", head) + MUST).start(1)
    assert orders(state) == [HIDDEN[head]] == [str(a) for a in state.legal_actions("a")]
    assert_text_means_the_same(state)
    with pytest.raises(IllegalAction, match="cannot end yet"):
        state.apply("end")


@pytest.mark.parametrize("head", HIDDEN)
@pytest.mark.parametrize("optional", ["", "optional "])
def test_a_window_waits_for_such_an_order(head, optional):
    opening = f"""
{optional}window chance:
    "A chance."
action open during day:
    offer chance to my side
"""
    state = field(opening + action_during("chance", head)).start(1)
    state.apply("open")
    assert orders(state) == [HIDDEN[head], *["pass"] * bool(optional)]


@pytest.mark.parametrize(("tries", "gives_up"), [(5, True), (50, False)])
def test_a_search_that_gives_up_says_so(monkeypatch, tries, gives_up):
    monkeypatch.setattr(limits, "TRIES", tries)
    state = field(band("count(band) is 5") + MUST).start(1)
    assert orders(state) == ["end"]
    state.apply("end")
    assert any('No legal "act" was found' in text for text in said(state)) == gives_up


@pytest.mark.slow
def test_a_piece_with_no_points_has_routes_for_other_rules():
    assert game_of(DUEL).start(1).evaluate("count(routes(r2, 1))") > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "line", ["keep first_step_cost at most 0", "multiply step_cost by 0 when turn is 1"]
)
def test_a_free_step_is_blamed_on_the_line_that_made_it_free(line):
    text = f"""
    rule slope:
        {line}
    rule blameless:
        add 1 to first_step_cost when turn is 5
        add 1 to step_cost when turn is 5
    """
    with pytest.raises(RuleError, match="costs 0") as caught:
        game_of(DUEL, rules(text)).start(1).evaluate("count(routes(r2, 1))")
    assert caught.value.problems[0].span.line == 5


def refusal(state, order):
    with pytest.raises(IllegalAction) as caught:
        state.apply(order)
    return str(caught.value)


def test_a_refused_end_gives_the_rule_that_holds_and_its_description():
    code = 'rule duty:\n    "All must act."\n    set may_end to no\n'
    code += "rule later:\n    set may_end to no when turn is 2\n"
    state = field(action_during("day", "") + code).start()
    assert "cannot end yet: All must act (rule duty, scenario.yaml:" in refusal(state, "end")


def test_a_move_that_is_too_long_cites_the_rule_that_costs_most():
    head = "choose unit from my units\nchoose route from routes(unit, 2)"
    code = "rule ground:\n    set step_cost to 1.5\n"
    code += "rule mud:\n    add 3 to step_cost when hex.row is 3\n"
    state = field(action_during("day", head) + code).start()
    assert "costs 3, and a foot has 2 (value step_cost, set by rule ground, scenario" in refusal(
        state, "act a 0302"
    )
    assert "set by rule mud" in refusal(state, "act a 0103")


@pytest.mark.parametrize(
    ("ending", "why"),
    [("", "they are chosen from: my units where unit.big"), (' else "Too small"', "Too small")],
)
def test_a_group_that_nothing_can_join_says_why(ending, why):
    head = f"choose each unit of band from my units where unit.big{ending}"
    told = refusal(field(action_during("day", head)).start(), "act")
    assert f"no piece can be among the band; {why} (action act, scenario.yaml:" in told
