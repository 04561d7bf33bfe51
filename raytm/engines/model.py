"""A model as an engine: one that raytm trained or imported, or one of Hugging Face's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, pairwise
from threading import Lock
from typing import TYPE_CHECKING

from raytm.checks.source import Source
from raytm.core.stages import Digests
from raytm.engines.coverage import omission_flags
from raytm.engines.engine import Abilities, Candidate, Engine, EngineKeys, Score, Scoring, Strategy
from raytm.engines.lost_letters import damaged_words, restore_letters
from raytm.engines.request import Request
from raytm.engines.unknown_words import UnknownWordMask
from raytm.model import loading
from raytm.model.spec import ModelSpec
from raytm.model.subwords import UNKNOWN_MARK
from raytm.model.vocabulary import MAX_SOURCE_IDS, Tag
from raytm.nn.decoded import Decoded, length_limit
from raytm.segments.results import Flag

if TYPE_CHECKING:
    import numpy as np

    from raytm.decoding.constrained import ConstrainedDecoder
    from raytm.segments.alignment import Words

_T5_SOURCE_IDS, _T5_TARGET_IDS = 76, 112
"""T5 was pretrained on short targets, and ends a translation at this length, even in mid-word."""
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
            scoring=True,
            matches=description.matches,
        )
        self._is_t5 = description.network == "t5"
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
        most = _T5_SOURCE_IDS if self._is_t5 else MAX_SOURCE_IDS
        plain = len(self._encode(segment, tagged=False))
        is_tagged = self.abilities.tags and segment.constraints
        return plain <= most and not (
            is_tagged and len(self._encode(segment, True)) > MAX_SOURCE_IDS
        )

    def length_class(self, segment: Source) -> int:
        return length_limit(self._encode(segment, tagged=False))

    def translate(self, segments: Sequence[Request], strategy: Strategy) -> list[list[Candidate]]:
        masks = [UnknownWordMask(segment, self._vocabulary, strategy) for segment in segments]
        if strategy.force:
            shown = [mask.segment for mask in masks]
            sources = [self._encode(segment, strategy.tags) for segment in shown]
            banned = [each.banned for each in shown]
            # One search already uses every core.
            with self._searching:
                best = self._constrained.decode(sources, shown, banned, strategy.beam)
            return self._read_all(sources, [[each] for each in best], masks)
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
        sources = [self._with_match(mask.segment, strategy.tags) for mask in masks]
        encode = self._vocabulary.target.encode
        prefixes = [encode(mask.segment.prefix) if mask.segment.prefix else [] for mask in masks]
        starts_of = self._vocabulary.target.starts_of
        banned = [tuple(ids for word in m.segment.banned for ids in starts_of(word)) for m in masks]
        decoded = self._decoder.decode(
            sources, strategy.beam, strategy.candidates, prefixes, unknown, banned
        )
        return self._read_all(sources, decoded, masks)

    def _read_all(
        self,
        sources: list[list[int]],
        decoded: list[list[Decoded]],
        masks: Sequence[UnknownWordMask],
    ) -> list[list[Candidate]]:
        """The attention that a search did not keep is asked for, where it could change a flag."""

        def read(at: int) -> list[Candidate]:
            return [self._read(sources[at], each, masks[at]) for each in decoded[at]]

        answers = [*map(read, range(len(decoded)))]
        unsure = [
            at
            for at, (best, *_) in enumerate(decoded)
            if best.ids
            if not best.peaks or any(f.kind == "omission" for c in answers[at] for f in c.flags)
        ]
        asked = [sources[at] for at in unsure], [decoded[at][0].ids for at in unsure]
        for at, table in zip(unsure, self._decoder.attend(*asked) if unsure else (), strict=True):
            best, *others = decoded[at]
            # All of a sentence's hypotheses have the same first step.
            decoded[at] = [
                best.seeing(table),
                *(o.seeing(table[:1]) if o.peaks else o for o in others),
            ]
            answers[at] = read(at)
        return answers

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

    def _with_match(self, request: Request, tagged: bool) -> list[int]:
        ids = self._encode(request, tagged)
        if self.abilities.matches and request.examples:
            return self._vocabulary.with_match(ids, request.text, request.examples[0])[0]
        return ids

    def _read(self, source: list[int], decoded: Decoded, mask: UnknownWordMask) -> Candidate:
        subwords = self._vocabulary.target
        keep = [target for each in mask.segment.constraints for target in each.spellings]
        text = mask.remove(restore_letters(subwords.decode(decoded.ids, keep), subwords, keep))
        is_cut = decoded.cut or (
            self._is_t5 and len(decoded.ids) in (_T5_TARGET_IDS, _T5_TARGET_IDS + 1)
        )
        # A model that copies from a match need not look at the words that the match translates.
        peaks = () if mask.segment.examples else decoded.peaks
        unread = omission_flags(source, peaks, self._vocabulary.source, self._is_pretrained)
        omissions = (replace(flag, message=mask.remove(flag.message)) for flag in unread)
        flags = *[_CUT] * is_cut, *omissions, *mask.losses(text)
        return Candidate(text, flags, decoded.score, len(decoded.ids) + 1)

    def score(self, questions: Sequence[Scoring]) -> list[Score]:
        sources, targets = [], []
        for source, text, spans in questions:
            mask = UnknownWordMask(Request.of(source), self._vocabulary, Strategy())
            edges = [0, *(edge for span in spans for edge in span), len(text)]
            parts = [mask.apply(text[start:end]) for start, end in pairwise(edges)]
            ends = [*accumulate(map(len, parts))]
            moved = [*zip(ends[:-1:2], ends[1::2], strict=True)]
            sources.append(self._encode(mask.segment, tagged=False))
            targets.append(self._vocabulary.target.encode_around("".join(parts), moved))
        scores = []
        whole = [[piece for part in parts for piece in part] for parts in targets]
        for pieces, each in zip(targets, self._decoder.score(sources, whole), strict=True):
            starts = [*accumulate(map(len, pieces), initial=0)]
            sums = [sum(each[start:end]) for start, end in pairwise(starts)]
            scores.append(Score(sum(each), len(each), sums[1::2]))
        return scores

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
