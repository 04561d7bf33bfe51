"""The guarantee's last repair, on models with random weights and on the real t5-small."""

import sys

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from raytm import Glossary, Translator
from raytm.glossary.entries import Entry

TARGETS = ["la fièvre", "toux", "toux sèche", "l'hôpital", "COVID-19", "10⁶", "Ωμέγα", "(a)", "C++"]
WORDS = ["alpha", "bravo", "charlie", "delta", "echo", "golf"]


@pytest.fixture(scope="module")
def clueless(untrained):
    return Translator(untrained(), beam=2)


@pytest.fixture(autouse=True)
def no_constrained_search(monkeypatch):
    monkeypatch.setitem(sys.modules, "raytm.decoding.constrained", None)


@settings(max_examples=8, phases=[Phase.generate])
@given(st.dictionaries(st.sampled_from(WORDS), st.sampled_from(TARGETS), min_size=1), st.booleans())
def test_a_model_that_has_learnt_nothing_still_gets_every_term(clueless, terms, repeated):
    words = [*terms, *list(terms)[:repeated]]
    result = clueless.translate(f"see %s {' and '.join(words)} %d", glossary=terms)
    assert [term.status for term in result.terms] == ["forced"] * len(words), result.text
    assert result.text.index("%s") < result.text.index("%d")
    assert not [flag for flag in result.flags if flag.kind in ("term", "placeholder")]
    assert any(flag.is_fault for flag in result.flags), "its other words are still nonsense"


def test_a_forbidden_word_gives_way_and_the_words_before_it_stay(french):
    blacklist = Glossary([Entry("", (), ("médecin",))], "en", "fr")
    text = "Tomorrow morning, ask your doctor about the dose."
    before, _, after = french.translate(text).text.partition("votre médecin")
    result = french.translate(text, glossary=blacklist)
    assert (result.text.startswith(before), "médec" in result.text) == (True, False)
    assert "dos" in after and "dos" in result.text
    assert [flag.kind for flag in result.flags] == ["unlikely"]


def test_a_forbidden_word_does_not_come_back_in_other_subwords(french):
    blacklist = Glossary([Entry("", (), ("hôpital", "enfant"))], "en", "fr")
    result = french.translate("The hospital is closed and the child is sick.", glossary=blacklist)
    assert ("hôpital" in result.text, "enfant" in result.text) == (False, False)
    assert "fermé" in result.text and "malade" in result.text
