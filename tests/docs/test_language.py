"""The language reference has an example of every form, and the examples in its tables are right.

A table's heading says what its examples are. An `example formula` is worked out at the start of
`duel.yaml`, and must give the row's `result` if it has one. Each `example line` (of a rule),
`example statement` and `example choice` is put in a declaration, and all are compiled as one mod.
"""

import re
from importlib.resources import files
from pathlib import Path

import pytest
import yaml
from built_in_tables import as_written, with_tables, write_duel
from lark import Lark
from support import rules

import melthoen
from melthoen.grammar.parser import parse, parse_rules
from melthoen.grammar.positions import Excerpt, Source

DOCS = Path(__file__).parents[2] / "docs"
LANGUAGE = (DOCS / "language.md").read_text("utf-8")
BUILT_INS = (DOCS / "built-ins.md").read_text("utf-8")
SURROUNDINGS = {
    "example line": "rule example_{}:\n    {}\n",
    "example statement": "procedure example_{}(unit, target: Unit, hex):\n    {}\n",
    "example choice": "action example_{} during movement:\n    choose unit from my units\n    {}\n",
}


def blocks_in(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def rows_in(page):
    """Each row of each table, as the code in its cells by their headings."""
    for table in re.findall(r"(?:^\|.*\n)+", page, re.MULTILINE):
        headings, _, *rows = (line.split("|")[1:-1] for line in table.splitlines())
        for cells in rows:
            pairs = zip(headings, cells, strict=True)
            yield {heading.strip(): re.findall("`(.*?)`", cell) for heading, cell in pairs}


ROWS = [*rows_in(LANGUAGE), *rows_in(BUILT_INS)]
FORMULAS = [(text, row.get("result")) for row in ROWS for text in row.get("example formula", [])]


def declarations():
    found = [
        (template, example)
        for heading, template in SURROUNDINGS.items()
        for row in ROWS
        for example in row.get(heading, [])
    ]
    return "".join(template.format(at, example) for at, (template, example) in enumerate(found))


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    return write_duel(tmp_path_factory.mktemp("reference"))


@pytest.fixture(scope="module")
def start(duel):
    return melthoen.load(duel).start()


@pytest.mark.parametrize(("formula", "result"), FORMULAS, ids=[text for text, _ in FORMULAS])
def test_a_formula_gives_its_result(start, formula, result):
    found = as_written(start.evaluate(formula))
    assert result in (None, [found])


def test_the_tables_of_functions_are_what_their_entries_say(start):
    assert with_tables(BUILT_INS, start) == BUILT_INS, "run: make docs"


def test_the_lines_statements_and_choices_compile(duel):
    mod = duel.with_name("examples.yaml")
    mod.write_text(rules(declarations()), "utf-8")
    assert melthoen.load(duel, mods=[mod]).sides


def test_every_built_in_has_an_example_that_uses_it():
    rows = [row for row in rows_in(BUILT_INS) if "piece" not in row]
    for row in rows:
        (declared, *_), *_ = row.values()
        name = re.search(r"(\w+)(\(|$)", declared)[1]
        examples = [text for heading in row if "example" in heading for text in row[heading]]
        assert any(name.lower() in text for text in examples), declared


def example_trees():
    def excerpt(text):
        return Excerpt(Source("example", text), text)

    packs = [yaml.safe_load(text) for text in blocks_in(LANGUAGE, "yaml")]
    for text in (declarations(), *blocks_in(LANGUAGE, "rules"), *(p["rules"] for p in packs)):
        yield from parse_rules(excerpt(text))
    for text, _ in FORMULAS:
        yield parse(excerpt(text), "lone_formula")


def test_every_form_and_word_of_the_grammar_is_in_an_example():
    text = files("melthoen.grammar").joinpath("rules.lark").read_text("utf-8")
    grammar = Lark(text, start=["declaration", "lone_formula"], lexer="basic")
    # In the grammar, a name that starts with ? or _ makes no node of its own.
    forms = {
        rule.alias or rule.origin.name
        for rule in grammar.rules
        if rule.alias or not rule.options.expand1
    }
    forms = {form for form in forms if not form.startswith("_")}
    words = {each.pattern.value for each in grammar.terminals if each.pattern.type == "str"}
    trees = list(example_trees())
    code = re.sub(r'".*?"|#.*', "", "\n".join(tree.text for tree in trees))
    assert forms - {node.kind for tree in trees for node in tree.walk()} == set()
    assert words - set(re.findall(r"\w+|[+-]=|\S", code)) == set()
