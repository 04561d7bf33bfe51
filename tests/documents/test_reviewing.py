"""A document goes to a reviewer as XLIFF, and comes back."""

import json
from pathlib import Path

import pytest
from lxml import etree

from raytm import Translator
from raytm.formats.bilingual import read_rows
from raytm.formats.rows import BilingualFile

SHOUT = "{command: [sed, -E, 's/(^| )([a-z])/\\1\\u\\2/g']}"
PAGE = "<p>open</p>\n<p>take <b>two</b> <code>x</code> daily</p>\n<p>open</p>\n"
X = "{urn:oasis:names:tc:xliff:document:1.2}"


@pytest.fixture
def run(command_in_process, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.html").write_text(PAGE)

    def run(source, output, *words, engine=SHOUT, target="fr"):
        languages = "--from", "en", "--to", target
        return command_in_process("document", engine, source, "-o", output, *languages, *words)

    return run


@pytest.fixture
def sent(run):
    assert run("a.html", "a.xlf").returncode == 0
    return lambda *words, **options: run(
        "a.html", "fr.html", "--memory", "a.xlf", *words, **options
    )


def units(path="a.xlf"):
    return {unit.get("id"): unit for unit in etree.parse(path).iter(f"{X}trans-unit")}


def correct(id, content, path="a.xlf", **attributes):
    unit = units(path)[id]
    old = unit.find(f"{X}target")
    new = etree.fromstring(f'<target xmlns="{X[1:-1]}">{content}</target>')
    new.attrib.update(dict(old.attrib) | attributes)
    unit.replace(old, new)
    unit.getroottree().write(path, encoding="utf-8")


def test_the_file_has_ids_codes_drafts_and_flags(run):
    Path("terms.csv").write_text("daily,par jour\n")
    run("a.html", "a.xlf", "--glossary", "terms.csv", "--terms", "off", "--strict")
    assert list(units()) == ["line 1", "line 2", "line 3"]
    source, target, _, note, *_ = units()["line 2"]
    assert [dict(code.attrib) for code in source] == [dict(code.attrib) for code in target]
    assert [dict(code.attrib) for code in source] == [
        {"id": "1", "ctype": "bold"},
        {"id": "2", "equiv-text": "x"},
    ]
    assert (target.get("state"), target.text) == ("needs-review-translation", "Take ")
    assert "par jour" in note.text


def test_a_catalogues_contexts_notes_and_limits_go_with_it(run):
    Path("a.po").write_text(
        '#. A verb.\n#, max-length:9\nmsgctxt "door"\nmsgid "open"\nmsgstr ""\n'
    )
    run("a.po", "a.xlf")
    unit = units()["door|open"]
    texts = [unit.findtext(f".//{X}{name}") for name in ("context", "note")]
    assert (texts, unit.get("maxwidth")) == (["door", "A verb."], "9")


def test_each_correction_goes_to_its_own_unit_and_drafts_stay_as_they_were_read(sent):
    correct("line 3", "ouvert")
    correct("line 2", '<x id="2"/> : prenez-en <g id="1">deux</g> &amp; dormez')
    done = sent("--strict", engine="copy")
    assert (done.returncode, done.stderr) == (0, "")
    assert Path("fr.html").read_text() == (
        "<p>Open</p>\n<p><code>x</code> : prenez-en <b>deux</b> &amp; dormez</p>\n<p>ouvert</p>\n"
    )


def test_corrections_follow_paragraphs_that_have_moved(sent):
    correct("line 1", "ouvrir")
    correct("line 3", "ouvert")
    Path("a.html").write_text("<p>new</p>\n\n" + PAGE)
    sent()
    assert Path("fr.html").read_text().split("\n")[::2] == [
        "<p>New</p>",
        "<p>ouvrir</p>",
        "<p>ouvert</p>",
    ]


def test_a_correction_updates_an_output_and_outlives_its_file(run, sent):
    run("a.html", "fr.html")
    correct("line 3", "ouvert")
    sent()
    assert "unchanged" in sent().stdout
    run("a.html", "fr.html", engine="copy")
    assert Path("fr.html").read_text() == PAGE.removesuffix("open</p>\n") + "ouvert</p>\n"


def test_a_correction_is_a_persons_text_once_it_is_in_the_output(run, sent):
    for text in "ouverte", "ouvert":
        correct("line 3", text)
        sent()
    memory = Translator(
        "copy", source="en", target="fr", memory={"source": "a.html", "target": "fr.html"}
    )
    assert memory.translate(["open"])[0].text == "ouvert"
    Path("a.html").write_text(PAGE.removesuffix("<p>open</p>\n"))
    run("a.html", "fr.html")
    assert Path(".raytm/fr.html.saved.csv").read_text("utf-8").endswith(",ouvert\n")


def test_a_persons_edit_of_the_output_outranks_a_correction_that_never_saw_it(run, sent):
    run("a.html", "fr.html")
    Path("fr.html").write_text(Path("fr.html").read_text().replace("Open", "ouvrez", 1))
    correct("line 1", "ouvrir")
    done = sent()
    assert Path("fr.html").read_text().startswith("<p>ouvrez</p>")
    assert "a.xlf, line 1" in done.stderr and "ouvrir" in done.stderr


def test_a_correction_replaces_the_persons_text_that_was_sent_out(run):
    Path("fr.html").write_text(PAGE.replace("open", "ouvrez"))
    run("a.html", "a.xlf", "--memory", "{source: a.html, target: fr.html}")
    assert units()["line 1"].find(f"{X}target").get("state") == "final"
    correct("line 1", "ouvrir")
    run("a.html", "fr.html", "--memory", "a.xlf")
    assert Path("fr.html").read_text().startswith("<p>ouvrir</p>")
    assert "ouvrez" in Path(".raytm/fr.html.saved.csv").read_text()


@pytest.mark.parametrize(
    ("page", "content", "reason"),
    [
        ("<p>open</p>", 'prenez <g id="1">deux</g> <x id="2"/>', "its unit is gone"),
        (PAGE.replace("two", "six"), 'prenez <g id="1">deux</g> <x id="2"/>', "source has changed"),
        (PAGE, 'prenez deux <x id="2"/>', "codes are broken"),
        (PAGE, 'prenez <g id="1">deux</g> <x id="2"/><x id="2"/>', "codes are broken"),
        (PAGE, 'prenez <g id="1">deux</g> <x id="2"/><x id="9"/>', "codes are broken"),
    ],
)
def test_a_correction_that_cannot_be_used_is_named(sent, page, content, reason):
    correct("line 2", content)
    Path("a.html").write_text(page)
    done = sent("--strict")
    [line] = [each for each in done.stderr.splitlines() if "a.xlf, line 2" in each]
    assert done.returncode == 3 and reason in line and "prenez deux" in line


def test_a_correction_that_would_break_a_program_is_not_written(run):
    texts = {"a": "hello {name}", "b_one": "{{count}} file"}
    Path("a.json").write_text(json.dumps(texts))
    run("a.json", "a.xlf")
    correct("a", "bonjour {nom}")
    correct("b_one", "un fichier")
    done = run("a.json", "de.json", "--memory", "a.xlf")
    assert json.loads(Path("de.json").read_text()) == {"a": "Hello {name}", "b_one": "un fichier"}
    assert "a.xlf, a: this correction is not used" in done.stderr


def test_a_tool_may_cut_units_into_sentences_and_rewrite_their_codes(sent):
    def cut(text):
        pair = '<bpt id="7">b</bpt>{}<ept id="7">/b</ept>'
        first = text[0] + pair.format(text[1])
        second = f'<ph id="8"/>{text[2]}'
        return f'<mrk mtype="seg" mid="1">{first}</mrk> <mrk mtype="seg" mid="2">{second}</mrk>'

    source, target = cut(["take ", "two", " daily"]), cut(["prenez ", "deux", " par jour"])
    text = Path("a.xlf").read_text()
    start, end = text.index("<source>take"), text.index("</target>", text.index("<source>take"))
    new = f"<source>{source}</source><seg-source>{source}</seg-source><target>{target}"
    text = (text[:start] + new + text[end:]).replace("UTF-8", "UTF-16")
    Path("a.xlf").write_bytes(text.encode("utf-16"))
    sent()
    assert "<p>prenez <b>deux</b> <code>x</code> par jour</p>" in Path("fr.html").read_text()


def test_sending_again_keeps_all_that_a_reviewer_did(run, sent):
    correct("line 1", "ouvrir")
    correct("line 2", 'prenez <g id="1">deux</g> <x id="2"/>')
    unit = units()["line 3"]
    etree.SubElement(unit, f"{X}note").text = "A state?"
    unit.getroottree().write("a.xlf")
    Path("a.html").write_text("<p>new</p>\n" + PAGE.replace("two", "six"))
    assert "set aside" in run("a.html", "a.xlf").stderr
    texts = {id: " ".join("".join(unit.itertext()).split()) for id, unit in units().items()}
    assert list(texts) == ["line 1", "line 2", "line 3", "line 4", "earlier line 2"]
    assert "ouvrir" in texts["line 2"] and "A state?" in texts["line 4"]
    assert "prenez deux" in texts["line 3"] and "prenez deux" in texts["earlier line 2"]
    before = Path("a.xlf").read_bytes()
    assert "set aside" not in run("a.html", "a.xlf").stderr
    assert Path("a.xlf").read_bytes() == before


def test_a_file_that_is_not_this_translation_is_never_replaced(run, sent):
    Path("b.xlf").write_text(theirs := '<xliff version="1.2"/>')
    before = Path("a.xlf").read_bytes()
    assert run("a.html", "b.xlf").returncode == run("a.html", "a.xlf", target="de").returncode == 2
    assert (Path("b.xlf").read_text(), Path("a.xlf").read_bytes()) == (theirs, before)
    assert run("a.html", "b.xlf", "--overwrite").returncode == 0
    assert [each.read_text() for each in Path(".raytm").glob("b.saved*")] == [theirs]


def test_for_another_document_the_file_is_only_a_memory(run, sent):
    correct("line 1", "ouvrir")
    correct("line 2", 'prenez <g id="1">deux</g> <x id="2"/>')
    Path("b.txt").write_text("open\n\nshut\n")
    assert run("b.txt", "fr.txt", "--memory", "a.xlf").stderr == ""
    assert Path("fr.txt").read_text() == "ouvrir\n\nShut\n"


def test_a_folder_goes_out_as_one_file(run):
    for name in "a.txt", "deep/a.txt":
        Path("en", name).parent.mkdir(parents=True, exist_ok=True)
        Path("en", name).write_text("open")
    run("en", "all.xlf")
    correct("line 1", "ouvert", "all.xlf")
    assert run("en", "fr", "--memory", "all.xlf", "--strict").returncode == 0
    assert [Path("fr", name).read_text() for name in ("a.txt", "deep/a.txt")] == ["Open", "ouvert"]


def test_python_sends_a_document_out_and_takes_it_back(run):
    Translator("copy", source="en", target="fr").translate_document("a.html", "a.xlf")
    correct("line 3", "ouvert")
    translator = Translator("copy", source="en", target="fr", memory="a.xlf")
    translator.translate_document("a.html", "fr.html")
    assert Path("fr.html").read_text() == PAGE.removesuffix("open</p>\n") + "ouvert</p>\n"


def test_only_a_persons_edit_makes_a_draft_a_reviewed_translation(run, sent):
    correct("line 1", "ouvrir")
    correct("line 3", "", state="needs-translation")
    run("a.xlf", "b.xlf")
    assert units("b.xlf")["line 3"].findtext(f"{X}target") == "Open"
    rows = read_rows(BilingualFile(Path("b.xlf"), "en", "fr"))
    assert [row.target for row in rows] == ["ouvrir", "", ""]


@pytest.mark.parametrize("state", ["needs-review-translation", "translated"])
def test_a_draft_keeps_the_engines_doubt_until_it_is_confirmed(sent, state):
    correct("line 1", "Open", state=state)
    unit = units()["line 1"]
    etree.SubElement(unit, f"{X}note", {"from": "raytm"}).text = "unlikely: the model is unsure"
    unit.getroottree().write("a.xlf")
    assert ("the model is unsure" in sent().stderr) == (state != "translated")
