"""Lets a clone run where it lies: there, `core/` and four more folders stand beside this one."""

from pathlib import Path

import melthoen

_HERE = Path(__file__).parent

if not (_HERE / "core" / "__init__.py").exists():
    melthoen.__path__.append(str(_HERE.parent))
