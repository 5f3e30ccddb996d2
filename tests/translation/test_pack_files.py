"""`translate`, and what `check`, saves, batches and zips make of a pack's `.po` files."""

import shutil
import subprocess
from pathlib import Path

import pytest
from support import command

GAME = """\
scenario: drill
title: The drill
requires: []
turns: 5
map: {rows: [". ."]}
terrain: {grass: {symbol: "."}}
kinds: {units: {fields: {cry: {type: text, default: Hurrah}}}}
units: {guards: {name: Guards, description: They stand still.}}
phases: {parade: {player: 1}}
sides:
  red: {name: The reds, units: [{id: r1, type: guards, at: "0101"}]}
  blue: {units: [{id: b1, type: guards, name: Old Tom, at: "0201"}]}
rules: |
  action wave during parade:
      "Wave a flag."
      choose unit from my units
      require unit.type.name is "Guards" and turn > 1 else "{unit} is too shy"
      say "{unit} waves"
  rule counting:
      on start of turn:
          say "{first(red.units)} has marched {turn} miles, crying {guards.cry}"
"""
MARCH = "{first(red.units)} has marched {turn} miles, crying {guards.cry}"
POLISH = f"""\
# My own note.
msgid "The drill"
msgstr "Musztra"

msgctxt "units"
msgid "Guards"
msgstr "Gwardziści | gen: gwardzistów | pl"

msgid "Hurrah"
msgstr "Hura"

msgid "{{unit}} is too shy"
msgstr "{{unit}} {{unit:pl=są nieśmiali|jest nieśmiały}}"

msgid "{MARCH}"
msgid_plural "{MARCH}"
msgstr[0] "marsz {{first(red.units):gen}}: {{turn}} mila, {{guards.cry}}"
msgstr[1] "marsz {{first(red.units):gen}}: {{turn}} mile, {{guards.cry}}"
msgstr[2] "marsz {{first(red.units):gen}}: {{turn}} mil, {{guards.cry}}"
"""
PO = Path("drill.pl.po")


@pytest.fixture(autouse=True)
def drill(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("drill.yaml").write_text(GAME, "utf-8")


def run(*more, game="drill.yaml"):
    return command("run", game, "--bots", "idle", *more)


def translate(*more):
    done = command("translate", "drill.yaml", "--lang", "pl", "--json", *more)
    assert done.status == 0, done.err
    return done.json["files"][0]


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8")


def problems(*targets):
    found = command("check", *(targets or ["drill.yaml"]), "--json").json["problems"]
    return [(p["severity"], p["file"], p["line"], p["message"]) for p in found]


def test_it_extracts_what_a_player_can_be_shown_and_nothing_of_other_packs():
    translate()
    text = PO.read_text("utf-8")
    shown = ["The drill", "Guards", "Old Tom", "The reds", "They stand still.", "Wave a flag."]
    for original in (*shown, "{unit} is too shy", "{unit} waves", "Hurrah", "counting"):
        assert f'msgid "{original}"' in text
    assert f'msgid_plural "{MARCH}"' in text
    assert "#: drill.yaml:18" in text
    assert "north" not in text


def test_names_decline_and_numbers_take_their_plural_forms():
    PO.write_text(POLISH, "utf-8")
    told = run("--lang", "pl").out
    assert told.startswith("Musztra\n")
    for miles in ("1 mila", "2 mile", "5 mil"):
        assert f"marsz r1 gwardzistów: {miles}, Hura\n" in told
    assert run().out.startswith("The drill\n")


def test_rules_read_names_as_written_and_refusals_are_translated():
    PO.write_text(POLISH, "utf-8")
    Path("early.txt").write_text("wave r1")
    Path("later.txt").write_text("end\nwave r1")
    assert "r1 gwardziści są nieśmiali" in run("--lang", "pl", "--orders", "early.txt").err
    both = [run("--orders", "later.txt", "--json", *lang) for lang in ([], ["--lang", "PL"])]
    assert both[0].json["hash"] == both[1].json["hash"]


def test_an_update_loses_no_work():
    PO.write_text(POLISH, "utf-8")
    assert translate()["translated"] == 5
    first = PO.read_bytes()
    translate()
    assert PO.read_bytes() == first
    edit("drill.yaml", "is too shy", "is far too shy")
    edit("drill.yaml", "title: The drill", "title: Manoeuvres")
    assert [translate()[key] for key in ("translated", "fuzzy")] == [3, 1]
    assert '#~ msgstr "Musztra"' in PO.read_text("utf-8")
    assert [message for *_, message in problems()] == [
        'the translation of "{unit} is far too shy" is marked fuzzy, so it is not used'
    ]
    Path("drill.yaml").write_text(GAME, "utf-8")
    assert translate()["translated"] == 5
    assert "# My own note.\n" in PO.read_text("utf-8")
    assert run("--lang", "pl").out.startswith("Musztra\n")


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
def test_gettext_accepts_a_new_file_and_an_updated_one():
    edit("drill.yaml", "They stand still.", "They give 100% of their strength.")
    for step in range(3):
        if step == 1:
            PO.write_text(POLISH, "utf-8")
        if step == 2:
            edit("drill.yaml", "too shy", "so shy")
        translate()
        done = subprocess.run(["msgfmt", "-c", "-o", "out.mo", PO], capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("old", "new", "severity", "line", "cause"),
    [
        ('str "{unit} {', 'str "{oddzial} {', "error", 13, "the original has no gap {oddzial}"),
        ("nieśmiały}", "nieśmiały", "error", 13, "has no partner"),
        ("{turn} mile,", "{trun} mile,", "error", 18, "no gap {trun}"),
        (', {guards.cry}"\nmsgstr[1]', '"\nmsgstr[1]', None, 0, ""),
        ("{unit} {unit:pl=są nieśmiali|jest nieśmiały}", "wstyd", "warning", 13, "leaves out"),
        ("{unit:pl=", "{unit:plural=", "warning", 13, 'no name has the tag "plural"'),
        (":gen}: {turn} mila", ":gne}: {turn} mila", "warning", 17, 'the case "gne"'),
        ('"Hurrah"', '"Huzzah"', "warning", 9, "stale"),
        ('"units"', '"terrain"', "warning", 6, 'with the context "terrain"'),
        ('"Hura"', '"Hura', "error", 10, "not a line of a .po file"),
        ('"Hura"', "„Hura”", "error", 10, "not a line of a .po file"),
        ("msgstr[2]", 'msgstr[2] ""\nmsgstr[3]', "error", 15, "than the 3 of its language"),
        ('msgstr "Hura"\n', "", "error", 9, "missing msgstr"),
        ('"Hurrah"', '"The drill"', "error", 9, "has an entry already, on line 2"),
    ],
)
def test_check_names_the_line_at_fault(old, new, severity, line, cause):
    PO.write_text(POLISH, "utf-8")
    edit(PO, old, new)
    found = problems()
    assert [each[:3] for each in found] == [(severity, PO.name, line)] * bool(severity)
    assert all(cause in each[3] for each in found)
    assert run().status == 0


def test_a_wrong_gap_in_play_shows_the_original_with_a_warning():
    PO.write_text(POLISH.replace("{turn} mila", "{tura} mila"), "utf-8")
    played = run("--lang", "pl")
    assert "has marched 1 miles" in played.out
    assert "drill.pl.po:17:" in played.err


def test_a_file_that_cannot_be_read_is_never_replaced():
    PO.write_bytes(data := POLISH.encode("cp1250"))
    done = command("translate", "drill.yaml", "--lang", "pl")
    assert (done.status, PO.read_bytes()) == (1, data)
    assert "UTF-8" in done.err
    assert (run().status, run("--lang", "pl").status) == (0, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(encoding):
    Path("Drill.PL.po").write_bytes(POLISH.replace("\n", "\r\n").encode(encoding))
    assert "marsz r1 gwardzistów: 2 mile" in run("--lang", "pl_PL").out


def test_a_misnamed_file_and_a_missing_language_are_pointed_out():
    Path("drill.polish.po").write_text(POLISH, "utf-8")
    assert "gives no language" in problems("drill.polish.po")[0][3]
    assert "nothing here is translated into de" in run("--lang", "de").err
    assert run("--lang", "../pl").status == 2


def test_a_mod_rewords_another_pack_and_a_save_keeps_that():
    Path("gruff.yaml").write_text("requires: []\nafter: [drill]\n")
    Path("gruff.en.po").write_text('msgid "The drill"\nmsgstr "Square-bashing"\n')
    assert "stale" in problems("gruff.yaml")[0][3]
    done = command("translate", "gruff.yaml", "--lang", "en", "--also", "drill.yaml")
    assert "1 of" in done.out
    assert problems("gruff.yaml") == []
    assert run("--mod", "gruff.yaml", "--save", "game.json").out.startswith("Square-bashing\n")
    Path("gruff.en.po").unlink()
    assert command("replay", "game.json").out.startswith("Square-bashing\n")


def test_a_new_translation_leaves_saves_and_batches_matching():
    batch = ["simulate", "drill.yaml", "--games", 2, "--bots", "idle", "--workers", 1, "--out", "b"]
    run("--save", "game.json")
    assert command(*batch).status == 0
    PO.write_text(POLISH, "utf-8")
    again = command("replay", "game.json", "--mod", "drill.yaml", "--lang", "pl")
    assert (again.status, "takes the place" in again.out) == (0, False)
    assert "marsz r1 gwardzistów" in again.out
    assert "Read 2 games" in command(*batch, "--lang", "pl", "--html", "report.html").err
    assert "Musztra" in Path("report.html").read_text("utf-8")


def test_a_zip_holds_the_translations():
    PO.write_text(POLISH, "utf-8")
    assert command("pack", "drill.yaml", "--out", "out/d.zip").status == 0
    assert run("--lang", "pl", game="out/d.zip").out.startswith("Musztra\n")
    assert "is a zip" in command("translate", "out/d.zip", "--lang", "pl").err


def test_a_folder_has_one_file_for_itself_and_its_scenarios():
    assert command("new", "game", "skirmish").status == 0
    scenario = next(Path("skirmish/scenarios").iterdir())
    title = run(game=scenario).out.splitlines()[0]
    assert "skirmish/locale/de.po" in command("translate", scenario, "--lang", "de").out
    edit("skirmish/locale/de.po", f'"{title}"\nmsgstr ""', f'"{title}"\nmsgstr "Gefecht"')
    assert run("--lang", "de", game=scenario).out.startswith("Gefecht\n")
    assert problems("skirmish/locale/de.po") == []


@pytest.mark.parametrize(("code", "told"), [("de_AT", "r1 Garde"), ("fr", "r1 garde")])
def test_a_german_name_keeps_its_capital(code, told):
    Path(f"drill.{code}.po").write_text('msgctxt "units"\nmsgid "Guards"\nmsgstr "Garde"\n')
    assert told in command("run", "drill.yaml", "--bots", "idle", "--lang", code).out
