import pytest

from raytm.glossary.matching import find_forms
from raytm.languages.forms import forms_of, grammatical_number, is_verb_form, near_match, pluralise
from raytm.languages.language import Language
from raytm.languages.morphology import CLASSES


@pytest.mark.parametrize(
    ("language", "term", "plural"),
    [
        ("fr", "essai clinique", "essais cliniques"),
        ("fr", "hôpital local", "hôpitaux locaux"),
        ("fr", "lit d'hôpital", "lits d'hôpital"),
        ("fr", "Masque de protection", "Masques de protection"),
        ("fr", "masque N95", "masques N95"),
        ("fr", "cas confirmé", "cas confirmés"),
        ("fr", "maladie non transmissible", None),
        ("fr", "sous-type", None),
        ("fr", "ARN", None),
        ("es", "infección viral", "infecciones virales"),
        ("es", "prueba de detección", "pruebas de detección"),
        ("fr", "genou", "genoux"),
        ("fr", "trou", "trous"),
        ("fr", "Œil sec", "Yeux secs"),
        ("fr", "pneu bleu", "pneus bleus"),
        ("fr", "travail", "travaux"),
        ("fr", "détail", "détails"),
        ("fr", "festival local", "festivals locaux"),
        ("es", "examen", "exámenes"),
        ("es", "gas", "gases"),
        ("es", "virus", "virus"),
        ("es", "tribu", "tribus"),
        ("es", "régimen", None),
        ("ru", "вакцина", None),
        ("fr", "importer", None),
        ("fr", "fichier", "fichiers"),
        ("pt", "infecção viral", "infecções virais"),
        ("pt", "barra de ferramentas", "barras de ferramentas"),
        ("it", "riga vuota", "righe vuote"),
        ("it", "foglio di calcolo", "fogli di calcolo"),
        ("de", "Vertrag", "Verträge"),
        ("de", "Tabellenblatt", "Tabellenblätter"),
        ("de", "aktives Feld", "aktive Felder"),
        ("de", "Pivot-Tabelle", "Pivot-Tabellen"),
        ("de", "Fenster", "Fenster"),
        ("de", "Fuß", "Füße"),
        ("de", "Motor", "Motoren"),
        ("de", "Glorp", None),
        ("de", "importieren", None),
        ("nl", "kolom", "kolommen"),
        ("nl", "tabel", "tabellen"),
        ("nl", "venster", "vensters"),
        ("nl", "brief", "brieven"),
        ("nl", "pagina", "pagina's"),
        ("nl", "bestandsnaam", "bestandsnamen"),
        ("en", "table of contents", "tables of contents"),
        ("en", "dry cough", "dry coughs"),
    ],
)
def test_a_plural_is_right_or_not_attempted(language, term, plural):
    assert pluralise(term, Language.of(language)) == plural


@pytest.mark.parametrize("tag", ["fr", "es", "pt"])
def test_every_plural_that_is_written_is_read_back(tag):
    language, table = Language.of(tag), Language.of(tag).morphology.plurals
    words = [f"prot{ending}" for endings in table.regular.values() for ending in endings]
    words += [word for singulars in table.irregular.values() for word in singulars]
    for word in words:
        assert word in language.readings(pluralise(word, language))


@pytest.mark.parametrize(
    ("tag", "term", "forms"),
    [
        ("de", "Vertrag", ["Verträge", "Verträgen", "Vertrags"]),
        ("de", "bedingte Formatierung", ["bedingten Formatierung", "bedingte Formatierungen"]),
        ("de", "einfügen", ["eingefügt", "einzufügen"]),
        ("fr", "essai clinique", ["essais cliniques"]),
        ("fr", "importer", ["importe", "importez", "importé"]),
        ("es", "importar", ["importa", "importado"]),
        ("ru", "вакцина", ["вакцины", "вакцину"]),
        ("pl", "szczepionka", ["szczepionkę"]),
    ],
)
def test_the_likely_forms_follow_the_term_and_all_count_as_it(tag, term, forms):
    language = Language.of(tag)
    found = forms_of(term, language)
    assert found[0] == term
    assert set(forms) <= set(found)
    assert all(find_forms([term], form, language) for form in found)


@pytest.mark.parametrize(
    ("tag", "written", "term", "number"),
    [
        ("en", "Files", "file", "plural"),
        ("en", "file", "file", "singular"),
        ("en", "follow-up", "follow up", "singular"),
        ("en", "importing", "import", None),
        ("en", "data", "data", None),
        ("fr", "masques de protection", "masque de protection", "plural"),
        ("fr", "fichier", "fichiers", "singular"),
        ("fr", "cas", "cas", None),
        ("fr", "importer", "importer", None),
        ("de", "Verträgen", "Vertrag", "plural"),
        ("de", "Geräts", "Gerät", "singular"),
        ("de", "bedingten Formatierung", "bedingte Formatierung", "singular"),
        ("de", "Patienten", "Patient", None),
        ("de", "Fenster", "Fenster", None),
        ("ru", "файлов", "файл", "plural"),
        ("ru", "маски", "маска", None),
    ],
)
def test_a_number_is_told_only_where_the_form_shows_it(tag, written, term, number):
    assert grammatical_number(written, term, Language.of(tag)) == number


def test_an_english_verb_form_is_told_from_a_plural():
    forms = ["importing", "imported", "imports", "import"]
    verbal = [is_verb_form(form, "import", Language.of("en")) for form in forms]
    assert verbal == [True, True, False, False]


def test_a_near_match_is_the_term_with_other_endings():
    romanian = Language.of("ro")
    assert not romanian.has_morphology
    assert near_match("seringă sterilă", "Păstrați seringile sterile aici", romanian) == (9, 26)
    assert near_match("seringă", "Păstrați acele aici", romanian) is None
    assert near_match("", "text", romanian) is None


ODD_TERMS = [
    *("", " ", "-", "a", "e", "en", "es", "A-", "-A", "de", "der Tag", "Tag der", "e Tag", "l'"),
    *("C++", "3D", "ß", "ǅ", "I", "\u00ad", "\u064e", "ـ", "다", "る", "se ", "a-b c-d", "en" * 99),
]


@pytest.mark.parametrize("tag", [*CLASSES, "sw", "zu"])
def test_an_odd_term_gets_an_answer_in_every_language(tag):
    language = Language.of(tag)
    for term in ODD_TERMS:
        assert forms_of(term, language)[0] == term
        assert pluralise(term, language) != ""
        assert grammatical_number(term, term, language) != "plural"
        assert bool(language.lemma(term)) == bool(term)
        assert bool(find_forms([term], f"{term} 1 aus.", language)) == bool(term.strip())
