"""What a side observes, is offered and is told, in small games of fog, blocks and cards."""

import json
import pickle
from collections import Counter
from fractions import Fraction

import pytest
from support import DUEL, game_of, problems_of, rules

import melthoen
from melthoen import IllegalAction, MelthoenError
from melthoen.core.api import Watch
from melthoen.core.api.seen import seen_by, tells_nothing
from melthoen.core.language import first_call


def with_piece(state, id, **values):
    data = state.to_json()
    next(piece for piece in data["pieces"] if piece["id"] == id).update(values)
    return state.game.restore(data)


def told(state, side):
    return [event.text for event in state.view(side).events if event.kind in ("order", "say")]


def orders(state):
    return [str(order) for order in state.legal_actions()]


@pytest.fixture
def ambush(load):
    """The stag stands in the wood, two hexes from r1."""
    return with_piece(load("hunt").start(), "b1", hex="0301")


def test_a_piece_that_is_not_spotted_is_in_nothing_that_the_side_gets(load, ambush):
    far = load("hunt").start()
    assert "b1" not in json.dumps(ambush.observe("red"))
    assert ambush.observe("red") == far.observe("red")
    assert orders(ambush) == orders(far)
    assert "move r1 0301" in orders(ambush)
    assert ambush.view("red", 4).to_json() == far.view("red", 4).to_json()
    assert ambush.moves("r1") == far.moves("r1")
    assert list(map(str, ambush.legal_actions("r1"))) == [o for o in orders(far) if " r1 " in o]


@pytest.mark.parametrize(("order", "stop"), [("move r1 0301", "0201"), ("leap r1 0301", "0101")])
def test_a_move_that_meets_a_hidden_piece_stops_and_raises_meet(ambush, order, stop):
    ambush.apply(order)
    known = ambush.observe("red")
    assert known["units"]["r1"]["at"] == stop
    assert known["units"]["b1"]["at"] == "0301"
    assert known["variables"]["alarms"] == 1
    assert "r1 hunter runs into b1 stag" in told(ambush, "red")
    assert "r1 hunter runs into b1 stag" in told(ambush, "blue")


def test_a_piece_that_was_met_is_hidden_again_in_the_next_turn(ambush):
    for order in ("move r1 0301", "end", "end"):
        ambush.apply(order)
    known = ambush.game.restore(ambush.to_json()).observe("red")
    assert "b1" not in known["units"]
    assert (known["last_seen"]["b1"]["at"], known["last_seen"]["b1"]["turn"]) == ("0301", 1)


def test_a_hidden_zone_of_control_stops_a_move():
    hidden = rules("rule unseen:\n    set spots to no", "start: {phase: movement_1}")
    state = game_of(DUEL, hidden).start()
    state = with_piece(state, "b1", hex="A2-B4")
    state.apply("move r1 A2-B5")
    assert state.observe("red")["units"]["r1"]["at"] == "A2-B3"
    assert state.observe("red")["units"]["b1"]["at"] == "A2-B4"


def test_hidden_orders_leave_no_trace(load):
    idle, busy = load("hunt").start(), load("hunt").start()
    for order in ("end", "set_snare 1104", "move b1 1203"):
        busy.apply(order)
    assert told(busy, "red") == []
    busy.apply("end")
    for order in ("end", "end"):
        idle.apply(order)
    assert busy.observe("red") == idle.observe("red")
    views = [state.view("red", 1) for state in (busy, idle)]
    assert views[0].to_json() == views[1].to_json()
    assert (views[0].orders, views[0].decisions) == (views[1].orders, views[1].decisions)


def test_a_side_plays_on_when_a_piece_that_it_has_not_seen_was_made_before_its_own(load):
    state = with_piece(load("hunt").start(), "r2", status="eliminated")
    for order in ("end", "set_snare 1104", "end", "set_snare 0102", "move red_1 0104"):
        state.apply(order)
    assert list(state.observe("red")["units"]) == ["r1", "r2", "red_1"]
    assert state.position()["units"]["red_1"]["at"] == "0104"
    assert state.position()["units"]["blue_1"]["at"] == "1104"


def test_a_piece_that_comes_into_sight_does_not_tell_where_from(load):
    state = with_piece(load("hunt").start(), "b1", hex="0506")
    for order in ("end", "move b1 0306"):
        state.apply(order)
    assert told(state, "red") == ["move b1 0306", "b1 stag runs from ? to 0306"]


def test_a_block_shows_only_its_place(load):
    state = load("blocks").start()
    block = state.observe("red")["units"]["b1"]
    assert (block["at"], block["type"], block["strength"]) == ("0303", None, None)
    assert block["variables"] == {}
    assert state.observe("red")["scores"] == {"red": 7, "blue": None}
    state.apply("move r3 0102")
    assert told(state, "blue")[1] == "unknown piece (r3) marches to 0102 with ? steps"
    assert told(state, "red")[1] == "r3 dummy marches to 0102 with 1 steps"


def test_a_block_that_has_fought_is_remembered_in_every_view(load):
    state = load("blocks").start()
    dealt = {state.view("red", seed).position()["units"]["b1"]["type"] for seed in range(20)}
    assert dealt == {"guard", "levy", "dummy"}
    state.apply("assault r1 b1")
    assert state.observe("red")["units"]["b1"]["type"] == "levy"
    state.apply("end")
    state = pickle.loads(pickle.dumps(state))
    assert state.observe("red")["units"]["b1"]["type"] is None
    for seed in range(10):
        units = state.view("red", seed).position()["units"]
        assert units["b1"]["type"] == "levy"
        assert {units["b2"]["type"], units["b3"]["type"]} == {"guard", "dummy"}


def test_the_odds_against_a_block_are_the_mean_over_what_it_may_be(load):
    odds = load("blocks").start().odds("assault r1 b1")
    against = {"dummy": 1, "levy": 1, "guard": Fraction(4, 6)}
    assert not odds.exact
    assert odds.expected_loss["b1"] == pytest.approx(sum(against.values()) / 3)
    assert sum(outcome.probability for outcome in odds.outcomes) == 1


def test_an_order_that_a_secret_forbids_comes_to_nothing_once(load):
    state = load("blocks").start()
    state.apply("raid r1 b1")
    assert told(state, "red")[1] == "r1 guard raids unknown piece (b1), which has ? steps"
    state.apply("assault r2 b1")
    assert told(state, "red") == ["assault r2 b1", "The order comes to nothing"]
    assert state.position()["units"]["b1"]["strength"] == 2
    assert "assault r2 b1" not in orders(state)
    with pytest.raises(IllegalAction, match="come to nothing"):
        state.apply("assault r2 b1")


def test_a_variable_that_is_declared_not_secret_shows_on_a_block(load):
    state = load("blocks", "variables.unit.assaulted.secret=no").start()
    state.apply("raid r1 b1")
    assert state.observe("red")["units"]["b1"]["variables"] == {"assaulted": True}
    assert "assault r2 b1" not in orders(state)


def test_a_hand_is_known_to_its_side_and_a_deck_to_nobody(load):
    state = load("cards").start(3)
    known, real = state.observe("red"), state.position()
    assert known["sides"]["red"]["hand"] == real["sides"]["red"]["hand"]
    assert known["sides"]["blue"]["hand"] == [None] * 3
    assert known["variables"]["deck"] == [None] * 8


def test_cards_that_go_into_a_secret_are_not_named_to_others(load):
    state = load("cards").start(3)
    first, second, _ = state.position()["sides"]["red"]["hand"]
    state.apply(f"play {first}")
    assert told(state, "blue") == [f"play {first}", f"red plays {first}"]
    state.apply(f"lay {second}")
    assert told(state, "blue") == ["lay ?", "red lays ? face down"]
    assert told(state, "red") == [f"lay {second}", f"red lays {second} face down"]
    state.apply("end")
    assert told(state, "blue") == ["end", "red draws ?, and holds ?: 2 cards"]
    assert "?" not in told(state, "red")[1]


def test_a_view_deals_just_the_cards_that_have_not_been_seen(load):
    def unseen(position):
        return Counter(position["variables"]["deck"] + position["sides"]["blue"]["hand"])

    state, hands = load("cards").start(5), set()
    for _ in range(5):
        state.apply(state.legal_actions()[0])
        state.apply("end")
        for seed in range(3):
            view = state.view("red", seed).position()
            assert unseen(view) == unseen(state.position())
            hands.add(tuple(view["sides"]["blue"]["hand"]))
    assert len(hands) > 5


def test_a_view_does_not_depend_on_a_hand_that_has_been_swapped_for_any_other(load):
    state = load("cards").start(5)
    data = state.to_json()
    data["sides"]["blue"]["hand"] = ["ace"] * 3
    assert state.game.restore(data).view("red", 1).to_json() == state.view("red", 1).to_json()


@pytest.mark.parametrize(
    ("game", "order", "is_harmless"),
    [("hunt", "move r1 0102", False), ("blocks", "assault r1 b1", False), ("cards", None, True)],
)
def test_only_an_order_that_could_teach_nothing_may_be_taken_back(load, game, order, is_harmless):
    before = load(game).start_watched(Watch.CHANGES)
    after = before.copy()
    after.apply(order or after.legal_actions()[0])
    assert tells_nothing(before, after) is is_harmless


def test_a_formula_is_answered_only_if_the_side_can_know(load):
    seen = seen_by(load("blocks").start(), "red")
    assert seen.evaluate("distance(r1, b2) + r1.steps") == 7
    with pytest.raises(MelthoenError, match="hidden"):
        seen.evaluate("b1.steps")


def test_a_game_that_hides_nothing_is_observed_whole_but_for_its_dice():
    game = game_of(DUEL)
    one, other = game.start(1), game.start(2)
    assert one.observe("red") == other.observe("red")
    assert one.observe("RED")["units"] == one.position()["units"]
    assert "memories" not in one.to_json()
    with pytest.raises(MelthoenError, match='no side "rad"'):
        one.observe("rad")


@pytest.mark.parametrize(
    "own",
    [
        "value spots(side, unit) = yes\n"
        "rule dark:\n    set spots to no\n    add 1 to score when spots(side, r1)",
        "value identifies(unit) = 2\n"
        "rule more:\n    add 1 to identifies\n    add identifies(r1) to score",
        'procedure spots(unit):\n    say "{unit}"\nrule go:\n    on start of game: spots(r1)',
        'event meet(hex)\nrule go:\n    on start of game: raise meet(r1)\n    on meet: say "{hex}"',
        "type spots(unit)\nrule more:\n    add spots(r1).unit.strength to score",
    ],
)
def test_a_pack_that_has_one_of_the_names_keeps_it(own):
    mod = rules(own, "variables: {game: {secret: {type: flag, default: no, look: {show: status}}}}")
    assert problems_of(DUEL, mod) == ()
    state = game_of(DUEL, mod).start()
    assert not state.game.hides
    assert "b1" in state.observe("red")["units"]


def test_an_id_that_gives_a_block_away_is_warned_of():
    blocks = rules(
        "rule upright:\n    set identifies to no",
        "sides: {blue: {units: {add: [{type: rabble, at: A3-B1}]}}}",
    )
    (problem,) = problems_of(DUEL, blocks)
    assert problem.severity == "warning"
    assert '"rabble_1"' in problem.message


@pytest.mark.parametrize("damage", [{"pieces": {"b9": {}}}, {"own_orders": "-1"}, {"trodden": 3}])
def test_a_damaged_memory_is_refused(load, damage):
    data = load("hunt").start().to_json()
    data["memories"]["red"] |= damage
    with pytest.raises(MelthoenError, match="saved position"):
        load("hunt").restore(data)


def test_a_hidden_piece_cannot_be_named_as_if_it_were_waiting():
    mod = rules(
        "rule unseen:\n    set spots to no\n"
        "action delay during movement:\n    choose unit from blue.waiting\n    wound(unit, 1)",
        "start: {phase: movement_1}",
    )
    state = game_of(DUEL, mod).start()
    assert not [order for order in orders(state) if "b1" in order]
    with pytest.raises(IllegalAction, match="b1 is not in sight"):
        state.apply("delay b1")


def test_rules_that_are_much_used_tell_no_more_than_fresh_ones(path_of, monkeypatch):
    def story(name):
        state, lines = melthoen.load(path_of(name)).start(1), []
        while not state.finished and state.decisions < 40:
            state.apply(melthoen.bot("random", 1)(state))
            lines += [told(state, side) for side in state.game.sides]
        return lines

    fresh = [story(name) for name in ("hunt", "blocks", "cards")]
    monkeypatch.setattr(first_call, "MUCH_USED", 1)
    assert [story(name) for name in ("hunt", "blocks", "cards")] == fresh


def test_a_save_keeps_the_secret_of_a_piece_that_has_changed_sides():
    mod = rules(
        "action desert during melee:\n    r1.side = blue",
        "variables: {unit: {strength: {secret: yes}}}",
    )
    state = game_of(DUEL, mod).start()
    state.apply("desert")
    assert state.observe("red")["units"]["r1"]["strength"] == 12
    assert state.game.restore(state.to_json()).observe("red")["units"]["r1"]["strength"] == 12
