"""Fitting a request to what one model needs and accepts, which only its replies tell."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

from raytm.engines.chat.replies import Reply

Body = dict[str, Any]
LIMIT_FIELDS = frozenset({"max_tokens", "max_completion_tokens"})
_FIRST_THOUGHTS, _MOST_THOUGHTS = 2048, 32_768
_RENAMED = re.compile(r"(?:unsupported|not supported).*max_completion_tokens", re.IGNORECASE)
_TOO_MANY = re.compile(r"tokens|context", re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    chosen: Collection[str]
    """The fields that the user set, whose values stay."""
    thoughts: int = 0
    """The tokens that the model may spend on reasoning, beyond those for its answer."""
    limit_field: str = "max_tokens"
    has_limit: bool = True
    has_temperature: bool = True

    def write(self, request: Body) -> Body:
        body = dict(request)
        if not self.has_temperature:
            del body["temperature"]
        if (limit := body.pop("max_tokens", None)) is not None and self.has_limit:
            body.setdefault(self.limit_field, limit + self.thoughts if self.thoughts else limit)
        return body

    def after(self, reply: Reply) -> Self | None:
        """What to try next, if another way of asking may mend this reply's problem."""
        owns_limit = self.has_limit and LIMIT_FIELDS.isdisjoint(self.chosen)
        if reply.needs == "tokens" and owns_limit and self.thoughts < _MOST_THOUGHTS:
            return replace(self, thoughts=4 * self.thoughts or _FIRST_THOUGHTS)
        if reply.needs != "request" or not reply.problem:
            return None
        if self.limit_field == "max_tokens" and _RENAMED.search(reply.problem):
            return replace(self, limit_field="max_completion_tokens")
        owns_temperature = self.has_temperature and "temperature" not in self.chosen
        if owns_temperature and "temperature" in reply.problem.lower():
            return replace(self, has_temperature=False)
        # The server's own limit is lower than ours, so that one ends a loop soon enough.
        if owns_limit and _TOO_MANY.search(reply.problem):
            return replace(self, has_limit=False)
        return None
