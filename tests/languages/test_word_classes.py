import pytest

from raytm.languages.language import Language
from raytm.languages.word_classes import word_class


@pytest.mark.parametrize(
    ("language", "marked", "expected"),
    [
        ("en", "We |screen| all patients.", "verb"),
        ("en", "|Screen| the donors.", "verb"),
        ("en", "You must not |book| rooms.", "verb"),
        ("en", "The door is easy to |use|.", "verb"),
        ("en", "User A |opens| a document.", "verb"),
        ("en", "It ends here. Patients |cough| at night.", "verb"),
        ("en", "Clean the |screen|.", "noun"),
        ("en", "It gives full |access|.", "noun"),
        ("en", "The user |logs| the call.", None),
        ("en", "fever and |cough| <b>", None),
        ("en", "a review of exposure to |risk| factors", None),
        ("en", "Can |patients| drive?", "noun"),
        ("en", "in an ambulatory |setting|", "noun"),
        ("en", "|List| of documents", "noun"),
        ("en", "She has |fever|.", "noun"),
        ("en", "Open the |selected| file.", "adjective"),
        ("en", "Click |Insert| to add a row.", "label"),
        ("en", "Choose Tools - |Customize| - Events.", "label"),
        ("en", "|Import|", "label"),
        ("en", "|Filter| rows by date.", None),
        ("en", "|File| name", None),
        ("en", "|Smoking| can kill.", None),
        ("de", "Wir |essen| heute nicht.", "verb"),
        ("de", "Das |Essen| ist kalt.", "noun"),
        ("nl", "Wij |werken| hier.", "verb"),
        ("fr", "Ouvrez la |porte|.", "noun"),
        ("fr", "Il |porte| un masque.", "verb"),
        ("fr", "Sans |fièvre|.", "noun"),
        ("fr", "|Filtrez| les lignes.", "verb"),
        ("zh", "请|打开|文件", None),
    ],
)
def test_a_word_has_the_class_that_its_sentence_shows(language, marked, expected):
    before, term, after = marked.split("|")
    span = len(before), len(before + term)
    assert word_class(before + term + after, *span, Language.of(language)) == expected
