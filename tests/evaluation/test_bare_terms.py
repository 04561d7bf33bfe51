import warnings
from statistics import fmean

import pytest
from nltk.translate.bleu_score import sentence_bleu

from raytm.evaluation.bare_terms import score_terms
from raytm.languages.language import Language


def test_sentence_bleu_is_nltks():
    references = ["a b c d e f", "a b c", "a b c d e", "x y z w, v", "a a a a b"]
    hypotheses = ["a b c d f", "a b c", "a b c d e e e", "", "a a a a a a"]
    with warnings.catch_warnings(action="ignore"):
        theirs = fmean(
            sentence_bleu([a.split()], b.split())
            for a, b in zip(references, hypotheses, strict=True)
        )
    ours = score_terms(references, hypotheses, Language.of("fr"))["sentence_bleu"]
    assert 0.2 < ours == pytest.approx(theirs)
