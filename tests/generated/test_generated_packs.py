"""Random packs are held to all that the engine promises of any pack."""

import random
import re
from collections import Counter
from functools import partial

import pytest
import yaml
from generated.packs import packs, packs_from
from generated.properties import examine
from hypothesis import HealthCheck, Phase, given, note, settings
from hypothesis import strategies as st

from melthoen.core.language import first_call
from melthoen.core.language.built_ins import FUNCTIONS
from melthoen.grammar import parser
from melthoen.grammar.positions import Excerpt, Source

pytestmark = pytest.mark.slow

SAMPLE = range(22)
"""The seeds of the packs that are always played. Hypothesis adds its own."""
ORDERS = 8


def test_the_properties_hold_in_the_seeded_sample(monkeypatch):
    tally = Counter()
    monkeypatch.setattr(first_call, "UNFIT", (SyntaxError,))
    for seed in SAMPLE:
        monkeypatch.setattr(first_call, "MUCH_USED", 3_000 if seed % 3 else 2)
        print(f"to see these packs, run in tests/: python -m generated.explore 0 {seed}")
        examine(packs_from(random.Random(seed)), seed, tally, ORDERS)
    assert tally["packs that pass check"] >= 0.9 * len(SAMPLE)
    assert tally["orders"] >= 0.6 * ORDERS * len(SAMPLE)
    assert tally["odds"] >= len(SAMPLE)
    assert tally["located errors"]


# Shrinking a pack of some thousands of draws takes hypothesis more than five minutes.
@settings(max_examples=8, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(packs, st.integers(0, 1000))
def test_the_properties_hold_for_any_pack(texts, seed):
    note("---\n".join(texts))
    examine(texts, seed, Counter(), ORDERS)


def never_written(wanted, found_in):
    """Those that are in none of the first hundred games and their mods."""
    for seed in range(100):
        for text in packs_from(random.Random(seed)):
            wanted = wanted - found_in(text)
        if not wanted:
            break
    return sorted(wanted)


def parts_of(productions):
    """Each word or part that each production can have, the optional ones too."""
    return {
        f"{symbol.name} in {production.alias or production.origin.name}"
        for production in productions
        for symbol in production.expansion
    }


def parse_all_of(text):
    def excerpt(code):
        return Excerpt(Source("generated", code), code, 1, 0)

    pack = yaml.load(text, yaml.BaseLoader)
    parser.parse_rules.__wrapped__(excerpt(pack["rules"]))
    for card in filter(lambda card: "effect" in card, pack.get("cards", {}).values()):
        parser.parse(excerpt(card["effect"]), "statements")
        parser.parse(excerpt(card["worth"]), "lone_formula")
    for field in pack["kinds"]["cards"]["fields"].values() if "kinds" in pack else ():
        if "takes" in field:
            parser.parse(excerpt(field["takes"]), "signature")


def test_the_generator_writes_every_production_of_the_grammar(monkeypatch):
    lark, met = parser._lark(), set()
    builders = lark.parser.parser.parser.callbacks

    def noting(production, build, parts):
        met.add(production)
        return build(parts)

    def parts_in(text):
        parse_all_of(text)
        return parts_of(met)

    for production in lark.rules:
        monkeypatch.setitem(builders, production, partial(noting, production, builders[production]))
    wanted = parts_of(lark.rules)
    assert {
        "LAW in law",
        "_CHANGE_OF in on_change",
        "duration in assign",
        "because in set",
    } < wanted
    assert never_written(wanted, parts_in) == []


def test_the_generator_calls_every_built_in_function():
    wanted = {name for name in FUNCTIONS if not name.startswith("_")}
    assert never_written(wanted, lambda text: set(re.findall(r"(\w+)\(", text))) == []
