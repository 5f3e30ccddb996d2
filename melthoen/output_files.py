"""Writing files: each whole or not at all, and never over another file of the user's."""

import errno
import os
import stat
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from os import PathLike
from pathlib import PurePath

from melthoen.core.api import MelthoenError, Sources, printable
from melthoen.core.api.files import is_rules, is_yaml, shown
from melthoen.output_kinds import Kind, has_seal

Path = str | PathLike[str]

_DATA = (".json", ".jsonl", ".csv", ".zip")
_LARGEST = 1_000_000_000
"""No output has so many bytes, so a larger file is the user's without being read."""


class Outputs:
    """The guard through which a command writes. It raises `MelthoenError`.

    A command calls `check` before it starts work, and `write` checks again. A file that the
    command reads is never replaced. Another is replaced if it is empty, if it is an earlier output
    of the same kind, or by `force`.
    """

    def __init__(self, force: bool = False, note: Callable[[str], None] | None = None) -> None:
        self.force, self._note = force, note
        self._inputs: list[Path] = []

    def spare(self, *inputs: Sources | Path | None) -> "Outputs":
        """Name files that are in use, or packs whose files are."""
        for found in filter(None, inputs):
            self._inputs += found.files_read if isinstance(found, Sources) else [found]
        return self

    def check(self, path: Path, kind: Kind, otherwise: str = "write to another name") -> None:
        self.check_unused(path)
        check_writable(path)
        if self.force or (old := _held(path)) == b"" or (old and kind.is_own(old)):
            return
        cause = f"is not {kind.noun} as melthoen writes it"
        if old and kind.comment and has_seal(old):
            cause = f"has been edited since melthoen wrote it, or is not {kind.noun}"
        hint = f"{otherwise}, or add --force to replace it"
        raise _refusal(path, f"is there already, and {cause}; {hint}")

    def check_unused(self, path: Path) -> None:
        if _is_among(path, self._inputs):
            raise _refusal(path, "is in use by this command; write to another name")

    def check_page(self, path: Path, kind: Kind) -> None:
        """`check`, for a page whose name the user may have meant for another option."""
        name, hint = os.fspath(path).lower(), "end the page's name with .html"
        self.check(path, kind, *([] if name.endswith((".html", ".htm")) else [hint]))
        if (is_yaml(name) or is_rules(name) or name.endswith(_DATA)) and not self.force:
            raise _refusal(path, f"is for another kind of file; {hint}")

    def write(self, path: Path, kind: Kind, content: str | bytes) -> None:
        self.check(path, kind)
        data = _encoded(content)
        old = _held(path) if kind.is_editable and not self.force else None
        if old and old != data and not has_seal(old):
            self._keep_copy(path, old)
        write_file(path, kind.sealed(data))

    def _keep_copy(self, path: Path, data: bytes) -> None:
        """Without a seal, an earlier output may hold an edit that cannot be seen."""
        names = (f"{os.fspath(path)}.old{n or ''}" for n in count())
        copy = next(name for name in names if not os.path.lexists(name))
        write_file(copy, data)
        if self._note:
            self._note(
                f"note: in case you had edited it, the earlier file is kept as {shown(copy)}"
            )


def write_file(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, making its folder if need be. Text is written as UTF-8.

    A link is followed, and a file keeps its permissions. Raises `MelthoenError`.
    """
    data = _encoded(content)
    try:
        if _is_stream(path):
            with open(path, "wb") as stream:
                stream.write(data)
            return
        target = _target(path)
        _nearest_folder(target)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        _replace(target, data)
    except (OSError, ValueError) as error:
        raise _unwritable(path, error) from error


def check_writable(path: Path) -> None:
    """Raise now what `write_file` is likely to raise after long work. It leaves nothing behind."""
    try:
        if _is_stream(path):
            return
        handle, draft = _open_draft(_nearest_folder(_target(path)))
        os.close(handle)
        os.unlink(draft)
    except (OSError, ValueError) as error:
        raise _unwritable(path, error) from error


def _encoded(content: str | bytes) -> bytes:
    return content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content


def _held(path: Path) -> bytes | None:
    """What writing there would destroy. None if that cannot be read."""
    if _is_stream(path) or not os.path.isfile(target := os.path.realpath(path)):
        return b""
    with suppress(OSError), open(target, "rb") as file:
        if os.path.getsize(target) < _LARGEST:
            return file.read()
    return None


def _is_among(path: Path, others: Iterable[Path]) -> bool:
    """Under any name: through a link, or in other capitals where the disk ignores them."""
    for other in () if _is_stream(path) else others:
        with suppress(OSError, ValueError):
            if os.path.realpath(path) == os.path.realpath(other) or os.path.samefile(path, other):
                return True
    return False


def _refusal(path: Path, cause: str) -> MelthoenError:
    return MelthoenError(printable(f"{shown(os.fspath(path))} {cause}"))


def _is_stream(path: Path) -> bool:
    """A device or a pipe, which must be written to and never replaced."""
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _target(path: Path) -> str:
    target = os.path.realpath(path)
    if os.path.isdir(target) or os.fspath(path).endswith(("/", os.sep)):
        raise OSError(errno.EISDIR, "it is a folder; give the name of a file")
    with suppress(FileNotFoundError):
        os.stat(target)
        if not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
    return target


def _nearest_folder(target: str) -> str:
    """The last on the way to a file that is there already."""
    for folder in PurePath(target).parents:
        if os.path.exists(folder):
            return str(folder)
    raise OSError(errno.ENOENT, f"there is no drive {PurePath(target).drive}")


def _open_draft(folder: str) -> tuple[int, str]:
    draft = os.path.join(folder, f".melthoen-{os.urandom(6).hex()}.tmp")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    return os.open(draft, flags, 0o666), draft


def _replace(target: str, data: bytes) -> None:
    handle, draft = _open_draft(os.path.dirname(target))
    try:
        with open(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        with suppress(OSError):
            os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
        os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


def _unwritable(path: Path, error: Exception) -> MelthoenError:
    cause = getattr(error, "strerror", None) or str(error)
    name = shown(os.fspath(path)) or '""'
    return MelthoenError(printable(f"{name} cannot be written: {cause[:1].lower()}{cause[1:]}"))
