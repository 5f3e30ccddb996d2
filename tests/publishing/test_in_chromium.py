"""A published site, from a plain file server and under a subfolder."""

import json
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from browsing import LAPTOP, browser, missing, page  # noqa: F401
from serving import FIELD, HOSTILE, PIKES, Player, hostile, write
from support import command

from melthoen.publishing import runtime

PATIENCE = 300_000
WATCH_THE_START = """
window.shown = [];
setInterval(() => {
  const stage = document.querySelector("#loading:not([hidden]) p:not([hidden])")?.dataset.stage;
  if (stage) shown.push([stage, document.getElementById("loaded").value]);
}, 20);
"""


@pytest.fixture
def pyodide():
    folder = Path(__file__).parents[2] / "node_modules/pyodide"
    if not folder.is_dir():
        missing("there is no node_modules/pyodide, which `npm ci` installs")
    return folder


class Plain(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class OpenToOtherSites(Plain):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


@contextmanager
def file_server(folder, handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@pytest.fixture
def host():
    with ExitStack() as stack:
        yield lambda folder, handler=Plain: stack.enter_context(file_server(folder, handler))


@pytest.fixture
def visit(page, host):  # noqa: F811
    page.set_default_timeout(PATIENCE)
    return lambda: Player(page, f"{host('www')}games/mine/")


def play_until_turn(player, turn):
    """The person only ends phases, and hurries the bot."""
    while True:
        player.page.keyboard.press(" ")
        player.page.wait_for_selector("body:not(.busy) #finish:enabled")
        if player.page.locator(f'#turns .now[data-turn="{turn}"]').count():
            return
        player.press("e")


def test_stream_with_a_mod_is_played_against_the_bot(visit, publish, pyodide, page, tmp_path):  # noqa: F811
    mod = write(tmp_path, "pikes.yaml", PIKES).name
    publish("stream", "--mod", mod, "--seed", 1, "--runtime", pyodide)
    page.add_init_script(WATCH_THE_START)
    player = visit()
    stages, shares = zip(*page.evaluate("shown"), strict=True)
    assert list(dict.fromkeys(stages)) == ["download", "python", "rules", "table"]
    assert list(shares) == sorted(shares)

    while page.locator("#finish").is_enabled():
        player.press("e")
    page.wait_for_selector("#working:not([hidden])")
    assert page.evaluate("""() => {
      document.getElementById("show-help").click();
      return document.getElementById("help").open && document.body.classList.contains("busy");
    }"""), "the page answers while the engine is at work"
    page.click("#close-help")
    play_until_turn(player, 3)
    save = player.download("Save", tmp_path).rename("played.json")
    data = json.loads(save.read_bytes())
    assert any(order.startswith("move b") for order in data["orders"])
    assert "pikes_hold_the_road" in json.dumps(data["rules"])
    assert command("replay", save, "--json").json["turn"] == 3

    page.reload()
    player.settle()
    assert player.download("Save", tmp_path).read_bytes() == save.read_bytes()

    further = command("resume", save, "--bots", "idle,idle", "--until-turn", 4, "--save", "on.json")
    assert further.status == 0, further.err
    page.set_input_files("#file", "on.json")
    page.wait_for_selector("#news:has-text('on.json')")
    back = json.loads(player.download("Save", tmp_path).read_bytes())
    assert back["state"] == json.loads(Path("on.json").read_bytes())["state"] != data["state"]

    with page.expect_popup() as opened:
        page.click("#rulebook")
    opened.value.wait_for_load_state()
    assert "Pikemen on a road" in opened.value.inner_text("body")


def test_pyodide_may_come_from_another_site(visit, publish, pyodide, host, monkeypatch, no_study):
    monkeypatch.setattr(runtime, "ADDRESS", host(pyodide, OpenToOtherSites))
    write(Path(), "field.yaml", hostile(FIELD))
    assert not list(publish("field.yaml", "--bots", "human", "--lang", "pl").rglob("*.wasm"))
    player = visit()
    assert player.text("#rulebook") == "Instrukcja"
    assert player.page.text_content("#cover h1") == HOSTILE
    player.click_piece("rm")
    assert player.page.locator("#desk .chip").count()


def test_a_site_that_cannot_start_says_why(browser, publish, pyodide, host, no_study):  # noqa: F811
    assert {name: (pyodide / name).stat().st_size for name in runtime.SIZES} == runtime.SIZES
    site = publish("field.yaml", "--runtime", pyodide)
    with browser.new_page(viewport=LAPTOP) as tab:

        def failure(address):
            tab.goto(address)
            return tab.wait_for_selector("#failure", timeout=PATIENCE).inner_text()

        assert "must come from a web server" in failure((site / "index.html").resolve().as_uri())
        wasm = next(site.rglob("*.wasm"))
        wasm.write_bytes(wasm.read_bytes()[:1000])
        assert "The engine has failed" in failure(host(site))
        wasm.unlink()
        assert "pyodide.asm.wasm: 404" in failure(host(site))
        next(site.glob("parts/worker-*")).unlink()
        assert "could not be fetched" in failure(host(site))
