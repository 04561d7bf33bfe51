"""Filters: the planted noise that they remove, the clean pairs that they lose, and their speed.

With OPUSFILTER naming an environment that has opusfilter[eflomal] and py3langid<0.4, its nearest
settings filter the same news.
Speed is in CPU time, so set POLARS_MAX_THREADS=1 and OMP_NUM_THREADS=1.
"""

import json
import os
import subprocess
import time
from pathlib import Path

import polars as pl
from harness import parser
from planted import Pairs, load_noise, multi30k, write_pairs

from raytm.cli.tables import format_table
from raytm.corpus.files.readers import CorpusFiles, read_pairs
from raytm.corpus.filters.scoring import NEAR_COPY, Scorer, filter_in_memory, thresholds_of
from raytm.corpus.filters.settings import Cleaning, Filters
from raytm.corpus.filters.twins import are_near_copies
from raytm.languages.language import Language

TEST_PAIRS, MOST_PAIRS = 1000, 30_000
KINDS = {
    "misaligned with a neighbour": ("misaligned_neighbour", 92),
    "misaligned at random": ("misaligned_random", 92),
    "wrong language": ("wrong_", 95),
    "swapped": ("swapped", 95),
    "untranslated": ("untranslated", 95),
    "changed numbers": ("numbers", 95),
    "truncated": ("truncated", 80),
    "words out of order": ("shuffled", None),
    "mojibake, removed or mended": ("mojibake", 98),
    "stray HTML, removed or mended": ("html", 98),
    "near-duplicates": ("dup_", 98),
    "near copies of a test sentence": ("test_", 98),
    "clean pairs lost": ("clean", 2),
}
"""How the names of noise.py's kinds start, and the target in percent."""
NOISY = {
    "news*": ("general/news.en-fr", "general/news.en-es", "fr"),
    "Medline*": ("medical/medline-train.en-fr", "general/news.en-es", "fr"),
    "help*": ("software/lo-help.en-fr", "software/lo-help.en-es", "fr"),
    "SciELO*": ("medical/scielo-train.en-fr", "general/news.en-es", "fr"),
    "Russian news": ("general/news.en-ru", "general/news.en-es", "ru"),
    "German help": ("software/lo-help.en-de", "software/lo-help.en-es", "de"),
}
CLEAN = {
    "interface strings, French*": ("software/ui.en-fr", "fr"),
    "interface strings, Basque": ("software/ui.en-eu", "eu"),
    "interface strings, Japanese*": ("software/lo-ui.en-ja", "ja"),
    "interface strings, German": ("software/lo-ui.en-de", "de"),
    "interface strings, Korean": ("software/lo-ui.en-ko", "ko"),
    "help, Basque*": ("software/lo-help.en-eu", "eu"),
    "help, Russian": ("software/lo-help.en-ru", "ru"),
    "help, traditional Chinese": ("software/lo-help.en-zh_TW", "zh-TW"),
    "news, Chinese*": ("general/news.en-zh", "zh"),
    "Tatoeba, Russian*": ("general/tatoeba.en-ru", "ru"),
    "Tatoeba, Chinese": ("general/tatoeba.en-zh_mixed", "zh"),
    "Tatoeba, Basque": ("general/tatoeba.en-eu", "eu"),
}
THRESHOLDS = thresholds_of(Cleaning(), Filters())


def frame(pairs: Pairs) -> pl.DataFrame:
    return pl.DataFrame([pair[:2] for pair in pairs], ["source", "target"], orient="row")


def scorer_to(target: str) -> Scorer:
    return Scorer((Language.of("en"), Language.of(target)), Filters())


def dealt_with(rows: list, clean: Pairs, test: Pairs, target: str) -> list[bool]:
    """Whether each planted row was removed, or mended to what it was."""
    scorer = scorer_to(target)
    judged = filter_in_memory(frame(rows), scorer, THRESHOLDS)
    is_copy = pl.Series(are_near_copies(judged["source"], frame(test)["source"], NEAR_COPY))
    before = scorer.normalise(frame([clean[row.origin] for row in rows]))
    is_mended = (before["source"] == judged["source"]) & (before["target"] == judged["target"])
    mendable = pl.Series([row.kind in ("mojibake", "html") for row in rows])
    # A clean pair that really is a twin of another is not lost.
    is_clean = pl.Series([row.kind == "clean" for row in rows])
    is_twin = is_copy | judged["reason"].str.ends_with("duplicate").fill_null(False)
    is_noise = ~judged["reason"].str.ends_with("duplicate").fill_null(True)
    return (is_noise | (is_twin & ~is_clean) | (is_mended & mendable)).to_list()


def shares(rows: list, gone: list[bool]) -> list[str]:
    kinds = pl.DataFrame({"kind": [row.kind for row in rows], "gone": gone})
    means = (
        kinds.filter(pl.col("kind").str.starts_with(k))["gone"].mean() for k, _ in KINDS.values()
    )
    return ["-" if mean is None else f"{mean:.1%}" for mean in means]


def opusfilter(work: Path, rows: list, test: Pairs) -> dict:
    files = write_pairs(work / "noisy.tsv", rows), write_pairs(work / "test.tsv", test)
    python, script = Path(os.environ["OPUSFILTER"], "bin", "python"), "opusfilter_peer.py"
    # Isolated, since this folder's modules would hide others of the same name.
    words = [python, "-I", Path(__file__).with_name(script), *files, "en", "fr"]
    return json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)


def seconds_of(rows: list, test: Pairs) -> list[float]:
    """To learn, to score, and to find near copies, in a process that has done so before."""
    pairs, scorer, times = frame(rows), scorer_to("fr"), [time.process_time()]
    lessons = scorer.learn(pairs)
    times.append(time.process_time())
    scored = scorer.score(pairs, lessons)
    times.append(time.process_time())
    are_near_copies(scored["source"], frame(test)["source"], NEAR_COPY)
    times.append(time.process_time())
    return pl.Series(times).diff().drop_nulls().to_list()


def print_noise(data: Path, work: Path) -> None:
    noise, columns, speeds = load_noise(data), {}, []
    corpora = {
        name: (*(noise.read_pairs(data / f"{file}.tsv.gz") for file in files), target, 0.02)
        for name, (*files, target) in NOISY.items()
    }
    captions, spanish = multi30k(data, "train"), corpora["news*"][1]
    corpora["Multi30k*"] = captions, spanish, "fr", 0.02
    corpora["with 40% noise*"] = captions, spanish, "fr", 0.04
    for name, (pairs, third, target, share) in corpora.items():
        test, clean = pairs[:TEST_PAIRS], pairs[TEST_PAIRS:MOST_PAIRS]
        rows = noise.plant(clean, third, test, seed=2, share=share)
        columns[name] = shares(rows, dealt_with(rows, clean, test, target))
        if name in ("news*", "Medline*"):
            learning, scoring, copies = seconds_of(rows, test)
            speeds.append(
                f"{name} {len(rows):,} pairs: scored at {len(rows) / scoring:,.0f} a second, and "
                f"{len(rows) / (scoring + copies):,.0f} with near copies, "
                f"after {learning:.1f} s of learning"
            )
        if name == "news*" and "OPUSFILTER" in os.environ:
            peer = opusfilter(work, rows, test)
            kept = set(peer["kept"])
            columns["OpusFilter"] = shares(rows, [at not in kept for at in range(len(rows))])
            speeds.append(
                f"  OpusFilter: {len(rows) / peer['seconds']:,.0f} a second, and "
                f"{len(rows) / peer['rule_seconds']:,.0f} without eflomal. With learning, raytm "
                f"is {peer['seconds'] / (learning + scoring + copies):.0f} times as fast"
            )
    targets = [f"{target}%" if target else "" for _, target in KINDS.values()]
    table = [["", "target", *columns], *zip(KINDS, targets, *columns.values(), strict=True)]
    print(format_table(table, range(1, len(table[0]))), *speeds, sep="\n", flush=True)


def print_losses(data: Path) -> None:
    read, table = load_noise(data).read_pairs, [["clean corpus", "pairs", "lost"]]
    corpora = {name: (read(data / f"{file}.tsv.gz"), to) for name, (file, to) in CLEAN.items()}
    codes = pl.read_csv(data / "icd10/icd10.tsv.gz", separator="\t", quote_char=None)
    # An English title that several codes share is only the end of theirs.
    terms = codes.filter(pl.col("en").is_unique()).select("en", "es").drop_nulls()
    corpora["ICD-10 terms, Spanish*"] = terms.rows(), "es"
    memory = read_pairs(CorpusFiles(path=data / "glossaries/tmx/omegat.en-eu.tmx"), "en", "eu")
    corpora["a reviewed memory, Basque"] = [row[1:] for row in memory], "eu"
    corpora["300 pairs of news"] = read(data / "general/news.en-fr.tsv.gz")[-300:], "fr"
    for name, (pairs, target) in corpora.items():
        reasons = filter_in_memory(frame(pairs[-MOST_PAIRS:]), scorer_to(target), THRESHOLDS)[
            "reason"
        ]
        lost = ~reasons.str.ends_with("duplicate").fill_null(True)
        commonest = reasons.filter(lost).value_counts(sort=True).head(3).rows()
        table.append(
            [
                name,
                f"{len(reasons):,}",
                f"{lost.mean():.1%}",
                ", ".join(f"{n} {reason}" for reason, n in commonest),
            ]
        )
    print(format_table(table, [1, 2]))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--only", choices=["noise", "clean"])
    given = options.parse_args()
    if given.only != "clean":
        print_noise(given.data, given.work / "filters")
    if given.only != "noise":
        print_losses(given.data)
    print("* The filters were tuned on this corpus.")


if __name__ == "__main__":
    main()
