"""Fetching a mod from the web."""

import posixpath
import re
import time
from http.client import HTTPException, HTTPResponse
from urllib.error import HTTPError, URLError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import Request, build_opener

from melthoen.core.api import VERSION, MelthoenError
from melthoen.core.api.files import is_yaml, limits, shown

_SILENT_SECONDS = 30
_SECONDS = 600


def is_url(text: str) -> bool:
    return bool(re.match(r"[a-z][a-z0-9+.-]+://", text, re.IGNORECASE))


def download(url: str) -> tuple[str, bytes]:
    """A name for the file, which ends in .zip or .yaml, and its bytes."""
    url = shown(url).strip()
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https"):
            raise ValueError("the address must start with https:// or http://")
        path, query = (quote(part, safe="%/:=&?+@,;$!*'()") for part in (parts.path, parts.query))
        address = parts._replace(path=path, query=query).geturl()
        request = Request(address, headers={"User-Agent": f"melthoen/{VERSION}"})
        with build_opener().open(request, timeout=_SILENT_SECONDS) as response:
            data = _body(response)
    except (OSError, HTTPException, ValueError) as error:
        raise MelthoenError(f"{url} could not be downloaded: {_cause(error)}") from error
    if data.lstrip()[:1] == b"<":
        raise MelthoenError(f"{url} is a web page, not a zip; give the address of the file itself")
    name = re.sub(r"[^\w.+-]", "_", posixpath.basename(unquote(parts.path)))[-60:].lstrip(".")
    return name if is_yaml(name) or name.lower().endswith(".zip") else f"{name or 'mod'}.zip", data


def _body(response: HTTPResponse) -> bytes:
    data, end = bytearray(), time.monotonic() + _SECONDS
    while len(data) + (response.length or 0) <= limits.ZIP_BYTES:
        if time.monotonic() > end:
            raise ValueError(f"it took more than {_SECONDS // 60} minutes")
        if not (chunk := response.read1(1 << 16)):
            if response.length:
                raise ValueError(f"it broke off after {len(data):,} bytes")
            return bytes(data)
        data += chunk
    raise ValueError(f"it is over {limits.ZIP_BYTES // 1_000_000} MB, which is the limit")


def _cause(error: BaseException) -> str:
    if isinstance(error, HTTPError):
        error.close()
        return f"the server answered {error.code} {str(error.reason).partition(chr(10))[0]}"
    if isinstance(error, URLError):
        return _cause(error.reason) if isinstance(error.reason, BaseException) else error.reason
    if isinstance(error, TimeoutError):
        return f"the server was silent for {_SILENT_SECONDS} seconds"
    if isinstance(error, HTTPException):
        return "the address is faulty, or the server's answer broke off"
    cause = getattr(error, "strerror", None) or str(error)
    return cause[:1].lower() + cause[1:]
