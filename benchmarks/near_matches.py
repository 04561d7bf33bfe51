"""What near matches are worth, in chrF on held-out pages of LibreOffice's help.

python benchmarks/near_matches.py --languages de --models untuned

The other pages are the memory, and the corpus. Two models of each kind train at the same time,
each on half of the cores: one is shown matches, and the other is not. A model that is there
already is not trained again. Each translation is saved in the scratch folder, for reading.
"""

import json
import os
import random
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness import measure, parser, raytm
from help_pages import Pairs, sentences, split_help
from sacrebleu import corpus_chrf

from raytm import Translator
from raytm.languages.language import Language
from raytm.memory.memory import Memory
from raytm.memory.units import Occurrence
from raytm.training.history import History

T5 = "hf:google-t5/t5-small"
CLOSE, LOOSE, NONE, UNRELATED = "70 to 99%", "50 to 69%", "no match", "TICO-19"
MODELS = {"fine-tuned": {"init": T5}, "small": {"size": "small"}}


class Case(NamedTuple):
    source: str
    reference: str
    match: str = ""


@dataclass
class Bench:
    language: str
    work: Path
    memory: Memory
    bands: dict[str, list[Case]]

    def row(self, name: str, texts: dict[str, list[str]]) -> dict[str, float]:
        scores = {
            band: corpus_chrf(each, [[case.reference for case in self.bands[band]]]).score
            for band, each in texts.items()
        }
        cells = (f"{scores[band]:.1f}" if band in scores else "" for band in self.bands)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
        return scores

    def translate(self, name: str, model: object, memory: bool, *bands: str) -> dict[str, float]:
        """In these bands, or else in all."""
        translator, texts, log = self.open(model, memory), {}, []
        for band in (each for each in bands or self.bands if each in self.bands):
            results = translator.translate([case.source for case in self.bands[band]])
            texts[band] = [each.text for each in results]
            for case, each in zip(self.bands[band], results, strict=True):
                flags, matches = [f.message for f in each.flags], [*map(vars, each.matches)]
                log.append({**case._asdict(), "text": each.text, "flags": flags, "match": matches})
        lines = (json.dumps(each, ensure_ascii=False) + "\n" for each in log)
        (self.work / f"{name}.jsonl").write_text("".join(lines), "utf-8")
        return self.row(name, texts)

    def open(self, model: object, memory: bool) -> Translator:
        own = self.memory if memory else None
        return Translator(model, source="en", target=self.language, memory=own)

    def time_ratio(self, lines: list[str], at_once: int) -> float:
        """CPU time with the memory over that without, on running text, in turns."""
        seconds, translators = Counter(), {each: self.open(T5, each) for each in (False, True)}
        for start in range(0, len(lines), at_once):
            for memory in False, True, True, False:
                started = time.process_time()
                translators[memory].translate(lines[start : start + at_once])
                seconds[memory] += time.process_time() - started
        return seconds[True] / seconds[False]


def in_bands(pairs: Pairs, memory: Memory, language: str) -> dict[str, list[Case]]:
    """A sentence that the memory has is in none."""
    bands, languages = {CLOSE: [], LOOSE: [], NONE: []}, (Language.of("en"), Language.of(language))
    for source, reference in pairs:
        score, unit = next(memory.nearest(source, Occurrence(), languages), (0, None))
        if not (unit and unit.source == source):
            band = CLOSE if score >= 70 else LOOSE if unit else NONE
            bands[band].append(Case(source, reference, unit.target if unit else ""))
    return bands


def train(bench: Bench, kind: str, minutes: float) -> tuple[Path, Path]:
    """The run without matches, and the one with them."""
    cores = sorted(os.sched_getaffinity(0))

    def run(matches: bool) -> Path:
        folder = bench.work / f"{kind}-{minutes:g}-{'with' if matches else 'without'}"
        recipe = {
            "languages": {"source": "en", "target": bench.language},
            "output": folder.name,
            "corpora": [{"name": "help", "path": "help.tsv", "holdout": {"valid": 50}}],
            "memory": {"corpora": ["help"] * matches},
            "cleaning": {"max_words": 40},
            "model": MODELS[kind],
            "training": {"max_minutes": minutes, "batch_tokens": 500 if kind != "small" else 1000},
        }
        folder.with_suffix(".yaml").write_text(json.dumps(recipe))
        half = cores[matches::2] or cores
        words = raytm("run", folder.with_suffix(".yaml"), "--until", "model")
        measure(["taskset", "-c", ",".join(map(str, half)), *words], folder.with_suffix(".log"))
        return folder

    with ThreadPoolExecutor(2) as pool:
        return tuple(pool.map(run, (False, True)))


def gain(above: dict[str, float], below: dict[str, float], *bands: str) -> str:
    return ", ".join(f"{above[b] - below[b]:+.1f}" for b in bands if b in above and b in below)


def untuned(bench: Bench, running: list[str]) -> Iterator[tuple[str, str, str]]:
    stored = {band: [case.match for case in bench.bands[band]] for band in (CLOSE, LOOSE)}
    match = bench.row("the match, unedited", stored)
    alone = bench.translate("t5-small", T5, False)
    # A sentence without a match is translated as it is without a memory.
    mended = bench.translate("t5-small, mending", T5, True, CLOSE, LOOSE, UNRELATED)
    yield "untuned, over no memory", gain(mended, alone, CLOSE), "+12"
    yield "untuned, over the unedited match", gain(mended, match, CLOSE), "+4"
    yield "untuned, lower bands", gain(mended, alone, LOOSE, UNRELATED), "-0.3"
    for at_once in len(running), 100:
        ratio = bench.time_ratio(running, at_once)
        yield f"time over that with no memory, {at_once} sentences at once", f"{ratio:.2f}", "1.3"


def trained(bench: Bench, kind: str, runs: tuple[Path, Path]) -> Iterator[tuple[str, str, str]]:
    alone = bench.translate(kind, runs[0], False)
    mended = bench.translate(f"{kind}, mending", runs[0], True, CLOSE, LOOSE, UNRELATED)
    unaided = bench.translate(f"{kind} with matches, no memory", runs[1], False)
    learnt = bench.translate(f"{kind} with matches", runs[1], True, CLOSE, LOOSE, UNRELATED)
    tokens = (History.of(next(run.glob("models/*"))).tokens for run in runs)
    yield f"{kind}, tokens trained on, without and with", ", ".join(f"{n:,}" for n in tokens), ""
    target = "+15" if kind == "small" else "+10"
    yield f"{kind}, over the same minutes without matches", gain(learnt, alone, CLOSE), target
    yield f"{kind}, over mending", gain(learnt, mended, CLOSE), "" if kind == "small" else "+3"
    yield f"{kind}, lower bands, mending", gain(mended, alone, LOOSE, UNRELATED), "-0.3"
    yield f"{kind}, lower bands, with matches", gain(learnt, unaided, LOOSE, UNRELATED), "-0.3"
    yield f"{kind}, no match, over training without", gain(unaided, alone, NONE, UNRELATED), "-0.3"


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--languages", nargs="+", default=["de", "fr"])
    options.add_argument("--models", nargs="+", default=["untuned", *MODELS])
    options.add_argument("--minutes", type=float, default=20, help="of each training")
    options.add_argument(
        "--sentences", type=int, default=400, help="of the closest band; others get half"
    )
    options.add_argument("--development", action="store_true", help="in place of the test pages")
    options.add_argument("--only-train", action="store_true")
    given = options.parse_args()
    for language in given.languages:
        work, split = given.work.absolute() / "near" / language, split_help(given.data, language)
        work.mkdir(parents=True, exist_ok=True)
        (work / "help.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in split.train), "utf-8")
        bench = Bench(language, work, Memory(split.train), {})
        runs = {kind: train(bench, kind, given.minutes) for kind in given.models if kind in MODELS}
        if given.only_train:
            continue
        pairs = sentences(split.development if given.development else split.test, language)
        random.Random(1).shuffle(pairs)
        bands = in_bands(pairs, bench.memory, language)
        shares = ", ".join(f"{band}: {len(each) / len(pairs):.0%}" for band, each in bands.items())
        if (tico := given.data / f"tico19/dev.en-{language}.tsv").exists():
            rows = tico.read_text("utf-8").splitlines()[::10]
            bands[UNRELATED] = [Case(*row.split("\t")[1:]) for row in rows]
        most = {band: given.sentences // (1 if band == CLOSE else 2) for band in bands}
        bench.bands = {band: cases[: most[band]] for band, cases in bands.items()}
        titles = (f"{band} ({len(cases)})" for band, cases in bench.bands.items())
        print(f"\nen-{language}, {len(pairs):,} sentences; {shares}\n")
        print(f"| chrF | {' | '.join(titles)} |\n|---|{'--:|' * len(bands)}")
        running = [source for source, _ in pairs[: given.sentences]]
        gains = [*untuned(bench, running)] if "untuned" in given.models else []
        gains += (row for kind, each in runs.items() for row in trained(bench, kind, each))
        print("\n| measure | measured | target |\n|---|--:|--:|")
        print("\n".join(f"| {' | '.join(row)} |" for row in gains), flush=True)


if __name__ == "__main__":
    main()
