"""One order and all that followed it: its story with the dice, and its marks on the map."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from melthoen.core.api import (
    Account,
    Action,
    Change,
    Event,
    Game,
    State,
    TerrainChanged,
    Tracks,
    VariableSet,
    Watch,
    plain_number,
    told_mark,
    tr,
    tracks_of,
)
from melthoen.core.api.explanations import Lookup, events_and_lookups
from melthoen.core.api.seen import seen_by
from melthoen.pages.descriptions import heading
from melthoen.pages.table_cells import cell_line
from melthoen.pictures.looks import spoken
from melthoen.saves import Match

Step = dict[str, Any]

_UNMARKED: Step = {"trails": [], "strikes": [], "losses": [], "changed": []}


def replayed_steps(
    match: Match, first: int = 0, viewer: str | None = None
) -> Iterator[tuple[State, Step]]:
    """Play a game again, giving each position from an order on with the step that led to it.

    Explaining is slow, so an order is explained only once it is known to roll dice. Where the
    rules or the position change between orders, all are.
    """
    earlier = None
    is_set_up = any(change.position for change in match.changes if change.after == 0)
    for again in match.retrace(explain=bool(match.changes)):
        state = again.state
        if state.decisions >= first:
            if earlier and any(event.kind == "roll" for event in state.events):
                earlier.apply(str(state.last_action))
                state = earlier
            shown = match.rewound(0).state if is_set_up and not state.decisions else state
            yield seen_by(shown, viewer), step_of(seen_by(state, viewer))
            earlier = (
                None
                if match.changes
                else state.sandbox(Watch.WORKINGS | Watch.CHANGES | Watch.LAWS)
            )


def step_of(state: State) -> Step:
    """Of the order just given, or of the start."""
    game, action, events = state.game, state.last_action, state.events
    verb = next((event.data["action"] for event in events if event.kind == "order"), "end")
    lines = [*_lines(state, verb), *_afterwords(state)]
    if (order := next((event for event in events if event.kind == "order"), None)) is None:
        return {"order": "", "side": None, "lines": lines, **_UNMARKED}
    changes = state.changes
    tracks = tracks_of(changes)
    return {
        "order": order.text,
        "caption": _caption(state, order.text, action),
        "side": game.sides.index(order.data["side"]),
        "lines": lines,
        "trails": _trails(state, tracks),
        "strikes": _strikes(state, action, tracks) if action else [],
        "losses": _losses(state, changes, tracks),
        "changed": _changed(changes, tracks),
    }


def _caption(state: State, order: str, action: Action | None) -> str:
    """An order with its pieces and records by name."""
    names, choices = {}, {}
    for choice, item in action.items() if action else ():
        if choice.type.name in ("unit", "record", "side"):
            word = state.words.word(item, choice.type)
            names[word], choices[word] = state.words.text(item, choice.type), choice
    verb, *words = order.split()
    markers = [verb, *(choice.marker for choice, _ in action.items())] if action else [verb]
    others = {word: state.words.term(word) for word in markers}
    others |= {"end": tr("end"), "pass": tr("pass"), "via": tr("via")}
    parts = [heading(others[verb])]
    for earlier, word in zip(["", *words], words, strict=False):
        between = " "
        if earlier in names and word in names:
            between = ", " if choices[earlier] is choices[word] else " · "
        parts += [between, (others | names).get(word, word)]
    return "".join(parts)


def is_blank(step: Step) -> bool:
    """Whether nothing of it was seen."""
    return not (step["order"] or step["lines"])


def _afterwords(state: State) -> Iterator[dict[str, Any]]:
    """Why the game has ended, and which laws have been broken."""
    if ending := state.ending:
        yield {"kind": "ending", "text": ending.text}
    for breach in state.breaches:
        law = state.words.term(breach.law.name)
        text = tr("The law {law} is broken: {reason}", law=law, reason=breach.text)
        text += f" ({breach.place})"
        yield {"kind": "law", "text": text}


def note(text: str) -> Step:
    """A step that is no order."""
    return {"order": "", "side": None, "lines": [{"kind": "phase", "text": text}], **_UNMARKED}


def _lines(state: State, verb: str) -> list[dict[str, Any]]:
    """Accounts are kept only where dice are rolled. Those of the order itself start open."""
    game = state.game
    stretches: list[list[Event]] = [[]]
    lookups: dict[int, dict[Any, Lookup]] = {}
    for told in events_and_lookups(state):
        if isinstance(told, Event):
            stretches += [[]] if told.kind in ("phase", "turn") else []
            stretches[-1].append(told)
        elif roll := _roll_for(told, stretches[-1]):
            lookups.setdefault(id(roll), {})[told.table.id] = told
    lines: list[dict[str, Any]] = []
    for stretch in stretches:
        rolls = [at for at, event in enumerate(stretch) if event.kind == "roll"]
        is_own = stretch is stretches[0] and verb != "end"
        for at, event in enumerate(stretch):
            if event.kind == "roll":
                die = game.content.records["dice"][event.data["die"]]
                form = {"sides": die["sides"], "digits": die["digits"]}
                if die.id in game.content.faces:
                    form["shows"] = event.gaps["result"]
                lines.append(
                    {
                        "kind": "roll",
                        **form,
                        **event.data,
                        "die": state.words.record("dice", die.id),
                    }
                )
                lines += [cell_line(state, one) for one in lookups.get(id(event), {}).values()]
            elif event.account and rolls and at < rolls[-1] + 3 and tells(event.account):
                own = is_own and at < rolls[0] + 2
                lines.append({"kind": "account", "open": own, **working(game, event.account)})
            elif event.kind in ("say", "phase", "turn", "end"):
                lines.append({"kind": event.kind, "text": event.text})
    return lines


def _roll_for(lookup: Lookup, earlier: list[Event]) -> Event | None:
    """The roll that a table is read with. A value's own table of figures is read with none."""
    if lookup.depth > (lookup.table.rows.type.name == "number"):
        return None
    return next((event for event in reversed(earlier) if event.kind == "roll"), None)


def tells(account: Account) -> bool:
    return bool(account.parts or len(account.lines) > 1 or account.result != "0")


def working(game: Game, account: Account) -> dict[str, Any]:
    """An account in a player's words: each line is its amount, its name and where it is from."""
    lines = []
    for line in account.lines:
        rule = game.rules["rule"].get(line.rule or "")
        where = " ".join(filter(None, [f"{line.file}:{line.line}", told_mark(line.source)]))
        if rule:
            lines.append([line.amount, spoken(line.words), f"{rule.description} ({where})".strip()])
        elif len(account.lines) > 1 and line.amount != "0":
            named = line.label.replace(" ", "_").isidentifier() and line.label != account.value
            words = spoken(line.words) if named else tr("base")
            lines.append([line.amount, words, f"{line.words} ({where})"])
    parts = [working(game, part) for part in account.parts]
    amounts = {line[0].lstrip("+-x/=") for line in lines}
    return {
        "name": heading(account.words),
        "about": account.about,
        "result": account.result,
        "lines": lines,
        "parts": [p for p in parts if p["lines"] or p["parts"] or p["result"] not in amounts],
    }


def _hex_before(state: State, piece: int, tracks: Tracks) -> int | None:
    return tracks[piece][0] if piece in tracks else state.piece(piece).hex


def _trails(state: State, tracks: Tracks) -> list[dict[str, Any]]:
    """Each piece that moved, with every hex of its way since it last left the first."""
    found = []
    for index, track in sorted(tracks.items()):
        way, piece = [hex for hex in track if hex is not None], state.piece(index)
        if track[0] not in (None, way[-1]):
            start = max(at for at, hex in enumerate(way) if hex == track[0])
            found.append({"piece": piece.id, "side": piece.side, "way": way[start:]})
    return found


def _strikes(state: State, action: Action, tracks: Tracks) -> list[list[int]]:
    """From the hex of each piece that an order sets to work, to each other place that it names."""
    named = list(action.items())
    in_groups = [item for choice, item in named if choice.type.name == "unit" and choice.group]
    actors = in_groups or action.pieces[:1]
    aims = [item for choice, item in named if choice.type.name == "hex"]
    aims += [_hex_before(state, piece, tracks) for piece in action.pieces if piece not in actors]
    arrows = set()
    for actor in actors:
        if (origin := _hex_before(state, actor, tracks)) is not None:
            arrows |= {(origin, h) for h in aims if h not in (None, origin, state.piece(actor).hex)}
    return sorted(map(list, arrows))


def _losses(state: State, changes: list[Change], tracks: Tracks) -> list[list[Any]]:
    """Each hex where strength was lost, with how much."""
    strength = state.game.content.report.get("strength")
    by_piece: Counter[int] = Counter()
    for change in changes:
        if isinstance(change, VariableSet):
            owner, piece, name, _ = change.subject
            if owner == "unit" and name == strength:
                by_piece[piece] += (change.old or 0) - (change.new or 0)
    by_hex: Counter[int] = Counter()
    for piece, loss in sorted(by_piece.items()):
        before, now = _hex_before(state, piece, tracks), state.piece(piece).hex
        if loss > 0 and before is not None:
            by_hex[before if now is None else now] += loss
    return [[hex, plain_number(loss)] for hex, loss in by_hex.items()]


def _changed(changes: list[Change], tracks: Tracks) -> list[int]:
    """The hexes where a piece has appeared, or the terrain is another."""
    entered = {track[-1] for track in tracks.values() if track[0] is None}
    subjects = [change.subject for change in changes if isinstance(change, TerrainChanged)]
    reshaped = {subject.of for subject in subjects if subject.owner == "hex"}
    return sorted(hex for hex in entered | reshaped if hex is not None)
