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
        ("fr", ["%d FILE", "%d FILES"]),
        ("pl", ["ONE FILE", "%d FILES", "%d FILES"]),
        ("ru", ["%d FILE", "%d FILES", "%d FILES"]),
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
    assert FRENCH.partition("\n\n")[2] in written
    filled = polib.pofile(written).find("a cough")
    assert (filled.msgstr, filled.fuzzy) == ("A COUGH", True)
    assert "raytm: term: missed the term cough → toux" in filled.tcomment


def test_a_catalogue_in_another_language_is_refused(translated):
    with pytest.raises(InputError, match="has translations into fr"):
        translated("a.po", FRENCH + '\nmsgid "stop"\nmsgstr ""\n', target="de")


def test_a_broken_entry_is_named_by_its_line(translated):
    with pytest.raises(InputError, match="line 9: this is not PO syntax"):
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


HEADER = 'msgid ""\nmsgstr "Language: fr\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n'
ALLOW = 'msgid "Allow all access"\nmsgstr "Tout autoriser"\n\n'
DENY = 'msgid "Deny all access"\nmsgstr ""\n\n'


@pytest.mark.skipif(not shutil.which("msgmerge"), reason="gettext is not installed")
@pytest.mark.parametrize(
    ("is_drafted", "options", "template"),
    [
        (False, ["--previous"], DENY),
        (False, [], DENY + ALLOW.replace("Tout autoriser", "")),
        (True, [], DENY),
        (True, ["--previous"], DENY),
    ],
)
def test_what_msgmerge_guessed_is_translated_again_once(
    translated, translator_with, tmp_path, is_drafted, options, template
):
    old = HEADER + ALLOW
    if is_drafted:
        old = translated(
            "a.po", old.replace("Tout autoriser", ""), change=lambda _: "Tout autoriser"
        )
    (tmp_path / "old.po").write_text(old)
    (tmp_path / "new.pot").write_text(HEADER + template)
    words = ["msgmerge", "-q", *options, tmp_path / "old.po", tmp_path / "new.pot"]
    merged = subprocess.run(words, capture_output=True, check=True, text=True).stdout
    assert polib.pofile(merged).find("Deny all access").msgstr == "Tout autoriser"

    written = translated("b.po", merged)
    entry = polib.pofile(written).find("Deny all access")
    assert (entry.msgstr, entry.fuzzy) == ("DENY ALL ACCESS", True)
    assert '"Tout autoriser"' in entry.tcomment
    assert translated("c.po", written, change=str.lower) == written


def test_a_persons_draft_stays_and_is_counted(translated, caplog):
    text = HEADER + ALLOW + '#, fuzzy\nmsgid "Deny all access"\nmsgstr "Tout refuser"\n'
    assert translated("a.po", text) == text
    assert "may be a person's drafts stay as they are: 1" in caplog.text


def test_a_draft_that_a_person_edited_stays(translated):
    edited = translated("a.po", HEADER + ALLOW + DENY).replace("DENY ALL ACCESS", "Tout autoriser")
    assert translated("b.po", edited) == edited


def test_a_match_from_the_memory_is_not_fuzzy_unless_it_has_a_fault(translated, tmp_path):
    (tmp_path / "past.tsv").write_text("Deny all access\tTout refuser\nTake 5 mg.\tPrenez 50 mg.\n")
    text = f'{HEADER}#, fuzzy, no-wrap\n{DENY}msgid "Take 5 mg."\nmsgstr ""\n'
    sound, faulty = polib.pofile(translated("a.po", text, memory=tmp_path / "past.tsv"))
    assert (sound.msgstr, sound.flags, faulty.fuzzy) == ("Tout refuser", ["no-wrap"], True)


def test_escapes_are_read_and_written_as_gettext_has_them(translated):
    written = translated("a.po", r'msgid "caf\303\251\t\\ \x41"' + '\nmsgstr ""\n')
    assert written.endswith(r'msgstr "CAFÉ\t\\ A"' + "\n")


def test_a_header_may_give_its_language_by_name(translated):
    written = translated("a.po", HEADER.replace(": fr", ": French") + ALLOW + DENY)
    assert "DENY ALL ACCESS" in written
