"""An order in the making. Every question and option comes from the declared actions.

The page holds a `Draft` and sends it whole after each click, so the server remembers nothing.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Any

from melthoen.core.api import (
    ActionType,
    Choice,
    ChosenRoute,
    IllegalAction,
    Record,
    RuleError,
    State,
    Watch,
    number_text,
    quoted,
    tr,
)
from melthoen.core.api.explanations import why_refused
from melthoen.pages.descriptions import heading, record_card
from melthoen.pictures.looks import Looks

_ON_MAP = ("hex", "unit")
Arguments = tuple[Any, ...]
"""What one order says: a value for each choice."""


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
        aims = self.choice.type.name in _ON_MAP or self.choice.is_route
        return aims and not (self.names_actor or self.choice.group) and any(self.options)


class Drafter:
    """Answers drafts in one position."""

    def __init__(self, state: State, looks: Looks) -> None:
        self.state, self.looks, self.words = state, looks, state.words
        self._pieces = [state.piece(piece) for piece in range(len(state.piece_ids))]
        self._acting = state.course.acting
        legal = state.legal_actions()
        self.plain = [legal.way_out.name] if legal.way_out else []
        """Which of "end" and "pass" is legal."""
        self.orders: dict[ActionType, list[Arguments]] = {}
        for group in sorted(legal.groups(), key=lambda group: group.type.route_at is None):
            self.orders.setdefault(group.type, []).extend(order.arguments for order in group)
        self._actors = {action: self._actor(action) for action in self.orders}

    def _actor(self, action: ActionType) -> int | None:
        """Which choice says who acts: the first that always names the acting side's own pieces."""
        for at, choice in enumerate(action.choices):
            if choice.type.name == "unit" and not choice.conditional:
                named = {piece for order in self.orders[action] for piece in _members(order[at])}
                if {self._pieces[piece].side for piece in named} == {self._acting}:
                    return at
        return None

    def _orders_of(self, action: ActionType, piece: int | None) -> list[Arguments]:
        at = self._actors[action]
        if piece is None:
            return self.orders[action]
        return [] if at is None else [o for o in self.orders[action] if piece in _members(o[at])]

    def ready(self, only: ActionType | None = None) -> list[str]:
        """The pieces that have something to do."""
        found: set[int] = set()
        for action, at in self._actors.items():
            if at is not None and only in (None, action):
                found.update(
                    piece for order in self.orders[action] for piece in _members(order[at])
                )
        return [self._pieces[piece].id for piece in sorted(found)]

    def _index(self, id: str | None) -> int | None:
        return None if id is None else self.state.piece(id).index

    def answer(self, draft: Draft) -> dict[str, Any]:
        piece = self._index(draft.piece)
        actions = [action for action in self.orders if self._orders_of(action, piece)]
        action = next((c for c in actions if c.name == draft.action), None) or self._usual(
            actions, piece
        )
        questions = self._questions(action, piece, draft.given) if action else []
        found: dict[str, Any] = {
            "piece": draft.piece,
            "action": action and action.name,
            "actions": [_offer(c) for c in actions] + self._refused(actions, piece),
            "ready": self.ready(action if piece is None else None),
            "questions": [self._asked(question) for question in questions],
            "spots": self._spots(action, questions) if action else [],
            "order": None,
        }
        taken = {spot["hex"] for spot in found["spots"]}
        for other in (c for c in actions if c is not action):
            spots = self._spots(other, self._questions(other, piece, {}))
            found["spots"] += [s for s in spots if s["hostile"] and s["hex"] not in taken]
        if action and all(question.answer is not None for question in questions):
            found |= self._completed(action, questions, draft.via)
        return found

    def _usual(self, actions: list[ActionType], piece: int | None) -> ActionType | None:
        """What a piece that is picked up most likely wants, or all that there is to do."""
        if piece is not None:
            actions = [action for action in actions if action.route_at is not None][:1] or actions
        wanted = piece is not None or self.state.window or not self.ready()
        return actions[0] if wanted and len(actions) == 1 else None

    def _refused(self, actions: list[ActionType], piece: int | None) -> list[dict[str, Any]]:
        """The other actions of this phase, each with the reason that the piece cannot take it."""
        if piece is None or self._pieces[piece].side != self._acting:
            return []
        found = []
        for action in (action for action in self.state.offered if action not in actions):
            if refusal := why_refused(self.state, action.name, piece, {}):
                found.append(_offer(action) | {"refusal": refusal})
        return found

    def refusals_at(self, draft: Draft, hex: int, target: str | None) -> list[list[str]]:
        """Why a click on a hex, or on a piece in it, gives no order: each action with its reason.

        A piece that has been picked up to move may have been meant to strike an enemy instead.
        """
        piece, aimed = self._index(draft.piece), self._index(target)
        actions = [action for action in self.state.offered if action.name == draft.action]
        if not actions or (aimed is not None and actions[0].route_at is not None):
            strikes = [action for action in self.state.offered if action.route_at is None]
            own = [a for a in strikes if a in self.orders and self._orders_of(a, piece)]
            actions = (aimed is not None and (own or strikes)) or list(self.state.offered)
        found = []
        for action in actions:
            is_drafted = action.name == draft.action and action in self.orders
            questions = self._questions(action, piece, draft.given) if is_drafted else []
            given = {
                at: question.value
                for at, question in enumerate(questions)
                if question.answer and question.choice.type.name not in _ON_MAP
                if not question.choice.is_route
            }
            if reason := why_refused(self.state, action.name, piece, given, hex, aimed):
                found.append([_label(action), reason])
        return found

    def _questions(self, action: ActionType, piece: int | None, given: Any) -> list[Question]:
        """Each choice in turn, as far as the first that the player has yet to make."""
        every, own, questions = self.orders[action], self._orders_of(action, piece), []
        for at, choice in enumerate(action.choices):
            acts = at == self._actors[action]
            if choice.group:
                pool = reduce(or_, (Counter[Any](order[at]) for order in every))
                options = self._copies(sorted(pool.elements(), key=_rank), choice)
                usual = list(self._copies(own[0][at], choice))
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
        same = [order for order in orders if Counter(order[at]) == Counter(value)]
        return same or [order for order in orders if set(order[at]) & set(value)]

    def _copies(self, items: Sequence[Any], choice: Choice) -> dict[str, Any]:
        """Equal items are ticked one by one, so the second "feint" is spelt "feint 2"."""
        found, seen = {}, Counter[str]()
        for item in items:
            word = self._word(item, choice)
            seen[word] += 1
            found[word if seen[word] == 1 else f"{word} {seen[word]}"] = item
        return found

    def _word(self, value: Any, choice: Choice) -> str:
        if value is None:
            return ""
        return "yes" if value is True else self.words.word(value, choice.type)

    def _asked(self, question: Question) -> dict[str, Any]:
        choice, options = question.choice, []
        for word, value in question.options.items():
            option = {"word": word, "label": self.words.text(value, choice.type)}
            if value is None:
                option["label"] = tr("the usual") if choice.optional else tr("none")
            elif isinstance(value, Record):
                card = record_card(self.looks, value)
                option["label"] = card["title"]
                option["about"] = f"{card['about']} {heading(', '.join(card['facts']))}".strip()
            options.append(option)
        return {
            "name": choice.name,
            "label": tr("To") if choice.is_route else heading(self.words.term(choice.name)),
            "kind": "route" if choice.is_route else choice.type.name,
            "group": choice.group,
            "actor": question.names_actor,
            "options": options,
            "answer": question.answer,
        }

    def _spots(self, action: ActionType, questions: list[Question]) -> list[dict[str, Any]]:
        """Where a click would answer the latest question that is about the map."""
        question = next((q for q in reversed(questions) if q.is_on_map), None)
        if question is None:
            return []
        choice, found = question.choice, []
        hostile = self.state.ask("enemy_hexes", self._acting)
        for word, value in question.options.items():
            spot: dict[str, Any] = {"action": action.name, "choice": choice.name, "word": word}
            hex = value
            if value is not None and choice.is_route:
                route = ChosenRoute.of(value)
                hex, spot["cost"], spot["way"] = route.hex, number_text(route.cost), route.way
            elif value is not None and choice.type.name == "unit":
                hex, spot["piece"] = self._pieces[value].hex, word
            if hex is not None:
                found.append(spot | {"hex": hex, "hostile": bool(hostile >> hex & 1)})
        return found

    def _completed(self, action: ActionType, questions: list[Question], via: list[str]) -> Any:
        order = str(self.state.action_of(action, [question.value for question in questions]))
        if via and action.route_at is not None:
            order = " ".join([order, "via", *via])
        refusal, chance = self._try(order)
        return {"order": order, "refusal": refusal, "chance": chance}

    def _try(self, order: str) -> tuple[str, bool]:
        """Why an order is refused, and whether chance enters it. The game's dice are not seen."""
        view = self.state.view()
        view.watch(Watch.CHANGES)
        try:
            view.apply(order)
        except RuleError as error:
            return str(error), False
        except IllegalAction as error:
            opening = tr("{order} is refused: {reason}", order=quoted(order), reason="")
            return str(error).removeprefix(opening), False
        return "", view.drew_on_chance


def _members(value: Any) -> Sequence[Any]:
    return value if isinstance(value, tuple) else () if value is None else (value,)


def _rank(item: Any) -> Any:
    return item.index if isinstance(item, Record) else item


def _label(action: ActionType) -> str:
    return heading(action.declaration.pack.phrasebook.term(action.name))


def _offer(action: ActionType) -> dict[str, Any]:
    return {
        "name": action.name,
        "label": _label(action),
        "about": action.declaration.description,
    }


def _settled(choice: Choice, options: dict[str, Any], wanted: Any) -> str | None:
    """The player's answer, or else the one that goes without saying."""
    if isinstance(wanted, str) and wanted in options:
        return wanted
    if "" in options:
        return ""
    return next(iter(options)) if len(options) == 1 and not choice.is_route else None
