import re
from pathlib import Path

import pytest

from melthoen.core.packs.installed import installed
from melthoen.core.packs.loading import load_content
from melthoen.core.packs.pack_reader import read_packs
from melthoen.core.packs.plugins import entry_points
from melthoen.pictures import hexsides, links
from melthoen.pictures.checks import look_problems
from melthoen.pictures.colours import NAMES
from melthoen.pictures.looks import BANDS
from melthoen.pictures.plugin import melthoen_check
from melthoen.pictures.scenery import SCENERY
from melthoen.pictures.symbols import SYMBOLS
from melthoen.pictures.textures import TEXTURES


@pytest.mark.parametrize(
    ("mod", "hint"),
    [
        ("terrain: {wood: {look: {pattern: tres}}}", '"trees"'),
        ("terrain: {wood: {look: {over: claer}}}", '"clear"'),
        ("terrain: {wood: {look: {colour: gren}}}", '"green"'),
        ("terrain: {wood: {look: {ink: 'url(#x)'}}}", "#6b8e4e"),
        ("units: {archers: {look: {shape: canon}}}", '"cannon"'),
        ("units: {archers: {look: {art: archer.png}}}", "SVG path"),
        ("hexsides: {ford: {look: {shape: bow}}}", "bridge"),
        ("sides: {red: {look: {pattern: stripe}}}", '"stripes"'),
        ("variables: {unit: {has_shot: {look: {show: map}}}}", "corner"),
    ],
)
def test_a_look_that_cannot_be_drawn_is_a_warning(duel, mod, hint):
    (problem,) = melthoen_check(duel(mod))
    assert problem.severity == "warning"
    assert hint in problem.hint
    assert problem.span.source.name.endswith("mod.yaml")


@pytest.mark.parametrize("pack", installed().packs)
def test_installed_looks_can_be_drawn(pack):
    if entry := entry_points().get(pack):
        pytest.importorskip(entry.module)
    assert list(look_problems(load_content(read_packs(pack)))) == []


def test_the_manual_lists_every_choice():
    manual = (Path(__file__).parents[2] / "docs/looks.md").read_text("utf-8")
    for choices in (TEXTURES, hexsides.SHAPES, links.SHAPES, BANDS, SYMBOLS, SCENERY):
        assert f"| {', '.join(choices)} |" in manual
    assert NAMES.keys() - set(re.findall(r"\w+", manual)) == {"gray"}
