"""What happened, as typed records. Text, pages and statistics all read these."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from melthoen.core.language.symbols import Message
from melthoen.core.play.accounts import Account, account_of
from melthoen.core.play.wording import Wording
from melthoen.core.runtime.chance import Die
from melthoen.core.runtime.slots import World
from melthoen.core.runtime.trace import Working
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

    def as_json(self) -> dict[str, Any]:
        found = {key: value for key, value in vars(self).items() if value is not None}
        return found | ({"account": self.account.as_json()} if self.account else {})


def events_of(wording: Wording, world: World, log: Iterable[tuple[Any, Any]]) -> list[Event]:
    found = (_event(wording, world, what, arguments) for what, arguments in log)
    return [event for event in found if event]


def _event(wording: Wording, world: World, what: Any, arguments: Any) -> Event | None:
    if isinstance(what, Working):
        account = account_of(wording, world, what)
        if account is None:
            return None
        return Event("account", str(account), rule=account.value, account=account)
    if isinstance(what, Message):
        values = zip(what.names, arguments, what.types, strict=True)
        data = {name: wording.plain(world, value, type) for name, value, type in values}
        text = wording.message(world, what, arguments)
        return Event("say", text, data, *_origin(what), what.template)
    if isinstance(what, Die):
        result = wording.plain(world, arguments[0], NUMBER)
        data = {"die": what.record.id, "result": result, "faces": list(arguments[1:])}
        return Event("roll", f"{what.record.id} rolls {result}", data, *_origin(what.rolled_by))
    if what == "turn":
        return Event("turn", f"Turn {arguments[0]}", {"turn": arguments[0]})
    if what == "end":
        winners = [wording.sides[side] for side in arguments]
        text = f"Victory for {' and '.join(s.name for s in winners)}" if winners else "A draw"
        return Event("end", text, {"winners": [side.id for side in winners]})
    subject, index = arguments
    side = None if index is None else wording.sides[index]
    data = {"side": side and side.id}
    if what == "order":
        return Event("order", str(subject), {"order": str(subject), "action": subject.name} | data)
    text = f"{subject.name}: {side.name}" if side else subject.name
    return Event("phase", text, {"phase": subject.id} | data)


def _origin(message: Message) -> tuple[str | None, str]:
    return message.owner.name if message.owner else None, str(message.span)
