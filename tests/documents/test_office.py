import io
import re
import zipfile

import pytest

from raytm.core.errors import InputError

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
DRAWING = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
SHEET = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
BOLD = "<w:rPr><w:b/></w:rPr>"


def pack(parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def unpack(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def run(text, properties=""):
    return f'<w:r>{properties}<w:t xml:space="preserve">{text}</w:t></w:r>'


def field(instruction, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{result}{end}"


@pytest.fixture
def paragraph(translated):
    def translate(content, **options):
        document = f"<w:document {WORD}><w:p><w:pPr/>{content}</w:p></w:document>"
        parts = {"word/document.xml": document, "word/media/a.png": "picture"}
        written = unpack(translated("a.docx", pack(parts), **options))
        assert list(written) == list(parts) and written["word/media/a.png"] == "picture"
        return re.fullmatch(".*?<w:pPr/>(.*)</w:p></w:document>", written["word/document.xml"])[1]

    return translate


def test_runs_that_look_the_same_are_merged(paragraph, translated):
    french = '<w:rPr><w:lang w:val="de-DE"/></w:rPr>'
    split = run("a dry co") + '<w:proofErr w:type="spellStart"/>' + run("ugh", french)
    assert paragraph(split) == run("A DRY COUGH")
    assert translated.sources == ["a dry cough"]


@pytest.mark.parametrize("marker", [run("iv. ", BOLD), run("(a)", BOLD) + "<w:r><w:tab/></w:r>"])
def test_a_list_marker_that_was_typed_by_hand_is_not_translated(paragraph, marker):
    assert paragraph(marker + run("open it")) == marker + run("OPEN IT")


def test_bold_follows_its_term(paragraph):
    written = paragraph(
        run("a high ") + run("fever", BOLD) + run(" today"),
        change=lambda _: "fièvre forte ce jour",
        glossary={"fever": "fièvre"},
    )
    assert run("fièvre", BOLD) in written and written.count("<w:b/>") == 1


@pytest.mark.parametrize(
    "template",
    [
        run("{see} ") + f'<w:hyperlink w:anchor="a">{run("{this}", BOLD)}</w:hyperlink>',
        f"<w:hyperlink>{run('{this} {this} {this} {this}', BOLD)}</w:hyperlink>" + run(" {see}"),
        run("{see} ") + field("HYPERLINK x", run("{this}")),
        run("{see} ") + field("REF x", run("page one", BOLD)) + run(" {this}"),
        run("{see} ") + "<w:del><w:r><w:delText>that</w:delText></w:r></w:del>" + run("{this}"),
        run("{see} ") + f'<w:ins w:id="1">{run("{this}")}</w:ins>',
        run("{see}") + "<w:r><w:tab/></w:r>" + run("{this}"),
        run("{see} 10") + run("6", '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'),
        run("{see} ") + f"<w:sdt><w:sdtPr/><w:sdtContent>{run('{this}')}</w:sdtContent></w:sdt>",
        run("{see}") + f"<w:r><w:pict><w:p>{run('{this}')}</w:p></w:pict></w:r>" + run(" {see}"),
    ],
)
def test_links_fields_changes_and_text_boxes_keep_their_form(paragraph, template):
    source = template.format(see="see", this="this")
    assert paragraph(source) == template.format(see="SEE", this="THIS")


def test_a_translation_stays_text(paragraph):
    assert paragraph(run("hi"), change=lambda _: "<w:b/> & \x01") == run("&lt;w:b/&gt; &amp; ")


def test_a_slide_keeps_its_breaks_and_gets_the_target_language(translated):
    def slide(first, second, language):
        runs = (f'<a:r><a:rPr lang="{language}"/><a:t>{t}</a:t></a:r>' for t in (first, second))
        return {
            "ppt/slides/slide1.xml": f"<a:p {DRAWING}>{'<a:br/>'.join(runs)}<a:endParaRPr/></a:p>"
        }

    written = translated("a.pptx", pack(slide("one", "two", "en-US")))
    assert unpack(written) == slide("ONE", "TWO", "fr")


def workbook(strings, formula="1+1", columns=()):
    listed = "".join(f'<tableColumn name="{name}"/>' for name in columns)
    items = "".join(f'<si><t xml:space="preserve">{text}</t></si>' for text in strings)
    return {
        "xl/sharedStrings.xml": f"<sst {SHEET}>{items}</sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet {SHEET}><c><f>{formula}</f></c></worksheet>",
        "xl/tables/table1.xml": f"<table {SHEET}>{listed}</table>",
    }


def test_a_string_that_starts_like_a_formula_stays_a_string(translated):
    written = translated("a.xlsx", pack(workbook(["sum"])), change=lambda _: "=SUM(A1)")
    assert unpack(written) == workbook(["=SUM(A1)"])


def test_strings_that_formulas_depend_on_stay(translated, caplog):
    formula = 'IF(A1="paid",SUM(Bills[cost]),0)'
    source = workbook(["Paid", "cost", "name", "late"], formula, ["cost", "name"])
    expected = workbook(["Paid", "cost", "NAME", "LATE"], formula, ["cost", "NAME"])
    assert unpack(translated("a.xlsx", pack(source))) == expected
    assert '"Paid" is not translated' in caplog.text


def test_two_columns_of_a_table_never_get_one_name(translated):
    source = workbook(["cost", "price"], columns=["cost", "price"])
    written = translated("a.xlsx", pack(source), change=lambda _: "prix")
    assert unpack(written) == workbook(["prix", "prix (price)"], columns=["prix", "prix (price)"])


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xd0\xcf\x11\xe0 and more", "is encrypted"),
        (pack({"word/document.xml": "<a/>"})[:-30], "is damaged"),
        (pack({"mimetype": "other"}), "is not an Office file"),
        (pack({"word/document.xml": "<p><t>a</p>"}), "word/document.xml, line 1: this is not"),
        (pack({"word/document.xml": "<t>" * 300 + "</t>" * 300}), "Excessive depth"),
        (
            pack({"word/document.xml": f'<!DOCTYPE p [<!ENTITY e0 "a">{LAUGHS}]><t a="&e9;"/>'}),
            "not well-formed",
        ),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named_and_nothing_is_written(translated, tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        translated("a.docx", content)
    assert [path.name for path in tmp_path.iterdir()] == ["a.docx"]


def test_a_file_that_unpacks_past_the_limit_is_refused(translated, monkeypatch):
    monkeypatch.setattr("raytm.documents.archives.MAX_XML_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to 1,001 bytes of XML"):
        translated("a.docx", pack({"word/document.xml": " " * 1001}))


@pytest.mark.parametrize("look", ["<w:vanish/>", '<w:strike w:val="1"/>'])
def test_hidden_and_struck_words_are_no_part_of_the_sentence(paragraph, translated, look):
    aside = f"<w:rPr>{look}</w:rPr>"
    written = paragraph(run("it is ") + run("not ", aside) + run("safe"))
    assert sorted(translated.sources) == ["it is safe", "not"]
    assert written == run("IT IS ") + run("NOT ", aside) + run("SAFE")


@pytest.mark.parametrize(
    ("content", "is_fault"),
    [
        (run("do ") + f"<w:ins>{run('not ')}</w:ins>" + run("go."), True),
        (run("do ") + "<w:del><w:r><w:delText>not </w:delText></w:r></w:del>" + run("go."), True),
        (run("Go. ") + f"<w:ins>{run('Then stop.')}</w:ins>", False),
    ],
)
def test_a_change_that_cannot_be_rejected_any_more_is_a_fault(
    paragraph, translated, content, is_fault
):
    paragraph(content)
    assert any(flag.is_fault for flag in translated.flags) == is_fault


@pytest.mark.parametrize(
    ("target", "slots"),
    [
        ("fr", 'w:val="fr" w:eastAsia="en-US"'),
        ("ja", 'w:val="en-US" w:eastAsia="ja-JP"'),
        ("th", 'w:val="en-US" w:eastAsia="en-US" w:bidi="th-TH"'),
    ],
)
def test_the_language_goes_in_the_slot_of_its_script(paragraph, target, slots):
    language = '<w:rPr><w:lang w:val="en-US" w:eastAsia="en-US"/></w:rPr>'
    assert f"<w:lang {slots}/>" in paragraph(run("hi", language), target=target)


def test_arabic_is_laid_out_from_the_right(translated):
    text = f"<w:p><w:pPr><w:pStyle/><w:jc/></w:pPr>{run('hi', BOLD)}</w:p>"
    table = f"<w:tbl><w:tblPr><w:tblW/></w:tblPr><w:p>{run('go')}</w:p></w:tbl>"
    parts = {
        "word/document.xml": f"<w:document {WORD}>{text}{table}<w:sectPr/></w:document>",
        "ppt/slides/slide1.xml": f'<a:p {DRAWING}><a:pPr algn="l"/></a:p>',
        "xl/worksheets/sheet1.xml": "<sheetView/>",
    }
    word, slide, sheet = unpack(
        translated("a.docx", pack(parts), change=lambda _: "كلمة", target="ar")
    ).values()
    assert "<w:pStyle/><w:bidi/><w:jc/>" in word and "<w:b/><w:bCs/><w:rtl/>" in word
    assert "<w:p><w:pPr><w:bidi/></w:pPr><w:r><w:rPr><w:rtl/></w:rPr>" in word
    assert "<w:bidiVisual/><w:tblW/>" in word and "<w:sectPr><w:bidi/></w:sectPr>" in word
    assert 'algn="r" rtl="1"' in slide and 'rightToLeft="1"' in sheet
