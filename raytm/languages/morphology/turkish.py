"""Turkish suffixes, and its dotted and dotless i."""

import re
from collections.abc import Iterator

from raytm.languages.morphology.base import Morphology
from raytm.languages.morphology.endings import pairs, swap_ending


def _harmonising(suffixes: str) -> re.Pattern[str]:
    """A and I stand for the vowels that follow the stem's, and D for d or t."""
    for sign, letters in ("A", "[ae]"), ("I", "[ıiuü]"), ("D", "[dt]"):
        suffixes = suffixes.replace(sign, letters)
    # A buffer consonant comes only after a vowel, and a suffix's own vowel only after a consonant.
    suffixes = suffixes.replace("V", "(?<=[aeıioöuü])").replace("C", "(?<![aeıioöuü])")
    return re.compile(suffixes, re.VERBOSE)


_NOUN = _harmonising("""
    (lAr)?
    ((CI|V)(m|n|mIz|nIz) | (CI|VsI) | (CI|VsI)n(I|A|dA|dAn|In))?
    ((Vy|C)(I|A|lA) | DA | DAn | (Vn|C)In)?
    (ki(ler)?(n?(i|e|de|den|in))?)?
    (DIr(lAr)? | (Vy|C)(sA|DI|ken))?
""")
_VERB = _harmonising("""
    (CIl | (CI|V)n(Il)?)?  ((Vy|C)Abil)?  ((Vy|C)Am[aeıiuü] | m[aeıiuü])?
    ( (CI|V)yor\\w* | DI\\w* | mIş\\w* | (Vy|C)AcA[kğ]\\w* | z | mAk\\w* | mAlI\\w* | sIn
    | (C[aeıiuü]|V)r(sIn(Iz)?|lAr|ken|sA\\w*|Iz)? | mA(sI|yI|yA|dAn|nIz)\\w* | sA(nIz)?
    | (Vy|C)(In(Iz)?|An|ArAk|Ip|IncA) )?
""")
_SOFTENED = pairs("ğ>k b>p c>ç d>t ng>nk")
_LOST_VOWEL = re.compile("(.*([aeıioöuü])[^aeıioöuü])([lmnrz])")
_NARROW = dict(zip("aıeiouöü", "ııiiuuüü", strict=True))


class Turkish(Morphology):
    infinitive_endings = ("mak", "mek")

    def fold(self, word: str) -> str:
        return super().fold(word.replace("I", "ı"))

    def variants(self, term: str) -> Iterator[str]:
        # A loan keeps its own capital: Internet, internet.
        if "I" in term:
            yield term.replace("I", "İ")

    def nominals(self, word: str) -> Iterator[str]:
        for cut in range(2, len(word)):
            if _NOUN.fullmatch(word, cut):
                stem = word[:cut]
                yield from (stem, *swap_ending(stem, _SOFTENED, 1))
                if lost := _LOST_VOWEL.fullmatch(stem):
                    yield lost[1] + _NARROW[lost[2]] + lost[3]
                # The last noun of a compound has a possessive, which the plural goes before:
                # araç çubuğu, araç çubukları.
                if re.match("l[ae]r[ıi]", word[cut:]):
                    vowel = _NARROW[[*re.findall("[aeıioöuü]", "a" + stem)][-1]]
                    soft = stem[:-1] + {"k": "ğ", "p": "b", "ç": "c", "t": "d"}.get(
                        stem[-1], stem[-1]
                    )
                    yield from (stem + "s" + vowel, stem + vowel, soft + vowel)

    def infinitives(self, word: str) -> Iterator[str]:
        for cut in range(2, len(word) + 1):
            stem = word[:cut]
            # The vowel narrows before -yor: ekle, ekliyor.
            narrowed = [stem[:-1] + each for each in "ae"] if word.startswith("yor", cut) else []
            if _VERB.fullmatch(word, cut):
                for each in stem, *narrowed, *swap_ending(stem, _SOFTENED, 1):
                    yield from (each, each + "mak", each + "mek")

    def is_verb(self, word: str) -> bool | None:
        # A label is the bare stem: Kaydet.
        word = self.fold(word)
        infinitives = (word + ending for ending in self.infinitive_endings)
        return word.endswith(self.infinitive_endings) or any(map(self.lemmas, infinitives)) or None
