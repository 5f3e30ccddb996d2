"""A real browser for tests: `from browsing import browser, page`."""

import os
import shutil
import socket
from contextlib import contextmanager
from pathlib import Path

import pytest

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 360, "height": 700}
_AXE = Path(__file__).parents[1] / "node_modules" / "axe-core" / "axe.min.js"
_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def missing(what):
    if os.environ.get("MELTHOEN_REQUIRE_BROWSER"):
        pytest.fail(f"{what}, and MELTHOEN_REQUIRE_BROWSER is set")
    pytest.skip(f"{what}, so the pages are not tried in a browser")


def launch(playwright):
    program = next(filter(None, map(shutil.which, _NAMES)), None)
    if program is None:
        missing("there is no chromium on PATH")
    return playwright.chromium.launch(executable_path=program, args=_QUIET)


# One for each module, since playwright holds the thread's event loop for as long as it runs.
@pytest.fixture(scope="module")
def browser():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("playwright is not installed")
    with sync_playwright() as playwright:
        running = launch(playwright)
        yield running
        running.close()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Playwright drives only a Firefox of its own making, so this one is driven by Marionette."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        missing("there is no firefox on PATH")
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = str(tmp_path_factory.mktemp("firefox"))
    offline = {"network.dns.disabled": True, "ui.prefersReducedMotion": 1}
    driver = Marionette(bin=program, port=port, headless=True, gecko_log=log, prefs=offline)
    try:
        driver.start_session()
        driver.timeout.implicit = 30
        driver.set_window_rect(**LAPTOP)
        yield driver
    finally:
        driver.instance.close(clean=True)
        driver.cleanup()


def serious_faults(window):
    """What axe-core finds serious or critical in a page as it stands, each with where."""
    if not _AXE.exists():
        missing("axe-core is not installed (run npm ci)")
    if not window.evaluate("'axe' in window"):
        window.evaluate(_AXE.read_text("utf-8"))
    found = window.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    return [
        f"{fault['id']}: {node['html'][:120]} {node['failureSummary']}"
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"][:3]
    ]


@pytest.fixture
def page(browser):
    """A laptop's window."""
    with _window(browser, viewport=LAPTOP) as opened:
        yield opened


@pytest.fixture
def phone(browser):
    """A narrow window that is worked by touch."""
    with _window(browser, viewport=PHONE, has_touch=True, is_mobile=True) as opened:
        yield opened


@contextmanager
def _window(browser, **device):
    """A console error, a dialog or a request to another host fails the test."""
    context = browser.new_context(**device, reduced_motion="reduce")
    opened, faults = context.new_page(), []

    def on_console(message):
        if message.type == "error":
            faults.append(message.text)

    def on_dialog(dialog):
        faults.append(f"a dialog says {dialog.message}")
        dialog.dismiss()

    def on_request(request):
        if not request.url.startswith(("file:", "data:", "blob:", "http://127.0.0.1:")):
            faults.append(f"a request for {request.url}")

    opened.on("console", on_console)
    opened.on("pageerror", lambda error: faults.append(str(error)))
    opened.on("dialog", on_dialog)
    opened.on("request", on_request)
    yield opened
    context.close()
    assert faults == []
