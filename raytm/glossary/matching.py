"""The one matcher, for preparation, translation and scoring."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import compress, count
from operator import itemgetter

from raytm.formats.grammar import Grammar
from raytm.glossary.assignment import assign_places
from raytm.glossary.entries import Entry, Found, Match
from raytm.glossary.sentence import Sentence, parts_of
from raytm.glossary.trie import Hit, Trie, inflects, is_case_sensitive
from raytm.languages.capitals import capitalise, is_acronym
from raytm.languages.forms import headwords, is_verb
from raytm.languages.language import Language

__all__ = ["Matcher", "find_forms", "find_targets", "is_case_sensitive"]

_SENTENCE_START = re.compile(r"(^|[.!?]\s)\W{0,8}$")
_VOWELS = re.compile("[aäoöuü]")


class Targets:
    """A few forms to look for in a translation, where they are expected."""

    def __init__(
        self,
        forms: tuple[str, ...],
        language: Language,
        inflected: bool,
        case_sensitive: bool,
        may_open_sentence: bool = False,
        grammar: tuple[tuple[str, Grammar], ...] = (),
    ) -> None:
        # An entry for each spelling, whose target is the form that it stands for.
        entries = []
        for form in forms:
            # Longer acronyms turn into words (sida, ovni); shorter ones collide with words (OU).
            sensitive = case_sensitive or (len(form) < 4 and is_acronym(form))
            entry = Entry(
                form, (form,), case_sensitive=sensitive, match="inflected" if inflected else "exact"
            )
            entries.append(entry)
            if sensitive and may_open_sentence and capitalise(form) != form:
                entries.append(replace(entry, source=capitalise(form)))
        known = Entry("", forms, grammar=grammar)

        def conjugates(entry: Entry) -> bool:
            part = known.grammar_of(entry.targets[0]).part_of_speech
            return part == "verb" if part else is_verb(entry.source, language) is not False

        def variants(form: str) -> list[str]:
            spellings = [*language.morphology.variants(form), *headwords(form, language)]
            return [*known.grammar_of(form).forms, *spellings]

        self.trie = Trie(entries, language, conjugates, variants)
        self._stems = None
        if inflected and language.morphology.compounds:
            # Only a word that has the start of a form is worth splitting. Its vowel may change.
            stems = {word[: max(3, len(word) - 3)] for word in self.trie.words if len(word) > 1}
            pattern = _VOWELS.sub("[aäoöuü]", "|".join(map(re.escape, stems)))
            self._stems = re.compile(pattern) if stems else None

    def may_be_parts(self, text: str) -> bool:
        """Whether a compound of this text could hold one of the forms."""
        return bool(self._stems and self._stems.search(text.casefold()))

    def search(self, sentence: Sentence, enough: int | None = None) -> list[Hit]:
        """Compounds are left whole if there are `enough` occurrences without them."""
        hits = [] if sentence.keys.isdisjoint(self.trie.root) else self.trie.search(sentence)
        wanted = enough is None or len(hits) < enough
        if wanted and self._stems and self.may_be_parts(sentence.text):
            spellings = map(itemgetter(0), sentence.readings[:-1])
            holders = compress(count(), map(self._stems.search, spellings))
            hits = self.trie.with_parts(hits, sentence, holders)
        return [
            (entry, start, end, inflected)
            for entry, start, end, inflected in hits
            # A case-sensitive form may gain a capital only by opening a sentence.
            if entry.source == entry.targets[0] or _SENTENCE_START.search(sentence.text, 0, start)
        ]

    def find(self, sentence: Sentence, enough: int | None = None) -> list[Found]:
        return [Found(hit[0].targets[0], *hit[1:]) for hit in self.search(sentence, enough)]


_targets = lru_cache(maxsize=50_000)(Targets)


def targets_of(entry: Entry, language: Language) -> Targets:
    # An acronym's translation is ordinary text, but its copy is still the acronym.
    case_sensitive = is_case_sensitive(entry) if entry.verbatim else bool(entry.case_sensitive)
    return _targets(
        entry.targets, language, inflects(entry), case_sensitive, not entry.verbatim, entry.grammar
    )


def find_forms(
    forms: Sequence[str],
    text: str,
    language: Language,
    *,
    inflected: bool = True,
    case_sensitive: bool = False,
) -> list[Found]:
    """The leftmost-longest occurrences of any of a few forms, as words or parts of compounds."""
    targets = _targets(tuple(forms), language, inflected, case_sensitive)
    return targets.find(Sentence(text, language))


def find_targets(entry: Entry, text: str, language: Language) -> list[Found]:
    """The occurrences of the entry's allowed targets, under the entry's own settings."""
    return targets_of(entry, language).find(Sentence(text, language))


def _is_verb(source: Language, target: Language, entry: Entry) -> bool:
    """`screening` holds no `screen` that is `écran`, so an English term goes by its target."""
    if parts := {grammar.part_of_speech for _, grammar in entry.grammar} - {None}:
        return "verb" in parts
    answer = is_verb(entry.source, source)
    # A phrase that is no term has no target to go by, and shields in all its forms.
    if entry.is_no_term:
        return answer is not False
    return any(is_verb(term, target) for term in entry.targets) if answer is None else answer


class _NewCompounds(dict[str, bool]):
    """Whether each token has a term's word as a part, and is no word of the dictionary.

    A compound that the dictionary lists may mean something else than its parts: `Handschuh`.
    """

    def __init__(self, words: set[str], language: Language) -> None:
        self._words, self._language = words, language

    def __missing__(self, token: str) -> bool:
        if len(self) >= 200_000:
            self.clear()
        word, language = token.strip(), self._language
        new = word.isalpha() and not language.morphology.lemmas(language.fold(word))
        parts = parts_of(word, language, True) if new else ()
        self[token] = holds = any(not self._words.isdisjoint(part.readings) for part in parts)
        return holds


class Matcher:
    """Finds a glossary's entries in sentences. Build it once for each worker."""

    def __init__(self, entries: Sequence[Entry], source: Language, target: Language) -> None:
        self.source, self.target = source, target
        self.trie = Trie(
            entries, source, partial(_is_verb, source, target), source.morphology.variants
        )
        splits = entries and source.morphology.compounds
        self.compounds = _NewCompounds(self.trie.words, source) if splits else None

    def match(self, text: str) -> list[Match]:
        """The leftmost-longest occurrences of entries, which do not overlap."""
        sentence = Sentence(text, self.source)
        hits = self.trie.search(sentence)
        if self.compounds is not None:
            holders = map(self.compounds.__getitem__, sentence.tokens)
            hits = self.trie.with_parts(hits, sentence, compress(count(), holders))
        return [Match(entry, start, end) for entry, start, end, _ in hits]

    def ground(self, source: str, target: str) -> list[tuple[Match, Found]]:
        """The matches whose target is in the translation, each with the leftmost free place."""
        matches = [match for match in self.match(source) if match.entry.targets]
        if not matches:
            return []
        sentence = Sentence(target, self.target)
        wanted = [targets_of(match.entry, self.target) for match in matches]
        counts = Counter(wanted)
        found = {targets: targets.find(sentence, counts[targets]) for targets in counts}
        candidates = [found[targets] for targets in wanted]
        places = assign_places([each for each in candidates if each])
        plausible = compress(matches, candidates)
        return [(match, place) for match, place in zip(plausible, places, strict=True) if place]
