"""The language's own words."""

RESERVED = frozenset(
    """all and cancel choose default else exists for has if in is it let never no not nothing offer
    or otherwise raise require return roll say sorted stop then when where with yes""".split()  # noqa: SIM905
)
"""Words that cannot name a value, a procedure, a variable or a constant."""

DECLARATIONS = ("rule", "value", "procedure", "action", "event", "window", "type", "law")
