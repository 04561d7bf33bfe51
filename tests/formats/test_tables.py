import zipfile

import pyarrow.parquet
import pytest

from raytm.core.errors import InputError
from raytm.formats.bilingual import read_rows
from raytm.formats.compression import compressing
from raytm.formats.rows import BilingualFile
from raytm.glossary import files, glossary

FEVER = [("fever", "fièvre")]


@pytest.fixture
def read(tmp_path):
    def read(text, name="terms.csv", source="en", target="fr", columns=None):
        if text is not None:
            (tmp_path / name).write_bytes(text.encode())
        rows = read_rows(BilingualFile(tmp_path / name, source, target, columns, glossary=True))
        return [(row.source, row.target) for row in rows if row.source and row.target]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "\ufefffever,fièvre\r\n",
        "en;fr\rfever;fièvre\r",
        "sep=;\nen;fr\nfever;fièvre\n",
        "Terms, version 2;;\n\n;;\nEnglish;French;Note\nfever;fièvre;hot, very hot\n;;\n",
        "Medical terms,,\n,fever,fièvre\n",
        '"en"\t"fr"\n"fever"\t"fièvre"\n',
        "fr-FR,de,EN_us\nfièvre,Fieber,fever\n",
        "fra,eng\nfièvre,fever\n",
        "Français,Anglais\nfièvre,fever\n",
        "French_descr,French_word,Term (en)\nchaleur,fièvre,fever\n",
        "French (France), English (en-GB) \nfièvre,fever\n",
        "French,Englishh\nfièvre,fever\n",
        "id,target,source\n1,fièvre,fever\n",
        "sourceLang,targetLang,sourceString,targetString\nen,es,fever,fiebre\nen,fr_XX,fever,fièvre",
        "sourceLang,targetLang,sourceString,targetString\nfr,en,fièvre,fever\n",
    ],
)
def test_table_as_people_save_it_gives_what_the_clean_one_gives(read, text):
    assert read(text) == FEVER


@pytest.mark.parametrize(
    "row",
    [
        "It,Ce",
        "it,ce",
        "No,Non",
        "in,en",
        "cat,chat",
        "English,anglais",
        "German,allemand",
        "source,source",
    ],
)
def test_first_entry_that_looks_like_languages_is_no_header(read, row):
    assert read(f"{row}\nfever,fièvre\n") == [tuple(row.split(",")), *FEVER]


def test_rows_in_other_languages_are_left_out(read):
    assert read("gift,cadeau,EN,FR\nGift,poison,DE,FR\n") == [("gift", "cadeau")]


@pytest.mark.parametrize(
    ("target", "expected"),
    [("fr", ["mail", "toux"]), ("fr-CA", ["courriel", "toux"]), ("fr-BE", ["mail", "toux"])],
)
def test_region_prefers_its_own_column_and_falls_back_on_another(read, target, expected):
    text = "en,fr-CA,fr-FR\nemail,courriel,mail\ncough,,toux\n"
    if target == "fr-BE":
        text = text.replace("fr-FR", "fr")
    assert [pair[1] for pair in read(text, target=target)] == expected


@pytest.mark.parametrize(("target", "expected"), [("zh", "气道"), ("zh-Hant", "氣道")])
@pytest.mark.parametrize("header", ["zh_TW,zh_CN", "Traditional Chinese,Chinese (Simplified)"])
def test_chinese_takes_the_column_in_its_script(read, header, target, expected):
    assert read(f"en,{header}\nairway,氣道,气道\n", target=target) == [("airway", expected)]


def test_two_regions_of_one_language_make_a_pair(read):
    assert read("en-GB,en-US\nlift,elevator\n", source="en-US", target="en-GB") == [
        ("elevator", "lift")
    ]


@pytest.mark.parametrize("columns", [(3, 2), ("EN", "Terme"), ("en", 2)])
def test_named_columns_are_taken_and_the_header_skipped(read, columns):
    assert read("fr,Terme,en\nx,fièvre,fever\n", columns=columns) == FEVER


def test_excels_quotes_around_a_tab_separated_term_are_dropped(read):
    assert read('"a ""b"""\t5" c\n', "terms.txt") == [('a "b"', '5" c')]


def test_colon_separates_synonyms_only_in_googles_lists(read):
    assert read("stringID,sourceString,targetString\n1,a,b : c\n") == [("a", "b"), ("a", "c")]
    assert read("a,b : c\n") == [("a", "b : c")]


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("en,de,ru\nfever,Fieber,жар\n", None, "Its languages are: de, en, ru"),
        ("en,sw\nfever,homa\n", None, "nothing from en to fr"),
        ("English,Deutsch\nfever,Fieber\n", None, "nothing from en to fr"),
        ("id,French\n1,fièvre\n", None, "Its languages are: French"),
        ("Gift,poison,DE,FR\n", None, "Its languages are: DE, FR"),
        ("en,fr-CA,fr-BE\na,b,c\n", None, "more than one column could be fr: 'fr-CA', 'fr-BE'"),
        ("1,a,b\n2,c,d\n3,e,f\n", None, "column 1 holds numbers"),
        ("fever\ncough\n", None, "no row has 2 columns"),
        ("a,b\n", (2, 4), "no row has 4 columns; the widest has 2"),
        ("a,b\n", ("a", "c"), "no header with the columns a and c. It starts with: 'a', 'b'"),
        ('a,b\n"c,d\ne,f\n', None, "line 2: a quoted cell is not closed"),
        ("en,fr,forbidden\na,b,maybe\n", None, "line 2: 'forbidden' holds 'maybe'"),
        ("term,pos,translation_de\nflu,noun,Grippe\n", None, "languages are: translation_de"),
    ],
)
def test_table_that_cannot_be_read_says_why(read, text, columns, message):
    with pytest.raises(InputError, match=message):
        read(text, columns=columns)


def test_header_that_lacks_the_source_column_is_not_an_entry(read):
    with pytest.raises(InputError, match="has nothing from en to fr"):
        read("fr,status\nfièvre,preferred\n")


def write_workbook(path, *sheets):
    """Each sheet maps cell names, such as B2, to text."""
    numbers = range(1, len(sheets) + 1)
    schemas = "http://schemas.openxmlformats.org"
    relations = f"{schemas}/officeDocument/2006/relationships"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Id="w" Type="{relations}/officeDocument" '
            'Target="xl/workbook.xml"/></Relationships>',
        )
        listed = "".join(f'<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>' for n in numbers)
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns:r="{relations}"><sheets>{listed}</sheets></workbook>',
        )
        links = "".join(
            f'<Relationship Id="r{n}" Type="{relations}/worksheet" Target="worksheets/{n}.xml"/>'
            for n in numbers
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for number, cells in enumerate(sheets, 1):
            rows = "".join(
                f'<row><c r="{name}" t="inlineStr"><is><t>{text}</t></is></c></row>'
                if text
                else f'<row><c r="{name}" s="1"/></row>'
                for name, text in cells.items()
            )
            book.writestr(
                f"xl/worksheets/{number}.xml",
                f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
            )


@pytest.mark.parametrize("columns", [None, (2, 3)])
def test_workbook_is_read_from_its_longest_sheet_counting_from_column_a(
    read, tmp_path, caplog, columns
):
    terms = {"B2": "fever", "C2": "fièvre", "B3": "NA", "C3": "null"}
    write_workbook(tmp_path / "terms.xlsx", {"A1": "Read me"}, terms)
    assert read(None, "terms.xlsx", columns=columns) == [*FEVER, ("NA", "null")]
    assert "only the longest sheet, 'S2', is read" in caplog.text


@pytest.mark.parametrize("column", ["Z", "XFD"])
def test_stray_cell_far_from_the_table_is_named(read, tmp_path, column):
    cells = {"A1": "fever", "B1": "fièvre", f"{column}1048576": "x"}
    write_workbook(tmp_path / "terms.xlsx", cells)
    with pytest.raises(InputError, match=f"column {column} and row 1048576.* only 3 are filled"):
        read(None, "terms.xlsx")


def test_stray_cell_in_an_opendocument_sheet_is_named(read, tmp_path):
    def write(last):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        gap = '<table:table-cell table:number-columns-repeated="25"/>'
        spaces = " ".join(
            f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
            for name in ("office", "table", "text")
        )
        with zipfile.ZipFile(tmp_path / "terms.ods", "w") as book:
            book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            book.writestr("META-INF/manifest.xml", "<manifest/>")
            book.writestr(
                "content.xml",
                f'<office:spreadsheet {spaces}><table:table table:name="Terms"><table:table-row>'
                f"{cell.format('fever')}{cell.format('fièvre')}</table:table-row>"
                f'<table:table-row table:number-rows-repeated="1048574">{gap}</table:table-row>'
                f"<table:table-row>{gap}{last and cell.format(last)}</table:table-row>"
                "</table:table></office:spreadsheet>",
            )

    write("")
    assert read(None, "terms.ods") == FEVER
    write("x")
    with pytest.raises(InputError, match="'Terms' reaches to column Z and row 1048576"):
        read(None, "terms.ods")


def test_far_cell_that_is_only_formatted_does_no_harm(read, tmp_path):
    write_workbook(tmp_path / "terms.xlsx", {"A1": "fever", "B1": "fièvre", "XFD1048576": ""})
    assert read(None, "terms.xlsx") == FEVER


@pytest.mark.parametrize("suffix", ["csv.gz", "csv.zst", "xlsx", "xlsx.xz", "parquet"])
def test_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch, suffix):
    terms, packed = [f"{'fever ' * 100}{number}" for number in range(100)], tmp_path / "packed"
    if "xlsx" in suffix:
        cells = {f"{c}{n}": term for n, term in enumerate(terms, 1) for c in "AB"}
        write_workbook(packed, cells)
    elif suffix == "parquet":
        pyarrow.parquet.write_table(pyarrow.table({"en": terms, "fr": terms}), packed)
    else:
        packed.write_text("".join(f"{term},{term}\n" for term in terms))
    path = tmp_path / f"terms.{suffix}"
    with path.open("wb") as file, compressing(file, path) as stream:
        stream.write(packed.read_bytes())
    assert len(glossary.Glossary.load(path, "en", "fr")) == 100
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 50_000)
    assert path.stat().st_size < 50_000
    with pytest.raises(InputError, match="larger than 50,000 bytes when unpacked"):
        glossary.Glossary.load(path, "en", "fr")


@pytest.mark.parametrize("name", ["terms.xlsx", "terms.parquet"])
def test_text_under_a_binary_formats_name_is_an_error(read, name):
    with pytest.raises(InputError, match="is not a readable"):
        read("fever,fièvre\n", name)
