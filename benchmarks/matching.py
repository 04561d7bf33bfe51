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
from raytm.languages.language import Language

SMALL, LARGE = 600, 500_000
ENGLISH, FRENCH = Language.of("en"), Language.of("fr")


def read_rows(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        return [line.rstrip("\n").split("\t") for line in lines]


def make_entries(data: Path, sentences: list[str], *, dense: bool) -> list[Entry]:
    """TICO-19's terms, ICD-10's titles, and then phrases of one to four words from both texts.

    One-word terms are drawn evenly from the vocabulary. In a dense glossary they are drawn by
    frequency, so that nearly every common word of five letters or more is a term, even `which`.
    """
    terms: dict[str, str] = {}
    facebook = data / "tico19/terminologies/f_en-fr_XX.csv"
    for line in facebook.read_text(encoding="utf-8").splitlines()[1:]:
        *_, source, target = line.split(",")
        terms[source] = target
    titles = [(row[1], row[2]) for row in read_rows(data / "icd10/icd10.tsv.gz")[1:] if row[2]]
    terms.update(titles)
    # A phrase's words are drawn by frequency, so most content words start some entry.
    texts = sentences + [title for title, _ in titles]
    words = [w for text in texts for w in text.lower().split() if len(w) > 4 and w.isalpha()]
    singles = words if dense else sorted(set(words))
    chance = random.Random(1)
    while len(terms) < LARGE:
        length = chance.choices((1, 2, 3, 4), weights=(1, 45, 35, 19))[0]
        phrase = " ".join(chance.choices(words if length > 1 else singles, k=length))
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
    sources = [source for source, _ in pairs]
    entries = make_entries(data, sources, dense=False)
    glossaries = {
        "600": entries[:SMALL],
        "500,000": entries,
        "500,000, dense": make_entries(data, sources, dense=True),
    }

    matchers, matches, seconds = {}, {}, defaultdict(list)
    for name, glossary in glossaries.items():
        with timing(seconds["build", name]):
            matchers[name] = Matcher(glossary, ENGLISH, FRENCH)
    # The glossaries take turns, so that other work on the machine slows them alike.
    for _ in range(5):
        for name, matcher in matchers.items():
            with timing(seconds["match", name]):
                matches[name] = sum(len(matcher.match(source)) for source in sources)
            with timing(seconds["ground", name]):
                for source, target in pairs:
                    matcher.ground(source, target)

    best = {key: min(times) for key, times in seconds.items()}
    print("entries         build s  matches/sentence  match/s  slowdown  ground/s")
    for name in glossaries:
        matching = best["match", name]
        print(
            f"{name:14}  {best['build', name]:7.2f}  {matches[name] / len(pairs):16.2f}"
            f"  {len(pairs) / matching:7,.0f}  {matching / best['match', '600']:8.2f}"
            f"  {len(pairs) / best['ground', name]:8,.0f}"
        )


if __name__ == "__main__":
    main()
