import json

import pytest

import raytm

RESX = '<root><data name="a"><value>{}</value></data></root>'
SHAPES = {
    "a.properties": "a={}",
    "a.resx": RESX,
    "a.strings": '"a" = "{}";',
    "a.arb": '{{"a": "{}"}}',
    "a.json": '{{"a": "{}", "b": "{{n, select, other {{1}}}}"}}',
    "i18next.json": '{{"a": "{}"}}',
    "a.yml": 'a: "{}"',
}


def french(text):
    return text.replace("the ", "l'").replace("open", "{").replace("percent", "%")


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.properties", "see the {0} or the egg", "see l''{0} or l''egg"),
        ("a.properties", "see the egg", "see l'egg"),
        (
            "a.properties",
            "it''s the '{'egg'}' {0,date,dd MMM}",
            "it''s l'''{'egg'}' {0,date,dd MMM}",
        ),
        ("a.properties", "open it {0}", "'{' it {0}"),
        (
            "a.properties",
            "See the {0,choice,0#air|1#egg|1<{0} eggs}.",
            r"{0,choice,0#See l\u2019air.|1#See l\u2019egg.|1<See l\u2019{0} eggs.}",
        ),
        ("a.resx", "open {{it}} in {0,-5:N2}", "{{ {{it}} in {0,-5:N2}"),
        ("a.resx", "open it", "{ it"),
        ("a.strings", "5 percent of %1$#@n@", "5 %% of %1$#@n@"),
        ("a.strings", "^[%lld the egg](inflect: true)", "^[%lld l'egg](inflect: true)"),
        ("a.json", "see the <b>egg</b> of the {x}", "see l’<b>egg</b> of l’{x}"),
        ("i18next.json", "{0} the air|[1,*] :count the egg", "{0} l'air|[1,*] :count l'egg"),
    ],
)
def test_a_translation_is_escaped_by_its_syntax(translated, name, source, expected):
    shape = SHAPES[name]
    assert translated(name, shape.format(source), change=french) == shape.format(expected)
    assert not translated.flags


@pytest.mark.parametrize(
    ("name", "source", "answer"),
    [
        ("a.arb", "see {x}", "voir {x} }"),
        ("a.strings", "see %@", "voir %@ %d"),
        ("a.resx", "see {0}", "voir {0} {1}"),
        ("a.yml", "see %{x}", "voir %{x} %{y}"),
    ],
)
def test_a_translation_that_would_break_its_program_is_not_written(
    translated, name, source, answer
):
    text = SHAPES[name].format(source)
    assert translated(name, text, change=lambda _: answer) == text
    [flag] = translated.flags
    assert flag.is_fault and flag.message.endswith(answer)


@pytest.mark.parametrize(
    ("name", "source", "text", "fault"),
    [
        ("a.properties", "{0} has gone", "{0} s''en va", None),
        ("a.properties", "{0} has gone", "{0} s'en va", "has a lone '"),
        ("a.properties", "It has gone", "Il s'en va", None),
        ("a.properties", "See {0} now", "Voir l'{0} d'abord", "lost or misplaced {0}"),
        ("a.resx", "See {0}", "Voir {0} }", "has a lone }"),
        ("a.strings", "%@ has %d", "%2$d dans %1$@", None),
        ("a.strings", "%@ has %lld", "%@ a %d", "lost or misplaced %lld"),
        ("a.arb", "See {x}", "Voir l'{x}", None),
        ("a.arb", "See {x}", "Voir {x} {", "has a { that"),
        ("a.json", "See <b>it</b> {x}", "Voir l'<b>un</b> {x}", "has l'<, whose apostrophe"),
        ("i18next.json", "See {{x}}", "Voir l'{{x}}", None),
        ("i18next.json", "See $t(a_one)", "Voir $t(a_few)", None),
        ("i18next.json", "See $t(a_one)", "Voir $t(b_one)", "lost or misplaced"),
        (
            "i18next.json",
            "The :attribute is bad",
            ":attribut est mauvais",
            "lost or misplaced :attr",
        ),
        ("a.yml", "%B %d, %Y", "%e %B %Y", None),
    ],
)
def test_check_reads_a_translation_by_its_syntax(app, name, source, text, fault):
    project, shape = app(name), SHAPES[name]
    found = project.faults(shape.format(source), shape.format(text)).get("a")
    assert (found and found[: len(fault or found)]) == fault
    assert project.update() == shape.format(text)
    assert any(flag.is_fault for flag in project.flags) == bool(fault)


@pytest.mark.parametrize(
    "text",
    [
        "{n, plural, one {# chat d'{x}} other {# chats de {x}}}",
        "{n, plural, one {# chat de {x}} other {# chats de {x}}} }",
    ],
)
def test_an_icu_line_that_no_longer_parses_is_a_fault(text):
    source = "{n, plural, one {# cat of {x}} other {# cats of {x}}}"
    [checked] = raytm.check([source], [text], "en", "fr")
    assert [flag.kind for flag in checked.flags] == ["placeholder"]


def test_a_line_that_may_be_icu_gets_a_warning_for_its_apostrophe():
    texts = ["Read the <b>article</b> by {date}."], ["Lire l'<b>article</b> avant {date}."]
    [flag] = raytm.check(*texts, "en", "fr")[0].flags
    assert "ICU reads as a quote" in flag.message and not flag.is_fault


def test_a_po_entry_is_escaped_by_the_syntax_that_its_flag_names(translated):
    written = translated("a.po", '#, java-format\nmsgid "the {0}"\nmsgstr ""\n', change=french)
    assert written.endswith("msgstr \"l''{0}\"\n")


def test_settings_and_date_patterns_stay_and_are_named(translated, caplog):
    patterns = "dd/MM/yyyy", "MMMM d, yyyy", "YYYY-MM-DD", "h:mm a", "%b %d", "yyyyMMdd'T'HHmm"
    data = {"type": "button", "backgroundColor": "red", "$ref": "a/b", "dates": patterns}
    labels = {"color": "colour", "kind": "Type of file", "a": ["add", "mass", "a day", "%d of %s"]}
    written = json.loads(translated("a.json", json.dumps(data | labels)))
    shouted = {"color": "COLOUR", "kind": "TYPE OF FILE", "a": ["ADD", "MASS", "A DAY", "%d OF %s"]}
    assert written == data | {"dates": [*patterns]} | shouted
    assert "stay as they are: 9 (type, backgroundColor, " in caplog.text
