import pytest

from raytm.languages.conjugation import VerbSwap, conjugation_of
from raytm.languages.language import Language


def swapped(language, marked, infinitive, is_participle=False):
    before, old, after = marked.split("|")
    swap = VerbSwap(before + old + after, len(before), len(before + old), infinitive, is_participle)
    return [*conjugation_of(Language.of(language)).swap_verb(swap)]


@pytest.mark.parametrize(
    ("language", "marked", "infinitive", "expected"),
    [
        ("fr", "|Choisissez| un nom.", "définir", "Définissez un nom."),
        ("fr", "Il |utilise| le lien.", "appeler", "Il appelle le lien."),
        ("fr", "Nous |utilisons| le lien.", "partager", "Nous partageons le lien."),
        ("fr", "Ils |ferment| la porte.", "ouvrir", "Ils ouvrent la porte."),
        ("fr", "Il |donnera| la dose.", "prendre", "Il prendra la dose."),
        ("fr", "avant de |supprimer| le lien", "effacer", "avant d'effacer le lien"),
        ("fr", "N'|ouvrez| pas le lien.", "suivre", "Ne suivez pas le lien."),
        ("fr", "|Mettez à jour| la page.", "actualiser", "Actualisez la page."),
        ("fr", "Ne |changez| pas la page.", "mettre à jour", "Ne mettez pas à jour la page."),
        ("de", "|Setzen| Sie den Namen.", "festlegen", "Legen Sie den Namen fest."),
        ("de", "|Wählen| Sie A, B und C aus.", "ankreuzen", "Kreuzen Sie A, B und C an."),
        ("de", "|Wählen| Sie die Zeile aus.", "markieren", "Markieren Sie die Zeile."),
        ("de", "Er |stoppt| den Lauf.", "abbrechen", "Er bricht den Lauf ab."),
        ("de", "wenn er den Lauf |stoppt|.", "abbrechen", "wenn er den Lauf abbricht."),
        ("de", "um den Lauf zu |stoppen|.", "abbrechen", "um den Lauf abzubrechen."),
        ("de", "um sie |auszuwählen|.", "markieren", "um sie zu markieren."),
        ("de", "Er wird |definiert|.", "festlegen", "Er wird festgelegt."),
        ("de", "beim |Speichern| der Datei", "ablegen", "beim Ablegen der Datei"),
    ],
)
def test_a_verb_takes_the_form_of_the_one_that_it_replaces(language, marked, infinitive, expected):
    assert swapped(language, marked, infinitive) == [expected]


def test_a_participle_keeps_its_agreement():
    assert swapped("fr", "les lignes |choisies|", "inclure", True) == ["les lignes incluses"]
    assert swapped("de", "die |gewählten| Zeilen", "ausblenden", True) == [
        "die ausgeblendeten Zeilen"
    ]


def test_a_prefix_is_offered_at_each_end_that_its_clause_may_have():
    assert swapped("de", "|Setzen| Sie den Wert, der fehlt.", "festlegen") == [
        "Legen Sie den Wert fest, der fehlt.",
        "Legen Sie den Wert, der fehlt fest.",
    ]


@pytest.mark.parametrize(
    ("language", "marked", "infinitive"),
    [
        ("fr", "Il |tombe| demain.", "mourir"),
        ("fr", "Il se |produit| ici.", "survenir"),
        ("de", "Er |reist| morgen.", "fliegen"),
        ("de", "|Melden| Sie das.", "sich anmelden"),
    ],
)
def test_a_verb_that_the_rules_do_not_know_is_not_guessed(language, marked, infinitive):
    assert swapped(language, marked, infinitive) == []
