"""The translation memory: exact matches, codes aside, that pass today's glossary."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Self

from raytm.checking.check import check, compare_codes
from raytm.checking.markup import read_markup
from raytm.checking.reporting import report_terms
from raytm.checking.segments import Segment
from raytm.core.storage import locate
from raytm.engines.engine import Candidate, Engine
from raytm.formats.bilingual import read_rows
from raytm.formats.rows import BilingualFile
from raytm.languages.language import Language
from raytm.translation.drafts import Attempt
from raytm.translation.finishing import Finished, with_codes

MemoryFiles = str | PathLike[str] | Iterable[str | PathLike[str]]
# Reading markup is slow, and only a unit with one of these signs can have any that hides text.
_MAY_HAVE_CODES = re.compile(r"[<*_~\\\xad]|&\S|\]\(|\{%")
_BREAKS = re.compile(r"[\t-\r\x1c-\x1e\x85\u2028\u2029]+ *")


class Memory:
    """Of several translations of one source, the last counts."""

    def __init__(self, units: Iterable[tuple[str, str]] = ()) -> None:
        self._targets: dict[str, str] = {}
        self._marked_sources: dict[str, str] = {}
        for source, target in units:
            text = read_markup(source).text if _MAY_HAVE_CODES.search(source) else source
            if (key := _key(text)) and target.strip():
                self._targets[key] = target
                if text != source:
                    self._marked_sources[key] = source.strip()
                elif self._marked_sources:
                    self._marked_sources.pop(key, None)

    @classmethod
    def load(cls, files: MemoryFiles, source: str, target: str) -> Self:
        paths = [files] if isinstance(files, str | PathLike) else files
        return cls(
            (row.source, row.target)
            for path in paths
            for row in read_rows(BilingualFile(locate(path), source, target))
            if row.status != "forbidden"
        )

    def __len__(self) -> int:
        return len(self._targets)

    def find(self, source: Segment, language: Language) -> Attempt | None:
        """The source's translation, if it has one with every term and placeholder.

        It keeps its own codes if they are the source's. Otherwise it comes without any.
        """
        key = _key(source.text) if self._targets else ""
        if key not in self._targets or any(code.branches for code in source.codes):
            return None
        target = _BREAKS.sub(" ", self._targets[key].strip())
        segment = Segment(target)
        if key in self._marked_sources:
            segment = read_markup(target, like=source)
            if self._marked_sources[key] != source.markup() or any(compare_codes(source, segment)):
                segment = Segment(segment.text.strip())
        # A boundary cannot be put back into a translation.
        if "\t" in source.text.strip() and not segment.codes:
            return None
        result = check(segment.text, source, language)
        return None if result.faults else Attempt(segment, result, Candidate(target), ())

    def recall(
        self, sentences: Sequence[Segment], engine: Engine, language: Language
    ) -> dict[int, Finished]:
        """The sentences that it has, by their numbers. The engine only aligns words for codes."""
        attempts = (self.find(sentence, language) for sentence in sentences)
        found = {at: attempt for at, attempt in enumerate(attempts) if attempt}
        bare = [at for at, attempt in found.items() if not attempt.segment.codes]
        placed = with_codes(engine, [sentences[at] for at in bare], [found[at] for at in bare])
        finished = {}
        for at, each in (found | dict(zip(bare, placed, strict=True))).items():
            terms = report_terms(sentences[at], each.segment.text, each.result, each.forced)
            finished[at] = Finished(each.segment, terms, [*each.flags], None, from_memory=True)
        return finished


def _key(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))
