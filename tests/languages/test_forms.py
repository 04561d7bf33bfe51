import pytest

from raytm.languages.forms import pluralise
from raytm.languages.language import Language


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
    ],
)
def test_a_plural_is_right_or_not_attempted(language, term, plural):
    assert pluralise(term, Language.of(language)) == plural


@pytest.mark.parametrize("tag", ["fr", "es"])
def test_every_plural_that_is_written_is_read_back(tag):
    language, table = Language.of(tag), Language.of(tag).morphology.plurals
    words = [f"prot{ending}" for endings in table.regular.values() for ending in endings]
    words += [word for singulars in table.irregular.values() for word in singulars]
    for word in words:
        assert word in language.readings(pluralise(word, language))
