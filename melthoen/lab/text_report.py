"""Summaries as text for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from melthoen.core.api import printable
from melthoen.lab import Summary, phrases
from melthoen.lab.comparison import like_for_like
from melthoen.lab.losses import FIGURES

_WIDTH = 96
_SHOWN_ERRORS = 5
_SHOWN_SEEDS = 10


def batches_of(summary: Summary) -> list[Summary]:
    if summary["kind"] == "compare":
        return [summary["base"], summary["mod"]]
    return [p["batch"] for p in summary["points"]] if summary["kind"] == "sweep" else [summary]


def as_text(summary: Summary, *, every_rule: bool = False) -> str:
    if summary["kind"] == "simulate":
        parts = _batch(summary, every_rule)
    else:
        parts = _comparison(summary) if summary["kind"] == "compare" else _sweep(summary)
    return "\n\n".join(filter(None, parts))


def _labelled(summary: Summary) -> Iterator[tuple[str, Summary]]:
    labels = [""]
    if summary["kind"] == "compare":
        labels = ["Without the change, ", "With the change, "]
    elif summary["kind"] == "sweep":
        labels = [f"{phrases.with_values(point['values'])}, " for point in summary["points"]]
    return zip(labels, batches_of(summary), strict=True)


def failures(summary: Summary) -> Iterator[str]:
    """For each batch: how many failed, and each cause once, with a command that shows it."""
    for label, batch in _labelled(summary):
        if batch["failed"]:
            yield f"{label}{batch['failed']:,} of {phrases.counted(batch['games'], 'game')} failed."
            yield from _causes(batch)


def broken_laws(summary: Summary) -> Iterator[str]:
    """For each batch, a warning of each law and line, with a game that shows it."""
    for label, batch in _labelled(summary):
        for found in batch.get("broken_laws", ()):
            games = f"{found['games']:,} of {phrases.counted(batch['games'], 'game')}"
            order = found.get("order")
            when = f'by the order "{order}"' if order else "before the first order"
            yield (
                f"{found['file']}:{found['line']}: warning: {label[:1].lower()}{label[1:]}"
                f'the law "{found["law"]}" is broken in {games}\n'
                f"  with seed {found['seed']} in turn {found['turn']}, {when}: {found['text']}\n"
                f"  to see it: {found['command']}"
            )


def _causes(batch: Summary) -> Iterator[str]:
    by_error: dict[str, list[Summary]] = {}
    for failure in batch["failures"]:
        by_error.setdefault(failure["error"], []).append(failure)
    for error, found in list(by_error.items())[:_SHOWN_ERRORS]:
        seeds = ", ".join(str(failure["seed"]) for failure in found[:_SHOWN_SEEDS])
        seeds += " and more" * (len(found) > _SHOWN_SEEDS)
        which = f"games of seeds {seeds}" if len(found) > 1 else f"game of seed {seeds}"
        yield f"The {which} failed:\n{error}\nTo see it: {found[0]['command']}"


def _batch(batch: Summary, every_rule: bool) -> Iterator[str]:
    yield f"{phrases.titled(batch)}: {phrases.conditions(batch)}"
    if not (finished := phrases.finished(batch)):
        yield phrases.balance(batch)
        return
    outcomes = [
        (name, batch["wins"][side], batch["win_rates"][side], phrases.mean(batch["scores"][side]))
        for side, name in batch["sides"].items()
    ]
    outcomes.append(("Draws", batch["draws"], batch["draw_rate"], ""))
    yield _table(
        ["", "wins", "share", "95% interval", "score"],
        [
            [name, f"{count:,}", phrases.percent(rate["value"]), phrases.percent_range(rate), score]
            for name, count, rate, score in outcomes
        ],
    )
    yield phrases.balance(batch)
    turns, orders = phrases.mean(batch["turns"]), phrases.mean(batch["decisions"])
    yield f"A game lasts {turns} turns and {orders} orders."
    yield _table(
        ["In a game", "", *FIGURES],
        [
            [
                *(batch["sides"].get(unit["side"], unit["side"]), unit["name"]),
                *(f"{unit[key]:,.1f}" for key in FIGURES),
            ]
            for unit in batch["units"]
        ],
        left=2,
    )
    yield _uses("Action", batch["actions"], finished)
    if every_rule:
        yield _uses("Rule", batch["rules"], finished)
    never = batch["never_fired"]
    if never["actions"]:
        yield _wrapped(f"Actions never taken: {', '.join(never['actions'])}")
    fired = f"{len(batch['rules']) - len(never['rules'])} of {len(batch['rules'])} rules fired"
    fired += "." if every_rule else " (--rules says how often)."
    yield _wrapped(f"{fired} Never fired: {', '.join(never['rules'])}" if never["rules"] else fired)


def _uses(noun: str, uses: Summary, finished: int, *, unused: bool = False) -> str:
    return _table(
        [noun, "times a game", "in games"],
        [
            [name, f"{use['times'] / finished:,.2f}", phrases.percent(use["games"] / finished)]
            for name, use in uses.items()
            if use["times"] or unused
        ],
    )


def _comparison(summary: Summary) -> Iterator[str]:
    (base, mod), change = like_for_like(summary), summary["difference"]
    title = f"{phrases.titled(base)}, without and with {phrases.changes(summary)}"
    yield f"{title}: {phrases.conditions(summary['mod'])}"
    if pairs := summary["pairs"]:
        outcomes = [(f"{mod['sides'][side]}: wins", c) for side, c in change["wins"].items()]
        yield _table(
            ["", "without", "with", "points", "95% interval"],
            [
                [
                    *(name, phrases.percent(c["base"] / pairs), phrases.percent(c["mod"] / pairs)),
                    *(phrases.points(c["value"]), phrases.points_range(c)),
                ]
                for name, c in [*outcomes, ("Draws", change["draws"])]
            ],
        )
        means = [
            (f"{mod['sides'][side]}: score", base["scores"][side], mod["scores"][side], estimate)
            for side, estimate in change["scores"].items()
        ]
        means.append(("Turns", base["turns"], mod["turns"], change["turns"]))
        yield _table(
            ["", "without", "with", "change"],
            [
                [
                    name,
                    f"{old['value']:,.1f}",
                    f"{new['value']:,.1f}",
                    phrases.mean(by, change=True),
                ]
                for name, old, new, by in means
            ],
        )
        for kind, noun in (("actions", "New action"), ("rules", "New rule")):
            yield _uses(noun, summary["added"][kind], phrases.finished(mod), unused=True)
    yield summary["verdict_text"]


def _sweep(summary: Summary) -> Iterator[str]:
    first = summary["points"][0]["batch"]
    title = phrases.titled(summary | {"title": first["title"]})
    yield f"{title}, for each value: {phrases.conditions(first)}"
    rows = []
    for point in summary["points"]:
        batch = point["batch"]
        rates = map(phrases.share_with_range, batch["win_rates"].values())
        mark = "nearest to fair" * (point["values"] == summary["fairest"])
        mark = mark if batch["complete"] else f"only {phrases.counted(batch['games'], 'game')}"
        if batch["failed"]:
            mark += f"{', ' * bool(mark)}{batch['failed']:,} failed"
        rows.append(
            [*point["values"].values(), *rates, phrases.percent(batch["draw_rate"]["value"]), mark]
        )
    heading = [*summary["paths"], *first["sides"].values(), "draws", ""]
    yield _table(heading, rows, left=len(summary["paths"]))
    yield summary["verdict_text"]


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _WIDTH, subsequent_indent="  ", break_long_words=False)


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """The first `left` columns hold words, and the rest figures."""
    if not rows:
        return ""
    lines = [[" ".join(printable(cell).split()) for cell in row] for row in (heading, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def padded(at: int, cell: str) -> str:
        room = " " * (widths[at] - cell_len(cell))
        return cell + room if at < left else room + cell

    return "\n".join(
        "   ".join(padded(at, cell) for at, cell in enumerate(line)).rstrip() for line in lines
    )
