"""The one template environment, and the policy that keeps a page to its own code."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from melthoen.core.api import printable, tr, trc, trn
from melthoen.core.api.translation import language, own_phrasebook

_HERE = Path(__file__).parent
_IMPORT = re.compile(r"""\b(from|import) +["']\./([\w-]+\.js)["']""")
_STARTER = """
const script = document.createElement("script");
document.body.append(Object.assign(script, { type: "module", src: import.meta.resolve("%s") }));
"""
"""Under 'strict-dynamic' a script that a trusted one adds may import, but one in markup may not.

So the policy need not allow `data:`, which would let any script in smuggled markup run.
"""


def _shown(value: Any) -> Any:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def environment() -> Environment:
    """Loads from `templates`, and escapes every value that is not `Markup`."""
    made = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    made.globals.update(tr=tr, trc=trc, trn=trn)
    return made


def render(
    template: str,
    *,
    title: str,
    styles: Sequence[str] = (),
    script: str = "",
    data: Any = None,
    served: bool = False,
    has_worker: bool = False,
    **values: Any,
) -> str:
    """A page from a template that extends `base.html`.

    `styles` (after `base.css`) and `script`, a module, are files in `static`. They are written into
    the page, with every module that the script imports. The browser runs no others, and ignores
    `style` attributes. A script finds `data` as JSON in the element `#data`. Only a `served` page
    may make requests, and only to its own server. One that `has_worker` may start one from there.
    """
    css = "\n".join(map(static_text, ("base.css", *styles)))
    imports = json.dumps({"imports": _modules(script)}) if script else ""
    starter = _STARTER % script
    policy = [
        "default-src 'none'",
        f"style-src {_hash(css)}",
        f"script-src {_hash(imports)} {_hash(starter)} 'strict-dynamic'" if script else "",
        "connect-src 'self'" if served else "",
        "worker-src 'self'" if has_worker else "",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
    ]
    page = {
        "title": title,
        "policy": "; ".join(filter(None, policy)),
        "css": Markup(css),
        "imports": Markup(imports),
        "starter": Markup(starter),
        "data": None if data is None else _embedded(data),
        "language": language().replace("_", "-"),
        "words": _words() if script else None,
    }
    return environment().get_template(template).render(page=page, **values)


def _words() -> Markup | None:
    """The translations that `words.js` reads, and the plural form for each count up to 199."""
    entries = own_phrasebook(language()).entries()
    phrases = {
        f"{entry.context}|{entry.original}": entry.forms
        for entry, _ in entries
        if any(file.endswith(".js") for file in entry.files)
    }
    if not phrases:
        return None
    return _embedded({"phrases": phrases, "plurals": list(map(entries[0][1], range(200)))})


def static_text(name: str) -> str:
    return (_HERE / "static" / name).read_text(encoding="utf-8")


def _modules(name: str) -> dict[str, str]:
    """A module and all that it imports, as `data:` URLs by name."""
    code = static_text(name)
    bare = _IMPORT.sub(r'\1 "\2"', code)  # nothing is relative to a data: URL
    labelled = f"{bare}//# sourceURL={name}\n"
    found = {name: f"data:text/javascript;base64,{_base64(labelled.encode())}"}
    for _, imported in _IMPORT.findall(code):
        found |= _modules(imported)
    return found


def _hash(text: str) -> str:
    return f"'sha256-{_base64(hashlib.sha256(text.encode()).digest())}'"


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _embedded(data: Any) -> Markup:
    """JSON that cannot end its script element, whatever its strings hold."""
    return Markup(json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"))
