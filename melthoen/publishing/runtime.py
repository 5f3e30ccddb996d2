"""Pyodide, which is Python compiled for browsers: the version, its address, and a local copy."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from melthoen.core.api import MelthoenError, listing, printable
from melthoen.core.api.files import shown

VERSION = "314.0.8"
"""package.json pins the same one for the tests."""
ADDRESS = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
SIZES = {
    "pyodide.asm.wasm": 9_597_892,
    "python_stdlib.zip": 2_545_550,
    "pyodide-lock.json": 119_077,
}
"""The files that a page fetches for it, with their bytes in that version, for the progress bar."""

_LOADER = "pyodide.mjs"
_GLUE = "pyodide.asm.mjs", "pyodide.asm.js"
"""It had the second name before version 314."""


class LocalCopy(NamedTuple):
    files: dict[str, bytes]
    version: str
    """Empty if the folder does not say."""


def local_copy(folder: str) -> LocalCopy:
    """The files of Pyodide itself, without any of the packages that may lie beside them."""
    root = Path(folder)
    glue = next((name for name in _GLUE if (root / name).is_file()), _GLUE[0])
    names = [_LOADER, glue, *SIZES]
    if missing := [name for name in names if not (root / name).is_file()]:
        cause = f"it has no {listing(missing, 'or')}" if root.is_dir() else "it is no folder"
        fix = f'"npm install pyodide@{VERSION}" makes one, as node_modules/pyodide'
        for inner in (root / "pyodide", root / "node_modules" / "pyodide"):
            if (inner / _LOADER).is_file():
                fix = f"did you mean {shown(str(inner))}?"
        raise MelthoenError(printable(f"{shown(folder)} is not a copy of Pyodide: {cause}; {fix}"))
    try:
        files = {name: (root / name).read_bytes() for name in names}
    except OSError as error:
        raise MelthoenError(f"{shown(error.filename)} cannot be read: {error.strerror}") from error
    with suppress(OSError, ValueError, LookupError, TypeError):
        return LocalCopy(files, str(json.loads((root / "package.json").read_bytes())["version"]))
    return LocalCopy(files, "")
