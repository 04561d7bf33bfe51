"""Updating any number of documents with one engine, which gets each distinct segment once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from raytm.documents.document import Document
from raytm.documents.reviewing.outgoing import Outgoing
from raytm.documents.updating.basis import Basis
from raytm.documents.updating.sending import Sending, is_sent_out
from raytm.documents.updating.update import Outcome, Update
from raytm.segments.results import Translation
from raytm.segments.units import Unit

TranslateBatches = Callable[[Iterable[list[Unit]]], Iterable[list[Translation]]]
"""Answers each batch in turn. It may read a few batches ahead."""
_BATCH_SEGMENTS = 500


def translate_updates(
    updates: Iterable[Update],
    translate: TranslateBatches,
    advance: Callable[[Update, float], None] = lambda update, share: None,
) -> Iterator[tuple[Update, dict[str, Translation]]]:
    """Each update with the translations that it wants. `advance` is told what share is done."""
    asked, answers = set[object](), dict[object, Translation]()
    waiting = deque[tuple[Update, list[object], int, int]]()

    def batches(updates: Iterable[Update]) -> Iterator[list[Unit]]:
        for update in updates:
            new = dict[object, Unit]()
            for unit, key in update.wanted:
                if key not in asked:
                    new.setdefault(key, unit)
            asked.update(keys := [*new])
            starts = range(0, len(keys) or 1, _BATCH_SEGMENTS)
            for number, start in enumerate(starts, 1):
                batch = keys[start : start + _BATCH_SEGMENTS]
                waiting.append((update, batch, number, len(starts)))
                yield [new[key] for key in batch]

    # With nothing to translate, no model is loaded.
    for first in (rest := iter(updates)):
        if first.wanted:
            break
        advance(first, 1)
        yield first, {}
    else:
        return
    for translations in translate(batches(chain([first], rest))):
        update, batch, number, count = waiting.popleft()
        answers.update(zip(batch, translations, strict=True))
        advance(update, 1 / count)
        if number == count:
            yield update, {unit.id: answers[key] for unit, key in update.wanted}


def translate_file(
    document: Document,
    output: Path,
    basis: Basis,
    translate: TranslateBatches,
    format: str | None,
    overwrite: bool,
) -> Outcome:
    """Update one output, or write it for a reviewer if its name asks for XLIFF."""
    outgoing = None
    if is_sent_out(document.path, output, format):
        outgoing = Outgoing(output, basis.languages, overwrite)
        update: Update = Sending(document, outgoing, basis)
    else:
        update = Update(document, output, basis, overwrite, thorough=True)
    [(_, translations)] = translate_updates([update], translate)
    outcome = update.finish(translations)
    outcome.notices += outgoing.write() if outgoing else []
    outcome.notices += basis.corrections.unused(is_folder=False)
    return outcome
