"""Why a bot gives an order, in the game's words."""

from collections import Counter
from collections.abc import Iterator

from melthoen.bots.agenda import agenda
from melthoen.bots.chains import followed
from melthoen.bots.greedy import GreedyBot, choice
from melthoen.bots.judge import Judge, Option
from melthoen.bots.options import options
from melthoen.bots.planning.decision import Decision, Intent
from melthoen.bots.planning.exchange import Deed
from melthoen.bots.rating import Rating
from melthoen.bots.search import SearchBot
from melthoen.core.api import Action, LegalActions, State, listed, marked, tr

_MERITS = {
    "opening": (
        marked("{gain} for a chance to attack"),
        marked("{gain} for a lost chance to attack"),
    ),
    "safety": (marked("{gain} for less danger"), marked("{gain} for more danger")),
    "place": (
        marked("{gain} for taking or guarding a place"),
        marked("{gain} for a place that is open to the enemy"),
    ),
    "advance": (marked("{gain} for where it stands on the way to its goals"),) * 2,
    "care": (marked("{gain} for its health or its leader"),) * 2,
    "formation": (marked("{gain} for the friends and the cover near it"),) * 2,
    "hinted": (marked("{gain} for the pack's hints"),) * 2,
}
_AIMS = marked("{gain} for being nearer to {goal}"), marked("{gain} for being farther from {goal}")
_ARRIVAL = marked("{gain} for reaching {goal}")
_SECURITY = (
    marked("{gain} for leaving the enemy less to gain"),
    marked("{gain} for leaving the enemy more to gain"),
)
_FLAGS = marked("{piece} is no longer {flag}"), marked("{piece} is now {flag}")
_TOLD = 3


def figure(points: float) -> str:
    """With a sign, and as many decimals as a small figure needs."""
    return f"{points:+.{1 if abs(points) >= 1 else 2}f}"


def reasoned(bot: GreedyBot, view: State) -> tuple[Action, str]:
    """The order that the bot gives, with what it expects to gain and the next best."""
    legal = view.legal_actions()
    if len(legal) == 1:
        return legal[0], tr("nothing else is legal")
    judge, intent = bot.judge(view), None
    if isinstance(bot, SearchBot) and bot.plans(view):
        best, intent = Decision(judge, legal).best()
        rival = Decision(judge, legal, best.action).best()[0] if best.action.type else None
        rival = rival if rival and rival.action.type and rival.action != best.action else None
    else:
        best = choice(judge, legal)
        rival = _next_best(judge, legal, best)
    other = f"{rival.action} ({figure(rival.gain)})" if rival else ""
    if best.action.type and legal.way_out and (rival is None or rival.gain < 0):
        other = tr("no order (+0)")
    next_best = "; " + tr("next best: {order}", order=other) if other else ""
    if best.action.type is None and rival and rival.gain > 0:
        missed = tr("it saw nothing more worth doing, but a second look finds {order}", order=other)
        return best.action, missed
    if best.action.type is None:
        return best.action, tr("no order is worth giving") + next_best
    if intent:
        tried = judge.weigh(best.action, placing=False, foresee=False)
        parts = [*_outcome(judge, tried), *_plan(judge, intent)]
    else:
        parts = [*_outcome(judge, best), *_prospects(judge, best)]
    why = f": {', '.join(parts)}" if parts else ""
    return best.action, tr("expects {gain}", gain=figure(best.gain)) + why + next_best


def _next_best(judge: Judge, legal: LegalActions, best: Option) -> Option | None:
    items = list(agenda(judge, legal, afresh=True))
    if best.action.type and not judge.state.window and not best.leads_to:
        items = [item for item in items if item.piece == best.action.mover]
    rivals = [o for item in items for o in options(judge, item, 2, any_gain=True)]
    rivals = [option for option in rivals if option.action != best.action]
    if best.action.type and not best.leads_to:  # those that gain more are only put off
        rivals = [option for option in rivals if option.gain <= best.gain]
    rivals = followed(judge, rivals, choice, 0) if best.leads_to else rivals
    return max(rivals, key=lambda option: option.gain, default=None)


def _plan(judge: Judge, intent: Intent) -> Iterator[str]:
    """What the rest of the turn is to bring, against doing nothing more in it."""
    new, old = intent.outcome, intent.idle
    if intent.deeds:
        yield tr("it plans {deeds}", deeds=listed([_deed(judge, deed) for deed in intent.deeds]))
    for sentence, points in (
        (marked("{gain} for this order itself"), intent.opening),
        (marked("{gain} for the attacks"), new.attacks),
        (marked("{gain} for where the pieces then stand"), new.ground - old.ground),
        (_SECURITY[new.reply < old.reply], new.reply - old.reply),
        (marked("{gain} for its next turn"), new.sequel - old.sequel),
    ):
        if abs(points) >= 0.005:
            yield tr(sentence, gain=figure(points))
    if new.wins >= 0.005:
        yield tr("its chance to win in this turn is {chance}", chance=f"{new.wins:.0%}")
    if new.loses >= 0.005 and new.wins < 0.995:
        yield tr(
            "the enemy's chance to win in his next turn is {chance}", chance=f"{new.loses:.0%}"
        )


def _deed(judge: Judge, deed: Deed) -> str:
    if deed.aside:
        return f'"{deed.aside}"'
    ids, told = judge.state.piece_ids, judge.state.piece_ids[deed.piece]
    if deed.hex is not None:
        told = tr("{piece} to {hex}", piece=told, hex=judge.state.words.hex(deed.hex))
    if deed.target is None:
        return told
    return tr("{piece} against {target}", piece=told, target=ids[deed.target])


def _prospects(judge: Judge, option: Option) -> Iterator[str]:
    if option.leads_to:
        orders = listed([f'"{order}"' for order in option.leads_to[:_TOLD]])
        if len(option.leads_to) > _TOLD:
            yield tr("it allows {orders} and more", orders=orders)
        else:
            yield tr("it allows {orders}", orders=orders)
    if option.later:
        yield tr("{gain} for what it changes in the fighting to come", gain=figure(option.later))
    if abs(option.shift) >= 0.005:
        yield tr("{gain} for how it then stands", gain=figure(option.shift))
    if abs(option.security) >= 0.005:
        yield tr(_SECURITY[option.security < 0], gain=figure(option.security))
    merits = option.merits._asdict().items() if option.merits else ()
    for name, points in sorted(merits, key=lambda pair: -abs(pair[1])):
        if abs(points) >= 0.005:
            march = _march(judge, option.action, points) if name == "advance" else None
            yield march or tr(_MERITS[name][points < 0], gain=figure(points))
    if abs(option.rehearsal) >= 0.005:
        yield tr("{gain} for how it did in a rehearsal", gain=figure(option.rehearsal))


def _march(judge: Judge, move: Action, points: float) -> str | None:
    """What a move nears or leaves, if one goal accounts for it."""
    rating, end = judge.rating(move.arguments[0]), move.hexes[-1]
    if (hex := rating.aim(end, 1 if points > 0 else -1)) is None:
        return None
    sentence = _ARRIVAL if hex == end else _AIMS[points < 0]
    return tr(sentence, gain=figure(points), goal=_goal(judge, rating, hex))


def _goal(judge: Judge, rating: Rating, hex: int) -> str:
    """A place by its hex, or else a piece."""
    words = judge.state.words
    if rating.errands.exits >> hex & 1:
        return tr("the exit")
    pieces = [piece for piece in judge.ahead.pieces_at[hex] if piece != rating.piece]
    is_place = not pieces or judge.study.sites.area >> hex & 1
    return words.hex(hex) if is_place else words.piece(pieces[0])


def _outcome(judge: Judge, option: Option) -> Iterator[str]:
    """The mean change in each score, stock and piece, over the runs by which it was judged.

    If no figure changes, it is the states that pieces most often come to.
    """
    state, study, runs = judge.state, judge.study, len(option.outcomes) or 1
    before, means, wins = _readings(judge), dict[str, float](), 0
    states = Counter[str]()
    for run in range(runs):
        with state.trial():
            mark = judge.ahead.mark()
            judge.play(option.action, run)
            if option.action.type in study.declarations:
                judge.end_phase()
            wins += state.game.sides[judge.side] in state.winners
            states.update(_new_states(judge, mark))
            for name, amount in _readings(judge).items():
                means[name] = means.get(name, 0) + (amount - before.get(name, 0)) / runs
    if wins:
        often = tr("it wins in {wins} of {runs} tries", wins=wins, runs=runs)
        yield tr("it wins") if wins == runs else often
    figures = [f"{name} {figure(mean)}" for name, mean in means.items() if abs(mean) >= 0.005]
    yield from figures
    for change, times in () if figures else states.most_common(_TOLD):
        often = tr("{change} in {times} of {runs} tries", change=change, times=times, runs=runs)
        yield change if times == runs else often


def _new_states(judge: Judge, mark: int) -> Iterator[str]:
    """Each harm other than lost health that has come or gone since a mark."""
    ahead, words, types = judge.ahead, judge.state.words, judge.study.reading.types
    for name, piece in ahead.changed_since(mark):
        if name in judge.study.worth.wear.injuries:
            word = judge.state.game.content.spoken(name.removeprefix("unit."))
            who, value = words.piece(piece), ahead.read(name, piece)
            if isinstance(value, bool):
                yield tr(_FLAGS[value], piece=who, flag=word)
            else:
                label = tr("{figure} of {piece}", figure=word, piece=who)
                told = words.text(value, types[name])
                yield tr("{figure} becomes {value}", figure=label, value=told)


def _readings(judge: Judge) -> dict[str, float]:
    state, study, ahead, words = judge.state, judge.study, judge.ahead, judge.state.words
    sides, found = state.game.side_records, {}
    for index, side in enumerate(sides):
        found[tr("score of {side}", side=side.name)] = float(state.ask("score", index))
        if not study.worth.wear.health:
            found[tr("pieces of {side}", side=side.name)] = len(ahead.pieces_of[index])
    for name in sorted({*study.worth.wear.health, *study.stocks, *study.sites.counters}):
        owner, id = name.split(".")
        word = state.game.content.spoken(id)
        if owner == "side":
            found[word] = float(ahead.read(name, judge.side) or 0)
        for piece in range(len(ahead.sides)) if owner == "unit" else ():
            if name in study.stocks and ahead.sides[piece] != judge.side:
                continue
            is_there = ahead.hex_of(piece) is not None or ahead.statuses[piece].id == "left"
            amount = ahead.read(name, piece) if is_there else 0
            label = tr("{figure} of {piece}", figure=word, piece=words.piece(piece))
            found[label] = float(amount or 0)
    return found
