import pytest

from raytm.languages.agreement import PlacedTerm, french, german


def usage(marked, listed=None, **known):
    before, term, after = marked.split("|")
    return PlacedTerm(
        before + term + after, len(before), len(before + term), listed or term, **known
    )


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Le |état| est grand.", "L'état est grand."),
        ("Pendant le |cure|.", "Pendant la cure."),
        ("la fin du |épidémie|", "la fin de l'épidémie"),
        ("la fin de l'|foyer|", "la fin du foyer"),
        ("face à la |fléau|", "face au fléau"),
        ("L’eau de le |essai|", "L’eau de l’essai"),
        ("Ce nouvel |procédure|", "Cette nouvelle procédure"),
        ("un risque de |infection|", "un risque d'infection"),
        ("un risque d'|contage|", "un risque de contage"),
        ("Lisez le |notice|.", "Lisez la notice."),
        ("sa |équipe|", "son équipe"),
        ("l'|hernie|", "la hernie"),
        ("le |hôpital|", "l'hôpital"),
        ("Tous les premiers |inoculations|", "Toutes les premières inoculations"),
    ],
)
def test_french_determiners_and_adjectives_follow_the_noun(marked, expected):
    assert french.fit(usage(marked)).text == expected


@pytest.mark.parametrize(
    "marked",
    [
        "le |mode|",
        "la |mode|",
        "le |silence|",
        "une grande |douleur|",
        "Elle |cure|",
        "les |états|",
    ],
)
def test_french_that_is_right_or_in_doubt_is_left_alone(marked):
    assert french.fit(usage(marked)) is None


def test_the_termbases_gender_outranks_the_ending():
    fitted = french.fit(usage("le |manche| est sale", gender="feminine"))
    assert (fitted.text, fitted.settled) == ("la manche est sale", len("la manche"))


@pytest.mark.parametrize(
    ("marked", "joins", "expected"),
    [
        ("Eine Datei |Sperre| ist möglich.", (True, False), "Eine Dateisperre ist möglich."),
        ("die |Sicherung| Datei", (False, True), "die Sicherungsdatei"),
        ("im Commands |Listenfeld|", (True, False), "im Commands-Listenfeld"),
        ("die |Spritze|-Spritze", (False, True), "die Spritze"),
        ("Es ist ein |Zeichenfolge|.", (False, False), "Es ist eine Zeichenfolge."),
        ("Im |Sicherung| steht", (False, False), "In der Sicherung steht"),
    ],
)
def test_german_nouns_are_joined_and_feminine_ones_get_their_article(marked, joins, expected):
    assert german.fit(usage(marked, joins=joins)).text == expected


def test_a_german_apposition_is_no_compound():
    assert german.fit(usage("in der |Seitenleiste| Eigenschaften", joins=(True, True))) is None


def test_a_german_article_that_no_rule_can_mend_is_a_doubt():
    assert "does not fit" in german.fit(usage("Geben Sie die |Kennwort| ein.")).doubt
    assert german.fit(usage("die |Kennwort|", gender="neuter")).text == "das Kennwort"
    assert german.fit(usage("Schließen Sie die |Fenster|.")) is None


def test_a_german_noun_gets_its_genitive_ending():
    fitted = german.fit(PlacedTerm("während des Stadium hier", 12, 19, "Stadium"))
    assert fitted.text == "während des Stadiums hier"
