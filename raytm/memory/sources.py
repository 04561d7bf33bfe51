"""The sources of one file and their sentences, indexed for near matches."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np

from raytm.core.storage import writing
from raytm.memory.keys import possible_sentences
from raytm.memory.near import NearIndex


@dataclass(frozen=True)
class NearSources:
    keys: Sequence[str]
    firsts: np.ndarray
    """For each key, the number that `near` knows it by. Its sentences follow it."""
    near: NearIndex

    @classmethod
    def of(cls, keys: Sequence[str]) -> Self:
        sizes = [0]

        def texts() -> Iterator[str]:
            for each in map(_with_sentences, keys):
                sizes.append(len(each))
                yield from each

        near = NearIndex.of(texts())
        return cls(keys, np.cumsum(sizes), near)

    @classmethod
    def kept(cls, keys: Sequence[str], path: Path, state: str) -> Self:
        """Those at the path, if they were made of the file in this state."""
        with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as stored:
            arrays = dict(stored)
            if arrays.pop("state") == state:
                return cls(keys, arrays.pop("firsts"), NearIndex(**arrays))
        made = cls.of(keys)
        with suppress(OSError), writing(path) as stream:
            np.savez(stream, state=state, firsts=made.firsts, **vars(made.near))
        return made

    def nearest(self, key: str, least: int) -> Iterator[tuple[int, int, str]]:
        """The score, the number of the key, and that key or one of its sentences."""
        for score, number in self.near.nearest(key, least):
            at = int(self.firsts.searchsorted(number, "right")) - 1
            yield score, at, _with_sentences(self.keys[at])[number - self.firsts[at]]


def _with_sentences(key: str) -> list[str]:
    return [key, *sentences] if len(sentences := possible_sentences(key)) > 1 else [key]
