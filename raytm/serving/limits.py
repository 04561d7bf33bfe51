"""What the server takes, and how it refuses the rest."""

from dataclasses import dataclass
from typing import Literal


class Refusal(Exception):
    """A request that gets this status, and this message in its protocol's own form."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class NoEngine(Refusal):
    def __init__(self, side: Literal["source", "target"], message: str) -> None:
        super().__init__(400, message)
        self.side = side
        """The language that is at fault."""


@dataclass(frozen=True)
class RequestLimits:
    """For one kind of request. Both are checked before the body is read whole."""

    name: str
    max_bytes: int
    max_open: int
    """How many may wait or be worked on at once."""


TEXTS = RequestLimits("text", 128 * 2**10, 1000)
GLOSSARIES = RequestLimits("glossary", 10 * 2**20, 100)
DOCUMENTS = RequestLimits("document", 100 * 2**20, 100)

MAX_TEXTS = 1000
MAX_GLOSSARIES, MAX_REQUEST_GLOSSARIES = 1000, 5
MAX_DICTIONARIES, MAX_ENTRIES, MAX_TERM_BYTES = 100, 200_000, 1024
MAX_CORRECTIONS = 200_000
MAX_STORED_DOCUMENTS, DOCUMENT_SECONDS, REVIEW_SECONDS = 200, 3600, 30 * 86400
