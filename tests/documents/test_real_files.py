import io
import re
import zipfile

import pytest
from lxml import etree

from raytm import Translator
from raytm.documents.document import Document
from raytm.documents.formats import is_document
from raytm.segments.selections import may_select

pytestmark = pytest.mark.slow


def files(shared_data, *folders):
    paths = (path for name in folders for path in (shared_data / "documents" / name).rglob("*.*"))
    found = sorted(filter(is_document, paths))
    assert found
    return found


@pytest.mark.parametrize(
    "folder", ["html", "md", "docx", "pptx", "xlsx", "json", "android", "srt", "vtt"]
)
def test_copy_gives_back_every_byte(shared_data, translated, folder):
    translator = Translator("copy", source="en", target="fr")
    for path in files(shared_data, folder):
        assert translated(path.name, path.read_bytes(), translator) == path.read_bytes(), path
        assert translated.segments and not translated.flags, path


@pytest.mark.parametrize(
    "folder", ["html", "md", "docx", "pptx", "xlsx", "json", "android", "srt", "vtt"]
)
def test_a_translated_file_has_the_same_words_when_it_is_read_again(
    shared_data, translated, folder
):
    def letters(texts):
        # An ICU plural gets the branches of its new language.
        return {"".join(filter(str.isalpha, t.upper())) for t in texts if not may_select(t)}

    for path in files(shared_data, folder):
        written = translated(path.name, path.read_bytes())
        before = letters(source for source, each in translated.segments if not each.flags)
        read = Document(path, ("en", "fr")).translation(path, written).found
        assert letters(each.neutral().shown for each in read) >= before, path


def test_an_office_file_keeps_its_parts_and_all_that_is_not_a_run(shared_data, translated):
    kept = [f"{{*}}{name}" for name in ("p", "si", "hyperlink", "fldChar", "del", "f", "br", "tab")]
    for path in files(shared_data, "docx", "pptx", "xlsx"):
        written = translated(path.name, path.read_bytes())
        with zipfile.ZipFile(path) as old, zipfile.ZipFile(io.BytesIO(written)) as new:
            assert old.namelist() == new.namelist()
            for name in (name for name in old.namelist() if old.read(name) != new.read(name)):
                trees = (etree.fromstring(each.read(name)) for each in (old, new))
                before, after = ([element.tag for element in tree.iter(kept)] for tree in trees)
                assert before == after, (path, name)


def test_xliff_is_as_valid_as_it_was(shared_data, translated):
    folder = shared_data / "documents" / "schemas"
    schemas = {
        "1.2": etree.XMLSchema(file=folder / "1.2" / "xliff-core-1.2-transitional.xsd"),
        "2.0": etree.XMLSchema(file=folder / "2.0" / "xliff_core_2.0.xsd"),
    }

    def errors(content):
        root = etree.fromstring(content)
        (schema := schemas[root.get("version")]).validate(root)
        return {error.message for error in schema.error_log}

    for path in files(shared_data, "xliff"):
        written = translated(path.name, path.read_bytes(), glossary={"the": "le"})
        assert translated.flags and errors(written) <= errors(path.read_bytes()), path


@pytest.mark.parametrize(
    "folder", ["html", "md", "docx", "pptx", "xlsx", "json", "android", "srt", "vtt"]
)
def test_a_document_goes_out_as_valid_xliff_and_comes_back_corrected(
    read_units, shared_data, translator_with, tmp_path, caplog, folder
):
    schemas = shared_data / "documents" / "schemas"
    schema = etree.XMLSchema(file=schemas / "1.2" / "xliff-core-1.2-strict.xsd")

    def read(path):
        return [unit.source.markup() for unit in read_units(path, ("en", "fr"))]

    for number, path in enumerate(files(shared_data, folder)):
        sent, direct, back = (
            tmp_path / f"{number}{name}" for name in (".xlf", f"a{path.suffix}", f"b{path.suffix}")
        )
        translator = translator_with(lambda text: re.sub(r"\bthe\b", "zzz", text))
        translator.translate_document(path, sent)
        schema.assertValid(tree := etree.parse(sent))
        sent.write_bytes(etree.tostring(tree).replace(b"zzz", b"qqq"))
        translator_with(str, memory=sent).translate_document(path, back)
        translator.translate_document(path, direct)
        assert read(back) == [line.replace("zzz", "qqq") for line in read(direct)], path
        assert "not used" not in caplog.text, path
