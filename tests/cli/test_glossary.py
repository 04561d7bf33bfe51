import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from raytm.cli.glossary import app
from raytm.core.errors import InputError


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, files, stdin=None, target="fr"):
        for name, text in files.items():
            Path(name).write_text(text, encoding="utf-8")
        arguments = [*command.split(), "--from", "en", "--to", target]
        result = CliRunner().invoke(app, arguments, input=stdin, catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout.splitlines()

    return run


def test_show_prints_a_row_for_each_target_and_reads_its_own_output(run):
    text = "en,fr,status\nemail,mél,obsolete\nemail,mail,\nemail,courriel,preferred\nRay,,DNT\n"
    rows = [
        "email\tcourriel\tpreferred",
        "email\tmail\tadmitted",
        "email\tmél\tforbidden",
        "Ray\tRay\tdo-not-translate",
    ]
    assert run("show a.csv", {"a.csv": text}) == rows
    assert run("show b.tsv", {"b.tsv": "\n".join(rows)}) == rows


@pytest.mark.parametrize("option", ["", "-i text"])
def test_match_prints_a_list_for_each_line(run, option):
    text = "Café fever\n\n"
    lines = run(
        f"match a.csv {option}", {"a.csv": "fever,fièvre", "text": text}, "" if option else text
    )
    fever = {"source": "fever", "targets": ["fièvre"], "start": 5, "end": 10}
    assert list(map(json.loads, lines)) == [[fever], []]


def test_check_reports_each_kind_of_fault(run):
    text = "fever,fièvre\ncough,toux\nfever,fièvre\ncough,quinte\nflu,\npoumon,lung\n"
    assert run("check a.csv", {"a.csv": text}) == [
        "duplicate\tline 3\tfever\tfièvre, as in 1",
        "conflict\tline 4\tcough\tquinte here and toux in 2",
        "empty-target\tline 5\tflu\t",
        "swapped\tline 6\tpoumon\tlung",
    ]


def test_check_accepts_ranked_synonyms_but_not_a_term_both_allowed_and_banned(run):
    text = "en,fr,status\ncough,toux,preferred\ncough,quinte,\ncough,quinte,forbidden\n"
    assert run("check a.csv", {"a.csv": text}) == [
        "conflict\tline 4\tcough\tquinte is forbidden here and admitted in 3"
    ]


def test_check_takes_a_capitalised_repeat_for_a_duplicate(run):
    text = "pink,rose\nPink,Rose\nweb,toile\nweb,Toile\n"
    assert run("check a.csv", {"a.csv": text}) == [
        "duplicate\tline 2\tPink\tRose, as in 1",
        "conflict\tline 4\tweb\tToile here and toile in 3",
    ]


def test_check_tells_access_keys_from_names(run):
    text = "_File,_Fichier\nSave ~As,Enregistrer ~sous\nR&D costs,coûts de R&D\nR&D,recherche\n"
    assert run("check a.csv", {"a.csv": text}) == [
        "access-key\tline 1\t_File\t_Fichier",
        "access-key\tline 2\tSave ~As\tEnregistrer ~sous",
    ]


def test_check_reports_swapped_columns_once(run):
    assert run("check a.csv", {"a.csv": "疫苗,vaccine\n咳嗽,cough\n"}, target="zh") == [
        "swapped-columns\tline 1\t疫苗\t2 rows read as zh to en, and 0 the other way"
    ]


def test_check_counts_use_and_contradiction_in_a_corpus(run):
    files = {
        "a.csv": "cough,toux\nfever,fièvre\n",
        "b.tsv": "1\tA fever.\tUne fièvre.\n2\tNo fever.\tPas de température.\n",
    }
    assert run("check a.csv --corpus b.tsv --corpus-columns 2,3", files) == [
        "usage\toccurs 2\tfever\tcontradicted 1\tas in: Pas de température.",
        "usage\toccurs 0\tcough\tcontradicted 0",
    ]


def test_check_shows_what_the_corpus_says_in_place_of_a_term(run):
    words = ["de la température"] * 3 + ["un état fébrile"] * 2 + ["de la fièvre"]
    rows = [f"The patient has a fever.\tLe patient a {each}.\n" for each in words]
    rows += ["The patient is asleep.\tLe patient a sommeil.\n"] * 5
    [usage] = run("check a.csv --corpus b.tsv", {"a.csv": "fever,fièvre\n", "b.tsv": "".join(rows)})
    assert usage.split("\t")[4] == "instead: température (60%), état fébrile (40%)"


def test_diff_compares_entries_whatever_the_format_and_order(run):
    files = {
        "old.csv": "flu,grippe\nemail,mail\ncough,toux\n",
        "new.tsv": "cough\ttoux\nemail\tcourriel\nemail\tmail\tforbidden\nfever\tfièvre\n",
    }
    assert run("diff old.csv new.tsv", files) == [
        "changed\temail\tmail\tcourriel | mail (forbidden)",
        "added\tfever\t\tfièvre",
        "removed\tflu\tgrippe\t",
    ]


@pytest.mark.parametrize("columns", ["1", "0,1", "2,2", "en,"])
def test_bad_columns_are_refused_with_an_example(run, columns):
    with pytest.raises(InputError, match="2,4 or en,fr"):
        run(f"show a.csv --columns {columns}", {"a.csv": "a,b"})


def test_check_lists_every_row_that_cannot_be_used(run):
    text = 'en,fr\nflu,#N/A\ndiabetes, type 2,diabète\n"rash,éruption\ncough",toux\nfever,fièvre\n'
    findings = [line.split("\t") for line in run("check a.csv", {"a.csv": text})]
    assert [each[:2] for each in findings] == [
        ["no-translation", "line 2"],
        ["split-cell", "line 3"],
        ["merged-rows", "line 4"],
    ]
    assert "Put double quotes around" in findings[1][3]


def test_a_phrase_that_is_no_term_is_shown_but_never_matched_or_faulted(run):
    files = {"a.csv": "view,vue\npoint of view,,not a term\n"}
    rows = ["view\tvue\tadmitted", "point of view\t\tnot-a-term"]
    assert run("show a.csv", files) == run("show b.tsv", {"b.tsv": "\n".join(rows)}) == rows
    assert run("match a.csv", files, "my point of view\n") == ["[]"]
    assert run("check a.csv", files) == []


def test_each_command_takes_a_domain(run):
    text = "en,fr,domain\nkey,clé,law\nkey,touche,it\nfile,fichier,it\nfile,fichier,it\n"
    files = {"a.csv": text, "old.csv": "key,clé\n"}
    assert run("show a.csv --domain law", files) == ["key\tclé\tadmitted"]
    assert run("match a.csv --domain law", files, "a file\n") == ["[]"]
    assert [line.split("\t")[0] for line in run("check a.csv", files)] == ["duplicate"]
    assert run("check a.csv --domain law", files) == []
    assert run("diff old.csv a.csv --domain law", files) == []
    with pytest.raises(InputError, match="Its domains are: it, law"):
        run("diff old.csv a.csv --domain art", files)
