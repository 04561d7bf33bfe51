"""A model as an engine: one that raytm trained or imported, or one of Hugging Face's."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

from raytm.checking.results import Flag
from raytm.checking.segments import Segment
from raytm.core.stages import Digests
from raytm.decoding.decoded import Decoded
from raytm.engines.engine import Abilities, Candidate, Engine, EngineKeys, Strategy
from raytm.engines.unknown_words import UnknownWordMask
from raytm.model import loading
from raytm.model.spec import ModelSpec
from raytm.model.vocabulary import Tag

if TYPE_CHECKING:
    import numpy as np

    from raytm.checking.alignment import Words
    from raytm.decoding.constrained import ConstrainedDecoder

MAX_SOURCE_IDS = 256
_CUT = Flag("length", "the model did not end a sentence, so it was cut at the length limit")


class ModelKeys(EngineKeys):
    def engines(self) -> dict[str, type[Engine]]:
        return super().engines() | {"path": ModelEngine, "hf": ModelEngine}


class ModelEngine(Engine):
    def __init__(self, spec: ModelKeys) -> None:
        from raytm.decoding.ctranslate import CTranslateDecoder, find_device

        self._model, self._device = loading.open_model(spec), find_device()
        self._vocabulary, description = self._model.vocabulary, self._model.description
        self._style, self.choose = description.tag_style, description.choose
        tagged = self._style != "none"
        # A pretrained model copies foreign words, though it knows no tags.
        copying = description.network != "raytm" and not tagged
        self.abilities = Abilities(tags=tagged, copying=copying, forcing=True)
        self._decoder, self._searching = CTranslateDecoder(self._model, self._device), Lock()

    @classmethod
    def name(cls, spec: ModelKeys) -> str:
        return ModelSpec.__str__(spec)

    @classmethod
    def fingerprint(cls, spec: ModelKeys, digests: Digests) -> object:
        return loading.fingerprint(spec, digests)

    @cached_property
    def _constrained(self) -> ConstrainedDecoder:
        from raytm.decoding.constrained import ConstrainedDecoder

        return ConstrainedDecoder(self._model, self._device)

    def fits(self, segment: Segment) -> bool:
        return len(self._encode(segment, tagged=True)) <= MAX_SOURCE_IDS

    def translate(self, segments: Sequence[Segment], strategy: Strategy) -> list[list[Candidate]]:
        masks = [UnknownWordMask(segment, self._vocabulary) for segment in segments]
        shown = [mask.segment for mask in masks]
        sources = [self._encode(segment, strategy.tags) for segment in shown]
        if strategy.force:
            # One search already uses every core.
            with self._searching:
                best = self._constrained.decode(sources, shown, strategy.beam)
            decoded = [[each] for each in best]
        else:
            decoded = self._decoder.decode(sources, strategy.beam, strategy.candidates)
        return [
            [self._read(each, segment, mask) for each in hypotheses]
            for hypotheses, segment, mask in zip(decoded, segments, masks, strict=True)
        ]

    def _encode(self, segment: Segment, tagged: bool) -> list[int]:
        wanted = [each for each in segment.constraints if each.targets and tagged]
        tags = [Tag(each.start, each.end, each.spellings[0]) for each in wanted]
        return self._vocabulary.encode_source(segment.text, tags, self._style)[0]

    def _read(self, decoded: Decoded, segment: Segment, mask: UnknownWordMask) -> Candidate:
        keep = [target for each in segment.constraints for target in each.spellings]
        text = mask.remove(self._vocabulary.target.decode(decoded.ids, keep))
        return Candidate(text, (*[_CUT] * decoded.cut, *mask.losses(text)))

    def align(self, pairs: Sequence[tuple[Words, Words]]) -> list[np.ndarray]:
        """By the model's attention while it is made to write the translation."""
        from raytm.checking.alignment import from_subwords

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
