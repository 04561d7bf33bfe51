import pytest

from raytm import Glossary
from raytm.checks.assess import assess
from raytm.checks.checker import Checker
from raytm.checks.codes import compare_codes
from raytm.checks.constraints import constrain
from raytm.checks.places import find_places
from raytm.glossary.entries import Entry
from raytm.languages.language import Language
from raytm.languages.sentences import find_sentences
from raytm.segments.markup import read_markup
from raytm.segments.segment import Segment
from raytm.translation.cutting import cut_paragraph, cut_sentence
from raytm.translation.typesetting import set_capitals, set_spaces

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


def read(line):
    source = read_markup(line)
    return constrain(source, GLOSSARY.match(source.text), find_sentences(source.text, EN), (EN, FR))


def test_the_model_is_asked_for_a_plural_where_the_source_has_one():
    constraints = read("a mask, two masks, DRY COUGHS").constraints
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
        ("$name", "$names", [False], ["$names"]),
        ("%dpx wide", "%dpx de large", [True], []),
        ("see /etc/app.d", "voir /etc/app.d/x", [False], ["/etc/app.d/x"]),
        ("a chill", "un <b>frisson", [], ["<b>"]),
        ("open %s", "ouvrir %s %s", [True], ["%s"]),
        ("see https://x.org/fever", "voir https://x.org/fever", [True], []),
    ],
)
def test_each_constraint_needs_a_place_of_its_own(source, text, met, unwanted):
    result = find_places(text, read(source), FR)
    assert [bool(place) for place in result.places] == met
    assert result.unwanted == unwanted
    assert result.violations == met.count(False) + len(unwanted)


@pytest.mark.parametrize(
    ("source", "decoded", "expected"),
    [
        ("Used %d%s of it", "utilisé %d %s du tout", "Utilisé %d%s du tout"),
        ("See https://x.org/ now", "Voir https://x.org/vite", "Voir https://x.org/ vite"),
        ("Run `a  b` now", "lancez `a b`vite", "Lancez `a  b` vite"),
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
    source = read(source)
    text = set_spaces(decoded, source, FR)
    text, places = set_capitals(text, source, find_places(text, source, FR).places, FR)
    assert text == expected
    assert all(text[at.start : at.end].lower() == at.form.lower() for at in places)


@pytest.mark.parametrize(
    ("source", "translation", "messages"),
    [
        ("<b>red</b> <i>car</i>", "<i>voiture</i> <b>rouge</b>", []),
        ("<b>x</b>", "</b>x<b>", ["lost or misplaced <b>", "lost or misplaced </b>"]),
        (
            "<b>a <i>b</i></b>",
            "<b>a <i>b</b></i>",
            ["lost or misplaced <i>", "lost or misplaced </i>"],
        ),
        ("a", "<b>a</b>", ["has a stray <b>", "has a stray </b>"]),
        ("Save &as", "Enregistrer sous", ["lost or misplaced &"]),
        ("Crohn&#39;s disease", "maladie de Crohn", []),
        ("<x/> left.", "Il est parti, <x/>.", []),
    ],
)
def test_an_engines_own_tags_may_change_order_but_must_nest(source, translation, messages):
    source = read_markup(source)
    flags = compare_codes(source, read_markup(translation, like=source))
    assert [flag.message for flag in flags] == messages


def cut(line):
    source = read(line)
    return cut_paragraph(source, find_sentences(source.text, EN))


def test_a_paragraph_is_cut_into_sentences_and_joined_with_its_own_spaces():
    paragraph = cut("  One here.  Two there.\tThree\nFour ")
    sentences = [each.text for each in paragraph.sentences]
    assert sentences == ["One here.", "Two there.", "Three", "Four"]
    assert paragraph.join([*map(Segment, "abcd")], EN, FR)[0].markup() == "  a  b\tc\nd "
    assert paragraph.join([*map(Segment, "一二三四")], EN, ZH)[0].markup() == "  一二\t三\n四 "


@pytest.mark.parametrize(
    ("line", "sentences"),
    [
        (r"Connection lost.\nCheck the device.", ["Connection lost.", "Check the device."]),
        (r"It was\nlost.", [r"It was\nlost."]),
        ("<b>Stop.</b> Go <i>on. Wait</i>.", ["<b>Stop.</b>", "Go <i>on.", "Wait</i>."]),
        ('See <a title="One. Two">www.who.int</a>.', ['See <a title="One. Two">www.who.int</a>.']),
        ("<li>one</li><li>two</li>", ["one", "two"]),
        ("{% if x %}yes{% else %}no{% endif %}", ["yes", "no"]),
        ("Ask Dr. No. Two today.", ["Ask Dr. No. Two today."]),
        ("Run `a. B` today.", ["Run `a. B` today."]),
    ],
)
def test_sentences_are_found_in_the_plain_text_and_keep_their_codes(line, sentences):
    paragraph = cut(line)
    assert [each.markup() for each in paragraph.sentences] == sentences
    assert paragraph.join(paragraph.sentences, EN, FR)[0].markup() == line


@pytest.mark.parametrize("text", ["a dry cough and " * 50, "x" * 500, "a, b; dry cough" * 40])
def test_a_long_sentence_is_halved_and_loses_nothing(text):
    segments = cut_sentence(read(text), lambda part: len(part.text) <= 30, EN).sentences
    assert max(len(each.text) for each in segments) <= 30
    assert "".join(each.text for each in segments).replace(" ", "") == text.replace(" ", "")
    terms = [each.text[c.start : c.end] for each in segments for c in each.constraints]
    assert terms == ["dry cough"] * len(GLOSSARY.match(text))


def flags_for(line, text, terms, language):
    languages, source = (EN, Language.of(language)), read_markup(line)
    matches = Glossary(terms, "en", language).match(source.text)
    source = constrain(source, matches, find_sentences(source.text, EN), languages)
    verdict = assess(source, text, languages)
    return [flag.kind for flag in verdict.flags], verdict.placing.violations


@pytest.mark.parametrize(
    ("line", "text", "kinds"),
    [
        ("You have two contracts.", "Sie haben zwei Vertrag.", ["grammar"]),
        ("You have two contracts.", "Sie haben zwei Verträge.", []),
        ("You have a contract.", "Sie haben Verträge.", ["grammar"]),
        ("the number of contracts", "die Vertragszahl", []),
        ("a contract and contracts", "Verträge und ein Vertrag", []),
    ],
)
def test_a_term_in_another_number_than_the_sources_is_flagged(line, text, kinds):
    assert flags_for(line, text, {"contract": "Vertrag"}, "de") == (kinds, 0)


def test_without_morphology_a_near_match_is_flagged_and_is_nothing_to_repair():
    terms = {"vaccine": "вакцина"}
    assert flags_for("a dose of vaccine", "вакцинаның дозасы", terms, "kk") == (["term"], 0)
    assert flags_for("a dose of vaccine", "екпенің дозасы", terms, "kk") == (["term"], 1)


def test_an_untranslated_branch_is_not_said_to_have_lost_its_count():
    source = "{n, plural, =0{No missing images found} other{Downloaded {n} missing images}}"
    flags = Checker(GLOSSARY).check(source, f"Bon {source}").flags
    assert "untranslated" in {flag.kind for flag in flags}
    assert "placeholder" not in {flag.kind for flag in flags}
