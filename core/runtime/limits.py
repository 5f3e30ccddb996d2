"""The limits on play. Each is far above real use; docs/limits.md states them."""

STEPS = 30_000_000
"""For one order or one list of legal actions. A step is about one word of a rule."""
DEPTH = 30
NUMBER = 10**18
PLACES = 9
"""The decimal places that are kept of a fraction whose parts outgrow that."""
LIST = 200_000
CHOICES = 8
WINDOWS = 1_000
EFFECTS = 10_000
EVENTS = 200_000
PHASES_A_TURN = 1_000
ORDERS_A_PIECE = 50
"""In one phase. After this many for each piece, and as many again, only `end` is offered."""
ORDER_LENGTH = 2_000
GROUP_ORDER_LENGTH = 1_000_000
"""Of an order that can name a group, which may hold every piece."""
TRIES = 100_000
"""Of orders that are not usually listed, when a side must act and no usual one is legal."""
TOO_DEEP = f"rules have set each other off more than {DEPTH} deep, which is the limit"


class Failure(Exception):
    """A rule cannot go on. Whoever catches it finds the rule's line from the traceback."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message, self.hint = message, hint


FAILURES = (
    Failure,
    ArithmeticError,
    TypeError,
    AttributeError,
    LookupError,
    ValueError,
    RecursionError,
)
"""What running a faulty rule can raise."""
