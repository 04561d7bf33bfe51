"""Questions to a chat server: several at once, and never paid for twice."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Event
from typing import TYPE_CHECKING

from raytm.engines.chat.cache import AnswerCache
from raytm.engines.chat.dialect import Body, Dialect
from raytm.engines.chat.replies import Reply, read_reply
from raytm.engines.chat.settings import ChatSettings
from raytm.segments.results import TokenUsage

if TYPE_CHECKING:
    from raytm.engines.chat.connection import Connection


@dataclass(frozen=True)
class Question:
    request: Body
    """It names the answer in the cache, however it had to be changed for the server."""
    read: Callable[[Reply], tuple[str, str | None]]
    """Gives a reply's translation, and the reason why it is none. Then it is not cached."""


class ChatClient:
    def __init__(self, settings: ChatSettings, probe: Body) -> None:
        """`probe` is a request that any working server answers."""
        self._settings, self._probe, self._cache = settings, probe, AnswerCache(settings)
        self._pool = ThreadPoolExecutor(settings.concurrency)
        self._dialect = Dialect(frozenset(settings.options))

    def recall(self, question: Question) -> Reply | None:
        reply = read_reply(self._cache.get(question.request) or b"")
        return reply if reply and not question.read(reply)[1] else None

    def ask(self, questions: Sequence[Question]) -> list[Reply]:
        """The replies, in order. Equal requests are sent once."""
        keys = [json.dumps(each.request) for each in questions]
        distinct = dict(zip(keys, questions, strict=True))
        kept = {key: reply for key, each in distinct.items() if (reply := self.recall(each))}
        new = {key: each for key, each in distinct.items() if key not in kept}
        fresh = dict(zip(new, self._send_all([*new.values()]), strict=True)) if new else {}
        replies, free = fresh | kept, TokenUsage(cached=1)
        return [fresh.pop(k) if k in fresh else replace(replies[k], usage=free) for k in keys]

    @cached_property
    def _connection(self) -> "Connection":
        from raytm.engines.chat.connection import Connection

        return Connection(self._settings)

    def _send_all(self, questions: list[Question]) -> list[Reply]:
        connection, stopped = self._connection, Event()
        try:
            waiting = sent = [
                self._pool.submit(self._send, connection, stopped, q) for q in questions
            ]
            while waiting:
                # Once Polars is imported, Ctrl-C does not interrupt a wait that has no timeout.
                done, _ = wait(waiting, timeout=1, return_when=FIRST_EXCEPTION)
                if failure := next(filter(None, (each.exception() for each in done)), None):
                    raise failure
                waiting = [each for each in waiting if each not in done]
            return [each.result() for each in sent]
        finally:
            # After Ctrl-C or a failure, a thread that waits would keep the process alive.
            stopped.set()

    def _send(self, connection: "Connection", stopped: Event, question: Question) -> Reply:
        reply = self._negotiate(connection, stopped, question.request)
        if reply.is_failure:
            # A spent account gets the same status as one text that is too long.
            probed = self._negotiate(connection, stopped, self._probe)
            if probed.is_failure:
                remedy = "Check the account, `model`, `options` and the URL, and run again."
                raise connection.failure(f"takes no request: {probed.problem}", remedy)
            return replace(reply, usage=TokenUsage() + reply.usage + probed.usage)
        if not question.read(reply)[1]:
            self._cache.put(question.request, reply.body)
        return reply

    def _negotiate(self, connection: "Connection", stopped: Event, request: Body) -> Reply:
        """Ask in one way after another, and start later requests in the way that worked."""
        first = dialect = self._dialect
        usage = TokenUsage()
        while True:
            reply = connection.send(dialect.write(request), stopped)
            usage += reply.usage
            if not (following := dialect.after(reply)):
                break
            dialect = following
        if not reply.problem and dialect != first:
            # A shorter text may well fit the server's context with its limit.
            self._dialect = replace(dialect, has_limit=True)
        return replace(reply, usage=usage)
