"""The reference pages leave nothing out."""

from pathlib import Path

import melthoen
from melthoen.cli import COMMANDS
from melthoen.core.language import members, names
from melthoen.core.language.built_ins import FUNCTIONS


def missing(words, *pages):
    folder = Path(__file__).parents[2] / "docs"
    text = "".join((folder / page).read_text(encoding="utf-8") for page in pages)
    return [word for word in words if word not in text]


def test_every_built_in_is_described():
    words = [f"`{f.usage}` | {f.description}" for name, f in FUNCTIONS.items() if name[0] != "_"]
    words += [f"`{name}`" for name in names.BUILT_IN]
    words += [f"`{owner}.{name}`" for owner, found in members.BUILT_IN.items() for name in found]
    words += [found.name for found in melthoen.load("melthoen").rules if found.pack.id == "engine"]
    assert missing(words, "built-ins.md", "bots.md") == []


def test_every_command_and_public_name_is_described():
    assert missing([f"| `{name}` |" for name in COMMANDS], "commands.md") == []
    assert missing([*melthoen.__all__], "api.md") == []
