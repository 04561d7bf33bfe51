"""WMT20's metrics of term translation, where each line is a bare term."""

from collections.abc import Sequence
from statistics import fmean

from sacrebleu.metrics import BLEU

from raytm.languages.language import Language
from raytm.languages.words import caseless


def score_terms(
    references: Sequence[str], hypotheses: Sequence[str], language: Language
) -> dict[str, float]:
    pairs = list(zip(hypotheses, references, strict=True))
    # NLTK's defaults: four orders and no smoothing, so a term of three words scores 0.
    bleu = BLEU(tokenize="none" if language.spaced else "char", smooth_method="none", force=True)
    return {
        "strict_match": fmean(caseless(a).split() == caseless(b).split() for a, b in pairs),
        "sentence_bleu": fmean(min(bleu.corpus_score([a], [[b]]).score / 100, 1) for a, b in pairs),
    }
