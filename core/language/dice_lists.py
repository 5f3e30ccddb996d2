"""For the odds: a list of rolls becomes a loop, which keeps no more of them than the rules use.

Twelve dice can fall in two billion ways. If only their sum is used, a sum is kept. If their order
is not used they are kept sorted, and if only some are counted the rest are dropped.
"""

import ast
from collections.abc import Callable, Iterator

from melthoen.core.language import emit
from melthoen.core.language.python_names import called, loads, open_rolls, stores

_SAME_ITEMS = ("tuple", "tick", "scanned")
_IN_ANY_ORDER = ("len", "total", "min", "max", "any", "all")
_GATHERS = {
    "sum": ("0", "total((found, item))"),
    "sorted": ("()", "in_any_order(found, item)"),
    "listed": ("()", "(*found, item)"),
}


def in_any_order(items: tuple[object, ...], item: object) -> tuple[object, ...]:
    """With one more. Lists with the same numbers, flags or records come out equal."""
    return tuple(sorted((*items, item), key=repr))


class DiceLists:
    def __init__(self, fresh: Callable[[str], str], rolling: set[str], acting: set[str]) -> None:
        self._fresh, self._rolling, self._acting = fresh, rolling, acting
        self.made: list[ast.FunctionDef] = []
        """The functions that take the place of the lists."""

    def rewrite(self, function: ast.FunctionDef) -> None:
        self._function, self._open = function, open_rolls(function)
        self._above = {
            part: node for node in ast.walk(function) for part in ast.iter_child_nodes(node)
        }
        lists = (node for node in ast.walk(function) if isinstance(node, ast.ListComp))
        found = (node for node in lists if not self._narrows(node))
        if made := next((node for node in found if self._rolls(node.elt)), None):
            helper = self._replace(made)
            self.rewrite(helper)
            self.rewrite(function)

    def _rolls(self, tree: ast.AST) -> bool:
        return not self._rolling.isdisjoint(called(tree))

    def _narrows(self, tree: ast.AST) -> bool:
        """Whether it can ask about an earlier roll. That must be done where and when it was."""
        return not self._open.isdisjoint(loads(tree))

    def _acts(self, tree: ast.AST) -> bool:
        return not self._acting.isdisjoint(called(tree))

    def _replace(self, made: ast.ListComp) -> ast.FunctionDef:
        (loop,), uses = made.generators, list(self._uses(made))
        how = "sorted" if all(self._ignores_order(use) for use in uses) else "listed"
        if all(_is_call_of(use, "total") for use in uses):
            how = "sum"
        start, gather = _GATHERS[how]
        lines = emit.statements(f"found = {gather}")
        if how != "sum" and (kept := self._filter(made, uses)):
            template = "name = item\nif test: lines"
            lines = emit.statements(template, name=kept.target, test=_test_of(kept), lines=lines)
        lines = [*emit.statements("item = x", x=made.elt), *lines]
        body = emit.statements(
            f"found = {start}\nfor name in items:\n if test: lines\n"
            f"return {'(found,)' if how == 'sum' else 'found'}",
            name=loop.target,
            items=emit.name("items"),
            test=_test_of(loop),
            lines=lines,
        )
        inside = ast.Module(body, [])
        free = sorted((loads(inside) - stores(inside) - {"items"}) & self._names_at(made))
        helper = emit.function(self._fresh("f"), ["items", *free], body)
        assert isinstance(helper, ast.FunctionDef)
        self.made.append(helper)
        self._rolling.add(helper.name)
        self._acting |= {helper.name} if self._acts(inside) else set()
        given = [emit.expression("tuple(x)", x=loop.iter), *map(emit.name, free)]
        call = emit.expression("f(S, given)", f=emit.name(helper.name), given=given)
        above = self._above[made]
        assert isinstance(above, ast.Call)
        above.args[above.args.index(made)] = call
        return helper

    def _names_at(self, node: ast.AST) -> set[str]:
        """The function's own names, and those of the comprehensions and lambdas around a node."""
        names = stores(self._function)
        while node := self._above.get(node):  # type: ignore[assignment]
            if isinstance(node, ast.FunctionDef | ast.Lambda):
                names |= {argument.arg for argument in node.args.args}
            elif isinstance(node, ast.ListComp | ast.GeneratorExp):
                names |= stores(node.generators[0].target)
        return names - {"S"}

    def _uses(self, node: ast.AST) -> Iterator[ast.AST]:
        """All that a list is handed to, straight or by way of a name that only it is given to."""
        above = self._above[node]
        if any(_is_call_of(above, name) for name in _SAME_ITEMS):
            yield from self._uses(above)
        elif isinstance(above, ast.Assign) and isinstance(name := above.targets[0], ast.Name):
            nodes = ast.walk(self._function)
            others = [n for n in nodes if isinstance(n, ast.Name) and n.id == name.id]
            if sum(isinstance(other.ctx, ast.Store) for other in others) > 1:
                yield above
                return
            for other in others:
                yield from self._uses(other) if other is not name else ()
        else:
            yield above

    def _ignores_order(self, use: ast.AST) -> bool:
        match use:
            case ast.comprehension():
                whole = self._above[use]
                item = whole.elt  # type: ignore[attr-defined]
                is_passive = not (self._rolls(item) or self._acts(item) or self._narrows(whole))
                return is_passive and all(map(self._ignores_order, self._uses(whole)))
            case ast.Attribute(attr="count") | ast.Compare(ops=[ast.In() | ast.NotIn()]):
                return not isinstance(use, ast.Compare) or isinstance(use.left, ast.Constant)
        return any(_is_call_of(use, name) for name in _IN_ANY_ORDER)

    def _filter(self, made: ast.ListComp, uses: list[ast.AST]) -> ast.comprehension | None:
        """The one `where` that the list is for, if nothing that it asks can change before then."""
        if len(uses) != 1 or not isinstance(use := uses[0], ast.comprehension) or not use.ifs:
            return None
        asked = loads(_test_of(use)) - stores(use.target)
        (line, block), (last, _) = self._line_of(made), self._line_of(use)
        if last not in block or self._acts(made.elt) or self._narrows(_test_of(use)):
            return None
        between = block[block.index(line) : block.index(last)]
        if any(not isinstance(it, ast.Assign) or asked & stores(it) for it in between):
            return None
        head = last.test if isinstance(last, ast.If) else last
        calls = (n for it in (*between, head) for n in ast.walk(it) if isinstance(n, ast.Call))
        earlier = (call.func for call in calls if use not in ast.walk(call))
        acts = any(isinstance(name, ast.Name) and name.id in self._acting for name in earlier)
        is_nested = self._names_at(self._above[use]) - self._names_at(made)
        return None if acts or is_nested or isinstance(last, ast.For) else use

    def _line_of(self, node: ast.AST) -> tuple[ast.stmt, list[ast.stmt]]:
        """The statement that a node is in, and the block that holds that."""
        while not isinstance(node, ast.stmt):
            node = self._above[node]
        blocks = (getattr(self._above[node], name, ()) for name in ("body", "orelse"))
        return node, next(list(block) for block in blocks if node in block)


def _is_call_of(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == name


def _test_of(loop: ast.comprehension) -> ast.expr:
    return emit.all_of(loop.ifs)
