import json

import pytest

from raytm import Translator
from raytm.core.errors import InputError
from raytm.memory.memory import Memory
from raytm.segments.message import Message
from raytm.segments.segment import Segment
from raytm.segments.units import Unit

UNITS = [
    ("Take one tablet.", "Prenez un cachet."),
    ("Rest. Drink water.", "Reposez-vous et buvez de l'eau."),
    ("Click <b>Save</b> now", "Cliquez maintenant sur <b>Enregistrer</b>"),
    ("Delete %s", "Supprimer"),
    ("Two\nlines", "Deux\nlignes"),
    ("Not yet", ""),
    ("🔍 Zoom in", "🔍 Agrandir"),
]


def remembering(*units, target="fr"):
    return Translator("copy", source="en", target=target, memory=Memory(units))


@pytest.fixture(scope="module")
def translator():
    return Translator("copy", source="en", target="fr", memory=Memory(UNITS))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Take one tablet.", "Prenez un cachet."),
        ("  Take  one tablet. ", "  Prenez un cachet. "),
        ("<p><i>Take one tablet.</i></p>", "<p><i>Prenez un cachet.</i></p>"),
        ("Rest. Drink water.", "Reposez-vous et buvez de l'eau."),
        ("Click <b>Save</b> now", "Cliquez maintenant sur <b>Enregistrer</b>"),
        ("Click Save now", "Cliquez maintenant sur Enregistrer"),
        ("Two lines", "Deux lignes"),
        ("🔍 Zoom in", "🔍 Agrandir"),
    ],
)
def test_an_exact_match_is_reused_codes_aside(translator, line, expected):
    translation = translator.translate(line)
    assert (translation.text, translation.origin, translation.flags) == (expected, "memory", [])


@pytest.mark.parametrize("line", ["take one tablet.", "Take one tablet", "Delete %s", "Not yet"])
def test_anything_less_goes_to_the_engine(translator, line):
    translation = translator.translate(line)
    assert (translation.text, translation.origin) == (line, None)


def test_a_sentence_of_a_line_is_reused(translator):
    translation = translator.translate("Hello there. Take one tablet.")
    assert (translation.text, translation.origin) == ("Hello there. Prenez un cachet.", None)


def test_a_reviewed_translation_outranks_the_glossary_and_is_flagged(translator):
    found = translator.translate("Take one tablet.", glossary={"tablet": "comprimé"})
    assert (found.text, found.origin) == ("Prenez un cachet.", "memory")
    assert [(flag.kind, flag.is_fault) for flag in found.flags] == [("term", True)]
    [term] = translator.translate("Take one tablet.", glossary={"tablet": "cachet"}).terms
    assert (term.status, term.translation) == ("exact", "cachet")


def test_a_match_with_a_fault_says_so():
    found = remembering(("Take 5 mg daily.", "Prenez 50 mg par jour.")).translate(
        "Take 5 mg daily."
    )
    assert found.text == "Prenez 50 mg par jour."
    assert [flag.is_fault for flag in found.flags] == [True]


def test_a_match_that_would_break_the_program_is_quoted_and_not_used(translator):
    [flag] = translator.translate("Delete %s").flags
    assert flag.kind == "match"
    assert flag.message.endswith("lost or misplaced %s: Supprimer")


def test_a_match_that_only_adds_an_address_is_reused():
    target = "Voyez le guide sur https://example.org/fr."
    assert remembering(("See the guide.", target)).translate("See the guide.").text == target


@pytest.mark.parametrize("as_unit", [False, True])
def test_a_translator_may_number_the_fields(as_unit):
    source, target = "Copied %d files to %s.", "Vers %2$s, %1$d fichiers copiés."
    line = Unit("a", Message(source, printf=True)) if as_unit else source
    found = remembering((source, target)).translate(line)
    assert (found.text, found.flags) == (target, [])


def test_an_icu_message_comes_back_with_the_branches_that_its_translator_wrote():
    source = "{n, plural, one {# <b>file</b>} other {# <b>files</b>}}"
    target = (
        "{n, plural, one {# <b>plik</b>} few {# <b>pliki</b>} many {# <b>plików</b>} "
        "other {# <b>pliku</b>}}"
    )
    found = remembering((source, target), target="pl").translate(source + " ")
    assert (found.text, found.origin, found.flags) == (target + " ", "memory", [])


PARAGRAPH = (
    "Shake the <b>bottle</b> well. Take 5 ml after each meal. Do not drive afterwards.",
    "Agitez bien le <b>flacon</b>. Prenez 5 ml après chaque repas. Ne conduisez pas ensuite.",
)


def test_a_paragraph_with_one_changed_sentence_keeps_the_others():
    found = remembering(PARAGRAPH).translate(PARAGRAPH[0].replace("meal", "walk"))
    assert found.text == (
        "Agitez bien le <b>flacon</b>. Take 5 ml after each walk. Ne conduisez pas ensuite."
    )


def test_a_part_of_a_paragraph_does_not_pass_for_a_reviewed_whole():
    found = remembering(PARAGRAPH).translate("Do not drive afterwards.")
    assert (found.text, found.origin) == ("Ne conduisez pas ensuite.", None)


@pytest.mark.parametrize(
    "target",
    [
        "Agitez bien le flacon et prenez 5 ml après chaque repas. Ne conduisez pas ensuite.",
        "Prenez 5 ml après chaque repas. Agitez bien le flacon. Ne conduisez pas ensuite.",
        "Agitez bien le flacon et prenez 5 ml après chaque repas. Attention. Ne conduisez pas.",
    ],
)
def test_sentences_that_were_joined_or_moved_are_not_paired(target):
    source = PARAGRAPH[0].replace("<b>", "").replace("</b>", "")
    line = source.replace("drive", "swim")
    assert remembering((source, target)).translate(line).text == line


def test_a_later_file_overrides_and_jsonl_says_where_a_line_came_from(command_in_process, tmp_path):
    (tmp_path / "old.tsv").write_text("Go on.\tAllez.\nStop now.\tHalte.\n")
    (tmp_path / "new.po").write_text('msgid "Go on."\nmsgstr "Continuez."\n')
    lines = (json.dumps({"text": text}) for text in ("Go on.", "Stop now.", "Wait."))
    (tmp_path / "in").write_text("\n".join(lines))
    memories = "--memory", tmp_path / "old.tsv", "--memory", tmp_path / "new.po"
    files = "-i", tmp_path / "in", "-o", tmp_path / "out", "--format", "jsonl"
    command_in_process("translate", "copy", "--from", "en", "--to", "fr", *memories, *files)
    written = map(json.loads, (tmp_path / "out").read_text().splitlines())
    assert [(each["text"], each.get("origin")) for each in written] == [
        ("Continuez.", "memory"),
        ("Halte.", "memory"),
        ("Wait.", None),
    ]


def test_a_large_memory_is_read_again_only_when_it_has_changed(tmp_path, monkeypatch):
    def translate():
        translator = Translator("copy", source="en", target="fr", memory=path)
        return translator.translate("Go <b>on</b>.").text

    monkeypatch.setattr("raytm.memory.files.CACHED_FROM_BYTES", 0)
    (path := tmp_path / "memory.tsv").write_text("Go <b>on</b>.\t<b>Allez</b> y.\n")
    assert translate() == "<b>Allez</b> y."
    with monkeypatch.context() as patch:
        patch.delattr("raytm.memory.files.read_rows")
        assert translate() == "<b>Allez</b> y."
    path.write_text("Go <b>on</b>.\t<b>Continuez</b>.\n")
    assert translate() == "<b>Continuez</b>."


@pytest.mark.parametrize(
    ("source", "correction"),
    [
        ('Tap <x id="5"/> to close', 'Pour fermer, touchez <x id="5"/>'),
        ('<x id="1"/>A <g id="2">red</g> car', '<x id="1"/>Une voiture <g id="2">rouge</g>'),
        ('Hello <ph id="1">%s</ph>, sit', '<ph id="1">%s</ph>, asseyez-vous'),
        ("First part.\n\nSecond part.", "Début.\n\nSuite."),
    ],
)
def test_a_correction_comes_back_with_its_codes_in_their_places(tmp_path, source, correction):
    xliff = (
        '<xliff version="1.2"><file source-language="en" target-language="fr"><body>'
        f'<trans-unit id="1"><source>{source}</source>{{}}</trans-unit></body></file></xliff>'
    )
    new, reviewed, output = (tmp_path / f"{name}.xlf" for name in ("new", "reviewed", "output"))
    new.write_text(xliff.format(""))
    reviewed.write_text(xliff.format(f"<target>{correction}</target>"), encoding="utf-8")
    Translator("copy", source="en", target="fr", memory=reviewed).translate_document(new, output)
    assert f">{correction}</target>" in output.read_text(encoding="utf-8")


def test_a_memory_that_cannot_be_decoded_names_its_own_option(tmp_path):
    (tmp_path / "a.tsv").write_bytes("Summer\tÉté\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"--memory '{path: FILE, encoding: cp1252}'"):
        Translator("copy", source="en", target="fr", memory=tmp_path / "a.tsv")


def test_a_unit_is_translated_as_its_source_is(translator):
    units = [Unit("a", Message("Click <b>Save</b> now")), Unit("b", Segment("Wait."))]
    assert [each.text for each in translator.translate(units)] == [UNITS[2][1], "Wait."]
    assert translator.translate(units[0]).origin == "memory"
