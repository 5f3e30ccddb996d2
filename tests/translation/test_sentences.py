"""Gaps, cases and plural forms, and the program's own sentences."""

import pytest

from melthoen.core.api import listed, tr, trn
from melthoen.core.api.translation import language_code, speaking
from melthoen.core.translation.gaps import Name, fill

PIKES = Name.read("Pikinierzy | gen: pikinierów | Plural")
HORSE = Name.read("Jazda|GEN:jazdy|f")


def polish(count):
    return 0 if count == 1 else 1 if count % 10 in (2, 3, 4) and not 11 < count % 100 < 15 else 2


@pytest.mark.parametrize(
    ("sentence", "value", "told"),
    [
        ("{x}", PIKES, "Pikinierzy"),
        ("do { x : Gen }", PIKES, "do pikinierów"),
        ("{x:dat}", PIKES, "Pikinierzy"),
        ("{x:gen}", "r1", "r1"),
        ("{x:plural=uciekli|f=uciekła|uciekł}", PIKES, "uciekli"),
        ("{x:plural=uciekli|f=uciekła|uciekł}", HORSE, "uciekła"),
        ("{x:plural=uciekli|f=uciekła|uciekł}", "Hugo", "uciekł"),
        ("{x:punkt|punkty|punktów}", "1", "punkt"),
        ("{x:punkt|punkty|punktów}", "1,022", "punkty"),
        ("{x:punkt|punkty|punktów}", "-12", "punktów"),
        ("{{x}} {x}", "{x}", "{x} {x}"),
    ],
)
def test_a_gap_takes_a_case_or_chooses_words(sentence, value, told):
    assert fill(sentence, {"x": value}, polish) == told


def test_a_list_stands_in_the_case_that_is_asked_for():
    with speaking("pl"):
        both = listed([PIKES, HORSE])
    assert fill("{x:gen}, {x:several=oni|on}", {"x": both}, polish) == "pikinierów i jazdy, oni"


def test_english_needs_no_catalogue():
    assert [trn("{n} hex", "{n} hexes", n) for n in (1, 2)] == ["1 hex", "2 hexes"]
    assert listed(map(str, range(12)), either=True) == "0, 1, 2, 3, 4, 5, 6, 7 or 4 more"


def test_a_sentence_with_no_translation_stays_english():
    with speaking("pl_PL"):
        assert tr("{others} or {last}", others="a", last=2) == "a lub 2"
        assert tr("No such {thing}", thing="line") == "No such line"


def test_a_code_may_be_typed_in_any_usual_way():
    typed = ["PL", "pt-br", "pl_PL.UTF-8", "zh-hans", "polish", "../pl", ""]
    assert list(map(language_code, typed)) == ["pl", "pt_BR", "pl_PL", "zh_Hans", None, None, None]
