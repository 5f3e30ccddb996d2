"""Finding a pack's rule tests, and every fault in how they are written."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from melthoen.core.api import PackError, Problem, Span, nearest, quoted
from melthoen.core.api.files import Node, ProblemList, fold, limits, parse_yaml
from melthoen.core.api.finding import Found, Reader, is_test_path, pack_around
from melthoen.core.api.packs import Unsaved
from melthoen.ruletests.keys import CHECKS, NOTES, STEP_KEYS


@dataclass(frozen=True)
class Subject:
    """What is tested, as the user named it."""

    target: str
    mods: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    """The other packs that were named. They are loaded only if it requires them."""


@dataclass(frozen=True, eq=False)
class RuleTest:
    subject: Subject
    name: str
    span: Span
    position: tuple[Node, ...]
    """The file's shared set-up, if it has one, and then the test's own."""
    steps: tuple[Node, ...]
    scenario: str = ""
    """The pack's own scenario in whose file it is written."""
    faults: tuple[Problem, ...] = ()


@dataclass(frozen=True)
class Suite:
    subject: Subject
    tests: tuple[RuleTest, ...]
    problems: tuple[Problem, ...]
    """Faults that belong to no one test."""
    paths: Mapping[str, str]
    """The real path of each file that was searched, by its name in messages."""


def find_tests(
    target: str,
    mods: Iterable[str] = (),
    settings: Iterable[str] = (),
    overlay: Unsaved = None,
    beside: Iterable[str] = (),
) -> Suite:
    """The tests of a pack, or of one of its test files. Raises `PackError` if there is no pack."""
    only = os.path.realpath(target) if is_test_path(target) else None
    whole = (only and pack_around(target)) or target
    subject = Subject(whole, tuple(mods), tuple(settings), tuple(beside))
    place, log = Reader(overlay).meet(subject.mods).find(subject.target), ProblemList()
    tests: list[RuleTest] = []
    paths = {}
    for file, scenario in _files(place) if place and not place.is_map else ():
        assert place
        real = file.real_path or ""
        if only and os.path.commonpath([only, real]) != only:
            continue
        own = not place.path and fold(file.path).startswith("tests/")
        if real:
            paths[file.name] = real
        if root := _root(file, own, log):
            tests += _tests_in(root, subject, scenario, log)
    return Suite(subject, tuple(tests), log.problems, paths)


def _files(pack: Found) -> Iterator[tuple[Found, str]]:
    yield from ((file, "") for file in pack.yaml_files())
    yield from ((file, id) for id, file in pack.scenarios.items())


def _root(file: Found, own: bool, log: ProblemList) -> Node | None:
    """The tests in a file. Loading reports the faults of a file that is not the tests' `own`."""
    try:
        source = file.read()
        if not own and "tests" not in source.text:
            return None
        document = parse_yaml(source)
    except PackError as error:
        for problem in error.problems if own else ():
            log.add(problem)
        return None
    root = document.root
    if not own:
        return root.get("tests")
    for problem in document.problems:
        log.add(problem)
    if root.is_null:
        log.error(Span(source), "this file holds no tests", "write one, or delete the file")
    return root


def _tests_in(root: Node, subject: Subject, scenario: str, log: ProblemList) -> Iterator[RuleTest]:
    setup, named = None, []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.is_list:
            named += [(_name_of(item), item) for item in node.items]
        elif node.is_scalar and not node.is_null:
            hint = 'write each test\'s name and ":", and indent the test below it'
            log.error(node.span, "tests are expected here", hint)
        setup = node.get("setup") or setup
        waiting += filter(None, [node.get("tests")])
        named += node.without("setup", "tests").entries.items()
    shared = ProblemList()
    if setup and not (setup.is_mapping or setup.is_null):
        shared.error(setup.span, '"setup" must be a mapping', "indent the position below it")
    for key, node in setup.entries.items() if setup else ():
        if key in (*STEP_KEYS, "steps") and not _is_section(key, node):
            hint = 'move it into each test; "setup" holds only the position'
            shared.error(node.key, f'"{key}" cannot be shared between tests', hint)
    for problem in shared.problems:
        log.add(problem)
    for name, node in () if shared.errors else named:
        if node.is_mapping and name not in (*STEP_KEYS, "map", "start", "sides", "red", "blue"):
            yield _test(subject, name, node, setup, scenario)
        else:
            hint = 'indent it below a test\'s name, or below "setup:" to share it'
            log.error(node.key, f"{quoted(name or node.text)} is not a test", hint)


def _name_of(item: Node) -> str:
    return item.part("name").text.strip()


def _is_section(key: str, node: Node) -> bool:
    """`dice` is also the section that declares dice."""
    return key == "dice" and node.is_mapping


def _test(subject: Subject, name: str, node: Node, setup: Node | None, scenario: str) -> RuleTest:
    log = ProblemList()
    own = {k: v for k, v in node.entries.items() if k in STEP_KEYS and not _is_section(k, v)}
    steps = [node.but(value=own)] if own else []
    if listed := node.get("steps"):
        for step in listed.items:
            steps.append(step.but(value={"orders": step}) if step.is_scalar else step)
            if step.is_list:
                log.error(step.span, "a step is an order or a mapping", 'write "- orders: [...]"')
        for key in CHECKS:
            if key in own and own[key].key.line > listed.key.line:
                hint = 'make it the last step: indent it and put "- " before it'
                log.error(own[key].key, f'"{key}" cannot come after "steps"', hint)
    for step in steps:
        log.check_keys(step, (*STEP_KEYS, *NOTES), "a step")
        for key, value in step.entries.items():
            if key in STEP_KEYS:
                _check_shape(key, value, log)
    if not name:
        log.error(node.span, "this test has no name", 'add "name:", saying what it shows')
    position = node.without(*own, "steps", *NOTES)
    if not log.errors and not any(key in CHECKS for step in steps for key in step.entries):
        slips = (key for key in position.entries if nearest(key, CHECKS).startswith("did"))
        if slip := next(slips, None):
            message = f"a test has no key {quoted(slip)}"
            log.error(position.entries[slip].key, message, nearest(slip, CHECKS))
        else:
            log.error(node.key, "this test checks nothing", f"add one of: {', '.join(CHECKS)}")
    layers = (setup, position) if setup and setup.entries else (position,)
    name = " ".join(name.split()) or f"line {node.key.line}"
    return RuleTest(subject, name, node.key, layers, tuple(steps), scenario, log.problems)


def pairs(node: Node) -> Iterator[tuple[Node, Node | None]]:
    """Each `key: value` and each bare text, whether in a mapping or a list."""
    for item in _rejoined(node.items):
        if not item.is_mapping:
            yield item, None
        for key, value in item.entries.items():
            quote = value.key.line_text[value.key.column - 1 :][:1]
            yield Node(key, value.key, value.key, style=quote * (quote in "\"'")), value


def _rejoined(items: list[Node]) -> list[Node]:
    """Inside [ ], YAML cuts a formula such as max(a, b) at its comma."""
    whole: list[Node] = []
    for item in items:
        last = whole[-1] if whole else None
        is_open = last and not last.style and last.text.count("(") > last.text.count(")")
        if last and is_open and item.is_scalar and item.span.line == last.span.line:
            end = item.span.column + item.span.length
            span = replace(last.span, length=end - last.span.column)
            whole[-1] = last.but(value=span.line_text[span.column - 1 : end - 1], span=span)
        else:
            whole.append(item)
    return whole


def lines(node: Node) -> Iterator[Node]:
    """The items of a list, or the lines of a block of text."""
    for item in node.items:
        if item.style != "|":
            yield item
            continue
        block = item.excerpt()
        for number, line in enumerate(item.text.split("\n"), 1):
            if line.partition("#")[0].strip():
                yield item.but(value=line, span=block.span(number, 1, len(line)), style="")


def faces(node: Node) -> list[str]:
    return [face for item in node.items for face in item.text.replace(",", " ").split() or [""]]


def _check_shape(key: str, node: Node, log: ProblemList) -> None:
    hint = f"write it like {key}: {STEP_KEYS[key].example}"
    given = list(pairs(node))
    if not given:
        log.error(node.key, f'"{key}" is empty', hint)
    for left, right in given:
        if key in ("moves", "odds"):
            parts = right.entries.values() if right and right.is_mapping else None
            if key == "moves" and right and not right.is_mapping and not right.is_null:
                fine = all(item.is_scalar for item in right.items)
            else:
                fine = bool(parts) and all(part.text for part in parts or ())
        elif key == "expect":
            if right and right.is_null and not right.text:
                hint = 'give the value after ": "; inside { }, a formula with a comma needs quotes'
            fine = not right or not right.is_null or bool(right.text)
        else:
            fine = right is None or (key == "refused" and right.is_scalar)
        if not (fine and left.text.strip()) or (key == "until" and not node.is_scalar):
            log.error(left.span, f'this does not fit under "{key}"', hint)
            return
    if key == "dice" and (
        not all(re.fullmatch(r"[0-9]{1,4}|[0-9]*[^\W\d]\w*", face) for face in faces(node))
        or len(faces(node)) > limits.VALUES
    ):
        log.error(node.span, "each die face must be a whole number or a symbol", hint)
