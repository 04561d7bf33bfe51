"""Hungarian cases, plurals, possessives and compounds."""

import re
from collections.abc import Iterator

from raytm.languages.morphology.compounds import Compounding
from raytm.languages.morphology.endings import pairs, paradigms, swap_ending, words

_SUFFIXES = re.compile(
    """
    ([aeoö]?k | j?[aeáé]i?k? | ik? | j?[uü]k | [aeoö]?[md] | [uü]?nk | j?[ae]?ink)?
    ([aeoö]?t | [eoö]?n | n[ae]k | b[ae]n? | b[óő]l | r[ae] | r[óő]l | t[óő]l | h[oeö]z | n[áé]l
     | v[ae]l | v[áé] | ért | ig | ként | kor)?
""",
    re.VERBOSE,
)
# The v of -val takes the consonant before it: fájllal, kulccsal.
_ASSIMILATED = re.compile(r"(.+?)([^aáeéiíoóöőuúüű])\2([szy]?)(?:[ae]l|[áé])")
_LOST_VOWEL = re.compile("(.+[^aáeéiíoóöőuúüű])([lmrkg])")
_SHORT = pairs("á>a é>e")


class Hungarian(Compounding):
    # A glossary lists the third person or the infinitive.
    conjugations = paradigms("""
        * | 0 ik ni ani eni | ok ek ök om em öm sz ol el unk ünk juk jük nak nek ja ják i ik t tt
            ott ett ött ta te tak tek ták ték jon jen jön son sen sa se hat het ható hető va ve
    """)
    suffixes = words(
        "ság ség ban ben nak nek val vel hoz hez ból ből ról ről tól től meg talan telen"
    )

    def is_verb(self, word: str) -> bool | None:
        word = self.fold(word)
        forms = (word.removesuffix("ik") + ending for ending in ("ni", "ani", "eni"))
        return word.endswith("ni") or any(word in self.lemmas(form) for form in forms)

    def nominals(self, word: str) -> Iterator[str]:
        bare = [word]
        if assimilated := _ASSIMILATED.fullmatch(word):
            bare.append("".join(assimilated.groups()))
        for each in bare:
            for cut in range(3, len(each) + 1):
                if (stem := each[:cut]) != word and _SUFFIXES.fullmatch(each, cut):
                    yield from (stem, *swap_ending(stem, _SHORT, 2))
                    if lost := _LOST_VOWEL.fullmatch(stem):
                        yield from (lost[1] + vowel + lost[2] for vowel in "oeö")
