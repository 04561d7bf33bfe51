"""Translating TICO-19 dev, against a plain CTranslate2 script and against fairseq-generate.

python benchmarks/translating.py --rows script start --lines 100 --rounds 1 --cpu-time

Every time is that of a whole command, start-up included. A row is left out if its model is not
there, and so is fairseq's if FAIRSEQ is not set.
"""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from harness import GLOSSARIES, fairseq, measure, parser, raytm, take_turns
from sacrebleu import corpus_bleu

from raytm.model.ctranslate import export_ctranslate2
from raytm.model.fairseq.dictionaries import symbol_of
from raytm.model.folder import ModelFolder
from raytm.model.loading import open_model, pin
from raytm.model.spec import ModelSpec

HERE = Path(__file__).parent
T5, PROMPT = "google-t5/t5-small", "translate English to French: "
Row = tuple[str, str, str]


@dataclass
class Bench:
    data: Path
    work: Path
    rounds: int
    sources: list[str]
    references: list[str]
    clock: Callable[[], float]

    def times(self, **commands: Callable[[], object]) -> dict[str, list[float]]:
        def timed(command: Callable[[], object]) -> float:
            started = self.clock()
            command()
            return self.clock() - started

        return take_turns(self.rounds, **{k: partial(timed, v) for k, v in commands.items()})

    def translate(self, engine: object, mode: str, name: str = "plain.en") -> None:
        words = raytm("translate", engine, "--from", "en", "--to", "fr", "--terms", mode)
        words += [f"--glossary={self.data / each}" for each in GLOSSARIES if name == "plain.en"]
        measure([*words, "-i", self.work / name, "-o", self.work / mode], self.work / "log")

    def modes(self, engine: object) -> dict[str, Callable[[], object]]:
        # The first start exports the model, which no later one does.
        self.translate(engine, "off", "one.en")
        return {mode: partial(self.translate, engine, mode) for mode in ("off", "guarantee")}

    def bleu(self, name: str) -> float:
        lines = (self.work / name).read_text(encoding="utf-8").splitlines()
        return corpus_bleu(lines, [self.references]).score

    def versus(self, seconds: dict[str, list[float]], ours: str, theirs: str) -> str:
        speed = ratio(seconds[theirs], seconds[ours])
        return f"{speed} times as fast, BLEU {self.bleu(ours):.1f} against {self.bleu(theirs):.1f}"


def ratio(above: list[float], below: list[float]) -> str:
    return f"{median(a / b for a, b in zip(above, below, strict=True)):.2f}"


def repair_row(kind: str, seconds: dict[str, list[float]], target: str) -> Row:
    measured = ratio(seconds["guarantee"], seconds["off"])
    return f"the guarantee's time over `off`'s, {kind}", measured, target


def against_script(bench: Bench) -> Iterator[Row]:
    work = bench.work
    export_ctranslate2(open_model(pin(ModelSpec(hf=T5), "en", "fr")), work / "t5", "int8")
    files = work / "t5", PROMPT, work / "plain.en", work / "script"
    script = partial(measure, [sys.executable, HERE / "ctranslate_peer.py", *files], work / "log")
    seconds = bench.times(script=script, **bench.modes(f"hf:{T5}"))
    measured = bench.versus(seconds, "guarantee", "script")
    yield "the default against a CTranslate2 script", measured, "1.5 times, within 0.5 BLEU"
    yield repair_row("untuned", seconds, "1.4")


def against_fairseq(bench: Bench, path: Path) -> Iterator[Row]:
    work, vocabulary = bench.work, ModelFolder.open(path).vocabulary
    measure(raytm("export", "fairseq", path, work / "model"), work / "log")
    pieces = (
        map(vocabulary.input_pieces.__getitem__, vocabulary.source.encode(s)) for s in bench.sources
    )
    text = "".join(" ".join(map(symbol_of, each)) + "\n" for each in pieces)
    (work / "test.en").write_text(text, "utf-8")
    binarise = "-s en -t fr --only-source --testpref test --srcdict model/dict.en.txt --destdir bin"
    fairseq(work, f"fairseq-preprocess {binarise}")
    shutil.copy(work / "model" / "dict.fr.txt", work / "bin")
    generate = "bin -s en -t fr --cpu --path model/model.pt --beam 5 --max-tokens 1500"
    peer = partial(fairseq, work, f"fairseq-generate {generate} --num-workers 0")
    seconds = bench.times(fairseq=peer, off=bench.modes(path)["off"])

    printed = (work / "fairseq-generate.log").read_text(encoding="utf-8").split("\n")
    rows = sorted(
        (line[2:].split("\t") for line in printed if line[:2] == "H-"), key=lambda r: int(r[0])
    )
    ids = {symbol_of(piece): index for index, piece in enumerate(vocabulary.target.pieces)}
    lines = (vocabulary.target.decode([ids[p] for p in row[2].split()]) for row in rows)
    (work / "fairseq").write_text("".join(f"{line}\n" for line in lines), "utf-8")
    measured = bench.versus(seconds, "off", "fairseq")
    yield "`off` against fairseq-generate", measured, "7 times, within 0.3 BLEU"


def repairs(bench: Bench, tuned: Path, own: Path) -> Iterator[Row]:
    for kind, path, target in ("fine-tuned", tuned, "1.1"), ("from scratch", own, "1.4"):
        if path.exists():
            yield repair_row(kind, bench.times(**bench.modes(path)), target)


def terms(bench: Bench, lines: int) -> Iterator[Row]:
    words = [sys.executable, HERE / "terms.py", f"hf:{T5}", "--modes", "guarantee"]
    options = "--lines", lines, "--data", bench.data, "--work", bench.work
    measure([*words, *options], log := bench.work / "terms.log")
    yield "terms, form and chrF2++", re.findall(r"all: (.*)", log.read_text())[0], ""


def second_start(bench: Bench) -> Iterator[Row]:
    start = partial(bench.translate, f"hf:{T5}", "guarantee", "one.en")
    start()
    yield "a second start", f"{median(bench.times(start=start)['start']):.2f} s", "0.8 s"


def install_size() -> Iterator[Row]:
    printed = subprocess.check_output([HERE.parent / ".ci" / "bare"], text=True)
    yield "`pip install raytm`", re.findall(r"takes (\d+ MB)", printed)[0], "under 500 MB"


def main() -> None:
    names = ["script", "fairseq", "repairs", "terms", "start", "size"]
    options = parser(__doc__)
    options.add_argument("--model", type=Path, default="runs/medical-fr", help="see jobs/")
    options.add_argument("--fine-tuned", type=Path, default="runs/medical-t5", help="see jobs/")
    options.add_argument("--rows", nargs="+", choices=names, default=names)
    options.add_argument("--lines", type=int, help="spread over the set; by default, all")
    options.add_argument("--cpu-time", action="store_true", help="for a machine that is shared")
    given = options.parse_args()
    work = given.work.absolute() / "translating"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    lines = (given.data / "tico19/dev.en-fr.tsv").read_text(encoding="utf-8").splitlines()
    lines = lines[:: max(1, len(lines) // (given.lines or len(lines)))][: given.lines]
    _, sources, references = map(list, zip(*(line.split("\t") for line in lines), strict=True))
    (work / "plain.en").write_text("\n".join(sources) + "\n", encoding="utf-8")
    (work / "one.en").write_text("She has a fever and a dry cough.\n")

    clock = (lambda: sum(os.times()[2:4])) if given.cpu_time else time.perf_counter
    bench = Bench(given.data.absolute(), work, given.rounds, sources, references, clock)
    has_fairseq = "FAIRSEQ" in os.environ and given.model.exists()
    groups = {
        "script": against_script(bench),
        "fairseq": against_fairseq(bench, given.model) if has_fairseq else (),
        "repairs": repairs(bench, given.fine_tuned, given.model),
        "terms": terms(bench, given.lines or 500),
        "start": second_start(bench),
        "size": install_size(),
    }
    rows = [row for name in given.rows for row in groups[name]]
    print(f"\n{len(lines)} lines, by {'CPU' if given.cpu_time else 'wall-clock'} time\n")
    print("| measure | measured | target |\n|---|--:|--:|")
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()
