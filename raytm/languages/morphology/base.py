"""What every language's morphology can be asked.

Words come and go in lower case, as `fold` spells them, unless a method says otherwise. Rules
propose dictionary forms. Most proposals are not words, which is harmless, since they are only ever
looked up in a glossary. Unlike a stemmer, the rules undo inflection and nothing else:
`organisation` never leads to `organ`.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple

from raytm.languages.morphology.dictionary import dictionary_of
from raytm.languages.morphology.endings import Endings, invert, merge, swap_ending
from raytm.languages.words import caseless

Number = Literal["singular", "plural"]
Relation = Literal["declined", "conjugated"]


class Part(NamedTuple):
    """A stretch of a compound that may be a word of its own, with its linking letters."""

    start: int
    end: int
    readings: tuple[str, ...]


class Morphology:
    """By itself it knows only what the dictionary does. A language adds tables, or methods."""

    declensions: ClassVar[Endings] = {}
    """The endings of nouns and adjectives."""
    conjugations: ClassVar[Endings] = {}
    doubtful: ClassVar[Endings] = {}
    """Endings that also make other words, as the -e of `porte` does. The dictionary decides."""
    infinitive_endings: ClassVar[tuple[str, ...]] = ()
    particles: ClassVar[frozenset[str]] = frozenset()
    """Those that a verb leaves at the end of its clause."""
    shortest_stem = 2
    rules_suffice = False
    """Whether words are read without the dictionary, which then opens only to settle a doubt."""
    lists_imperatives = False
    """Whether a command is named by an imperative, so that a glossary may list a verb as one."""
    compounds = False
    """Whether `parts` can find any."""

    def __init__(self, code: str) -> None:
        self.code = code

    def fold(self, word: str) -> str:
        """One spelling for all that differ only in case or typography."""
        return caseless(word)

    def nominals(self, word: str) -> Iterable[str]:
        """The nouns and adjectives that the word could be a form of."""
        return swap_ending(word, self.declensions, self.shortest_stem)

    def infinitives(self, word: str) -> Iterable[str]:
        """The verbs that the word could be a form of."""
        return swap_ending(word, self.conjugations, self.shortest_stem)

    def guesses(self, word: str) -> Iterable[str]:
        """What the word is a form of, unless the dictionary knows it as another word."""
        return swap_ending(word, self.doubtful, self.shortest_stem)

    def lemmas(self, word: str) -> list[str]:
        """What the dictionary says. It is empty for an unknown word."""
        known = dictionary_of(self.code)
        return [self.fold(lemma) for each in (word, word.title()) if (lemma := known.get(each))]

    def readings(self, word: str) -> tuple[str, ...]:
        """The word, and then every dictionary form for which `relation` is worth asking."""
        # No language has words this long, and the rules try every cut.
        if not 1 < len(word) <= 64:
            return (word,)
        listed = () if self.rules_suffice else self.lemmas(word)
        proposed = *self.nominals(word), *self.guesses(word), *self.infinitives(word)
        return tuple(dict.fromkeys([word, *proposed, *listed]))

    def relation(self, word: str, listed: str) -> Relation | None:
        """How the word is a form of one of its readings, if it is."""
        if listed in self.nominals(word):
            return "declined"
        if listed in self.guesses(word) and self.confirms(word, listed):
            return "declined"
        if listed in self.infinitives(word):
            return "conjugated"
        if not self.rules_suffice and listed in self.lemmas(word):
            return "conjugated" if self.is_verb(listed) else "declined"
        return None

    def confirms(self, word: str, listed: str) -> bool:
        """Whether a guess stands: the word is unknown, or has the same dictionary form."""
        lemmas = self.lemmas(word)
        # A participle may be listed as an adjective, and its feminine under the verb.
        same = {listed, *self.lemmas(listed), *self.infinitives(listed)} - {word}
        return not lemmas or not same.isdisjoint(lemmas) or word in self.lemmas(listed)

    def headword(self, word: str) -> str | None:
        """The dictionary form of a word that a glossary lists in another form."""
        stems = [each for each in self.nominals(word) if len(each) > 2]
        lemmas = self.lemmas(word) if stems or not self.rules_suffice else [word]
        if word in lemmas[:1]:
            return None
        for form in *stems, *self.guesses(word):
            if form != word and len(form) > 2 and form in lemmas:
                return form
        if lemmas:
            return lemmas[0] if self.lists_imperatives and self.is_verb(lemmas[0]) else None
        return next((stem for stem in stems if stem != word and stem in self.lemmas(stem)), None)

    def is_verb(self, word: str) -> bool | None:
        """Whether a word, as a glossary writes it, is a verb. None if its spelling cannot tell."""
        if not self.infinitive_endings:
            return None
        word = self.fold(word)
        if not word.endswith(self.infinitive_endings):
            return False
        if not self.lemmas(word):
            return None
        forms = {*swap_ending(word, self._conjugated, 1)}
        # A noun such as `dossier` has one or two forms that a verb's could be.
        return sum(word in self.lemmas(form) for form in forms) > 2

    def variants(self, term: str) -> Iterable[str]:
        """Other spellings of a whole term that count as its forms, where words cannot show it."""
        return ()

    def parts(self, word: str, *, hyphenated: bool = False) -> Iterable[Part]:
        """The possible parts of a word as the text spells it, which a hyphen may follow."""
        return ()

    def separated(self, text: str, tokens: Sequence[str]) -> Iterable[tuple[int, str]]:
        """Each token that may be a verb whose particle stands apart, with the two joined."""
        return ()

    def plural(self, term: Sequence[str]) -> list[str] | None:
        """The words of a term, as the glossary writes them, in the plural. None if unsure."""
        return None

    def number(self, word: str, listed: str) -> Number | None:
        """The number of a form of `listed`, where the form alone tells it."""
        plural = self.plural([listed])
        if plural is None or plural == [listed]:
            return None
        return "singular" if word == listed else "plural" if [word] == plural else None

    def forms(self, word: str) -> list[str]:
        """The forms of a word that the tables give and the dictionary confirms."""
        lemmas = {word, *self.lemmas(word)}
        proposed = dict.fromkeys(swap_ending(word, self._inflected, 1))
        if self.is_verb(word):
            # A participle may be listed as an adjective. The commonest forms are the shortest.
            return sorted((form for form in proposed if self.lemmas(form)), key=len)
        return [form for form in proposed if not lemmas.isdisjoint(self.lemmas(form))]

    def term_forms(self, term: Sequence[str]) -> Iterable[list[str]]:
        """The words of a term, as the glossary writes them, in each of its likely forms."""
        if plural := self.plural(term):
            yield plural
        if len(term) == 1:
            yield from ([with_capitals_of(term[0], f)] for f in self.forms(self.fold(term[0])))

    def noun_forms(self, term: Sequence[str]) -> Iterable[list[str]]:
        """Those of `term_forms` that the term has as a noun."""
        for form in self.term_forms(term):
            pairs = zip(map(self.fold, form), map(self.fold, term), strict=False)
            if all(self.relation(word, listed) != "conjugated" for word, listed in pairs):
                yield form

    def lemma(self, word: str) -> str:
        """The dictionary form of a word as written, if the matcher would lead there from it."""
        known = dictionary_of(self.code)
        lemma = known.get(self.fold(word)) or known.get(word.lower()) or word
        related = self.relation(self.fold(word), self.fold(lemma))
        return with_capitals_of(word, lemma) if related else word

    def term_lemma(self, term: Sequence[str]) -> list[str]:
        """The words of a phrase as written, as a glossary would list them. Its participles stay."""
        lemmas = [*map(self.lemma, term)]
        return [
            word if len(term) > 1 and self.is_verb(lemma) else lemma
            for word, lemma in zip(term, lemmas, strict=True)
        ]

    @cached_property
    def _conjugated(self) -> Endings:
        return invert(self.conjugations)

    @cached_property
    def _inflected(self) -> Endings:
        return invert(merge(self.declensions, self.doubtful, self.conjugations))


class Uninflected(Morphology):
    """For a language whose words have one form each."""

    rules_suffice = True

    def lemmas(self, word: str) -> list[str]:
        return []

    def lemma(self, word: str) -> str:
        return word


def with_capitals_of(model: str, word: str) -> str:
    """A form of `model` that was made in lower case, spelt as `model` is for as long as they agree.

    That also brings back what folding took, such as an ß.
    """
    for cut in range(len(model), 0, -1):
        if word.startswith(start := caseless(model[:cut])):
            return model[:cut] + word[len(start) :]
    return word.capitalize() if model[:1].isupper() else word
