"""What is offered and said at each sort of place."""

import json
import re
from pathlib import Path

import pytest
from support import command

from melthoen.grammar.tokens import KEYWORDS
from melthoen.language_server.completion import complete
from melthoen.language_server.hover import hover
from melthoen.language_server.meanings import Meanings, definition
from melthoen.language_server.workspace import Workspace, is_ours

pytestmark = pytest.mark.usefixtures("sharing")

ROOT = Path(__file__).parents[2].resolve()
TRICKS = """kinds:
  tricks:
    singular: trick
    fields:
      size: {type: whole number, default: 1}
      effect: {type: code, takes: "(victim: Unit)"}
tricks:
"""


@pytest.fixture(scope="module")
def put(tmp_path_factory):
    """Makes a text the only open file of a mod, and gives the offset of its `§`."""
    folder, files = tmp_path_factory.mktemp("mod"), Workspace()
    (folder / "pack.yaml").write_text("pack: mine\n")
    (folder / "tests").mkdir()

    def put(name, text, *, checked=False):
        files.texts.clear()
        files.edit(path := str(folder / name), text.replace("§", ""))
        if checked:
            files.result(path)
        return files, path, text.index("§")

    return put


def offered(place):
    return [name.text for name in complete(*place)[1]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "wanted", "unwanted"),
    [
        ("§", "forbid", "let"),
        ("add 1 §", "to", "defence"),
        ("add 1 to §", "defence", "shoot"),
        ("add unit.§", "strength", "terrain"),
        ("forbid move, §", "shoot", "defence"),
        ("allow shoot despite §", "one_shot_a_turn", "shoot"),
        ("before §", "wound", "defence"),
        ("on §", "enter", "wound"),
        ("on start of §", "melee_1", "enter"),
        ("on §", "change of", "strength"),
        ("on change of §", "strength", "defence"),
        ("on change of side.§", "strength_lost", "strength"),
        ("on change of strength when §", "unit", "target"),
        ("set has_won to yes when turn > 1 §", "because", "defence"),
        ("add 1 to defence when §", "fight", "target"),
        ("add 1 to defence when unit is §", "pikemen", "wood"),
        ("add 1 to defence when unit.hex.terrain is w§ and yes", "wood", "pikemen"),
        ("add 1 to defence when any(my units where it.hex.§", "terrain", "strength"),
        ("add sum(x.§ for x in hexes) to defence", "terrain", "strength"),
        ("after shoot:\n        let foe = target\n        if foe has §", "weapon", "terrain"),
        ("after shoot:\n        target.§ = 3", "strength", "terrain"),
        ("after shoot:\n        §", "wound", "forbid"),
        ("after shoot when roll §", "K10", "defence"),
    ],
)
def test_completion_in_a_rule(put, line, wanted, unwanted):
    found = offered(put("a.rules", f"rule a:\n    {line}\n\nvalue b = 1\n"))
    assert wanted in found
    assert unwanted not in found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text", "wanted", "unwanted"),
    [
        ("a.yaml", "§", "units", "rows"),
        ("a.yaml", "units:\n  §", "pikemen", "wood"),
        ("a.yaml", "units:\n  pikemen:\n    mo§\n    strength: 3\n", "movement", "cost"),
        ("a.yaml", "units:\n  x: {class: §", "mounted", "wood"),
        ("a.yaml", "terrain:\n  wood:\n    cost: {§}", "foot", "wood"),
        ("a.yaml", "terrain:\n  wood:\n    burns: §", "yes", "On"),
        ("a.yaml", "requires: [§", "crossroads", "village"),
        ("a.yaml", "sides:\n  red:\n    units:\n      - {type: §", "archers", "wood"),
        ("a.yaml", "rules: |\n  rule a:\n    forbid §\nunits: {}\n", "shoot", "units"),
        ("a.yaml", TRICKS + "  a: {effect: victim.moves_left += trick.§}\n", "size", "hex"),
        ("a.yaml", TRICKS + "  a:\n    effect: |\n      wound(victim.§\n", "hex", "size"),
        ("tests/a.yaml", "- name: x\n  §", "fired", "pack"),
    ],
)
def test_completion_in_yaml(put, name, text, wanted, unwanted):
    found = offered(put(name, text, checked=text.startswith(TRICKS)))
    assert wanted in found
    assert unwanted not in found


@pytest.mark.parametrize("text", ['rule a:\n    "unit.§', "# unit.§", "rule §"])
def test_nothing_is_offered_in_prose_or_for_a_new_name(put, text):
    assert offered(put("a.rules", text)) == []


def word_at(place):
    files, path, at = place
    return Meanings(files, path).at(at)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text", "file", "declared"),
    [
        ("a.rules", "rule a:\n    on §enter: stop", "core/engine_pack/pieces.rules", "event enter"),
        ("a.rules", "rule a:\n    add §archers (", "rules/melthoen/units.yaml", "archers:"),
        ("a.rules", "replace value §aim(unit) = 1", "rules/melthoen/shooting.rules", "value aim"),
        ("a.yaml", "units:\n  pikemen: {§movement: 9}", "rules/melthoen/units.yaml", "movement:"),
    ],
)
def test_definitions_in_other_packs(put, name, text, file, declared):
    place = put(name, text)
    path, span = definition(word_at(place), place[1], text[: place[2]].count("\n") + 1)
    assert Path(path) == ROOT / file
    assert declared in Path(path).read_text("utf-8").split("\n")[span.line - 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("§", "law"),
        ("remove law §", "enemies_keep_apart"),
        ("law a(unit) = unit.§", "strength"),
        ("law a(unit):\n    §", "require"),
    ],
)
def test_completion_of_laws(put, text, wanted):
    assert wanted in offered(put("a.rules", text))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("replace law §units_have_strength(unit) = unit.strength > 1", "unit.strength > 1"),
        ("law §short = turn < 99", "It demands"),
        ("rule a:\n    on change of §strength: stop", "a_unit_at_nothing_is_destroyed"),
    ],
)
def test_hover_on_a_law_and_on_a_watched_variable(put, text, said):
    assert said in hover(word_at(put("a.rules", text, checked=True)))


def test_hover_on_a_figure_says_who_set_it(put):
    said = hover(word_at(put("a.yaml", "units:\n  pikemen: {§movement: 9}")))
    assert re.search(r"`9` in mine\n- `\d` in melthoen", said)
    assert "Used by" in said


def test_meanings_outlast_a_half_typed_line_in_a_pack_with_other_faults(put):
    text = "rule a:\n    add unit.§strength to defence\n    add typo to defence\n"
    put("a.rules", text, checked=True)
    assert word_at(put("a.rules", text + "    add (")).name.kind == "unit variable"


def test_a_description_stays_text(put):
    text = 'rule §a:\n    "![x](y) <b>"\n    add 1 to defence'
    assert r"!\[x\](y) \<b\>" in hover(word_at(put("a.rules", text)))


@pytest.mark.parametrize("file", ["core/engine_pack/turns.rules", "rules/melthoen/melee.rules"])
def test_an_installed_file_opens_without_problems(file):
    files, path = Workspace(), str(ROOT / file)
    files.edit(path, Path(path).read_text("utf-8"))
    assert files.problems() == {}
    assert "local" in {word.name.kind for word in Meanings(files, path).words()}


@pytest.mark.parametrize(
    ("text", "ours"),
    [
        ("units: {}\nunist: {}", True),
        ("constants: {a: 1}", True),
        ("rules: |\n  rule", True),
        ("name: x\non: push\njobs: {}", False),
        ("rules:\n  line-length: disable", False),
        ("variables: {}\nstages: []", False),
    ],
)
def test_which_lone_yaml_is_a_mod(tmp_path, text, ours):
    assert is_ours(str(tmp_path / "a.yaml"), text) == ours


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr("melthoen.cli.commands.lsp.find_spec", lambda name: None)
    result = command("lsp")
    assert result.status != 0
    assert 'pip install ".[editor]"' in result.err


def test_the_extension_knows_every_word_of_the_language():
    grammar = json.loads((ROOT / "editors/vscode/syntaxes/rules.json").read_text("utf-8"))
    patterns = [*grammar["patterns"], *grammar["repository"]["code"]["patterns"]]
    known = set(re.findall("[a-z]+", " ".join(one.get("match", "") for one in patterns)))
    assert KEYWORDS - known == {"phase", "turn"}  # these are names as well
