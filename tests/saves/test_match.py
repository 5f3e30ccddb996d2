from functools import cache

import pytest
from fixtures.ferry import ORDERS, SURE_BLOWS, ferry, midgame

import melthoen
from melthoen.bots import play_out
from melthoen.core.packs.installed import installed
from melthoen.core.packs.pack_reader import add_mods, add_text
from melthoen.saves import Match, ReplayError, document
from melthoen.saves import match as match_module
from melthoen.saves.divergence import Comparison


def reopened(match):
    return Match.loads(match.dumps())


def resealed(match, **parts):
    data = match.to_json()
    del data["checksums"]
    return Match.from_json(document.sealed(data | parts))


def replayed(match):
    return list(match.retrace())[-1]


def modded(sources):
    return melthoen.Game(add_mods(sources, [SURE_BLOWS]))


@pytest.mark.slow
@pytest.mark.parametrize("scenario", sorted({*installed().scenarios, "stream"}))
def test_saving_and_resuming_at_every_turn_ends_as_the_unbroken_game(scenario, monkeypatch):
    game = melthoen.load(scenario)
    straight = game.start(5)
    play_out(straight, ["random"], 5)
    monkeypatch.setattr(match_module, "Game", cache(melthoen.Game))
    match, saved_in = Match(game, 5, bots=["random"]), set()
    while not match.state.finished:
        if (moment := (match.state.turn, match.state.window)) not in saved_in:
            saved_in.add(moment)
            match = reopened(match)
        match.apply(match.choose())
    assert match.game is not game
    assert {turn for turn, _ in saved_in} >= set(range(1, straight.turn))
    assert reopened(match).state.position() == straight.position()
    assert match.orders == straight.orders


@pytest.mark.parametrize("bot", ["random", "greedy"])
def test_resuming_after_any_order_gives_the_same_digests(bot, monkeypatch):
    monkeypatch.setattr(match_module, "Game", cache(melthoen.Game))
    straight, broken = midgame(bots=[bot]), midgame(bots=[bot])
    straight.play_out()
    while not broken.state.finished:
        broken = reopened(broken)
        broken.apply(broken.choose())
    assert broken.to_json() == straight.to_json()
    assert replayed(broken).digests == straight.digests


def test_each_digest_is_the_hash_of_the_position_then(monkeypatch):
    monkeypatch.setattr(match_module, "_HELD_CELLS", 2_000)
    match = Match(ferry(), 3, bots=["random"])
    hashes = [match.state.hash]
    while not match.state.finished:
        match.apply(match.choose())
        hashes.append(match.state.hash)
    assert match.digests == hashes
    assert len(set(hashes)) == len(hashes)


def test_a_refused_order_leaves_no_trace():
    match = midgame()
    with pytest.raises(melthoen.IllegalAction):
        match.apply("strike w1 e1")
    assert match.to_json() == midgame().to_json()


def test_explaining_does_not_change_the_game():
    match = midgame()
    match.play_out()
    kinds = {event.kind for again in match.retrace(explain=True) for event in again.state.events}
    assert "account" in kinds


def test_resuming_does_not_depend_on_replaying():
    """A later engine may no longer take the old orders, or may digest a position otherwise."""
    straight = midgame()
    old = resealed(straight, orders=["no more"] * len(ORDERS), digests=["0"] * (len(ORDERS) + 1))
    for match in (straight, old):
        match.play_out()
    assert old.state.position() == straight.state.position()


@pytest.mark.parametrize(
    ("order", "words"), [("dig e1 0401", "differs at order 3"), ("dig e1 0101", "is refused")]
)
def test_a_replay_names_the_first_step_that_differs(order, words):
    with pytest.raises(ReplayError, match=words) as caught:
        replayed(resealed(midgame(), orders=[*ORDERS[:2], order, *ORDERS[3:]]))
    assert caught.value.step == 3
    assert f'"{order}" (turn 1, second)' in str(caught.value)


def test_a_replay_checks_the_start_and_the_saved_position():
    match = midgame()
    with pytest.raises(ReplayError, match="at the start"):
        replayed(resealed(match, seed=2))
    with pytest.raises(ReplayError, match="at the end"):
        replayed(resealed(match, state=match.state.to_json() | {"random": "1"}))


def test_changes_are_saved_and_replayed():
    match = midgame()
    match.change(modded(match.game.sources), seed=9, dice=[5])
    for order in ("pass", "end"):
        match.apply(order)
    position = match.state.to_json()
    position["pieces"][0]["strength"] = 5
    match.change(position=position)
    match.apply("strike e1 w1")
    assert match.state.evaluate("w1.strength") == 3, "only the mod makes a 5 a hit"
    match.play_out()
    match = reopened(match)
    assert (match.seed, match.start.seed) == (9, 1)
    assert replayed(match).to_json() == match.to_json()
    assert match.to_json()["rules"][1]["packs"][0] == "ferry", "an unchanged pack is stored once"


def test_rules_that_the_position_does_not_fit_change_nothing():
    match = midgame()
    text = "remove: [units.levy]\nrules: |\n  remove action muster\n"
    with pytest.raises(melthoen.MelthoenError, match=r'does not fit .*"levy"'):
        match.change(melthoen.Game(add_text(match.game.sources, text)))
    assert match.to_json() == midgame().to_json()


def test_a_copy_and_a_rewound_match_stand_alone():
    match = midgame()
    copy, back = match.copy(), match.rewound(2)
    match.play_out()
    assert copy.to_json() == midgame().to_json()
    assert (back.orders, back.digests) == (list(ORDERS[:2]), match.digests[:3])


def compared(text):
    comparison = Comparison(midgame(), lambda sources: melthoen.Game(add_text(sources, text)))
    list(comparison.steps())
    return comparison


def test_games_part_where_a_rule_first_tells():
    found = compared("rules: |\n  rule weak:\n      subtract 2 from blow\n")
    assert (found.position.step, found.story.step, found.refusal) == (9, 9, None)
    assert ("e1 strength", 4, 6) in [tuple(vars(d).values()) for d in found.position.differences]
    assert found.story.differences[0].after == "w1 guard misses"


def test_games_part_at_an_order_that_is_no_longer_legal():
    found = compared('rules: |\n  rule no_levies:\n      "No."\n      forbid muster\n')
    assert (found.position, found.refusal.step) == (None, 5)
    assert "no_levies" in str(found.refusal)


def test_a_new_variable_does_not_part_the_games():
    found = compared("variables: {unit: {luck: {type: number, default: 1}}}")
    assert (found.position, found.story, found.refusal) == (None, None, None)


@pytest.mark.parametrize("explain", [False, True])
def test_a_match_is_always_watched_for_changes(explain):
    opened = Match.loads(midgame().dumps(), explain=explain)
    amended = opened.copy()
    amended.change(seed=5)
    for match in (opened.copy(), amended, opened.rewound(2)):
        changes = []
        while not match.state.finished:
            match.apply(match.choose("random"))
            changes += match.state.changes
        assert changes
    assert sum(len(again.state.changes) for again in amended.retrace(explain=explain))
