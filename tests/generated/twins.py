"""Pairs of positions that differ only in what one side may not know, and all that it is shown."""

import json
import random
import re

import yaml
from generated.packs import packs_from
from generated.properties import FAILS, REFUSED, Overgrown, attempt, give, same
from support import rules, sources_of

import melthoen
from melthoen.core.api import Game, IllegalAction, MelthoenError
from melthoen.core.api.packs import Checked
from melthoen.core.runtime.slots import MEMORIES
from melthoen.pages.steps import note
from melthoen.saves import HUMAN, Match
from melthoen.table.reloading import Files
from melthoen.table.requests import carry_out
from melthoen.table.session import Moment, Table
from melthoen.terminal.narration import closing
from melthoen.terminal.prompt import Prompt
from melthoen.terminal.session import Session
from melthoen.yaml_text import to_yaml

SPOTS = [
    "distance(unit, side.pieces.hex) > 1",
    "unit.hex is wood",
    "unit.strength > 1 and distance(unit, side.pieces.hex) > 1",
    "unit is not horse",
]
IDENTIFIES = ["yes", "distance(unit, side.pieces.hex) > 1", "unit.strength > 2"]
TRIED = 3


def hiding_packs(chance):
    """A generated game, under a mod that hides some of its pieces, types and variables."""
    texts = packs_from(chance)
    variables = {}
    for pack in (yaml.load(text, yaml.BaseLoader) for text in texts):
        for owner, names in pack.get("variables", {}).items():
            kept = {name: {"secret": True} for name in names if chance.random() < 0.4}
            variables.setdefault(owner, {}).update(kept)
    lines = [f"set spots to no when {chance.choice(SPOTS)}"] * (chance.random() < 0.75)
    if not lines or chance.random() < 0.6:
        lines.append(f"set identifies to no when {chance.choice(IDENTIFIES)}")
    earlier = ["battle", *(f"mod{number}" for number in range(1, len(texts)))]
    head = to_yaml({"pack": "veil", "requires": earlier, "variables": variables})
    return (*texts, rules("rule veil priority 99:\n    " + "\n    ".join(lines), head))


def examine_secrets(seed, tally, orders, bots=("random",)):
    chance = random.Random(seed)
    checked = Checked(sources_of(*hiding_packs(chance)))
    if checked.errors or (state := attempt(Game(checked).start, seed)) is FAILS:
        return
    tally["games"] += 1
    try:
        for _ in range(orders):
            if state.finished or (legal := attempt(state.legal_actions)) is FAILS:
                return
            assert legal, "no order is listed, though the game is not over"
            compare_with_twins(state, chance, tally, bots)
            order = str(chance.choice(legal))
            assert give(state, order) is not REFUSED, f"a listed order is refused\n{order}"
            assert_no_stranger_is_named(state)
    except Overgrown:
        tally["games that grow too large"] += 1


def compare_with_twins(state, chance, tally, bots):
    game, side = state.game, state.side
    original = game.restore(json.loads(json.dumps(state.to_json())))
    same(original.to_json(), state.to_json(), "a position is not restored whole")
    same(attempt(original.observe, side), attempt(state.observe, side), "a save forgets something")
    if (view := attempt(state.view, side, 1)) is not FAILS:
        same(attempt(view.observe, side), attempt(state.observe, side), "a view knows otherwise")
    for _ in range(5):
        if (twin := twin_of(original, side, chance)) is not None:
            tally["pairs"] += 1
            tally["pairs with other pieces"] += (
                twin.to_json()["pieces"] != state.to_json()["pieces"]
            )
            orders = [str(chance.choice(each.legal_actions())) for each in [original] * TRIED]
            orders += orders_with_all_known(state, chance)
            shown = [attempt(all_shown, each, side, orders, bots) for each in (original, twin)]
            tally["pairs that are shown in full"] += shown[0] is not FAILS
            same(*shown, f"{side} can tell two positions apart")
            return


def verdicts(state, side):
    """For each piece, straight from the rules: 0 if hidden, 1 if spotted and 2 if identified."""
    index, remembered = state.game.sides.index(side), state.to_json()["memories"][side]["pieces"]

    def verdict(piece):
        if not state.ask("hostile", index, piece.side):
            return 2
        spots, identifies = (
            attempt(state.ask, value, index, piece.index) is True
            for value in ("spots", "identifies")
        )
        if piece.hex is None or remembered.get(piece.id, {}).get("is_met") or state.window:
            return 2 + spots + 2 * identifies  # more than the rules is at work, so it is left alone
        return spots + (spots and identifies)

    return [verdict(piece) for piece in state.snapshot().pieces]


def twin_of(state, side, chance):
    """Another position, or None if the changes that were tried would show."""
    game, data, known = state.game, state.to_json(), verdicts(state, side)
    labels = [game.content.map.grid.label(hex) for hex in game.content.map.grid.hexes]
    data["random"] = f"{chance.getrandbits(64):016x}"
    data["memories"] = {side: data["memories"][side]}
    for piece, verdict in zip(data["pieces"], known, strict=True):
        if verdict < 2:
            piece["type"] = chance.choice(["foot", "horse", "flagpole"])
            piece["strength"] = chance.randint(1, 5)
        if verdict < 1:
            piece["hex"] = chance.choice(labels)
    holders = {
        "game": [data["game"]],
        "side": [own for id, own in data["sides"].items() if id != side],
        "unit": [piece for piece in data["pieces"] if piece["side"] != side],
    }
    for owner, declared in game.content.variables.items():
        for name in (name for name, field in declared.items() if field.secret):
            data["hexes"] |= {name: {}} if owner == "hex" else {}
            for values in holders.get(owner, ()):
                values[name] = another(values[name], declared[name], labels, chance)
    twin = game.restore(data)
    return twin if attempt(verdicts, twin, side) == known else None


def another(value, field, labels, chance):
    choices = {
        "number": [0, 1, 2, 3],
        "flag": [False, True],
        "hex": labels,
        "side": ["red", "blue"],
        "cards": ["ace", "king", "joker"],
    }
    if field.type.name == "per":
        return value
    if field.type.name == "list":
        items = choices.get(field.type.item.of or field.type.item.name)
        return [chance.choice(items) for _ in value] if items else value
    return chance.choice(choices.get(field.type.of or field.type.name, [value]))


def orders_with_all_known(state, chance):
    """Some that would be legal if nothing were hidden, to be refused or accepted alike."""
    open_state = state.sandbox()
    play = open_state._play
    play.world[MEMORIES] = None
    play.edited()
    legal = attempt(open_state.legal_actions)
    return [] if legal is FAILS or not legal else [str(chance.choice(legal)) for _ in range(TRIED)]


def all_shown(state, side, orders, bots):
    match = Match(state.game, state=state.copy())
    match.seat([HUMAN if id == side else "random" for id in state.game.sides])
    return {
        "observation": state.observe(side),
        "orders": list(map(str, state.legal_actions())),
        "odds": [odds_or_refusal(state, order) for order in orders if not declines(state, order)],
        "view": state.view(side, 5).to_json(),
        "bots": [str(melthoen.bot(name, 3)(state)) for name in bots],
        "text": text_of(match, orders),
        "table": messages_of(match, side),
    }


def declines(state, order):
    """It would pass up a window first, which is play and not a question."""
    return state.window and order.split()[0] not in {action.name for action in state.offered}


def odds_or_refusal(state, order):
    try:
        odds = attempt(state.odds, order)
        return odds if odds is FAILS else odds.as_json()
    except IllegalAction as refusal:
        return str(refusal)


def text_of(match, orders):
    lines = []
    session = Session(match, lines.extend)
    prompt = Prompt(session, own_screen=False)
    lines += prompt._news()
    questions = [f"card {side}" for side in match.game.sides]
    questions += [f"{word} {id}" for word in ("board", "moves") for id in ("a1", "b1")]
    for line in [*questions, "board all", "eval b1.strength + a1.strength", f"odds {orders[0]}"]:
        try:
            lines += prompt._obey(line)
        except MelthoenError as error:
            lines.append(str(error))
    return [*lines, *closing(session.seen)]


def messages_of(match, side):
    table = Table(Files("battle"), match.game, 0, list(match.bots.values()))
    table._keep(Moment(match, table.now.scenes, {side: (note("Here"),)}))
    table.version = table._setting_number = table._game_number = 1
    drafts = [{"piece": id, "given": {}, "via": [], "version": 1} for id in (None, "a1", "b1")]
    return [table.view(), *(carry_out(table, "draft", draft) for draft in drafts)]


def assert_no_stranger_is_named(state):
    """No event that a side is told names a piece which it has never seen."""
    for side in state.game.sides:
        if (known := attempt(state.observe, side)) is FAILS:
            continue
        strangers = (
            {"a1", "a2", "b1", "b2", "c1"} - known["units"].keys() - known["last_seen"].keys()
        )
        for event in state._play.as_known(state.game.sides.index(side)).step.log:
            said = json.dumps([event[0].data, event[0].text])
            assert not [id for id in strangers if re.search(rf"\b{id}\b", said)], said
