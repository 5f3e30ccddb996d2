"""All the Python that a site runs, as one zip: this very engine, and the libraries beside it."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from importlib import metadata, resources
from pathlib import Path, PurePosixPath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from melthoen.core.api import VERSION, MelthoenError
from melthoen.core.api.installed import shipped_plugins
from melthoen.core.api.translation import ENGLISH, language

LIBRARIES = (
    "babel",
    "jinja2",
    "jsonschema",
    "lark",
    "networkx",
    "packaging",
    "platformdirs",
    "pluggy",
    "pyyaml",
)
"""Those that a table imports. What they require goes with them."""

_FOLDERS = ("", ".core", ".grammar", ".plugins", ".rules", ".scenarios")
_COMPILED = "rpds-py"
"""The one library that cannot do without its compiled part. See `plain_rpds`."""
_UNUSED_FOLDERS = {"__pycache__", "benchmarks", "tests"}
_UNUSED_ENDINGS = {".c", ".gz", ".pyd", ".pyi", ".so"}

Files = Iterator[tuple[str, bytes]]


def python_zip() -> bytes:
    """The same installation and language always give the same bytes."""
    files = dict(_engine())
    for library in _with_requirements(LIBRARIES):
        files.update(_library(library))
    files["rpds.py"] = files["melthoen/publishing/plain_rpds.py"]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _is_used(name: PurePosixPath) -> bool:
    if name.parts[:2] == ("babel", "locale-data"):  # 30 MB in all
        return name.stem in ("root", ENGLISH, language(), language().partition("_")[0])
    is_hidden = any(part.startswith(".") for part in name.parts)
    return not (
        is_hidden or _UNUSED_FOLDERS.intersection(name.parts) or name.suffix in _UNUSED_ENDINGS
    )


def _engine() -> Files:
    for package in (f"melthoen{folder}" for folder in _FOLDERS):
        root = Path(str(resources.files(package)))
        for file in root.rglob("*"):
            name = PurePosixPath(*package.split("."), *file.relative_to(root).parts)
            if file.is_file() and _is_used(name):
                yield str(name), file.read_bytes()
    about = f"melthoen-{VERSION}.dist-info"
    plugins = "".join(f"{name} = {module}\n" for name, module in shipped_plugins().items())
    yield f"{about}/METADATA", f"Name: melthoen\nVersion: {VERSION}\nLicense: MIT\n".encode()
    yield f"{about}/entry_points.txt", f"[melthoen.plugins]\n{plugins}".encode()
    yield from _licences(metadata.distribution("melthoen"))


def _with_requirements(names: Iterable[str]) -> list[metadata.Distribution]:
    found: dict[str, metadata.Distribution] = {}
    wanted = list(names)
    while wanted:
        if (name := canonicalize_name(wanted.pop())) not in (*found, _COMPILED):
            found[name] = metadata.distribution(name)
            for need in map(Requirement, found[name].requires or ()):
                if not need.marker or need.marker.evaluate({"extra": ""}):
                    wanted.append(need.name)
    return list(found.values())


def _library(library: metadata.Distribution) -> Files:
    if not library.files:
        fix = "install Melthoen with pip, in a virtual environment"
        raise MelthoenError(f"the library {library.name} does not list its files; {fix}")
    for file in library.files:
        if _is_used(file) and not file.parts[0].endswith(".dist-info"):
            yield str(file), file.read_binary()
    yield from _licences(library)


def _licences(library: metadata.Distribution) -> Files:
    for file in library.files or ():
        if file.name.upper().startswith(("LICEN", "COPYING")):
            yield f"licences/{library.name}/{file.name}", file.read_binary()
