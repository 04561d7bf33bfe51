"""How often the check misses a term that a translator used, and passes a line that lacks it.

python benchmarks/inflection.py ../shared/data [de ru ...] [--part dev] [--show missed]
"""

import argparse
import random
import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from raytm.formats.lines import read_lines
from raytm.glossary.entries import Entry
from raytm.glossary.matching import Matcher, find_targets
from raytm.languages.language import Language
from raytm.languages.words import WORD

ENGLISH = Language.of("en")
HELP = ["de", "es", "ru", "fr", "eu", "zh_CN"]
INTERFACE = ["pt_BR", "it", "nl", "pl", "cs", "fi", "tr", "ar", "ko", "ja"]
JOINING = {"de", "nl", "fi", "ar", "ko", "ja", "zh"}
"""Where a term need not start a word."""
USES_OF_A_TERM = 5


class Use(NamedTuple):
    """A translation that seems to have the target of a term of its source, at this span."""

    entry: Entry
    text: str
    span: tuple[int, int]

    def replaced(self, other: str, language: Language) -> str:
        """The likeness is looser here, so that no second use of the term stays behind."""
        text = self.text
        for target in self.entry.targets:
            for found in [*likeness(target, language, 3, 3).finditer(bare(text))][::-1]:
                text = text[: found.start()] + other + text[found.end() :]
        return text


def read_pairs(folder: Path, name: str) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The labels and headings of up to three words, and the sentences."""
    rows = [
        line.split("\t")[:2]
        for kind in ("lo-help", "lo-ui")
        if (path := folder / f"{kind}.en-{name}.tsv.gz").exists()
        for line in read_lines(path)
    ]
    labels = {
        (source.lower(), target)
        for source, target in rows
        if source.count(" ") < 3 and len(source) > 3 and source[1:] != source[1:].upper()
        if (source + target).replace(" ", "").isalpha()
    }
    return sorted(labels), [(source, target) for source, target in rows if source.count(" ") > 3]


def bare(text: str) -> str:
    """In lower case and without accents, and as long as the text."""
    return "".join(c if c >= "\u3000" else unicodedata.normalize("NFD", c.lower())[0] for c in text)


@cache
def likeness(target: str, language: Language, shortest: int, ending: int) -> re.Pattern[str]:
    """What a reader would look at: words in a row that have the starts of the target's words.

    It owes nothing to the matcher, and it also finds words that are only derived from the target.
    """
    words = [word.removeprefix("ال") for word in bare(target).split()]
    if language.code in ("ja", "zh"):
        return re.compile(" ?".join(re.sub("(?<=.)[ぁ-んー]$", "", word) for word in words))
    stems = [word[: max(shortest, len(word) - ending)] for word in words]
    before = r"\w*" if language.code in JOINING else ""
    return re.compile(r"\b" + r"\s+".join(rf"{before}{stem}\w*" for stem in stems))


def find_uses(labels, sentences, language: Language) -> Iterator[Use]:
    targets = defaultdict(list)
    for source, target in labels:
        targets[source].append(target)
    matcher = Matcher([Entry(s, tuple(each)) for s, each in targets.items()], ENGLISH, language)
    counts = Counter()
    for source, text in random.Random(1).sample(sentences, min(len(sentences), 8000)):
        plain = bare(text)
        for entry in dict.fromkeys(match.entry for match in matcher.match(source)):
            if counts[entry] < USES_OF_A_TERM and not entry.verbatim:
                seen = (likeness(target, language, 4, 2).search(plain) for target in entry.targets)
                if found := next(filter(None, seen), None):
                    counts[entry] += 1
                    yield Use(entry, text, found.span())


def measure(folder: Path, name: str, part: str, show: str | None) -> str:
    language, chance = Language.of(name), random.Random(1)
    labels, sentences = read_pairs(folder, name)
    counts, shown = Counter(), []
    for use in find_uses(labels, sentences, language):
        # The parts share no term.
        if zlib.crc32(use.entry.source.encode()) % 2 != (part == "test"):
            continue
        texts = {
            "missed": use.text,
            "removed": use.replaced("", language),
            "replaced": use.replaced(chance.choice(labels)[1], language),
        }
        counts["uses"] += 1
        exact = Entry(use.entry.source, use.entry.targets, match="exact")
        counts["exact"] += not find_targets(exact, use.text, language)
        for kind, text in texts.items():
            found = find_targets(use.entry, text, language)
            counts[kind] += not found
            if kind == show and bool(found) != (kind == "missed"):
                start, end = (found[0].start, found[0].end) if found else use.span
                words = [w for w in WORD.finditer(text) if w.start() < end and start < w.end()]
                shown.append(
                    f"{'|'.join(use.entry.targets)} > {text[words[0].start() : words[-1].end()]}"
                )
    for line in chance.sample(shown, min(100, len(shown))):
        print(line)
    kinds = "exact", "missed", "removed", "replaced"
    shares = (f"{counts[kind] / counts['uses']:.1%}" for kind in kinds)
    return f"| {name} | {counts['uses']:,} | {' | '.join(shares)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("languages", nargs="*", default=HELP + INTERFACE)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument(
        "--show", choices=["missed", "removed", "replaced"], help="list 100 such errors"
    )
    options = parser.parse_args()
    print("| language | uses | missed if exact | missed | flagged: removed | replaced |")
    for name in options.languages:
        print(measure(options.data / "software", name, options.part, options.show), flush=True)


if __name__ == "__main__":
    main()
