"""A test or a count about one hex, rewritten to answer for every hex at once.

`distance(it, hex) <= 2` becomes the disc around `it`, and `any` becomes a union. A test gives an
area, in which -1 is everywhere. A form that is not known here raises `Unsupported`.
"""

import ast
from collections.abc import Callable

from melthoen.core.language import built_ins, emit
from melthoen.core.language.context import Context
from melthoen.core.language.substitution import mentions, substituted
from melthoen.core.runtime import areas, slots

_MIRRORED: dict[type, type] = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
_ROSTERS = {"units_at": slots.UNITS_OF, "pieces_at": slots.PIECES_OF}
_BY_DISTANCE = {
    ast.LtE: "near(grid, x, n)",
    ast.Gt: "~near(grid, x, n)",
    ast.Lt: "nearer(grid, x, n)",
    ast.GtE: "~nearer(grid, x, n)",
    ast.Eq: "near(grid, x, n) & ~nearer(grid, x, n)",
}


class Unsupported(Exception):
    def __init__(self, tree: ast.AST) -> None:
        super().__init__()
        self.lines: list[int] = [tree.lineno] if hasattr(tree, "lineno") else []
        """Of the generated code that it lies in, the innermost first."""


class WholeMap:
    def __init__(self, context: Context, opened: Callable[[ast.expr], ast.expr | None]) -> None:
        """`opened` gives the formula behind a call of a value."""
        self._context, self._opened = context, opened
        helpers = areas.near, areas.nearer, areas.passing, areas.tally, areas.yes_and_no
        self._helpers = {helper.__name__: context.constant(helper) for helper in helpers}
        self._helpers["grid"] = context.constant(context.content.map.grid)

    def _made(self, template: str, **parts: object) -> ast.expr:
        return emit.expression(template, **self._helpers, **parts)

    def partition(self, tree: ast.expr, hex: str) -> ast.expr:
        """The area where a test or a count has each of its values."""
        if not mentions(tree, hex):
            return self._made("{x: grid.area}", x=tree)
        if is_test(tree):
            return self._made("yes_and_no(grid, x)", x=self.area(tree, hex))
        match tree:
            case ast.Call(ast.Name("len"), [items]):
                return self._made("tally(grid, x)", x=self._each(items, hex))
            case ast.Call(ast.Attribute(items, "bit_count")):
                return self._made("tally(grid, x)", x=self._each(items, hex))
        raise Unsupported(tree)

    def area(self, test: ast.expr, hex: str) -> ast.expr:
        """Where it is true, or is a list or an area that is not empty."""
        if not mentions(test, hex):
            return self._made("-1 if x else 0", x=test)
        match test:
            case ast.UnaryOp(ast.Not(), inner):
                return self._made("~x", x=self.area(inner, hex))
            case ast.BoolOp(ast.And()):
                return self._all(emit.conjuncts(test), hex)
            case ast.BoolOp(ast.Or(), parts):
                return self._made("~x", x=self._all([_denied(part) for part in parts], hex))
            case ast.IfExp(condition, yes, no):
                ways = self._all([condition, yes], hex), self._all([_denied(condition), no], hex)
                return self._made("a | b", a=ways[0], b=ways[1])
            case ast.Compare(left, [operator], [right]):
                return self._compared(test, left, type(operator), right, hex)
            case ast.Call(ast.Name("any"), [ast.GeneratorExp(element, [loop])]):
                return self._made("union(x)", x=self._rounds(loop, [element], hex))
            case ast.Call(ast.Name("all"), [ast.GeneratorExp(element, [loop])]):
                return self._made("~union(x)", x=self._rounds(loop, [_denied(element)], hex))
        if formula := self._opened(test):
            return self.area(formula, hex)
        return self._made("union(x)", x=self._each(test, hex))

    def _all(self, tests: list[ast.expr], hex: str) -> ast.expr:
        """Once the area is narrowed, a test of any other form is put to each hex that is left."""
        guards: list[ast.expr] = []
        found: ast.expr | None = None
        is_narrow = False
        for test in (part for each in tests for part in emit.conjuncts(each)):
            if not (found or mentions(test, hex)):
                guards.append(test)
                continue
            try:
                area = self.area(test, hex)
            except Unsupported:
                if not is_narrow:
                    raise
                found = self._made("passing(grid, x, f)", x=found, f=emit.lambda_of(hex, test))
            else:
                found = self._made("a & b", a=found, b=area) if found else area
                is_narrow |= mentions(test, hex) and not isinstance(area, ast.UnaryOp)
        return self._made("x if guards else 0", x=found or -1, guards=emit.all_of(guards))

    def _compared(
        self, test: ast.expr, left: ast.expr, operator: type, right: ast.expr, hex: str
    ) -> ast.expr:
        match left:
            case ast.BinOp(ast.BinOp(among, ast.RShift(), item), ast.BitAnd()):
                return self._holding(test, among, item, hex)
        if operator is ast.In:
            return self._holding(test, right, left, hex, is_list=True)
        if mentions(right, hex):
            left, operator, right = right, _MIRRORED.get(operator, operator), left
        if mentions(right, hex) or operator not in _BY_DISTANCE:
            raise Unsupported(test)
        if _is(left, hex) and operator is ast.Eq:
            return self._made("0 if x is None else 1 << x", x=right)
        return self._made(_BY_DISTANCE[operator], x=self._measured_from(left, hex), n=right)

    def _measured_from(self, distance: ast.expr, hex: str) -> ast.expr:
        """The area that a distance to the hex is taken from."""
        match distance:
            case ast.Call(ast.Attribute(_, "distance"), [one, other]):
                one, other = (one, other) if _is(one, hex) else (other, one)
                if _is(one, hex) and not mentions(other, hex):
                    return self._made("1 << x", x=other)
            case ast.Call(function, [_, _, one, area]) if _is(one, hex):
                if self._names(function, built_ins.distance_to_area) and not mentions(area, hex):
                    return area
        if formula := self._opened(distance):
            return self._measured_from(formula, hex)
        raise Unsupported(distance)

    def _holding(
        self, test: ast.expr, among: ast.expr, item: ast.expr, hex: str, *, is_list: bool = False
    ) -> ast.expr:
        if _is(item, hex) and not mentions(among, hex):
            return self._made("area_of(x)", x=among) if is_list else among
        if mentions(item, hex):
            raise Unsupported(test)
        return self._around(among, hex, item)

    def _around(self, shape: ast.expr, hex: str, centre: ast.expr) -> ast.expr:
        """A shape that holds one hex about another whenever it holds the other about the one."""
        match shape:
            case ast.Call(ast.Name("tick" | "scanned"), [_, inner, *_]):
                return self._around(inner, hex, centre)
            case ast.Call(ast.Name("area_of" | "hexes_in"), [inner]):
                return self._around(inner, hex, centre)
            case ast.Subscript(ast.Name("neighbours_of"), middle) if _is(middle, hex):
                return self._made("grid.within(x, 1) ^ 1 << x", x=centre)
            case ast.Call(function, [_, _, middle, radius]) if _is(middle, hex):
                is_disc = self._names(function, built_ins.within, built_ins.ring)
                if is_disc and not mentions(radius, hex):
                    return substituted(shape, {hex: centre})
        raise Unsupported(shape)

    def _each(self, items: ast.expr, hex: str) -> ast.expr:
        """For each thing that could be in a list or an area, where it is."""
        match items:
            case ast.Call(ast.Name("tuple"), [ast.ListComp(_, [loop])]):
                return self._rounds(loop, [], hex)
            case ast.Call(ast.Name("hexes_in"), [inner]):
                return self._each(inner, hex)
            case ast.BinOp(shape, ast.BitAnd(), area):
                shape, area = (area, shape) if mentions(area, hex) else (shape, area)
                if not mentions(area, hex):
                    return self._about_each(shape, hex, area)
        raise Unsupported(items)

    def _about_each(self, shape: ast.expr, hex: str, area: ast.expr) -> ast.expr:
        each = emit.name(self._context.fresh())
        template = "[x for each in hexes_in(area & grid.area)]"
        return self._made(template, x=self._around(shape, hex, each), each=each, area=area)

    def _rounds(self, loop: ast.comprehension, tests: list[ast.expr], hex: str) -> ast.expr:
        """For each item of a loop, where it passes."""
        assert isinstance(loop.target, ast.Name)
        tests, item = [*loop.ifs, *tests], loop.target.id
        if not mentions(loop.iter, hex):
            each, area = emit.name(item), self._all(tests, hex)
            return self._made("[x for each in items]", x=area, each=each, items=loop.iter)
        if any(mentions(test, hex) for test in tests):
            raise Unsupported(loop.iter)
        match loop.iter:
            case ast.Call(ast.Name("tick"), [_, ast.Call(ast.Name("hexes_in"), [inner]), _]):
                if isinstance(inner, ast.BinOp) and all(map(_is_true, tests)):
                    return self._each(inner, hex)
            case ast.Call(ast.Name("tick"), [_, ast.Call(ast.Name("flattened"), [_, lists]), _]):
                return self._about_pieces(lists, hex, item, tests)
        return self._about_each(loop.iter, hex, self._all(tests, item))

    def _about_pieces(
        self, lists: ast.expr, hex: str, item: str, tests: list[ast.expr]
    ) -> ast.expr:
        """For a loop over the pieces that are in a shape: the shape about each that passes."""
        match lists:
            case ast.Call(_, [ast.ListComp(ast.Call(ast.Name(finder), [_, ast.Name(at)]), [loop])]):
                if finder in _ROSTERS and _is(loop.target, at) and not loop.ifs:
                    piece = emit.name(item)
                    return self._made(
                        "[x for each in rosters(S, slot, all_sides) if passes]",
                        x=self._around(loop.iter, hex, emit.expression("S[HEX][x]", x=piece)),
                        each=piece,
                        slot=_ROSTERS[finder],
                        passes=emit.all_of(tests),
                    )
        raise Unsupported(lists)

    def _names(self, function: ast.expr, *wanted: object) -> bool:
        found = isinstance(function, ast.Name) and self._context.namespace.get(function.id)
        return any(found is each for each in wanted)


def is_test(tree: ast.expr) -> bool:
    match tree:
        case ast.IfExp(_, yes, no):
            return is_test(yes) and is_test(no)
        case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()) | ast.Constant(bool()):
            return True
        case ast.Call(ast.Name("any" | "all")):
            return True
    return False


def _is(tree: ast.expr, name: str) -> bool:
    return isinstance(tree, ast.Name) and tree.id == name


def _is_true(test: ast.expr) -> bool:
    return isinstance(test, ast.Constant) and test.value is True


def _denied(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return test.operand
    return ast.UnaryOp(ast.Not(), test)
