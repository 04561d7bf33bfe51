import pytest

from raytm import Glossary
from raytm.checking.check import check
from raytm.checking.constraints import find_constraints
from raytm.checking.segments import cut_line, find_sentences, join_line
from raytm.checking.typesetting import set_capitals, set_spaces
from raytm.glossary.entries import Entry
from raytm.languages.language import Language

EN, FR, ZH = map(Language.of, ("en", "fr", "zh"))
GLOSSARY = Glossary(
    [
        Entry("fever", ("fièvre",), ("température",)),
        Entry("yellow fever", ("fièvre jaune",)),
        Entry("dry cough", ("toux sèche",), ("toux",)),
        Entry("mask", ("masque",), ("masque facial",)),
        Entry("drug", ("médicament", "remède")),
        Entry("medicine", ("médicament",)),
        Entry("raytm", ("raytm",)),
        Entry("Dr. No. Two", ("Deux",)),
    ],
    "en",
    "fr",
)


def constraints_of(source):
    return find_constraints(
        source, GLOSSARY.match(source), find_sentences(source, EN), (EN, FR), "first"
    )


def test_the_model_is_asked_for_a_plural_where_the_source_has_one():
    constraints = constraints_of("a mask, two masks, DRY COUGHS")
    assert [each.spellings[0] for each in constraints] == ["masque", "masques", "TOUX SÈCHES"]


@pytest.mark.parametrize(
    ("source", "text", "met", "unwanted"),
    [
        ("a fever", "des fièvres", [True], []),
        ("a fever", "antifièvre", [False], []),
        ("fever and fever", "la fièvre", [True, False], []),
        ("fever and yellow fever", "la fièvre jaune", [False, True], []),
        ("fever and yellow fever", "fièvre jaune et fièvre", [True, True], []),
        ("a drug, a medicine", "un médicament, un remède", [True, True], []),
        ("a fever", "fièvre et Températures", [True], ["Températures"]),
        ("a dry cough", "une toux sèche", [True], []),
        ("a mask", "un masque facial", [True], ["masque facial"]),
        ("a chill", "la température", [], []),
        ("%s of %d", "%d de %s", [True, False], ["%d"]),
        ("{a} of {b}", "{b} de {a}", [True, True], []),
        ("<b>x</b>", "</b>x<b>", [True, False], ["</b>"]),
        ("open %s", "ouvrir %s %s", [True], ["%s"]),
        ("see https://x.org/fever", "voir https://x.org/fever", [True], []),
    ],
)
def test_each_constraint_needs_a_place_of_its_own(source, text, met, unwanted):
    verdict = check(text, constraints_of(source), FR)
    assert [bool(place) for place in verdict.places] == met
    assert verdict.unwanted == unwanted
    assert verdict.faults == met.count(False) + len(unwanted)


@pytest.mark.parametrize(
    ("source", "decoded", "expected"),
    [
        (
            "Click <b>Save</b> now.",
            "Cliquez <b> Enregistrer </b> vite.",
            "Cliquez <b>Enregistrer</b> vite.",
        ),
        (
            "Click <b>Save</b> now.",
            "Cliquez<b> Enregistrer </b>vite.",
            "Cliquez <b>Enregistrer</b> vite.",
        ),
        ("<i><b>Go</b></i>", "<i> <b> allez </b> </i>", "<i><b>Allez</b></i>"),
        ("One<br/>two", "Un <br/> deux", "Un<br/>deux"),
        ("Used %d%% of it", "utilisé %d %% du tout", "Utilisé %d%% du tout"),
        ("See https://x.org/ now", "Voir https://x.org/vite", "Voir https://x.org/ vite"),
        ('<a  id="b">Go</a>', '<a id="b"> allez </a>', '<a  id="b">Allez</a>'),
        ("www.a.org/bc, www.a.org/b", "www.a.org/bc, www.a.org/b", "www.a.org/bc, www.a.org/b"),
        ("Found %s files", "%s fichiers", "%s fichiers"),
        ("DRY COUGH NOW", "toux sèche MAINTENANT", "TOUX SÈCHE MAINTENANT"),
        ("Dry cough is common.", "toux sèche fréquente.", "Toux sèche fréquente."),
        ("Dry cough is common.", "La Toux sèche est là.", "La toux sèche est là."),
        ("Then use raytm.", "raytm sert ensuite.", "raytm sert ensuite."),
        ("fever here", "fièvre ici", "fièvre ici"),
    ],
)
def test_spaces_and_capitals_follow_the_source(source, decoded, expected):
    constraints = constraints_of(source)
    text = set_spaces(decoded, source, constraints, FR)
    assert (
        set_capitals(text, source, constraints, check(text, constraints, FR).places)[0] == expected
    )


def cut(text, most=1000):
    sentences = find_sentences(text, EN)
    return cut_line(text, sentences, constraints_of(text), lambda each: len(each.text) <= most)


def test_a_paragraph_is_cut_into_sentences_and_joined_with_its_own_spaces():
    text = "  One here.  Two there.\tThree\nFour "
    segments = cut(text)
    assert [each.text for each in segments] == ["One here.", "Two there.", "Three", "Four"]
    assert join_line(text, segments, list("abcd"), EN, FR) == "  a  b\tc\nd "
    assert join_line(text, segments, list("一二三四"), EN, ZH) == "  一二\t三\n四 "


def test_a_term_that_spans_a_full_stop_stays_whole():
    (segment,) = cut("Ask Dr. No. Two today.")
    assert [each.targets for each in segment.constraints] == [("Deux",)]


@pytest.mark.parametrize("text", ["a dry cough and " * 50, "x" * 500, "a, b; dry cough" * 40])
def test_a_long_sentence_is_halved_and_loses_nothing(text):
    segments = cut(text, most=30)
    assert max(len(each.text) for each in segments) <= 30
    assert "".join(each.text for each in segments).replace(" ", "") == text.replace(" ", "")
    terms = [each.text[c.start : c.end] for each in segments for c in each.constraints]
    assert terms == ["dry cough"] * len(GLOSSARY.match(text))
