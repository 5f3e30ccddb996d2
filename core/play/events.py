"""What happened, as typed records. Text, pages and statistics all read these."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from melthoen.core.language.symbols import Message
from melthoen.core.play.accounts import Account, account_of
from melthoen.core.play.wording import Wording
from melthoen.core.runtime.chance import Die
from melthoen.core.runtime.operations import band
from melthoen.core.runtime.slots import World
from melthoen.core.runtime.trace import Working
from melthoen.core.translation.language import listed, marked, tr
from melthoen.core.types import NUMBER

Kind = Literal["turn", "phase", "order", "say", "roll", "account", "end"]


@dataclass(frozen=True)
class Event:
    """`data` holds, by `kind`:

    turn     turn
    phase    phase, side
    order    order, action, side
    say      the value in each gap of the `template`, by the gap's text
    roll     die, result, faces
    account  nothing: see `account`. Only a state that explains gives these.
    end      winners
    """

    kind: Kind
    text: str
    data: Mapping[str, Any] = field(default_factory=dict)
    rule: str | None = None
    """The rule, action or procedure that it came from."""
    place: str | None = None
    """The file and line that it came from."""
    template: str | None = None
    account: Account | None = None
    message_id: str = field(default="", compare=False, repr=False)
    """Its text with named gaps, by which it can be translated. For `say` it is the template."""
    gaps: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)

    def as_json(self) -> dict[str, Any]:
        given = ((part.name, getattr(self, part.name)) for part in fields(self) if part.repr)
        found = {key: value for key, value in given if value is not None}
        return found | ({"account": self.account.as_json()} if self.account else {})


def events_of(wording: Wording, world: World, log: Iterable[tuple[Any, Any]]) -> list[Event]:
    found = (event_of(wording, world, what, arguments) for what, arguments in log)
    return [event for event in found if event]


def event_of(wording: Wording, world: World, what: Any, arguments: Any) -> Event | None:
    """The event for one entry of the world's log."""
    if isinstance(what, Event):
        return what
    if isinstance(what, Working):
        account = account_of(wording, world, what)
        if account is None:
            return None
        return Event("account", str(account), rule=account.value, account=account)
    if isinstance(what, Message):
        values = list(zip(what.names, arguments, what.types, strict=True))
        data = {name: wording.plain(world, value, type) for name, value, type in values}
        gaps = {name: wording.text(world, value, type) for name, value, type in values}
        text, template = wording.message(world, what, arguments), what.template
        return Event("say", text, data, *_origin(what), template, message_id=template, gaps=gaps)
    if isinstance(what, Die):
        die, result = what.record.id, wording.plain(world, arguments[0], NUMBER)
        words = str(result)
        if faces := wording.content.faces.get(die):
            shown = band(faces.bands, arguments[0])
            result, words = (put(world, shown, faces.type) for put in (wording.plain, wording.text))
        data = {"die": die, "result": result, "faces": list(arguments[1:])}
        event = _told("roll", data, marked("{die} rolls {result}"), die=die, result=words)
        rule, place = _origin(what.rolled_by)
        return replace(event, rule=rule, place=place)
    if what == "turn":
        return _told("turn", {"turn": arguments[0]}, marked("Turn {turn}"), turn=str(arguments[0]))
    if what == "order_limit":
        text = marked("The phase ends after {orders} orders, which is the limit.")
        told = _told("say", {"orders": arguments[0]}, text, orders=f"{arguments[0]:,}")
        return replace(told, template=text)
    if what == "end":
        winners = [wording.sides[side] for side in arguments]
        data = {"winners": [s.id for s in winners]}
        if not winners:
            return _told("end", data, marked("A draw"), sides="")
        return _told(
            "end", data, marked("Victory for {sides}"), sides=listed(s.name for s in winners)
        )
    subject, index = arguments
    side = None if index is None else wording.sides[index]
    data = {"side": side and side.id}
    if what == "order":
        data = {"order": str(subject), "action": subject.name} | data
        return _told("order", data, "{order}", order=str(subject))
    data = {"phase": subject.id} | data
    if side is None:
        return _told("phase", data, "{phase}", phase=subject.name)
    return _told("phase", data, "{phase}: {side}", phase=subject.name, side=side.name)


def _told(kind: Kind, data: Mapping[str, Any], message_id: str, /, **gaps: str) -> Event:
    return Event(kind, tr(message_id, **gaps), data, message_id=message_id, gaps=gaps)


def _origin(message: Message) -> tuple[str | None, str]:
    return message.owner.name if message.owner else None, str(message.span)
