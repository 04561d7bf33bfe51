"""Korean particles and verb endings, and nouns that are written together or apart."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from raytm.languages.morphology.base import Morphology, Part

_PARTICLES = re.compile(
    "들?(만|까지|부터|마다|조차)?"
    "(에서|에게서?|에|께서?|한테|으?로[서써]?|으?로부터|와|과|보다|처럼|이?랑|하고)?"
    "([이가을를은는의도만인일임]|입니[다까]|이고|이에요|예요|(이었|였).+"
    "|이?(나|든지?|란|라[고는도면]?|다|며|면|므로|지만|거나))?"
)
# These make a verb of a noun: 저장, 저장합니다.
_LIGHT_VERB = re.compile("[하한할함합해했되된될됨됩돼됐].*|시[키켜켰킬킨킵].*")
# In letters, since an ending may start inside the stem's last syllable: 바꾸다, 바꿉니다.
_ENDING = re.compile(
    normalize("NFD", "(?:으|스)?(?:[ᆫᆯᆷ]|ᆸ니.+|[고게지기며면는던도세시십려니거].*)|[아어여았었였].*")
)
_CONTRACTED = {"ᅯ": "ᅮ", "ᅪ": "ᅩ", "ᅧ": "ᅵ", "ᅢ": "ᅡ", "ᅥ": "ᅳ", "ᅫ": "ᅬ"}


class Korean(Morphology):
    rules_suffice = True
    compounds = True

    def nominals(self, word: str) -> Iterator[str]:
        for cut in range(1, len(word)):
            if _PARTICLES.fullmatch(word, cut) or (cut > 1 and _LIGHT_VERB.fullmatch(word, cut)):
                yield word[:cut]

    def infinitives(self, word: str) -> Iterator[str]:
        letters = normalize("NFD", word)
        for cut in range(2, len(letters) + 1):
            stem, ending = letters[:cut], letters[cut:]
            stems = [stem, stem + "ᆯ"] if _ENDING.fullmatch(ending) else []
            if stem[-1] in _CONTRACTED and re.fullmatch(
                normalize("NFD", "|ᆻ.+|[서야요도].*"), ending
            ):
                stems.append(stem[:-1] + _CONTRACTED[stem[-1]])
            # A label has the verb's noun in -기: 열기.
            yield from (normalize("NFC", each) + end for each in stems for end in "다기")

    def lemma(self, word: str) -> str:
        # Many nouns end in a syllable that could be a particle, but few in one of these.
        return re.sub("(?<=..)(?:[을를는]|에서?|으로|입니다|합니다|됩니다)$", "", word)

    def is_verb(self, word: str) -> bool | None:
        return word.endswith(("다", "기"))

    def variants(self, term: str) -> Iterator[str]:
        if " " in term:
            yield term.replace(" ", "")

    def parts(self, word: str, *, hyphenated: bool = False) -> Iterator[Part]:
        # Nouns of two syllables or more join freely, and one syllable is in many words by chance.
        size = len(word) if len(word) <= 24 else 0
        for start in range(size - 1):
            for end in range(start + 2, size + 1):
                part = self.fold(word[start:end])
                if end - start < size and not part.isascii():
                    yield Part(start, end, self.readings(part) if end == size else (part,))
