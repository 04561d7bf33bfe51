"""Dutch plurals, adjectives, verbs and compounds."""

import re
from collections.abc import Iterator, Sequence

from raytm.languages.morphology.base import with_capitals_of
from raytm.languages.morphology.compounds import Compounding
from raytm.languages.morphology.endings import pairs, swap_ending, words

_PARTICLES = words(
    "aan af bij door in mee na neer om op over samen terug toe uit vast voor weer weg"
)
_INFIX = re.compile(f"({'|'.join(sorted(_PARTICLES))}|)ge(.{{3,}})")
_LAST_SYLLABLE = re.compile("(.*?)([aeiou]+j?)([^aeiou]+)")
_IRREGULAR = pairs("heden>heid eren> a>um i>us eden>id,ad epen>ip ën> ieën>ie")


def _closed(stem: str) -> Iterator[str]:
    """How a stem that stood before an -e is spelt without it: kolomm, kolom; grot, groot."""
    yield stem
    if parts := _LAST_SYLLABLE.fullmatch(stem):
        start, vowel, end = parts.groups()
        if end[1:] == end[0]:
            yield stem[:-1]
        unvoiced = end[:-1] + {"v": "f", "z": "s"}.get(end[-1], end[-1])
        yield start + vowel + unvoiced
        if len(end) == 1 and vowel in "aeou":
            yield start + vowel * 2 + unvoiced


def _opened(word: str) -> Iterator[str]:
    """The other way round, the likeliest first."""
    if parts := _LAST_SYLLABLE.fullmatch(word):
        start, vowel, end = parts.groups()
        if len(end) == 1 and len(vowel) == 1:
            yield word + end
        elif len(end) == 1 and vowel[0] == vowel[1]:
            vowel = vowel[0]
        yield start + vowel + end[:-1] + {"f": "v", "s": "z"}.get(end[-1], end[-1])
        yield start + vowel + end
    else:
        yield word


class Dutch(Compounding):
    declensions = pairs("s> en>e")
    doubtful = _IRREGULAR
    conjugations = pairs("end>en ende>en")
    infinitive_endings = ("en", "aan")
    links = ("s", "en", "n", "e")
    dropped = ("en",)
    prefixes = words("ver ont her")
    suffixes = words("""
        elen ing ingen heid heden lijk lijke baar bare loos schap ers eren isch ische atie
        aties tie ties sel ster end ende ten den nen len ren sen ken eel ele ief ieve eer eerd
    """)
    particles = _PARTICLES
    conjunctions = words("en of maar in op aan van voor met om naar als die dat waar uit bij te")

    def nominals(self, word: str) -> Iterator[str]:
        yield from super().nominals(word)
        if word.endswith("en") and len(word) > 4:
            yield from _closed(word[:-2])

    def guesses(self, word: str) -> Iterator[str]:
        yield from super().guesses(word)
        if word.endswith("e"):
            yield from _closed(word[:-1])
        yield from (stem + "e" for stem in _opened(word))

    def stems(self, modifier: str) -> Iterator[str]:
        yield from super().stems(modifier)
        yield from (stem + "en" for stem in _opened(modifier))

    def infinitives(self, word: str) -> Iterator[str]:
        yield from super().infinitives(word)
        infixed = _INFIX.fullmatch(word)
        for form in [word, infixed[1] + infixed[2]] if infixed else [word]:
            for ending in "", "t", "d", "te", "de", "ten", "den", "e":
                if form.endswith(ending) and len(stem := form.removesuffix(ending)) > 2:
                    yield from (each + "en" for each in _opened(stem))
        if word.endswith("en") and infixed:
            yield infixed[1] + infixed[2]

    def is_verb(self, word: str) -> bool | None:
        word = self.fold(word)
        stems = _closed(word[:-2]) if word.endswith("en") else ()
        return any(word in self.lemmas(stem + end) for stem in stems for end in ("t", "de", "te"))

    def forms(self, word: str) -> list[str]:
        at = self.head_of(word) or 0
        head = word[at:]
        proposed = [stem + ending for ending in ("en", "e") for stem in _opened(head)]
        proposed += [head + "s", head + "n", *swap_ending(head, self._inflected, 1)]
        for stem in _closed(head[:-2]) if self.is_verb(head) else ():
            proposed += [stem, stem + "t"]
            for cut in 0, *(len(each) for each in _PARTICLES if stem.startswith(each)):
                proposed += (
                    stem[:cut] + ge + stem[cut:] + end for ge in ("ge", "") for end in "dt"
                )
        return [word[:at] + form for form in proposed if form != head and head in self.lemmas(form)]

    def plural(self, term: Sequence[str]) -> list[str] | None:
        *adjectives, noun = term
        word = self.fold(noun)
        if not noun[1:].islower() or self.is_verb(noun) or any(a[-1] != "e" for a in adjectives):
            return None
        if re.search("[^aeiou][aiouy]$", word) and word in self.lemmas(word):
            return [*adjectives, noun + "'s"]
        # After an unstressed syllable the plural is -s, and -en would make a verb: filters.
        unstressed = re.search("[aeiou].*[^aeiou]e[lmr]$|ie$|je$|[eé]$", word)
        endings = ("eren", "s", "en", "ën") if unstressed else ("eren", "en", "a", "s")
        forms = self.forms(word)
        if word.endswith(("el", "em")):
            forms = [form for form in forms if form == word + word[-1] + "en"] or forms
        found = (
            f for e in endings for f in forms if f.endswith(e) and (e != "eren" or f == word + e)
        )
        plural = next(found, None)
        return [*adjectives, with_capitals_of(noun, plural)] if plural else None
