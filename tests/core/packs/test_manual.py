"""Every example on the pages about the formats loads without a problem."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[3] / "docs"


def examples(page):
    return re.findall(r"```yaml\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "text", examples("packs.md") + examples("scenarios.md"), ids=lambda text: text[:20]
)
def test_an_example(attempt, text):
    if text.startswith("scenario:"):
        assert attempt(scenario=text).problems == ()
    else:
        assert attempt(text, scenario=examples("scenarios.md")[0]).problems == ()
