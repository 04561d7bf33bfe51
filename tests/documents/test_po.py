import shutil
import subprocess

import polib
import pytest

from raytm.core.errors import InputError

TEMPLATE = r"""msgid ""
msgstr ""
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#: app.c:1
#, c-format
msgid "Open \"%s\"\n"
"now\n"
msgstr ""

#~ msgid "old"
#~ msgstr "vieux"

msgctxt "count"
msgid "One file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""
"""
FRENCH = 'msgid ""\nmsgstr "Language: fr\\n"\n\n#, fuzzy\nmsgid  "go"\nmsgstr ""\n"va"\n'


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("fr", ["ONE FILE", "%d FILES"]),
        ("pl", ["ONE FILE", "%d FILES", "%d FILES"]),
        ("ru", ["%d FILES"] * 3),
        ("ja", ["%d FILES"]),
    ],
)
def test_a_template_gets_the_language_and_its_plural_forms(translated, language, forms):
    catalogue = polib.pofile(translated("a.pot", TEMPLATE, target=language))
    single, obsolete, counted = catalogue
    assert catalogue.metadata["Language"] == language
    assert (single.msgstr, single.flags) == ('OPEN "%s"\nNOW\n', ["fuzzy", "c-format"])
    assert (obsolete.obsolete, obsolete.fuzzy, counted.fuzzy) == (True, False, True)
    assert list(counted.msgstr_plural.values()) == forms


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
def test_gettext_accepts_the_result(translated, tmp_path):
    translated("a.pot", "\ufeff" + TEMPLATE.replace("\n", "\r\n"), target="pl")
    words = ["msgfmt", "--check", "--use-fuzzy", "-o", tmp_path / "a.mo", tmp_path / "new-a.pot"]
    assert subprocess.run(words, capture_output=True).returncode == 0


def test_an_entry_with_a_translation_stays_as_it_is_written(translated):
    written = translated(
        "a.po", FRENCH + '\nmsgid "a cough"\nmsgstr ""\n', glossary={"cough": "toux"}
    )
    assert written.endswith(
        FRENCH.partition("\n\n")[2] + "\n# raytm: term: missed the term cough → toux\n"
        '#, fuzzy\nmsgid "a cough"\nmsgstr "A COUGH"\n'
    )


def test_a_catalogue_in_another_language_is_refused(translated):
    with pytest.raises(InputError, match="has translations into fr"):
        translated("a.po", FRENCH + '\nmsgid "stop"\nmsgstr ""\n', target="de")


def test_a_broken_entry_is_named_by_its_line(translated):
    with pytest.raises(InputError, match="line 9: this entry is not PO syntax"):
        translated("a.po", FRENCH + '\nmsgid "stop\nmsgstr ""\n')


@pytest.mark.parametrize(
    ("flag", "source", "expected"),
    [
        ("c-format", "5 percent of %d", "5 %% of %d"),
        ("c-format", "5 percent of all", "5 %% of all"),
        ("no-c-format", "5 percent of %d", "5 % of %d"),
        ("no-wrap", "5 percent of all", "5 % of all"),
    ],
)
def test_a_percent_sign_is_doubled_in_a_format_string(translated, flag, source, expected):
    entry = f'#, {flag}\nmsgid "{source}"\nmsgstr ""\n'
    written = translated("a.po", entry, change=lambda text: text.replace("percent", "%"))
    assert written.endswith(f'msgstr "{expected}"\n')
