"""How the rules limit which of a side's pieces may act in a turn, as by cards or commands."""

from melthoen.bots.study.drill import Drill
from melthoen.core.api import ActionType
from melthoen.core.api.lookahead import Lookahead


class Rations:
    def __init__(self, drill: Drill) -> None:
        self._reading = reading = drill.reading
        keys = {key for mover in drill.movers for key in drill.keys.get(mover, ())}
        names = {name for name, _ in keys}.difference(reading.summons)
        self._badges = sorted((key for key in keys if key[0][:5] == "unit."), key=lambda k: k[0])
        attacks = [weapon.action for weapon in drill.weapons]
        others = [a for a in reading.actions if a not in drill.movers and a not in attacks]
        self.permits = {a for a in others if a.starts_with_piece and names & reading.does[a].writes}
        """The actions that let their piece move. They are taken to be in short supply."""
        self.actions = self.permits | set(filter(self._spends, reading.actions))
        """Those, and the actions that use up something which a side's pieces have between them."""
        self.are_short = bool(names) or not self.actions.isdisjoint(drill.movers)
        """Whether only some of a side's pieces may get an order in a turn."""
        self.marches = {a for a in drill.movers if a.moves_its_piece or _names_only_a_hex(a)}
        """The actions that take their piece to a hex that they name."""
        deeds = {*self.marches, *attacks, *self.permits}
        asked = {name for deed in deeds for name in reading.needs[deed].reads}
        self.pools = {name for name in asked if name.startswith(("side", "game"))}
        """The variables, of no one piece, on which those and the attacks depend."""
        self.openers = {a for a in others if a not in deeds and self.pools & reading.does[a].writes}
        """The other actions that may change which pieces can act, as playing a card does."""
        declared = reading.content.variables.get("side", {})
        hands = {f"side.{name}" for name, variable in declared.items() if variable.secret}
        self.are_secret = any(hands & reading.needs[opener].reads for opener in self.openers)
        """Whether those depend on something that the enemy cannot see."""
        known = deeds | self.openers
        self.asides = [
            a for a in reading.actions if a.starts_with_piece and a.phases and a not in known
        ]
        """What else a piece can be told to do."""

    def _spends(self, action: ActionType) -> bool:
        reading = self._reading
        shared = {name for name in reading.does[action].writes if name.startswith(("side", "game"))}
        counted = {name for name in shared if reading.kind_of(name) != "area"}
        return action.starts_with_piece and bool(
            counted & (reading.needs[action].reads | reading.steering)
        )

    def lacks_a_permit(self, ahead: Lookahead, piece: int) -> bool:
        wanting = (ahead.read(name, piece) != value for name, value in self._badges)
        return bool(self.permits) and any(wanting)


def _names_only_a_hex(action: ActionType) -> bool:
    return [choice.type.name for choice in action.choices] == ["unit", "hex"]
