from pathlib import Path

from fixtures.ferry import FERRY, midgame
from support import command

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
        lines += narrator.tell(again.state.events)
    assert "\n".join([*lines, *closing(match.state)]) == TOLD


def test_a_story_taken_up_midway_says_where_it_is():
    match = midgame()
    narrator = Narrator(match.state)
    match.apply("flee 0303")
    told = ["", "=== Turn 3 ===", "", "Orders: west", "  > flee 0303  (east)"]
    assert list(narrator.tell(match.state.events)) == told


def test_a_name_cannot_steer_the_terminal(tmp_path):
    mod = Path(tmp_path, "loud.yaml")
    mod.write_text('requires: [ferry]\nsides: {west: {name: "\\e[2J[bold]\\u202e"}}')
    result = command("run", FERRY, "--mod", mod, "--bots", "random")
    assert not {"\x1b", "\u202e"} & set(result.out + result.err)
    assert "[bold]" in result.out + result.err
