"""The one template environment, and the policy that keeps a page to its own code."""

import base64
import hashlib
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from melthoen.core.diagnostics.phrases import printable

_HERE = Path(__file__).parent


def _shown(value: Any) -> Any:
    return printable(value) if type(value) is str else value


@cache
def environment() -> Environment:
    """Loads from `templates`, and escapes every value that is not `Markup`."""
    return Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render(
    template: str,
    *,
    title: str,
    styles: Sequence[str] = (),
    scripts: Sequence[str] = (),
    data: Any = None,
    served: bool = False,
    **values: Any,
) -> str:
    """A page from a template that extends `base.html`.

    `styles` (after `base.css`) and `scripts` are files in `static`, and are written into the page.
    The browser runs no others, and ignores `style` attributes. A script finds `data` as JSON in
    the element `#data`. Only a `served` page may make requests, and only to its own server.
    """
    css = "\n".join(map(_static, ("base.css", *styles)))
    code = [_static(name) for name in scripts]
    policy = [
        "default-src 'none'",
        f"style-src {_hash(css)}",
        f"script-src {' '.join(map(_hash, code))}" if code else "",
        "connect-src 'self'" if served else "",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
    ]
    page = {
        "title": title,
        "policy": "; ".join(filter(None, policy)),
        "css": Markup(css),
        "scripts": list(map(Markup, code)),
        "data": None if data is None else _embedded(data),
    }
    return environment().get_template(template).render(page=page, **values)


def _static(name: str) -> str:
    return (_HERE / "static" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _embedded(data: Any) -> Markup:
    """JSON that cannot end its script element, whatever its strings hold."""
    return Markup(json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"))
