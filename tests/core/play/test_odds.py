from collections import Counter
from fractions import Fraction

import pytest
from support import DUEL, command, game_of, rules

from melthoen import IllegalAction
from melthoen.core.play import odds as odds_module

ROLLS = """
    action gamble during melee:
        let a = roll K10 + 1/2
        let b = roll D3x2
        if a > 3 and a is not 6.5 and min(b, 4) >= 3:
            wound(b1, shooting_table[a + 4] + b)
        else if 9 - a < b:
            wound(r1, max(a, 8) * 1)
        else if a <= 2.5:
            wound(r2, 1)
"""


def by_every_face(state, order, dice):
    """The chance of each result, from really applying the order with every run of faces."""
    found, waiting = Counter(), [((), Fraction(1))]
    while waiting:
        faces, chance = waiting.pop()
        trial = state.copy()
        trial.force_dice(faces)
        trial.apply(order)
        rolls = [event.data for event in trial.events if event.kind == "roll"]
        sides = [dice[roll["die"]] for roll in rolls for _ in roll["faces"]]
        if len(sides) > len(faces):
            count = sides[len(faces)]
            waiting += [((*faces, face), chance / count) for face in range(1, count + 1)]
        else:
            units = trial.position()["units"]
            found[tuple((u["strength"], u["state"], u["at"]) for u in units.values())] += chance
    return found


def as_results(state, odds):
    found, units = Counter(), state.position()["units"]
    for outcome in odds.outcomes:
        changed = outcome.changes.get("units", {})
        after = [unit | {"hex": unit["at"]} | changed.get(id, {}) for id, unit in units.items()]
        rows = [
            (u["strength"], u["state"], u["hex"] if u["status"] == "present" else None)
            for u in after
        ]
        found[tuple(rows)] += outcome.probability
    return found


@pytest.mark.slow
@pytest.mark.parametrize("order", ["attack A2-B3", "gamble"])
def test_odds_equal_every_die_face_run_through_apply(order):
    mod = rules(
        ROLLS + "    rule a:\n        add 3 to attack", "dice: {D3x2: {sides: 3, count: 2}}"
    )
    state = game_of(DUEL, mod).start(dice=[1, 1, 1])
    before, odds = state.hash, state.odds(order)
    assert odds.exact
    assert as_results(state, odds) == by_every_face(
        state, order, {"K10": 10, "K100": 10, "D3x2": 3}
    )
    assert state.hash == before


def test_each_modifier_is_traced_to_its_rule_and_line():
    (account,) = [
        a for a in game_of(DUEL).start().odds("attack A2-B3").accounts if a.value == "total_defence"
    ]
    (defence,) = account.parts
    assert [(line.amount, line.label, line.source) for line in defence.lines] == [
        ("9", "strength", "printed 1.6"),
        ("+1", "pikes_stand_firm", "printed 1.6"),
    ]
    assert [line.file for line in defence.lines] == ["melthoen/units.yaml", "melthoen/melee.rules"]


def test_past_the_budget_the_odds_are_sampled_and_say_so(monkeypatch):
    state = game_of(DUEL).start()
    exact = state.odds("attack A2-B3")
    monkeypatch.setattr(odds_module, "BRANCHES", 3)
    monkeypatch.setattr(odds_module, "SAMPLES", 1000)
    sampled = state.odds("attack A2-B3")
    assert (sampled.exact, sampled.samples, round(sampled.error, 3)) == (False, 1000, 0.031)
    assert sampled.expected_loss == pytest.approx(exact.expected_loss, abs=0.1)


def test_an_illegal_order_has_no_odds():
    with pytest.raises(IllegalAction):
        game_of(DUEL).start().odds("attack A1-B1")


def test_a_figure_that_a_mod_changed_is_not_called_printed():
    odds = game_of(DUEL, "units: {pikemen: {strength: 10}}").start().odds("attack A2-B3")
    (total,) = [account for account in odds.accounts if account.value == "total_defence"]
    line = total.parts[0].lines[0]
    assert (line.amount, line.file, line.source) == ("10", "mod1.yaml", "changed by a mod")


def test_odds_say_where_they_stop_for_a_choice(tmp_path):
    text = """
        window answer
        action dare during melee:
            if roll K10 <= 3:
                offer answer to blue
                r1.has_shot = yes
        action accept during answer:
            stop
    """
    (path := tmp_path / "duel.yaml").write_text(DUEL + rules(text))
    assert "In 30.0% of cases blue must then make a choice" in command("odds", path, "dare").out
