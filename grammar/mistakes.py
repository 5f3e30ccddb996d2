"""A parser's complaint, put in a modder's terms."""

import difflib
import re

from lark import Lark, UnexpectedInput, UnexpectedToken

from melthoen.grammar.positions import Excerpt
from melthoen.grammar.tree import SyntaxFault
from melthoen.grammar.words import RESERVED

_NAMES = {
    "NAME": "a name",
    "NUMBER": "a number",
    "TEXT": "a text in quotes",
    "SOURCE": "a mark such as (designed)",
    "COMPARE": "a comparison",
    "_NL": "the end of the line",
    "_INDENT": "an indented line",
}
_HABITS = {
    "=": 'to compare, write "is"',
    "==": 'write "is"',
    "!=": 'write "is not"',
    "<>": 'write "is not"',
    "=>": 'write ">="',
    "=<": 'write "<="',
    "≥": 'write ">="',
    "≤": 'write "<="',
    "&&": 'write "and"',
    "||": 'write "or"',
    "!": 'write "not"',
    "'": 'a text goes between double quotes: "like this"',
    "×": 'write "*"',
    "%": "write a fraction such as 50 / 100, or remainder(a, b)",
    "*=": "write it out: x = x * 2",
    "/=": "write it out: x = x / 2",
    "unless": 'write "when not"',
    "are": 'write "is"',
}
_PHRASES = {
    r"^\s*(elif|elseif|elsif|otherwise +if)\b": 'write "else if"',
    r"^\s*otherwise\b": 'write "else:"',
    r"\benemy +side\b": 'there may be several: write "enemy sides", or "for foe in enemy sides:"',
    r"^\s*(while|until|repeat|loop)\b(?! *[-+.=(\[])": (
        'a loop needs a limit: write "for round in numbers(1, 20):", with an "if" under it'
    ),
    r"^\s*for +(each|every) +\w+ +(in|of)\b": 'write it like "for unit in my units:"',
    r"\b(in|from) +(between +)?[0-9]+ *(to\b|\.\.|and\b)": 'write it like "numbers(1, 3)"',
    r"^\s*on +(start|end) +of +turn +[0-9]": 'write it like "on start of turn when turn is 3:"',
    r"^\s*(add|subtract) .* (to|from) +\w+ +(for +(each|every)|per)\b": (
        'count them, as in "add 2 * count(side.units) to score"'
    ),
    r"\b(my|enemy) +(?!units\b|pieces\b|sides?\b)\w": (
        'after "my" or "enemy" comes "units" or "pieces": write "my pieces where it is ..."'
    ),
    r"^\s*on +(start|end) +of +(any|every|each|all) +phases\b": 'after "of", write just "phase"',
    r"^\s*on +(start|end) +of +\w+( +phase)?(, *\w+)* +(and|or)\b": "put commas between the names",
    r"^\s*(before|after|on( +\w+ +of)?|allow|for) +(any|every|each|all) +(?!when\b|in\b)\w": (
        'only "forbid" can say "any action"; here, give the name, with a line for each'
    ),
    r"^\s*(before|after|on( +(pass|change) +of)?) +[\w.]+ *(,|\b(and|or)\b)": (
        "this takes one name: write a line for each, and put what they share in a procedure"
    ),
    r"^\s*((set|multiply|divide|keep)|(add|subtract) .* (to|from)) +\w+ *(,|\band\b)": (
        "a line modifies one value: write a line for each"
    ),
    r"^\s*(forbid|allow|action +\w+ +during) +\w+(, *\w+)* +(and|or)\b": (
        "put commas between the names"
    ),
    r"^(replace +)?(repeating +optional|(optional +)?window\b.*\b(repeat\w*|until))\b": (
        'write "optional repeating window" for one that stays open until it is passed'
    ),
    r"(^|:)\s*offer .* (until|first|now|at once|immediately)\b": (
        'end the line with "next" to open it ahead of the others, '
        'or declare a "repeating window" to keep it open'
    ),
    r"(^|:)\s*(deal|draw) +(?!from\b)\w": (
        'write it like "deal 2 from deck to my side.hand", perhaps with "reshuffling discards"'
    ),
    r"(^|:)\s*discard +[\w\[]": 'write it like "discard card from my side.hand to discards"',
    r"(^|:)\s*(re)?shuffle +\w": (
        'write "shuffle discards into deck"; a deck itself needs no shuffling, '
        'since "deal" and "draw from" take at random'
    ),
    r"\bchoose +(?!each\b).* offered +as\b": '"offered as" is for a group: "choose each ..."',
    r"(^|:)\s*credit +\w": 'write it like "credit losses of target to attackers"',
    r"\broll +([0-9]+ +\w|\w+ +(twice|.*\btimes?)\b)": (
        'write it like "roll D6 3 times", with brackets round a sum: "roll D6 (n + 1) times"'
    ),
    r"\bhas +not\b": 'write "has no", or put "not" before it all, as in "not unit.has_..."',
    r"^\s+(remove|destroy|kill|delete) +\w+\s*$": (
        'to take a piece off the map, write "eliminate(unit)" or "withdraw(unit)"'
    ),
    r"^(replace +)?(rule|action|value|procedure|event|window) +\w+ +"
    r"(?!during\b|gives\b|rounded\b|with\b|priority\b)[^\W\d]\w* *(during\b|[:(])": (
        'a name is one word: join its parts with "_"'
    ),
}
"""What to say if a line that does not parse looks like this."""
_INFIX = {*"is in not has exists otherwise with sorted and or where".split(), *"+-*/.(["}  # noqa: SIM905
_CLAUSES = "set, add, subtract, multiply, divide, keep, forbid, allow, on, before or after"


def explain(error: UnexpectedInput, excerpt: Excerpt, text: str, lark: Lark) -> SyntaxFault:
    """The fault behind a parse error in `text`, which is the excerpt without its comments."""
    token = error.token if isinstance(error, UnexpectedToken) else None
    kind = token.type if token is not None else ""
    line, column = max(1, error.line or 1), max(1, error.column or 1)
    if token is not None and kind == "_INDENT":
        span = excerpt.span(token.end_line or line, token.end_column or 1)
        hint = 'line it up with the line above, or end that line with ":"'
        return SyntaxFault(span, "this line is indented further than expected", hint)
    lines = text.split("\n")
    whole = lines[min(line, len(lines)) - 1]
    found = re.match(r"\w+|[=!<>&|*/]{1,2}|.?", whole[column - 1 :])
    word = found.group() if found and kind != "$END" else ""
    span = excerpt.span(line, column, max(1, len(word)))
    if word == '"' and kind != "TEXT":
        return SyntaxFault(span, "this text has no closing quote", 'end it with " on the same line')
    bare = re.sub(r'"(\\.|[^"\\\n])*"', lambda quoted: " " * len(quoted.group()), text)
    if (opened := _unclosed(bare)) is not None and (error.pos_in_stream or len(text)) >= opened:
        span = excerpt.span(bare.count("\n", 0, opened) + 1, opened - bare.rfind("\n", 0, opened))
        partner = ")" if bare[opened] == "(" else "]"
        return SyntaxFault(span, f'this "{bare[opened]}" is never closed', f'add a "{partner}"')
    expected = set(getattr(error, "accepts", None) or getattr(error, "allowed", None) or ())
    if kind == "TEXT":
        word = "a text"
    shown = word if kind == "TEXT" else f'"{word}"'
    message = f"{shown} makes no sense here" if word else "this line stops too soon"
    return SyntaxFault(span, message, _hint(word, whole, column, expected, lark))


def _unclosed(text: str) -> int | None:
    opened: list[int] = []
    for found in re.finditer(r"[()\[\]]", text):
        if found.group() in "([":
            opened.append(found.start())
        elif opened:
            opened.pop()
    return opened[0] if opened else None


def _hint(word: str, line: str, column: int, expected: set[str], lark: Lark) -> str:
    patterns = {terminal.name: terminal.pattern for terminal in lark.terminals}
    exact = sorted(
        patterns[e].value for e in expected if e in patterns and patterns[e].type == "str"
    )
    words = [option for option in exact if option.isalpha()]
    first = line.split()[0] if line.split() else ""
    if word in _HABITS and (word != "=" or "is" in words):
        return _HABITS[word]
    code = re.sub(r'"[^"]*"', '""', line[:500])
    if advice := next((text for sign, text in _PHRASES.items() if re.search(sign, code)), ""):
        return advice
    if word == "if" and "when" in words:
        return 'a condition here starts with "when"'
    if "rule" in words and word in (*_CLAUSES.replace(",", "").split(), "if"):
        return 'this belongs in a rule: put "rule a_name:" above it and indent it'
    if "rule" in words and word == "a text":
        return "indent it under the line that it describes"
    if word not in words and (close := difflib.get_close_matches(word.lower(), words, 1, 0.7)):
        return f'did you mean "{close[0]}"?'
    if "forbid" in words:
        return f"a line of a rule starts with {_CLAUSES}"
    if first in ("add", "set", "subtract", "multiply", "divide", "forbid") and "+=" in exact:
        return f'"{first}" goes directly under a rule; here, write "x = 2", "x += 2" or "x -= 2"'
    if "+=" in exact and line[: column - 1].split() == [first]:
        starts = ["let", "if", "for", "say", "choose", "require", "raise", "offer", "return"]
        starts += ["deal", "discard", "shuffle", "credit"]
        if close := difflib.get_close_matches(first.lower(), starts, 1):
            return f'did you mean "{close[0]}" for "{first}"?'
    if re.search(r"\b[A-Za-z]*\d+-[A-Za-z]*\d", line) and word[:1].isalnum():
        return "if that is a hex, put its label in quotes"
    if not word and ":" in exact and "_NL" not in expected:
        return 'end it with ":"'
    if "NUMBER" in expected and "is" not in words:
        return (
            f'"{word}" is a word of the language' if word in RESERVED else "a value should follow"
        )
    options = [_NAMES[name] for name in sorted(expected) if name in _NAMES]
    options += [f'"{x}"' for x in exact if "is" not in words or x not in _INFIX]
    return f"expected {' or '.join(options[:12])}" if options else ""
