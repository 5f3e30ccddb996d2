import pytest

from melthoen.grammar import cache
from melthoen.grammar.parser import parse_rules
from melthoen.grammar.positions import Excerpt, Source
from melthoen.grammar.tree import SyntaxFault

RULE = 'rule a:\n    "It helps."\n    add 2 - 1 to defence when unit is pikemen  # why\n'


def parsed(text):
    return parse_rules(Excerpt(Source("a.rules", text), text))


def shape(text):
    return [
        [(node.kind, node.text) for node in tree.walk() if not node.parts] for tree in parsed(text)
    ]


@pytest.mark.parametrize(
    "text",
    [
        RULE.rstrip(),
        RULE.replace("    ", "\t"),
        RULE.replace('"It helps."', "“It helps.”"),
        RULE.replace('"It helps."', "„It helps.”"),
        RULE.replace("-", "–"),
        RULE.replace(" when", "\n        when"),
        "\n\n# A heading\n" + RULE.replace("\n", "  \n\n"),
    ],
)
def test_rules_read_the_same_however_an_editor_saved_them(text):
    assert shape(text) == shape(RULE)


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("rule a\n    add 1 to x", 1, 7, '":"'),
        ("rule a:\n    ad 1 to x", 2, 5, 'did you mean "add"?'),
        ("rule a:\n    add 1 to x if y", 2, 16, '"when"'),
        ("rule a:\n    add 1 to x when y == 2", 2, 23, 'write "is"'),
        ('rule a:\n    "open\n    add 1 to x', 2, 5, "no closing quote"),
        ("rule a:\n    add (1 to x", 2, 9, "never closed"),
        ("rule a:\n    add 1 to x\n  add 1 to y", 3, 3, "lines up with no line"),
        ("procedure a:\n    if x:\n        stop\n    elif y:\n        stop", 4, 10, '"else if"'),
        ("procedure a:\n    while x > 0: stop", 2, 11, "numbers(1, 20)"),
        ("procedure a:\n    for each x in y: stop", 2, 14, '"for unit in my units:"'),
        ("action a during b:\n    choose n from 1 to 3", 2, 21, "numbers(1, 3)"),
        ("rule a:\n    on start of turn 3: stop", 2, 22, "when turn is 3"),
        ("rule a:\n    add 1 to x for each y in z", 2, 16, "count("),
        ("value a = my scouts", 1, 14, "my pieces where"),
        ("value a = b(enemy side)", 1, 19, '"enemy sides"'),
        ("value a = b has not moved", 1, 21, '"has no"'),
        ("procedure a:\n    remove other", 2, 12, "eliminate(unit)"),
        ("action go home during x:\n    stop", 1, 11, "one word"),
        ("rule a:\n    after move, fight: stop", 2, 15, "a line for each"),
        ("rule a:\n    on change of a or b: stop", 2, 20, "a line for each"),
        ("rule a:\n    after any action: stop", 2, 15, 'only "forbid"'),
        ("rule a:\n    add 1 to x, y", 2, 15, "one value"),
        ("rule a:\n    forbid x and y", 2, 14, "commas"),
        ("add 1 to x", 1, 1, "belongs in a rule"),
        ("value a = " + "-" * 200 + "1", 1, 111, "nested more than"),
        ("value a = " + "9" * 30, 1, 11, "at most 15 digits"),
    ],
)
def test_a_mistake_is_located_and_put_in_a_modders_words(text, line, column, words):
    (fault,) = parsed(text)
    assert isinstance(fault, SyntaxFault)
    assert words in f"{fault.message} {fault.hint}"
    assert fault.span.line == line
    assert abs(fault.span.column - column) <= 2 * ("nested" in words)


def test_one_bad_declaration_hides_no_other():
    found = parsed(f"rule b:\n    nonsense here\n{RULE}value c = = 2\n")
    assert [isinstance(item, SyntaxFault) for item in found] == [True, False, True]


def test_the_cache_gives_what_the_parser_does_even_when_damaged(tmp_path, monkeypatch):
    def described(trees):
        return [(node.kind, node.span, node.text) for tree in trees for node in tree.walk()]

    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    excerpt = Excerpt(Source("a.rules", RULE), RULE)
    read = cache.parse_installed.__wrapped__
    assert described(read(excerpt)) == described(parsed(RULE))
    (stored,) = tmp_path.iterdir()
    assert read(excerpt)[0] is not parsed(RULE)[0]
    assert described(read(excerpt)) == described(parsed(RULE))
    for damage in (stored.read_text()[:50], "[1]", "null"):
        stored.write_text(damage)
        assert described(read(excerpt)) == described(parsed(RULE))
