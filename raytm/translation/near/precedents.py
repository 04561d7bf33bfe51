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


def with_matches(sentence: Source, recall: Recall, glossary: Glossary, examples: bool) -> Source:
    """The sentence with the best match that may be reused, and with a few `examples` if asked."""
    if not any(map(str.isalpha, sentence.text)):
        return sentence
    matches = _nearest(sentence, recall)
    shown = [*islice(matches, _EXAMPLES if examples else 0)]
    # A count's words depend on its plural form, which the match may not share.
    if not (recall.occurrence.numbers or any(each.numbers for each in sentence.constraints)):
        usable = (each for part in (shown, matches) for each in part if _is_usable(each[1]))
        for score, unit in islice(usable, 1):
            sentence = replace(sentence, match=_precedent(unit, score, glossary))
    if examples:
        return Request.of(sentence, examples=tuple((u.source, u.target) for _, u in shown))
    return sentence


def _nearest(sentence: Source, recall: Recall) -> Iterator[tuple[int, StoredUnit]]:
    """The unit's own earlier translation comes first, since a person wrote it for this place."""
    for memory in filter(None, (recall.earlier, recall.memory)):
        yield from memory.nearest(text_key(sentence.text), recall.occurrence, recall.languages)


def _is_usable(unit: StoredUnit) -> bool:
    return unit.locale_distance is not None and not may_select(unit.source)


def _precedent(unit: StoredUnit, score: int, glossary: Glossary) -> Precedent:
    source = Checker(glossary).read(read_source(unit.source, glossary))
    target = " ".join(read_markup(unit.target, like=source).text.splitlines()).strip()
    return Precedent(source, target.replace("\t", " "), score)
