"""The bot that takes whatever gains most, one piece at a time."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from melthoen.bots import weights
from melthoen.bots.agenda import Item, agenda
from melthoen.bots.dice import EvenDice
from melthoen.bots.groups import with_best_groups
from melthoen.bots.hints import Hints
from melthoen.bots.judge import Judge, Mind, Option
from melthoen.bots.moves import ranked_moves
from melthoen.bots.other_orders import ranked_orders
from melthoen.bots.study import Study
from melthoen.core.api import Action, Destinations, Game, LegalActions, State, seed_of
from melthoen.core.api.lookahead import Lookahead

_CHAINS = 12
"""How many orders are followed up, of those that may be worth giving only for what they allow."""
_DEEPEST = 2
_LONGEST_CHAIN = 40


class GreedyBot:
    breadth = 1

    def __init__(self, seed: int, *, hints: bool = True) -> None:
        self.seed, self.hints = seed, hints

    def choose(self, view: State) -> Action:
        legal = view.legal_actions()
        return legal[0] if len(legal) == 1 else self.best(self.judge(view), legal).action

    def best(self, judge: Judge, legal: LegalActions) -> Option:
        return choice(judge, legal)

    def judge(self, view: State) -> Judge:
        """Its dice are the same all through a phase, so a second look is never a luckier one."""
        ahead, mind = Lookahead(view), mind_of(view.game, hints=self.hints)
        salt = seed_of(self.seed, view.turn, ahead.phases_played)
        dice = EvenDice(salt, mind.study.reading.runs * self.breadth)
        return Judge(mind._replace(breadth=self.breadth), ahead, dice, salt)


def _hinted_study(game: Game) -> Study:
    return Study(game, hinted=True)


def mind_of(game: Game, *, hints: bool = True) -> Mind:
    heeded = game.study(Hints if hints else Hints.ignored)
    return Mind(game.study(_hinted_study if "strength_worth" in heeded.given else Study), heeded)


def choice(
    judge: Judge,
    legal: LegalActions,
    resting: Collection[int | None] = (),
    *,
    once: bool = False,
    depth: int = 0,
) -> Option:
    """The first piece's best order that gains anything. Those that are `resting` get none."""
    out = legal.way_out
    if out is None or judge.state.window:
        return every_option(judge, legal, depth)[0]
    items = [item for item in items_of(judge, legal, once=once) if item.piece not in resting]
    idle: list[Option] = []
    for at, item in enumerate(items):
        found = options(judge, item)
        if found and found[0].gain > 0:
            if _is_scarce(judge, found[0]):
                rest = (o for other in items[at + 1 :] for o in options(judge, other)[:1])
                rest = (option for option in rest if _is_scarce(judge, option))
                return max([found[0], *rest], key=lambda option: option.gain)
            return found[0]
        idle += found
    chains = [option for option in followed(judge, idle, depth) if option.gain > 0]
    return max(chains, key=lambda option: option.gain, default=Option(0, out))


def items_of(
    judge: Judge, legal: LegalActions, *, once: bool = False, afresh: bool = False
) -> list[Item]:
    """The agenda. The judge is told which friends have yet to move."""
    items = list(agenda(judge, legal, once=once, afresh=afresh))
    if any(item.moves for item in items):
        coming = {
            i.piece: Destinations(i.moves[0]).area for i in items if i.moves and i.piece is not None
        }
        judge.situation.coming = coming
    return items


def options(judge: Judge, item: Item, count: int = 1, *, any_gain: bool = False) -> list[Option]:
    """The orders of one piece that were worth running, the preferred one first."""
    attacks = [group for group in item.others if group.type in judge.study.attacks]
    found = with_best_groups(judge, ranked_orders(judge, attacks, count))
    is_urgent = item.moves and count == 1
    if is_urgent and found and found[0].gain > 0 and _can_still_move(judge, found[0]):
        return found
    for group in item.moves:
        assert item.piece is not None
        found += ranked_moves(judge, item.piece, Destinations(group), count, any_gain=any_gain)
    is_busy = any(o.merits and o.gain > weights.PRESSING * judge.study.worth.piece for o in found)
    rest = [group for group in item.others if group not in attacks]
    others = with_best_groups(judge, ranked_orders(judge, rest, count, foresee=not is_busy))
    if is_urgent and others and others[0].gain > 0 and _is_free(judge, item, others[0]):
        return others
    return sorted(found + others, key=lambda option: -option.gain)


def _is_free(judge: Judge, item: Item, first: Option) -> bool:
    """Whether an order leaves its piece all the moves that it had."""
    with judge.state.trial():
        judge.play(first.action, 0)
        left = [len(judge.ahead.orders_of(group.type, item.piece)) for group in item.moves]
    return all(count >= len(group) for count, group in zip(left, item.moves, strict=True))


def _can_still_move(judge: Judge, first: Option) -> bool:
    piece = first.action.mover
    assert piece is not None
    with judge.state.trial():
        judge.play(first.action, 0)
        return any(group.type.moves_its_piece for group in judge.ahead.actions_of(piece).groups())


def _is_scarce(judge: Judge, option: Option) -> bool:
    """Whether giving it may keep another piece from an order, as when a side has only so many."""
    return option.action.type in judge.study.rationed


def every_option(judge: Judge, legal: LegalActions, depth: int = 0) -> list[Option]:
    """The orders of a window, or of a phase that cannot end yet, the best first."""
    out = legal.way_out
    found = [judge.weigh(out)] if out else []
    items = items_of(judge, legal, afresh=True)
    for item in items:
        found += options(judge, item, any_gain=True)
        paying = [option for option in found if option.gain > 0]
        if not judge.state.window and paying and not _is_scarce(judge, paying[0]):
            break
    if not found:
        found = ranked_orders(judge, items[0].others, all=True)
    if not any(option.gain > 0 for option in found):
        found = followed(judge, found, depth) + found
    return sorted(found, key=lambda option: -option.gain)


def followed(judge: Judge, idle: Sequence[Option], depth: int) -> list[Option]:
    """Some orders that allow others, each with what that comes to.

    What a piece makes of an order is worked out once for a decision, whatever else is given first.
    """
    if depth >= _DEEPEST:
        return []
    found, known = [], judge.chains
    for option in islice((o for o in idle if _opens_something(judge, o)), _CHAINS):
        piece = option.action.mover
        profile = None if piece is None else judge.study.profiles.of(judge.ahead, [piece])[0]
        stands = None if piece is None else judge.ahead.hex_of(piece)
        key, usual = (str(option.action), profile, stands), ("", piece, profile, stands)
        if piece is None or key not in known:
            if usual not in known:
                with judge.state.trial():
                    known[usual] = _play_on(judge, piece, _DEEPEST)
            with judge.state.trial():
                judge.play(option.action, 0)
                known[key] = _play_on(judge, piece, depth + 1)
        gain = round(option.gain + known[key][0] - known[usual][0], 9)
        found.append(option._replace(gain=gain, leads_to=known[key][1]))
    return found


def _opens_something(judge: Judge, option: Option) -> bool:
    study, ahead, action = judge.study, judge.ahead, option.action
    names = {name for name, _ in option.changed}
    if (
        action.type is None
        or (action.type in study.attacks and action.type not in study.declarations)
        or not names
    ):
        return False
    asking = [
        other
        for other, needs in study.reading.needs.items()
        if needs.reads & names and other.phases
    ]

    def counts() -> Iterable[int]:
        return [
            len(ahead.orders_of(a, action.mover if a.starts_with_piece else None)) for a in asking
        ]

    before = counts()
    with judge.state.trial():
        judge.play(action, 0)
        return ahead.acting != judge.side or any(
            new > old for new, old in zip(counts(), before, strict=True)
        )


def _play_on(judge: Judge, piece: int | None, depth: int) -> tuple[float, list[Action]]:
    """Give the best orders, of one piece or of all, until another side must decide.

    Gives what they and the passing phases gain. An attack that a move allows is counted once.
    """
    state, ahead, total, orders = judge.state, judge.ahead, 0.0, []
    turn = state.turn
    for _ in range(_LONGEST_CHAIN):
        if state.finished or ahead.acting != judge.side or state.turn > turn + 1:
            break
        now, legal = judge.afresh(), state.legal_actions()
        best: Option | None
        if piece is None or state.window:
            best = choice(now, legal, depth=depth)
        else:
            others = {group.piece for group in legal.groups()} - {piece, None}
            items = [item for item in items_of(now, legal) if item.piece not in others]
            found = [option for item in items for option in options(now, item)[:1]]
            if not any(option.gain > 0 for option in found):
                found = followed(now, [o for o in found if o.action.mover == piece], depth)
            best = max(found, key=lambda option: option.gain, default=None)
            best = best if best and best.gain > 0 else None
        if best is None or best.action.type is None:
            before = now.value()
            now.dice.begin(now.dice.runs // 2)
            ahead.go_on(now.dice.choose)
            total += now.value() - before
        else:
            orders.append(best.action)
            if not best.leads_to and best.action.type not in judge.study.declarations:
                total += best.gain - (best.merits.opening if best.merits else 0)
            now.play(best.action, now.dice.runs // 2)
        judge.runs += now.runs
    return total, orders
