import pytest

from raytm.languages.language import Language
from raytm.languages.plurals import pluralise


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
        ("es", "examen", None),
        ("ru", "вакцина", None),
    ],
)
def test_a_plural_is_right_or_not_attempted(language, term, plural):
    assert pluralise(term, Language.of(language)) == plural
