"""How often sentence splitters miss the end of a sentence, and how often they cut inside one.

python benchmarks/sentences.py ../shared/data

Rows of sentence-aligned corpora are joined into paragraphs of five. The other libraries are
measured if they are installed: pip install pysbd blingfire sentence-splitter.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

import sentencex

from raytm.formats.lines import read_lines
from raytm.languages.language import Language
from raytm.languages.sentences import split_sentences

Splitter = Callable[[str, str], list[str]]
# Each corpus has English in its first column, and the other language in its second.
CORPORA = {
    "medical": {"fr": "medical/medline-train.en-fr.tsv.gz"},
    "help": {
        "de": "software/lo-help.en-de.tsv.gz",
        "es": "software/lo-help.en-es.tsv.gz",
        "ru": "software/lo-help.en-ru.tsv.gz",
        "zh": "software/lo-help.en-zh_CN.tsv.gz",
    },
    "news": {code: f"general/news.en-{code}.tsv.gz" for code in ("fr", "es", "ru", "zh")},
}
PARAGRAPHS, ROWS = 400, 5
ENDED = re.compile(r"[.!?。！？][\s\"”»)]*$")
MAY_HOLD_TWO = re.compile(r"[a-zа-я]{5}[.!?][\"”»)]? +[\"“«¿]?[A-ZА-Я]|[。！？].*\w")


def paragraphs(data: Path, part: int) -> Iterator[tuple[str, str, list[str]]]:
    """A domain, a language and the rows. Part 0 is for reading errors, and part 1 for figures."""
    for domain, files in CORPORA.items():
        first = next(iter(files.values()))
        for code, name, column in [("en", first, 0), *((c, n, 1) for c, n in files.items())]:
            rows = (line.split("\t")[column].strip() for line in read_lines(data / name))
            kept = [row for row in rows if ENDED.search(row) and not MAY_HOLD_TWO.search(row)]
            step = max(1, len(kept) // (2 * ROWS * PARAGRAPHS)) * 2 * ROWS
            for start in range(part * ROWS, len(kept) - ROWS, step)[:PARAGRAPHS]:
                yield domain, code, kept[start : start + ROWS]


def splitters() -> dict[str, Splitter]:
    found: dict[str, Splitter] = {
        "raytm": lambda text, code: [
            text[start:end] for start, end in split_sentences(text, Language.of(code))
        ],
        "sentencex": lambda text, code: sentencex.segment(code, text),
    }
    if find_spec("pysbd"):
        from pysbd import Segmenter

        found["pysbd"] = lambda text, code: Segmenter(code).segment(text)
    if find_spec("blingfire"):
        from blingfire import text_to_sentences

        found["blingfire"] = lambda text, code: text_to_sentences(text).split("\n")
    if find_spec("sentence_splitter"):
        from sentence_splitter import SentenceSplitter

        moses = {code: SentenceSplitter(code) for code in ("en", "fr", "de", "es", "ru")}
        found["sentence-splitter"] = lambda text, code: moses.get(code, moses["en"]).split(text)
    return found


def cuts(sentences: list[str]) -> set[int]:
    """Counted without white space, which some splitters change."""
    return set(accumulate(len("".join(sentence.split())) for sentence in sentences)) - {0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    sample = list(paragraphs(parser.parse_args().data, part=1))
    print(f"{len(sample) * (ROWS - 1):,} ends of sentences. Missed ends + cuts inside a row:")
    for name, split in splitters().items():
        missed, extra, started = Counter[str](), Counter[str](), time.process_time()
        for domain, code, rows in sample:
            found = cuts(split(("" if code == "zh" else " ").join(rows), code))
            for group in domain, code, "all":
                missed[group] += len(cuts(rows) - found)
                extra[group] += len(found - cuts(rows))
        counts = ", ".join(f"{group} {missed[group]} + {extra[group]}" for group in missed)
        print(f"{name}: {counts}; {time.process_time() - started:.1f} CPU-seconds")


if __name__ == "__main__":
    main()
