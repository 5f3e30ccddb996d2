"""The section `campaigns`, made ready to merge.

It is the engine's only while no pack declares a kind of that name.
"""

import posixpath

from melthoen.core.diagnostics.phrases import quoted
from melthoen.core.diagnostics.problem_log import Log
from melthoen.core.packs.yaml_nodes import Node

CAMPAIGNS = "campaigns"
OTHERWISE = "otherwise"
CARRIED_OWNERS = ("unit", "side", "game")
TOLD_KEYS = ("name", "description", "story", "source")
CAMPAIGN_KEYS = {
    "a campaign": (*TOLD_KEYS, "sides", "carry", "battles", "endings"),
    "a side of a campaign": ("name", "source"),
    "a battle": (
        *TOLD_KEYS,
        "scenario",
        "mods",
        "sides",
        "deploy",
        "survivors_only",
        "carry",
        "next",
    ),
    "a branch": ("to", "when", "story", "source"),
    "an ending": (*TOLD_KEYS, "winner"),
    '"carry"': ("survivors", *CARRIED_OWNERS, "source"),
}


def is_the_engines(*trees: Node) -> bool:
    return not any(tree.part("kinds").get(CAMPAIGNS) for tree in trees)


def campaigns_in(root: Node) -> Node | None:
    return root.get(CAMPAIGNS) if is_the_engines(root) else None


def in_full(section: Node, log: Log) -> Node:
    """With each list and short form written as a mapping, so that a mod can change any part."""
    return section.but(value={id: _campaign(node, log) for id, node in section.entries.items()})


def _campaign(node: Node, log: Log) -> Node:
    parts = {key: _by_id(node.entries[key], log) for key in node.entries.keys() & _LISTS}
    if (battles := parts.get("battles")) and battles.is_mapping:
        own = {id: _battle(battle, log) for id, battle in battles.entries.items()}
        parts["battles"] = battles.but(value=own)
    return _with_carry(node.with_entries(**parts), log) if node.is_mapping else node


_LISTS = {"sides", "battles", "endings"}


def _battle(node: Node, log: Log) -> Node:
    if node.is_scalar:
        return node.but(value={"scenario": node}, style="")
    if (branches := node.get("next")) and not branches.is_list:
        given = {OTHERWISE: branches} if branches.is_scalar else branches.entries
        whole = {
            key: branch.but(value={"to": branch}, style="") if branch.is_scalar else branch
            for key, branch in given.items()
        }
        node = node.with_entries(next=branches.but(value=whole, style=""))
    return _with_carry(node, log)


def _with_carry(node: Node, log: Log) -> Node:
    if not (carry := node.get("carry")) or not carry.is_mapping:
        return node
    lists = {key: _by_id(carry.entries[key], log) for key in carry.entries.keys() & CARRIED_OWNERS}
    return node.with_entries(carry=carry.with_entries(**lists))


def _by_id(node: Node, log: Log) -> Node:
    """A list holds bare ids, or mappings with an `id`. A battle may go by its scenario's name."""
    if node.is_mapping:
        given = node.entries.items()
        return node.but(value={id: it.but(value={}) if it.is_null else it for id, it in given})
    entries: dict[str, Node] = {}
    for item in node.items:
        named = item if item.is_scalar else item.get("id") or item.get("scenario")
        if named is None and len(item.entries) == 1:
            ((id, inner),) = item.entries.items()
            item = inner.but(value={}) if inner.is_null else inner
        elif named is None:
            log.error(item.span, 'an entry of this list needs an "id"', "add one")
            continue
        else:
            id, fields = named.text, item.without("id").entries
            if any(sign in id for sign in "./\\") and not item.get("id"):
                id = posixpath.splitext(posixpath.basename(id.replace("\\", "/")))[0]
                fields = {"scenario": named} | fields
            item = item.but(value=fields, key=named.span, style="")
        if (first := entries.setdefault(id, item)) is not item:
            hint = 'give one of them another "id"'
            log.error(item.key, f"{quoted(id)} is given twice, here and at {first.key}", hint)
    return node.but(value=entries, style="")
