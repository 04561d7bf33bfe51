import io
import re
import zipfile

import pytest

from raytm import Translator
from raytm.core.errors import InputError

PREFIXES = "office", "text", "style", "table", "draw", "svg", "fo", "xlink", "officeooo"
SPACES = " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in PREFIXES)
LOOKS = {
    "noted": 'officeooo:rsid="01"',
    "bold": 'fo:font-weight="bold" officeooo:rsid="02"',
    "hidden": 'text:display="none"',
    "raised": 'style:text-position="super 58%"',
}


def style(name, look):
    properties = f"<style:text-properties {look}/>"
    return f'<style:style style:name="{name}" style:family="text">{properties}</style:style>'


def pack(body, kind="text", looks=LOOKS, **others):
    styles = "".join(style(*each) for each in looks.items())
    content = (
        f"<office:document-content {SPACES}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in {"mimetype": kind, "content.xml": content, **others}.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return packed.getvalue()


def content_of(packed, part="content.xml"):
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return archive.read(part).decode()


def body_of(packed):
    return re.search(r"<office:body><[^>]+>(.*)</[^>]+></office:body>", content_of(packed))[1]


def span(name, text):
    return f'<text:span text:style-name="{name}">{text}</text:span>'


def sheet(*rows):
    def cell(text):
        is_formula = text.startswith("of:")
        kind = f"table:formula='{text}'" if is_formula else 'office:value-type="string"'
        shown = "last result" if is_formula else text
        return f"<table:table-cell {kind}><text:p>{shown}</text:p></table:table-cell>"

    lines = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return f'<table:table table:name="My bills">{"".join(lines)}</table:table>'


@pytest.mark.parametrize(
    "template",
    [
        "{see} " + span("bold", "{this}") + " {see}",
        '{see} <text:a xlink:href="x">' + span("bold", "{this}") + "</text:a>",
        "{see}<text:tab/>{this}<text:line-break/>{see}",
        '<text:s text:c="2"/>{see} <text:s text:c="4"/>{this}',
        "{see} <text:date>first of May</text:date> {this}",
        "{see}<text:note><text:note-body><text:p>{this}</text:p></text:note-body></text:note>",
        "{see} <draw:frame><svg:desc>{this}</svg:desc></draw:frame>",
        "{see} 10" + span("raised", "n"),
    ],
)
def test_only_the_words_of_a_paragraph_change(translated, template):
    source = pack(f"<text:p>{template.format(see='see', this='this')}</text:p>")
    expected = f"<text:p>{template.format(see='SEE', this='THIS')}</text:p>"
    assert body_of(translated("a.odt", source)) == expected
    assert translated("a.odt", source, Translator("copy", source="en", target="ar")) == source


def test_spans_that_no_reader_sees_do_not_part_a_word(translated):
    source = pack(f"<text:p>a dry co{span('noted', 'ugh')}<text:s/>today</text:p>")
    assert body_of(translated("a.odt", source)) == "<text:p>A DRY COUGH TODAY</text:p>"


def test_hidden_words_are_no_part_of_the_sentence(translated):
    written = translated("a.odt", pack(f"<text:p>it is {span('hidden', 'not ')}safe</text:p>"))
    assert sorted(translated.sources) == ["it is safe", "not"]
    assert body_of(written) == f"<text:p>IT IS {span('hidden', 'NOT ')}SAFE</text:p>"


def test_a_tracked_change_inside_a_sentence_is_a_fault(translated):
    translated("a.odt", pack("<text:p>do <text:change-start/>not <text:change-end/>go</text:p>"))
    assert [flag.is_fault for flag in translated.flags] == [True]


def test_a_link_still_names_its_heading(translated):
    body = '<text:p><text:a xlink:href="#1.{}|outline">{}</text:a></text:p><text:h>{}</text:h>'
    written = translated("a.odt", pack(body.format("the pump", "see", "the pump")))
    assert body_of(written) == body.format("THE%20PUMP", "SEE", "THE PUMP")


def test_cells_that_a_formula_reads_stay(translated, read_units, tmp_path, caplog):
    formulas = 'of:=COUNTIF([.A2:.A3];"late*")', "of:=[.A1]&amp;SUM([.A1:.B3])"
    rows = ["state", "note"], ["late bill", formulas[0]], ["paid bill", formulas[1]]
    written = translated("a.ods", pack(sheet(*rows), "spreadsheet"))
    assert body_of(written) == sheet(["STATE", "NOTE"], *rows[1:])
    assert '"late bill" is not translated' in caplog.text
    units = read_units(tmp_path / "a.ods", ("en", "fr"))
    assert [unit.id for unit in units] == ["My bills!A1", "My bills!B1"]


def test_a_formula_that_shows_a_text_shows_its_translation(translated):
    written = translated("a.ods", pack(sheet(["last result", "of:=[.A1]"]), "spreadsheet"))
    assert body_of(written).count("<text:p>LAST RESULT</text:p>") == 2


def test_arabic_is_laid_out_from_the_right(translated):
    styles = (
        f'<office:styles {SPACES}><style:default-style style:family="paragraph">'
        "<style:paragraph-properties{}/></style:default-style>"
        '<style:paragraph-properties fo:text-align="{}"/></office:styles>'
    )
    source = pack("<text:p>hi</text:p>", **{"styles.xml": styles.format("", "end")})
    written = content_of(translated("a.odt", source, target="ar"), "styles.xml")
    assert written.count(turned := ' style:writing-mode="rl-tb"') == 2
    assert written.replace(turned, "") == styles.format(' fo:text-align="end"', "start")


def test_a_chart_keeps_the_address_of_its_data(translated):
    cell = "<text:p>sales</text:p><draw:g><svg:desc>bills.A1:bills.A3</svg:desc></draw:g>"
    chart = content_of(pack(f"<table:table-cell>{cell}</table:table-cell>", "chart"))
    translated("a.ods", pack("", "spreadsheet", **{"Object 1/content.xml": chart}))
    assert translated.sources == ["sales"]


def test_a_slide_names_its_units(read_units, tmp_path):
    page = (
        "<draw:page><draw:frame><text:p>one</text:p><text:p>two</text:p></draw:frame></draw:page>"
    )
    (path := tmp_path / "a.odp").write_bytes(pack(page * 2, "presentation"))
    assert read_units(path, ("en", "fr"))[2].id == "slide 2, paragraph 1"


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("pt-BR", 'fo:language="pt" fo:country="BR"'),
        ("ja", 'fo:country="US" style:language-asian="ja" style:country-asian="JP"'),
    ],
)
def test_the_language_is_set_for_its_script(translated, target, expected):
    source = pack("<text:p>hi</text:p>", looks={"T1": 'fo:language="en" fo:country="US"'})
    assert expected in content_of(translated("a.odt", source, target=target))


def test_an_encrypted_file_is_refused(translated):
    source = pack("", **{"META-INF/manifest.xml": "<manifest:encryption-data/>"})
    with pytest.raises(InputError, match="is encrypted"):
        translated("a.odt", source)


@pytest.mark.parametrize("frame", ["", "<text:section/>"], ids=["in place", "written anew"])
def test_an_update_keeps_each_paragraphs_look_under_any_name(tmp_path, translator_with, frame):
    def save(path, body, *names):
        path.write_bytes(pack(body, looks=dict(zip(names, looks, strict=True))))

    looks = 'fo:font-weight="bold"', 'fo:font-style="italic"'
    source, output, translator = tmp_path / "en.odt", tmp_path / "fr.odt", translator_with()
    first = f"<text:p>take {span('T1', 'two')} tablets</text:p>"
    save(source, first, "T1", "T2")
    translator.translate_document(source, output)
    # LibreOffice numbers the styles anew.
    save(output, f"<text:p>TAKE {span('T2', 'TWO')} pills</text:p>", "T2", "T1")
    save(
        source, f"{first}<text:p>keep them {span('T2', 'dry')} at home</text:p>{frame}", "T1", "T2"
    )
    translator.translate_document(source, output)
    content = content_of(output.read_bytes())
    for word, look in zip(("TWO", "DRY"), looks, strict=True):
        assert style(re.search(f'"(\\w+)">{word}<', content)[1], look) in content
    assert "pills" in content
