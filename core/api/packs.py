"""From paths and ids to `Sources`, and from those to checked packs.

    sources = add_mods(read_packs("tithe"), ["winter"])
    checked = Checked(sources)   # every fault, in checked.problems
    game = Game(checked)

`finding` serves a tool that must look at a pack before it is read.
"""

from melthoen.core.packs import manifest, pack_tree
from melthoen.core.packs.loading import load_content
from melthoen.core.packs.manifest import Manifest, manifest_of
from melthoen.core.packs.missing_packs import packs_with_piece
from melthoen.core.packs.pack_reader import (
    PathOrId,
    Unsaved,
    add_mods,
    add_text,
    read_map,
    read_packs,
    read_scenario,
)
from melthoen.core.packs.plugins import register_builtin
from melthoen.core.packs.saved_packs import check_edits, check_needs, edited
from melthoen.core.packs.schema import map_schema, pack_schema
from melthoen.core.packs.shipped import DEFAULT_PACK
from melthoen.core.packs.sources import ENGINE, PackSource
from melthoen.core.packs.validation import Schema
from melthoen.core.play.compiled_game import Checked

__all__ = [
    "CONTENT_KEYS",
    "DEFAULT_PACK",
    "ENGINE",
    "MANIFEST_KEYS",
    "Checked",
    "Manifest",
    "PackSource",
    "PathOrId",
    "Schema",
    "Unsaved",
    "add_mods",
    "add_text",
    "check_edits",
    "check_needs",
    "edited",
    "load_content",
    "manifest_of",
    "map_schema",
    "pack_schema",
    "packs_with_piece",
    "read_map",
    "read_packs",
    "read_scenario",
    "register_builtin",
]

MANIFEST_KEYS = manifest.KEYS
"""The keys by which a pack names itself and says what it needs."""
CONTENT_KEYS = tuple(key for key in pack_tree.TOP_KEYS if key not in (*MANIFEST_KEYS, "tests"))
"""The keys under which a pack of any game gives content. Each kind of record adds one."""
