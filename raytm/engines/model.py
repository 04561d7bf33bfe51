"""A model as an engine: one that raytm trained or imported, or one of Hugging Face's."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

from raytm.checks.source import Source
from raytm.core.stages import Digests
from raytm.decoding.decoded import Decoded, length_limit
from raytm.engines.engine import Abilities, Candidate, Engine, EngineKeys, Strategy
from raytm.engines.lost_letters import damaged_words, restore_letters
from raytm.engines.unknown_words import UnknownWordMask
from raytm.model import loading
from raytm.model.spec import ModelSpec
from raytm.model.subwords import UNKNOWN_MARK
from raytm.model.vocabulary import Tag
from raytm.segments.results import Flag

if TYPE_CHECKING:
    import numpy as np

    from raytm.decoding.constrained import ConstrainedDecoder
    from raytm.segments.alignment import Words

MAX_SOURCE_IDS, _MOST_WORDS = 256, 60
_CLAUSE_END = re.compile(r"[;:]\s")
_CUT = Flag("length", "the model did not end a sentence, so it was cut at the length limit")


class ModelKeys(EngineKeys):
    def engines(self) -> dict[str, type[Engine]]:
        return super().engines() | {"path": ModelEngine, "hf": ModelEngine}


class ModelEngine(Engine):
    def __init__(self, spec: ModelKeys) -> None:
        from raytm.decoding.gpu import open_decoder

        self._model = loading.open_model(spec)
        self._vocabulary, description = self._model.vocabulary, self._model.description
        self._style, self.choose = description.tag_style, description.choose
        # A pretrained model copies foreign words, and has learnt where its vocabulary fails it.
        self._is_pretrained = description.network != "raytm"
        self.abilities = Abilities(
            tags=self._style != "none",
            copying=self._is_pretrained,
            continuing=True,
            forcing=True,
        )
        self._decoder, self._searching = open_decoder(self._model, spec.device), Lock()

    @classmethod
    def name(cls, spec: ModelKeys) -> str:
        return ModelSpec.__str__(spec)

    @classmethod
    def fingerprint(cls, spec: ModelKeys, digests: Digests) -> object:
        return loading.fingerprint(spec, digests)

    @cached_property
    def _constrained(self) -> ConstrainedDecoder:
        from raytm.decoding.constrained import ConstrainedDecoder

        return ConstrainedDecoder(self._model, self._decoder.device)

    def fits(self, segment: Source) -> bool:
        text, margin = segment.text, len(segment.text) // 8
        # A model tends to drop whole clauses of a long sentence.
        if _CLAUSE_END.search(text, margin, len(text) - margin) and len(text.split()) > _MOST_WORDS:
            return False
        return len(self._encode(segment, tagged=True)) <= MAX_SOURCE_IDS

    def length_class(self, segment: Source) -> int:
        return length_limit(self._encode(segment, tagged=False))

    def translate(self, segments: Sequence[Source], strategy: Strategy) -> list[list[Candidate]]:
        masks = [UnknownWordMask(segment, self._vocabulary, strategy) for segment in segments]
        if strategy.force:
            shown = [mask.segment for mask in masks]
            sources = [self._encode(segment, strategy.tags) for segment in shown]
            # One search already uses every core.
            with self._searching:
                best = self._constrained.decode(sources, shown, strategy.beam)
            return [[self._read(each, mask)] for each, mask in zip(best, masks, strict=True)]
        answers = self._decode(masks, strategy, unknown=self._is_pretrained)
        again = [at for at, (best, *_) in enumerate(answers) if UNKNOWN_MARK in best.text]
        retried = self._decode([masks[at] for at in again], strategy, unknown=False)
        for at, candidates in zip(again, retried, strict=True):
            lacks = tuple(
                Flag("character", f"the model cannot write a letter of {word}")
                for word in damaged_words(answers[at][0].text)
            )
            answers[at] = [replace(each, flags=each.flags + lacks) for each in candidates]
        return [
            [best, *(each for each in others if UNKNOWN_MARK not in each.text)]
            for best, *others in answers
        ]

    def _decode(
        self, masks: Sequence[UnknownWordMask], strategy: Strategy, unknown: bool
    ) -> list[list[Candidate]]:
        sources = [self._encode(mask.segment, strategy.tags) for mask in masks]
        encode = self._vocabulary.target.encode
        prefixes = [encode(mask.segment.prefix) if mask.segment.prefix else [] for mask in masks]
        decoded = self._decoder.decode(
            sources, strategy.beam, strategy.candidates, prefixes, unknown
        )
        return [
            [self._read(each, mask) for each in hypotheses]
            for hypotheses, mask in zip(decoded, masks, strict=True)
        ]

    def _encode(self, segment: Source, tagged: bool) -> list[int]:
        tags = [
            # Where the model sees the source's own word, it knows the number from that.
            Tag(
                each.start,
                each.end,
                (each.targets if self._style == "lemma" else each.spellings)[0],
            )
            for each in segment.constraints
            if tagged and each.targets and each.shown == "source"
        ]
        return self._vocabulary.encode_source(segment.text, tags, self._style)[0]

    def _read(self, decoded: Decoded, mask: UnknownWordMask) -> Candidate:
        subwords = self._vocabulary.target
        keep = [target for each in mask.segment.constraints for target in each.spellings]
        text = mask.remove(restore_letters(subwords.decode(decoded.ids, keep), subwords, keep))
        flags = *[_CUT] * decoded.cut, *mask.losses(text)
        return Candidate(text, flags, decoded.score, len(decoded.ids) + 1)

    def align(self, pairs: Sequence[tuple[Words, Words]]) -> list[np.ndarray]:
        """By the model's attention while it is made to write the translation."""
        from raytm.segments.alignment import from_subwords

        source, target = self._vocabulary.source, self._vocabulary.target
        prefix, end = self._vocabulary.controls.prefix, self._vocabulary.controls.end
        sources = [source.encode_words(*words) for words, _ in pairs]
        targets = [target.encode_words(*words) for _, words in pairs]
        attention = self._decoder.attend(
            [[*prefix, *ids, end] for ids, _ in sources], [ids for ids, _ in targets]
        )
        return [
            from_subwords([row[len(prefix) :] for row in table], pair, ours, theirs)
            for table, pair, (_, ours), (_, theirs) in zip(
                attention, pairs, sources, targets, strict=True
            )
        ]
