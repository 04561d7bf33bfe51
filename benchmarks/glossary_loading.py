"""How long a large CSV glossary takes to load: python benchmarks/glossary_loading.py [ENTRIES]"""

import csv
import random
import sys
import tempfile
import time
from pathlib import Path

from raytm.glossary.glossary import Glossary

SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]


def write_glossary(path: Path, entries: int) -> None:
    """Distinct terms of one to three words, a third of them capitalised."""
    rng = random.Random(1)
    words = ["".join(rng.choices(SYLLABLES, k=rng.randint(2, 4))) for _ in range(200_000)]
    terms: dict[str, None] = {}
    while len(terms) < entries:
        terms[" ".join(rng.choices(words, k=rng.randint(1, 3)))] = None
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["en", "fr"])
        for number, term in enumerate(terms):
            writer.writerow([term if number % 3 else term.capitalize(), term[::-1] + "é"])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "terms.csv")
        write_glossary(path, int(sys.argv[1]) if len(sys.argv) > 1 else 500_000)

        start = time.process_time()
        with path.open(encoding="utf-8", newline="") as file:
            sum(1 for _ in csv.reader(file))
        bare = time.process_time() - start

        start = time.process_time()
        glossary = Glossary.load(path, "en", "fr")
        seconds = time.process_time() - start
    print(
        f"{len(glossary):,} entries load in {seconds:.1f} s of CPU time, "
        f"{seconds / bare:.0f} times a bare csv.reader pass ({bare:.2f} s)"
    )


if __name__ == "__main__":
    main()
