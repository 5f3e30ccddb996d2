"""A game of a few lines for the bots to play, with no aim and no attack until a mod adds one."""

from support import game_of, rules

from melthoen.bots import decide_and_explain, make_bot, play_out

FIELD = """
scenario: field
requires: []
turns: 5
report: {strength: life}
terrain:
  grass: {symbol: "."}
kinds:
  units: {fields: {life: whole number}}
units:
  man: {life: 6}
  cart: {life: 3}
dice:
  D6: {sides: 6}
phases:
  first: {tags: [play], player: 1}
  second: {tags: [play], player: 2}
variables:
  unit:
    life: {type: whole number, minimum: 0}
    moved: {type: flag, default: no}
    acted: {type: flag, default: no}
  side:
    coins: {type: whole number, default: 0}
map:
  rows:
    - ". . . . . . . . . . ."
    - ". . . . . . . . . . ."
    - ". . . . . . . . . . ."
    - ". . . . . . . . . . ."
    - ". . . . . . . . . . ."
sides:
  red: {units: [{id: r, type: man, at: "0303"}]}
  blue: {units: [{id: b, type: man, at: "1103"}]}
rules: |
  action go during play:
      choose unit from my units where not unit.moved
      choose route from routes(unit, 2)
      unit.moved = yes
      walk(unit, route)
  rule one_to_a_hex:
      set has_room to no
  rule refresh:
      on start of play:
          for unit in my units:
              unit.moved = no
              unit.acted = no
  rule death:
      on change of life when new is 0:
          eliminate(unit)
"""
HIT = """
value blow(unit, target: Unit) = 2
action hit during play:
    choose unit from my units where not unit.acted
    choose target from enemy units where distance(unit, target) is 1
    unit.acted = yes
    target.life -= blow(unit, target)
rule life_counts:
    add sum(side.units.life) to score
"""
NEAR = 'sides: {blue: {units: {b: {at: "0403"}}}}\n'


def game(text, yaml=""):
    return game_of(FIELD, rules(text, "requires: [field]\n" + yaml))


def armies(red, blue):
    """YAML for two sides of men, each given as `{id: (hex, life)}`."""

    def army(men):
        units = (f'{id}: {{type: man, at: "{at}", life: {life}}}' for id, (at, life) in men.items())
        return f"{{units: {{{', '.join(units)}}}}}"

    return f"sides: {{red: {army(red)}, blue: {army(blue)}}}\n"


def played(text, yaml="", other="idle"):
    state = game(text, yaml).start(1)
    play_out(state, ["greedy", other], 1)
    return state


def first_order(text, yaml, bot="greedy", seed=1):
    state = game(text, yaml).start(seed)
    return decide_and_explain(make_bot(state.game, bot, "red", seed), state, seed)


def verbs(state):
    return [order.split()[0] for order in state.orders]


def flag(name, owner="unit"):
    return f"variables: {{{owner}: {{{name}: {{type: flag, default: no}}}}}}\n"
