import pytest

from raytm.core.errors import InputError

ROW = "diabetes, type 2,diabète de type 2\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("en,fr\n" + ROW, 2),
        ("en,fr\n" + ROW * 3, 2),
        ("en,fr,\nflu,grippe,\n" + ROW, 3),
        ("en,fr\nflu,grippe\ntype 2 diabetes,diabète, type 2\n", 3),
        ("en,fr\nflu,grippe\n1,2-diol,diol vicinal\n", 3),
        ("en, fr\nflu, grippe\ndiabetes, type 2, diabète de type 2\n", 3),
        ("en;fr\nflu;grippe\ndiabetes; type 2;diabète de type 2\n", 3),
        ("en,fr,note\nflu,grippe,\n" + ROW.replace("\n", ",\n"), 3),
        ("en,fr,note\nflu,grippe\ncough,toux\n" + ROW, 4),
        ("flu,grippe\n" + ROW, 2),
        ("en,fr\n" + "flu,grippe\n" * 200 + ROW, 202),
    ],
)
def test_a_comma_that_splits_a_term_is_an_error(glossary_of, text, line):
    with pytest.raises(InputError, match=rf"0\.csv, line {line}: .* cells.*\nPut double quotes"):
        glossary_of(text)


@pytest.mark.parametrize(
    "rows",
    [
        '"fever,fièvre,\ncough,toux,\nflu",grippe,\n',
        'fever,"fièvre,\ncough,toux,\nflu,grippe",\n',
        'fever,"fièvre\ncough",toux,a,b\n',
        'fever,fièvre,"high\ncough,toux,dry\ndisk,disque,5"\n',
    ],
)
def test_quotes_that_merge_rows_are_an_error(glossary_of, rows):
    with pytest.raises(InputError, match=r"0\.csv, line 3: a quote opens .*\nRemove the stray"):
        glossary_of("en,fr,note\nrash,éruption,\n" + rows)


@pytest.mark.parametrize(
    "text",
    [
        'en,fr\n"diabetes, type 2",diabète de type 2\nflu,grippe,\n',
        'en,fr\n"diabetes,\ntype 2","diabète de\ntype 2"\nflu,grippe\n',
        'en, fr\n"diabetes, type 2", "diabète de type 2"\nflu, grippe\n',
        "en;fr\ndiabetes, type 2;diabète de type 2\nflu;grippe\n",
        'en,fr\n"diabetes, type 2",diabète de type 2,a remark\nflu,grippe,another\n',
        'en,fr\n"diabetes, type 2",diabète de type 2\nflu,grippe, admitted\n',
        'en,fr,note\n"diabetes, type 2",diabète de type 2,\nflu,grippe,common, and mild\n',
        'en,fr,note\n"diabetes, type 2",diabète de type 2,"One.\nTwo, or 1,000."\nflu,grippe,\n',
        '# terms, by us, for you\n"diabetes, type 2",diabète de type 2\nflu,grippe,a remark\n',
    ],
)
def test_commas_lines_and_remarks_that_are_meant_are_read(glossary_of, text):
    entries = [
        (entry.source, *entry.targets) for entry in glossary_of(text) if entry.source[0] != "#"
    ]
    assert entries == [("diabetes, type 2", "diabète de type 2"), ("flu", "grippe")]


@pytest.mark.parametrize(
    "filler",
    [
        "#N/A",
        "#REF!",
        "#NAME?",
        "#DIV/0!",
        "#NV",
        "#VALEUR!",
        "Err:502",
        "-",
        "—",
        "???",
        "n/a",
        "TBD",
        "TODO",
        "NULL",
        "nan",
        "0",
        "…",
    ],
)
def test_a_filler_is_no_target(glossary_of, caplog, filler):
    glossary = glossary_of(f"en,fr\nflu,grippe\nfever,{filler}\n")
    assert [entry.source for entry in glossary] == ["flu"]
    assert f"0.csv, line 3: {filler!r} is no translation of 'fever'" in caplog.text
    assert "Write its translation" in caplog.text


def test_a_target_that_only_looks_like_a_filler_stays(glossary_of, caplog):
    text = "en,de,status\nnought,null,\nnot applicable,N/A,\nminus,-,preferred\nSlack,-,DNT\n"
    glossary = glossary_of(text, target="de")
    assert [entry.targets for entry in glossary] == [("null",), ("N/A",), ("-",), ("Slack",)]
    assert not caplog.text
