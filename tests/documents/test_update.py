import csv
import errno
import io
import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest
from filelock import FileLock

from raytm.core.errors import InputError
from raytm.documents.updating import terms
from raytm.documents.updating.basis import Basis
from raytm.glossary.glossary import Glossary
from raytm.segments.results import Translation

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


class Project:
    """A source and its output, and an engine that writes capitals."""

    def __init__(self, folder, suffix, translator):
        self.source, self.output = folder / f"en.{suffix}", folder / f"fr.{suffix}"
        self.translator = translator

    def update(self, source=None, **options):
        if source is not None:
            self.source.write_bytes(source.encode() if isinstance(source, str) else source)
        self.translator.engine.asked.clear()
        results = self.translator.translate_document(self.source, self.output, **options)
        self.asked = self.translator.engine.asked
        self.flags = {(text or new.text, f.kind) for text, new in results for f in new.flags}
        return self.output.read_bytes().decode(errors="replace")

    def edit(self, old, new):
        assert old.encode() in self.output.read_bytes()
        self.output.write_bytes(self.output.read_bytes().replace(old.encode(), new.encode()))

    @property
    def saved(self):
        table = self.output.parent / ".raytm" / f"{self.output.name}.saved.csv"
        lines = io.StringIO(table.read_text("utf-8-sig") if table.exists() else "")
        return [(row["unit"], row["text"]) for row in csv.DictReader(lines)]

    @property
    def copies(self):
        return [path.read_bytes() for path in self.output.parent.glob(".raytm/*.saved-*")]


@pytest.fixture
def project(tmp_path, translator_with):
    def make(suffix, source=None, output=None, **options):
        made = Project(tmp_path, suffix, translator_with(**options))
        if output is not None:
            made.output.write_bytes(output.encode())
        if source is not None:
            made.update(source)
        return made

    return make


def test_only_what_is_new_or_changed_is_translated_and_an_edit_stays(project):
    app = project("json", '{"a": "one", "b": "two", "c": "three", "d": "four"}')
    app.edit("ONE", "un")
    written = app.update('{"a": "one", "n": "new", "b": "two more", "c": "three"}')
    assert written == '{"a": "un", "n": "NEW", "b": "TWO MORE", "c": "THREE"}'
    assert app.asked == ["new", "two more"] and not app.saved


def test_a_persons_text_whose_source_changed_is_saved_and_flagged_until_it_is_edited(project):
    app = project("json", '{"a": "take one", "b": "stop"}')
    app.edit("TAKE ONE", "prenez-en un")
    app.edit("STOP", "halte")
    app.update()
    assert app.update('{"a": "take two"}') == '{"a": "TAKE TWO"}'
    assert app.saved == [("a", "prenez-en un"), ("b", "halte")]
    app.update()
    assert ("take two", "update") in app.flags
    app.edit("TAKE TWO", "prenez-en deux")
    app.update()
    assert not app.flags


@pytest.mark.parametrize("form", ['{{"a": "{}"}}', "# 1\n\n{}\n"])
def test_a_translation_that_changed_along_with_its_source_stays_and_is_flagged(project, form):
    app = project("json" if "a" in form else "md", form.format("Take 5 mg daily."))
    app.edit("TAKE 5 MG DAILY.", "Prenez 10 mg par semaine.")
    for _ in range(2):
        assert "Prenez 10 mg par semaine." in app.update(form.format("Take 10 mg weekly."))
        assert app.flags == {("Take 10 mg weekly.", "pairing")} and not (app.asked or app.saved)


@pytest.mark.parametrize(
    ("suffix", "old", "edit", "new"),
    [
        ("json", '{"a": "Take 5 mg."}', ("TAKE 5 MG", "Prenez 5 mg"), '{"a": "Take 10 mg."}'),
        ("json", '{"a": "Hello."}', ("HELLO", "Salut"), '{"a": "Hello, {name}."}'),
        ("md", "Keep it in a cool and dry place.", ("DRY", "SEC"), "Shake the bottle before use."),
    ],
)
def test_an_edit_that_was_made_for_the_old_source_is_saved(project, suffix, old, edit, new):
    app = project(suffix, old)
    app.edit(*edit)
    assert edit[1] not in app.update(new) and edit[1] in app.saved[0][1]


def test_a_saved_text_is_no_formula(project):
    app = project("json", '{"a": "sum", "b": "more"}', '{"a": "=somme"}')
    app.update('{"b": "more"}')
    assert app.saved == [("a", "'=somme")]


def test_on_the_first_day_people_keep_their_order_their_layout_and_their_own_keys(project):
    theirs = '{\r\n\t"z": "zède",\r\n\t"own": "à nous",\r\n\t"e": "",\r\n\t"a": "un"\r\n}'
    source = {"a": "one", "menu": {"open": "open"}, "e": "empty", "z": "zed"}
    app = project("json", json.dumps(source, indent=2), theirs)
    assert app.update() == (
        '{\r\n\t"z": "zède",\r\n\t"own": "à nous",\r\n\t"e": "EMPTY",\r\n\t"a": "un",\r\n'
        '\t"menu": {\r\n\t  "open": "OPEN"\r\n\t}\r\n}'
    )


def test_a_new_term_redoes_only_raytms_units_that_have_it(project):
    app = project("json", '{"a": "a zebra", "b": "the zebra", "c": "a horse"}')
    app.edit("THE ZEBRA", "le cheval rayé")
    app.translator.glossary = {"zebra": "ZEBRA"}
    assert "le cheval rayé" in app.update()
    assert set(app.asked) == {"a zebra"} and ("the zebra", "term") in app.flags


def test_a_new_match_redoes_its_unit_and_stays_when_the_memory_is_left_out(project, tmp_path):
    project("json", '{"a": "Open it. Now.", "b": "close"}')
    (tmp_path / "memory.tsv").write_text("Open it.\tOuvrez-le.\nclose\tfermer\n")
    app = project("json", memory=tmp_path / "memory.tsv")
    assert app.update() == '{"a": "Ouvrez-le. NOW.", "b": "fermer"}'
    assert '"fermer"' in project("json").update()


def test_another_beam_counts_as_another_engine(project):
    app = project("json", '{"a": "one", "b": "two"}')
    app.edit("ONE", "un")
    app.update(beam=2)
    assert app.asked == ["two"]


def test_a_persons_text_is_checked_as_it_stands(project):
    app = project("md", "Take 5 mg.\n")
    app.edit("TAKE 5 MG", "Prenez 50 mg")
    app.update()
    assert {kind for _, kind in app.flags} & {"number", "quantity"}
    app.edit("50", "5")
    app.update()
    assert not app.flags


def test_a_unit_that_got_no_translation_is_tried_again(project):
    app = project("json", '{"a": "one", "b": "two"}')
    app.edit("ONE", "un")
    app.update()
    broken = project("json", change=lambda _: "")
    source = '{"a": "one more", "b": "two more", "c": "new"}'
    for _ in range(2):
        assert broken.update(source) == '{"a": "un", "b": "two more", "c": "new"}'
        assert {text for text, kind in broken.flags if kind == "empty"} == {
            *json.loads(source).values()
        }
    assert app.update() == '{"a": "ONE MORE", "b": "TWO MORE", "c": "NEW"}'
    assert app.saved == [("a", "un")]


def test_a_translation_with_no_words_is_not_made_again_and_again(project):
    app = project("md", "ten\n\nmore\n", change=lambda text: {"ten": "10"}.get(text, text.upper()))
    assert app.update() == "10\n\nMORE\n" and not app.asked
    assert app.update("ten\n\nmore\n\nlast\n") == "10\n\nMORE\n\nLAST\n"


def test_a_renamed_key_keeps_a_persons_translation(project):
    app = project("json", '{"old": "open"}', '{"old": "ouvrir"}')
    assert app.update('{"new": "open"}') == '{"new": "ouvrir"}'
    assert ("open", "update") in app.flags and not app.saved


def test_keys_that_are_renumbered_or_nested_keep_their_translations(project):
    theirs = '{"s1": "laver", "s2": "rincer", "s3": "sécher"}'
    app = project("json", '{"s1": "wash", "s2": "rinse", "s3": "dry"}', theirs)
    written = app.update('{"s1": "wet", "s2": "wash", "s3": "rinse"}')
    assert written == '{"s1": "WET", "s2": "laver", "s3": "rincer"}'
    assert app.asked == ["wet"] and app.saved == [("s3", "sécher")]
    app = project(
        "json", '{"verb": "open", "state": "open"}', '{"verb": "ouvrir", "state": "ouvert"}'
    )
    written = app.update('{"door": {"state": "open", "verb": "open"}}')
    assert json.loads(written) == {"door": {"state": "ouvert", "verb": "ouvrir"}}


def test_a_key_that_a_file_has_twice_keeps_both_of_its_texts(project):
    source = '{{"a": "one", "b": "two", "c": "{}", "a": "four"}}'
    app = project("json", source.format("three"))
    assert app.update(source.format("six")) == '{"a": "ONE", "b": "TWO", "c": "SIX", "a": "FOUR"}'
    app.update(beam=2)
    assert set(app.asked) == {"one", "two", "six", "four"}


def test_an_item_at_the_start_of_a_list_shifts_no_translation(project):
    app = project("json", '{"n": 1, "tips": ["rest well", "drink much water"]}')
    app.edit("REST WELL", "REST bien")
    written = app.update('{"n": 2, "tips": ["first", "rest well", "drink much water"]}')
    assert json.loads(written) == {"n": 2, "tips": ["FIRST", "REST bien", "DRINK MUCH WATER"]}


def test_android_keeps_comments_and_further_plurals_and_gains_a_namespace(project):
    plurals = '  <plurals name="p">\n    <item quantity="other">{}</item>{}\n  </plurals>\n'
    many = '\n    <item quantity="many">%d de fichiers</item>'
    theirs = f"<resources>\n  <!-- relu -->\n{plurals.format('%d fichiers', many)}</resources>"
    fixed = '  <string name="app" translatable="false">App</string>\n'
    app = project(
        "xml",
        f"<resources>\n{fixed}{plurals.format('%d files', '')}</resources>",
        theirs,
        target="ja",
    )
    assert app.update() == theirs
    new = '  <string name="s">{} <x:g>%s</x:g></string>\n</resources>'
    written = app.update(
        f'<resources xmlns:x="urn:x">\n{plurals.format("%d items", "")}' + new.format("hi")
    )
    assert written == (
        f'<resources xmlns:x="urn:x">\n  <!-- relu -->\n{plurals.format("%d ITEMS", many)}'
        + new.format("HI")
    )
    assert ("%d de fichiers", "update") in app.flags


GUIDE = "# Setup\n\nRun the [tool](a.md) twice.\n\n```\nrun # now\n```\n\nThen wait 5 minutes.\n"
THEIRS = (
    "# Installation\n\nLancez deux fois\nl'[outil](a.md).\n\n"
    "```\nrun # là\n```\n\nAttendez 5 minutes.\n"
)


def test_markdown_keeps_a_persons_line_breaks_and_code(project):
    app = project("md", GUIDE, THEIRS)
    written = app.update(GUIDE.replace("Then", "Log in.\n\nThen").replace("Setup", "Start"))
    assert written == THEIRS.replace("Attendez", "LOG IN.\n\nAttendez").replace(
        "Installation", "START"
    )
    assert app.saved == [("line 1", "Installation")] and not app.copies


def test_a_new_address_goes_into_a_persons_words(project):
    app = project("md", GUIDE, THEIRS)
    assert "Lancez deux fois l'[outil](b.md)." in app.update(GUIDE.replace("a.md", "b.md"))
    assert not app.asked


def test_code_that_both_changed_follows_the_source_and_the_file_is_saved(project):
    app = project("md", GUIDE, THEIRS)
    assert app.update(GUIDE.replace("run #", "go #")) == THEIRS.replace("run # là", "go # now")
    assert app.copies == [THEIRS.encode()]


def test_a_description_that_a_person_shortened_stays_with_its_image(project):
    source = "Look.\n\n![A long account of all that the picture has to show us](a.png)\n"
    app = project("md", source, theirs := "Voyez.\n\n![Vue](fr/a.png)\n")
    assert app.update() == theirs


def test_a_page_gains_an_element_beside_one_that_a_person_added(project):
    app = project("html", "<h1>title</h1>\n<ul><li>one</li></ul>")
    app.edit("</h1>", "</h1>\n<p>Note du traducteur</p>")
    written = app.update("<h1>title</h1>\n<h2>sub</h2>\n<ul><li>one</li></ul>")
    assert (
        written == "<h1>TITLE</h1>\n<p>Note du traducteur</p>\n<h2>SUB</h2>\n<ul><li>ONE</li></ul>"
    )


@pytest.mark.parametrize(
    ("theirs", "written"),
    [("Dormez 8 heures.", "Dormez 8 heures."), ("Note de Jo.", "Note de Jo.\n\nSLEEP 8 HOURS.")],
)
def test_a_paragraph_that_both_files_gained_is_a_pair_only_if_it_fits(project, theirs, written):
    app = project("md", "Eat well.\n\nWalk daily.\n")
    app.edit("WELL.", f"WELL.\n\n{theirs}")
    source = "Eat well.\n\nSleep 8 hours.\n\nWalk daily.\n"
    assert app.update(source) == f"EAT WELL.\n\n{written}\n\nWALK DAILY.\n"
    assert {kind for _, kind in app.flags} & {"pairing", "extra"}


def test_subtitles_follow_new_times_and_keep_their_sentences(project):
    def cues(start, *texts):
        return "\n".join(f"{n}\n0:0{n},{start} --> 0:0{n},9\n{t}\n" for n, t in enumerate(texts, 1))

    source = "It is late", "and I am tired.", "Good night."
    app = project("srt", cues(0, *source), cues(0, "Il est tard.", "Je suis las", "Bonne nuit."))
    written = app.update(cues(1, *source, "Bye."))
    assert written == cues(1, "Il est tard.", "Je suis las", "Bonne nuit.", "BYE.")


def test_lines_that_raytm_wrapped_stay_one_paragraph(project):
    source = "This paragraph was wrapped by hand at some sixty columns and\ngoes on here.\n"
    wrapped = "Ce paragraphe a été coupé à la main à soixante colonnes. Maintenant il continue ici."
    app = project("txt", source, change=lambda _: wrapped)
    assert "colonnes.\nMaintenant" in app.update()
    assert app.update("Title\n").count("Maintenant") == 1


def test_a_catalogue_keeps_what_a_reviewer_approved(project):
    template = 'msgid "open"\nmsgstr ""\n\nmsgid "close"\nmsgstr ""\n'
    app = project("po", template)
    app.edit('#, fuzzy\nmsgid "open"', 'msgid "open"')
    plural = '\nmsgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    written = app.update(template + plural, beam=2)
    assert "open" not in app.asked and "close" in app.asked
    assert 'fuzzy\nmsgid "open"' not in written and 'msgstr[1] "%d FILES"' in written


def test_xliff_says_on_the_first_day_that_a_source_has_changed(project):
    def xliff(*units):
        body = "".join(f'<trans-unit id="{n}">{each}</trans-unit>' for n, each in enumerate(units))
        return f'<xliff version="1.2"><file source-language="en"><body>{body}</body></file></xliff>'

    theirs = "<source>one</source><target>un</target>", "<source>two</source><target>deux</target>"
    app = project("xlf", xliff("<source>one</source>", "<source>three</source>"), xliff(*theirs))
    written = app.update()
    assert theirs[0] in written and ">THREE<" in written and ("1", "deux") in app.saved


def test_a_kept_entry_gets_the_templates_comments_and_keeps_its_translators(project):
    theirs = '# relu\n#. A verb\n#: a.c:1\n#, fuzzy\nmsgid "open"\nmsgstr "ouvrir"\n'
    app = project("po", '#. A verb\n#: a.c:1\nmsgid "open"\nmsgstr ""\n', theirs)
    assert app.update() == theirs
    written = app.update('#. A button\n#: b.c:2\n#, max-length:4\nmsgid "open"\nmsgstr ""\n')
    assert written == (
        '# relu\n#. A button\n#: b.c:2\n#, fuzzy, max-length:4\nmsgid "open"\nmsgstr "ouvrir"\n'
    )
    assert app.flags == {("open", "length")} and not app.saved


@pytest.mark.parametrize(
    ("form", "label"),
    [
        ('<xliff version="1.2"><file><body><trans-unit id="a">{0}{1}</trans-unit></body>', "from"),
        (
            '<xliff version="2"><file><unit id="a"><notes>{1}</notes><segment>{0}</segment></unit>',
            "category",
        ),
    ],
)
def test_a_kept_unit_gets_the_sources_notes_and_keeps_its_translators(project, form, label):
    def xliff(target, *notes):
        return form.format(f"<source>open</source>{target}", "".join(notes)) + "</file></xliff>"

    old, new = (f'<note {label}="developer">{text}</note>' for text in ("A verb", "A button"))
    target, own = "<target>ouvrir</target>", "<note>relu</note>"
    app = project("xlf", xliff("", old), xliff(target, own, old))
    assert app.update(xliff("", new)) in (xliff(target, own, new), xliff(target, new, own))
    assert not app.saved


def test_a_new_translation_that_is_too_long_is_a_fault(project):
    app = project(
        "xml", '<resources><!-- CHAR LIMIT=3 --><string name="a">open</string></resources>'
    )
    assert app.flags == {("open", "length")}


def word(*paragraphs, image=b"en"):
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in paragraphs)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        document = f'<w:document xmlns:w="{W}"><w:body>{body}<w:sectPr/></w:body></w:document>'
        archive.writestr("word/document.xml", document)
        archive.writestr("word/media/a.png", image)
    return content.getvalue()


def test_word_keeps_a_localised_image_until_the_source_changes_its_own(project):
    app = project("docx", word("Take 2 tablets.", "Keep dry."))
    app.output.write_bytes(word("Prenez 2 comprimés.", "KEEP DRY.", image=b"<french>"))
    written = app.update(word("Take 2 tablets.", "Rest.", "Keep dry."))
    assert all(each in written for each in ("Prenez 2", "REST.", "<french>")) and not app.copies
    before = app.output.read_bytes()
    written = app.update(word("Take 2 tablets.", "Rest.", "Keep dry.", image=b"<new>"))
    assert "Prenez 2" in written and "<new>" in written and app.copies == [before]


@pytest.mark.parametrize(
    ("suffix", "source", "theirs", "problem"),
    [
        ("json", '{"a": "one"}', '{"a": "un",}', "line 1"),
        (
            "md",
            "# One\n\nA long paragraph of it.\n\nMore.",
            "- 1 a\n- 2 b\n- 3 c",
            "cannot be aligned",
        ),
    ],
)
def test_an_output_that_cannot_be_updated_stays_until_it_is_overwritten(
    project, suffix, source, theirs, problem
):
    app = project(suffix, output=theirs)
    with pytest.raises(InputError, match=f"(?s)fr.{suffix}.* {problem}.*--overwrite"):
        app.update(source)
    assert app.output.read_text() == theirs
    assert "ONE" in app.update(overwrite=True) and app.copies == [theirs.encode()]
    app.update(source.replace("ne", "ther"), overwrite=True)
    assert len(app.copies) == 1


def test_an_output_in_another_language_is_refused(project):
    project("json", '{"a": "one"}')
    with pytest.raises(InputError, match="is a translation into fr"):
        project("json", target="de").update()


def test_an_edit_that_is_made_while_the_engine_works_is_not_overwritten(project):
    app = project("json", '{"a": "one"}')
    slow = project("json", change=lambda text: app.edit("ONE", "un") or text)
    with pytest.raises(InputError, match="changed while raytm was at work"):
        slow.update('{"a": "one", "b": "two"}')
    assert app.update() == '{"a": "un", "b": "TWO"}'


def test_a_run_waits_while_another_one_writes(project, tmp_path):
    app = project("json", '{"a": "one"}')
    with ThreadPoolExecutor() as pool:
        with FileLock(tmp_path / ".raytm" / "lock"):
            waiting = pool.submit(app.update, '{"a": "one", "b": "two"}')
            assert not wait([waiting], 0.3).done
            app.edit("ONE", "un")
        with pytest.raises(InputError, match="changed while raytm was at work"):
            waiting.result()
    assert app.update() == '{"a": "un", "b": "TWO"}'


def test_of_two_runs_at_once_the_later_one_writes_nothing(project):
    app = project("json", '{"a": "one"}')
    slow = project("json", change=lambda text: app.update('{"a": "one", "b": "three"}') and text)
    with pytest.raises(InputError, match="another run updated"):
        slow.update('{"a": "one", "b": "two"}')
    assert app.update() == '{"a": "ONE", "b": "THREE"}' and not app.asked


def test_a_large_file_is_matched_once_and_still_follows_its_glossary_and_memory(
    project, tmp_path, monkeypatch
):
    monkeypatch.setattr(terms, "CACHED_FROM_UNITS", 1)
    matched, match = set(), Glossary.match
    monkeypatch.setattr(Glossary, "match", lambda own, text: matched.add(text) or match(own, text))
    monkeypatch.setattr(Basis, "check", lambda *_: ("", Translation("")))
    memory = tmp_path / "memory.tsv"
    memory.write_text("go\taller\nopen\touvrir\nstop\thalte\nis\test\nopen\touvert\n")
    source = {"a": "a zebra", "b": "far", "c": "go", "d": "open"}
    app = project("json", json.dumps(source), glossary={"horse": "HORSE"}, memory=memory)
    matched.clear()
    assert json.loads(app.update(json.dumps(source | {"c": "is"})))["d"] == "ouvert"
    assert "a zebra" not in matched
    app.translator.glossary = {"zebra": "ZEBRA"}
    app.update()
    assert set(app.asked) == {"a zebra"}
    memory.write_text("far\tloin\n")
    assert "loin" in project("json", glossary={"zebra": "ZEBRA"}, memory=memory).update()


def test_a_damaged_record_loses_no_text_and_a_later_one_is_refused(project, tmp_path, caplog):
    app, record = project("json", '{"a": "one"}'), tmp_path / ".raytm" / "fr.json.record"
    record.write_bytes(b"\xff\0 nonsense\n")
    assert app.update(beam=2) == '{"a": "ONE"}' and not app.asked
    assert "fr.json.record, line 1 is damaged" in caplog.text
    record.write_text("raytm record 2\n")
    with pytest.raises(InputError, match="Upgrade raytm"):
        app.update()


class Killed(BaseException):
    pass


@pytest.mark.parametrize("error", [Killed(), OSError(errno.ENOSPC, "No space left on device")])
@pytest.mark.parametrize("moment", range(5))
def test_a_kill_or_a_full_disk_leaves_the_output_and_the_record_in_step(
    project, monkeypatch, error, moment
):
    app = project("json", '{"a": "one", "b": "two", "c": "three"}')
    app.edit("ONE", "un")
    app.update()
    renames, replace, unlink = [], os.replace, Path.unlink

    def failing(*paths):
        renames.append(paths)
        if len(renames) > moment:
            raise error
        replace(*paths)

    def cleaning(path, **options):
        # A process that was killed tidies nothing.
        if len(renames) <= moment or isinstance(error, OSError):
            unlink(path, **options)

    with monkeypatch.context() as patched, pytest.raises(type(error)):
        patched.setattr(os, "replace", failing)
        patched.setattr(Path, "unlink", cleaning)
        app.update('{"a": "one more", "b": "two more", "c": "three"}')
    app.edit("THREE", "trois")
    written = app.update('{"a": "one more", "b": "two again", "c": "three"}')
    assert written == '{"a": "ONE MORE", "b": "TWO AGAIN", "c": "trois"}'
    assert app.saved == [("a", "un")] and ("one more", "update") in app.flags
