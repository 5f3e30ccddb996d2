import json
import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from fixtures.ferry import DICE, FERRY, ORDERS, SURE_BLOWS, ferry, midgame, rounds
from support import DUEL, command, rules

from melthoen import PackError
from melthoen.saves import Match
from melthoen.terminal.orders_file import read_orders
from melthoen.terminal.session import Session

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and pipes")
SET_UP = ("--seed", 1, "--dice", ",".join(map(str, DICE)))
MELTHOEN = [sys.executable, "-m", "melthoen"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("orders.txt").write_text("\n".join(ORDERS) + "\n")
    midgame().save("mid.json")


def position(*arguments):
    result = command(*arguments, "--json")
    assert result.status == 0, result.err
    return result.json


def follow(content, *more):
    Path("orders.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return command("run", FERRY, "--orders", "orders.txt", *SET_UP, *more)


def test_bots_play_to_the_end_and_the_seed_decides():
    first, again, other = (position("run", FERRY, "--bots", "random", "--seed", n) for n in "112")
    assert first["finished"] and first == again and first["hash"] != other["hash"]


def test_play_stops_when_the_orders_run_out_unless_bots_are_named():
    run = ("run", FERRY, "--orders", "orders.txt", *SET_UP)
    assert position(*run) == midgame().state.position()
    assert position(*run, "--bots", "random") == position("resume", "mid.json")
    assert position(*run, "--until-turn", 2)["decisions"] == 4


def test_a_broken_game_goes_as_the_unbroken_one():
    run = ("run", FERRY, "--seed", 4, "--bots", "random,greedy")
    stopped = position(*run, "--until-turn", 2, "--save", "a.json")
    assert (stopped["turn"], stopped["phase"], stopped["finished"]) == (2, "first", False)
    assert position("replay", "a.json") == stopped
    position("resume", "a.json", "--until-turn", 3, "--save", "a.json", "--seed", 4)
    straight = position(*run, "--save", "straight.json")
    assert position("resume", "a.json", "--save", "b.json") == straight
    assert Path("b.json").read_text() == Path("straight.json").read_text()


def test_bots_leave_the_save_that_they_resume_alone():
    before = Path("mid.json").read_text()
    assert position("resume", "mid.json")["finished"]
    assert Path("mid.json").read_text() == before


def test_a_new_seed_and_dice_on_resuming_are_replayed():
    ended = position("resume", "mid.json", "--seed", 8, "--dice", "2", "--save", "b.json")
    assert ended["hash"] != position("resume", "mid.json")["hash"]
    assert position("replay", "b.json") == ended


def test_forced_dice_decide_a_printed_fight():
    Path("duel.yaml").write_text(DUEL)
    Path("orders.txt").write_text("attack A2-B3\n")
    run = ("run", "duel.yaml", "--orders", "orders.txt", "--dice")
    strengths = [position(*run, f"{die},0,1")["units"]["r1"]["strength"] for die in (1, 5)]
    assert strengths == [9, 11]
    assert "+1  pikes_stand_firm" in command(*run, "5", "--explain").out
    assert "pikes_stand_firm" not in command(*run, "5").out


def test_a_save_plays_on_under_its_own_rules_until_asked():
    mod = Path("mod.yaml")
    mod.write_text(text := SURE_BLOWS.read_text())
    run = ("run", FERRY, "--mod", mod, "--bots", "random", "--orders", "orders.txt", *SET_UP)
    straight = position(*run)
    position(*run, "--until-turn", 3, "--save", "a.json")
    Path("orders.txt").write_text(ORDERS[-1])
    mod.write_text(text.replace("add 1 to blow", "subtract 4 from blow"))
    resume = ("resume", "a.json", "--orders", "orders.txt", "--bots", "random")
    assert position(*resume) == straight
    told = command(*resume, "--mod", mod, "--save", "b.json").out
    assert "sure_blows takes the place of the saved pack" in told
    assert "rules.guards_hit_hard" in told and "w1 guard misses" in told
    mod.unlink()
    assert position(*resume) == straight
    assert position("replay", "b.json")["finished"]


def test_replay_with_a_mod_says_what_changed_and_where_the_games_part():
    Path("weak.yaml").write_text(rules("rule weak:\n    subtract 2 from blow", "requires: [ferry]"))
    told = command("replay", "mid.json", "--mod", "weak.yaml")
    assert told.status == 1 and 'part at order 9, "strike w1 e1"' in told.err
    assert "rules.weak" in told.out and "e1 strength: 4 -> 6" in told.out
    facts = command("replay", "mid.json", "--mod", "weak.yaml", "--json").json
    assert (facts["differs"], facts["units"]["e1"]["strength"]) == (9, 6)
    assert [change["path"] for change in facts["changes"]] == ["rules.weak"]
    same = command("replay", "mid.json", "--set", "units.levy.name=Boy")
    assert same.status == 0 and "do not part" in same.out


def test_replay_tells_a_refused_order_once():
    Path("ban.yaml").write_text(rules("rule ban:\n    forbid any action", "requires: [ferry]"))
    told = command("replay", "mid.json", "--mod", "ban.yaml")
    assert (told.status, (told.out + told.err).count("is refused")) == (1, 1)
    assert "the games part at order " in told.err
    assert (
        "is refused" in command("replay", "mid.json", "--mod", "ban.yaml", "--json").json["error"]
    )


def test_replay_of_an_edited_save_names_the_edit_and_the_step():
    Path("mid.json").write_text(midgame().dumps().replace("dig e1 0302", "dig e1 0401"))
    result = command("replay", "mid.json", "--json")
    assert result.status == 1 and len(result.json["problems"]) == 2
    assert "edited" in result.err and 'differs at order 3, "dig e1 0401"' in result.err


def test_replay_of_a_game_that_now_goes_otherwise_fails_at_its_step():
    match = midgame()
    match.digests[5] = "0" * 16
    match.save("mid.json")
    result = command("replay", "mid.json", "--json")
    assert (result.status, result.json["differs"]) == (1, 5)


def test_the_page_is_written_by_each_command():
    for at, start in enumerate([("run", FERRY), ("resume", "mid.json"), ("replay", "mid.json")]):
        position(*start, "--html", f"pages/{at}.html")
        assert "The ferry at" in Path(f"pages/{at}.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "place", "words"),
    [
        ("  march  e1 0401  # again", "3:3", "one_deed_a_turn"),
        ("march e11 0401", "3:7", 'did you mean "e1"'),
        ("\tMARHC e1 0401", "3:2", 'did you mean "march"'),
        ("end now", "3:1", "takes nothing after it"),
        ("x" * 3000, "3:1", "at most 2,000 characters"),
    ],
    ids=range(5),
)
def test_a_faulty_order_is_placed_and_no_file_is_touched(line, place, words):
    before = Path("mid.json").read_text()
    result = follow(f"end\nmarch e1 0302\n{line}\nend\n", "--save", "mid.json", "--json")
    assert result.status == 1
    assert result.err.startswith(f"orders.txt:{place}: error: ") and words in result.err
    assert result.json["problems"][0]["line"] == 3
    assert Path("mid.json").read_text() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_orders_as_people_save_them(encoding, end):
    lines = ["# Łęg", "", *(f" {o.upper().replace(' ', chr(160) + chr(9))}  # x" for o in ORDERS)]
    assert follow(end.join(lines).encode(encoding), "--json").json == midgame().state.position()


def test_orders_in_an_older_encoding_are_refused_at_their_line():
    result = follow("end\n# Łęg\n".encode("cp1250"))
    assert result.status == 1 and "orders.txt:2:3: error: the file is not UTF-8" in result.err


def test_fuzzed_orders_are_given_or_placed():
    chance, fates = random.Random(3), set()
    words = [
        *" ".join(ORDERS).split(),
        "via",
        "pass",
        "flee",
        "#",
        "\n",
        "\0",
        ",",
        '"',
        "\x1b",
        "é",
    ]
    for _ in range(rounds(300)):
        parts = "\n".join(ORDERS).replace("\n", " \n ").split(" ")
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(parts))
            parts[at : at + chance.randint(0, 2)] = chance.sample(words, chance.randint(0, 2))
        Path("orders.txt").write_text(" ".join(parts), "utf-8")
        try:
            Session(Match(ferry(), 1), list).follow(read_orders("orders.txt"))
            fates.add("given")
        except PackError as error:
            span = error.problems[-1].span
            assert span.source.name == "orders.txt" and span.line_text[span.column - 1] != " "
            fates.add("placed")
    assert fates == {"given", "placed"}


def test_a_rule_that_fails_leaves_the_game_so_far():
    text = "rule oops:\n    on start of dusk when turn is 2:\n        tide = 1 / (turn - 2)"
    Path("oops.yaml").write_text(rules(text, "requires: [ferry]"))
    result = command("run", FERRY, "--mod", "oops.yaml", "--save", "a.json")
    assert result.status == 1 and "oops.yaml:5" in result.err
    assert Match.open("a.json").state.turn == 2


@pytest.mark.parametrize(
    "flags",
    [
        ["--dice", "3,x"],
        ["--dice", "-1"],
        ["--seed", "one"],
        ["--until-turn", "-1"],
        ["--bots", "random,"],
        ["--bots", "human,greedy", "--mail"],
        ["--no-such-flag"],
    ],
    ids=" ".join,
)
def test_a_wrong_command_line_exits_2(flags):
    result = command("run", FERRY, *flags)
    assert (result.status, result.out) == (2, "")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", FERRY, "--bots", "gredy"], 'did you mean "greedy"'),
        (["run", FERRY, "--bots", "random,random,random"], "the sides are west, east"),
        (["run", FERRY, "--save", "orders.txt/a.json"], "cannot be written"),
        (["run", FERRY, "--html", "."], "it is a folder"),
        (["run", FERRY, "--orders", "orders.txt", "--save", "orders.txt"], "is in use"),
        (["run", FERRY, "--orders", "order.txt"], 'did you mean "orders.txt"'),
        (["run", "mid.json"], "melthoen resume mid.json"),
        (["resume", FERRY], "this is not a save"),
        (["resume", "mid.json", "--html", "mid.json"], "is in use"),
        (["replay", "."], "it is a folder"),
    ],
)
def test_a_fault_in_the_input_is_found_before_any_play(arguments, words):
    result = command(*arguments)
    assert (result.status, result.out) == (1, "") and words in result.err


def test_a_save_that_fails_at_the_end_goes_elsewhere(monkeypatch):
    def spoil(*_, **__):
        Path("a.json").mkdir()

    monkeypatch.setattr(Session, "let_bots_play", spoil)
    result = command("run", FERRY, "--save", "a.json")
    assert result.status == 1 and "a.json cannot be written" in result.err
    assert "ferry.save.json" in result.out and Match.open("ferry.save.json").state.turn == 1


@posix
@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interruption_in_the_midst_of_an_order_leaves_a_whole_save(number, monkeypatch):
    number = getattr(signal, number)
    straight = position("run", FERRY, "--bots", "random")
    Path("ferry.save.json").write_text("somebody else's")
    apply = Match.apply

    def interrupted(match, order):
        if match.state.decisions == 4:
            signal.raise_signal(number)
        apply(match, order)

    usual = signal.signal(number, signal.SIG_DFL)
    with monkeypatch.context() as patch:
        patch.setattr(Match, "apply", interrupted)
        result = command("run", FERRY, "--bots", "random", "--json")
    assert signal.signal(number, usual) == signal.SIG_DFL
    assert (result.status, result.json["decisions"]) == (130, 5)
    assert "melthoen resume ferry-2.save.json" in result.err
    assert Path("ferry.save.json").read_text() == "somebody else's"
    assert position("resume", "ferry-2.save.json") == straight


@pytest.mark.slow
def test_another_process_and_hash_seed_replay_the_same():
    def process(hash_seed, *arguments):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        run = [*MELTHOEN, *arguments, "--json"]
        return json.loads(subprocess.check_output(run, env=environment))

    played = process("1", "run", "tithe", "--until-turn", "4", "--save", "a.json")
    assert process("2", "replay", "a.json") == played


@pytest.mark.slow
@posix
def test_a_closed_pipe_and_a_plain_locale_lose_nothing():
    reader, writer = os.pipe()
    os.close(reader)
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = [*MELTHOEN, "run", FERRY, "--bots", "random", "--save", "存 档/a.json"]
    done = subprocess.run(run, stdout=writer, stderr=subprocess.PIPE, env=plain)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    done = subprocess.run([*MELTHOEN, "replay", "存 档/a.json"], capture_output=True, env=plain)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"The ferry at" in done.stdout and b"in turn 4" in done.stdout


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_an_error_and_no_traceback():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*MELTHOEN, "run", FERRY], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and done.stderr.startswith(b"error: the output cannot be written")


@pytest.mark.parametrize("option", ["--save", "--html"])
def test_a_mod_that_is_not_in_play_is_not_written_over(option):
    Path("mine.yaml").write_text("turns: 2")
    result = command("run", FERRY, option, "mine.yaml")
    assert "mine.yaml is there already" in result.err
    assert Path("mine.yaml").read_text() == "turns: 2"
