import pytest

from raytm.languages.language import Language
from raytm.languages.list_markers import skip_markers
from raytm.languages.sentences import find_sentences

MARKERS = [
    *["1. ", "12) ", "(1) ", "a) ", "(b) ", "b. ", "B. ", "2.3 ", "2.3.1. ", "A.1 ", "iv. "],
    *["(iv) ", "XII. ", "• ", "•", "- ", "– ", "* ", "[ ] ", "- [x] ", "[3] ", "1. a) ", "② "],
]


@pytest.mark.parametrize("marker", MARKERS)
def test_the_words_start_after_the_marker(marker):
    line = f"{marker}Install the software."
    assert skip_markers(line, 0, len(line), Language.of("en")) == len(marker)


@pytest.mark.parametrize(
    ("tag", "marked"),
    [
        *[("de", "|5. Mai ist frei."), ("de", "|2. Auflage"), ("de", "5. |Datei öffnen")],
        *[("de", "|z. B. hier"), ("de", "B. |Einleitung"), ("cs", "|5. května")],
        *[("en", "|5. May 2020"), ("en", "5. |May I help?"), ("en", "|2020. A bad year")],
        *[("en", "|1.5 mg daily"), ("en", "|2.5 GB free"), ("en", "|1.5 Million People")],
        *[("en", "|1.2.3 is the latest"), ("en", "2.3 |API"), ("en", "2.3 |A short history")],
        *[("en", "|A. Smith wrote it."), ("en", "|J. R. Baker"), ("en", "|E. coli grows.")],
        *[("en", "|c. 1900"), ("en", "|- 5 °C"), ("en", "|-5 is low"), ("en", "- |5 tablets")],
        *[("en", "|(2020) shows it"), ("en", "|I think so."), ("zh", "1、|安装软件")],
    ],
)
def test_text_that_only_looks_like_a_marker_is_none(tag, marked):
    line = marked.replace("|", "")
    assert skip_markers(line, 0, len(line), Language.of(tag)) == marked.index("|")


@pytest.mark.parametrize(
    "marked", ["Do this:\n|a) open it\n|b) close it", "a) Open it. |b) Close it.", "• One |• Two"]
)
def test_each_item_of_a_paragraph_is_a_sentence(marked):
    text = marked.replace("|", "")
    sentences = [text[start:end] for start, end in find_sentences(text, Language.of("en"))]
    assert sentences == [sentence.strip() for sentence in marked.split("|")]
