"""What a chat server sent back, and what it says of how the answer ended."""

import re
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from raytm.segments.results import TokenUsage

# Each server has its own values of finish_reason.
_REFUSED = re.compile("filter|sensitive|safety|recitation|refus", re.IGNORECASE)
_CUT = re.compile("length|max_tokens|context_window|repetition", re.IGNORECASE)
_BROKEN = re.compile("abort|error|cancel|fail|timeout|insufficient", re.IGNORECASE)
_LOOP = re.compile(r"(.{20,500}?)\1{3}", re.DOTALL)

Remedy = Literal["tokens", "patience", "request"]


@dataclass(frozen=True)
class Reply:
    text: str
    problem: str | None = None
    """Why the server itself says that this is no whole answer."""
    needs: Remedy | None = None
    """What may mend the problem: more tokens, a later try, or another request."""
    usage: TokenUsage | None = None
    body: bytes = b""

    @property
    def is_failure(self) -> bool:
        """Whether the server failed, and not the model."""
        return self.needs in ("patience", "request")


class _Part(BaseModel):
    type: str = "text"
    text: str | None = None


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: object = None
    reasoning_content: object = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(p.text or "" for p in self.content if p.type in ("text", "output_text"))
        return self.content or ""

    @property
    def is_refusal(self) -> bool:
        parts = self.content if isinstance(self.content, list) else []
        return bool(self.refusal) or any(part.type == "refusal" for part in parts)

    @property
    def ends_in_a_loop(self) -> bool:
        written = self.text or str(self.reasoning or self.reasoning_content or "")
        return bool(_LOOP.match(written[::-1]))


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None

    def problem(self) -> tuple[str | None, Remedy | None]:
        reason = self.finish_reason or ""
        if self.message.is_refusal or _REFUSED.search(reason):
            return "the model refused to translate", None
        if _CUT.search(reason):
            if self.message.ends_in_a_loop:
                return "the answer repeated itself until it was cut off", None
            return "the answer was cut off at the limit on its tokens", "tokens"
        if _BROKEN.search(reason):
            return f"the server broke off its answer, with the reason {reason}", "patience"
        return None, None


class _Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Tokens | None = None


def read_reply(body: bytes) -> Reply | None:
    """None if the body is no chat completion."""
    try:
        completion = _Completion.model_validate_json(body)
    except ValidationError:
        return None
    choice, tokens = completion.choices[0], completion.usage or _Tokens()
    usage = TokenUsage(1, tokens.prompt_tokens or 0, tokens.completion_tokens or 0)
    return Reply(choice.message.text, *choice.problem(), usage, body)
