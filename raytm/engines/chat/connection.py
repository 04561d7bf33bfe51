"""One request to a chat server over HTTP, sent again while its failure may pass."""

import logging
import random
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from itertools import count
from threading import Event

from raytm.core.errors import InputError
from raytm.engines.chat.dialect import Body
from raytm.engines.chat.replies import Reply, read_reply
from raytm.engines.chat.settings import ChatSettings
from raytm.segments.results import TokenUsage

try:
    import openai
except ImportError:
    raise InputError("a chat engine needs openai.\nRun: pip install 'raytm[chat]'") from None

_RETRIES, _RETRIES_OF_A_BROKEN_ANSWER = 10, 2
_NOTICEABLE_SECONDS, _MOST_SECONDS = 30, 3600
_PASSING = 408, 409, 429
_ABOUT_ONE_TEXT = 400, 413, 422
"""The statuses that may mean that this text is too long, or is not allowed."""
_OUT_OF_TOKENS = "output limit was reached"
"""OpenAI may answer with a 400 when a model's reasoning takes all of its tokens."""
_REMEDIES = dict.fromkeys((401, 403), "Check `key`.") | {
    402: "Check the account's credit.",
    404: "Check `model`, and the URL, which usually ends in /v1.",
}


class Connection:
    def __init__(self, settings: ChatSettings) -> None:
        self._settings, self._announced = settings, 0.0
        # Left to itself, the client would send its maker's key and account to any server.
        account = {"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit}
        self._client = openai.OpenAI(
            base_url=settings.chat,
            api_key=settings.key or "none",
            default_headers=account,  # type: ignore[arg-type]
            timeout=openai.Timeout(settings.timeout, connect=10),
            # Its own retries give up on a Retry-After of over two minutes.
            max_retries=0,
        )
        # A wrong address should not take a minute of retries to show.
        with suppress(openai.APIStatusError):
            try:
                self._client.with_options(timeout=10).get("/models", cast_to=bytes)
            except openai.APIConnectionError as error:
                if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout"):
                    remedy = "Check its URL, and that it is running."
                    raise self.failure(f"cannot be reached: {error.__cause__}", remedy) from None

    def send(self, request: Body, stopped: Event) -> Reply:
        """Once `stopped` is set, nothing more is sent or waited for."""
        usage, tries = TokenUsage(), count()
        while not stopped.is_set():
            tried, wait = next(tries), None
            try:
                reply = self._post(request)
                usage += reply.usage
                if reply.needs != "patience" or tried >= _RETRIES_OF_A_BROKEN_ANSWER:
                    return replace(reply, usage=usage)
            except openai.APIStatusError as error:
                status = error.status_code
                if tried == _RETRIES or not (status in _PASSING or status >= 500):
                    remedy = _REMEDIES.get(status, "Try later, or lower `concurrency`.")
                    raise self.failure(f"answered {self._described(error)}", remedy) from None
                wait = self._wait_asked_by(error)
            except openai.APIConnectionError as error:
                if tried == _RETRIES:
                    problem = f"stopped answering: {error.__cause__ or error}"
                    remedy = "Check the server and `timeout`, and run again."
                    raise self.failure(problem, remedy) from None
            stopped.wait(wait or min(2**tried / 2, 8) * random.uniform(0.75, 1))
        raise CancelledError

    def failure(self, problem: str, remedy: str) -> InputError:
        kept = " The answers so far are cached." * (self._settings.cache is not False)
        return InputError(f"the chat server {self._settings.chat} {problem}.\n{remedy}{kept}")

    def _post(self, request: Body) -> Reply:
        try:
            body = self._client.post("/chat/completions", body=request, cast_to=bytes)
        except openai.APIStatusError as error:
            if error.status_code not in _ABOUT_ONE_TEXT:
                raise
            problem = f"the server answered {self._described(error)}"
            needs_tokens = _OUT_OF_TOKENS in problem
            return Reply("", problem, "tokens" if needs_tokens else "request", TokenUsage(1))
        if reply := read_reply(body):
            return reply
        said = self._quoted(body.decode(errors="replace"))
        problem = f"the server gave no chat completion, but: {said}"
        return Reply("", problem, "patience", TokenUsage(1))

    def _wait_asked_by(self, error: openai.APIStatusError) -> float | None:
        seconds = _seconds(error.response.headers.get("retry-after", ""))
        if seconds > _MOST_SECONDS:
            problem = f"asks for a wait of {seconds / 60:,.0f} minutes: {self._described(error)}"
            raise self.failure(problem, "Run again after that.") from None
        # All the requests in flight are told the same.
        if seconds >= _NOTICEABLE_SECONDS and time.monotonic() > self._announced:
            self._announced = time.monotonic() + seconds
            message = "the chat server %s asks for a wait. The work goes on in %.0f seconds."
            logging.getLogger(__name__).warning(message, self._settings.chat, seconds)
        return seconds if seconds > 0 else None

    def _described(self, error: openai.APIStatusError) -> str:
        said = error.body.get("message") if isinstance(error.body, dict) else None
        return f"{error.status_code}: {self._quoted(said or error.body or '')}"

    def _quoted(self, said: object) -> str:
        text = str(said).replace(self._settings.key, "…") if self._settings.key else str(said)
        return " ".join(text.split())[:300].rstrip(".")


def _seconds(retry_after: str) -> float:
    """The header holds a number of seconds, or a date."""
    with suppress(ValueError):
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0
