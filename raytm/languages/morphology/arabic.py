"""Arabic: the article, prepositions and pronouns that attach to a word, and its plurals."""

import re
from collections.abc import Iterator

from raytm.languages.morphology.base import Morphology
from raytm.languages.morphology.endings import pairs, swap_ending

# Vowel marks and the hamza on an alif are optional.
_SPELLING = str.maketrans("أإآٱى", "ااااي", "".join(map(chr, range(0x64B, 0x653))) + "\u0670\u0640")
_PROCLITICS = re.compile("[وف]?(?:[بك]?ال|لل|[بكل])?")
_PRONOUNS = re.compile("(.{2,}?)(?:ها|هما|هم|هن|كم|نا|[هكي])")
_ENDINGS = pairs("ات>,ة ون> ين> ان> تان>ة تين>ة ا> ة>")
_VERB = re.compile("س?[يتنا](.{3,}?)(?:ون|وا|ان|ين)?|(.{3,}?)(?:ت|وا|نا|تم)")
_BROKEN_PLURALS = [
    (re.compile(plural), singulars)
    for plural, singulars in {
        "ا(.)(.)ا(.)": [r"\1\2\3"],
        "اسماء": ["اسم"],
        "(.)(.)و(.)": [r"\1\2\3"],
        r"(.)(.)و\2": [r"\1\2"],
        "(.)وا(.)(.)": [r"\1ا\2\3ة", r"\1ا\2\3"],
        "(.)(.)ائ(.)": [r"\1\2ي\3ة", r"\1\2ا\3ة"],
        "(.)(.)ا(.)(.)": [r"\1\2\3\4", r"\1\2\3\4ة"],
        "(.)(.)ا(.)ي(.)": [r"\1\2\3ا\4", r"\1\2\3و\4", r"\1\2\3ي\4"],
        "ا(.)(.)(.)ة": [r"\1\2ا\3", r"\1\2و\3"],
        "(.)(.)ايا": [r"\1\2ية"],
    }.items()
]


def _without_clitics(word: str) -> Iterator[str]:
    for cut in range(min(5, len(word) - 1)):
        if _PROCLITICS.fullmatch(word, 0, cut):
            rest = word[cut:]
            yield rest
            # The article's alif drops after li-, and so does its lam before another.
            if word[:cut].endswith("لل"):
                yield "ل" + rest
            if not word[:cut].endswith(("ال", "لل")) and (owned := _PRONOUNS.fullmatch(rest)):
                yield from (owned[1], re.sub("ت$", "ة", owned[1]))


class Arabic(Morphology):
    rules_suffice = True

    def fold(self, word: str) -> str:
        return super().fold(word).translate(_SPELLING)

    def nominals(self, word: str) -> Iterator[str]:
        for bare in _without_clitics(word):
            forms = [bare, *swap_ending(bare, _ENDINGS, 2)]
            for plural, singulars in _BROKEN_PLURALS:
                if letters := plural.fullmatch(bare):
                    forms += map(letters.expand, singulars)
            # A glossary may list a word with its article.
            yield from (article + form for form in forms for article in ("", "ال"))

    def headword(self, word: str) -> str | None:
        return word[2:] if word.startswith("ال") and len(word) > 4 else None

    def infinitives(self, word: str) -> Iterator[str]:
        for bare in _without_clitics(word):
            if verb := _VERB.fullmatch(bare):
                stem = verb[1] or verb[2]
                yield from (stem, "ا" + stem, "ي" + stem)

    def is_verb(self, word: str) -> bool | None:
        # Without its vowels a verb is spelt as a noun, but only a noun has these.
        return False if word.startswith("ال") or word.endswith(("ة", "ات")) else None
