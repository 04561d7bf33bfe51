"""Translating any number of documents with one engine, each distinct segment once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from raytm.core.storage import check_not_input, write_bytes
from raytm.documents.document import Document
from raytm.documents.job import Request
from raytm.segments.results import Translation

TranslateBatches = Callable[[Iterable[list[Request]]], Iterable[list[Translation]]]
"""Answers each batch in turn. It may read a few batches ahead."""
_BATCH_SEGMENTS = 500


@dataclass(frozen=True)
class TranslatedDocument:
    input: Path
    output: Path
    segments: list[tuple[str, Translation]]
    """The plain text of each distinct segment, and its translation."""


def translate_documents(
    documents: Iterable[tuple[Document, Path]],
    translate: TranslateBatches,
    advance: Callable[[Document, float], None] = lambda document, share: None,
) -> Iterator[TranslatedDocument]:
    """Write each document to its output. `advance` is told what share of one has been done."""
    asked, answers = set[Request](), dict[Request, Translation]()
    waiting = deque[tuple[Document, Path, list[Request], int, int]]()

    def batches() -> Iterator[list[Request]]:
        for document, output in documents:
            new = [request for request in document.requests if request not in asked]
            asked.update(new)
            starts = range(0, len(new) or 1, _BATCH_SEGMENTS)
            for number, start in enumerate(starts, 1):
                batch = new[start : start + _BATCH_SEGMENTS]
                waiting.append((document, output, batch, number, len(starts)))
                yield batch

    for translations in translate(batches()):
        document, output, batch, number, count = waiting.popleft()
        answers.update(zip(batch, translations, strict=True))
        advance(document, 1 / count)
        if number == count:
            content, segments = document.translated(answers)
            write_bytes(output, content)
            yield TranslatedDocument(document.path, output, segments)


def translate_file(
    path: Path,
    output: Path,
    languages: tuple[str, str],
    translate: TranslateBatches,
    format: str | None,
    encoding: str | None,
) -> TranslatedDocument:
    check_not_input(output, [path])
    [done] = translate_documents([(Document(path, languages, format, encoding), output)], translate)
    return done
