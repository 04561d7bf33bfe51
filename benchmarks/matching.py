"""How the matcher's speed depends on the size of the glossary.

python benchmarks/matching.py ../shared/data
"""

import argparse
import gzip
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from raytm.glossary.entries import Entry
from raytm.glossary.matching import Matcher
from raytm.text.language import Language

SIZES = (600, 500_000)
ENGLISH, FRENCH = Language.of("en"), Language.of("fr")


def read_rows(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        return [line.rstrip("\n").split("\t") for line in lines]


def make_entries(data: Path, sentences: list[str]) -> list[Entry]:
    """TICO-19's terms, ICD-10's titles, and then phrases of one to four words from both texts."""
    terms: dict[str, str] = {}
    facebook = data / "tico19/terminologies/f_en-fr_XX.csv"
    for line in facebook.read_text(encoding="utf-8").splitlines()[1:]:
        *_, source, target = line.split(",")
        terms[source] = target
    titles = [(row[1], row[2]) for row in read_rows(data / "icd10/icd10.tsv.gz")[1:] if row[2]]
    terms.update(titles)
    # Words are drawn by frequency, so that most content words of a sentence start some entry.
    texts = sentences + [title for title, _ in titles]
    words = [w for text in texts for w in text.lower().split() if len(w) > 4 and w.isalpha()]
    chance = random.Random(1)
    while len(terms) < max(SIZES):
        length = chance.choices((1, 2, 3, 4), weights=(1, 45, 35, 19))[0]
        phrase = " ".join(chance.choices(words, k=length))
        terms.setdefault(phrase, phrase[::-1])
    return [Entry(source, (target,)) for source, target in terms.items()]


@contextmanager
def timing(seconds: list[float]) -> Iterator[None]:
    began = time.process_time()
    yield
    seconds.append(time.process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    pairs = read_rows(data / "medical/medline-train.en-fr.tsv.gz")[:10_000]
    entries = make_entries(data, [source for source, _ in pairs])

    matchers, seconds = {}, defaultdict(list)
    for size in SIZES:
        with timing(seconds["build", size]):
            matchers[size] = Matcher(entries[:size], ENGLISH, FRENCH)
    # The sizes take turns, so that other work on the machine slows both alike.
    matches = {}
    for _ in range(5):
        for size, matcher in matchers.items():
            with timing(seconds["match", size]):
                matches[size] = sum(len(matcher.match(source)) for source, _ in pairs)
            with timing(seconds["ground", size]):
                for source, target in pairs:
                    matcher.ground(source, target)

    best = {key: min(times) for key, times in seconds.items()}
    print("entries  build s  matches/sentence  match/s  ground/s")
    for size in SIZES:
        print(
            f"{size:7,}  {best['build', size]:7.2f}  {matches[size] / len(pairs):16.2f}"
            f"  {len(pairs) / best['match', size]:7,.0f}  {len(pairs) / best['ground', size]:8,.0f}"
        )
    ratio = best["match", SIZES[1]] / best["match", SIZES[0]]
    print(f"Matching is {ratio:.2f} times slower with the large glossary.")


if __name__ == "__main__":
    main()
