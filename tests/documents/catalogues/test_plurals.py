import json
import re

import pytest

import raytm
from raytm import Translator

SHAPES = {
    "a.json": ("{{{}}}", '"n_{}": "{}"', ", "),
    "a.yml": ("n:\n{}\n", "  {}: {}", "\n"),
    "a.xml": (
        '<resources><plurals name="n">\n  {}\n</plurals></resources>',
        '<item quantity="{}">{}</item>',
        "\n  ",
    ),
    "a.stringsdict": (
        "<plist><dict><key>n</key><dict><key>NSStringFormatSpecTypeKey</key>"
        "<string>NSStringPluralRuleType</string>{}</dict></dict></plist>",
        "<key>{}</key><string>{}</string>",
        "",
    ),
}
RUSSIAN = {"one": "see %d файл", "few": "see %d файла", "many": "see %d файлов"}


def plural(name, **forms):
    whole, form, joint = SHAPES[name]
    return whole.format(joint.join(form.format(*each) for each in forms.items()))


def english(name, noun="file"):
    return plural(name, one=f"see one {noun}", other=f"see %d {noun}s")


@pytest.mark.parametrize("name", SHAPES)
def test_each_form_of_the_language_is_written_with_its_count(translated, name):
    many = dict.fromkeys(["few", "many", "other"], "SEE %d FILES")
    assert translated(name, english(name), target="ru") == plural(name, one="SEE %d FILE", **many)
    assert translated(name, english(name), target="de") == plural(
        name, one="SEE ONE FILE", other="SEE %d FILES"
    )


@pytest.mark.parametrize("name", SHAPES)
def test_a_form_is_left_out_only_where_no_program_could_ask_for_it(translated, name):
    written = translated(name, english(name), target="ja")
    assert ("ONE FILE" in written) == (name in ("a.json", "a.yml")) and "%d FILES" in written


@pytest.mark.parametrize("name", SHAPES)
def test_an_update_adds_what_is_missing_and_loses_no_form(app, name):
    project = app(name, target="ru")
    theirs = plural(name, one=RUSSIAN["one"], few=RUSSIAN["few"], other=RUSSIAN["few"])
    assert [id.strip("]")[-4:] for id in project.faults(english(name), theirs)] == ["many"]
    forms = RUSSIAN | {"many": "SEE %d FILES", "other": RUSSIAN["few"]}
    assert project.update() == plural(name, **forms)
    assert "файл" not in project.update(english(name, "page"))
    assert sorted(project.saved) == [RUSSIAN["one"], RUSSIAN["few"], RUSSIAN["few"]]


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("fr", {"one": "voir un fichier", "other": "voir %d fichiers"}),
        ("ja", {"other": "計 %d 個のファイルを見る"}),
        ("ja", {"one": "計 %d 個のファイルを見る", "other": "計 %d 個のファイルを見る"}),
        (
            "de",
            {"zero": "siehe die Dateien", "one": "siehe eine Datei", "other": "siehe %d Dateien"},
        ),
    ],
)
def test_a_person_may_write_fewer_forms_or_more(app, name, language, forms):
    project, theirs = app(name, target=language), plural(name, **forms)
    assert not project.faults(english(name), theirs)
    assert project.update() == project.update() == theirs


@pytest.mark.parametrize("is_divided", [True, False])
def test_a_text_and_a_plural_may_translate_each_other(app, is_divided):
    texts = "n: see %d files\n", plural("a.yml", **RUSSIAN, other=RUSSIAN["few"])
    source, theirs = texts if is_divided else (english("a.yml"), "n: see %d шт.\n")
    project = app("a.yml", target="ru")
    assert not project.faults(source, theirs) and project.update() == theirs
    written = project.update(source.replace("files", "pages"))
    assert "PAGES" in written and written.isascii() and project.saved
    assert project.update() == written


def test_a_form_that_also_serves_21_must_show_its_count(app):
    theirs = plural("a.xml", **RUSSIAN | {"one": "see один файл"}, other=RUSSIAN["few"])
    faults = app("a.xml", target="ru").faults(english("a.xml"), theirs)
    assert faults == {"n[one]": "lost or misplaced %d"}


def test_a_renamed_plural_takes_each_of_its_forms_along(app):
    project, theirs = app("a.json", target="ru"), plural("a.json", **RUSSIAN, other="see %d ф.")
    project.update(english("a.json"), theirs)
    assert project.update(english("a.json").replace("n_", "m_")) == theirs.replace("n_", "m_")


def test_a_copy_stays_a_copy(app):
    project, copy = app("a.yml"), Translator("copy", source="en", target="ru")
    project.source.write_text(text := "en:\n  n: {one: a file, other: '%d files'}")
    for _ in range(2):
        copy.translate_document(project.source, project.output)
        assert project.output.read_text() == text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ({"gender_other": "other", "has_one": "a", "has_many": "b"}, None),
        (
            {"n": "{{count}} cat", "n_other": "{{count}} cats"},
            {"n": "CAT", "n_one": "CAT", "n_few": "CATS", "n_many": "CATS", "n_other": "CATS"},
        ),
        (
            {"n_ordinal_one": "{{count}} st", "n_ordinal_other": "{{count}} th"},
            {"n_ordinal_one": "ST", "n_ordinal_other": "TH"},
        ),
    ],
)
def test_json_has_the_plurals_that_i18next_reads(translated, source, expected):
    written = json.loads(translated("a.json", json.dumps(source), target="pl"))
    expected = expected or {key: text.upper() for key, text in source.items()}
    assert {key: text.split()[-1] for key, text in written.items()} == expected


def test_plurals_that_cannot_get_more_forms_are_counted(translated, caplog):
    translated("a.json", '{"a": "one cat|:count cats", "b_plural": "cats"}', target="ru")
    assert "keep the source's forms: 2" in caplog.text


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        (
            "ru",
            "one {a cat} other {# cats}",
            "one {# CAT} few {# CATS} many {# CATS} other {# CATS}",
        ),
        ("ru", "one {it} other {# cats}", "one {# CATS} few {# CATS} many {# CATS} other {# CATS}"),
        ("fr", "=1{a cat} other{{n} cats}", "=1{A CAT} one{{n} CAT} other{{n} CATS}"),
        ("de", "=1{a cat} other{# cats}", "=1{A CAT} other{# CATS}"),
        ("ja", "=0 {none} one {a cat} other {# cats}", "=0 {NONE} other {# CATS}"),
    ],
)
def test_an_icu_plural_gets_the_branches_of_its_language(
    translator_with, language, source, expected
):
    result = translator_with(target=language).translate(f"{{n, plural, {source}}}")
    assert (result.text, result.flags) == (f"{{n, plural, {expected}}}", [])


@pytest.mark.parametrize(
    ("branches", "fault"),
    [
        ("one {# кот} few {# кота} other {# котов}", None),
        ("one {# кот} other {# котов}", "has no branch few"),
        ("one {один кот} few {# кота} other {# котов}", "lost or misplaced {n}"),
    ],
)
def test_an_icu_plural_is_checked_for_the_branches_of_its_language(branches, fault):
    source = "{n, plural, one {One cat} other {# cats}}"
    [checked] = raytm.check([source], [f"{{n, plural, {branches}}}"], "en", "ru")
    faults = [flag.message for flag in checked.flags if flag.is_fault]
    assert [bool(re.match(re.escape(fault or "-"), each)) for each in faults] == [True] * bool(
        fault
    )


def test_an_icu_plural_gains_its_forms_even_if_its_words_are_the_same_in_both_languages():
    line = "{n, plural, =1{{n} image} other{{n} images}}"
    same = Translator({"command": ["cat"]}, source="en", target="fr").translate(line)
    assert " one{{n} image} " in same.text
    assert Translator("copy", source="en", target="fr").translate(line).text == line
