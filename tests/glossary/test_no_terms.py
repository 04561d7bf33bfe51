import polars as pl
import pytest

import raytm
from raytm import Glossary
from raytm.glossary.columns import ColumnMatcher
from raytm.glossary.usage import count_usage

TABLE = "en,fr,status\nview,affichage,\npoint of view,,not a term\n"
SOURCE = "From these points of view, the view is new."
REFERENCE = "Sous cet affichage ou un autre, cet affichage est nouveau."


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "view,affichage\npoint of view,,not-a-term\n",
        "view,affichage\npoint of view,,non-term\n",
        "en,fr\nview,affichage\npoint of view,,No term\n",
        "en,fr\nview,affichage\npoint of view,not a term\n",
        "en,fr,status\nview,affichage,\npoint of view,-,NOT_A_TERM\n",
        "en,fr,status,pos\nview,affichage,,\npoint of view,point de vue,not a term,noun\n",
        "en,fr\nview,affichage\n" + "view,affichage\n" * 150 + "point of view,,non-term\n",
    ],
)
def test_a_longer_phrase_shields_the_term_inside_it(glossary_of, text, caplog):
    loaded = glossary_of(text)
    for glossary in loaded, Glossary.from_json(loaded.to_json()), Glossary(loaded, "en", "fr"):
        matches = [(SOURCE[m.start : m.end], m.entry.is_no_term) for m in glossary.match(SOURCE)]
        assert matches == [("points of view", True), ("view", False)]
        assert len(glossary) == 1
    assert not caplog.text


def test_non_term_beside_a_target_still_forbids_it(glossary_of):
    [entry] = glossary_of("en,fr,status\nemail,courriel,\nemail,mél,NonTerm\n")
    assert (entry.targets, entry.forbidden) == (("courriel",), ("mél",))


def test_it_is_neither_checked_nor_scored_nor_counted(glossary_of):
    glossary, text = glossary_of(TABLE), "De ces points de vue, cet affichage est nouveau."
    [checked] = raytm.check([SOURCE], [text], "en", "fr", glossary)
    assert ([term.start for term in checked.terms], checked.flags) == ([31], [])
    assert raytm.score([SOURCE], [REFERENCE], [text], "en", "fr", glossary)["terms_total"] == 1
    [usage] = count_usage(glossary, [(SOURCE, text)])
    assert (usage.entry.source, usage.occurrences, usage.contradictions) == ("view", 1, 0)


def test_it_is_not_given_to_an_engine(glossary_of):
    translator = raytm.Translator({"copy": True, "from": "en", "to": "fr"}, glossary_of(TABLE))
    translation = translator.translate("That is my point of view.")
    assert (translation.text, translation.terms) == ("That is my point of view.", [])


def test_preparation_tags_neither_it_nor_the_term_inside_it(glossary_of):
    matcher = ColumnMatcher(glossary_of(TABLE).matcher)
    shielded = pl.Series(["My point of view."]), pl.Series(["Mon affichage."])
    assert matcher.ground(*shielded).is_empty()
    terms = matcher.ground(pl.Series([SOURCE]), pl.Series([REFERENCE]))
    assert terms.select("term", "start").rows() == [("view", 31)]
