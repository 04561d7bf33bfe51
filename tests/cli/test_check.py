import json
from pathlib import Path

import pytest


@pytest.fixture
def check(command_in_process, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.en").write_text("She has a fever.\nTake 5 mg.\n", encoding="utf-8")
    Path("a.fr").write_text("Elle a une fièvre.\nPrenez 50 mg.\x1b[2J\n", encoding="utf-8")
    Path("good.csv").write_text("id,fr,en\n1,Une fièvre.,A fever.\n", encoding="utf-8")
    Path("terms.csv").write_text("fever,pyrexie\n", encoding="utf-8")
    return lambda *words: command_in_process("check", *words, "--from", "en", "--to", "fr")


def test_flags_are_listed_and_summed_up_by_kind_and_by_term(check):
    done = check("--source", "a.en", "--target", "a.fr", "--glossary", "terms.csv")
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert done.returncode == 3
    assert lines[:3] == [
        "a.fr, line 1: term: missed the term fever → pyrexie",
        "She has a fever.",
        "Elle a une fièvre.",
    ]
    assert {"number 1 fault", "fever pyrexie 1 1"} < set(lines)
    assert lines[-1] == "segments: 2, flagged: 2, with a fault: 2"
    assert "\x1b" not in done.stdout


def test_json_has_a_line_for_each_segment_and_the_review_page_is_written(check):
    done = check("good.csv", "--json", "--review", "review.html")
    assert done.returncode == 0
    texts = {"source": "A fever.", "text": "Une fièvre."}
    assert json.loads(done.stdout) == {"line": 2, **texts, "terms": [], "flags": []}
    assert "Une fièvre." in Path("review.html").read_text(encoding="utf-8")


def test_one_kind_of_flag_may_be_a_fault_or_a_warning(check):
    Path("warning.tsv").write_text("It is safe.\tCe n’est pas sûr.\n", encoding="utf-8")
    both = "It is safe.\tCe n’est pas sûr.\nDo not drive.\tConduisez.\n"
    Path("both.tsv").write_text(both, encoding="utf-8")
    assert check("warning.tsv").returncode == 0
    done = check("both.tsv", "--json")
    flags = [json.loads(line)["flags"] for line in done.stdout.splitlines()]
    assert ([flag["is_fault"] for (flag,) in flags], done.returncode) == ([False, True], 3)
    summary = {" ".join(line.split()) for line in done.stderr.splitlines()}
    assert {"negation 1 warning", "negation 1 fault"} < summary


def test_each_glossary_may_have_its_own_options(check):
    Path("old.csv").write_bytes("1;fièvre;fever\n".encode("cp1252"))
    own = "{path: old.csv, columns: [3, 2], encoding: cp1252}"
    assert check("good.csv", "--glossary", "terms.csv", "--glossary", own).returncode == 0
    assert check("good.csv", "--glossary", own, "--glossary", "terms.csv").returncode == 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--source", "a.en"], "--source PATH and --target PATH"),
        (["good.csv", "--target", "a.fr"], "--source PATH and --target PATH"),
        (["good.csv", "--review", "good.csv"], "both an input and the output"),
        (["good.csv", "--glossary", "{path:terms.csv}"], "a space after each colon"),
        (["good.csv", "--glossary", "{path: terms.csv, match: no}"], "match: input should be"),
    ],
)
def test_a_wrong_command_line_is_explained(check, words, message):
    done = check(*words)
    assert done.returncode == 2
    assert message in done.stderr
