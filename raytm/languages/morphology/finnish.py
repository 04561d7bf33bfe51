"""Finnish cases, possessives and compounds."""

import re
from collections.abc import Iterator

from raytm.languages.morphology.compounds import Compounding
from raytm.languages.morphology.endings import pairs, paradigms, swap_ending, words

_CLITIC = re.compile("(.{4,})(?:kin|kaan|kään|k[oö])")
_POSSESSIVE = re.compile("(.{3,})(?:ni|si|mme|nne|ns[aä]|(?<=[aä])[aä]n|(?<=lle)en)")
_CASE = re.compile(
    "n|t|ss[aä]|st[aä]|ll[aä]|lt[aä]|lle|ksi|n[aä]|t?t?[aä]|den|tten|en|seen|siin|h.n"
)
# A stem as it stands before a case, and the word's nominative.
_STEMS = pairs("""
    se>nen s>nen si>nen kse>s ksi>s ks>s ee>e ei>e et>e ude>us yde>ys ute>us yte>ys ime>in imi>in
    oi>o,a oj>o,a öi>ö öj>ö ui>u uj>u yi>y yj>y ei>i ej>i e>i i>a,ä,e, aa>as ää>äs ai>as de>si
""")
_GRADES = pairs("""
    k>kk p>pp t>tt kk>k pp>p tt>t d>t v>p nn>nt ll>lt rr>rt mm>mp ng>nk nt>nn lt>ll rt>rr
""")
_LAST_CONSONANTS = re.compile("(.+?)([^aeiouyäö]+)([aeiouyäö]+[ns]?)")


def _graded(word: str) -> Iterator[str]:
    """The word, and with the other grade of its last consonant: taulukon, taulukko."""
    yield word
    if parts := _LAST_CONSONANTS.fullmatch(word):
        yield from (parts[1] + grade + parts[3] for grade in swap_ending(parts[2], _GRADES, 0))


class Finnish(Compounding):
    conjugations = paradigms("""
        * | aa a | an at amme atte avat akaa amalla amaan etaan ettu aaksesi ettava anut aminen
        * | ää ä | än ät ämme ätte ävät äkää ämällä ämään etään etty ääksesi ettävä änyt äminen
        * | lla le | len let lee levat llaan ltu lemalla
        * | ida i | daan dä in it ivat idaan itu imalla inut
        * | ta | a an at taan ttu malla nnut
        * | ita itse | itsen itset itsee itsevat itaan ittu itsemalla
    """)
    lists_imperatives = True
    infinitive_endings = ("aa", "ää", "da", "dä", "ta", "tä", "la", "lä", "ua", "yä", "ia", "iä")
    suffixes = words("""
        nen inen lla llä ssa ssä sta stä lta ltä lle ksi ton tön minen ttaa kin ista ita ina aan
        ään een iin jen ille illa ssaan
    """)

    def stems(self, modifier: str) -> Iterator[str]:
        yield modifier
        if modifier.endswith("s"):
            yield modifier[:-1] + "nen"

    def nominals(self, word: str) -> Iterator[str]:
        bare = [word]
        for suffix in _CLITIC, _POSSESSIVE:
            bare += [parts[1] for each in bare if (parts := suffix.fullmatch(each))]
        stems = bare[1:]
        for each in bare:
            cuts = range(max(3, len(each) - 4), len(each))
            stems += [each[:cut] for cut in cuts if _CASE.fullmatch(each[cut:])]
            # The illative lengthens the stem's vowel: tiedostoon.
            if len(each) > 4 and each[-1] == "n" and each[-2] == each[-3]:
                stems.append(each[:-2])
        for stem in stems:
            for form in stem, *swap_ending(stem, _STEMS, 2):
                yield from _graded(form)
