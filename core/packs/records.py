"""The records of every section: what each inherits, their order, and their fields."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from melthoen.core.diagnostics.phrases import a, listing, quoted
from melthoen.core.diagnostics.problem_log import MOST_PROBLEMS
from melthoen.core.diagnostics.suggestions import did_you_mean, near_miss
from melthoen.core.packs import limits
from melthoen.core.packs.content import FIELD_PREFIX, Field, Kind, Record
from melthoen.core.packs.kinds import RECORD_KEYS
from melthoen.core.packs.merging import merge
from melthoen.core.packs.scalars import check_name, found, mark_of
from melthoen.core.packs.validation import record_schema
from melthoen.core.packs.values import Values, stand_in
from melthoen.core.packs.yaml_nodes import Node

_NOT_INHERITED = {"terrain": ("symbol",), "phases": ("before", "after"), "sides": ("units",)}


def make_records(root: Node, values: Values) -> None:
    """Make every record, with no fields yet, so that any may then refer to any other."""
    log = values.log
    for section, kind in values.declared.kinds.items():
        nodes: dict[str, Node] = {}
        spelling: dict[str, str] = {}
        for id, node in root.part(section).entries.items():
            if (section, id) in values.stand_ins:
                nodes[id] = node
                continue
            if not check_name(id, node, f"the id of {a(kind.singular)}", log):
                continue
            if (twin := spelling.setdefault(id.casefold(), id)) != id:
                message = f'"{id}" and "{twin}" at {nodes[twin].key} differ only in letter case'
                log.error(node.key, message, f'did you mean "{twin}"?')
                log.broken.add(id)
                continue
            if not node.is_mapping:
                hint = f"write it like {id}: {{field: value}}"
                if nodes and (id in kind.fields or id in RECORD_KEYS):
                    above = next(reversed(nodes))
                    message = f'"{id}" is a field, but stands among the {section}'
                    log.error(node.key, message, "indent it further than the id that it belongs to")
                    log.broken.add(above)
                    continue
                log.error(node.span, f'"{id}" must be a mapping of fields, {found(node)}', hint)
                log.broken.add(id)
                node = node.but(value={})
            nodes[id] = node
        size = len(nodes) * (len(kind.fields) + 5)
        log.spend("filled-in values", size, limits.FILLED_VALUES, root.part(section).last_key)
        order = _play_order(nodes, values) if section == "phases" else nodes
        records = {id: Record(section, id, at, nodes[id].key) for at, id in enumerate(order)}
        values.records[section].update(records)
        resolved = values.nodes[section]
        for id in records:
            _inherit(section, id, nodes, values)
        values.nodes[section] = {id: resolved[id] for id in records}


def _inherit(section: str, id: str, nodes: Mapping[str, Node], values: Values) -> None:
    log, records, resolved = values.log, values.records[section], values.nodes[section]
    line, too_deep = [id], f"records may extend each other {limits.EXTENDS} deep"
    while line[-1] not in resolved:
        child = line[-1]
        link = nodes[child].get("extends")
        parent = (
            values.record(link, section) if link and link.text and not link.is_nothing else None
        )
        if link and not link.is_scalar:
            log.error(link.span, f'"extends" must be one id, {found(link)}')
        elif link and parent and parent.id in line:
            circle = " -> ".join([*line[line.index(parent.id) :], parent.id])
            log.error(link.span, f"these extend each other in a circle: {circle}")
        elif parent:
            line.append(parent.id)
            if len(line) > limits.EXTENDS:
                log.stop(parent.span, too_deep)
            continue
        if link and not link.is_nothing:
            log.broken.add(child)
        resolved[child] = nodes[child]
    above = line.pop()
    for child in reversed(line):
        record = records[child]
        record.parent, record.family = records[above], records[above].family | {child}
        if len(record.family) > limits.EXTENDS:
            log.stop(record.span, too_deep)
        skipped = ("name", "source", "extends", *_NOT_INHERITED.get(section, ()))
        legacy = _marked(resolved[above].without(*skipped), above, values)
        merged = merge(legacy, nodes[child], (section, child))
        resolved[child] = nodes[child].but(value=merged.entries)
        above = child


def _marked(node: Node, parent: str, values: Values) -> Node:
    values.log.spend("filled-in values", 2, limits.FILLED_VALUES, node.span)
    marked = node.but(inherited=node.inherited or parent)
    if node.is_mapping:
        marked.value = {key: _marked(inner, parent, values) for key, inner in node.entries.items()}
    return marked


def _play_order(nodes: Mapping[str, Node], values: Values) -> list[str]:
    """The phases as written, each that says `before` or `after` being moved there."""
    log, order = values.log, []
    if len(nodes) > limits.PHASES:
        log.stop(list(nodes.values())[-1].key, f"a turn may have {limits.PHASES} phases")
    beside: dict[tuple[str, str], list[str]] = {}
    anchors: dict[str, Node] = {}
    for id, node in nodes.items():
        keys = [key for key in ("before", "after") if node.part(key).text in nodes]
        if len(keys) == 2 and node.entries["before"].pack == node.entries["after"].pack:
            log.error(node.entries["after"].key, 'give "before" or "after", not both')
        if keys:
            key = max(keys, key=lambda key: list(values.builds_on).index(node.entries[key].pack))
            anchors[id] = node.entries[key]
            beside.setdefault((key, anchors[id].text), []).append(id)

    def place(id: str) -> None:
        for other in beside.get(("before", id), ()):
            place(other)
        order.append(id)
        for other in beside.get(("after", id), ()):
            place(other)

    for id in nodes:
        if id not in anchors:
            place(id)
    if stranded := [id for id in nodes if id not in order]:
        line = stranded[:1]
        while (id := anchors[line[-1]].text) not in line:
            line.append(id)
        circle = " -> ".join([*line[line.index(id) :], id])
        log.error(anchors[id].span, f"these phases are placed by each other in a circle: {circle}")
    return order + stranded


def with_defaults(fields: Mapping[str, Field], shelf: Node, values: Values) -> dict[str, Field]:
    """Declared fields or variables, now with their defaults and looks."""
    done = dict(fields)
    for name, field in fields.items():
        node = shelf.part(name)
        if default := node.get("default"):
            done[name] = replace(field, default=values.read(default, field, None, name))
        if look := node.get("look"):
            done[name] = replace(done[name], look=values.look(look))
    return done


def fill_records(kind: Kind, shelf: Node, values: Values, others: Collection[str] = ()) -> None:
    """Give each record its fields. `shelf` declares them, and `others` are also allowed keys."""
    section = kind.section
    blank = {
        FIELD_PREFIX + name: stand_in(field.type) if field.required else field.default
        for name, field in kind.fields.items()
    }
    required = [name for name, field in kind.fields.items() if field.required]
    schema = record_schema(a(kind.singular), (*kind.fields, *RECORD_KEYS, *others), required)
    for id, record in values.records[section].items():
        node = values.nodes[section][id]
        vars(record).update(blank, f_name=id.replace("_", " "), f_source="")
        record["look"] = values.look(node.get("look"))
        missing = values.validator.record(node, schema, section)
        set_fields(record, node, kind, shelf, values)
        _mark(record, node, kind, values)
        if missing:
            _report_missing(record, node, missing, kind, shelf, values)


def set_fields(record: Record, node: Node, kind: Kind, shelf: Node, values: Values) -> None:
    for name, given in node.entries.items():
        if field := kind.fields.get(name):
            default = shelf.part(name).get("default") if given.is_mapping else None
            value = values.read(given, field, default, record.id)
            record[name] = value or record[name] if name == "name" else value


def _mark(record: Record, node: Node, kind: Kind, values: Values) -> None:
    source = node.get("source")
    if source is None or not source.is_mapping:
        record["source"] = mark_of(source, values.log)
        return
    earlier = source.replaced if source.replaced and source.replaced.is_scalar else None
    record["source"] = mark_of(source.get("all") or earlier, values.log)
    marks = source.without("all")
    record.sources = {key: mark_of(mark, values.log) for key, mark in marks.entries.items()}
    by_field = marks.but(value={key.partition(".")[0]: mark for key, mark in marks.entries.items()})
    schema = record_schema(a(kind.singular), (*kind.fields, "look", "all"))
    values.validator.record(by_field, schema, kind.section)


def _report_missing(
    record: Record, node: Node, missing: list[str], kind: Kind, shelf: Node, values: Values
) -> None:
    log, own = values.log, []
    if record.family & log.broken or (record.section, record.id) in values.stand_ins:
        return
    log.spend("missing fields", len(missing), 100 * MOST_PROBLEMS, node.key)
    strays = [key for key in node.entries if key not in kind.fields and key not in RECORD_KEYS]
    meant = {near_miss(key, [*kind.fields, *RECORD_KEYS]) for key in strays[:20]}
    for name in missing:
        pack = shelf.part(name).pack
        if name in meant or name in log.broken or "extends" in meant:
            continue
        if pack != node.pack and pack not in values.builds_on[node.pack]:
            message = f'the new field "{name}" has no default, and is not given for'
            hint = 'add "default: ..." or "optional: yes"'
            values.gather(kind.fields[name].span, message, hint, record.id)
        elif not record.parent:
            own.append(quoted(name))
    if not own:
        return
    if (record.section, record.id) in log.removed:
        log.unknown(node.key, kind.singular, record.id, (), record.section)
        return
    hint = did_you_mean(record.id, values.records[record.section])
    hint = hint or f'give {"it" if len(own) == 1 else "them"}, or use "extends" to copy another'
    log.error(node.key, f'the new {kind.singular} "{record.id}" needs {listing(own)}', hint)
