import pytest

from raytm import Glossary
from raytm.core.errors import InputError
from raytm.release.gate import check_glossary, judge
from raytm.release.settings import ReleaseSettings


@pytest.mark.parametrize(
    ("kept", "last", "message"),
    [
        (10, None, "lacks 10 of the live model's 20"),
        (0, None, "lacks 20"),
        (18, "mo", "middle of the entry word18"),
    ],
)
def test_a_glossary_that_was_saved_half_way_is_refused(kept, last, message):
    entries = [(f"word{i}", f"mot{i}") for i in range(20)]
    old = Glossary(dict(entries), "en", "fr")
    new = Glossary(dict(entries[:kept] + [(f"word{kept}", last)] * bool(last)), "en", "fr")
    with pytest.raises(InputError, match=message):
        check_glossary(old, new, "terms.csv", 0.3)
    check_glossary(old, new, "terms.csv", 1)
    check_glossary(old, Glossary(dict(entries[:17]), "en", "fr"), "terms.csv", 0.3)


@pytest.mark.parametrize(
    ("bleus", "found", "passed", "reason"),
    [
        ((29.6, 45), 96, True, "30.0 → 29.6"),
        ((29.4, 99), 96, False, "BLEU on news: 30.0 → 29.4, past max_bleu_drop 0.5"),
        ((31, 41), 94, False, "90.0% → 94.0%, below min_exact_match 0.95"),
    ],
)
def test_the_gate_judges_each_set_and_says_why(bleus, found, passed, reason):
    def rows(bleus, found):
        terms = {"terms_total": 100, "terms_found": found}
        return [
            {"test": n, "bleu": b, **terms} for n, b in zip(("news", "medical"), bleus, strict=True)
        ]

    verdict = judge(
        rows((30, 40), 90), rows(bleus, found), 1, ReleaseSettings(min_exact_match=0.95)
    )
    assert verdict.passed == passed
    assert reason in "\n".join(verdict.reasons)
