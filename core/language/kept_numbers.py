"""Holding numbers to their limits where they pass into a save or an order.

`+` and `-` check nothing, for speed. So a sum may be too long to write down, or have no answer, as
`never - never` has none. A number variable checks what it is given. The rest is checked here.
"""

import ast
from collections.abc import Callable
from typing import Any

from melthoen.core.language import emit
from melthoen.core.language.context import Context
from melthoen.core.runtime.operations import fit
from melthoen.core.types import Type

Fitter = Callable[[Any], Any]


def kept(context: Context, value: ast.expr, type: Type) -> ast.expr:
    """A value with each number in it fitted."""
    if fitter := _fitter(context, type, frozenset(["Route", "Step"])):
        return emit.expression("fitter(x)", fitter=context.constant(fitter), x=value)
    return value


def _fitter(context: Context, type: Type, passed: frozenset[str]) -> Fitter | None:
    """None if there is no number in the type. The bundles in `passed` are not looked into."""
    if type.name == "number":
        return lambda number: None if number is None else fit(number)
    if type.name == "list" and type.item and (each := _fitter(context, type.item, passed)):
        return lambda items: None if items is None else tuple(map(each, items))
    if type.name != "bundle" or type.of in passed:
        return None
    parts = context.types.bundles.get(type.of, ())
    fitters = [_fitter(context, part.type, passed | {type.of}) for part in parts]
    if not any(fitters):
        return None
    return lambda bundle: (
        bundle and tuple(f(part) if f else part for f, part in zip(fitters, bundle, strict=True))
    )
