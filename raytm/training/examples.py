"""From rows of the data folder to the network's batches."""

import random
import string
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import polars as pl
from rapidfuzz.distance import Prefix

from raytm.corpus.tag import Row, as_tags, choose_spans
from raytm.model.settings import TaggingSettings
from raytm.model.vocabulary import Vocabulary
from raytm.nn.network import Batch
from raytm.training.matches import Match, choose_match, kept_pieces, stored_match
from raytm.training.settings import Variation
from raytm.training.variation import vary

SWAPPED = 0.2
"""The share of tags whose target is replaced at random, so that only copying gets it right."""
_PLACEHOLDERS = ("%{:.1}", "{{{}}}", "<{}>", "</{}>", "{}-19", "www.{}.org")


class Examples:
    """Rows whose tags, which may differ in each epoch, are set into their stored ids."""

    def __init__(
        self,
        shards: Sequence[pl.DataFrame],
        vocabulary: Vocabulary,
        tagging: TaggingSettings,
        seed: int,
        swapped: float = SWAPPED,
        variation: Variation | None = None,
        matches: bool = False,
    ) -> None:
        self._matches = matches
        self._swapped, self._variation = swapped, None if variation == Variation() else variation
        self._keeps_endings = tagging.style == "lemma" and not vocabulary.target.pretrained
        self._shards, self._vocabulary, self._tagging, self._seed = (
            shards,
            vocabulary,
            tagging,
            seed,
        )
        self._starts = [0, *accumulate(map(len, shards))]
        self.lengths = np.concatenate([shard["length"].to_numpy() for shard in shards])

    def _row(self, index: int) -> Row:
        shard = bisect_right(self._starts, index) - 1
        return self._shards[shard].row(index - self._starts[shard], named=True)

    def batch(self, rows: np.ndarray, epoch: int | None) -> Batch:
        """The batch of `rows` in `epoch`; with None, as they are stored, for validation."""
        teaching = epoch is not None and self._tagging.mining
        start, end = self._vocabulary.controls.start, self._vocabulary.controls.end
        sources, targets, guides, reused, tokens = [], [], [], [], 0
        for sentence, index in enumerate(rows.tolist()):
            row = self._row(index)
            reference, spans = row["target"], row["tags"]
            if teaching:
                chance = random.Random(f"{self._seed} {epoch} {index}")
                if epoch:
                    tagged = chance.random() < self._tagging.ceiling
                    spans = choose_spans(row, chance) if tagged else []
                spans = [self._swap(span, reference, chance) for span in spans]
            if epoch is not None and self._variation:
                chance = random.Random(f"{self._seed} {epoch} {index} vary")
                row, spans = vary(row, spans, self._variation, self._vocabulary, chance)
            source, target, copies = self._encode(row, spans)
            first = tokens + len(start) - 1
            if self._matches and (match := self._match(row, index, epoch)):
                source, moved = self._vocabulary.with_match(source, row["source"], match)
                copies = [(token, place + moved) for token, place in copies]
                if moved and epoch is not None:
                    kept = kept_pieces(
                        self._vocabulary.as_input(target), source[:moved], dict(copies)
                    )
                    reused += [(sentence, first + token, place) for token, place in kept]
            if teaching:
                guides += [(sentence, first + token, place) for token, place in copies]
            sources.append(source)
            targets.append([*start, *target, end])
            tokens += len(targets[-1]) - 1
        # A pretrained network's passes are short, so fillers would be a larger share of them.
        multiple = 16 if self._vocabulary.target.pretrained else 64
        return Batch.of(sources, targets, guides, multiple, reused)

    def _match(self, row: Row, index: int, epoch: int | None) -> Match | None:
        if epoch is None:
            return stored_match(row)
        chance = random.Random(f"{self._seed} {epoch} {index} match")
        return choose_match(row, lambda: self._row(chance.randrange(len(self.lengths))), chance)

    def _swap(self, span: Row, reference: str, chance: random.Random) -> Row:
        if chance.random() >= self._swapped:
            return span
        if chance.random() < 0.1:
            name = "".join(chance.choices(string.ascii_lowercase, k=chance.randint(1, 6)))
            phrase = chance.choice(_PLACEHOLDERS).format(chance.choice([name, name.upper()]))
        else:
            text = self._row(chance.randrange(len(self.lengths)))["target"]
            language = self._vocabulary.target.language
            words = language.words(text) or [(0, len(text))]
            # Long words are more like terms, and are the harder ones to copy.
            (first,) = chance.choices(range(len(words)), [(b - a) ** 2 for a, b in words])
            count = chance.choice((1, 1, 2, 3, 4) if language.spaced else (2, 3, 4, 6))
            count = 1 if self._keeps_endings and span["target"].isalpha() else count
            phrase = text[words[first][0] : words[first : first + count][-1][1]][:60].strip()
        written = reference[span["target_start"] : span["target_end"]]
        shared = Prefix.similarity(span["target"].lower(), written.lower()) - 1
        if self._keeps_endings and shared > 1 and (phrase + span["target"]).isalpha():
            # A new stem with the term's own endings shows that any word is to be inflected.
            stem = phrase[: max(3, len(phrase) - 2)]
            return {
                **span,
                "target": stem + span["target"][shared:],
                "written": stem + written[shared:],
            }
        return {**span, "target": phrase, "written": phrase}

    def _encode(
        self, row: Row, spans: list[Row]
    ) -> tuple[list[int], list[int], list[tuple[int, int]]]:
        """Both sides' ids, and for each copied piece its place in the target and in the source."""
        vocabulary, subwords = self._vocabulary, self._vocabulary.target
        source, reference, style = row["source"], row["target"], self._tagging.style
        source_ids, starts = vocabulary.encode_source(
            source, as_tags(spans), style, row.get("source_ids")
        )
        terms = sorted(zip(spans, starts, strict=True), key=lambda term: term[0]["target_start"])
        text, places, done = "", [], 0
        for span, _ in terms:
            written = span.get("written") or reference[span["target_start"] : span["target_end"]]
            if span["target_start"] == 0 and written[:2].capitalize() == written[:2]:
                # The term is copied in the tag's case; the translator capitalises the sentence.
                written = (
                    written[0].lower() + written[1:] if span["target"][0].islower() else written
                )
            text += reference[done : span["target_start"]]
            places.append((len(text), len(text) + len(written)))
            text, done = text + written, span["target_end"]
        text += reference[done:]
        parts = subwords.encode_around(
            text, places, row.get("target_ids") if text == reference else None
        )
        target_ids, copies = parts[0], []
        for (span, start), term, after in zip(terms, parts[1::2], parts[2::2], strict=True):
            copied = Prefix.similarity(term, subwords.encode_term(span["target"]))
            copies += [(len(target_ids) + piece, start + piece) for piece in range(copied)]
            target_ids += term + after
        return source_ids, target_ids, copies
