"""How a corpus treats a glossary's entries, and what it says in place of their targets."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from raytm.glossary.entries import Entry
from raytm.glossary.glossary import Glossary
from raytm.languages.cues import cue_pattern
from raytm.languages.language import Language
from raytm.languages.words import WORD

_SAMPLE_ROWS, _ROWS_FOR_AN_ENTRY = 20_000, 200
_MOST_RIVALS, _LEAST_DICE = 3, 0.15
_PUNCTUATION = regex.compile(r"[^\w\s'’-]")
_HYPHENATED = regex.compile(r"\w+(?:-\w+)*")


class Usage(NamedTuple):
    entry: Entry
    occurrences: int
    contradictions: int
    """The occurrences whose translation has none of the entry's allowed targets."""
    rivals: list[tuple[str, float]]
    """The phrases that stand there instead, each with its share of those translations."""
    example: str
    """The shortest of those translations."""


@dataclass
class _Sample:
    """Up to `size` texts, drawn evenly from all that are added."""

    size: int
    chance: random.Random
    texts: list[str] = field(default_factory=list)
    added: int = 0

    def add(self, text: str) -> None:
        self.added += 1
        if len(self.texts) < self.size:
            self.texts.append(text)
        elif (at := self.chance.randrange(self.added)) < self.size:
            self.texts[at] = text


def count_usage(glossary: Glossary, pairs: Iterable[tuple[str, str]]) -> list[Usage]:
    """How a corpus treats each entry, the most often contradicted first."""
    source_language, language = Language.of(glossary.source), Language.of(glossary.target)
    occurrences, contradictions, chance = Counter[Entry](), Counter[Entry](), random.Random(0)
    corpus = _Sample(_SAMPLE_ROWS, chance)
    missing = defaultdict[Entry, _Sample](lambda: _Sample(_ROWS_FOR_AN_ENTRY, chance))
    for source, target in (pair for pair in pairs if pair[1].strip()):
        source, target = source_language.convert(source), language.convert(target)
        corpus.add(target)
        matches = glossary.matcher.match(source)
        if found := Counter(match.entry for match in matches if match.entry.targets):
            grounded = glossary.matcher.ground(source, target)
            followed = Counter(match.entry for match, _ in grounded)
            occurrences.update(found)
            contradictions.update(found - followed)
            for entry in (each for each in found if each not in followed):
                missing[entry].add(target)
    rows = Counter(each for text in corpus.texts if missing for each in _phrases(text, language))
    scale, usage = corpus.added / max(1, len(corpus.texts)), []
    for entry in (each for each in glossary if each.targets):
        rivals = [*_rivals(missing[entry], rows, scale, language)]
        example = min(missing[entry].texts, key=len, default="")
        usage.append(Usage(entry, occurrences[entry], contradictions[entry], rivals, example))
    return sorted(usage, key=lambda used: (-used.contradictions, -used.occurrences))


def _rivals(
    missing: _Sample, rows: Counter[str], scale: float, language: Language
) -> Iterator[tuple[str, float]]:
    """Each is the phrase that is most peculiar to the translations that no earlier one explains.

    `rows` times `scale` is the number of the corpus's translations that have a phrase.
    """
    left = [_phrases(text, language) for text in missing.texts]
    scale *= len(left) / max(1, missing.added)
    for _ in range(_MOST_RIVALS):
        counts = Counter(phrase for phrases in left for phrase in phrases)
        dice = {
            phrase: 2 * count / (len(left) + max(count, rows[phrase] * scale))
            for phrase, count in counts.items()
            if count > 1
        }
        core = max(dice, key=lambda phrase: (dice[phrase], -len(phrase), phrase), default="")
        if dice.get(core, 0) < _LEAST_DICE:
            return
        # The whole term is the longest phrase around it whose ends are peculiar too.
        wholes = [
            phrase
            for phrase in dice
            if core in phrase and counts[phrase] >= 0.85 * counts[core]
            if all(dice.get(end, 1) >= 0.7 * dice[core] for end in _ends(phrase))
        ]
        best = max(wholes, key=lambda phrase: (len(phrase), phrase), default=core)
        yield best, counts[best] / len(missing.texts)
        left = [phrases for phrases in left if core not in phrases]


def _ends(phrase: str) -> tuple[str, str]:
    words = phrase.split()
    return words[0], words[-1]


def _phrases(text: str, language: Language) -> set[str]:
    """Each run of a few words, in lower case, with no punctuation, nor an article at an end."""
    shortest, longest = (1, 4) if language.spaced else (2, 6)
    phrases, is_function_word = set[str](), cue_pattern("function_words", language).fullmatch
    for clause in _PUNCTUATION.split(text[:2000].lower()):
        words = [*(_HYPHENATED if language.spaced else WORD).finditer(clause)]
        ends = [
            at
            for at, word in enumerate(words)
            if len(word[0].encode()) > 2 and not is_function_word(word[0])
        ]
        for index, first in enumerate(ends):
            for last in ends[index : index + longest]:
                if shortest <= last - first + 1 <= longest:
                    phrases.add(clause[words[first].start() : words[last].end()])
    return phrases
