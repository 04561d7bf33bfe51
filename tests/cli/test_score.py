import json

import pytest
import typer
from typer.testing import CliRunner

from raytm.cli.score import score

FILES = {
    "source": "She has a fever and a cough.\n",
    "reference": "Elle a de la fièvre et une toux.\n",
    "hypothesis": "Elle a de la fièvre et un rhume.\n",
    "glossary": "fever,fièvre\ncough,toux\n",
}


@pytest.fixture
def run(tmp_path):
    app = typer.Typer()
    app.command()(score)

    def run(*options, **changes):
        arguments = ["--from", "en", "--to", "fr", *options]
        for name, text in (FILES | changes).items():
            path = tmp_path / f"{name}.{'csv' if name == 'glossary' else 'txt'}"
            path.write_text(text, "utf-8")
            arguments += [f"--{name}", str(path)]
        return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout

    return run


def test_json_holds_the_scores(run):
    scores = json.loads(run("--json", "--tokenize", "char"))
    assert (scores["terms_total"], scores["terms_found"], scores["exact_match"]) == (2, 1, 0.5)
    assert "tok:char" in scores["signature"]


def test_the_table_gives_the_counts_beside_the_rates(run):
    assert "exact match      0.500  1 of 2 terms\n" in run()


def test_a_glossary_that_matches_nothing_is_a_warning(run, caplog):
    assert "exact match" not in run(glossary="liver,foie\n")
    assert "No glossary entry stands in both" in caplog.text
