"""Giving a sentence its near matches from the memory."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from raytm.checks.checker import Checker
from raytm.checks.constraints import read_source
from raytm.checks.source import Precedent, Source
from raytm.engines.request import Request
from raytm.glossary.glossary import Glossary
from raytm.memory.keys import text_key
from raytm.memory.units import StoredUnit
from raytm.segments.markup import read_markup
from raytm.segments.selections import may_select
from raytm.translation.recall import Recall

_EXAMPLES = 3


def with_precedent(sentence: Source, recall: Recall, glossary: Glossary) -> Source:
    """The sentence with the best match that may be reused."""
    for score, unit in near_matches(sentence.text, recall):
        source = Checker(glossary).read(read_source(unit.source, glossary))
        target = " ".join(read_markup(unit.target, like=source).text.splitlines())
        return replace(sentence, match=Precedent(source, target.expandtabs(1).strip(), score))
    return sentence


def near_matches(sentence: str, recall: Recall) -> Iterator[tuple[int, StoredUnit]]:
    """Those that may be built on, with their scores, in the order in which they are tried."""
    for score, unit in _nearest(sentence, recall):
        is_one_wording = not (unit.occurrence.numbers or may_select(unit.source))
        if is_one_wording and unit.locale_distance is not None:
            yield score, unit


def with_examples(sentence: Source, recall: Recall) -> Request:
    units = (unit for _, unit in islice(_nearest(sentence.text, recall), _EXAMPLES))
    return Request.of(sentence, examples=tuple((unit.source, unit.target) for unit in units))


def _nearest(sentence: str, recall: Recall) -> Iterator[tuple[int, StoredUnit]]:
    """The unit's own earlier translation comes first, since a person wrote it for this place."""
    has_words = any(map(str.isalpha, sentence))
    for memory in filter(None, (recall.earlier, recall.memory) if has_words else ()):
        yield from memory.nearest(text_key(sentence), recall.occurrence, recall.languages)
