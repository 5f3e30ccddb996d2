"""Whether a change came into play."""

from pathlib import Path

import pytest
from support import rules

SPELLS = rules(
    """
    action cast during fight:
        choose unit from my units
        choose spell from spells with cost
        require unit.strength >= spell.cost else "{spell} costs {spell.cost}"
        unit.has_struck = yes
        unit.strength += boon[spell.cost]
    rule one_spell:
        forbid cast when unit.has_struck
    """,
    """
    kinds:
      spells:
        singular: spell
        fields: {cost: whole number, colour: {type: whole number, default: 0}}
      units: {fields: {banner: {type: whole number, default: 0}}}
    spells: {spark: {cost: 1}}
    constants: {spare: 1}
    variables: {side: {gold: {type: number, default: 0}}}
    tables: {boon: {rows: {1: 1, 2: 2, 3: 3}}}
    """,
)
DIG = """
    action dig during fight:
        choose unit from my units
        require unit.strength >= toll else "digging takes {toll}"
        unit.has_struck = yes
    rule dig_once:
        forbid dig when unit.has_struck
"""


@pytest.fixture
def compare(lab, mod):
    def run(change, *more):
        given = (
            ("--set", change) if "\n" not in change and "=" in change else ("--mod", mod(change))
        )
        base = mod(SPELLS, "spells.yaml")
        return lab("compare", "--base-mod", base, *given, "--games", 8, *more)

    return run


@pytest.mark.parametrize(
    ("change", "path", "cause"),
    [
        (
            "spells: {sunbeam: {cost: 99}}",
            "spells.sunbeam",
            "never legal: sunbeam costs 99 (action",
        ),
        ("units: {cannon: {strength: 9}}", "units.cannon", "no piece of that type"),
        ("constants.spare=2", "constants.spare", "no rule reads it"),
        ("sides.red.gold=2", "sides.red.gold", "no rule reads it"),
        ("variables.side.gold.default=2", "variables.side.gold.default", "no rule reads it"),
        ("units.reds.banner=2", "units.reds.banner", "no rule reads it"),
        ("spells.spark.colour=2", "spells.spark.colour", "no rule reads it"),
        ("tables: {boon: {rows: {3: 9}}}", "tables.boon", "came to a changed cell"),
        (rules("rule late:\n    add 1 to blow when turn > 9"), "rules.late", "never fired"),
        (rules(DIG, "constants: {toll: 50}"), "actions.dig", "never legal: digging takes 50"),
    ],
)
def test_what_was_not_played_gets_no_verdict(compare, change, path, cause):
    summary = compare(change, "--json").json
    assert summary["verdict"] == "untested"
    assert path in summary["unused"]
    assert cause in summary["unused_because"][path].lower()
    lines = [line for line in compare(change).out.splitlines() if line]
    assert (lines[1], lines[-1][:11]) == ("Never came into play:", "No verdict:")


@pytest.mark.parametrize(
    "change",
    [
        "spells: {sunbeam: {cost: 2}}",
        "spells.spark.cost=99",
        "units.reds.strength=5",
        "constants.recoil=1",
        "tables: {boon: {rows: {1: 2}}}",
        "dice.D3.sides=4",
        "turns=2",
        "sides.red.hits=2",
        rules("replace value blow(unit) = 1"),
        rules("rule r:\n    forbid cast"),
        rules("rule r:\n    set may_end to no when not any(my units where it.has_struck)"),
        rules("rule r:\n    add 5 to prospects"),
    ],
)
def test_what_was_played_is_judged(compare, change):
    summary = compare(change, "--json").json
    assert summary["unused"] == []
    assert summary["played"]
    assert summary["verdict"] != "untested"


def test_the_part_that_was_not_played_is_named_beside_a_verdict(compare):
    summary = compare("units: {cannon: {}, blues: {strength: 5}}", "--json").json
    assert (summary["unused"], summary["played"]) == (["units.cannon"], {"units.blues.strength": 8})
    assert summary["verdict"] != "untested"


def test_an_action_may_be_legal_and_never_chosen(compare):
    summary = compare(rules(DIG, "constants: {toll: 1}"), "--bots", "idle", "--json").json
    assert summary["verdict"] == "untested"
    assert (
        summary["unused_because"]["actions.dig"] == "it was legal in 8 games, but no bot chose it"
    )


def test_records_are_counted(lab, mod, rows):
    mods = ("--mod", mod(SPELLS), "--mod", mod("spells: {sunbeam: {cost: 99}}", "sun.yaml"))
    summary = lab("simulate", *mods, "--games", 8, "--out", "out", "--json").json
    casts = [row["actions"].get("cast", 0) for row in rows("out")]
    assert summary["records"] == {
        "spells.spark": {"times": sum(casts), "games": sum(map(bool, casts))},
        "spells.sunbeam": {"times": 0, "games": 0},
    }
    assert summary["unit_types"]["reds"] == {"times": 16, "games": 8}
    assert "spells.sunbeam" in summary["unused"]


def test_a_sweep_recommends_no_value_at_which_its_figure_is_not_played(lab, mod):
    def sweep(values):
        given = ("--mod", mod(SPELLS), "--set", f"spells.spark.cost={values}")
        return lab("sweep", *given, "--games", 8, "--json").json

    never, once = sweep("50,60"), sweep("2,60")
    assert (never["unused"], never["fairest"]) == (["spells.spark"], None)
    assert (once["unused"], once["fairest"]) == ([], {"spells.spark.cost": "2"})
    assert once["verdict_text"].endswith("never came into play: 60.")


def test_no_favourite_is_named_where_nobody_attacks(lab, mod):
    truce = mod(rules('rule truce:\n    forbid strike else "there is a truce"'))
    given = ("--mod", truce, "--games", 30, "--set")
    summary = lab("simulate", *given, "units.reds.strength=5", "--json").json
    assert (summary["wins"]["red"], summary["verdict"]) == (30, "untested")
    assert "there is a truce (rule truce, mod.yaml:" in summary["no_attacks"]["actions.strike"]
    assert "favours" not in lab("simulate", *given, "units.reds.strength=5").out
    assert lab("sweep", *given, "units.reds.strength=5,6", "--json").json["fairest"] is None


def test_a_game_with_no_attacks_in_it_is_judged(lab):
    text = Path("brawl.yaml").read_text()
    Path("brawl.yaml").write_text(text.replace("      hurt(", "      # hurt("))
    summary = lab("simulate", "--set", "units.reds.strength=5", "--games", 30, "--json").json
    assert summary["verdict"] == "uneven"
