"""What works with none of the extras, and what the other commands then say."""

import subprocess
import sys
from pathlib import Path

import pytest

from raytm.core.extras import MODULES

ABSENT = sorted({*sum(MODULES.values(), ()), "pandas", "safetensors", "tokenizers"})
STORED = Path(__file__).parents[1] / "stored" / "f01b833" / "run"
WITHOUT_EXTRAS = f"""
import shlex, sys
sys.modules.update(dict.fromkeys({ABSENT}))
import xlsxwriter
from raytm.cli import app

with xlsxwriter.Workbook("terms.xlsx") as book:
    book.add_worksheet().write_row(0, 0, ["fever", "pyrexie"])
for line in sys.stdin:
    assert app(shlex.split(line), standalone_mode=False) in (None, 0), line
"""


def test_a_bare_install_exports_translates_and_checks(untrained, tmp_path):
    (tmp_path / "a.html").write_text("<p>She has a <b>fever</b>.</p>")
    (tmp_path / "pairs.tsv").write_text("a fever\tune pyrexie\n")
    (tmp_path / "terms.csv").write_text("fever,pyrexie\n")
    pair, terms = "--from en --to fr", "--glossary '{path: terms.csv}'"
    commands = [
        f"document {untrained()} a.html -o b.html {terms}",
        f"translate copy -i a.html -o a.zst {pair}",
        f"check --source a.html --target b.html {pair} {terms} --review review.xlsx",
        f"glossary check terms.csv {pair} --corpus pairs.tsv",
        f"glossary show terms.csv {pair}",
        f"glossary diff terms.csv terms.xlsx {pair}",
        f"score --source a.html --reference b.html --hypothesis b.html {pair}",
        f"memory export pairs.tsv -o pairs.tmx {pair}",
        f"export ctranslate2 {STORED} exported",
    ]
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_EXTRAS],
        input="\n".join(commands),
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "pyrexie" in (tmp_path / "b.html").read_text().lower()


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ("run recipe.yaml", "train"),
        ("retrain recipe.yaml", "train"),
        ("submit run recipe.yaml --dashboard 127.0.0.1:1", "train"),
        ("demo", "train"),
        ("doctor", "train"),
        ("translate copy --workers 2", "train"),
        (f"translate {STORED} --terms force -o out", "train"),
        (f"export fairseq {STORED} out", "train"),
        ("import fairseq a.pt out --from en --to fr", "train"),
        ("compare a b", "corpus"),
        ("models list a", "corpus"),
        ("corpus check a.tsv --from en --to fr", "corpus"),
        ("glossary extract a.tsv --from en --to fr -o out.csv", "corpus"),
    ],
)
def test_a_command_that_needs_an_extra_says_so_in_one_line_and_does_nothing(
    command_in_process, monkeypatch, tmp_path, line, extra
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("raytm.core.extras.find_spec", lambda name: name not in ABSENT)
    done = command_in_process(*line.split())
    assert (done.returncode, done.stderr.count("\n"), [*tmp_path.iterdir()]) == (2, 1, [])
    assert done.stderr.endswith(f"pip install 'raytm[{extra}]'\n")


def test_a_file_that_needs_an_extra_says_so(command_in_process, monkeypatch, tmp_path):
    (path := tmp_path / "terms.parquet").write_bytes(b"PAR1")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    done = command_in_process("glossary", "show", path, "--from", "en", "--to", "fr")
    assert done.returncode == 2
    assert done.stderr == "error: this input needs pyarrow. Run: pip install 'raytm[corpus]'\n"
