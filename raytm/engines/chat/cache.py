"""A chat server's answers, one file for each, so that any number of processes can share them."""

from contextlib import suppress
from pathlib import Path

import xxhash
from pydantic_core import to_json

from raytm.core.storage import write_bytes
from raytm.engines.chat.settings import ChatSettings
from raytm.model.cache import user_cache


class AnswerCache:
    def __init__(self, settings: ChatSettings) -> None:
        self._server = settings.chat, settings.version
        self._folder = None if settings.cache is False else settings.cache or user_cache() / "chat"

    def _path(self, folder: Path, request: object) -> Path:
        name = xxhash.xxh3_128_hexdigest(to_json((self._server, request)))
        return folder / name[:3] / f"{name[3:]}.json"

    def get(self, request: object) -> bytes | None:
        if self._folder:
            with suppress(FileNotFoundError):
                return self._path(self._folder, request).read_bytes()
        return None

    def put(self, request: object, answer: bytes) -> None:
        if self._folder:
            # The answers are the user's text.
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            write_bytes(self._path(self._folder, request), answer)
