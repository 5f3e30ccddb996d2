"""An order in the making. Every question and option comes from the declared actions.

The page holds a `Draft` and sends it whole after each click, so the server remembers nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from melthoen.core.api import (
    Action,
    Choice,
    IllegalAction,
    MalformedOrder,
    Record,
    RuleError,
    State,
    number_text,
)
from melthoen.core.language.program import ActionCode
from melthoen.core.language.typenames import ROUTE
from melthoen.core.play.actions import Moment
from melthoen.core.runtime.choices import Arguments
from melthoen.core.runtime.slots import ACTING, HEX, ID, RANDOM, SIDE, STATUS
from melthoen.pages.descriptions import heading, record_card
from melthoen.pictures.looks import Looks


@dataclass(frozen=True)
class Draft:
    piece: str | None = None
    """The piece that the player has picked up."""
    action: str | None = None
    given: dict[str, str | list[str]] = field(default_factory=dict)
    """By choice, as an order spells it. A group is a list, and "" leaves a choice out."""
    via: list[str] = field(default_factory=list)


@dataclass
class Question:
    """One choice of an action, given those before it."""

    choice: Choice
    options: dict[str, Any]
    """The engine's value for each spelling."""
    answer: str | list[str] | None
    names_actor: bool

    @property
    def value(self) -> Any:
        if isinstance(self.answer, list):
            return tuple(self.options[word] for word in self.answer)
        return self.options[self.answer or ""]

    @property
    def is_on_map(self) -> bool:
        aims = self.choice.type.name in ("hex", "unit") or self.choice.type == ROUTE
        return aims and not (self.names_actor or self.choice.group) and any(self.options)


class Drafter:
    """Answers drafts in one position."""

    def __init__(self, state: State, looks: Looks) -> None:
        self.state, self.world, self.looks = state, state.world, looks
        self.wording = state.game.wording
        self.orders: dict[ActionCode, list[Arguments]] = {}
        self.plain: list[str] = []
        """Which of "end" and "pass" are legal."""
        legal = state.legal_actions()
        for verb, block in zip(legal._verbs, legal._blocks, strict=True):
            if isinstance(verb, str):
                self.plain.append(verb)
            elif block:
                self.orders.setdefault(verb, []).extend(block)
        self.orders = dict(sorted(self.orders.items(), key=lambda pair: not _moves(pair[0])))
        self._actors = {code: self._actor(code) for code in self.orders}

    def _actor(self, code: ActionCode) -> int | None:
        """Which choice says who acts: the first that always names the acting side's own pieces."""
        for at, choice in enumerate(code.choices):
            if choice.type.name == "unit" and not choice.conditional:
                named = {piece for order in self.orders[code] for piece in _members(order[at])}
                if {self.world[SIDE][piece] for piece in named} == {self.world[ACTING]}:
                    return at
        return None

    def _orders_of(self, code: ActionCode, piece: int | None) -> list[Arguments]:
        at = self._actors[code]
        if piece is None:
            return self.orders[code]
        return [] if at is None else [o for o in self.orders[code] if piece in _members(o[at])]

    def ready(self, only: ActionCode | None = None) -> list[str]:
        """The pieces that have something to do."""
        found: set[int] = set()
        for code, at in self._actors.items():
            if at is not None and only in (None, code):
                found.update(piece for order in self.orders[code] for piece in _members(order[at]))
        return [self.world[ID][piece] for piece in sorted(found)]

    def answer(self, draft: Draft) -> dict[str, Any]:
        piece = None if draft.piece is None else self.state.piece_index(draft.piece)
        codes = [code for code in self.orders if self._orders_of(code, piece)]
        code = next((c for c in codes if c.name == draft.action), None) or self._usual(codes, piece)
        questions = self._questions(code, piece, draft.given) if code else []
        found: dict[str, Any] = {
            "piece": draft.piece,
            "action": code and code.name,
            "actions": [_offer(c) for c in codes] + self._refused(codes, piece),
            "ready": self.ready(code if piece is None else None),
            "questions": [self._asked(question) for question in questions],
            "spots": self._spots(code, questions) if code else [],
            "order": None,
        }
        taken = {spot["hex"] for spot in found["spots"]}
        for other in (c for c in codes if c is not code):
            spots = self._spots(other, self._questions(other, piece, {}))
            found["spots"] += [s for s in spots if s["hostile"] and s["hex"] not in taken]
        if code and all(question.answer is not None for question in questions):
            found |= self._completed(code, questions, draft.via)
        return found

    def _usual(self, codes: list[ActionCode], piece: int | None) -> ActionCode | None:
        """What a piece that is picked up most likely wants, or all that a window offers."""
        if piece is not None:
            codes = list(filter(_moves, codes))[:1] or codes
        wanted = piece is not None or self.state.window
        return codes[0] if wanted and len(codes) == 1 else None

    def _refused(self, codes: list[ActionCode], piece: int | None) -> list[dict[str, Any]]:
        """The other actions of this phase, each with the reason that the piece cannot take it."""
        if piece is None or self.world[SIDE][piece] != self.world[ACTING]:
            return []
        found = []
        for code in self.state.game.turns("fast").offered(self.world)[0]:
            if code.starts_with_piece and code not in codes:
                refusal, _ = self._try(f"{code.name} {self.world[ID][piece]}", partial=True)
                found.append(_offer(code) | {"refusal": refusal or "there is nothing to choose"})
        return found

    def _questions(self, code: ActionCode, piece: int | None, given: Any) -> list[Question]:
        """Each choice in turn, as far as the first that the player has yet to make."""
        every, own, questions = self.orders[code], self._orders_of(code, piece), []
        for at, choice in enumerate(code.choices):
            acts = at == self._actors[code]
            if choice.group:
                pool = sorted({item for order in every for item in order[at]}, key=_rank)
                options = {self._word(item, choice): item for item in pool}
                usual = [self._word(item, choice) for item in own[0][at]]
                wanted = given.get(choice.name)
                answer: Any = [w for w in options if isinstance(wanted, list) and w in wanted]
                answer = answer or usual
            else:
                options = {self._word(order[at], choice): order[at] for order in own}
                answer = _settled(choice, options, given.get(choice.name))
            questions.append(question := Question(choice, options, answer, acts))
            if answer is None:
                break
            every = self._narrowed(every, at, question)
            own = every if choice.group else self._narrowed(own, at, question)
        return questions

    def _narrowed(self, orders: list[Arguments], at: int, question: Question) -> list[Arguments]:
        """A group that is not listed may do whatever a listed one with some of its members may."""
        choice, value = question.choice, question.value
        if not choice.group:
            return [order for order in orders if self._word(order[at], choice) == question.answer]
        same = [order for order in orders if set(order[at]) == set(value)]
        return same or [order for order in orders if set(order[at]) & set(value)]

    def _word(self, value: Any, choice: Choice) -> str:
        if value is None:
            return ""
        return "yes" if value is True else self.wording.word(self.world, value, choice.type)

    def _asked(self, question: Question) -> dict[str, Any]:
        choice, options = question.choice, []
        for word, value in question.options.items():
            option = {"word": word, "label": self.wording.text(self.world, value, choice.type)}
            if value is None:
                option["label"] = "the usual" if choice.optional else "none"
            elif isinstance(value, Record):
                card = record_card(self.looks, value)
                option["label"] = card["title"]
                option["about"] = f"{card['about']} {heading(', '.join(card['facts']))}".strip()
            options.append(option)
        return {
            "name": choice.name,
            "label": "To" if choice.type == ROUTE else heading(choice.name),
            "kind": "route" if choice.type == ROUTE else choice.type.name,
            "group": choice.group,
            "actor": question.names_actor,
            "options": options,
            "answer": question.answer,
        }

    def _spots(self, code: ActionCode, questions: list[Question]) -> list[dict[str, Any]]:
        """Where a click would answer the latest question that is about the map."""
        question = next((q for q in reversed(questions) if q.is_on_map), None)
        if question is None:
            return []
        world, type, found = self.world, question.choice.type, []
        hostile = self.state.ask("enemy_hexes", world[ACTING])
        for word, value in question.options.items():
            spot = {"action": code.name, "choice": question.choice.name, "word": word}
            if value is None:
                continue
            if type == ROUTE:
                spot |= {"cost": number_text(value[1]), "way": _way(value)}  # type: ignore[dict-item]
            elif type.name == "unit":
                if world[STATUS][value].id != "present":
                    continue
                spot["piece"] = word
            hex = value[0] if type == ROUTE else world[HEX][value] if "piece" in spot else value
            found.append(spot | {"hex": hex, "hostile": bool(hostile >> hex & 1)})
        return found

    def _completed(self, code: ActionCode, questions: list[Question], via: list[str]) -> Any:
        values = [question.value for question in questions]
        order = str(Action(code, tuple(values), Moment(self.wording, self.world[ID])))
        if via and any(question.choice.type == ROUTE for question in questions):
            order = " ".join([order, "via", *via])
        refusal, chance = self._try(order)
        return {"order": order, "refusal": refusal, "chance": chance}

    def _try(self, order: str, *, partial: bool = False) -> tuple[str, bool]:
        """Why an order is refused, and whether chance enters it. The game's dice are not seen."""
        view = self.state.view()
        dice = view.world[RANDOM]
        try:
            view.apply(order)
        except RuleError as error:
            return str(error), False
        except IllegalAction as error:
            unfinished = partial and isinstance(error, MalformedOrder)
            return "" if unfinished else str(error).partition(" is refused: ")[2] or str(
                error
            ), False
        return "", view.world[RANDOM] != dice


def _moves(code: ActionCode) -> bool:
    return any(choice.type == ROUTE for choice in code.choices)


def _members(value: Any) -> Sequence[Any]:
    return value if isinstance(value, tuple) else () if value is None else (value,)


def _rank(item: Any) -> Any:
    return item.index if isinstance(item, Record) else item


def _way(route: Any) -> list[int]:
    return [*(step[0] for step in route[2][:1]), *(step[1] for step in route[2])]


def _offer(code: ActionCode) -> dict[str, Any]:
    return {"name": code.name, "label": heading(code.name), "about": code.declaration.description}


def _settled(choice: Choice, options: dict[str, Any], wanted: Any) -> str | None:
    """The player's answer, or else the one that goes without saying."""
    if isinstance(wanted, str) and wanted in options:
        return wanted
    if "" in options:
        return ""
    return next(iter(options)) if len(options) == 1 and choice.type != ROUTE else None
