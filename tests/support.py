"""Ways to set up a game or run a command in a test."""

import contextlib
import io
import json
import shlex
import sys
from dataclasses import dataclass
from textwrap import dedent, indent
from unittest import mock

from shared_games import shared_games

from melthoen.cli import main
from melthoen.core.api import Game
from melthoen.core.packs.pack_reader import add_mods, add_text
from melthoen.core.packs.sources import Sources
from melthoen.core.play.compiled_game import Checked

DUEL = """
scenario: duel
title: A duel at the mill
requires: [melthoen]
turns: 6
map:
  rows:
    - ". . w . ."
    - "= = = = ="
    - ". f . h ."
  edges:
    stream: [[A1-B3, A1-B4]]
    bridge: [[A2-B3, A2-B4]]
  buildings: {A3-B5: mill}
start: {phase: melee_1, weather: clear, wind: N}
sides:
  red:
    home: west
    units:
      - {id: r1, type: heavy_infantry, at: A2-B2}
      - {id: r2, type: archers, at: A1-B1, strength: 3, endurance: 60}
  blue:
    home: east
    units:
      - {id: b1, type: pikemen, at: A2-B3}
"""

FIELD = """
scenario: field
requires: []
turns: 9
phases: {first: {player: 1, tags: [march]}, second: {player: 2, tags: [march]}}
kinds: {terrain: {fields: {cost: {type: whole number, default: 1}}}}
terrain: {open: {symbol: "."}, wood: {symbol: w, cost: 2}}
units: {soldier: {}, herald: {fights: no}}
variables: {unit: {points: {type: number, default: 0}, tired: {type: flag, default: no}}}
map:
  rows:
    - ". . w . . . ."
    - ". w . . . w ."
    - ". . . w . . ."
    - "w . . . . . ."
    - ". . w . w . ."
    - ". . . . . . w"
sides:
  red:
    units:
      - {id: r1, type: soldier, at: "0202"}
      - {id: r2, type: soldier, at: "0103"}
      - {id: r3, type: herald, at: "0205"}
  blue:
    units:
      - {id: b1, type: soldier, at: "0602"}
      - {id: b2, type: soldier, at: "0505"}
      - {id: b3, type: herald, at: "0704"}
rules: |
  rule ground priority -1:
      set step_cost to hex.terrain.cost
      on start of march:
          for unit in my pieces:
              unit.points = 4
      on enter:
          unit.points -= cost
  action move during march:
      choose unit from my pieces
      choose route from routes(unit, unit.points)
      walk(unit, route)
  action tire during march:
      choose unit from my pieces
      unit.tired = not unit.tired
  action fell during march:
      choose unit from my pieces where it.hex.terrain is wood
      unit.hex.terrain = open
  action split during march:
      choose unit from my pieces where it.tired and count(pieces) < 8
      let made = create(soldier, my side, unit.hex)
  action leave during march:
      choose unit from my pieces where it.tired and count(my pieces) > 3
      withdraw(unit)
  value zone(unit) gives Area:
      return if unit.tired then [] else area(neighbours(unit))
  value enemy_zone(side):
      return area(zone(unit) for unit in enemy_units(side))
  value watched(unit, hex):
      let foes = enemy_units(unit.side)
      if unit is herald:
          return no
      return any(foes where distance(it, hex) < 2)
"""
"""A game of its own, in which pieces walk, come, go and change the land."""


def rules(text, yaml=""):
    """A one-file mod that holds these rules."""
    return f"{dedent(yaml)}\nrules: |\n{indent(dedent(text), '  ')}"


def sources_of(*texts, mods=()):
    """One-file packs, each laid over those before it."""
    sources = Sources()
    for at, text in enumerate(texts):
        sources = add_text(sources, dedent(text), f"mod{at}.yaml" if at else "scenario.yaml")
    return add_mods(sources, mods) if mods else sources


def game_of(*texts, mods=()):
    return Game(sources_of(*texts, mods=mods))


def problems_of(*texts):
    return Checked(sources_of(*texts)).problems


def words_of(line):
    """The words of a command that a message suggests. On Windows, a backslash escapes nothing."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape, words.quotes = "", '"'
    return list(words)


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def command(*arguments):
    """Run the command line in this process, with the games that earlier commands compiled."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        shared_games(),
        mock.patch("gc.set_threshold"),  # keeps the one from conftest.py
        mock.patch("melthoen.modding.play_checks._WORK", 300),  # not seconds for each `pack`
        mock.patch("melthoen.modding.checks._MOST_BORROWED", 1),
    ):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code or 0
    return Result(status, out.getvalue(), err.getvalue())
