"""What each format of one language reads and writes, and what all of them share."""

import calendar

import pytest

import raytm
from raytm import Translator
from raytm.core.errors import InputError

RESX = '<root>\n  <resheader name="version"><value>2.0</value></resheader>{}\n</root>'
PLIST = "<plist><dict>{}\n</dict></plist>"
SHAPES = {
    "a.arb": ('{{\n  "@@x": 1{}\n}}', ',\n  "{}": "{}"'),
    "a.strings": ("k = 1;{}\n", '\n"{}" = "{}";'),
    "a.stringsdict": (PLIST, "\n<key>{}</key><string>{}</string>"),
    "a.yml": ("app:{}\n", "\n  {}: {}"),
    "a.properties": ("# Head{}\n", "\n{} = {}"),
    "a.resx": (RESX, '\n  <data name="{}"><value>{}</value></data>'),
}


def catalogue(name, **texts):
    whole, entry = SHAPES[name]
    return whole.format("".join(entry.format(*each) for each in texts.items()))


@pytest.mark.parametrize("name", SHAPES)
def test_an_update_keeps_a_persons_text_and_saves_what_it_takes_out(app, name):
    project = app(name)
    first = catalogue(name, a="open", b="close", c="stop")
    assert project.update(first) == catalogue(name, a="OPEN", b="CLOSE", c="STOP")
    theirs = catalogue(name, a="ouvrir", b="fermer", c="STOP", own="bonjour")
    written = project.update(catalogue(name, new="go", a="open", c="halt"), theirs)
    assert written == catalogue(name, new="GO", a="ouvrir", c="HALT", own="bonjour")
    assert (project.asked, project.saved) == (["go", "halt"], ["fermer"])
    assert project.update() == written and not project.asked


@pytest.mark.parametrize("name", SHAPES)
def test_a_translation_is_checked_by_its_keys(app, name):
    source = catalogue(name, a="Take 5 mg", b="Close", c="Stop")
    faults = app(name).faults(source, catalogue(name, b="Fermer", a="Prenez 50 mg"))
    assert [id[-1] for id in faults] == ["a", "c"]


@pytest.mark.parametrize("name", SHAPES)
def test_a_catalogue_goes_to_a_reviewer_and_comes_back(app, translator_with, tmp_path, name):
    project, sent = app(name), tmp_path / "sent.xlf"
    project.source.write_text(catalogue(name, a="open", b="close"))
    project.translator.translate_document(project.source, sent)
    sent.write_text(sent.read_text().replace("CLOSE", "fermer"))
    translator_with(memory=sent).translate_document(project.source, project.output)
    assert project.output.read_text() == catalogue(name, a="OPEN", b="fermer")


@pytest.mark.parametrize("name", SHAPES)
def test_two_catalogues_are_a_memory(app, translator_with, name):
    project = app(name)
    project.faults(catalogue(name, a="Open"), catalogue(name, a="Ouvrir"))
    translator = translator_with(memory={"source": project.source, "target": project.output})
    assert translator.translate("Open").text == "Ouvrir"


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        (
            "a.arb",
            '{"@@locale": "en", "a": "go \'{x}\'", "@a": {"description": "a verb"}}',
            '{"@@locale": "pt_BR", "a": "GO \'{x}\'", "@a": {"description": "a verb"}}',
        ),
        (
            "a.strings",
            '/* "x" = "y"; */ a = go; // x\n"b" /**/ = "say \\"caf\\U00e9\\"\\n%@";\n"stop";',
            '/* "x" = "y"; */ a = "GO"; // x\n"b" /**/ = "SAY \\"CAFÉ\\"\\n%@";\n"stop" = "STOP";',
        ),
        (
            "a.properties",
            "! go\na\\ b : caf\\u00e9 \\\n   \\ud83d\\ude00 x\\ny\nc d\\\\e\nf=true\ng\n",
            "! go\na\\ b : CAF\\u00c9 \\ud83d\\ude00 X\\nY\nc D\\\\E\nf=true\ng\n",
        ),
        ("a.properties", "a=café\r\n", "a=CAFÉ\r\n"),
        (
            "a.resx",
            '<root><data name="a"><value>a &amp; b\r\nc</value></data>'
            '<data name="b" type="System.Drawing.Color, x"><value>red</value></data>'
            '<data name="c"><value>go</value><comment>{Locked}</comment></data>'
            '<data name="&gt;&gt;$this.Name"><value>form</value></data></root>',
            '<root><data name="a"><value>A &amp; B\r\nC</value></data>'
            '<data name="b" type="System.Drawing.Color, x"><value>red</value></data>'
            '<data name="c"><value>go</value><comment>{Locked}</comment></data>'
            '<data name="&gt;&gt;$this.Name"><value>form</value></data></root>',
        ),
        (
            "a.yml",
            "en: # top\n  a: &x go\n  b: *x\n  c: |\n    two\n    lines\n\n  d: [up, 'a: b']\n"
            "  e: 'no'\n  f: no\n  g: :day\n  h:\n  i: 1.5\n  order:\n  - year\n",
            'pt-BR: # top\n  a: &x GO\n  b: *x\n  c: "TWO\\nLINES\\n"\n\n  d: [UP, "A: B"]\n'
            '  e: "NO"\n  f: no\n  g: :day\n  h:\n  i: 1.5\n  order:\n  - year\n',
        ),
    ],
    ids=lambda value: value[:12],
)
def test_a_format_keeps_its_own_rules(translated, name, source, expected):
    assert translated(name, source, target="pt-BR") == expected
    assert translated(name, source, Translator("copy", source="en", target="ru")) == source


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.strings", '"a" = "é";'.encode("utf-16"), '"a" = "Éя";'.encode("utf-16")),
        ("a.properties", b"a=\xe9", b"a=\xc9\\u044f"),
    ],
)
def test_a_file_keeps_the_encoding_that_its_platform_reads(translated, name, source, expected):
    assert translated(name, source, change=lambda text: text.upper() + "я") == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.arb", '{"a": "Go", "@a": {"description": "A button.", "x-max-length": 8}}'),
        ("a.strings", '/* Not this */\n\n/* A button. Max length: 8 */\n"a" = "Go";'),
        (
            "a.stringsdict",
            PLIST.format("<!--A button. MaxLength=8--><key>a</key><string>Go</string>"),
        ),
        ("a.yml", "en:\n  # A button.\n  # Max 8 characters\n  a: Go"),
        ("a.properties", "# Not this\n\n# A button. 8 chars max\na=Go"),
        (
            "a.resx",
            RESX.format(
                '<data name="a"><value>Go</value><comment>A button. {MaxLength=8}</comment></data>'
            ),
        ),
        ("messages.json", '{"a": {"message": "Go", "description": "A button. Max length 8"}}'),
    ],
)
def test_a_developers_comment_gives_a_note_and_a_limit(read_units, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    [unit] = read_units(tmp_path / name, ("en", "fr"))
    assert (unit.id[0], unit.notes[0][:9], unit.limit) == ("a", "A button.", 8)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.arb", "[]", "not ARB"),
        ("a.arb", '{"@@locale": "de"}', "says that it is in de"),
        ("a.strings", '"a" = "b";\n"c" = "d"\n"e" = "f";', "line 2: this is not a .strings entry"),
        ("a.stringsdict", PLIST.format("\n<key>a</key>"), "line 2: this is not a pair"),
        ("a.yml", "en:\n  a: b: c", "line 2: this is not YAML"),
        ("a.yml", "en:\n  a: *b", "line 2: this is not a known alias"),
        ("a.yml", "en:\n  a: b\nfr:\n  a: c", "holds several languages"),
        ("a.yml", "[" * 200 + "]" * 200, "nest too deep"),
        ("a.properties", "a=b\nc=C:\\users", "line 2: this is not an escape"),
        ("a.resx", "<resources/>", "not a .resx file"),
        ("a.ts", "const a = <TS>b;", "format is unknown"),
        ("a.xcstrings", '{"strings": []}', "not a String Catalog"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_is_refused(translated, name, text, message):
    with pytest.raises(InputError, match=message):
        translated(name, text)


def test_yaml_takes_the_indent_of_the_file_that_it_goes_into(app):
    source = "en:\n  a:\n    b: go\n    days:\n    - mon\n  c:\n    d: stop\n"
    theirs = "fr:\n    a:\n        # relu\n        b: va\n        days:\n        - lun\n"
    project = app("a.yml")
    assert project.update(source, theirs) == theirs + "    c:\n      d: STOP\n"
    written = project.update(source.replace("mon", "mon\n    - tue"))
    assert "        days:\n        - lun\n        - TUE\n" in written


@pytest.mark.parametrize(
    ("name", "source", "theirs", "expected"),
    [
        ("a.json", '{"a": "go"}', '{"a": null}', '{"a": "GO"}'),
        ("a.yml", "en:\n  a: go\n", "fr:\n", "fr:\n  a: GO\n"),
        ("a.yml", "en:\n  a: go\n", "fr:\n  a:\n", "fr:\n  a: GO\n"),
        (
            "a.yml",
            "p:\n  a: go\n  b: up\nc: on it\n",
            "p:\n  a: va # relu\n",
            "p:\n  a: va # relu\n  b: UP\nc: ON IT\n",
        ),
        ("a.strings", "a = go;\nb = up;", "a = va; // relu", 'a = va; // relu\nb = "UP";'),
    ],
)
def test_an_update_fills_the_gaps_and_moves_no_comment(app, name, source, theirs, expected):
    project = app(name)
    assert project.update(source, theirs) == expected and not project.saved


def test_an_update_of_yaml_keeps_its_anchors(app):
    project, source = app("a.yml"), "a: &x go\nb: stop\nc: *x\n"
    project.update(source)
    assert project.update(source + "d: up\n") == "a: &x GO\nb: STOP\nc: *x\nd: UP\n"


def test_a_translation_that_names_the_sources_language_is_a_fault_and_is_mended(app):
    project = app("a.yml", target="no")
    assert [*project.faults("en:\n  a: go", "en:\n  a: gå")] == ["its locale"]
    assert project.update() == '"no":\n  a: gå'


def test_a_new_key_of_a_strings_file_brings_its_comment(app):
    theirs = '/* Relu */\n"a" = "va";\n'
    written = app("a.strings").update('"a" = "go";\n\n/* A verb */\n"b" = "stop";\n', theirs)
    assert written.startswith(theirs) and written.endswith('/* A verb */\n"b" = "STOP";\n')


def test_arb_needs_no_metadata_in_its_translation(app):
    assert app("a.arb").update('{"a": "go", "@a": {}}', '{"a": "va"}') == '{"a": "va"}'


def test_a_whole_list_of_weekdays_or_months_gets_the_languages_own_names(tmp_path):
    months = ", ".join(calendar.month_name[1:])
    (source := tmp_path / "en.yml").write_text(
        "en:\n  days: [Sun, Mon, Tue, Wed, Thu, Fri, Sat]\n  star: Sun\n"
        f"  month_names: [~, {months}]\n  menu: [{months}]\n"
    )
    engine = {"command": ["sed", "s/June/ИЮНЬ/"]}
    translator = raytm.Translator(engine, {"June": "ИЮНЬ"}, source="en", target="ru")
    translator.translate_document(source, output := tmp_path / "ru.yml")
    written = output.read_text("utf-8")
    assert "[вс, пн, вт, ср, чт, пт, сб]\n  star: Sun\n" in written
    assert "[~, января, февраля," in written
    assert "[январь, февраль, март, апрель, май, ИЮНЬ," in written
