import pytest

from raytm.formats.bilingual import read_rows
from raytm.formats.rows import BilingualFile
from raytm.formats.xliff import xliff_rows

ONE = """<xliff version="1.2"><file source-language="en" target-language="fr"><body>
<trans-unit id="1"><source>Open</source><target {}>{}</target></trans-unit></body></file></xliff>"""
TWO = """<xliff version="2.0" srcLang="en" trgLang="fr"><file id="f"><unit id="1">
<segment {}><source>Open</source><target>{}</target></segment></unit></file></xliff>"""


@pytest.mark.parametrize(
    ("document", "marks", "target", "is_read"),
    [
        (ONE, 'state="new"', "Open", False),
        (ONE, 'state="needs-l10n"', "Open", False),
        (ONE, 'state="new"', "Ouvrir", True),
        (ONE, 'state="needs-review-translation"', "Ouvrir", False),
        (ONE, 'state="final"', "Open", True),
        (TWO, 'state="initial"', "Open", False),
        (TWO, 'state="translated" subState="raytm:needs-review"', "Ouvrir", False),
        (TWO, 'state="reviewed" subState="raytm:needs-review"', "Ouvrir", True),
    ],
)
def test_a_target_that_nobody_finished_is_left_out(tmp_path, document, marks, target, is_read):
    (tmp_path / "a.xlf").write_text(document.format(marks, target))
    (row,) = xliff_rows(BilingualFile(tmp_path / "a.xlf", "en", "fr"))
    assert row.target == (target if is_read else "")


def rows(path, text):
    path.write_text(text, encoding="utf-8")
    return [row[1:3] for row in read_rows(BilingualFile(path, "en", "fr"))]


@pytest.mark.parametrize(
    ("code", "between"),
    [
        ('<x id="1" ctype="lb"/>', " "),
        ('<ph id="1">&lt;br/&gt;</ph>', " "),
        ('<ph type="lb"/>', " "),
        ("<ph>\\n</ph>", " "),
        ('<bpt i="1">&lt;b&gt;</bpt>', ""),
    ],
)
def test_a_line_break_code_parts_two_words(tmp_path, code, between):
    text = f"Ouvrir{code}tout"
    unit = f'<tuv xml:lang="en"><seg>Open</seg></tuv><tuv xml:lang="fr"><seg>{text}</seg></tuv>'
    expected = [("Open", f"Ouvrir{between}tout")]
    assert rows(tmp_path / "a.tmx", f"<tmx><body><tu>{unit}</tu></body></tmx>") == expected
    assert rows(tmp_path / "a.xlf", ONE.format("", text)) == expected


def test_trados_segments_are_paired_by_mid_and_machine_drafts_are_left_out(tmp_path, caplog):
    def marks(**texts):
        return " ".join(f'<mrk mtype="seg" mid="{n}">{text}</mrk>' for n, text in texts.items())

    text = f"""<xliff xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">
    <file source-language="en" target-language="fr"><trans-unit><source>One. Two. Six.</source>
    <seg-source>{marks(a="One.", b="Two.", c="Six.")}</seg-source>
    <target>{marks(b="Deux.", c="Sept.")}</target><sdl:seg-defs>
    <sdl:seg id="b" conf="Translated" origin="mt"/><sdl:seg id="c" conf="Draft" origin="mt"/>
    </sdl:seg-defs></trans-unit></file></xliff>"""
    assert rows(tmp_path / "a.sdlxliff", text) == [("One.", ""), ("Two.", "Deux."), ("Six.", "")]
    assert "unreviewed translations are left out: 1" in caplog.text


@pytest.mark.parametrize(
    "attribute",
    [
        'xmlns:mq="MQXliff" mq:lastchangedtimestamp="2024-03-01T10:00:00Z"',
        'xmlns:m="http://www.memsource.com/mxlf/2.0" m:modified-at="1709287200000"',
    ],
)
def test_a_row_has_the_date_and_the_locales_of_its_unit(tmp_path, attribute):
    text = ONE.format("", "Ouvrir").replace('id="1"', attribute).replace('"fr"', '"fr-CA"')
    (tmp_path / "a.xlf").write_text(text)
    (row,) = xliff_rows(BilingualFile(tmp_path / "a.xlf", "fr", "en", whole=True))
    assert (row.date.isoformat(), row.locales) == ("2024-03-01T10:00:00+00:00", ("fr-CA", "en"))


def test_only_a_glossary_takes_a_bare_copy_for_a_translation(tmp_path):
    (tmp_path / "a.xlf").write_text(ONE.format("", "Open"))
    files = (BilingualFile(tmp_path / "a.xlf", "en", "fr", glossary=each) for each in (True, False))
    assert [row.target for file in files for row in xliff_rows(file)] == ["Open", ""]
