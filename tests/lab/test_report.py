import pytest
from browsing import browser, page  # noqa: F401
from support import rules

HOSTILE = "</script><img src=x onerror=alert(1)>"
STUDIES = {
    "simulate": ["--mod", "mod.yaml"],
    "compare": ["--base-mod", "mod.yaml", "--set", "units.blues.strength=5"],
    "sweep": ["--mod", "mod.yaml", "--set", f'units.blues.name=Blues,"{HOSTILE}"'],
}


@pytest.mark.parametrize("study", STUDIES)
def test_a_report_shows_the_figures_and_every_name_as_text(lab, mod, here, page, study):  # noqa: F811
    scenario = here / "brawl.yaml"
    scenario.write_text(scenario.read_text().replace("A brawl", f'"{HOSTILE}"'))
    names = f"""
        units: {{reds: {{name: "{HOSTILE}"}}}}
        sides: {{red: {{name: "{HOSTILE}"}}}}
        terrain: {{floor: {{name: "{HOSTILE}"}}}}
    """
    mod(rules(f'rule never_ever:\n    "{HOSTILE}"\n    add 1 to blow when turn > 9', names))
    summary = lab(study, *STUDIES[study], "--games", 30, "--html", "page.html", "--json").json
    page.goto((here / "page.html").as_uri())

    assert page.locator("img, script").count() == 0
    assert page.locator("h1").inner_text() == HOSTILE
    assert page.locator(".units").first.inner_text().count(HOSTILE) == 2
    assert page.locator(".verdict").inner_text() == summary["advice"]
    assert page.locator(".evidence").inner_text() == summary["verdict_text"]
    assert HOSTILE in page.locator(".endings").inner_text()
    if study == "simulate":
        assert "rules.never_ever: it never fired" in page.locator(".unused").inner_text()
    never = page.locator(".never").inner_text()
    assert all(word in never for word in ("yield", "giants_hit_hard", HOSTILE, "mod.yaml:"))
    assert "once_a_turn" not in never

    batch = summary["points"][0]["batch"] if study == "sweep" else summary.get("mod", summary)
    assert page.locator(".interval").count() == {"simulate": 3, "compare": 9, "sweep": 6}[study]
    assert f"{batch['win_rates']['red']['value']:.1%}" in page.locator("main").inner_text()
    shown = page.locator(".map").last.locator(".fallen text").all_text_contents()
    assert shown == [str(count) for count in batch["fallen"].values()] != []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.parametrize(
    ("text", "more", "words"),
    [
        ("turns: 1", ["--bots", "idle", "--games", 1], "No piece was eliminated"),
        (
            rules("rule r:\n    on start of game:\n        let x = 1 / (turn - turn)"),
            ["--games", 2],
            "Games that failed",
        ),
    ],
)
def test_a_report_with_little_to_show(lab, mod, here, study, text, more, words):
    mod(text)
    lab(study, *STUDIES[study], *more, "--html", "page.html")
    assert words in (here / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("study", STUDIES)
@pytest.mark.parametrize("name", ["mod.yaml", "launcher.py", "out/games.jsonl", "out/summary.json"])
def test_a_report_replaces_nothing_else(lab, mod, here, study, name):
    mod("turns: 1")
    before = {path: path.read_bytes() for path in here.iterdir()}
    result = lab(study, *STUDIES[study], "--games", 1, "--out", "out", "--html", name)
    assert ("is in use" if name == "mod.yaml" else "end the page's name with .html") in result.err
    assert {path: path.read_bytes() for path in here.iterdir()} == before


def test_a_report_replaces_a_page_of_any_name(lab, here):
    for games in (1, 2):
        assert lab("simulate", "--games", games, "--html", "report").status == 0
    assert "2 games" in (here / "report").read_text("utf-8")
