import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from raytm.core.errors import InputError
from raytm.report.comparison import compare

STORED = Path(__file__).parents[1] / "stored"


def test_its_figures_are_those_of_sacrebleus_own_command(command, demo, trained, tmp_path):
    lines = (demo[0] / "test.tsv").read_text(encoding="utf-8").splitlines()
    (tmp_path / "fr").write_text("".join(line.split("\t")[1] + "\n" for line in lines), "utf-8")
    folder = (trained / json.loads((trained / "run.json").read_text())["scores"]).parent
    texts = [folder / f"synthetic.{mode}.txt" for mode in ("off", "tag")]
    words = [sys.executable, "-m", "sacrebleu", tmp_path / "fr", "-i", *texts, "--paired-bs"]
    theirs = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
    ours = json.loads(command("compare", trained, "--terms=off", "--terms=tag", "--json").stdout)
    for row, other in zip(ours, theirs, strict=True):
        expected = [other["BLEU"][key] for key in ("score", "ci", "p_value")]
        assert [row["bleu"], row["bleu_ci"], row["bleu_p"]] == pytest.approx(expected)
    assert "bs:1000" in ours[0]["bleu_signature"]


def test_a_copy_of_a_run_is_compared_mode_by_mode_and_does_not_differ(command, trained, tmp_path):
    for name in "run.json", "registry", "data", "scores":
        (tmp_path / name).symlink_to(trained / name)
    rows = compare([f"{trained}@1", str(tmp_path)], ["off", "tag"])
    assert [(row["against"], row["bleu_p"] == 1) for row in rows] == [
        (None, False),
        (1, False),
        (1, True),
        (2, True),
    ]
    printed = command("compare", trained, "--terms=off", "--terms=tag").stdout
    assert "0.001*" in printed
    assert "tok:13a" in printed


def test_other_sentences_are_not_tested_against_each_other(trained, caplog):
    rows = compare([str(trained), str(STORED / "0.1" / "run")], ["off"])
    assert [row["against"] for row in rows] == [None, None]
    assert "was not scored on the sentences of" in caplog.text


def test_what_cannot_be_compared_is_named(tmp_path):
    run = shutil.copytree(STORED / "0.1" / "run", tmp_path / "run")
    for name, message in (tmp_path, "is not a run"), (f"{run}@2", "has no version 2"):
        with pytest.raises(InputError, match=message):
            compare([str(name)])
    next(run.glob("scores/*/main.off.txt")).write_text("one line\n")
    with pytest.raises(InputError, match=r"main\.off\.txt is not a translation"):
        compare([str(run)])
