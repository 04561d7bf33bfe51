"""A language model behind an OpenAI-compatible server, as an engine."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import TYPE_CHECKING

from raytm.checks.source import Source
from raytm.core.errors import InputError
from raytm.core.stages import Digests
from raytm.engines.chat.settings import ChatSettings
from raytm.engines.engine import Abilities, Candidate, Engine, Strategy
from raytm.engines.request import Request
from raytm.languages.language import Language
from raytm.languages.spacing import on_one_line
from raytm.segments.results import Flag, TokenUsage

if TYPE_CHECKING:
    from raytm.engines.chat.client import Question
    from raytm.engines.chat.dialect import Body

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
        self._spec, self._languages = spec, (Language.of(spec.source), Language.of(spec.target))
        self._client = ChatClient(spec, probe=self._request(Request("OK")))

    def translate(self, segments: Sequence[Request], strategy: Strategy) -> list[list[Candidate]]:
        questions = self._questions(segments)
        candidates = [Candidate(segment.markup()) for segment in segments]
        for at, reply in zip(questions, self._client.ask([*questions.values()]), strict=True):
            text, problem = questions[at].read(reply)
            flags = (Flag("empty", problem),) if problem else ()
            candidates[at] = Candidate("" if problem else text, flags, usage=reply.usage)
        return [[each] for each in candidates]

    def estimate(self, segments: Sequence[Request]) -> TokenUsage:
        usage, seen = TokenUsage(), set[str]()
        for at, question in self._questions(segments).items():
            if str(question.request) in seen or self._client.recall(question):
                usage += TokenUsage(cached=1)
            else:
                contents = (message["content"] for message in question.request["messages"])
                prompt = sum(_tokens(each) + _TOKENS_PER_MESSAGE for each in contents)
                usage += TokenUsage(1, prompt, ceil(1.3 * _tokens(segments[at].markup())))
            seen.add(str(question.request))
        return usage

    def _questions(self, segments: Sequence[Request]) -> dict[int, "Question"]:
        """By their segments' numbers. A segment without a word needs none."""
        from raytm.engines.chat.answers import read_answer
        from raytm.engines.chat.client import Question

        return {
            at: Question(
                self._request(each),
                partial(read_answer, source=on_one_line(each.markup()), languages=self._languages),
            )
            for at, each in enumerate(segments)
            if _has_words(each)
        }

    def _request(self, segment: Request) -> "Body":
        from raytm.engines.chat.prompts import write_messages

        # Some scripts take a token for each byte. A loop must end somewhere.
        limit = 3 * len(segment.markup().encode()) + _SPARE_TOKENS
        request = {
            "model": self._spec.model,
            "messages": write_messages(segment, self._languages, self._spec.instructions),
            "temperature": 0,
            "max_tokens": None if "max_completion_tokens" in self._spec.options else limit,
        } | self._spec.options
        return {key: value for key, value in request.items() if value is not None}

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
