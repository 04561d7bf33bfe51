"""A language model behind an OpenAI-compatible server, as an engine."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from raytm.checks.source import Source
from raytm.core.errors import InputError
from raytm.core.stages import Digests
from raytm.engines.chat.settings import ChatSettings
from raytm.engines.engine import Abilities, Candidate, Engine, Strategy
from raytm.languages.language import Language
from raytm.languages.spacing import on_one_line
from raytm.segments.results import Flag, TokenUsage

_BYTES_PER_TOKEN, _TOKENS_PER_MESSAGE = 3.6, 5
_SPARE_TOKENS = 200


class ChatKeys(ChatSettings):
    def engines(self) -> dict[str, type[Engine]]:
        return super().engines() | {"chat": ChatEngine}


class ChatEngine(Engine):
    abilities = Abilities(markup=True, examples=True, feedback=True, remote=True)

    def __init__(self, spec: ChatKeys) -> None:
        from raytm.engines.chat.client import ChatClient

        if not (spec.source and spec.target):
            raise InputError(
                f"the engine {spec} must be told which languages to translate.\n"
                "Give --from and --to, or write `from` and `to` among the engine's keys."
            )
        self._spec, self._client = spec, ChatClient(spec)
        self._languages = Language.of(spec.source), Language.of(spec.target)

    def translate(self, segments: Sequence[Source], strategy: Strategy) -> list[list[Candidate]]:
        from raytm.engines.chat.answers import read_answer

        requests = self._requests(segments)
        replies = dict(zip(requests, self._client.ask([*requests.values()]), strict=True))
        candidates = [Candidate(segment.markup()) for segment in segments]
        for at, reply in replies.items():
            text, problem = read_answer(reply, on_one_line(segments[at].markup()), self._languages)
            flags = (Flag("empty", problem),) if problem else ()
            candidates[at] = Candidate("" if problem else text, flags, usage=reply.usage)
        return [[each] for each in candidates]

    def estimate(self, segments: Sequence[Source]) -> TokenUsage:
        usage, seen = TokenUsage(), set[str]()
        for at, request in self._requests(segments).items():
            if str(request) in seen or self._client.has_answered(request):
                usage += TokenUsage(cached=1)
            else:
                contents = (message["content"] for message in request["messages"])
                prompt = sum(_tokens(each) + _TOKENS_PER_MESSAGE for each in contents)
                usage += TokenUsage(1, prompt, ceil(1.3 * _tokens(segments[at].markup())))
            seen.add(str(request))
        return usage

    def _requests(self, segments: Sequence[Source]) -> dict[int, dict[str, Any]]:
        """By their segments' numbers. A segment without a word needs none."""
        from raytm.engines.chat.prompts import write_messages

        requests = {}
        for at, segment in enumerate(segments):
            if _has_words(segment):
                request = {
                    "model": self._spec.model,
                    "messages": write_messages(segment, self._languages, self._spec.instructions),
                    "temperature": 0,
                    # Some scripts take a token for each byte. A loop must end somewhere.
                    "max_tokens": 3 * len(segment.markup().encode()) + _SPARE_TOKENS,
                } | self._spec.options
                requests[at] = {key: value for key, value in request.items() if value is not None}
        return requests

    @classmethod
    def name(cls, spec: ChatKeys) -> str:
        return spec.model or ""

    @classmethod
    def fingerprint(cls, spec: ChatKeys, digests: Digests) -> object:
        keys = {"chat", "model", "instructions", "options", "version", "source", "target"}
        return spec.model_dump(include=keys)


def _tokens(text: str) -> int:
    return ceil(len(text.encode()) / _BYTES_PER_TOKEN)


def _has_words(segment: Source) -> bool:
    held = (segment.text[code.start : code.end] for code in segment.codes if code.is_placeholder)
    letters = sum(map(str.isalpha, segment.text)) - sum(map(str.isalpha, "".join(held)))
    return letters > 0 or any(each.kind == "term" for each in segment.constraints)
