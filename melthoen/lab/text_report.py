"""Summaries as text for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from melthoen.core.api import printable
from melthoen.lab import Summary, phrases
from melthoen.lab.comparison import DRAWS, like_for_like
from melthoen.lab.losses import FIGURES

_WIDTH = 96
_SHOWN_ERRORS = 5
_SHOWN_SEEDS = 10
_SHOWN_ENDINGS = 8


def batches_of(summary: Summary) -> list[Summary]:
    if summary["kind"] == "compare":
        return [summary["base"], summary["mod"]]
    return [p["batch"] for p in summary["points"]] if summary["kind"] == "sweep" else [summary]


def longest(summary: Summary) -> Summary:
    return max(batches_of(summary), key=lambda batch: batch["games"])


def not_played(summary: Summary) -> dict[str, dict[str, str]]:
    """Under each heading, the paths that never came into play, with the likely causes."""
    found, batches = {"Never came into play": summary["unused_because"]}, batches_of(summary)
    if all(batch["no_attacks"] for batch in batches):
        found["The sides never came to blows"] = batches[-1]["no_attacks"]
    return {heading: causes for heading, causes in found.items() if causes}


def ending_shares(batches: Sequence[Summary]) -> dict[str, list[float]]:
    """For each way in which games ended, its share of each batch."""
    found: dict[str, list[float]] = {}
    for at, batch in enumerate(batches):
        for ending in batch["endings"]:
            shares = found.setdefault(ending["text"], [0] * len(batches))
            shares[at] += ending["games"] / phrases.finished(batch)
    return found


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
    yield from _not_played(batch)
    if not (finished := phrases.finished(batch)):
        yield batch["verdict_text"]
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
    yield batch["verdict_text"]
    yield _second_opinion(batch)
    turns, orders = phrases.mean(batch["turns"]), phrases.mean(batch["decisions"])
    yield f"A game lasts {turns} turns and {orders} orders."
    yield _endings([batch], ["games"])
    yield _battles(batch)
    yield _typical("A typical game", batch)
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
    yield _uses("Chosen", batch["records"], finished)
    if every_rule:
        yield _uses("Rule", batch["rules"], finished)
    never = batch["never_fired"]
    if never["actions"]:
        yield _wrapped(f"Actions never taken: {', '.join(never['actions'])}")
    yield from map(_wrapped, phrases.left_to_others(batch))
    if unchosen := [path for path, use in batch["records"].items() if not use["times"]]:
        yield _wrapped(f"Never chosen: {', '.join(unchosen)}")
    fired = f"{len(batch['rules']) - len(never['rules'])} of {len(batch['rules'])} rules fired"
    fired += "." if every_rule else " (--rules says how often)."
    yield _wrapped(f"{fired} Never fired: {', '.join(never['rules'])}" if never["rules"] else fired)


def _not_played(summary: Summary) -> Iterator[str]:
    for heading, causes in not_played(summary).items():
        yield "\n  ".join([f"{heading}:", *(f"{path}: {cause}" for path, cause in causes.items())])


def _endings(batches: Sequence[Summary], headings: Sequence[str]) -> str:
    shares = list(ending_shares(batches).items())[:_SHOWN_ENDINGS]
    if not shares:
        return ""
    figures = _table(headings, [list(map(phrases.percent, row)) for _, row in shares], left=0)
    texts = ["How games ended", *(text for text, _ in shares)]
    return "\n".join(map("   ".join, zip(figures.splitlines(), texts, strict=True)))


def battle_rows(batch: Summary) -> list[list[str]]:
    """For each battle of a campaign, the share of games that came to it, and each side's wins."""
    battles = batch.get("battles", {})
    names = [battle["name"] for battle in battles.values()]
    return [
        [
            battle["name"] + f" ({id})" * (names.count(battle["name"]) > 1),
            phrases.percent(battle["games"] / phrases.finished(batch)),
            *(
                phrases.percent(battle["wins"][side] / battle["times"])
                if side in battle["wins"] and battle["times"]
                else ""
                for side in batch["sides"]
            ),
        ]
        for id, battle in battles.items()
    ]


def _battles(batch: Summary, heading: str = "Battle") -> str:
    wins = (f"won by {name}" for name in batch["sides"].values())
    return _table([heading, "in games", *wins], battle_rows(batch))


def _typical(heading: str, batch: Summary) -> str:
    if not batch["typical"]:
        return ""
    return f"{heading} ({phrases.result(batch)}):\n  {batch['typical']['command']}"


def _second_opinion(summary: Summary) -> str:
    return str(summary["second_opinion"]["text"]) if "second_opinion" in summary else ""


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
    yield from _not_played(summary)
    if pairs := summary["pairs"]:
        outcomes = [(f"{mod['sides'][s]}: wins", c, s) for s, c in change["wins"].items()]
        evidence = summary["evidence"]
        yield (
            _table(
                ["", "without", "with", "points", "95% interval"],
                [
                    [
                        *(
                            name,
                            phrases.percent(c["base"] / pairs),
                            phrases.percent(c["mod"] / pairs),
                        ),
                        *(
                            phrases.points(evidence[key]["value"]),
                            phrases.points_range(evidence[key]),
                        ),
                    ]
                    for name, c, key in [*outcomes, ("Draws", change["draws"], DRAWS)]
                ],
            )
            + "\nThe points have the luck of the dice taken off." * summary["luck_removed"]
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
        added = {path: use for path, use in mod["records"].items() if path not in base["records"]}
        yield _uses("New choice", added, phrases.finished(mod), unused=True)
        yield _endings([base, mod], ["without", "with"])
        yield _battles(base, "Battle, without the change")
        yield _battles(mod, "Battle, with it")
        if summary["moved"] and summary["verdict"] != "untested":
            yield "\n  ".join(["What moved most:", *(one["text"] for one in summary["moved"])])
        yield _typical("A typical game without the change", base)
        yield _typical("A typical game with it", mod)
    yield _second_opinion(summary)
    yield summary["verdict_text"]


def _sweep(summary: Summary) -> Iterator[str]:
    first, settles = summary["points"][0]["batch"], summary["settle"]
    title = phrases.titled(summary | {"title": first["title"]})
    yield f"{title}, for each value: {'up to ' * settles}{phrases.conditions(longest(summary))}"
    yield from _not_played(summary)
    rows = []
    for point in summary["points"]:
        batch = point["batch"]
        rates = map(phrases.share_with_range, batch["win_rates"].values())
        mark = "nearest to fair" * (point["values"] == summary["fairest"])
        mark = mark if batch["complete"] else f"only {phrases.counted(batch['games'], 'game')}"
        if batch["failed"]:
            mark += f"{', ' * bool(mark)}{batch['failed']:,} failed"
        draws, games = (
            phrases.percent(batch["draw_rate"]["value"]),
            [f"{batch['games']:,}"] * settles,
        )
        rows.append([*point["values"].values(), *rates, draws, *games, mark])
    heading = [*summary["paths"], *first["sides"].values(), "draws", *["games"] * settles, ""]
    yield _table(heading, rows, left=len(summary["paths"]))
    for point in summary["points"]:
        if point["values"] == summary["fairest"]:
            yield _endings([point["batch"]], [f"at {point['label']}"])
            yield _typical(f"A typical game at {point['label']}", point["batch"])
    yield _second_opinion(summary)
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
