"""The Basque article and cases. There is no dictionary."""

import re
from collections.abc import Iterator

from raytm.languages.morphology.base import Morphology
from raytm.languages.morphology.endings import words

# The article and the cases, as they follow a vowel.
_SUFFIXES = words("""
    a ak ek ari ei aren en arekin ekin arentzat entzat arengan arengatik engatik agatik az ez an
    etan ko etako tik etatik ra etara rako etarako raino etaraino rantz etarantz rik tzat z k ri ren
    rekin rentzat tan tako tatik tara tarako koa koak koan koen etakoa etakoak arena arenak ena enak
    rena arekiko ekiko ik arentzako entzako zko
""")


_UNDECLINED = words("eta dira dena bera baina edo ere hona esan izan bidez adibidez")
# Only an acronym or a number takes a consonant after a consonant: HTMLko, 19ren.
_CONSONANT_STEM = re.compile(r".*([aeiou][^aeiou\d]|rr)")


_VERB = re.compile("(.{3,}?)(?:tz?e(?:n|a|ko|an|ra|rakoan|ak|aren)?|[td]u[kg]o|[td]uta|[td]uz)")


def _splits(word: str) -> Iterator[tuple[str, str]]:
    if word in _UNDECLINED:
        return
    for cut in range(2, len(word)):
        stem, suffix = word[:cut], word[cut:]
        if suffix in _SUFFIXES:
            if suffix[0] in "aei" or not _CONSONANT_STEM.fullmatch(stem):
                yield stem, suffix
        # A consonant takes a linking e: bolumen, bolumenetik.
        elif suffix[0] == "e" and stem[-1] not in "aeiou" and suffix[1:] in _SUFFIXES:
            yield stem, suffix


class Basque(Morphology):
    rules_suffice = True

    def nominals(self, word: str) -> Iterator[str]:
        for stem, suffix in _splits(word):
            # A final r doubles before a vowel: sukar, sukarra.
            stems = [stem, stem[:-1]] if stem.endswith("rr") else [stem]
            # Glossaries often list a noun with its article, and a final a merges with the suffix.
            yield from stems
            yield stem + "a"
            if suffix[0] == "e" and suffix != "ean":
                yield stem + "ak"

    def infinitives(self, word: str) -> Iterator[str]:
        # A glossary lists the participle: esportatu, esportatzen, esporta.
        if verb := _VERB.fullmatch(word):
            yield from (verb[1] + ending for ending in ("tu", "du", "i", "n", ""))

    def is_verb(self, word: str) -> bool | None:
        return None if word.endswith(("tu", "du", "i", "n", "e", "o")) else False

    def headword(self, word: str) -> str | None:
        """The noun without its article."""
        stem = re.sub("(?<=...)ak?$", "", word)
        return None if stem == word else stem.removesuffix("r") if stem.endswith("rr") else stem

    def lemma(self, word: str) -> str:
        """The word without a case suffix that is too long to be chance."""
        for stem, suffix in _splits(word.lower()):
            if len(stem) >= 4 and len(suffix) >= 3:
                return word[: len(stem) - stem.endswith("rr")]
        return word
