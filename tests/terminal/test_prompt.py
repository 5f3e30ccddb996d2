import io
from pathlib import Path

import pytest
from fixtures.ferry import FERRY, ORDERS, midgame
from support import command, rules

from melthoen.saves import Match
from melthoen.terminal.prompt import Prompt
from melthoen.terminal.session import Session

RUN = ("run", FERRY, "--seed", 1, "--dice", "2,1,3,1")


class Keyboard(io.StringIO):
    is_terminal = False

    def isatty(self):
        return self.is_terminal

    def readline(self, *most):
        if (line := super().readline(*most)) == "^C\n":
            raise KeyboardInterrupt
        return line


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def play_(lines, *arguments, typed=False):
        keyboard = Keyboard("".join(f"{line}\n" for line in lines))
        keyboard.is_terminal = typed
        monkeypatch.setattr("sys.stdin", keyboard)
        return command(*(arguments or (*RUN, "--bots", "human")))

    return play_


def saved(name="ferry.save.json"):
    return Match.open(name)


def test_a_person_sees_the_board_the_card_and_the_orders_and_plays_a_bot(play):
    told = play(["end"] * 20, *RUN, "--bots", "human,idle").out
    for part in ("0102  w1 Guard (west)", "w1  Guard  6/6", "march  w1 (", "draw in turn 4"):
        assert part in told
    assert not list(Path().iterdir())


@pytest.mark.parametrize(("last", "status"), [([], 0), (["quit", "pass"], 0), (["^C"], 130)])
def test_every_way_of_leaving_saves_the_game(play, last, status):
    result = play([*ORDERS, *last])
    assert result.status == status and "melthoen resume ferry.save.json" in result.out + result.err
    assert saved().digests == midgame().digests


def test_a_resumed_game_is_saved_where_it_was_and_tells_the_news(play):
    play(ORDERS)
    told = play(["flee 0303"], "resume", "ferry.save.json").out
    assert "Since your last order" in told and "w1 guard hits e1 guard" in told
    assert "march w1" not in told.partition("Type an order")[0]
    assert saved().orders[-1] == "flee 0303" and len(list(Path().iterdir())) == 1


def test_questions_and_mistakes_change_nothing(play):
    asked = {
        "help": "march UNIT HEX [via HEX...]",
        "orders dig": "dig w1  ",
        "orders zebra": "No legal order holds zebra",
        "moves w1": "w1 guard in 0202 can end a move in",
        "moves e1": "When its phase begins",
        "odds strike w1 e1": "66.7%  e1 loses 2",
        "eval 3 * tide": "10",
        "board 0101": "~ ditch",
        "card EAST": "e1  Guard",
        "briefing": "4 turns",
        "hint": "bot would give: ",
        "strike w1 w1": "is refused",
        "hlep": 'did you mean "help"',
        "odds": "write odds ORDER",
        "board x9": "there is no piece",
        "card north": "there is no side",
        "eval 1 +": "error",
        "undo": "No: only your orders",
        "\x1b[2J": "\\x1b[2j",
    }
    told = play([*ORDERS[:-1], *asked, ORDERS[-1]]).out
    answers = told.split("west> ")[-len(asked) - 1 :]
    for (line, words), answer in zip(asked.items(), answers, strict=False):
        assert words in answer.partition("\n")[2], line
    assert saved().digests == midgame().digests


def test_undo_stops_at_a_roll(play):
    told = play(["dig w1 0101", "undo", *ORDERS, "pass", "undo"]).out
    assert told.count("Taken back") == 1 and saved().orders == [*ORDERS, "pass"]
    assert list(saved().retrace())[-1].digests[:-1] == midgame().digests


def test_nobody_can_give_the_other_sides_order_by_declining_a_window(play):
    told = play([*ORDERS, "end"]).out
    assert '"end" must wait, as west will decide' in told and saved().orders == list(ORDERS)


def test_save_spares_other_files_and_survives_a_bad_name(play):
    Path("notes.json").write_text("{}")
    told = play(["save notes.json", "save notes.json/x", 'save "my game.json"', "end"]).out
    assert "is not a save" in told and "cannot be written" in told
    assert Path("notes.json").read_text() == "{}" and saved("my game.json").orders == ["end"]


def test_an_action_wins_over_a_command_of_its_name(play):
    text = 'action save during orders:\n    "Pray."\n    say "Saved by faith"'
    Path("mod.yaml").write_text(rules(text, "requires: [ferry]"))
    told = play(["save", "/save a.json", "help"], *RUN, "--bots", "human", "--mod", "mod.yaml").out
    assert (
        "Saved by faith" in told and "/save [FILE]" in told and saved("a.json").orders == ["save"]
    )


def test_with_json_the_dialogue_is_on_standard_error(play):
    result = play(ORDERS, *RUN, "--bots", "human", "--json")
    assert result.json == midgame().state.position() and "Legal orders" in result.err


def test_people_get_a_fresh_seed(play):
    for name in "abc":
        play([], "run", FERRY, "--bots", "human", "--save", name)
    assert len({saved(name).seed for name in "abc"}) > 1


IDLE_EAST = rules("rule rest:\n    forbid march, dig, muster when unit is e1", "requires: [ferry]")


@pytest.mark.parametrize(("typed", "turn"), [(True, 3), (False, 2)])
def test_only_at_a_keyboard_does_an_empty_phase_end_by_itself(play, typed, turn):
    Path("mod.yaml").write_text(IDLE_EAST)
    play(["end", "end"], *RUN, "--bots", "human", "--mod", "mod.yaml", typed=typed)
    assert saved().state.turn == turn


def test_two_people_play_by_mail(play):
    first = play([*ORDERS[:2], "dig e1 0401"], *RUN, "--mail", "--save", "post.json")
    assert "Send post.json to whoever plays east" in first.out
    for at in range(2, len(ORDERS), 2):
        assert saved("post.json").orders == list(ORDERS[:at])
        told = play([*ORDERS[at : at + 2], "end"][: len(ORDERS) - at], "resume", "post.json").out
        assert f"> {ORDERS[at - 2]}" in told and "Send post.json" in told
    assert saved("post.json").digests == midgame().digests


def test_by_mail_a_file_of_orders_is_for_one_side(play):
    play(ORDERS[:2], *RUN, "--mail", "--save", "post.json")
    Path("orders.txt").write_text("\n".join(ORDERS[2:5]))
    refused = command("resume", "post.json", "--orders", "orders.txt")
    assert refused.status == 1 and "orders.txt:3:1" in refused.err and "west will" in refused.err
    Path("orders.txt").write_text("\n".join(ORDERS[2:4]))
    assert "plays west" in command("resume", "post.json", "--orders", "orders.txt").out
    assert saved("post.json").orders == list(ORDERS[:4])


def test_a_save_is_not_sent_for_an_empty_phase(play):
    Path("mod.yaml").write_text(IDLE_EAST)
    told = play(["end"], *RUN, "--mail", "--mod", "mod.yaml").out
    assert "Send" not in told and (saved().state.turn, saved().state.side) == (2, "west")


def test_tab_offers_only_what_can_follow(play):
    prompt = Prompt(Session(midgame(), list))
    assert prompt.completions("", "")[:3] == ["board", "briefing", "card"]
    assert prompt.completions("odds FLEE ", "04") == ["0401", "0402"]
