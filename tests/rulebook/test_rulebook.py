import re
from html.parser import HTMLParser

import pytest
from support import DUEL, command, game_of, rules

from melthoen import load
from melthoen.prose.marks import targets
from melthoen.rulebook.chapters import book_of
from melthoen.rulebook.markdown import markdown_of
from melthoen.rulebook.page import page_of

ODD = "<b>bold</b> | [a](b) *x*"
MOD = rules(
    f'rule woods:\n    "{ODD}"\n    add 2 to defence\nremove rule pikes_meet_charge',
    f"""\
    title: "{ODD}"
    units:
      pikemen: {{strength: 10}}
      guards: {{extends: pikemen, name: "{ODD}", description: "{ODD}"}}
    """,
)


@pytest.fixture(scope="module")
def book():
    return book_of(game_of(DUEL, MOD))


def row(text, start):
    return next(line for line in text.splitlines() if line.startswith(f"| {start}"))


def test_figures_carry_their_marks_and_a_mods_changes(book):
    text = markdown_of(book)
    assert "| 4 *(inferred" in row(text, "Archers")
    assert row(text, "Archers").endswith("| *printed 1.6* |")
    assert "| **10** (mod1, was 9) *(designed)* |" in row(text, "Pikemen |")
    assert "Rule, *unmarked*, **added by mod1**." in text
    assert "Charged pikemen" in row(text, "Pikes meet charge")


def test_a_users_text_stays_text(book):
    prose = re.sub(r"```.*?```", "", markdown_of(book), flags=re.S)
    assert ODD not in prose
    assert r"\<b\>bold\</b\> \| \[a\](b) \*x\*" in prose
    assert "<b>" not in page_of(book)


def test_every_link_of_the_page_leads_somewhere(book):
    ids, links = [], []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            found = dict(attributes)
            ids.extend(filter(None, [found.get("id")]))
            links.extend([found["href"][1:]] if tag == "a" else [])

    Reader().feed(page_of(book))
    assert len(ids) == len(set(ids))
    assert "rule-woods" in links
    assert set(links) <= set(ids)


@pytest.mark.parametrize("target", ["melthoen", "crossroads", "fantasy"])
def test_nothing_is_left_out(target):
    game = load(target)
    text = markdown_of(book_of(game)).replace("\\", "")
    for found in game.rules:
        assert f"{found.kind} {found.name}" in text
    for section, records in game.content.records.items():
        for record in records.values() if section not in ("borders", "statuses", "sides") else ():
            assert record.name in text


def test_the_name_of_the_file_gives_the_form(tmp_path):
    assert command("docs", "crossroads", "--out", tmp_path / "a.html").status == 0
    assert (tmp_path / "a.html").read_text().startswith("<!DOCTYPE html>")
    assert command("docs", "crossroads").out.startswith("# Crossroads\n")
    assert command("docs", "--out", tmp_path / "pack.yaml", "--format", "html").status == 1


def chapter(text, title):
    return re.search(rf"^### \d+\. {title}\n.*?(?=^##+ \d)", text, re.M | re.S)[0]


def test_it_opens_with_what_the_mod_changes(book):
    assert book.chapters[0].title == "What has changed"
    text = chapter(markdown_of(book), "What has changed")
    assert "| Pikemen: strength | 9 | **10** |" in text
    assert re.search(r"\*Defence\* \(§\d+\): add 2\.", text)


def test_an_order_has_its_steps_table_and_modifiers_in_one_chapter(book):
    text = chapter(markdown_of(book), "Attack")
    wanted = [
        "Choose the attackers",
        "a roll of *K10* + *modifier*, kept between 1 and 10",
        "| 9-10 | 1/1 | 1/2 |",
        "Add 1 if the unit is Pikemen.",
        "| Wood | 2 |",
    ]
    places = [text.index(words) for words in wanted]
    assert places == sorted(places)
    assert "triple" not in text


def test_all_that_a_step_refers_to_is_in_the_book(book):
    page = page_of(book)
    steps = (s for c in book.chapters for b in c.blocks for s in getattr(b, "steps", ()))
    named = {target for step in steps for text in step.sentences() for target in targets(text)}
    for kind, name in (target.split("-", 1) for target in named):
        found = book.game.rules.declarations.get(kind, {}).get(name)
        assert not found or found.pack.id == "engine" or f'id="how-{kind}-{name}"' in page
    assert "procedure-wound" in named
