from pathlib import Path

from fixtures.ferry import FERRY, ferry, midgame
from support import DUEL, command, game_of, rules

from melthoen.core.api import Game
from melthoen.core.api.packs import add_text
from melthoen.saves import Match
from melthoen.terminal.narration import Narrator, closing

TOLD = """
=== Turn 1 ===

Orders: west
  > march w1 0202

Orders: east
  > dig e1 0302

Dusk
  The tide stands at 7/3, and sets to the N

=== Turn 2 ===

Orders: west
  > muster w1 0201

Orders: east
  > march e1 0302

Dusk
  The tide stands at 10/3, and sets to the N

=== Turn 3 ===

Orders: west
  > strike w1 e1
      w1 guard hits e1 guard  [D6: 3]
  > flee 0303  (east)

Dusk
  The tide stands at 19/3, and sets to the N

=== Turn 4 ===

Dusk
  The tide stands at 34/3, and sets to the N

=== Victory in turn 4: west ===
Victory for west on points after turn 4: west 1, east 0.
  west  1 point    2 on the map
  east  0 points   1 on the map"""


def test_a_game_is_told_without_its_empty_phases():
    match = midgame()
    for order in ("flee 0303", "end", "end"):
        match.apply(order)
    match.change(dice=[2])
    for order in ("end", "end"):
        match.apply(order)
    narrator, lines = Narrator(match.game.start()), []
    for again in match.retrace():
        lines += narrator.tell(again.state)
    assert "\n".join([*lines, *closing(match.state)]) == TOLD


def test_a_story_taken_up_midway_says_where_it_is():
    match = midgame()
    narrator = Narrator(match.state)
    match.apply("flee 0303")
    told = ["", "=== Turn 3 ===", "", "Orders: west", "  > flee 0303  (east)"]
    assert list(narrator.tell(match.state)) == told


def test_a_name_cannot_steer_the_terminal(tmp_path):
    mod = Path(tmp_path, "loud.yaml")
    mod.write_text('requires: [ferry]\nsides: {west: {name: "\\e[2J[bold]\\u202e"}}')
    result = command("run", FERRY, "--mod", mod, "--bots", "random")
    assert not {"\x1b", "\u202e"} & set(result.out + result.err)
    assert "[bold]" in result.out + result.err


def changes_told(result):
    assert result.status == 0, result.err
    told = (line.strip() for line in result.out.splitlines())
    return [
        line.replace(f"{Path(FERRY).as_posix()}:", "line ") for line in told if line.startswith("~")
    ]


def test_run_resume_and_replay_tell_changes_only_when_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("first.txt").write_text("dig w1 0202\nend")
    Path("second.txt").write_text("march e1 0302")
    run = ("run", FERRY, "--orders", "first.txt", "--save", "a.json")
    resume = ("resume", "a.json", "--orders", "second.txt", "--save", "b.json")
    first, second = (changes_told(command(*words, "--changes")) for words in (run, resume))
    assert first == [
        "~ busy of w1 guard goes from no to yes  (dig, line 90)",
        "~ hexside of 0102 and 0202 goes from nothing to ditch  (dig, line 91)",
        "~ terrain of 0102 goes from grass to mud  (dig, line 92)",
        "~ smoke of 0102 goes from no to yes  (dig, line 93)",
        "~ a change to smoke of 0102 lasts until turn 3  (dig, line 93)",
    ]
    assert second[-1].startswith("~ e1 guard moves from 0402 to 0302  (march, ")
    again = changes_told(command("replay", "b.json", "--changes"))
    assert [line.split("  (")[0] for line in again] == [x.split("  (")[0] for x in first + second]
    for words in (run, resume, ("replay", "b.json")):
        assert changes_told(command(*words)) == []


def test_a_walk_is_one_line_whatever_happens_on_the_way():
    toll = rules("rule toll:\n    on enter:\n        tide += 1")
    match = Match(Game(add_text(ferry().sources, toll, "toll.yaml")))
    narrator = Narrator(match.state, with_changes=True)
    match.apply("march w1 0302 via 0202")
    told = [line.strip().split("  (")[0] for line in narrator.tell(match.state) if "~" in line]
    assert told[1:] == [
        "~ w1 guard moves from 0102 to 0302 via 0202",
        "~ tide goes from 1/3 to 4/3",
        "~ tide goes from 4/3 to 7/3",
    ]


def test_what_changes_as_a_game_is_set_up_comes_before_the_first_turn():
    early = rules("rule early:\n    on start of game:\n        tide = 2")
    state = Match(Game(add_text(ferry().sources, early, "early.yaml"))).state
    told = list(filter(None, Narrator(state, with_changes=True).tell(state)))
    assert told[0::2] == ["=== Before the first turn ===", "=== Turn 1 ==="]
    assert told[1].startswith("  ~ tide goes from 1/3 to 2  (early, early.yaml:")


def test_a_roll_of_which_its_rule_says_nothing_names_the_rule():
    silent = rules(
        """
        procedure test_the_ice():
            return roll K10 > 5
        action skate during melee:
            if test_the_ice():
                say "It holds"
            let omen = roll K10
        """
    )
    state = game_of(DUEL, silent).start(dice=[7, 2])
    state.apply("skate")
    assert [line.strip() for line in Narrator(state).tell(state)][-3:] == [
        'Roll for "test the ice": K10 = 7',
        "It holds",
        'Roll for "skate": K10 = 2',
    ]
