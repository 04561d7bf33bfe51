"""What French, Spanish, Portuguese and Italian share: adjectives agree, and follow their noun."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

from raytm.languages.morphology.base import Morphology, with_capitals_of
from raytm.languages.morphology.endings import Endings, merge, swap_ending


class Plurals(NamedTuple):
    """A language's plurals, as `plural>singular` items. They are read and written by this table."""

    regular: Endings
    """The endings that most words take."""
    rare: Endings
    """Endings that are recognised, and never written."""
    irregular: Endings
    """Whole words."""

    def endings(self) -> Endings:
        return merge(self.regular, self.rare)

    def plural_of(self, word: str) -> str | None:
        """The plural of a lower-case word, or None if the table does not have its ending."""
        for plural, singulars in self.irregular.items():
            if word in singulars:
                return plural
        for cut in range(len(word) + 1):
            for plural, singulars in self.regular.items():
                if word[cut:] in singulars:
                    return word[:cut] + plural
        return None


class Romance(Morphology):
    plurals: ClassVar[Plurals]
    uninflected: ClassVar[frozenset[str]] = frozenset()
    """Common words that only look inflected."""
    feminine_nouns: ClassVar[frozenset[str]] = frozenset()
    """Nouns that look like the feminine of an adjective."""
    contractions: ClassVar[Endings]
    """Prepositions that have merged with an article."""
    prepositions: ClassVar[frozenset[str]]
    """What follows one of these does not agree with the noun: masques de protection."""
    function_words: ClassVar[frozenset[str]]
    """Other words that have no plural, in terms that the rules would spoil."""

    def nominals(self, word: str) -> Iterator[str]:
        if word in self.contractions:
            yield from self.contractions[word]
        elif word in self.plurals.irregular:
            yield from self.plurals.irregular[word]
        elif word.removesuffix("s") in self.feminine_nouns:
            yield word.removesuffix("s")
        elif word not in self.uninflected:
            yield from swap_ending(word, self.declensions, 1 if len(word) > 3 else 2)

    def guesses(self, word: str) -> Iterable[str]:
        if word in self.uninflected or word.removesuffix("s") in self.feminine_nouns:
            return ()
        return super().guesses(word)

    def confirms(self, word: str, listed: str) -> bool:
        feminine = word.removesuffix("s")
        lemmas = {*self.lemmas(word), *self.lemmas(feminine), *self.lemmas(feminine + "s")}
        # A feminine that is also a noun is listed as that. Its adverb shows that it is both.
        if not lemmas or listed in lemmas or self.lemmas(feminine + "mente"):
            return True
        # A participle's is listed under a verb.
        is_participle = listed.endswith(("do", "to", "i", "u", "it", "is", "ert", "int"))
        return (
            is_participle
            and feminine not in lemmas
            and any(map(self.lemmas, self.infinitives(listed)))
        )

    def plural(self, term: Sequence[str]) -> list[str] | None:
        if not term[0][1:].islower() or self.is_verb(term[0]):
            return None
        plural = list(term)
        for at, word in enumerate(term):
            lower = word.lower()
            link = lower.replace("’", "'").partition("'")[0] in self.prepositions
            if at and (link or not word.islower()):
                break
            form = self.plurals.plural_of(lower)
            if form is None or not word.isalpha() or link or lower in self.function_words:
                return None
            plural[at] = with_capitals_of(word, form)
        return plural

    def term_forms(self, term: Sequence[str]) -> Iterator[list[str]]:
        yield from super().term_forms(term)
        if len(term) > 1 and self.is_verb(term[0]):
            yield from ([*first, *term[1:]] for first in super().term_forms(term[:1]))

    def noun_forms(self, term: Sequence[str]) -> Iterator[list[str]]:
        # Its feminine is another noun, or no word at all.
        yield from filter(None, [self.plural(term)])

    def term_lemma(self, term: Sequence[str]) -> list[str]:
        # A glossary has `toux sèche` and `barre d'outils`: only the number of the head changes.
        links = (at for at, word in enumerate(term) if word.lower() in self.prepositions)
        end = next(links, len(term))
        singular = [*map(self._singular, term[:end]), *term[end:]]
        if len(term) == 1 and singular == [*term] and self.is_verb(verb := self.lemma(term[0])):
            return [verb]
        return singular

    def _singular(self, written: str) -> str:
        word = self.fold(written)
        lemmas = {*self.lemmas(word)}
        for singular in () if word in lemmas else self.nominals(word):
            if self.plurals.plural_of(singular) == word and lemmas and self.lemmas(singular):
                return with_capitals_of(written, singular)
        return written
