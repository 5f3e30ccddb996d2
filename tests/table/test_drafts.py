import pytest
from serving import TO_MELEE, table_of, write
from support import DUEL, rules

from melthoen.table.drafts import Draft
from melthoen.table.odds import odds_summary


def answer(table, piece=None, action=None, via=(), **given):
    return table.now.drafter.answer(Draft(piece, action, given, list(via)))


def give(table, *orders):
    for order in orders:
        table.order(order)


def asked(offer):
    return {q["name"]: [option["word"] for option in q["options"]] for q in offer["questions"]}


def spelt(value):
    if isinstance(value, list):
        return list(map(str, value))
    return "" if value is None else "yes" if value is True else str(value)


@pytest.mark.parametrize("scenario", ["crossroads", "field"])
def test_legal_orders_can_all_be_made_by_answering_questions(scenario, field):
    table = table_of(field if scenario == "field" else scenario)
    verbs = set()
    while table.now.state.turn < 3 and not table.now.state.finished:
        legal = table.now.state.legal_actions()
        for action in legal[:: 1 + len(legal) // 5]:
            if action.name not in ("end", "pass"):
                given = {name: spelt(value) for name, value in action.choices.items()}
                offer = table.now.drafter.answer(Draft(None, action.name, given))
                assert (offer["order"], offer["refusal"]) == (str(action), "")
                verbs.add(action.name)
        table.order(str(table.now.match.choose("greedy")))
    assert {"move", "attack", *["cast"] * (scenario == "field")} <= verbs


def test_a_piece_in_hand_shows_its_reach_and_its_targets(table):
    give(table, "end")
    offer = answer(table, "r4")
    reach = {s["word"]: int(s["cost"]) for s in offer["spots"] if s["action"] == "move"}
    assert reach == table.now.state.moves("r4")
    assert [s["word"] for s in offer["spots"] if s["action"] == "shoot"] == ["b1"]
    refusals = {action["name"]: action.get("refusal") for action in offer["actions"]}
    assert refusals["shoot"] is None
    assert "only mounted units charge" in refusals["charge"]


def test_a_move_can_be_steered(table):
    give(table, "end")
    offer = answer(table, "r4", "move", via=["A2-B1"], route="A1-B2")
    assert (offer["order"], offer["chance"]) == ("move r4 A1-B2 via A2-B1", False)
    assert answer(table, "r4", "move", via=["A5-B7"], route="A1-B2")["refusal"]


def test_any_subset_of_a_group_may_attack(table):
    give(table, "end", "move r1 A3-B3", "end")
    assert answer(table, None, "attack")["order"] == "attack A3-B4 with r1 r2 r3"
    offer = answer(table, None, "attack", attackers=["r3", "r1"])
    assert offer["order"] == "attack A3-B4 with r1 r3"
    assert offer["order"] not in table.now.state.legal_actions()
    assert (offer["refusal"], offer["chance"]) == ("", True)


def test_equal_cards_are_ticked_one_by_one(tmp_path):
    hand = """
    requires: [duel]
    kinds: {cards: {singular: card}}
    cards: [ruse, raid]
    variables: {side: {hand: {type: list of card, default: [ruse, ruse, raid]}}}
    """
    discard = """
    action discard during melee:
        choose each card of chosen from my side.hand
        say "{count(chosen)}"
    """
    mod = write(tmp_path, "hand.yaml", rules(discard, hand))
    table = table_of(write(tmp_path, "duel.yaml", DUEL), mod)
    assert asked(answer(table, action="discard")) == {"chosen": ["ruse", "ruse 2", "raid"]}
    both = answer(table, action="discard", chosen=["ruse", "ruse 2"])
    assert (both["order"], both["refusal"]) == ("discard ruse ruse", "")


def test_a_flag_is_offered_only_to_those_who_may_use_it(table):
    give(table, *TO_MELEE)
    assert answer(table, None, "attack", frenzied="yes")["order"].endswith("frenzied")
    assert asked(answer(table, None, "attack", attackers=["r3"]))["frenzied"] == [""]


def test_each_spell_asks_only_its_own_questions(table):
    assert answer(table, "rm")["order"] is None
    weather = answer(table, "rm", spell="call_weather", sky="storm")
    assert asked(weather)["direction"] == ["N", "NE", "SE", "S", "SW", "NW"]
    assert weather["spots"] == []
    skin = answer(table, "rm", spell="stone_skin")
    assert "r1" in [spot["piece"] for spot in skin["spots"]]


def test_a_window_puts_its_question_to_the_other_side(tmp_path):
    mod = rules(
        """
        optional window reply(unit):
            "A unit has been attacked."
        rule attacks_are_answered:
            before attack:
                offer reply(b1) to b1.side
        action duck during reply:
            choose hex from neighbours(unit) where can_step(unit, hex)
            place(unit, hex)
    """,
        "requires: [duel]",
    )
    table = table_of(write(tmp_path, "duel.yaml", DUEL), write(tmp_path, "duck.yaml", mod))
    give(table, "attack A2-B3")
    course = table.now.scene["game"]["course"]
    assert (course["side"], course["window"]["name"]) == (1, "Reply: b1 pikemen")
    offer = answer(table)
    assert offer["action"] == "duck"
    assert offer["spots"]
    assert table.view()["plain"] == ["pass"]


def test_drafts_and_odds_leave_the_game_alone_and_tell_nothing_of_its_dice(field):
    seen = []
    for seed in (1, 2):
        table = table_of(field, seed=seed)
        give(table, *TO_MELEE)
        before = table.now.state.hash
        offer = answer(table, "r2")
        seen.append((offer, odds_summary(table.now.state, table.now.scenes.looks, offer["order"])))
        assert table.now.state.hash == before
    assert seen[0] == seen[1]


def test_the_summary_adds_up_to_the_engines_odds(table):
    give(table, *TO_MELEE)
    found = odds_summary(table.now.state, table.now.scenes.looks, "attack A3-B4")
    odds = table.now.state.odds("attack A3-B4")
    tables = [found[part]["losses"] for part in ("main", "rare") if found[part]["losses"]]
    rows = [row for table in tables for row in table["rows"]]
    assert sum(chance for _, chance in rows) == pytest.approx(1)
    assert sum(lost[1] * chance for lost, chance in rows) == pytest.approx(odds.expected_loss["b1"])
    shaken = [
        o for o in odds.outcomes if o.changes["units"].get("b1", {}).get("state") == "dispersed"
    ]
    assert dict(found["main"]["effects"])["b1 dispersed"] == pytest.approx(
        sum(o.probability for o in shaken)
    )
    assert "pikes hold the road" in str(found["accounts"])
