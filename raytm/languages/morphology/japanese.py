"""Japanese verbs and adjectives. Each character is a token, so whole terms are inflected."""

import re
from collections.abc import Iterator, Sequence

from raytm.languages.morphology.base import Morphology
from raytm.languages.morphology.endings import pairs, swap_ending

# The ending that a dictionary has, and what may stand there before an auxiliary.
_STEMS = pairs("""
    する>し,され,させ,でき,せず う>い,わ,え,お,っ く>き,か,け,こ,い ぐ>ぎ,が,げ,ご,い す>し,さ,せ,そ
    つ>ち,た,て,と,っ ぬ>に,な,ね,ん ぶ>び,ば,べ,ぼ,ん む>み,ま,め,も,ん
    る>り,ら,れ,ろ,っ,ま,て,た,な,よう い>く,かっ,けれ
""")
_INFLECTS = re.compile(r".*[\u4e00-\u9fff\u30a0-\u30ff][\u3041-\u3096]*[うくぐすつぬぶむるい]")
_KATAKANA = re.compile(r".*[\u30a1-\u30fc]{3}")


class Japanese(Morphology):
    rules_suffice = True

    def is_verb(self, word: str) -> bool | None:
        return bool(_INFLECTS.fullmatch(word)) and not word.endswith("い")

    def variants(self, term: str) -> Iterator[str]:
        if _INFLECTS.fullmatch(term):
            yield from swap_ending(term, _STEMS, 1)
        if term.endswith("な") and len(term) > 2:
            yield term[:-1]
        # Style guides differ on a final long vowel: サーバー, サーバ.
        if term.endswith("ー") and _KATAKANA.fullmatch(term[:-1]):
            yield term[:-1]
        if "・" in term:
            yield term.replace("・", "")

    def term_forms(self, term: Sequence[str]) -> Iterator[list[str]]:
        return ([form] for form in self.variants(" ".join(term)))
