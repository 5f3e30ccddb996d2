"""The keys of a step in a rule test. `StepPlayer` has a `_do_` method for each but `dice`."""

from typing import NamedTuple


class StepKey(NamedTuple):
    example: str
    description: str


DOINGS = {
    "dice": StepKey("[3, 10]", "The next die faces. All must be rolled."),
    "orders": StepKey("[end]", "Orders to give."),
    "until": StepKey("turn 2", 'End phases until a phase, "turn 3" or "end".'),
}
CHECKS = {
    "expect": StepKey("{turn: 2}", "Conditions that must hold, or formula: value."),
    "refused": StepKey(
        "{the order: the_rule}", "Orders that must be refused, or order: the rule that refuses it."
    ),
    "allowed": StepKey("[the order]", "Orders that must be legal."),
    "moves": StepKey(
        "{r1: {HEX: 2}}", "For a piece, {HEX: cost}, or a list of all the hexes that it can reach."
    ),
    "odds": StepKey("{the order: {b1: 1.5}}", "For an order, each piece's expected loss."),
    "says": StepKey("[some words]", "Words that must be said in this step."),
    "fired": StepKey("[a_rule]", "Rules that must take effect in this step."),
    "not_fired": StepKey("[a_rule]", "Rules that must not take effect in this step."),
    "laws_broken": StepKey("[a_law]", "Laws that must be broken in this step."),
    "laws_kept": StepKey("all", 'Laws that must not be broken in this step, or "all".'),
}
STEP_KEYS = DOINGS | CHECKS
NOTES = ("name", "description", "source")
