"""A file is decoded alike as a memory and as a document."""

import pytest

from raytm import Translator
from raytm.core.errors import InputError
from raytm.formats.bilingual import read_rows
from raytm.formats.rows import BilingualFile

XLIFF = """<?xml version="1.0" encoding="{}"?>
<xliff version="1.2"><file source-language="en" target-language="fr"><body>
<trans-unit id="1"><source>A café</source></trans-unit></body></file></xliff>"""


def as_rows(path):
    return [row.source for row in read_rows(BilingualFile(path, "en", "fr"))]


def as_document(path):
    translator = Translator("copy", source="en", target="fr")
    return [source for source, _ in translator.translate_document(path, path.with_stem("new"))]


@pytest.mark.parametrize("read", [as_rows, as_document])
@pytest.mark.parametrize(
    ("declared", "saved_as"),
    [
        ("ISO-8859-15", "iso-8859-15"),
        ("UTF-16", "utf-16"),
        ("UTF-16", "utf-16-be"),
        ("UTF-16", "utf-8"),
        ("UTF-8", "utf-16"),
        ("windows-1252", "utf-8-sig"),
    ],
)
def test_the_first_bytes_outweigh_the_declaration(tmp_path, read, declared, saved_as):
    (tmp_path / "a.xlf").write_bytes(XLIFF.format(declared).encode(saved_as))
    assert read(tmp_path / "a.xlf") == ["A café"]


@pytest.mark.parametrize("read", [as_rows, as_document])
def test_a_wrong_declaration_is_named_as_the_cause(tmp_path, read):
    (tmp_path / "a.xlf").write_bytes(XLIFF.format("UTF-8").encode("cp1252"))
    with pytest.raises(InputError, match=r"(?s)line 3: this is not UTF-8.*that it declares"):
        read(tmp_path / "a.xlf")


def test_a_page_that_declares_latin_1_is_read_as_browsers_read_it(tmp_path):
    (tmp_path / "a.html").write_bytes("<meta charset=iso-8859-1><p>“Tea”</p>".encode("cp1252"))
    assert as_document(tmp_path / "a.html") == ["“Tea”"]
