"""Cutting the compiled functions that roll dice into the plans of `runtime/merged_ways.py`.

The statements are those of the ordinary program, so both ask their dice the same things in the
same order. Only what is said is left out, which is found by running the ordinary one again.
"""

import ast
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from melthoen.core.language import emit
from melthoen.core.language.dice_lists import DiceLists, in_any_order
from melthoen.core.language.first_call import define
from melthoen.core.language.program import Program
from melthoen.core.language.python_names import called, loads, open_rolls, stores, wanted_before
from melthoen.core.runtime import merged_ways as ways
from melthoen.core.runtime.merged_ways import MergedReactions, Part, Picker, Plan

_BY_CHANCE = frozenset({"roll", "pick", "draw", "deal_one"})
_KNOWN = (ast.Assign, ast.AugAssign, ast.Expr, ast.For, ast.If, ast.Pass, ast.Return)


class MergingProgram(Program):
    """A program whose functions that roll follow plans. Its dice must be those of a `Merger`."""

    skips_lines = True

    def link(self, fast: Program | None = None) -> None:
        super().link(fast)
        space = self.context.namespace
        self.handlers = {slot: space[r.identifier] for slot, r in self.context.reactions.items()}
        self.react = space["react"] = MergedReactions(self.context.store, self.handlers).react
        space |= {"Onward": ways.Onward, "in_any_order": in_any_order}

    def _may_inline(self) -> bool:
        return False

    def _define(self) -> None:
        context = self.context
        passive = {routine.identifier for routine in context.routines if not routine.acts}
        every = [each for each in context.definitions if isinstance(each, ast.FunctionDef)]
        acting = {each.name: each for each in every if each.name not in passive}
        super()._define()
        self.rolling = self._rolling(acting)
        lists = DiceLists(context.fresh, self.rolling, {*acting, "draw"})
        functions = [each for name, each in acting.items() if name in self.rolling]
        for function in functions:
            _silence(function)
            lists.rewrite(function)
        functions += lists.made
        recursive = {routine.identifier for routine in self._analysis.recursive}
        self.plans = {each.name: Plan(each.name in recursive) for each in functions}
        context.namespace |= self.plans
        for function in functions:
            _Planner(self, function).fill(self.plans[function.name])

    def _rolling(self, acting: dict[str, ast.FunctionDef]) -> set[str]:
        """The names of all that can come to a roll or a pick."""
        context = self.context
        calls = {name: set(called(function)) for name, function in acting.items()}
        calls["react"] = {routine.identifier for routine in context.reactions.values()}
        for runner in (runner for runner in context.code.values() if runner.acts):
            calls.setdefault(runner.identifier, set()).update(c.identifier for c, _ in runner.calls)
        found = set(_BY_CHANCE)
        while more := {name for name in calls.keys() - found if not calls[name].isdisjoint(found)}:
            found |= more
        return found


def _silence(function: ast.FunctionDef) -> None:
    """Drop each `say`, unless filling it in could settle a roll. That frees its names."""
    rolls = open_rolls(function)

    def is_idle(line: ast.stmt) -> bool:
        match line:
            case ast.Expr(ast.Call(ast.Name("say"), [_, _, ast.Tuple(gaps)])):
                return all(isinstance(gap, ast.Name) or not loads(gap) & rolls for gap in gaps)
        return False

    for node in ast.walk(function):
        if isinstance(node, ast.FunctionDef | ast.If | ast.For):
            node.body = [line for line in node.body if not is_idle(line)] or [ast.Pass()]
        if isinstance(node, ast.If):
            node.orelse = [line for line in node.orelse if not is_idle(line)]


def _picker(places: Sequence[int]) -> Picker:
    if len(places) > 1:
        return itemgetter(*places)
    return lambda values: tuple(values[at] for at in places)


class _Planner:
    def __init__(self, program: MergingProgram, function: ast.FunctionDef) -> None:
        self.program, self.context = program, program.context
        self.parameters = [argument.arg for argument in function.args.args[1:]]
        self.own_part: set[ast.stmt] = set()
        """The statements that are not run as they are, in a step."""
        statements = (node for node in ast.walk(function) if isinstance(node, ast.stmt))
        # A `Walk` changes as it goes, so no state could hold one.
        self.is_whole = "set_off" in called(function) or not all(
            node is function or isinstance(node, _KNOWN) for node in statements
        )
        if not self.is_whole:
            function.body = list(self._cut(function.body))
        self.body, self.rolls = function.body, open_rolls(function)
        self.names = list(dict.fromkeys([*self.parameters, *sorted(stores(function))]))

    def fill(self, plan: Plan) -> None:
        wanted = set(self.parameters) if self.is_whole else self._wanted(self.body, set())
        given = {name: at for at, name in enumerate(self.parameters) if name in wanted}
        plan.start = _picker([given.get(name, -1) for name in self.names])
        if self.is_whole:
            plan.parts = [self._step(self.body, wanted, set())]
        else:
            plan.parts = self._parts(self.body, set())

    def _planned_call(self, line: ast.stmt) -> ast.Call | None:
        """If the statement does nothing but call a function that has a plan, or `react`."""
        value = line.value if isinstance(line, ast.Expr | ast.Assign | ast.Return) else None
        if isinstance(line, ast.Assign) and not isinstance(line.targets[0], ast.Name):
            return None
        if isinstance(value, ast.Call) and isinstance(value.func, ast.Name):
            is_planned = value.func.id in self.program.plans or value.func.id == "react"
            return value if is_planned else None
        return None

    def _chances(self, line: ast.stmt) -> int:
        """How often it leaves something to chance. If more than once, it is worth cutting."""
        if self._planned_call(line):
            return 2
        if not isinstance(line, ast.If | ast.For):
            return sum(name in self.program.rolling for name in called(line))
        head = ast.Expr(ast.Tuple([line.test if isinstance(line, ast.If) else line.iter]))
        inside = sum(map(self._chances, [*line.body, *line.orelse]))
        return self._chances(head) + inside * (1 if isinstance(line, ast.If) else 2)

    def _cut(self, lines: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
        """The same statements, with a name for each thing that a part of its own is given."""
        for line in lines:
            first: list[ast.stmt] = []
            last: list[ast.stmt] = []
            if call := self._planned_call(line):
                call.args[1:] = [self._named(argument, first) for argument in call.args[1:]]
                if isinstance(line, ast.Return):
                    result = self._named(call, last)
                    line, last = last[0], [ast.Return(result)]
            elif isinstance(line, ast.If) and self._chances(line) > 1:
                test = self._named(emit.expression("not not x", x=line.test), first)
                line = ast.If(test, list(self._cut(line.body)), list(self._cut(line.orelse)))
            elif isinstance(line, ast.For) and self._chances(line) > 1:
                items = self._named(emit.expression("tuple(x)", x=line.iter), first)
                line = ast.For(line.target, items, list(self._cut(line.body)), [])
            else:
                yield line
                continue
            self.own_part.add(line)
            yield from (*first, line, *last)

    def _named(self, value: ast.expr, lines: list[ast.stmt]) -> ast.expr:
        if isinstance(value, ast.Name) and value.id not in self.context.namespace:
            return value
        name = emit.name(self.context.fresh())
        lines += emit.statements("name = value", name=name, value=value)
        return name

    def _wanted(self, lines: Sequence[ast.stmt], after: set[str]) -> set[str]:
        return wanted_before(lines, after) & set(self.names)

    def _parts(self, lines: Sequence[ast.stmt], after: set[str]) -> list[Part]:
        """`after` holds the names that are read later."""
        groups: list[list[ast.stmt]] = []
        chances = 2
        for line in lines:
            own = 2 if line in self.own_part else self._chances(line)
            if not groups or groups[-1][0] in self.own_part or (own and chances + own > 1):
                groups.append([])
                chances = 0
            groups[-1].append(line)
            chances += own
        parts: list[Part] = []
        for group in reversed(groups):
            before = self._wanted(group, after)
            is_own = group[0] in self.own_part
            parts.append(
                self._part(group[0], after) if is_own else self._step(group, before, after)
            )
            after = before
        return parts[::-1]

    def _after(self, wanted: set[str], given: Sequence[str] = ()) -> Picker:
        places = {name: at for at, name in enumerate([*self.names, *given])}
        return _picker([places[name] if name in wanted else -1 for name in self.names])

    def _places(self, names: Iterable[str | ast.expr]) -> list[int]:
        return [self.names.index(n.id if isinstance(n, ast.Name) else str(n)) for n in names]

    def _part(self, line: ast.stmt, after: set[str]) -> Part:
        if isinstance(line, ast.If):
            arms = self._parts(line.body, after), self._parts(line.orelse, after)
            return ways.Branch(self._places([line.test])[0], arms, self._after(after))
        if isinstance(line, ast.For):
            item = stores(line.target)
            again = after | self._wanted(line.body, after) - item
            each = self._after(self._wanted(line.body, again), [*item])
            body = self._parts(line.body, again)
            return ways.Loop(self._places([line.iter])[0], body, each, self._after(after))
        call = self._planned_call(line)
        assert call
        if (name := ast.unparse(call.func)) == "react":
            return ways.React()
        takes = _picker(self._places(call.args[1:]))
        return ways.Call(self.program.plans[name], takes, self._after(after, [*stores(line)]))

    def _step(self, lines: list[ast.stmt], before: set[str], after: set[str]) -> ways.Step:
        whole = ast.Module(lines, [])
        gives = stores(whole) & after
        takes = before if self.is_whole else self._wanted(lines, gives)
        if takes & self.rolls:  # comparing one name can narrow the roll in another
            takes |= before & self.rolls
            gives |= before & after & self.rolls
        name, inputs, outputs = self.context.fresh("f"), sorted(takes), sorted(gives)
        ending = emit.statements("return Onward(x)", x=emit.names(outputs))
        definition = emit.function(name, inputs, [*lines, *ending])
        assert isinstance(definition, ast.FunctionDef)
        define(definition, self.context.namespace)
        run, places = self.context.namespace[name], tuple(self._places(outputs))
        return ways.Step(run, _picker(self._places(inputs)), places, self._after(after, outputs))
