"""A project manager's analysis: the words that are to be translated, by band of match."""

from collections.abc import Sequence
from typing import Literal, get_args

from raytm.documents.lookups import Lookup, look_up
from raytm.languages.language import Language
from raytm.languages.words import WORD, is_word_character
from raytm.memory.keys import line_key, text_key
from raytm.memory.memory import Memory
from raytm.memory.units import Occurrence
from raytm.segments.markup import read_markup
from raytm.segments.message import Message
from raytm.segments.segment import blanked
from raytm.segments.units import Unit
from raytm.translation.inputs import recalls_of
from raytm.translation.near.precedents import near_matches
from raytm.translation.recall import Recall

Band = Literal["repetitions", "100", "95-99", "85-94", "75-84", "50-74", "new"]
WordCounts = dict[Band, int]
_LEAST_SCORES: dict[Band, int] = {"95-99": 95, "85-94": 85, "75-84": 75, "50-74": 50, "new": 0}


class Analysis:
    """A sentence is a repetition if it came before in any file, and has no exact match."""

    def __init__(self, memory: Memory, source: str, target: str) -> None:
        self._memory, self._languages = memory, (Language.of(source), Language.of(target))
        self._seen = set[str]()
        self.total: WordCounts = dict.fromkeys(get_args(Band), 0)

    def count(self, units: Sequence[Unit]) -> WordCounts:
        """Those of one file, which are added to the total."""
        counts = dict.fromkeys(self.total, 0)
        recalls = recalls_of(units, self._memory, self._languages)
        for unit in units:
            recall = next(recalls) or Recall(self._memory, self._languages, Occurrence())
            key = (line_key if isinstance(unit.source, Message) else text_key)(unit.source.text)
            for each in look_up(key, unit.source.markup(), recall):
                counts[self._band(each, recall)] += _count_words(each.sentence)
                self._seen.add(each.sentence)
        self.total = {band: words + counts[band] for band, words in self.total.items()}
        return counts

    def _band(self, lookup: Lookup, recall: Recall) -> Band:
        if lookup.is_exact:
            return "100"
        if lookup.sentence in self._seen:
            return "repetitions"
        score = next((score for score, _ in near_matches(lookup.sentence, recall)), 0)
        return next(band for band, least in _LEAST_SCORES.items() if score >= least)


def _count_words(sentence: str) -> int:
    """What stands between spaces, or each character of a script without them. A field is none."""
    segment, count = read_markup(sentence), 0
    fields = ((code.start, code.end) for code in segment.codes if code.is_placeholder)
    for token in blanked(segment.text, fields).split():
        is_spaced = [is_word_character(word[0]) for word in WORD.findall(token)]
        count += any(is_spaced) + is_spaced.count(False)
    return count
