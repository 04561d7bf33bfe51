"""Requests to a chat server: several at once, retried, and never paid for twice."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field, ValidationError

from raytm.core.errors import InputError
from raytm.engines.chat.cache import AnswerCache
from raytm.engines.chat.settings import ChatSettings
from raytm.segments.results import TokenUsage

if TYPE_CHECKING:
    import openai

Request = dict[str, Any]
_RETRIES = 10
_ABOUT_ONE_TEXT = 400, 413, 422
"""The statuses that may mean that this text is too long, or is not allowed."""


@dataclass(frozen=True)
class Reply:
    text: str
    problem: str | None = None
    """Why the server itself says that this is no whole answer."""
    usage: TokenUsage | None = None
    is_rejected: bool = False


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Tokens | None = None

    def reply(self) -> Reply:
        choice, tokens, problem = self.choices[0], self.usage or _Tokens(), None
        if choice.message.refusal or choice.finish_reason == "content_filter":
            problem = "the model refused to translate"
        elif choice.finish_reason in ("length", "abort", "error"):
            problem = "the answer was cut off"
        usage = TokenUsage(1, tokens.prompt_tokens or 0, tokens.completion_tokens or 0)
        return Reply(choice.message.content or "", problem, usage)


class ChatClient:
    def __init__(self, settings: ChatSettings) -> None:
        self._settings, self._cache = settings, AnswerCache(settings)
        self._pool, self._has_worked = ThreadPoolExecutor(settings.concurrency), False

    def has_answered(self, request: Request) -> bool:
        return self._cache.get(request) is not None

    def ask(self, requests: Sequence[Request]) -> list[Reply]:
        """The replies, in order. Equal requests are sent once."""
        keys = [json.dumps(request) for request in requests]
        distinct = dict(zip(keys, requests, strict=True))
        kept = {key: text for key, each in distinct.items() if (text := self._cache.get(each))}
        new = {key: request for key, request in distinct.items() if key not in kept}
        sent = self._pool.map(partial(self._send, self._client), new.values()) if new else []
        fresh = dict(zip(new, sent, strict=True))
        self._has_worked |= bool(kept) or not all(each.is_rejected for each in fresh.values())
        if fresh and not self._has_worked:
            remedy = "Check `model`, `options` and the URL, which usually ends in /v1."
            raise self._failure(f"took no request: {fresh[keys[0]].problem}", remedy)
        replies = fresh | {key: self._read(text) for key, text in kept.items()}
        free = TokenUsage(cached=1)
        return [fresh.pop(k) if k in fresh else replace(replies[k], usage=free) for k in keys]

    @cached_property
    def _client(self) -> "openai.OpenAI":
        try:
            import openai
        except ImportError:
            raise InputError(
                "a chat engine needs openai.\nRun: pip install 'raytm[chat]'"
            ) from None
        # Left to itself, the client would send its maker's key and account to any server.
        account = {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
        client = openai.OpenAI(
            base_url=self._settings.chat,
            api_key=self._settings.key or "none",
            default_headers=account,  # type: ignore[arg-type]
            timeout=openai.Timeout(self._settings.timeout, connect=10),
            max_retries=_RETRIES,
        )
        # A wrong address should not take a minute of retries to show.
        with suppress(openai.APIStatusError):
            try:
                client.with_options(max_retries=0, timeout=10).get("/models", cast_to=bytes)
            except openai.APIConnectionError as error:
                if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout"):
                    remedy = "Check its URL, and that it is running."
                    raise self._failure(f"cannot be reached: {error.__cause__}", remedy) from None
        return client

    def _send(self, client: "openai.OpenAI", request: Request) -> Reply:
        import openai

        try:
            body = client.post("/chat/completions", body=request, cast_to=bytes)
        except openai.APIStatusError as error:
            said = error.body.get("message") if isinstance(error.body, dict) else None
            answer = f"{error.status_code}: {self._quoted(said or error.body or '')}"
            if error.status_code in _ABOUT_ONE_TEXT:
                return Reply("", f"the server answered {answer}", TokenUsage(1), is_rejected=True)
            remedies = dict.fromkeys((401, 403), "Check `key`.")
            remedies[404] = "Check `model`, and the URL, which usually ends in /v1."
            remedy = remedies.get(error.status_code, "Try later, or lower `concurrency`.")
            raise self._failure(f"answered {answer}", remedy) from None
        except openai.APIConnectionError as error:
            remedy = "Check the server and `timeout`, and run again."
            raise self._failure(f"stopped answering: {error.__cause__ or error}", remedy) from None
        reply = self._read(body)
        if not reply.is_rejected:
            self._cache.put(request, body)
        return reply

    def _read(self, body: bytes) -> Reply:
        try:
            return _Completion.model_validate_json(body).reply()
        except ValidationError:
            said = self._quoted(body.decode(errors="replace"))
            problem = f"the server gave no chat completion, but: {said}"
            return Reply("", problem, TokenUsage(1), is_rejected=True)

    def _quoted(self, said: object) -> str:
        text = str(said).replace(self._settings.key, "…") if self._settings.key else str(said)
        return " ".join(text.split())[:300].rstrip(".")

    def _failure(self, problem: str, remedy: str) -> InputError:
        kept = " The answers so far are cached." * (self._settings.cache is not False)
        return InputError(f"the chat server {self._settings.chat} {problem}.\n{remedy}{kept}")
