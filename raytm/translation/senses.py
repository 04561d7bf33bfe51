"""Whether a term that a model was made to write may have another sense than its source has here.

A model finds a target unlikely in a sentence if it has the wrong sense, but also if it is a rare
word. So the doubt grows with how common the target is, and with how readily the model writes it
for the source term alone. The weights and margins were set on the `dev` words of
benchmarks/applying.py.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from raytm.checks.source import Constraint, Source
from raytm.engines.engine import Engine, Scoring
from raytm.languages.frequencies import frequencies_of
from raytm.languages.homonyms import is_homonym
from raytm.languages.language import Language
from raytm.languages.words import WORD

_LIKELY = -1.5
"""A model might have chosen a target that has a higher log-probability than this."""
_ALONE, _COMMON = 0.5, 2.0
_HOMONYM, _PERHAPS_HOMONYM, _PLAIN = -22.0, -16.0, -8.5
"""The doubt from which each kind of source term is flagged. A label seldom has a second sense."""
_RAREST, _USUAL = 1e-7, 1e-5
"""The frequency of a word that the list lacks, and of any word in a language without a list."""


class Pressed(NamedTuple):
    term: Constraint
    score: float
    """The log-probability of its words in the translation, given the real source."""


def doubt_senses(
    engine: Engine, terms: Sequence[Pressed], languages: tuple[Language, Language]
) -> list[bool]:
    excess = [
        _COMMON * log(_frequency(term.targets[0], languages[1]))
        - score
        - _margin(term, languages[0])
        if score < _LIKELY
        else 0.0
        for term, score in terms
    ]
    # The score of the term alone can only lessen the doubt, so most terms need none.
    pairs = [(term.entry.source, term.entry.targets[0]) for term, _ in terms]
    asked = [*dict.fromkeys(pair for pair, each in zip(pairs, excess, strict=True) if each > 0)]
    questions = [Scoring(Source(ours), theirs, ((0, len(theirs)),)) for ours, theirs in asked]
    alone = dict(zip(asked, engine.score(questions) if asked else (), strict=True))
    return [
        each > 0 and each + _ALONE * alone[pair].spans[0] > 0
        for pair, each in zip(pairs, excess, strict=True)
    ]


def _margin(term: Constraint, language: Language) -> float:
    is_ambiguous = is_homonym(term.entry.source, language)
    if is_ambiguous is None or (is_ambiguous and term.word_class == "label"):
        return _PERHAPS_HOMONYM
    return _HOMONYM if is_ambiguous else _PLAIN


def _frequency(target: str, language: Language) -> float:
    if not (known := frequencies_of(language.code)):
        return _USUAL
    words = WORD.findall(target.casefold()) if language.spaced else [target]
    return min((known.get(word, _RAREST) for word in words), default=_RAREST)
