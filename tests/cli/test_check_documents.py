import csv
import json
import zipfile
from pathlib import Path

import pytest
from fastexcel import read_excel

import raytm


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    Path(name).write_text(text, encoding="utf-8")


def flags(source, target, language="fr"):
    segments = raytm.check(source, target, "en", language)
    return {(each.id, flag.kind) for each in segments for flag in each.flags}


@pytest.fixture(autouse=True)
def check(command_in_process, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(source, target, *words):
        sides = "--source", source, "--target", target
        return command_in_process("check", *sides, *words, "--from", "en", "--to", "fr")

    return run


def test_catalogues_are_paired_by_key_in_any_order(check):
    write("en.json", {"a": "Open", "b": {"c": "Take 5 mg.", "d": "Close"}, "e": "Help", "f": "%s"})
    write(
        "fr.json", {"f": "%s", "e": "", "b": {"x": "Fermer", "c": "Prenez 50 mg."}, "a": "Ouvrir"}
    )
    expected = {("b.c", "number"), ("b.d", "missing"), ("e", "empty"), ("b.x", "extra")}
    assert flags("en.json", "fr.json") == expected
    done = check("en.json", "fr.json")
    assert done.returncode == 3
    assert "fr.json, b.d: missing: " in done.stdout
    first = json.loads(check("en.json", "fr.json", "--json").stdout.splitlines()[0])
    assert (first["file"], first["id"], first["text"]) == ("fr.json", "a", "Ouvrir")


def test_a_plural_has_the_forms_of_the_target_language():
    write("en.json", {"n_one": "{{count}} file", "n_other": "{{count}} files", "step_one": "Go"})
    polish = {"n_one": "Jeden plik", "n_few": "{{count}} pliki", "n_other": "{{count}} pliku"}
    write("pl.json", polish)
    assert flags("en.json", "pl.json", "pl") == {("n_many", "missing"), ("step_one", "missing")}
    write("ja.json", {"n_other": "{{count}} 個のファイル", "step_one": "進む"})
    assert flags("en.json", "ja.json", "ja") == set()


def docx(name, *paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in paragraphs)
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document)


def test_documents_are_paired_by_structure_and_their_signs_are_only_text():
    english = "Our Q&amp;A", "Take 5 mg in the morning.", "Wait for 20 minutes.", "Is it 100% safe?"
    docx("en.docx", *english)
    docx("fr.docx", "Nos réponses", "Prenez 5 mg le matin.", "Est-ce sûr à 100 % ?")
    found = [
        (e.source, f.kind) for e in raytm.check("en.docx", "fr.docx", "en", "fr") for f in e.flags
    ]
    assert found == [("Wait for 20 minutes.", "missing")]


def test_a_catalogue_is_held_to_its_template():
    write("en/app.pot", 'msgid "Open"\nmsgstr ""\n\nmsgid "Close"\nmsgstr ""\n')
    write("fr/app.po", 'msgid "Open"\nmsgstr "Ouvrir"\n\nmsgid "Shut"\nmsgstr "Fermer"\n')
    found = [
        (each.source, f.kind) for each in raytm.check("en", "fr", "en", "fr") for f in each.flags
    ]
    assert found == [("Shut", "extra"), ("Close", "missing")]


def test_a_folder_names_its_bad_missing_and_extra_files_and_goes_on(check):
    for name in "bad.json", "gone.json", "app_en.json":
        write(f"site/{name}", {"a": "Take 5 mg."})
    write("site/logo.png", "")
    write("site/fr/bad.json", '{"a": "Prenez 5 mg.",\n}')
    write("site/fr/app_fr.json", {"a": "Prenez 6 mg."})
    write("site/fr/old.md", "Ancien")
    done = check("site", "site/fr")
    assert done.returncode == 2
    assert "bad.json, line 2: this is not JSON" in done.stderr
    assert [line.split(": ")[:2] for line in done.stdout.splitlines() if line[:4] == "site"] == [
        ["site/fr/app_fr.json, a", "number"],
        ["site/fr/gone.json", "missing"],
        ["site/fr/old.md", "extra"],
    ]


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("en", "fr/a.json", "en is a folder, and fr/a.json is not"),
        ("en", "de", "de: no such file or folder"),
        ("en", "en", "both the source and the translation"),
        ("en/a.json", "fr/a.md", "en/a.json is json, and fr/a.md is markdown"),
    ],
)
def test_sides_that_do_not_go_together_are_explained(check, source, target, message):
    for name in "en/a.json", "fr/a.json", "fr/a.md":
        write(name, {"a": "Open"})
    done = check(source, target)
    assert (done.returncode, message in done.stderr) == (2, True)


@pytest.mark.parametrize("name", ["review.xlsx", "review.csv"])
def test_a_review_table_holds_only_text_and_keeps_a_reviewers_work(check, name):
    write("en.json", {"a": "Open", "007": "=SUM(1) of 5 cells"})
    write("fr.json", {"a": "Ouvrir", "007": "=SUM(1) de 6 cellules"})
    assert [check("en.json", "fr.json", "--review", name).returncode for _ in range(2)] == [3, 3]
    if name.endswith("csv"):
        rows, lead = [*csv.reader(Path(name).read_text("utf-8-sig").splitlines())], "'"
    else:
        rows, lead = (
            [[*row] for row in read_excel(name).load_sheet(0, header_row=None).to_polars().rows()],
            "",
        )
    assert rows[1][1:5] == [
        "007",
        f"{lead}=SUM(1) of 5 cells",
        f"{lead}=SUM(1) de 6 cellules",
        "fault",
    ]
    Path(name).write_bytes(edited := Path(name).read_bytes() + b"my note")
    done = check("en.json", "fr.json", "--review", name)
    assert (done.returncode, Path(name).read_bytes()) == (2, edited)


def test_the_review_does_not_replace_a_translated_page(check):
    write("en/a.html", "<p>Open</p>")
    write("fr/a.html", "<p>Ouvrir</p>")
    assert check("en", "fr", "--review", "fr/a.html").returncode == 2
    assert Path("fr/a.html").read_text() == "<p>Ouvrir</p>"


def test_a_path_inside_a_tag_is_not_lost():
    line = "<b>/data/files/accounts.json</b>"
    assert flags([f"Send {line} today."], [f"Envoyez {line} ce jour."]) == set()
