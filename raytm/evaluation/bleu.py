"""sacreBLEU's BLEU, with Moses as one more tokeniser."""

from collections.abc import Sequence
from typing import Self

from sacrebleu.metrics import BLEU

from raytm.languages import moses
from raytm.languages.language import Language


def default_tokenizer(language: Language) -> str:
    """Without spaces, 13a would take a whole clause for one word."""
    if language.code in ("zh", "yue"):
        return "zh"
    return "13a" if language.spaced else "char"


class Bleu:
    def __init__(self, tokenize: str, language: Language) -> None:
        self._tokenize, self._language = tokenize, language
        # `force` stops the warning about tokenised input, which WMT21's is by design.
        self.metric = BLEU(tokenize="none" if tokenize == "moses" else tokenize, force=True)

    @classmethod
    def of_signature(cls, signature: str, language: Language) -> Self:
        return cls(dict(part.split(":", 1) for part in signature.split("|"))["tok"], language)

    def prepare(self, lines: Sequence[str]) -> list[str]:
        """The lines as `metric` takes them."""
        if self._tokenize != "moses":
            return list(lines)
        return [moses.tokenize(line, self._language) for line in lines]

    def named(self, signature: str) -> str:
        return signature.replace("tok:none", f"tok:{self._tokenize}")

    def score(self, hypotheses: Sequence[str], references: Sequence[str]) -> tuple[float, str]:
        """The corpus's score, and its signature."""
        bleu = self.metric.corpus_score(self.prepare(hypotheses), [self.prepare(references)]).score
        # Rounding error puts a perfect score just above 100.
        return min(bleu, 100.0), self.named(str(self.metric.get_signature()))
