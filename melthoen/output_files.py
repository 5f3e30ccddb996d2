"""Writing a file so that it is whole or untouched, whatever happens meanwhile."""

import errno
import os
import stat
from contextlib import suppress
from os import PathLike

from melthoen.core.api import MelthoenError, printable
from melthoen.core.api.files import is_rules, is_yaml, shown

Path = str | PathLike[str]

_PAGES = (".html", ".htm")
_DATA = (".json", ".jsonl", ".csv", ".zip")


def write_file(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, making its folder if need be. Text is written as UTF-8.

    A link is followed, and a file keeps its permissions. Raises `MelthoenError`.
    """
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    try:
        if _is_stream(path):
            with open(path, "wb") as stream:
                stream.write(data)
            return
        target = _target(path)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        _replace(target, data)
    except (OSError, ValueError) as error:
        raise _unwritable(path, error) from error


def check_writable(path: Path) -> None:
    """Raise now what `write_file` is likely to raise after long work. It leaves nothing behind."""
    try:
        if _is_stream(path):
            return
        folder = os.path.dirname(_target(path))
        while not os.path.exists(folder):
            folder = os.path.dirname(folder)
        handle, draft = _open_draft(folder)
        os.close(handle)
        os.unlink(draft)
    except (OSError, ValueError) as error:
        raise _unwritable(path, error) from error


def check_spares_packs(path: Path) -> None:
    """`check_writable`, for what is no pack and must not take the place of one."""
    check_writable(path)
    target = os.path.realpath(path)
    if os.path.isfile(target) and (is_yaml(target) or is_rules(target)):
        raise _spared(path, "write to another name")


def check_page(path: Path) -> None:
    """`check_writable` for a page, which may replace only another page."""
    check_writable(path)
    target = os.path.realpath(path).lower()
    if _is_stream(path) or target.endswith(_PAGES):
        return
    if is_yaml(target) or is_rules(target) or target.endswith(_DATA) or _holds_no_page(path):
        raise _spared(path, "end the page's name with .html")


def _holds_no_page(path: Path) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read(15).lower() not in (b"", b"<!doctype html>")
    except OSError:
        return os.path.exists(path)


def _spared(path: Path, hint: str) -> MelthoenError:
    name = shown(os.fspath(path))
    return MelthoenError(printable(f"{name} is for another kind of file; {hint}"))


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
