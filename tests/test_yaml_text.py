import doctest
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from melthoen import yaml_text
from melthoen.core.packs.yaml_nodes import parse
from melthoen.grammar.positions import Source
from melthoen.yaml_text import inline, scalar, to_yaml

AWKWARD = ["no", "1e3", "08", "3:1", "Łąka", "null", "~", "", "<<", "#f00", "- a", "a, b", "a: b"]
TEXT = st.text(" \n\t\r#:-?,'\"\\|>[{&*!aŁ0\x85\u2028\ufeff\0😀", max_size=8) | st.text(max_size=8)
TEXT = TEXT.filter(lambda text: unicodedata.is_normalized("NFC", text))


def read(text):
    document = parse(Source("written.yaml", text))
    assert document.problems == ()
    return document.root


def test_the_example_in_the_docstring():
    assert doctest.testmod(yaml_text) == (0, 1)


@pytest.mark.parametrize("text", AWKWARD)
def test_text_comes_back_as_text(text):
    root = read(to_yaml({"block": {text: [text]}}, {"flow": inline({text: [text]})}))
    assert root.written() == {"block": {text: [text]}, "flow": {text: [text]}}
    assert not root.part("flow").part(text).items[0].is_null


def test_words_are_left_as_a_modder_would_type_them():
    ids = {"ids": inline(["no", "1e3", "08", "Łąka", True, None])}
    assert to_yaml(ids, {}, {"long": "so " * 50 + "on"}).split("\n") == [
        "ids: [no, 1e3, 08, Łąka, yes, null]",
        "",
        "long: " + "so " * 50 + "on",
        "",
    ]


def test_code_stays_a_block_despite_tabs_and_trailing_spaces():
    assert to_yaml({"rules": scalar("a \n  b\t# c\n", "|")}) == "rules: |\n  a \n    b\t# c\n"


@settings(max_examples=200, derandomize=True)
@given(TEXT, st.sampled_from([None, '"', "|"]), TEXT)
def test_any_text_in_any_style_and_no_comment_leaks(text, style, comment):
    written = to_yaml(
        {"list": [scalar(text, style, comment)], "flow": inline([scalar(text, style, comment)])},
        {"keys": {text: scalar(text, style)}},
    )
    assert read(written).written() == {"list": [text], "flow": [text], "keys": {text: text}}
