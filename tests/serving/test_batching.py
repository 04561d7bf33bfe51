from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from raytm.engines.engine import Candidate, Engine, Strategy
from raytm.segments.segment import Segment
from raytm.serving.batching import BATCH_CHARACTERS, BatchingEngine


class HeldEngine(Engine):
    """It writes capitals. A batch that has `hold` waits to be released, and `bad` fails one."""

    def __init__(self):
        self.batches, self.holding, self.released = [], Event(), Event()

    def translate(self, segments, strategy):
        self.batches.append(texts := [segment.text for segment in segments])
        if "hold" in texts:
            self.holding.set()
            assert self.released.wait(60)
        if "bad" in texts:
            raise ValueError
        return [[Candidate(text.upper())] for text in texts]


@pytest.fixture
def held():
    return HeldEngine()


@pytest.fixture
def ask(held):
    def translate(engine, texts, strategy):
        return [each[0].text for each in engine.translate([*map(Segment, texts)], strategy)]

    with ThreadPoolExecutor(16) as pool:
        yield lambda engine, *texts, **keys: pool.submit(translate, engine, texts, Strategy(**keys))
        held.released.set()


def test_calls_that_wait_share_a_batch_and_a_bad_one_fails_alone(held, ask, eventually):
    engine = BatchingEngine(held, 1, print)
    ask(engine, "hold")
    held.holding.wait()
    good, bad, other = ask(engine, "a", "b"), ask(engine, "bad"), ask(engine, "c", beam=1)
    eventually(lambda: len(engine._plain._waiting) == 3)
    held.released.set()
    assert (good.result(), other.result(), type(bad.exception())) == (["A", "B"], ["C"], ValueError)
    assert ["a", "b", "bad"] in map(sorted, held.batches)


def test_neither_a_long_call_nor_a_repair_holds_up_a_short_one(held, ask):
    engine = BatchingEngine(held, 2, print)
    texts = ["a" * 2 * BATCH_CHARACTERS, *["hold"] * 200, "b"]
    long, repair = ask(engine, *texts), ask(engine, "hold", force=True)
    held.holding.wait()
    assert ask(engine, "a").result(60) == ["A"]
    assert not (long.done() or repair.done())
    held.released.set()
    assert long.result() == [text.upper() for text in texts]
