"""Waiting for a file to be saved."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from melthoen.core.api.files import limits

INTERVAL = 0.2
Stamps = dict[str, tuple[int, int]]


def stamps(paths: Iterable[str]) -> Stamps:
    """When each file last changed, and its size. A folder stands for the visible files in it."""
    found = {}
    for path in paths:
        files = [path]
        for folder, folders, names in islice(os.walk(path), limits.FILES):
            folders[:] = [name for name in folders if not name.startswith(".")]
            files += [os.path.join(folder, name) for name in names if not name.startswith(".")]
        for file in files[len(files) > 1 :]:
            with suppress(OSError, ValueError):
                status = os.stat(file)
                found[os.path.realpath(file)] = status.st_mtime_ns, status.st_size
    return found


def wait_for_change(paths: list[str], before: Stamps) -> None:
    """Returns once the files differ from `before` and have been still for a moment."""
    last = before
    while (now := stamps(paths)) == before or now != last:
        last = now
        time.sleep(INTERVAL)
