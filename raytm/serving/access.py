"""Who may use the server: the holders of its keys or, without keys, no foreign web page."""

import hashlib
import hmac
from collections.abc import Iterable, Mapping
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

from raytm.core.errors import InputError
from raytm.serving.limits import Refusal

_EXTENSIONS = ("chrome-extension://", "moz-extension://", "safari-web-extension://")


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


class Keys:
    """A file with a key on each line. A name after it says whose glossaries it opens."""

    def __init__(self, path: Path) -> None:
        remedy = "Write one key on each line, such as the output of: openssl rand -hex 24"
        try:
            lines = path.read_text("utf-8-sig").splitlines()
        except UnicodeError:
            raise InputError(f"{path} is not UTF-8 text.\n{remedy}") from None
        self._owners: dict[str, str] = {}
        for number, line in enumerate(lines, 1):
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            key, *name = line.partition(" #")[0].split()
            if not (key.isascii() and key.isprintable()):
                raise InputError(f"{path}, line {number}: a key must be ASCII.\n{remedy}")
            self._owners[_digest(key)] = " ".join(name) or _digest(key)
        if not self._owners:
            raise InputError(f"{path} holds no key.\n{remedy}")

    def owner(self, key: str) -> str:
        given = _digest(key)
        owners = [name for known, name in self._owners.items() if hmac.compare_digest(known, given)]
        if not owners:
            raise Refusal(403, "Authorization failure: the key is missing or wrong.")
        return owners[0]


def refuse_foreign_pages(headers: Mapping[str, str], allowed_hosts: Iterable[str]) -> None:
    """A browser lets any page send requests to this machine, and only these headers tell."""
    host = headers.get("host", "").lower()
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        name = ""
    # A page can point its own name at this machine, but it cannot take on an address.
    if not _is_address(name) and name not in ("localhost", *map(str.lower, allowed_hosts)):
        raise Refusal(403, "This server has no keys, and needs --allow-host for this host name.")
    if origin := headers.get("origin", "").lower():
        is_own = origin in (f"http://{host}", f"https://{host}") or origin.startswith(_EXTENSIONS)
    else:
        # An image or a script is fetched with no Origin.
        is_own = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    if not is_own:
        raise Refusal(403, "This server has no keys, so other web pages may not use it.")
