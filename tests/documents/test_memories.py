"""Translated documents as a memory and as a corpus, and any memory as TMX."""

import io
import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from lxml import etree

import raytm
from raytm import Translator
from raytm.core.errors import InputError
from raytm.corpus.files.readers import CorpusFiles, read_pairs
from raytm.formats.bilingual import read_rows
from raytm.formats.rows import BilingualFile
from raytm.pipeline.plan import Plan
from raytm.pipeline.recipe_file import load_recipe
from raytm.pipeline.shipping import pack

FOLDERS = {"source": "en", "target": "fr"}
ENGLISH = {"verb": "Open", "state": "Open", "copy": "Save all of your changes", "new": "Print"}
FRENCH = {"state": "Ouvert", "verb": "Ouvrir", "copy": "Save all of your changes"}
PAGE = "Run `make` with <b>care</b>. It takes 5 minutes.\n\nRead [the guide](a.md) first.\n"
TRANSLATED = (
    "Avec <b>soin</b>, lancez `make`. Cela prend 5 minutes.\n\nLisez d'abord [le guide](a.md).\n"
)


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    Path(name).write_text(text, encoding="utf-8")


def rows(name, target="fr"):
    return [*read_rows(BilingualFile(Path(name), "en", target, whole=True))]


def translated(name, memory, target="fr"):
    output = Path("out", name)
    output.unlink(missing_ok=True)
    Translator("copy", source="en", target=target, memory=memory).translate_document(name, output)
    return output.read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def export(command_in_process, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, catalogue, page in ("en", ENGLISH, PAGE), ("fr", FRENCH, TRANSLATED):
        write(f"{folder}/app.json", catalogue)
        write(f"{folder}/page.md", page)

    def run(*words, to="fr"):
        return command_in_process("memory", "export", *words, "--from", "en", "--to", to)

    return run


@pytest.mark.parametrize("is_exported", [False, True])
def test_two_folders_give_each_key_its_translation_and_each_code_its_place(export, is_exported):
    assert export("--source", "en", "--target", "fr", "-o", "all.tmx").returncode == 0
    memory = "all.tmx" if is_exported else FOLDERS
    assert json.loads(translated("en/app.json", memory)) == ENGLISH | FRENCH
    assert translated("en/page.md", memory) == TRANSLATED
    write("new.md", PAGE.replace("a.md", "b.md").replace("make", "tox"))
    assert translated("new.md", memory) == TRANSLATED.replace("a.md", "b.md").replace("make", "tox")


def test_half_of_a_paragraph_that_was_split_is_not_its_translation():
    first, second = "Shake the bottle well before each use.", "Keep it away from the light."
    write("a.md", f"# Use\n\n{first} {second}\n\nTake 5 ml.\n\nWait 20 minutes.\n")
    halves = "Agitez bien le flacon avant chaque usage.\n\nGardez-le loin de la lumière."
    write("b.md", f"# Emploi\n\n{halves}\n\nPrenez 5 ml.\n\nAttendez 20 minutes.\n")
    pairs = read_pairs(CorpusFiles(source="a.md", target="b.md"), "en", "fr")
    assert [pair[2] for pair in pairs] == ["Emploi", "", "Prenez 5 ml.", "Attendez 20 minutes."]


def test_a_copy_of_the_source_is_no_reviewed_translation():
    translator = Translator("copy", source="en", target="fr", memory=FOLDERS)
    assert translator.translate(ENGLISH["copy"]).origin is None


def test_the_command_takes_a_pair_and_says_what_one_side_lacks(command_in_process):
    write("in.txt", "Read the guide first.")
    words = "translate", "copy", "--from", "en", "--to", "fr", "-i", "in.txt", "--memory"
    command_in_process(*words, "{source: en, target: fr}", "-o", "out.txt")
    assert Path("out.txt").read_text(encoding="utf-8") == "Lisez d'abord le guide.\n"
    for wrong, message in (
        ("fr", "has only one language"),
        ("{source: en}", "target: field required"),
    ):
        done = command_in_process(*words, wrong)
        assert (done.returncode, message in done.stderr) == (2, True)


def test_a_catalogues_plural_forms_serve_another_format():
    write("en.json", {"n_one": "%d file", "n_other": "%d files"})
    forms = "%d plik", "%d pliki", "%d plików", "%d pliku"
    write("pl.json", dict(zip(["n_one", "n_few", "n_many", "n_other"], forms, strict=True)))
    write("app.pot", 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n')
    catalogue = translated("app.pot", {"source": "en.json", "target": "pl.json"}, "pl")
    assert all(f'msgstr[{at}] "{form}"' in catalogue for at, form in enumerate(forms[:3]))


def test_two_folders_are_a_corpus():
    corpus = CorpusFiles(source="en", target="fr")
    assert [pair[1:] for pair in read_pairs(corpus, "en", "fr") if pair[2]] == [
        ("Open", "Ouvrir"),
        ("Open", "Ouvert"),
        (
            "Run `make` with care. It takes 5 minutes.",
            "Avec soin, lancez `make`. Cela prend 5 minutes.",
        ),
        ("Read the guide first.", "Lisez d'abord le guide."),
    ]
    write("fr/app.json", "{")
    with pytest.raises(InputError, match="json, line 1: this is not JSON"):
        list(read_pairs(corpus, "en", "fr"))


def test_a_plural_without_a_field_is_not_given_another_forms_translation():
    write("app.pot", 'msgid "file"\nmsgid_plural "files"\nmsgstr[0] ""\nmsgstr[1] ""\n')
    write("past.tsv", "file\tplik\nfiles\tplików\n")
    catalogue = translated("app.pot", "past.tsv", "pl")
    assert 'msgstr[0] "plik"\nmsgstr[1] "files"' in catalogue


@pytest.mark.parametrize("suffix", ["json", "md", "txt"])
def test_of_raytms_own_output_only_what_a_person_changed_is_reviewed(suffix):
    source, output = Path(f"v2/a.{suffix}"), Path(f"v2-fr/a.{suffix}")
    texts = ["Open the door.", "Take 5 mg now.", "Wait for the nurse."]
    write(source, dict(zip("abc", texts, strict=True)) if suffix == "json" else "\n\n".join(texts))
    drafts = ["Ouvrez la porte.", "Prendre 5 mg.", "Attendez la nounou."]
    write("draft.tsv", "".join(f"{a}\t{b}\n" for a, b in zip(texts, drafts, strict=True)))
    Translator("copy", source="en", target="fr", memory="draft.tsv").translate_document(
        source, output
    )
    edited = output.read_text("utf-8").replace("Prendre", "Prenez").replace("nounou", "soignante")
    write(output, edited)

    def reviewed(source, target):
        pairs = read_pairs(CorpusFiles(source=source, target=target), "en", "fr")
        return [target for _, _, target in pairs if target]

    assert reviewed(source, output) == ["Prenez 5 mg.", "Attendez la soignante."]
    write(source, source.read_text().replace("5 mg now", "5 mg later"))
    assert reviewed("v2", "v2-fr") == ["Attendez la soignante."]
    checked = raytm.check("v2", "v2-fr", "en", "fr")
    assert [[flag.kind for flag in each.flags] for each in checked] == [[], ["update"], []]


TMX = """<tmx><body>
<tu tuid="a" changedate="20240229T101500Z"><prop type="x-context">menu &amp; bar</prop>
<tuv xml:lang="en-US"><seg>A <bpt i="1" x="1">[</bpt>red<ept i="1">]</ept> car
<ph x="2" type="lb"/>for
<ph x="3">%s</ph><ph x="4">&lt;img&gt;</ph>s and<ph x="5"/>me</seg></tuv>
<tuv xml:lang="fr-CA"><seg>Pour <ph x="3">%s</ph> et<ph x="5"/>moi<ph x="2" type="lb"/>une auto
<bpt i="7" x="1">[</bpt>rouge<ept i="7">]</ept><ph x="4">&lt;img&gt;</ph></seg></tuv></tu>
<tu><prop type="id">two words</prop><prop type="x-raytm-counts">0 1</prop>
<tuv xml:lang="en-US"><seg>a &lt; b&#13;</seg></tuv><tuv xml:lang="fr"><seg>a ≺ b</seg></tuv></tu>
</body></tmx>"""


def test_an_export_is_read_back_whole(export):
    write("in.tmx", TMX)
    assert export("in.tmx", "-o", "out.tmx").stdout == "out.tmx: 2 units\n"
    first, second = rows("out.tmx")
    assert [first, second] == rows("in.tmx")
    assert (first.id, first.context, first.locales) == ("a", "menu & bar", ("en-US", "fr-CA"))
    assert (first.date, second.id) == (datetime(2024, 2, 29, 10, 15, tzinfo=UTC), "two words")


def test_an_export_keeps_the_rules_of_tmx(export):
    # What the DTD of TMX 1.4 requires and allows of the elements that raytm writes.
    header = "creationtool creationtoolversion o-tmf adminlang srclang datatype"
    rules = {
        "tmx": ("(header, body)", 'version CDATA #FIXED "1.4"'),
        "header": (
            "(prop)*",
            "segtype (block|paragraph|sentence|phrase) #REQUIRED "
            + " ".join(f"{name} CDATA #REQUIRED" for name in header.split()),
        ),
        "body": ("(tu*)", ""),
        "tu": ("(prop*, tuv+)", "tuid CDATA #IMPLIED changedate CDATA #IMPLIED"),
        "prop": ("(#PCDATA)", "type CDATA #REQUIRED"),
        "tuv": ("(prop*, seg)", "xml:lang CDATA #REQUIRED"),
        "seg": ("(#PCDATA|bpt|ept|ph|it)*", ""),
        "bpt": ("(#PCDATA)", "i CDATA #REQUIRED x CDATA #IMPLIED"),
        "ept": ("(#PCDATA)", "i CDATA #REQUIRED"),
        "it": ("(#PCDATA)", "pos (begin|end) #REQUIRED x CDATA #IMPLIED"),
        "ph": ("(#PCDATA)", "x CDATA #IMPLIED type CDATA #IMPLIED"),
    }
    text = "".join(f"<!ELEMENT {n} {held}><!ATTLIST {n} {own}>" for n, (held, own) in rules.items())
    write("in.tmx", TMX)
    export("in.tmx", "--source", "en", "--target", "fr", "-o", "out.tmx")
    etree.DTD(io.StringIO(text)).assertValid(tree := etree.parse("out.tmx"))
    assert tree.xpath("//bpt") and tree.xpath("//ph")
    for segment in tree.iter("seg"):
        starts, ends = (segment.xpath(f"{name}/@i") for name in ("bpt", "ept"))
        assert sorted(set(starts)) == sorted(starts) == sorted(ends)


def test_a_later_input_still_overrides_after_an_export(export):
    write("old.tsv", "Go on.\tAllez.\nStop now.\tHalte.\n")
    write("new.tsv", "Go on.\tContinuez.\nBell\a\tCloche\n")
    assert "control characters" in export("old.tsv", "new.tsv", "-o", "all.tmx").stderr
    translator = Translator("copy", source="en", target="fr", memory="all.tmx")
    assert [*map(str, translator.translate(["Go on.", "Stop now."]))] == ["Continuez.", "Halte."]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["in.tmx", "-o", "in.tmx", "--overwrite"], "both an input and the output"),
        (["{source: en, target: fr}", "-o", "in.tmx"], "give --overwrite"),
        (["empty.tsv", "-o", "in.tmx", "--overwrite"], "no reviewed translation"),
        (["in.tmx", "-o", "out.xlf"], "ends in .tmx"),
        (["--source", "en", "-o", "out.tmx"], "both --source and --target"),
    ],
)
def test_an_export_that_is_refused_leaves_every_file(export, words, message):
    write("in.tmx", TMX)
    write("empty.tsv", "Open\t\n")
    done = export(*words)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert Path("in.tmx").read_text(encoding="utf-8") == TMX


def test_a_recipe_reads_its_folders_again_after_an_edit_and_a_job_takes_them_along(tmp_path):
    write(
        "recipe.yaml",
        "languages: {source: en, target: fr}\noutput: run\n"
        "corpora: [{name: site, source: en, target: fr, holdout: {valid: 1}}]\n",
    )

    def stage():
        return Plan(load_recipe(Path("recipe.yaml"), {})).preparation.read["site"].fingerprint

    before = stage()
    write("fr/logo.png", "")
    assert stage() == before
    write("fr/app.json", FRENCH | {"new": "Imprimer"})
    assert stage() != before
    (job := tmp_path / "job").mkdir()
    pack(Path("recipe.yaml"), {}, job)
    assert len([*job.glob("inputs/*/*/app.json")]) == 2
