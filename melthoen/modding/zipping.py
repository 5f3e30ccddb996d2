"""A pack as a zip to share."""

import io
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from melthoen.core.api import MelthoenError, PackError, Problem, Sources
from melthoen.core.api.files import shown
from melthoen.core.api.finding import Reader
from melthoen.core.api.pack_files import files_of
from melthoen.core.api.packs import Manifest


@dataclass(frozen=True)
class Parcel:
    manifest: Manifest
    files: dict[str, bytes]
    """By their paths in the pack."""
    left_out: tuple[str, ...]
    sources: Sources
    """The pack with all that it requires."""
    is_from_zip: bool

    @property
    def name(self) -> str:
        version = re.sub(r"[^\w.+-]", "_", self.manifest.version)
        name = f"{self.manifest.id}{'-' * bool(version)}{version}.zip"
        return os.fsdecode(name.encode())  # the locale may have no bytes for its letters

    def warnings(self) -> Iterator[Problem]:
        for key, example in (("author", "Your name"), ("licence", "CC-BY-4.0")):
            if not getattr(self.manifest, key):
                hint = (
                    f'add "{key}: {example}", so that others know whose it is and what they may do'
                )
                yield Problem(self.manifest.span, f"the pack names no {key}", hint, "warning")

    def zipped(self) -> bytes:
        """The same files always give the same bytes."""
        about, buffer = self.manifest, io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for path, data in sorted(self.files.items()):
                entry = zipfile.ZipInfo(f"{about.id}/{path}")
                entry.create_system, entry.external_attr = 3, 0o100644 << 16
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
            lines = [f"{about.title or about.id} {about.version}".strip()]
            lines += [f"Author: {about.author}"] * bool(about.author)
            lines += [f"Licence: {about.licence}"] * bool(about.licence)
            archive.comment = "\n".join(lines)[:2000].encode()
        return buffer.getvalue()


def parcel_of(target: str, others: Sequence[str] = ()) -> Parcel:
    """The files of a sound pack. `others` are packs that it requires."""
    pack = Reader().find(target)
    if pack is None or pack.is_map:
        raise MelthoenError(f"{shown(target)} is not a pack or a scenario")
    if "/" in pack.path:
        raise MelthoenError(f"{shown(target)} is part of a pack; give the pack's folder")
    if twins := pack.case_twins():
        raise PackError(twins)
    manifest = pack.manifest
    assert manifest
    reader = Reader().meet(others)
    reader.take_all([pack])
    return Parcel(manifest, *files_of(pack, others), reader.finish(()), pack.real_path is None)
