"""A play table on a free port of this machine, and a player's ways with its page."""

import os
import threading
from contextlib import contextmanager

from melthoen.core.api import Game
from melthoen.table.reloading import Files
from melthoen.table.session import Table

HOSTILE = "</script><img src=x onerror=alert(1)>"

FIELD = """
scenario: field
title: A field
story: Two hosts meet.
requires: [melthoen, magic]
turns: 3
map:
  rows:
    - ". . . . . . ."
    - ". . . w . . ."
    - "= = = = = = ="
    - ". . . . f . ."
    - ". . . . . . ."
  buildings: {A5-B7: mill}
start: {weather: clear, wind: N}
sides:
  red:
    home: west
    units:
      - {id: r1, type: heavy_infantry, at: A3-B2}
      - {id: r2, type: barbarians, at: A4-B4}
      - {id: r3, type: light_infantry, at: A3-B5}
      - {id: r4, type: archers, at: A1-B1}
      - {id: rm, type: mage, at: A4-B2}
  blue:
    home: east
    units:
      - {id: b1, type: pikemen, at: A3-B4}
      - {id: b2, type: rabble, at: A1-B7}
victory:
  losses: {destroy: yes}
  flour: {hold: [mill], points: 5}
"""
TO_MELEE = ("end", "end")

PIKES = """
rules: |
  rule pikes_hold_the_road:
      "Pikemen on a road add to their defence."
      add 2 to defence when unit is pikemen and unit.hex.terrain is road
"""


def write(folder, name, text):
    path = folder / name
    path.write_text(text, encoding="utf-8")
    return path


def hostile(text):
    """The scenario with everything that has a name called by one that is markup."""
    name = f'"{HOSTILE}"'
    text = text.replace("title: A field", f"title: {name}").replace("Two hosts meet.", name)
    text = text.replace("    home:", f"    name: {name}\n    home:").replace(
        "{hold:", f"{{name: {name}, hold:"
    )
    words = f"{{name: {name}, description: {name}}}"
    named = {
        "units": ["pikemen", "heavy_infantry"],
        "terrain": ["road"],
        "buildings": ["mill"],
        "weather": ["clear"],
        "phases": ["melee_1"],
        "spells": ["lightning"],
    }
    for section, ids in named.items():
        text += f"{section}: {{{', '.join(f'{id}: {words}' for id in ids)}}}\n"
    return text


def nearby(path):
    try:
        return os.path.relpath(path)
    except ValueError:  # it is on another drive
        return os.fspath(path)


def table_of(scenario, *mods, players=("human",), seed=1, settings=()):
    """Paths are made relative, so that tests with the same files share one compiled game."""
    files = Files(nearby(scenario), [nearby(mod) for mod in mods], settings)
    return Table(files, Game(files.read()), seed, players)


@contextmanager
def served(table):
    """Gives its address."""
    from melthoen.table.server import listen, server

    with listen(0) as listener:
        running = server(table, listener)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        try:
            yield address
        finally:
            running.should_exit = True
            thread.join()


class Player:
    """Each deed waits until the page has had all its answers."""

    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        self.settle()

    def settle(self):
        self.page.wait_for_selector("body.ready:not(.busy)")

    def point(self, label):
        """Near the hex's rim, where no counter lies."""
        box = self.page.locator(f'#land [data-hex="{label}"] > path').first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.95

    def counter(self, id):
        return self.page.locator(f'#pieces [data-piece="{id}"]')

    def click_hex(self, label, **how):
        self.page.mouse.click(*self.point(label), **how)
        self.settle()

    def click_piece(self, id):
        self.counter(id).click()
        self.settle()

    def tap_hex(self, label):
        box = self.page.locator(f'#land [data-hex="{label}"] > path').first.bounding_box()
        self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.settle()

    def tap(self, selector):
        self.page.locator(selector).first.tap()
        self.settle()

    def drag(self, id, label):
        self.counter(id).hover()
        self.page.mouse.down()
        self.page.mouse.move(*self.point(label), steps=3)
        self.page.mouse.up()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def button(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def download(self, name, folder):
        with self.page.expect_download() as found:
            self.button(name)
        path = folder / found.value.suggested_filename
        found.value.save_as(path)
        return path

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()
