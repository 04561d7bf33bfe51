"""What a model is given to read, and what comes back: with the real T5, and a spy."""

import re
import sys
from functools import cache

import pytest

import raytm
from raytm import Translator
from raytm.core.errors import InputError
from raytm.engines.engine import Abilities, Candidate, Engine
from raytm.engines.spec import EngineSpec
from raytm.memory.memory import Memory


@pytest.fixture(scope="module")
def t5():
    @cache
    def into(target):
        try:
            return Translator("hf:google-t5/t5-small", source="en", target=target)
        except InputError:
            pytest.skip("T5 cannot be downloaded")

    return into


class Bracketer(Engine):
    """Shows what it was given, by writing it in brackets."""

    abilities = Abilities(translating=False)

    def translate(self, segments, strategy):
        return [[Candidate(f"«{segment.text}»")] for segment in segments]


class BracketerSpec(EngineSpec):
    def engines(self):
        return {"copy": Bracketer}


def faults(result):
    return [flag for flag in result.flags if flag.is_fault]


def bracketer(glossary=None, target="fr", **options):
    return Translator(BracketerSpec(copy=True), glossary, source="en", target=target, **options)


@pytest.mark.parametrize(
    "marked",
    [
        "1. «Install it.» 2. «Close it.»",
        "  (1)\t«Install it.»",
        "a)\t«Install it.»",
        "iv. «Install it.»",
        "- [ ] «Install it.»",
        "<b>2.3</b> «Install it.»",
        "<li>a) «Install it.»</li><li>b) «Close it.»</li>",
        "«A. Smith came.»",
        "«1.5 mg is enough.»",
    ],
)
def test_a_list_marker_never_reaches_a_model(marked):
    result = bracketer().translate(marked.replace("«", "").replace("»", ""))
    assert (result.text, result.flags) == (marked, [])


def test_a_marker_is_no_term_but_a_term_may_start_like_one():
    glossary = {"IV": "intraveineux", "A. Open Day": "A. Open Day"}
    numbered, named = bracketer(glossary).translate(["IV. Results", "A. Open Day is near."])
    assert (numbered.text, numbered.terms) == ("IV. «Results»", [])
    assert (named.text, len(named.terms)) == ("«A. Open Day is near.»", 1)
    [checked] = raytm.check(["IV. Results"], ["IV. Résultats"], "en", "fr", glossary)
    assert checked.flags == []


def test_a_memory_may_have_an_item_with_its_marker_or_without():
    memory = Memory([("1. Open it.", "1° Ouvrez-le."), ("Close it.", "Fermez-le.")])
    result = bracketer(memory=memory).translate("1. Open it. 2. Close it. 3. Go.")
    assert result.text == "1° Ouvrez-le. 2. Fermez-le. 3. «Go.»"


def test_a_marker_that_was_typed_into_a_page_stays(tmp_path):
    (page := tmp_path / "a.html").write_text("<p>(1) Open <b>it</b><br>b)&nbsp;Close it</p>")
    bracketer().translate_document(page, output := tmp_path / "b.html")
    assert output.read_text("utf-8") == "<p>(1) «Open <b>it</b>»<br>b)&nbsp;«Close it»</p>"


@pytest.mark.parametrize("target", ["fr", "de"])
def test_identifiers_are_kept(t5, target):
    lines = {
        "Order the red chair AB-12-RED today.": "AB-12-RED",
        "Stop a3f6004b-6f4f-4ea8-bee3-3741f4dc385f.": "a3f6004b-6f4f-4ea8-bee3-3741f4dc385f",
        "Check the value of __name__ first.": "__name__",
        "openFile() returns a number.": "openFile()",
        "Set user_name in the file.": "user_name",
        "Open summer-report.pdf and read it.": "summer-report.pdf",
    }
    for identifier, result in zip(lines.values(), t5(target).translate([*lines]), strict=True):
        assert (result.text.count(identifier), result.flags) == (1, []), result.text


def test_an_entry_for_an_identifier_applies(t5):
    glossary = {"user_name": "nom_usager", "file": "dossier"}
    result = t5("fr").translate("Set user_name and file_size here.", glossary=glossary)
    assert [term.translation for term in result.terms] == ["nom_usager"]
    assert ("file_size" in result.text, faults(result)) == (True, [])


@pytest.mark.parametrize(
    ("line", "target", "pattern"),
    [
        ("Delete %d photos?", "fr", r"\w+ %d photos ?\?"),
        ("Delete {0} photos?", "de", r".* \{0\} Fotos.*"),
        ("{count} files", "de", r"\{count\} \w+en"),
        ("%1$s sent you %2$d new messages.", "fr", r"%1\$s .* %2\$d \w+ messages\."),
        (
            "{n, plural, one {# file was deleted.} other {# files were deleted.}}",
            "fr",
            r"\{n, plural, one \{# \w+r a été \w+é\.\} other \{# \w+s ont été \w+s\.\}\}",
        ),
        ("{n, plural, one {# book is in room 1.}}", "fr", r".*\{# livre .* 1\.\}\}"),
        ("%d of the 33 files are open.", "de", r"%d .* 33 .*"),
    ],
)
def test_a_count_is_read_as_a_number(t5, line, target, pattern):
    result = t5(target).translate(line)
    assert (bool(re.fullmatch(pattern, result.text)), result.flags) == (True, []), result.text


def test_each_branch_is_translated_within_its_sentence(t5):
    line = "Ann added {g, select, male{his} female{her} other{their}} photo. Open it."
    result = t5("de").translate(line, glossary={"photo": "Bild"})
    branches = r"male\{Ann .* sein Bild.*\} female\{Ann .* ihr Bild.*\} other\{Ann .*\}"
    assert re.fullmatch(rf"\{{g, select, {branches}\}} [^{{}}]+", result.text), result.text
    written = [(line[t.start : t.end], result.text[slice(*t.place)]) for t in result.terms]
    assert written == [("photo", "Bild")] * 3
    [checked] = raytm.check([line], [result.text], "en", "de", {"photo": "Bild"})
    assert [term.place for term in checked.terms] == [term.place for term in result.terms]
    assert checked.flags == faults(result) == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "Hi. See {g, select, a {his} other {their}} cat. Bye.",
            "«Hi.» {g, select, a {«See his cat.»} other {«See their cat.»}} «Bye.»",
        ),
        (
            "{n, plural, other {# cats}} for {g, select, other {them}}",
            "{g, select, other {{n, plural, other {«# cats for them»}}}}",
        ),
        (
            "{n, plural, one {# cat} other {# cats}} {n, plural, =0 {x} one {is} other {are}} in",
            "{n, plural, one {«# cat is in»} other {«# cats are in»} =0 {«# cats x in»}}",
        ),
        (
            "{a, plural, other {# cats}} and {b, plural, other {# dogs}}",
            "{a, plural, other {{b, plural, other {«{a, number} cats and # dogs»}}}}",
        ),
        (
            "{a, plural, offset:1 other {# more}} saw {b, plural, other {# dogs}}",
            "{b, plural, other {{a, plural, offset:1 other {«# more saw {b, number} dogs»}}}}",
        ),
        (
            "Box #{id} has {n, plural, other {# cats}}",
            "{n, plural, other {«Box '#'{id} has # cats»}}",
        ),
        ("<b>{n, plural, other {# cats}}</b>", "<b>{n, plural, other {«# cats»}}</b>"),
        (
            "{a, select, other {Go.}} {b, select, other {Stop.}}",
            "{a, select, other {«Go.»}} {b, select, other {«Stop.»}}",
        ),
    ],
)
def test_a_message_is_rewritten_with_a_whole_sentence_in_each_branch(line, expected):
    # Klingon has no rules in CLDR, so that no plural gains or loses a branch.
    result = bracketer(target="tlh").translate(line)
    assert (result.text, result.flags) == (expected, [])
    [checked] = raytm.check([line], [result.text], "en", "fr")
    assert [flag for flag in checked.flags if flag.kind != "untranslated"] == []


def test_a_sentence_with_too_many_combinations_is_cut_and_flagged():
    line = " or ".join(f"{{g{at}, select, a {{his}} other {{their}}}} cat" for at in range(8))
    result = bracketer().translate(f"<b>{line}</b>")
    assert (result.text[:4], result.text[-5:]) == ("<b>{", "}</b>")
    assert result.text.count("«") == 2 * 16
    assert [(flag.kind, flag.is_fault) for flag in result.flags] == [("grammar", True)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Save 50 percent on %d items", "Save 50 %% on %d items"),
        ("Save 50 percent. Buy %1$s now.", "Save 50 %%. Buy %1$s now."),
        ("Done: %d%%, or 5 percent", "Done: %d%%, or 5 %%"),
        ("Save 50 percent on {n} items", "Save 50 % on {n} items"),
        ("At %H, 5 percent of %s is 9%%", "At %H, 5 % of %s is 9%%"),
    ],
)
def test_a_format_string_gets_no_bare_percent_sign(line, expected):
    script = "import sys; print(sys.stdin.read().replace('percent', '%'), end='')"
    command = Translator(
        {"command": [sys.executable, "-S", "-c", script]}, source="en", target="fr"
    )
    assert command.translate(line).text == expected


def test_a_model_writes_a_percent_sign_twice_in_a_format_string(t5):
    lines = ["The disk is 50 percent full, with %d files.", "The disk is %d%% full."]
    for line, result in zip(lines, t5("fr").translate(lines), strict=True):
        assert (result.text.count("%%"), result.text.count("%"), result.flags) == (1, 3, [])
        assert raytm.check([line], [result.text], "en", "fr")[0].flags == []


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("The Same 100 Lines In Title Case", "The same 100 lines in title case"),
        ("How to Wash the Hands of a Child", "How to wash the hands of a child"),
        ("{count} Saved Songs", "{count} saved songs"),
        ("Getting Started", "Getting started"),
        (
            "Don't Take A Long-Term Dose Of Vitamin A Now.",
            "Don't take a long-term dose of vitamin A now.",
        ),
        ("Why WHO Sent Dr. Baker To New York In May", "Why WHO sent Dr. Baker to New York in May"),
        ("Travel From China To The United Kingdom", "Travel from China to the United Kingdom"),
        ("Send {Name} The iPhone Report", "Send {Name} the iPhone report"),
        ("Treating Dry Cough With Night Nurse", "Treating dry cough with Night Nurse"),
        *[
            (line, line)
            for line in ("Ann Baker", "Google Drive", "Click Save As", "Go to Settings")
        ],
        (
            "Choose Tools - Options - Language Settings",
            "Choose Tools - Options - Language Settings",
        ),
        ("Open the Page Setup dialog.", "Open the Page Setup dialog."),
        ("Is it in Page Setup?", "Is it in Page Setup?"),
        ("Open Page Setup.", "Open Page Setup."),
    ],
)
def test_a_model_reads_a_title_in_ordinary_case(line, shown):
    glossary = {"dry cough": "toux sèche", "Night Nurse": "Night Nurse"}
    assert bracketer(glossary, terms="off").translate(line).text == f"«{shown}»"


def test_a_title_is_translated_like_its_sentence_and_only_capitals_come_back(t5):
    line = "Many patients have a dry cough in the winter"
    glossary = {"dry cough": "toux sèche"}
    plain, title, upper = t5("fr").translate([line, line.title(), line.upper()], glossary=glossary)
    assert (title.text, title.flags, upper.text) == (plain.text, [], plain.text.upper())


def test_a_model_of_our_own_is_held_to_counts_and_identifiers(untrained):
    translator = Translator(untrained(more=[*map(str, range(100))]), beam=2)
    result = translator.translate("2. Send %d files to AB-12-RED.")
    assert (result.text[:3], result.text.count("%d"), "AB-12-RED" in result.text) == (
        "2. ",
        1,
        True,
    )


@pytest.mark.parametrize(
    "line",
    [
        "".join(f"y {{a{at}, plural, other {{# " for at in range(600)) + "x" + "}}" * 600,
        " x ".join(f"{{a{at}, select, m {{a}} other {{b}}}}" for at in range(200)),
    ],
    ids=["deep", "long"],
)
def test_a_huge_message_is_copied_and_checked(line):
    assert Translator("copy").translate(line).text == line
    [checked] = raytm.check([line], [line], "en", "fr")
    assert "untranslated" in {flag.kind for flag in checked.flags}
