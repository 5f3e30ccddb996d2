"""Write the tables of functions in docs/built-ins.md from their entries. `make docs` runs this."""

import re
import tempfile
from pathlib import Path

import melthoen
from melthoen.core.language.built_ins import FUNCTIONS

DOCS = Path(__file__).parents[1] / "docs"
PAGE = DOCS / "built-ins.md"
HEAD = "| function | gives | example formula | result |\n|---|---|---|---|\n"


def write_duel(folder):
    """The scenario that the manual's examples are about."""
    scenarios, path = (DOCS / "scenarios.md").read_text("utf-8"), Path(folder, "duel.yaml")
    path.write_text(re.search(r"```yaml\n(.*?)```", scenarios, re.DOTALL)[1], "utf-8")
    return path


def as_written(value):
    if isinstance(value, list):
        return ", ".join(map(as_written, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


def with_tables(page, state):
    """The page with the first table under each topic's heading written afresh."""
    tables = {}
    for function in FUNCTIONS.values():
        if function.example:
            example = function.example.replace("TABLE", "melee_table")
            result = as_written(state.evaluate(example))
            row = f"| `{function.usage}` | {function.description} | `{example}` |"
            tables[function.topic] = tables.get(function.topic, HEAD) + f"{row} `{result}` |\n"
    for topic, table in tables.items():
        old = re.search(rf"^### {topic}\n[^|]*((?:\|.*\n)+)", page, re.MULTILINE)
        assert old, f'{PAGE.name} needs the heading "### {topic}", with a table under it'
        page = page[: old.start(1)] + table + page[old.end(1) :]
    return page


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        start = melthoen.load(write_duel(folder)).start()
        PAGE.write_text(with_tables(PAGE.read_text("utf-8"), start), "utf-8")
