"""The balance report of a batch, a comparison or a sweep, as one page."""

from collections.abc import Callable, Sequence
from typing import Any

from melthoen.core.api import Game
from melthoen.core.api.campaigns import Playable
from melthoen.core.api.translation import ENGLISH, load_phrasebook, speaking
from melthoen.lab import Summary, phrases
from melthoen.lab.comparison import DRAWS, like_for_like
from melthoen.lab.evidence import MARGIN
from melthoen.lab.subjects import games_of
from melthoen.lab.text_report import (
    batches_of,
    battle_rows,
    broken_laws,
    ending_shares,
    failures,
    longest,
    not_played,
)
from melthoen.pages import report_plots as plots
from melthoen.pages.rendering import render
from melthoen.pages.report_plots import GREY, Bar, Series
from melthoen.pictures.looks import Looks

Values = dict[str, Any]


def report_page(summary: Summary, games: Sequence[Playable], lang: str | None = None) -> str:
    """`games` are those that were played: two for a comparison, and otherwise one.

    A batch's results are the same in every language, so its names are translated only here.
    """
    if lang not in (None, ENGLISH):
        with speaking(str(lang)):
            summary = _renamed(summary, load_phrasebook(games[-1].sources).value)
    batches, game = batches_of(summary), games[-1]
    colours = _colours(game)
    rules = {
        kind: {name: found for one in games_of(game) for name, found in one.rules[kind].items()}
        for kind in ("action", "rule")
    }
    build = {"simulate": _batch, "compare": _comparison, "sweep": _sweep}[summary["kind"]]
    return render(
        "report.html",
        title=f"{batches[0]['title']}: balance",
        styles=["report.css"],
        summary=summary,
        first=longest(summary),
        not_played=not_played(summary),
        failures=list(failures(summary)),
        broken_laws=list(broken_laws(summary)),
        rules=rules,
        colours=colours,
        phrases=phrases,
        plots=plots,
        **build(summary, games, colours),
    )


def _renamed(part: Any, told: Callable[[str], str], is_name: bool = False) -> Any:
    if isinstance(part, dict):
        return {k: _renamed(v, told, is_name or k in ("title", "sides")) for k, v in part.items()}
    if isinstance(part, list):
        return [_renamed(item, told, is_name) for item in part]
    return told(part) if is_name and isinstance(part, str) else part


def _colours(game: Playable) -> dict[str, str]:
    """A campaign's side has its colour in the first battle that it takes part in."""
    if isinstance(game, Game):
        looks = Looks(game.content).sides
        return {side: look.colour for side, look in zip(game.sides, looks, strict=True)}
    found = dict.fromkeys(game.sides, GREY)
    for battle in reversed(list(game.games)):
        own = _colours(game.games[battle])
        found |= {side: own[id] for side, id in game.sides_in(battle).items()}
    return found


def _batch(batch: Summary, games: Sequence[Playable], colours: dict[str, str]) -> Values:
    bars = [_bar(batch, side, colours) for side in (*batch["sides"], None)]
    return {
        "subtitle": f"With {phrases.changes(batch)}" if phrases.changes(batch) else "",
        "shares": plots.shares(bars, _even(batch)),
        **_details([("", batch, games[0])]),
    }


def _comparison(summary: Summary, games: Sequence[Playable], colours: dict[str, str]) -> Values:
    (base, mod), change = like_for_like(summary), summary["difference"]
    evidence = summary["evidence"]
    named = [(mod["sides"][side], evidence[side], colours[side]) for side in change["wins"]]
    changes = [
        Bar(name, c, colour, f"{phrases.points(c['value'])} ({phrases.points_range(c)})")
        for name, c, colour in [*named, ("Draws", evidence[DRAWS], GREY)]
    ]
    bars = []
    for side in (*change["wins"], None):
        bars.append(_bar(base, side, colours, ", without", hollow=True))
        bars.append(_bar(mod, side, colours, ", with"))
    both = f", both with {phrases.changes(base)}" if phrases.changes(base) else ""
    return {
        "subtitle": f"Without and with {phrases.changes(summary)}{both}",
        "base": base,
        "mod": mod,
        "changes": plots.changes(changes, MARGIN),
        "margin": round(MARGIN * 100),
        "shares": plots.shares(bars, _even(mod)),
        **_details([("Without the change", base, games[0]), ("With the change", mod, games[1])]),
    }


def _sweep(summary: Summary, games: Sequence[Playable], colours: dict[str, str]) -> Values:
    points = [point for point in summary["points"] if phrases.finished(point["batch"])]
    batches, values = [p["batch"] for p in points], [p["values"] for p in points]
    chosen = values.index(summary["fairest"]) if summary["fairest"] else None
    fixed = f", all with {phrases.changes(summary)}" if phrases.changes(summary) else ""
    found = {"subtitle": f"For each value of {', '.join(summary['paths'])}{fixed}"}
    if not points:
        return found | _details([])
    series = [
        Series(name, colours.get(side, GREY), [batch["win_rates"][side] for batch in batches])
        for side, name in batches[0]["sides"].items()
    ]
    series.append(Series("Draws", GREY, [batch["draw_rate"] for batch in batches]))
    shown = points[chosen or 0]
    details = _details([(phrases.with_values(shown["values"]), shown["batch"], games[0])])
    details["never"] = {
        kind: [name for name in names if all(name in b["never_fired"][kind] for b in batches)]
        for kind, names in details["never"].items()
    }
    labels, even = [point["label"] for point in points], _even(shown["batch"])
    return found | details | {"shares": plots.curves(labels, series, chosen, even)}


def _details(shown: list[tuple[str, Summary, Playable]]) -> Values:
    """What is told of each batch by itself. Two heat maps share one scale."""
    shown = [entry for entry in shown if phrases.finished(entry[1])]
    most = max((count for _, batch, _ in shown for count in batch["fallen"].values()), default=0)
    units = [unit for _, batch, _ in shown for unit in batch["units"]]
    return {
        "panels": [
            {
                "caption": caption,
                "batch": batch,
                "battles": battle_rows(batch),
                **(_fallen(game, batch, most, at) if isinstance(game, Game) else {}),
            }
            for at, (caption, batch, game) in enumerate(shown)
        ],
        "endings": ending_shares([batch for _, batch, _ in shown]),
        "most_fallen": most,
        "most_lost": max((max(unit["dealt"], unit["taken"]) for unit in units), default=0) or 1,
        "never": shown[-1][1]["never_fired"] if shown else {},
    }


def _fallen(game: Game, batch: Summary, most: int, at: int) -> Values:
    worst = list(batch["fallen"].items())[:3]
    return {
        "map": plots.heat_map(game, batch["fallen"], most, f"map{at}-"),
        "worst": [f"{count:,} at {plots.place(game, label)}" for label, count in worst],
    }


def _bar(
    batch: Summary, side: str | None, colours: dict[str, str], tail: str = "", hollow: bool = False
) -> Bar:
    """A side's wins or, without one, the draws."""
    rate = batch["win_rates"][side] if side else batch["draw_rate"]
    name, colour = (batch["sides"][side], colours[side]) if side else ("Draws", GREY)
    return Bar(name + tail, rate, colour, phrases.share_with_range(rate), hollow)


def _even(batch: Summary) -> float:
    """The share of games that each side would win if all won as often."""
    return float(sum(batch["wins"].values()) / len(batch["wins"]) / (phrases.finished(batch) or 1))
