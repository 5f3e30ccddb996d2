"""A real browser for tests: `from browsing import browser, page`."""

import os
import shutil

import pytest

LAPTOP = {"width": 1366, "height": 768}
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


@pytest.fixture
def page(browser):
    """A laptop's window. A console error, a dialog or a request to another host fails the test."""
    context = browser.new_context(viewport=LAPTOP, reduced_motion="reduce")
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
