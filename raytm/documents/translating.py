"""Translating any number of documents with one engine, each distinct segment once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from raytm.core.storage import check_not_input, write_bytes
from raytm.documents.document import Document
from raytm.segments.results import Translation
from raytm.segments.units import Unit

TranslateBatches = Callable[[Iterable[list[Unit]]], Iterable[list[Translation]]]
"""Answers each batch in turn. It may read a few batches ahead."""
_BATCH_SEGMENTS = 500


@dataclass(frozen=True)
class TranslatedDocument:
    input: Path
    output: Path
    units: dict[str, tuple[str, Translation]]
    """By id, the plain text of each unit, and its translation."""

    @property
    def segments(self) -> list[tuple[str, Translation]]:
        """Each distinct text with its translation."""
        return [*{(text, each.text): (text, each) for text, each in self.units.values()}.values()]


def translate_documents(
    documents: Iterable[tuple[Document, Path]],
    translate: TranslateBatches,
    has_memory: bool,
    advance: Callable[[Document, float], None] = lambda document, share: None,
) -> Iterator[TranslatedDocument]:
    """Write each document to its output. `advance` is told what share of one has been done."""
    asked, answers = set[object](), dict[object, Translation]()
    waiting = deque[tuple[Document, Path, list[Unit], int, int]]()

    def key(unit: Unit) -> object:
        # A memory may have a translation for each id or context.
        return unit if has_memory and not unit.structure else unit.source

    def batches() -> Iterator[list[Unit]]:
        for document, output in documents:
            new = []
            for unit in document.units:
                if key(unit) not in asked:
                    asked.add(key(unit))
                    new.append(unit)
            starts = range(0, len(new) or 1, _BATCH_SEGMENTS)
            for number, start in enumerate(starts, 1):
                batch = new[start : start + _BATCH_SEGMENTS]
                waiting.append((document, output, batch, number, len(starts)))
                yield batch

    for translations in translate(batches()):
        document, output, batch, number, count = waiting.popleft()
        answers.update(zip(map(key, batch), translations, strict=True))
        advance(document, 1 / count)
        if number == count:
            content, units = document.translated({u.id: answers[key(u)] for u in document.units})
            write_bytes(output, content)
            yield TranslatedDocument(document.path, output, units)


def translate_file(
    path: Path,
    output: Path,
    languages: tuple[str, str],
    translate: TranslateBatches,
    has_memory: bool,
    format: str | None,
    encoding: str | None,
) -> TranslatedDocument:
    check_not_input(output, [path])
    document = Document(path, languages, format, encoding)
    [done] = translate_documents([(document, output)], translate, has_memory)
    return done
