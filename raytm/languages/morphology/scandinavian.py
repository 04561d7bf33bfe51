"""Swedish, Danish and Norwegian, whose nouns take their article as an ending."""

import re
from collections.abc import Iterator

from raytm.languages.morphology.compounds import Compounding
from raytm.languages.morphology.endings import pairs, paradigms, words

_DOUBLED = re.compile(r"(.+)([bdfgklmnprst])\2(e|en|et|er|ene|erne|ar|arna)s?")


class _Scandinavian(Compounding):
    links = ("s", "e")

    def nominals(self, word: str) -> Iterator[str]:
        yield from super().nominals(word)
        if word.endswith("s"):
            yield word[:-1]
            yield from super().nominals(word[:-1])
        if doubled := _DOUBLED.fullmatch(word):
            yield doubled[1] + doubled[2]


class Swedish(_Scandinavian):
    declensions = paradigms("""
        * | 0 | en et er ar erna arna
        aeiouyåäö | 0 | n t r na rna
        lr | 0 | n na
        * | a | or orna
        * | e | ar arna
        * | are | arna
        * | el | lar larna ler lerna let len
        * | er | ret ren rar rarna
        * | en | net nen nar
    """)
    doubtful = pairs("a> t> e> la>el")
    conjugations = paradigms("* | a | ar ade at ad as ats ades er de te t d s ts es ande")
    infinitive_endings = ("a",)
    dropped = ("a", "e")
    prefixes = words("för")
    suffixes = words("het heten ning ningen ing lig liga bar isk are ande ende era ion tion")


class Danish(_Scandinavian):
    declensions = paradigms("""
        * | 0 | en et er erne ene
        e | 0 | n t r rne
        * | er | erne ret ren re rene
        * | el | len ler lerne let
    """)
    doubtful = pairs("e> t> a> ede>et")
    conjugations = paradigms("* | e | 0 er ede et te t es ende")
    infinitive_endings = ("e",)
    dropped = ("e",)
    prefixes = words("for")
    suffixes = words("hed het ning ing lig lige bar isk else ende ere ion tion sjon ene erne")
