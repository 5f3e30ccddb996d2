"""What the bots have worked out about a scenario, for a modder to check."""

from collections.abc import Iterator
from typing import Any

from melthoen.bots import weights
from melthoen.bots.claims import Claims
from melthoen.bots.clock import clock_of
from melthoen.bots.greedy import mind_of
from melthoen.bots.planning import can_be_planned
from melthoen.bots.study import Study
from melthoen.bots.study.ventures import Venture
from melthoen.core.api import Game, area_of, hexes_of, listing

_NAMED = 6
_NEARLY_ALL = 0.7


def findings(game: Game) -> dict[str, Any]:
    """As plain JSON. Every figure is in the points of the game's score."""
    study, hints, *_ = mind_of(game)
    worth, drill = study.worth, study.drill
    tasks = (task.action for venture in study.ventures for task in venture.tasks)
    engines = (engine.action for siege in study.sieges.all.values() for engine in siege.engines)
    planned = {*drill.movers, *study.attacks, *tasks, *engines}
    return {
        "scenario": game.content.scenario,
        "moves": [action.name for action in drill.movers],
        "attacks": [
            {"action": w.action.name, "joint": w.joint, "declared": w.declared}
            for w in drill.weapons
        ],
        "unplanned": [a.name for a in study.reading.actions if a.phases and a not in planned],
        "race": study.is_a_race,
        "few_orders": study.rations.are_short,
        "plans_turns": game.study(can_be_planned),
        "hazards": study.has_hazards,
        "facing": study.reading.facing and study.reading.facing.partition(".")[2],
        "health": [name.partition(".")[2] for name in worth.wear.health],
        "injuries": [name.partition(".")[2] for name in worth.wear.injuries],
        "victory": round(worth.victory, 2),
        "resources": {name: round(price, 3) for name, price in worth.prices.items()},
        "dues": {name: round(due, 3) for name, due in worth.dues.items()},
        "hints": sorted(hints.given),
        "sides": {id: _of_side(study, side) for side, id in enumerate(game.sides)},
    }


def _of_side(study: Study, side: int) -> dict[str, Any]:
    stage, worth, stakes = study.stage, study.worth, study.stakes
    ahead, ids, words = (
        stage.opening.ahead,
        stage.opening.state.piece_ids,
        stage.opening.state.words,
    )
    claims = Claims(study, ahead, clock_of(study, ahead), side, stage.enemies[side], in_full=True)
    own = [piece for piece, its in enumerate(ahead.sides) if its == side]

    def earners(prizes: Any) -> list[str]:
        return [ids[piece] for piece in own if claims.kind(piece) in prizes]

    def hexes(area: int) -> list[str]:
        return [words.hex(hex) for hex in hexes_of(area)]

    goals = [
        {"hexes": hexes(c.site.stands if c.site.is_wide else 1 << c.site.hex)}
        | {"gain": round(c.ours, 2), "denies": round(c.theirs, 2)}
        | {"each_turn": round(max((prize.income for prize in c.prizes.values()), default=0), 2)}
        | {"pieces": earners(c.prizes), "leaves": False}
        for c in claims.places
    ]
    for site, whose, prizes in claims.zones:
        best = max(prizes.values(), key=claims.total)
        gain = round(claims.total(best), 2)
        goals.append(
            {"hexes": hexes(site.stands), "leaves": bool(best.leaves)}
            | {"varies": len({round(claims.total(prize), 2) for prize in prizes.values()}) > 1}
            | {"each_turn": round(best.income, 2) if whose == side else 0}
            | ({"gain": gain, "denies": 0} if whose == side else {"gain": 0, "denies": gain})
            | {"pieces": earners(prizes) if whose == side else []}
        )
    types: dict[str, Any] = {}
    for piece, profile in zip(own, study.profiles.of(ahead, own), strict=True):
        key = side, ahead.types[piece], *(stage.usual(profile.fresh, v) for v in worth.variables)
        able = profile.arms or study.threats.arms(profile.fresh)
        arms = {arm.weapon.action.name: [arm.near, arm.far] for arm in able}
        pace = profile.pace.points or study.threats.pace(profile.fresh).points
        about = {"worth": round(worth.appraise(key).whole, 2), "pace": pace}
        aura = None if profile.fights else study.leaders.aura(profile.fresh)
        leads = aura.radius if aura and (aura.helps or aura.keeps) else None
        types.setdefault(ahead.types[piece].id, about | {"ranges": arms, "leads_within": leads})
    sudden = worth.victory * weights.SUDDEN
    foes, siege = stage.enemies[side], study.sieges.all.get(side)
    return {
        "pieces": len(own),
        "goals": goals,
        "ventures": [_of_venture(study, one) for one in study.ventures if one.side == side],
        "key_pieces": {ids[p]: round(share, 2) for p, share in stakes.precious.items() if p in own},
        "prey": [ids[p] for p in stakes.precious if ahead.sides[p] in foes and stakes.is_key(p)],
        "fatal_losses": min((q.fatal for q in stakes.quotas if q.side == side), default=None),
        "breaches_by": sorted({engine.action.name for engine in siege.engines}) if siege else [],
        "tracks": {t.variable: round(t.share * sudden, 2) for t in stakes.tracks if t.side == side},
        "types": types,
    }


def _of_venture(study: Study, venture: Venture) -> dict[str, Any]:
    """A step's `hexes` are null if nearly any hex will do, or that of the last step."""
    words, most = study.stage.opening.state.words, _NEARLY_ALL * len(study.stage.grid.hexes)
    plan = venture.blueprint
    steps = [
        {
            "action": task.action and task.action.name,
            "hexes": None if area.bit_count() > most else list(map(words.hex, hexes_of(area))),
            "beside": task.is_beside,
        }
        for task in venture.tasks
        for area in [area_of(plan.hexes) if plan else task.area]
    ]
    about = {"gain": round(venture.pay, 2), "turns": round(venture.turns)}
    return about | {"steps": steps, "every_hex": plan is not None}


def _step(step: dict[str, Any], *, every_hex: bool) -> str:
    verb, where = step["action"] or "go", _some(step["hexes"] or [], "and" if every_hex else "or")
    word = "beside" if step["beside"] else "in" if step["action"] else "to"
    return f"{verb} {word} {'each of ' * every_hex}{where}" if where else verb


def _some(items: list[str], joint: str = "and") -> str:
    if len(items) > _NAMED + 1:
        items = [*items[:_NAMED], f"{len(items) - _NAMED} more"]
    return listing(items, joint) if items else ""


def lines_of(game: Game, found: dict[str, Any]) -> Iterator[str]:
    yield f"What the bots make of {game.content.title or found['scenario']}"
    yield f"Figures are in points of the score. Winning counts for {found['victory']:g}."
    attacks = [
        a["action"]
        + (" (rolled as the phase ends)" if a["declared"] else " (together)" * a["joint"])
        for a in found["attacks"]
    ]
    yield ""
    yield f"Pieces move by: {', '.join(found['moves']) or 'no order that was found'}"
    yield f"They attack by: {', '.join(attacks) or 'no order that was found'}"
    if found["unplanned"]:
        yield f"They give these only if trying one shows a gain: {', '.join(found['unplanned'])}"
    if found["few_orders"]:
        how = "plans each turn whole" if found["plans_turns"] else "cannot plan a turn of this game"
        yield f"Only some pieces get an order in a turn, and search {how}"
    if found["race"]:
        yield "Places and kills count towards a sudden win, so places gain more as that nears"
    if found["hazards"]:
        yield "Some ground turns deadly as the turns go by, so they look before each move"
    if found["facing"]:
        yield f"They read which way a piece faces from: {found['facing']}"
    if found["health"]:
        yield f"They read how hurt a piece is from: {', '.join(found['health'])}"
    if found["injuries"]:
        yield f"They know that an attack can also change: {', '.join(found['injuries'])}"
    for name, price in found["resources"].items():
        owner, _, word = name.partition(".")
        yield f"A point of a {owner}'s {word} is worth {price:g}"
    for name, due in found["dues"].items():
        yield f"A point of a side's {name.partition('.')[2]} scores {due:g} as the game ends"
    if found["hints"]:
        yield f"The packs give hints by: {', '.join(found['hints'])}"
    if not attacks and not any(s["goals"] or s["ventures"] for s in found["sides"].values()):
        yield "They found no attack and no aim, so they may play this game aimlessly"
        yield "The manual's page on bots lists what they cannot find, and how to give a hint"
    for side in game.side_records:
        yield from ("", side.name, *(f"  {line}" for line in _side_lines(found["sides"][side.id])))


def _gathered(goals: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Many single hexes that pay alike make one goal."""
    alike: dict[Any, list[dict[str, Any]]] = {}
    for at, goal in enumerate(goals):
        terms = goal["gain"], goal["denies"], goal["each_turn"], goal["leaves"], *goal["pieces"]
        alike.setdefault(terms if len(goal["hexes"]) == 1 else at, []).append(goal)
    for same in alike.values():
        for start in range(0, len(same), _NAMED):
            some = same[start : start + _NAMED]
            hexes = [hex for goal in some for hex in goal["hexes"]]
            yield some[0] | {"hexes": hexes, "each": len(some) > 1}


def _side_lines(side: dict[str, Any]) -> Iterator[str]:
    for goal in _gathered(side["goals"]):
        where, who = "each of " * goal["each"], goal["pieces"]
        where += _some(goal["hexes"], "and" if goal["each"] else "or")
        verb = "Leave by" if goal["leaves"] else "Go to"
        parts = [f"gains {'up to ' * goal.get('varies', False)}{goal['gain']:g}"] * bool(
            goal["gain"]
        )
        parts += [f"({goal['each_turn']:g} a turn)"] * bool(parts and goal["each_turn"] > 0)
        parts += [f"for {_some(who)}"] * (0 < len(who) < side["pieces"] / 2)
        denies = f"the enemy would gain {goal['denies']:g}"
        if parts:
            yield f"{verb} {where}: {' '.join(parts)}" + f", and {denies}" * bool(goal["denies"])
        else:
            yield f"Keep the enemy from {where}: {denies}"
    told = set()
    for venture in side["ventures"]:
        steps = ", then ".join(_step(s, every_hex=venture["every_hex"]) for s in venture["steps"])
        if steps in told:
            continue
        told.add(steps)
        turns = "a turn" if venture["turns"] <= 1 else f"{venture['turns']} turns"
        yield f"Work for {venture['gain']:g} in about {turns}: {steps}"
    if not side["goals"] and not side["ventures"]:
        yield "No place was found that pays, so it goes for the enemy"
    if side["breaches_by"]:
        yield f"Walls bar its way, and it breaches them by: {', '.join(side['breaches_by'])}"
    if side["prey"]:
        yield f"Hunt {_some(side['prey'])}"
    for share in sorted({*side["key_pieces"].values()}, reverse=True):
        ids = [id for id, its in side["key_pieces"].items() if its == share]
        loss = f"losing {'one' if len(ids) > 1 else 'it'} is"
        yield f"Protect {_some(ids)}: {loss} {'' if share == 1 else f'{share:.0%} of '}a defeat"
    if side["fatal_losses"] and not side["key_pieces"]:
        yield f"Losing {side['fatal_losses']} of its pieces can be a defeat"
    for name, points in side["tracks"].items():
        yield f"{'Raise' if points > 0 else 'Lower'} {name}: each point is worth {abs(points):g}"
    for id, about in side["types"].items():
        ranges = about["ranges"].items()
        arms = [f"{name} at range {a}" + f" to {b}" * (a != b) for name, (a, b) in ranges]
        if (radius := about["leads_within"]) is not None:
            arms.append(f"helps units within {radius}" if radius else "helps units in its hex")
        yield ", ".join([f"{id}: worth {about['worth']:g}", f"moves {about['pace']}", *arms])
