import pytest

from raytm.core.errors import InputError
from raytm.formats.bilingual import read_rows
from raytm.formats.rows import BilingualFile

REVIEW = '<target state="needs-review-translation">'


def version_1(units, language="fr"):
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" '
        'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" xmlns:mq="MQXliff">'
        f'<file source-language="en" target-language="{language}"><body>{units}</body>'
        "</file></xliff>"
    )


def version_2(units, language=' trgLang="fr"'):
    return (
        f'<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" '
        f'srcLang="en"{language}><file id="f">{units}</file></xliff>'
    )


def unit(content, attributes=""):
    return f'<trans-unit id="1"{attributes}>{content}</trans-unit>'


@pytest.mark.parametrize(
    "target", ["", "<target/>", "<target> </target>", '<target state="new">{}</target>']
)
def test_an_untranslated_target_is_filled_with_its_codes(translated, target):
    text = 'go <bpt id="1">&lt;b></bpt>on<ept id="1">&lt;/b></ept> <g id="2">now</g><x id="3"/>'
    new = text.replace("go ", "GO ").replace(">on<", ">ON<").replace("now", "NOW")
    source = f"<source>{text}</source>"
    written = translated("a.xlf", version_1(unit(source + target.format(text))))
    assert written == version_1(unit(f"{source}{REVIEW}{new}</target>"))


@pytest.mark.parametrize(
    "units",
    [
        unit("<source>go</source><target>va</target>"),
        unit('<source>go</source><target state="translated">go</target>'),
        unit("<source>go</source>", ' translate="no"'),
        unit("<source>go</source>", ' mq:locked="locked"'),
        f'<group translate="no">{unit("<source>go</source>")}</group>',
    ],
)
def test_translated_and_locked_units_stay(translated, units):
    assert translated("a.xlf", version_1(units)) == version_1(units)


def test_only_the_open_segments_of_a_trados_unit_are_filled(translated):
    def marks(*texts):
        return " ".join(f'<mrk mtype="seg" mid="{n}">{t}</mrk>' for n, t in enumerate(texts, 1))

    def file(target, status):
        statuses = f'<sdl:seg id="1"/><sdl:seg id="2"{status}/><sdl:seg id="3" locked="true"/>'
        source = f"<source>One. Two. Three.</source><seg-source>{marks('One.', 'Two.', 'Three.')}"
        return version_1(
            unit(f"{source}</seg-source>{target}<sdl:seg-defs>{statuses}</sdl:seg-defs>")
        )

    written = translated("a.sdlxliff", file(f"<target>{marks('Un.', '', '')}</target>", ""))
    filled = f"{REVIEW}{marks('Un.', 'TWO.', '')}</target>"
    assert written == file(filled, ' conf="Draft" origin="mt"')


def test_a_code_behaves_like_the_markup_that_it_stands_for(translated, translator_with):
    def codes(text):
        return text.format(
            *(f"<ph>{code}</ph>" for code in ("&lt;b>", "&lt;/b>", "%s", "&lt;br/>"))
        )

    translator, source = translator_with(), codes("<source>a {0}b{1} {2} c{3}Next</source>")
    written = translated("a.xlf", version_1(unit(source)), translator)
    assert translator.engine.asked == ["a b {x2} c", "Next"]
    assert codes("A {0}B{1} {2} C{3}NEXT</target>") in written


def test_a_flag_becomes_a_note(translated):
    written = translated(
        "a.xlf", version_1(unit("<source>a cough</source>")), glossary={"cough": "toux"}
    )
    assert '</target><note from="raytm">term: missed the term cough → toux</note>' in written


def test_version_2_gets_its_target_state_note_and_language(translated):
    source = '<source>a <pc id="1">cough</pc></source>'
    file = version_2(f'<unit id="u"><segment>{source}</segment></unit>', "")
    assert translated("a.xlf", file, glossary={"cough": "toux"}) == version_2(
        '<unit id="u"><notes><note category="raytm">term: missed the term cough → toux</note>'
        f'</notes><segment state="translated" subState="raytm:needs-review">{source}'
        '<target>A <pc id="1">COUGH</pc></target></segment></unit>'
    )


def test_a_file_with_translations_into_another_language_is_refused(translated):
    units = unit("<source>go</source><target>geh</target>") + unit("<source>stop</source>")
    with pytest.raises(InputError, match="has translations into de, and the engine writes fr"):
        translated("a.xlf", version_1(units, "de"))


def test_an_external_entity_is_kept_and_never_read(translated, tmp_path):
    (tmp_path / "other.txt").write_text("private")
    head = f'<!DOCTYPE xliff [<!ENTITY e SYSTEM "{tmp_path / "other.txt"}">]>'
    written = translated("a.xlf", head + version_1(unit("<source>see &e; now</source>")))
    assert "SEE &e; NOW" in written and "private" not in written.lower().replace(str(tmp_path), "")


PHRASE = ' xmlns:m="http://www.memsource.com/mxlf/2.0"'


@pytest.mark.parametrize(
    ("attributes", "target", "is_translation"),
    [
        (f'{PHRASE} m:confirmed="1"', "<target>go</target>", True),
        (f'{PHRASE} m:confirmed="2"', "<target>go</target>", True),
        (f'{PHRASE} m:confirmed="0"', "<target>go</target>", False),
        (' mq:status="Proofread"', '<target state="needs-translation">go</target>', True),
        (' mq:status="NotStarted"', "<target>go</target>", False),
        (' approved="yes"', '<target state="new">go</target>', True),
        ("", '<target state="translated">go</target>', True),
        ("", "<target>go</target>", False),
        ("", '<target state="needs-translation">va</target>', False),
    ],
)
def test_a_target_is_filled_exactly_if_a_memory_does_not_take_it(
    translated, tmp_path, attributes, target, is_translation
):
    file = version_1(unit(f"<source>go</source>{target}", attributes))
    is_kept = translated("a.xlf", file) == file
    [row] = read_rows(BilingualFile(tmp_path / "a.xlf", "en", "fr"))
    assert is_kept == bool(row.target) == is_translation


def test_a_stale_target_is_translated_again_once_and_kept_as_a_note(translated):
    stale = '<source>deny</source><target state="needs-translation">permettre &amp; co</target>'
    written = translated("a.xlf", version_1(unit(stale)))
    note = '<note from="raytm">earlier translation: permettre &amp; co</note>'
    assert written == version_1(unit(f"<source>deny</source>{REVIEW}DENY</target>{note}"))
    assert translated("b.xlf", written, change=str.title) == written


@pytest.mark.parametrize(
    ("attributes", "state"),
    [
        ("", "needs-review-translation"),
        ("", "new"),
        (' mq:status="PartiallyEdited"', "needs-translation"),
    ],
)
def test_a_persons_draft_stays(translated, attributes, state):
    file = version_1(unit(f'<source>go</source><target state="{state}">va</target>', attributes))
    assert translated("a.xlf", file) == file


@pytest.mark.parametrize(
    ("source", "is_final"), [("Go on.", True), ("Take 5 mg.", False), ("Stop.", False)]
)
def test_a_match_from_the_memory_is_final_unless_it_has_a_fault(
    translated, tmp_path, source, is_final
):
    (memory := tmp_path / "past.tsv").write_text("Go on.\tContinuez.\nTake 5 mg.\tPrenez 50 mg.\n")
    source = f"<source>{source}</source>"
    segment = f'<unit id="u"><segment>{source}</segment></unit>'
    for name, file in ("a.xlf", version_1(unit(source))), ("b.xlf", version_2(segment)):
        assert ('state="final"' in translated(name, file, memory=memory)) == is_final


def test_a_document_and_a_memory_name_a_segment_by_the_same_id(read_units, translated, tmp_path):
    def file(name, *texts):
        segments = "".join(f"<segment><source>{text}</source></segment>" for text in texts)
        return f'<file id="{name}"><unit id="3">{segments}</unit></file>'

    files = file("a", "One.") + file("b", "Two.", "Three.")
    (path := tmp_path / "a.xlf").write_text(f'<xliff version="2.0" srcLang="en">{files}</xliff>')
    ids = [row.id for row in read_rows(BilingualFile(path, "en", "fr"))]
    assert ids == [each.id for each in read_units(path, ("en", "fr"))] == ["3", "b/3#1", "b/3#2"]


def test_a_unit_has_its_context_its_notes_and_its_limit(read_units, tmp_path):
    content = '<source>Open</source><note>A verb.</note><note from="raytm">a flag</note>'
    attributes = ' resname="menu.open" maxwidth="12" size-unit="char"'
    (tmp_path / "a.xlf").write_text(version_1(unit(content, attributes)))
    [found] = read_units(tmp_path / "a.xlf", ("en", "fr"))
    assert (found.context, found.notes, found.limit) == ("menu.open", ("A verb.",), 12)


def test_text_between_markers_that_forbid_translation_stays(translated):
    first = 'see <sm id="m" translate="no"/>a &amp; <pc id="1">b</pc>'
    second = 'c<em startRef="m"/> now'
    segments = "".join(f"<segment><source>{each}</source></segment>" for each in (first, second))
    written = translated(
        "a.xlf", f'<xliff version="2.0"><file><unit id="1">{segments}</unit></file></xliff>'
    )
    assert f"<target>{first.replace('see', 'SEE')}</target>" in written
    assert f"<target>{second.replace('now', 'NOW')}</target>" in written
