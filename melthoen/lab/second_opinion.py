"""Whether the `search` bot comes to the answer that other bots did."""

from melthoen.lab import Summary

BOT = "search"
_NO_ANSWER = ("too_few_games", "games_failed")


def second_opinion(first: Summary, second: Summary) -> Summary:
    """`agrees` is None if that cannot be told."""
    agrees = _agreement(first, second)
    words = {True: "agrees", False: "disagrees", None: "neither agrees nor disagrees yet"}[agrees]
    text = f"The {BOT} bot {words}. {second['verdict_text']}"
    return {"agrees": agrees, "text": text, "summary": second}


def _agreement(first: Summary, second: Summary) -> bool | None:
    if not (first["complete"] and second["complete"]):
        return None
    if first["kind"] == "sweep":
        chosen = [p["batch"] for p in second["points"] if p["values"] == first["fairest"]]
        if first["fairest"] == second["fairest"]:
            return True
        return False if not chosen or not chosen[0]["could_be_fair"] else None
    pairs = [(one, second["evidence"][name]) for name, one in first["evidence"].items()]
    if any(a["low"] > b["high"] or b["low"] > a["high"] for a, b in pairs):
        return False
    if first["verdict"] in _NO_ANSWER or second["verdict"] in _NO_ANSWER:
        return None
    return bool(first["verdict"] == second["verdict"])
