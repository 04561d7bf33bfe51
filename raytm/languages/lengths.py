"""How to measure a text in any script, so that its translation is about as long."""

import re

from raytm.languages.language import Language

CHINESE_WORD = r"[\p{Latin}\d]+|\w{1,2}"
WORD_ESTIMATES = {
    # A word takes its ending or particle with it.
    "ja": r"(?:[\p{Latin}\d]+|[\p{Katakana}ー]{1,8}|\p{Han}{1,2})\p{Hiragana}?"
    r"|\p{Hiragana}{1,4}|\w{1,5}",
    **dict.fromkeys(["th", "lo", "km", "my", "bo"], r"[\p{Latin}\d]+|\w{1,5}"),
}
WIDE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_USUAL_WIDTHS = {"ar": 0.8, "zh": 0.8, "cs": 0.9, "fi": 0.95, "tr": 0.95, "ru": 1.05, "eu": 1.05}
_USUAL_WIDTHS |= {"es": 1.1, "it": 1.1, "nl": 1.1, "ko": 1.1, "de": 1.15, "ja": 1.15, "fr": 1.15}


def width(text: str) -> float:
    """The length in letters of an alphabet, of which a Chinese character is worth three."""
    wide = 0 if text.isascii() else sum(map(len, WIDE.findall(text)))
    return len(" ".join(text.split()) if "  " in text else text.strip()) + 2 * wide


def usual_width(language: Language) -> float:
    """The `width` of a text for each letter of the same in English."""
    return _USUAL_WIDTHS.get(language.code, 1)


def word_estimates(*languages: Language) -> list[str]:
    """For the fingerprint of a stage that counts words. Most languages add nothing to it."""
    return [WORD_ESTIMATES[each.code] for each in languages if each.code in WORD_ESTIMATES]
