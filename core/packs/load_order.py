"""The order in which packs load, and whether they can load together."""

from collections.abc import Collection, Mapping, Sequence

from melthoen.core.diagnostics.errors import PackError, Problem, fault
from melthoen.core.packs.manifest import Manifest
from melthoen.core.packs.sources import ENGINE, PackSource


def earlier(pack: PackSource, manifest: Manifest, loaded: Collection[str]) -> list[str]:
    """The loaded packs that must come before this one."""
    return [id for id in (*pack.requires, *(need.id for need in manifest.after)) if id in loaded]


def load_order(packs: Sequence[PackSource], manifests: Mapping[str, Manifest]) -> list[PackSource]:
    """The packs as given, except where one must wait for another."""
    rank = {pack.id: at for at, pack in enumerate(packs)}
    edges = [(id, pack.id) for pack in packs for id in earlier(pack, manifests[pack.id], rank)]
    if all(rank[first] < rank[second] for first, second in edges):
        return list(packs)

    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph(edges)
    graph.add_nodes_from(rank)
    if networkx.is_directed_acyclic_graph(graph):
        ordered = networkx.lexicographical_topological_sort(graph, key=lambda id: rank[id])
        return [packs[rank[id]] for id in ordered]
    circle = [edge[0] for edge in networkx.find_cycle(graph.reverse())]
    manifest, second = manifests[circle[0]], circle[1 % len(circle)]
    needs = (*(manifest.requires or ()), *manifest.after)
    span = next((need.span for need in needs if need.id == second), manifest.span)
    message = f"these packs wait for each other in a circle: {' -> '.join([*circle, circle[0]])}"
    raise fault(span, message, 'take one of them out of a "requires" or an "after"')


def foundations(
    packs: Sequence[PackSource], manifests: Mapping[str, Manifest]
) -> dict[str, frozenset[str]]:
    """For each of the packs, in load order, all that it builds on."""
    found: dict[str, frozenset[str]] = {ENGINE: frozenset()}
    for pack in packs:
        if pack.id != ENGINE:
            direct = list(found) if pack.role == "setting" else []
            direct += earlier(pack, manifests[pack.id], found)
            found[pack.id] = frozenset([ENGINE, *direct]).union(*(found[id] for id in direct))
    return found


def check_together(packs: Sequence[PackSource], manifests: Mapping[str, Manifest]) -> None:
    """Raises `PackError` for a wrong version, a stated conflict or a second scenario."""
    problems = []
    builds_on = foundations(packs, manifests)
    scenario = None
    for pack in packs:
        manifest = manifests[pack.id]
        for need in manifest.requires or ():
            if (other := manifests.get(need.id)) and not need.admits(other.version):
                has = f"is version {other.version}" if other.version else "states no version"
                message = f'"{pack.id}" needs {need.id} {need.versions}, but that {has}'
                problems.append(Problem(need.span, message, f"it was read from {other.span}"))
        for need in manifest.conflicts:
            if (other := manifests.get(need.id)) and need.admits(other.version):
                message = f'"{pack.id}" cannot be loaded together with "{need.id}"'
                problems.append(Problem(need.span, message, "leave one of them out"))
        if manifest.is_scenario:
            if scenario and scenario not in builds_on[pack.id]:
                message = f'two scenarios are loaded, "{scenario}" and "{pack.id}"'
                hint = "a mod that requires a scenario can be played only with that one"
                problems.append(Problem(manifest.span, message, hint))
            scenario = pack.id
    if problems:
        raise PackError(problems)
