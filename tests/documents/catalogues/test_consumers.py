"""What is written is loaded by the programs that read it, which `benchmarks/consumers.py` runs."""

import importlib
import re
import shutil
from pathlib import Path

import pytest

from raytm import Translator, check
from raytm.formats.po import plural_forms
from raytm.formats.qt import numerus_forms

pytestmark = pytest.mark.slow
AWKWARD = {
    "a.json": (
        '{"a": "Read the <b>article</b> of the {date}.",'
        '"b": "{n, plural, one {Open the <b>album</b>} other {The # <b>albums</b> of {x}}}"}'
    ),
    "a.properties": (
        "a = See the {0}, \\\n  and your '{'{1}'}'\n"
        "b: It''s {0,choice,0#the end|1#the file|1<the {0} files} of {1}.\n"
    ),
    "a.yml": "en:\n  a: {one: the cat, other: '%{count} of your cats'}\n  b: |\n    of\n    no\n",
    "a.po": (
        '#, c-format\nmsgid "One of the %s"\nmsgid_plural "%d of the %s"\n'
        'msgstr[0] ""\nmsgstr[1] ""\n\n#, java-format\nmsgid "the {0}"\nmsgstr ""\n'
    ),
}


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "benchmarks")
    return importlib.import_module("apps")


@pytest.fixture
def consumers(benchmark):
    return importlib.import_module("consumers")


def load(consumers, function, *arguments):
    try:
        return function(*arguments)
    except consumers.Absent as reason:
        pytest.skip(str(reason))


@pytest.mark.parametrize("number", range(10))
def test_a_real_application_goes_into_russian(benchmark, consumers, shared_data, tmp_path, number):
    project = benchmark.projects(shared_data)[number]
    assert benchmark.is_copied(project.source, "ru", tmp_path)
    for language in project.translations:
        count, faulty = benchmark.check_people(project, language)
        assert len(faulty) <= max(2, count / 20)
    translator, output = (
        Translator(benchmark.SCRIPTED, source="en", target="ru"),
        tmp_path / project.source.name,
    )
    results = translator.translate_document(project.source, output)
    assert not [each for _, each in results if any(f.kind == "placeholder" for f in each.flags)]
    load(consumers, consumers.BY_SUFFIX[output.suffix], project.source, output, "ru")


@pytest.mark.parametrize("number", range(10))
def test_an_update_of_peoples_translation_keeps_all_of_it(benchmark, shared_data, tmp_path, number):
    project = benchmark.projects(shared_data)[number]
    language, theirs = max(project.translations.items())
    output = Path(shutil.copyfile(theirs, tmp_path / theirs.name))
    before = check(project.source, output, "en", language)
    translator = Translator(benchmark.SCRIPTED, source="en", target=language)
    translator.translate_document(project.source, output)
    after = check(project.source, output, "en", language)
    assert {(s.id, s.text) for s in before if s.text.strip()} <= {(s.id, s.text) for s in after}
    assert not [each.id for each in after if any(flag.kind == "missing" for flag in each.flags)]
    content = output.read_bytes()
    translator.translate_document(project.source, output)
    assert output.read_bytes() == content and not [*tmp_path.glob(".raytm/*.saved*")]


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_messages_load(benchmark, consumers, translated, tmp_path, name):
    def elide(text):
        return re.sub(r"\b(?:the|of) ", "l'", text).replace("your", '"ваш"')

    translated(name, AWKWARD[name], change=elide, target="ru")
    assert not [flag for flag in translated.flags if flag.is_fault]
    consumer = consumers.icu if name == "a.json" else consumers.BY_SUFFIX[Path(name).suffix]
    load(consumers, consumer, tmp_path / name, tmp_path / f"new-{name}", "ru")


def test_the_forms_of_a_ts_file_are_qts_own(consumers, tmp_path):
    # For Macedonian, lconvert writes another rule than Qt applies.
    codes = "ar cs cy de fr ga gd he hu is ja lt lv mt pl pt pt_BR pt_PT ro ru sl tr uk zh_TW"
    for code in codes.split():
        message = '<message numerus="yes"><source>a</source></message>'
        (path := tmp_path / "a.ts").write_text(
            f'<TS language="{code}"><context><name>a</name>{message}</context></TS>'
        )
        written = load(consumers, consumers.run, "lconvert", "-of", "po", path).replace('"\n"', "")
        rule = re.search(r"Plural-Forms: (.*?)\\n", written)[1]
        assert numerus_forms(code) == plural_forms(rule), code
