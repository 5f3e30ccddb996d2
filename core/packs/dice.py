"""Dice with `faces`: symbols, which are the records of some kind, or numbers of their own."""

from dataclasses import replace
from itertools import groupby

from melthoen.core import types
from melthoen.core.diagnostics.phrases import listing, quoted
from melthoen.core.packs.content import Bands, Faces, Field
from melthoen.core.packs.merging import items_of
from melthoen.core.packs.scalars import number_of
from melthoen.core.packs.values import Values
from melthoen.core.packs.yaml_nodes import Node
from melthoen.core.types import Type
from melthoen.grammar.positions import Span


def faces_field(span: Span) -> Field:
    about = "What each face shows: ids of one section, or numbers. It takes the place of `sides`."
    return Field("faces", types.list_of(types.TEXT), span, about, default=())


def read_faces(values: Values) -> dict[str, Faces]:
    """By die. This also gives each its `sides`. A pack's own field `faces` is left alone."""
    kind, nodes = values.declared.kinds["dice"], values.nodes["dice"]
    if "faces" in kind.fields or not any(node.get("faces") for node in nodes.values()):
        return {}
    fields = {**kind.fields, "faces": faces_field(kind.span)}
    values.declared.kinds["dice"] = replace(kind, fields=fields)
    found = {}
    for id, node in nodes.items():
        if (written := node.get("faces")) is None:
            continue
        items = items_of(written, values.log, counted=True)
        _check_shape(node, len(items), values)
        nodes[id] = node.with_entries(sides=written.but(value=str(len(items) or 1), style=""))
        if items and (type := _type_of(items, values)):
            field = Field("faces", type, written.key)
            found[id] = Faces(type, _bands([values.typed(item, type, field) for item in items]))
        else:
            values.log.broken.add(id)
    return found


def _check_shape(die: Node, count: int, values: Values) -> None:
    log, faces, sides = values.log, die.entries["faces"], die.get("sides")
    if not count:
        log.error(faces.key, '"faces" lists nothing', "write it like faces: [hit, miss, miss]")
    elif sides and sides.pack == faces.pack and not sides.inherited and sides.text != str(count):
        message = f'this die has {count} faces, but "sides" is {sides.text}'
        log.error(sides.span, message, 'leave "sides" out, and list every face')
    for key, plain in (("count", ("1",)), ("digits", ("no", "false", "off"))):
        if (given := die.get(key)) and given.text.lower() not in plain:
            hint = 'to roll several, write "roll DIE 3 times" in the rule'
            log.error(given.key, f'a die with "faces" cannot have "{key}"', hint)


def _type_of(items: list[Node], values: Values) -> Type | None:
    """Numbers, or the section that has the most of them. Of two, the one with fewer others."""
    ids, log = {item.text.strip() for item in items}, values.log
    if all(number_of(id) is not None for id in ids):
        return types.NUMBER
    fits = {
        section: (len(ids & records.keys()), -len(records))
        for section, records in values.records.items()
        if section != "sides"
    }
    best = [section for section, fit in fits.items() if fit == max(fits.values())]
    if 2 * fits[best[0]][0] < len(ids):
        if log.broken.isdisjoint(ids):
            names = ", ".join(dict.fromkeys(item.text for item in items))
            hint = 'add "kinds: {symbols: {singular: symbol}}" and ' + f'"symbols: [{names}]"'
            log.error(items[0].span, "these faces are not the ids of one section", hint)
        return None
    if len(best) > 1:
        message = f"these faces could be {listing(map(quoted, best), 'or')}"
        log.error(items[0].span, message, "give the symbols ids of their own")
        return None
    return types.record_of(best[0])


def _bands(faces: list[object]) -> Bands:
    """Equal faces side by side are one band, and so one way for the odds to follow."""
    runs = [next(run) for _, run in groupby(enumerate(faces, 1), key=lambda pair: pair[1])]
    starts = tuple(start for start, _ in runs)
    return Bands(starts, tuple(map(str, starts)), tuple(face for _, face in runs))
