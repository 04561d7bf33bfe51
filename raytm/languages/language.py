"""What differs from one language to the next."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator

from raytm.core.errors import InputError
from raytm.languages.morphology import CLASSES, morphology_of
from raytm.languages.morphology.base import Morphology
from raytm.languages.tags import subtags_of
from raytm.languages.words import TOKEN, WORD, unspaced_token

if TYPE_CHECKING:
    import opencc

_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8})*")
_UNSPACED = {"zh", "yue", "ja", "th", "lo", "km", "my", "bo"}
_DECLINING = {"cs", "eu", "fi", "hu", "ko", "pl", "ru", "tr", "uk"}
_CONVERSIONS = {"hans": "t2s", "cn": "t2s", "sg": "t2s", "hant": "s2t", "tw": "s2tw", "hk": "s2hk"}


@cache
def _converter(name: str) -> "opencc.OpenCC":
    import opencc

    return opencc.OpenCC(name)


@cache
def _conversion(tag: str) -> str | None:
    return next(filter(None, (_CONVERSIONS.get(part.lower()) for part in subtags_of(tag))), None)


@dataclass(frozen=True)
class Language:
    """A language, named by its BCP 47 tag. Get one from `Language.of`."""

    tag: str
    code: str
    """The primary subtag: `pt` for `pt-BR`."""

    @staticmethod
    @cache
    def of(tag: str) -> "Language":
        # A tag is part of a stage's fingerprint, so an alias such as iw stays as it was given.
        lowered = ("-".join(subtags_of(tag)) if "@" in tag else tag.replace("_", "-")).lower()
        if not _TAG.fullmatch(lowered):
            raise InputError(
                f"{tag!r} is not a language tag.\nUse a BCP 47 tag, such as fr, pt-BR or zh-Hans."
            )
        code, *subtags = lowered.split("-")
        cased = [{2: part.upper(), 4: part.title()}.get(len(part), part) for part in subtags]
        return Language("-".join([code, *cased]), code)

    def __str__(self) -> str:
        return self.tag

    @property
    def spaced(self) -> bool:
        """Whether spaces separate words."""
        return self.code not in _UNSPACED

    @property
    def declines(self) -> bool:
        """Whether nouns have so many cases that a term rarely stands in its dictionary form."""
        return self.code in _DECLINING

    @property
    def morphology(self) -> Morphology:
        return morphology_of(self.code)

    @property
    def has_morphology(self) -> bool:
        """Whether rules know its words' forms, so that a term that is not found is not there."""
        return self.code in CLASSES

    def words(self, text: str) -> list[tuple[int, int]]:
        """The spans of words. In a script without spaces, each character is one."""
        return [word.span() for word in WORD.finditer(text)]

    def tokens(self, text: str) -> list[str]:
        """Words and punctuation, each with the space before it if that space tells terms apart."""
        # The search would start again at each trailing space, in quadratic time.
        return (TOKEN if self.spaced else unspaced_token()).findall(text.rstrip())

    def convert(self, text: str) -> str:
        """The text with composed accents, and Chinese in the script that the tag names."""
        text = unicodedata.normalize("NFC", text)
        if self.code == "zh" and (conversion := _conversion(self.tag)):
            return _converter(conversion).convert(text)
        return text

    def fold(self, word: str) -> str:
        """One spelling for all that differ only in case, typography or Chinese script."""
        word = self.morphology.fold(word)
        if self.code == "zh" and word.isalpha():
            # Both regions' variants. That also settles 麼 and 么, of which 么 is traditional too.
            return _converter("tw2s").convert(_converter("hk2s").convert(word))
        return word

    def readings(self, word: str) -> tuple[str, ...]:
        """The folded word, and then every dictionary form that it could be an inflection of."""
        return self.morphology.readings(self.fold(word))

    def lemma(self, term: str) -> str:
        """A word or a phrase in its dictionary form, with its capitals. Unknown words stay."""
        if not self.has_morphology or not (words := WORD.findall(term)):
            return term
        lemmas = zip(words, self.morphology.term_lemma(words), strict=True)
        written = (
            lemma if word.isalpha() and not word.isupper() else word for word, lemma in lemmas
        )
        return WORD.sub(lambda _: next(written), term)


def _canonical(tag: str) -> str:
    try:
        return Language.of(tag).tag
    except InputError as error:
        raise ValueError(str(error)) from None


LanguageTag = Annotated[str, AfterValidator(_canonical)]
