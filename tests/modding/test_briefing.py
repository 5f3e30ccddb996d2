from support import DUEL, game_of, rules

from melthoen import load
from melthoen.modding.briefing import briefing, point_card

MOD = """
story: The mill is wanted.
regiments: {van: {name: The vanguard}}
victory:
  mill: {side: red, hold: [mill], points: 5}
sides:
  red:
    units:
      r1: {regiment: van}
      rc: {type: commander, name: Captain Radomir, regiment: van, tactics: 0, at: A2-B2}
      r3: {type: rabble, arrives: 3}
"""


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_a_briefing_gives_the_story_aims_and_special_rules():
    special = rules('rule dusk:\n    "It is getting dark."\n    add 1 to defence')
    text = lines(briefing(game_of(DUEL + special, MOD)))
    assert text[0] == "A duel at the mill"
    assert {"The mill is wanted.", "It is getting dark."} <= {*text}
    aim = "Mill. 5 points each, for red. Counts each of these hexes that it held last. It is A3-B5"
    assert aim in " ".join(text)


def test_a_card_gives_regiments_commanders_and_strength_now():
    state = game_of(DUEL, MOD).start(dice=[5])
    state.apply("attack A2-B3")
    assert lines(point_card(state, "red")) == [
        "Red: 3 units, strength 18, score 0",
        "r2 Archers 3/3 A1-B1 endurance 60",
        "r3 Rabble 4/4 waiting arrives 3",
        "The vanguard",
        "rc Captain Radomir (commander) A2-B2 tactics 0, authority 10, radius 3",
        "r1 Heavy infantry 11/12 A2-B2",
    ]


def test_another_game_needs_no_special_case():
    game = load("crossroads")
    assert "Player 3: the Hetman" in briefing(game)
    assert "Toll House: worth" in briefing(game)
    assert "Hussars" in point_card(game.start(), "hetman")
