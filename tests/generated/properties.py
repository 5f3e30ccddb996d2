"""What must hold of any pack, asked at each step of a short random game."""

import json
import random
from collections import Counter, defaultdict
from contextlib import suppress
from fractions import Fraction
from unittest import mock

from support import sources_of

from melthoen.core.api import (
    EnteredPlay,
    Game,
    IllegalAction,
    LeftPlay,
    Moved,
    RuleError,
    VariableSet,
    Watch,
)
from melthoen.core.api.lookahead import Lookahead
from melthoen.core.api.packs import Checked
from melthoen.core.play import odds as odds_module
from melthoen.core.play.actions import LegalActions
from melthoen.core.play.hashing import hash_of
from melthoen.core.play.listing import plain_blocks
from melthoen.core.runtime import limits, slots
from melthoen.core.runtime.trace import Recorder
from melthoen.saves.match import Match

TRIED = 6
"""How many listed orders, and how many other texts, are tried in each position."""
WAYS = 100
"""Odds are compared if the dice can fall in no more ways than this."""
LARGE = 30_000
"""The most characters in a position and what was told of its order."""
RUNAWAY = 500_000
"""The most steps that an order may take to fail."""
FAILS, REFUSED = "a rule fails", "refused"


class Overgrown(Exception):
    """A game is no longer small enough to try often, as when a list doubles at each order."""


def examine(texts, seed, tally, orders):
    """Hold every property of these packs, and count in `tally` what was tried."""
    tally["packs"] += 1
    checked = Checked(sources_of(*texts), thorough=True)
    for problem in checked.problems:
        assert_located(problem)
    if not checked.errors:
        tally["packs that pass check"] += 1
        try:
            Examination(Game(checked), seed, tally).play(orders)
        except Overgrown:
            tally["games that grow too large"] += 1


def assert_located(problem):
    assert problem.span.line_text.strip(), f"this names no line: {problem}"
    assert "fault in the engine" not in str(problem), f"the engine blames itself: {problem}"


def same(one, other, claim):
    assert one == other, f"{claim}\n{difference(one, other)}"


def difference(one, other):
    if isinstance(one, dict) and isinstance(other, dict):
        keys = [key for key in one | other if one.get(key) != other.get(key)]
        return "; ".join(f"{key}: {difference(one.get(key), other.get(key))}" for key in keys)
    if isinstance(one, list) and isinstance(other, list):
        only = [x for x in one if x not in other], [x for x in other if x not in one]
        one, other = only if any(only) else (one, other)
    return f"{one} against {other}"


def attempt(do, *arguments):
    """The result, or FAILS. Any error but a located one is let through."""
    try:
        return do(*arguments)
    except RuleError as error:
        assert_located(error.problems[0])
        return FAILS


def give(state, order):
    """What an order leads to: the position and what was told, or FAILS, or REFUSED."""
    before = state.to_json()
    try:
        if attempt(state.apply, order) is not FAILS:
            told = [event.text for event in state.events if event.kind != "account"]
            outcome = state.to_json() | {"told": told}
            if len(str(outcome)) > LARGE:
                raise Overgrown
            return outcome
        outcome = FAILS
    except IllegalAction:
        outcome = REFUSED
    steps = limits.STEPS - state._play.world[slots.STEPS]
    same(state.to_json(), before, "an order that was not carried out left a mark")
    if outcome is FAILS and steps > RUNAWAY:
        raise Overgrown
    return outcome


def listed(state):
    return attempt(lambda: [str(action) for action in state.legal_actions()])


def listed_plainly(state):
    """By the rules that use no cache, with networkx for every route. It has no `end` or `pass`."""
    play = state._play.copy("trace")
    world, turns = play.world, play.turns
    world[slots.TRACE], world[slots.LOG] = Recorder(), []
    world[slots.TRACE].quiet = 1
    with play.running(turns.program):
        verbs, blocks = plain_blocks(world, *turns.offered(world))
        actions = LegalActions(verbs, blocks, list(map(len, blocks)), play.step.moment)
        return [str(action) for action in actions]


def cells_of(state):
    """Every variable of a position, by its owner, whose it is, and its name."""
    position, declared = state.snapshot(), state.game.content.variables.get("hex", {})
    cells = {("game", None, name): value for name, value in position.variables.items()}
    for side, variables in enumerate(position.side_variables):
        cells |= {("side", side, name): value for name, value in variables.items()}
    for piece in position.pieces:
        built_in = {"side": piece.side, "type": piece.type, "status": piece.status, "at": piece.hex}
        cells |= {("unit", piece.index, k): v for k, v in (piece.variables | built_in).items()}
    grid = state.game.content.map.grid
    for hex, terrain in enumerate(position.terrain):
        cells["hex", hex, "terrain"] = terrain
        for name, values in position.hex_variables.items():
            cells["hex", hex, name] = values.get(hex, declared[name].default)
    for pair in {(a, b) for a in grid.hexes for b in grid.neighbours[a] if a < b}:
        cells["hexside", pair, "links"] = position.links.get(pair, ())
    return cells | {("hexside", pair, "hexside"): it for pair, it in position.hexsides.items()}


def follow_changes(before, state):
    """Each change starts from where the last one ended, and together they lead to the position."""
    cells, after = dict(before), cells_of(state)
    for change in state.changes:
        assert change.text(state.words)
        match change:
            case Moved():
                steps = [(("unit", change.piece, "at"), change.origin, change.hex)]
            case EnteredPlay():
                steps = [(("unit", change.piece, "at"), None, change.hex)]
                cells["unit", change.piece, "status"] = "present"
            case LeftPlay():
                steps = [(("unit", change.piece, "status"), change.old_status, change.status)]
                cells["unit", change.piece, "at"] = None
            case VariableSet():
                steps = [(change.subject[:3], change.old, change.new)]
            case _:
                steps = []
        for cell, old, new in steps:
            same(cells.get(cell, old), old, f"a change starts from another value: {cell}")
            cells[cell] = new
    told = {cell: value for cell, value in cells.items() if value is not None}
    found = {cell: value for cell, value in after.items() if value is not None}
    is_old = {cell: value for cell, value in found.items() if cell in cells or cell[0] != "unit"}
    same(told, is_old, "the changes do not lead to the position")


def enumerate_dice(state, action):
    """The chance and the state of each way in which the dice can fall, one face at a time."""
    found, waiting = [], [()]
    while waiting and len(found) < WAYS:
        other, path, sizes = state.copy(), waiting.pop(), []

        def choose(ways, path=path, sizes=sizes):
            if len(sizes) >= len(path):
                start = path + (0,) * (len(sizes) - len(path))
                waiting.extend((*start, way) for way in range(1, ways))
            sizes.append(ways)
            return path[len(sizes) - 1] if len(sizes) <= len(path) else 0

        Lookahead(other).apply_with(action, choose)
        chance = Fraction(1)
        for ways in sizes:
            chance /= ways
        found.append((chance, other))
    return None if waiting else found


def plain_cells(state):
    """As `Outcome.changes` names them."""
    words, variables, cells = state.words, state._play.game.store.layout.variables, {}
    names = {"unit": state.piece_ids.__getitem__, "side": state.game.sides.__getitem__}
    names |= {"hex": words.hex, "game": lambda _: None}
    for (owner, key, name), value in cells_of(state).items():
        if (owner, name) == ("unit", "at"):
            name, value = "hex", state.piece(key).last_hex
        if (owner, name) == ("hexside", "links"):
            cells["links", " ".join(map(words.hex, key)), None] = [link.id for link in value]
        elif owner == "hexside":
            value, key = value and value.id, " ".join(map(words.hex, key))
            cells |= {(owner, key, None): value} if value else {}
        else:
            plain = value if name == "status" else words.plain(value, variables[owner][name].type)
            cells[owner, names[owner](key), name] = plain
    return cells | {("game", None, n): getattr(state, n) for n in ("winners", "turn", "phase")}


def compare_odds(state, action, ways):
    before, expected, found = plain_cells(state), Counter(), Counter()

    def differing(after):
        """Of a new piece, the odds tell only what was written, so it is left out."""
        cells = [c for c in before | after if c in before or c[0] != "unit"]
        return str(sorted(f"{c} {after.get(c)}" for c in cells if after.get(c) != before.get(c)))

    for chance, other in ways:
        expected[differing(plain_cells(other))] += chance
    odds = state.odds(action)
    for outcome in odds.outcomes:
        changes = defaultdict(dict, outcome.changes)
        after = before | {("game", None, name): value for name, value in changes["game"].items()}
        after |= {("hexside", pair, None): value for pair, value in changes["hexsides"].items()}
        after |= {("links", pair, None): value for pair, value in changes["links"].items()}
        for owner, section in (("unit", "units"), ("side", "sides"), ("hex", "hexes")):
            for id, values in changes[section].items():
                after |= {(owner, id, name): value for name, value in values.items()}
        found[differing(after)] += outcome.probability
    assert odds.exact
    same(dict(found), dict(expected), f"the odds are not those of the dice: {action}")


def may_be_unlisted(action):
    """Whether it has a group of several, an `unlisted` value or a route that is steered."""
    return any(
        (choice.group and value is not None and len(value) != 1)
        or (choice.is_route and value is not None and value[3])
        or (not choice.listed and value not in (None, 1))
        for choice, value in zip(action.type.choices, action.arguments, strict=True)
    )


class Examination:
    """One game, played side by side in states that must never differ."""

    def __init__(self, game, seed, tally):
        self.game, self.seed, self.tally = game, seed, tally
        self.random = random.Random(seed)
        self.seen = {"end", "pass", *game.actions}
        """Every order that has been listed so far."""

    def play(self, orders):
        watches = {"plain": Watch.NOTHING, "counted": Watch.RULES, "traced": Watch.WORKINGS}
        watches["watched for laws"] = Watch.LAWS
        self.twins = {k: attempt(self.game.start_watched, w, self.seed) for k, w in watches.items()}
        self.match = attempt(Match, self.game, self.seed)
        start = self.match if self.match is FAILS else self.match.state.to_json()
        for name, twin in self.twins.items():
            same(twin if twin is FAILS else twin.to_json(), start, f"the {name} game starts apart")
        if start is FAILS:
            self.tally["games that fail at the start"] += 1
            return
        self.state = self.twins.pop("plain")
        """It gives only the orders that count, and so is the judge of the others."""
        reopened_at = self.random.randrange(8)
        for number in range(orders):
            if number == reopened_at:
                self.twins["reopened"] = Match.loads(self.match.dumps()).state
            if not self.step():
                break
        self.replay()

    def step(self):
        state, orders = self.state, listed(self.state)
        self.compare_lists(orders)
        if orders is FAILS or not orders:
            self.tally["games that end" if state.finished else "games that cannot be listed"] += 1
            return False
        actions = list(state.legal_actions())
        self.try_listed(actions)
        self.try_unlisted(actions)
        self.try_and_take_back(actions)
        name = self.random.choice([action.name for action in {a.name: a for a in actions}.values()])
        action = self.random.choice([action for action in actions if action.name == name])
        action = self.random.choice(actions) if name == "end" else action
        ways = attempt(enumerate_dice, state, action)
        if ways is not FAILS and ways and (len(ways) > 1 or self.random.random() < 0.1):
            self.tally["odds"] += 1
            compare_odds(state, action, ways)
            with mock.patch.object(odds_module, "FEW_WAYS", 0):  # so that equal states are merged
                compare_odds(state, action, ways)
        self.advance(action)
        return True

    def compare_lists(self, orders):
        state = self.state
        restored = self.game.restore(json.loads(json.dumps(state.to_json())))
        same(restored.to_json(), state.to_json(), "a position is not restored whole")
        self.twins["restored"] = restored
        for name, twin in [*self.twins.items(), ("saved", self.match.state)]:
            if self.random.random() < 0.7:  # so that some lists must catch up with several orders
                same(listed(twin), orders, f"the {name} game lists other orders")
        if orders is FAILS:
            return
        same(not orders, state.finished, "the list is empty, but not just at the end")
        same(sorted(set(orders)), sorted(orders), "an order is listed twice")
        if orders and (plainly := attempt(listed_plainly, state)) is not FAILS:
            declared = [action for action in state.legal_actions() if action.type]
            if plainly or not all(map(may_be_unlisted, declared)):
                same(list(map(str, declared)), plainly, "the list is another with no cache")
        self.seen.update(orders)

    def sample(self, items):
        return self.random.sample(items, min(TRIED, len(items)))

    def try_listed(self, actions):
        for action in self.sample(actions):
            self.tally["listed orders"] += 1
            as_text = give(self.state.copy(), str(action))
            assert as_text is not REFUSED, f"a listed order is refused\n{action}"
            self.tally["located errors"] += as_text is FAILS
            as_listed = give(self.state.copy(), action)
            same(as_text, as_listed, f"a listed order does something else as text: {action}")

    def try_unlisted(self, actions):
        """Orders of earlier positions, and orders with a word changed, added or left out."""
        seen, state = sorted(self.seen), self.state
        words = sorted({word for order in seen for word in order.split()[1:]} | {"2", "via", "a1"})
        texts = self.sample(seen)
        for order in self.sample([str(action) for action in actions] * 3):
            parts = order.split()
            at = self.random.randint(1, len(parts))
            parts[at : at + self.random.randint(0, 1)] = self.random.sample(words, 1)
            texts += [" ".join(parts), order.rpartition(" ")[0] or order]
        offered = {action.name for action in state.offered} | {"pass"}
        for text in self.sample(sorted(set(texts) - set(map(str, actions)))):
            if state.window and text.split()[0] not in offered:
                continue  # it may decline the window, and be judged in another position
            self.tally["unlisted texts"] += 1
            if give(other := state.copy(), text) not in (FAILS, REFUSED):
                self.assert_as_good_as_listed(other, text, actions)

    def assert_as_good_as_listed(self, other, text, actions):
        """A text that spells out a default, or leaves one out, is a listed order in other words."""
        taken = other.last_action
        if taken in actions:
            return
        if taken.type and may_be_unlisted(taken):
            must_act = self.state.window or not self.state.ask("may_end")
            is_offered = any(action.type for action in actions)
            assert is_offered or not must_act, f"no way on is listed, though one is legal\n{text}"
            return
        for action in (action for action in actions if action.name == taken.name):
            twin = self.state.copy()
            if give(twin, action) is not FAILS and twin.hash == other.hash:
                return
        raise AssertionError(f"an order is legal, but not listed\n{text}")

    def try_and_take_back(self, actions):
        """In the game that is saved, which is then held equal to the one that has no trials."""
        state = self.match.state
        with state.trial():
            for _ in range(self.random.randint(0, 3)):
                if (orders := listed(state)) is not FAILS and orders:
                    assert give(state, self.random.choice(orders)) is not REFUSED, (
                        "refused in a trial"
                    )
        same(state.to_json(), self.state.to_json(), "a trial left a mark")

    def advance(self, action):
        before = cells_of(self.state)
        outcome = give(self.state, action)
        self.tally["orders that fail" if outcome is FAILS else "orders"] += 1
        for name, twin in self.twins.items():
            same(give(twin, str(action)), outcome, f"the {name} game goes apart: {action}")
        with suppress(RuleError):
            self.match.apply(str(action))
        same(self.match.state.to_json(), self.state.to_json(), f"a trial changed play: {action}")
        same(self.state.hash, hash_of(self.state.to_json()), f"the hash is stale after {action}")
        if outcome is not FAILS:
            follow_changes(before, self.match.state)
            for breach in self.twins["watched for laws"].breaches:
                assert_located(breach.problem)

    def replay(self):
        attempt(self.state.position)
        *_, last = Match.loads(self.match.dumps()).retrace()
        same(last.state.hash, self.state.hash, "the save replays to another position")
