import json
from pathlib import Path

import pytest

import raytm
from raytm.documents.catalogues.names import with_target

ANDROID = '<resources><string name="a">go</string></resources>'
QT = "<TS><context><name>a</name><message><source>go</source></message></context></TS>"
SOURCES = {
    "l10n/app_en.arb": ('{"a": "go"}', "l10n/app_pt_BR.arb"),
    "en.lproj/a.strings": ('"a" = "go";', "pt-BR.lproj/a.strings"),
    "values/strings.xml": (ANDROID, "values-pt-rBR/strings.xml"),
    "values-night/strings.xml": (ANDROID, "values-pt-rBR-night/strings.xml"),
    "how_to.properties": ("a=go", "how_to_pt_BR.properties"),
    "Text.resx": ('<root><data name="a"><value>go</value></data></root>', "Text.pt-BR.resx"),
    "locales/devise.en.yml": ("en:\n  a: go", "locales/devise.pt-BR.yml"),
    "app.ts": (QT, "app_pt_BR.ts"),
}
OTHERS = {"l10n/app_de.arb": '{"a": "los"}', "values-de/strings.xml": ANDROID}
NO_DOCUMENTS = {
    "package.json": '{"description": "go"}',
    "robots.txt": "go",
    "requirements-dev.txt": "go",
    "mkdocs.yml": "name: go",
    "gradle.properties": "a=go",
    "index.ts": "go()",
    "guide.rst": "go",
    "table.csv": "go",
}


@pytest.fixture
def document(command_in_process, shouting_command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(source, output, *options, to="pt-BR", engine=None):
        engine = engine or json.dumps(shouting_command)
        done = command_in_process(
            "document", engine, source, "-o", output, "--from", "en", "--to", to, *options
        )
        assert done.returncode == 0, done.stderr + done.stdout
        return done

    return run


def write(files):
    for name, text in files.items():
        (path := Path("app", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def read(folder):
    paths = (p for p in Path(folder).rglob("*") if p.is_file() and ".raytm" not in p.parts)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


@pytest.mark.parametrize("output", ["app", "other"])
def test_each_catalogue_gets_its_platforms_name_and_no_other_file_is_touched(document, output):
    given = {name: text for name, (text, _) in SOURCES.items()} | OTHERS | NO_DOCUMENTS
    write(given | {"logo.png": ""})
    said, files = document("app", output).stderr, read(output)
    assert all("GO" in files.pop(name) for _, name in SOURCES.values())
    assert files == (given if output == "app" else NO_DOCUMENTS) | {"logo.png": ""}
    if output == "other":
        assert all(name in said for name in (*NO_DOCUMENTS, *OTHERS)) and "logo" not in said
    assert all(each.source and each.text for each in raytm.check("app", output, "en", "pt-BR"))
    assert "stale" not in document("app", output, "--dry-run").stdout
    Path("app/Text.resx").unlink()
    Path("app/locales/devise.en.yml").unlink()
    assert document("app", output).stdout.count("removed, since its source is gone") == 2


def test_an_output_that_has_a_record_keeps_its_name(document):
    write({"values/strings.xml": ANDROID})
    document("app/values", "fr/values")
    document("app", "fr")
    assert [*read("fr")] == ["values/strings.xml"]


@pytest.mark.parametrize(
    ("path", "target", "expected"),
    [
        ("values-{target}/a.xml", "pt-BR", "values-pt-rBR/a.xml"),
        ("values-{target}", "sr-Latn", "values-b+sr+Latn"),
        ("values-{target}", "he", "values-iw"),
        ("{target}.lproj", "zh-TW", "zh-Hant.lproj"),
        ("{target}/app_{target}.arb", "pt-br", "pt-br/app_pt_BR.arb"),
    ],
)
def test_a_target_is_spelt_as_its_platform_spells_it(path, target, expected):
    assert with_target(Path(path), target) == Path(expected)


def test_a_string_catalog_takes_several_languages_in_place(document):
    write({"a.xcstrings": '{"sourceLanguage": "en", "strings": {"go": {\n\n}, "": {}}}'})
    document("app/a.xcstrings", "app/a.xcstrings", to="fr,zh-CN")
    strings = json.loads(read("app")["a.xcstrings"])["strings"]
    assert [*strings["go"]["localizations"]] == ["fr", "zh-Hans"] and not strings[""]
    document("app/a.xcstrings", "app/a.xcstrings", "--dry-run", "--strict", to="fr,zh-CN")


def test_a_control_character_reaches_the_terminal_as_text(document):
    write({"a.json": '{"a\\u001b[2J": "Take 5 mg \\u001b[31m now", "type": "b"}'})
    Path("a.tsv").write_text("take\tprendre\n")
    said = document("app/a.json", "fr.json", "--glossary", "a.tsv", to="fr").stderr
    assert "a\\x1b[2J" in said and "\x1b" not in said
