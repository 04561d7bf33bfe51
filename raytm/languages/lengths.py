"""What counts as a word where no spaces show it, so that a translation is about as long."""

from raytm.languages.language import Language

CHINESE_WORD = r"[\p{Latin}\d]+|\w{1,2}"
WORD_ESTIMATES = {
    # A word takes its ending or particle with it.
    "ja": r"(?:[\p{Latin}\d]+|[\p{Katakana}ー]{1,8}|\p{Han}{1,2})\p{Hiragana}?"
    r"|\p{Hiragana}{1,4}|\w{1,5}",
    **dict.fromkeys(["th", "lo", "km", "my", "bo"], r"[\p{Latin}\d]+|\w{1,5}"),
}


def word_estimates(*languages: Language) -> list[str]:
    """For the fingerprint of a stage that counts words. Most languages add nothing to it."""
    return [WORD_ESTIMATES[each.code] for each in languages if each.code in WORD_ESTIMATES]
