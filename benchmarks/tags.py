"""Where inline tags land, against human translations that have them.

python benchmarks/tags.py hf:google-t5/t5-small ../shared/data/tagged/dev-glossary.en-fr.tsv.gz fr

A pair is right if its words score a chrF of 50 against those of the reference's pair. It counts
only if some run of the translation's words would, since otherwise the model chose other words.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from sacrebleu import corpus_bleu
from sacrebleu.metrics import CHRF

from raytm import Translator
from raytm.checks.codes import compare_codes
from raytm.formats.lines import read_lines
from raytm.languages.words import WORD
from raytm.segments.markup import read_markup
from raytm.segments.segment import Segment

_CHRF, RIGHT = CHRF(lowercase=True), 50


def pairs_of(segment: Segment) -> dict[str, str]:
    """The words inside each pair, by its opening tag."""
    opened = {code.pair: code for code in segment.codes if code.kind == "open"}
    return {
        opened[code.pair].original: segment.text[opened[code.pair].start : code.start]
        for code in segment.codes
        if code.kind == "close"
    }


def agree(words: str, wanted: str) -> bool:
    return _CHRF.sentence_score(words, [wanted]).score >= RIGHT


def has_words(text: str, wanted: str) -> bool:
    words, size = list(WORD.finditer(text)), len(WORD.findall(wanted))
    runs = (words[at : at + n] for at in range(len(words)) for n in {max(1, size - 1), size})
    return any(agree(text[run[0].start() : run[-1].end()], wanted) for run in runs if run)


def count_tags(sources: list[str], references: list[str], translations: list[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line, reference, translation in zip(sources, references, translations, strict=True):
        source = read_markup(line)
        output = read_markup(translation, like=source)
        counts["well formed"] += not any(compare_codes(source, output))
        theirs, ours = pairs_of(read_markup(reference)), pairs_of(output)
        for tag, held in pairs_of(source).items():
            # A pair round the whole line is no test.
            if held.strip() != source.text.strip() and theirs.get(tag):
                right = agree(ours.get(tag, ""), theirs[tag])
                counts["right"] += right
                counts["pairs"] += right or has_words(output.text, theirs[tag])
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("pairs", type=Path)
    parser.add_argument("target")
    parser.add_argument("--lines", type=int, help="Only the first lines.")
    parser.add_argument("--also", type=Path, help="Another system's translations, to score too.")
    options = parser.parse_args()
    rows = [line.split("\t") for line in read_lines(options.pairs)][: options.lines]
    sources, references = [row[0] for row in rows], [row[1] for row in rows]
    translator = Translator(options.engine, {}, source="en", target=options.target)
    plain = [[read_markup(line).text for line in side] for side in (sources, references)]

    def report(name: str, translations: list[str], cost: str = "") -> None:
        bleu = corpus_bleu([read_markup(line).text for line in translations], [plain[1]]).score
        counts = count_tags(sources, references, translations)
        print(
            f"{name}: {counts['well formed']} of {len(rows)} lines well formed, "
            f"{counts['right']} of {counts['pairs']} pairs right, BLEU {bleu:.1f}{cost}"
        )

    for name, lines in ("without tags", plain[0]), ("with tags", sources):
        started = time.process_time()
        translations = [line.text for line in translator.translate(lines)]
        report(name, translations, f", {time.process_time() - started:.0f} CPU seconds")
    if options.also:
        report(str(options.also), list(read_lines(options.also)))


if __name__ == "__main__":
    main()
