"""The recipes of jobs/biomedical at a small size, with French in place of Basque.

LibreOffice's help is the open domain, and Medline stands in for the books. Run it again to go on.
"""

import argparse
import os
import re
import subprocess
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from harness import raytm

from raytm.formats.lines import read_lines

JOBS = Path(__file__).parents[1] / "jobs" / "biomedical"
MOST_WORDS = 30
AVERAGED = "{extends: c.yaml, output: ../../runs/biomedical/averaged, training: {average_best: 3}}"
FROM_SCRATCH = "en-es", "es-en", "es-fr", "baseline3", "baseline4", "fr-en"
ORDER = (
    "en-es es-en es-fr baseline3 baseline4 en-es-tuned baseline1 baseline2 "
    "a1 a2 a3 a4 fr-en b1 b2 c averaged"
)


def rows_of(path: Path) -> list[list[str]]:
    rows = (line.split("\t") for line in read_lines(path))
    return [row for row in rows if len(row[0].split()) <= MOST_WORDS]


def write_data(data: Path, folder: Path) -> None:
    def write(name: str, rows: Iterable[Sequence[str]]) -> None:
        text = "".join("\t".join(row) + "\n" for row in rows if all(row))
        (folder / name).write_text(text, encoding="utf-8")

    def parts(rows: Iterable[Sequence[str]], held: int) -> dict[str, list[Sequence[str]]]:
        """Split by the first column, so that no sentence is on both sides of the split."""
        order = sorted({r[0]: r for r in rows}.values(), key=lambda r: zlib.crc32(r[0].encode()))
        valid = held + held // 2
        return {"-test": order[:held], "-valid": order[held:valid], "": order[valid:]}

    folder.mkdir(parents=True, exist_ok=True)
    spanish, french = (
        {row[0]: row[1] for row in rows_of(data / f"software/lo-help.en-{code}.tsv.gz")}
        for code in ("es", "fr")
    )
    joined = [(en, spanish[en], fr) for en, fr in french.items() if en in spanish]
    for part, rows in parts(joined, 500).items():
        write(f"open{part}.en-es.tsv", (row[:2] for row in rows))
        write(f"open{part}.es-fr.tsv", (row[1:] for row in rows))
        if part:
            write(f"open{part}.en-fr.tsv", (row[::2] for row in rows))
    _, *titles = (row[1:4] for row in rows_of(data / "icd10/icd10.tsv.gz"))
    for part, rows in parts(filter(all, titles), 500).items():
        write(f"icd10{part}.en-fr.tsv", (row[:2] for row in rows))
        write(f"medical{part}.en-es.tsv", (row[::2] for row in rows))
    medline, scielo = (
        parts(rows_of(data / f"medical/{name}-train.en-fr.tsv.gz"), 200)
        for name in ("medline", "scielo")
    )
    for part in "", "-valid":
        write(f"books{part}.en-fr.tsv", medline[part][:3000])
        write(f"medical{part}.fr", (row[1:] for row in scielo[part]))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, default=os.environ.get("RAYTM_DATA"))
    options.add_argument("--work", type=Path, default="runs/ladder")
    options.add_argument("--size", default="tiny")
    options.add_argument("--steps", type=int, default=1000, help="half as many to fine-tune")
    options.add_argument("--only", nargs="+", default=ORDER.split(), help="recipes, by name")
    given = options.parse_args()
    work, jobs = given.work.absolute(), given.work.absolute() / "jobs" / "biomedical"
    write_data(given.data, work / "biomedical")
    jobs.mkdir(parents=True, exist_ok=True)
    for path in JOBS.iterdir():
        text = re.sub(r"\beu\b", "fr", path.read_text("utf-8").replace("250000", "2500"))
        (jobs / re.sub(r"\beu\b", "fr", path.name)).write_text(text, encoding="utf-8")
    (jobs / "averaged.yaml").write_text(AVERAGED, encoding="utf-8")

    for name in given.only:
        steps = given.steps // (1 if name in FROM_SCRATCH else 2)
        # Adam under Noam's schedule would still be warming up when these runs end.
        training = (
            f"{{gpu: false, optimizer: muon, schedule: linear, learning_rate: 0.004, "
            f"warmup_steps: 50, batch_tokens: 1000, max_steps: {steps}, validate_every: 100}}"
        )
        keys = f"training={training}", f"model.size={given.size}", "model.dropout=0"
        command = raytm("run", jobs / f"{name}.yaml", *(f"--set={key}" for key in keys))
        print(f"\n== {name}", flush=True)
        subprocess.run(command, env=os.environ | {"RAYTM_DATA": str(work)}, check=True)


if __name__ == "__main__":
    main()
