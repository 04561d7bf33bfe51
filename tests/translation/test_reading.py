"""What a model is given to read, and what comes back: with the real T5, and a spy."""

from functools import cache

import pytest

import raytm
from raytm import Translator
from raytm.core.errors import InputError
from raytm.engines.engine import Abilities, Candidate, Engine
from raytm.engines.spec import EngineSpec
from raytm.translation.memory import Memory


@pytest.fixture(scope="module")
def t5():
    @cache
    def into(target):
        try:
            return Translator("hf:google-t5/t5-small", source="en", target=target)
        except InputError:
            pytest.skip("T5 cannot be downloaded")

    return into


class Bracketer(Engine):
    """Shows what it was given, by writing it in brackets."""

    abilities = Abilities(translating=False)

    def translate(self, segments, strategy):
        return [[Candidate(f"«{segment.text}»")] for segment in segments]


class BracketerSpec(EngineSpec):
    def engines(self):
        return {"copy": Bracketer}


def bracketer(glossary=None, **options):
    return Translator(BracketerSpec(copy=True), glossary, source="en", target="fr", **options)


@pytest.mark.parametrize(
    "marked",
    [
        "1. «Install it.» 2. «Close it.»",
        "  (1)\t«Install it.»",
        "a)\t«Install it.»",
        "iv. «Install it.»",
        "- [ ] «Install it.»",
        "<b>2.3</b> «Install it.»",
        "<li>a) «Install it.»</li><li>b) «Close it.»</li>",
        "«A. Smith came.»",
        "«1.5 mg is enough.»",
    ],
)
def test_a_list_marker_never_reaches_a_model(marked):
    result = bracketer().translate(marked.replace("«", "").replace("»", ""))
    assert (result.text, result.flags) == (marked, [])


def test_a_marker_is_no_term_but_a_term_may_start_like_one():
    glossary = {"IV": "intraveineux", "A. Open Day": "A. Open Day"}
    numbered, named = bracketer(glossary).translate(["IV. Results", "A. Open Day is near."])
    assert (numbered.text, numbered.terms) == ("IV. «Results»", [])
    assert (named.text, len(named.terms)) == ("«A. Open Day is near.»", 1)
    [checked] = raytm.check(["IV. Results"], ["IV. Résultats"], "en", "fr", glossary)
    assert checked.flags == []


def test_a_memory_may_have_an_item_with_its_marker_or_without():
    memory = Memory([("1. Open it.", "1° Ouvrez-le."), ("Close it.", "Fermez-le.")])
    result = bracketer(memory=memory).translate("1. Open it. 2. Close it. 3. Go.")
    assert result.text == "1° Ouvrez-le. 2. Fermez-le. 3. «Go.»"


def test_a_marker_that_was_typed_into_a_page_stays(tmp_path):
    (page := tmp_path / "a.html").write_text("<p>(1) Open <b>it</b><br>b)&nbsp;Close it</p>")
    bracketer().translate_document(page, output := tmp_path / "b.html")
    assert output.read_text("utf-8") == "<p>(1) «Open <b>it</b>»<br>b)\xa0«Close it»</p>"


@pytest.mark.parametrize("target", ["fr", "de"])
def test_identifiers_are_kept(t5, target):
    lines = {
        "Order the red chair AB-12-RED today.": "AB-12-RED",
        "Check the value of __name__ first.": "__name__",
        "openFile() returns a number.": "openFile()",
        "Set user_name in the file.": "user_name",
        "Open summer-report.pdf and read it.": "summer-report.pdf",
    }
    for identifier, result in zip(lines.values(), t5(target).translate([*lines]), strict=True):
        assert (result.text.count(identifier), result.flags) == (1, []), result.text


def test_an_entry_for_an_identifier_applies(t5):
    glossary = {"user_name": "nom_usager", "file": "dossier"}
    result = t5("fr").translate("Set user_name and file_size here.", glossary=glossary)
    assert [term.translation for term in result.terms] == ["nom_usager"]
    assert ("file_size" in result.text, result.flags) == (True, [])
