"""The fantasy expansion: the undead. All of it is the data in `pack`, which requires magic."""

from pathlib import Path

from melthoen import hookimpl

requires_engine = ">=1,<2"


@hookimpl
def melthoen_packs() -> dict[str, Path]:
    return {"fantasy": Path(__file__).parent / "pack"}
