"""How forced terms read: how often one is stuck on at the end, or said twice.

python benchmarks/repairs.py runs/medical-fr ../shared/data/tico19/dev.en-fr.tsv --columns 2,3

The mode force also runs plainly: with a beam that does not grow, and no cost for either.
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from sacrebleu import corpus_bleu

from raytm import Translator
from raytm.cli.options import parse_columns
from raytm.corpus.files.readers import CorpusFiles, read_pairs
from raytm.decoding import automaton, beams
from raytm.glossary.matching import find_forms
from raytm.languages.language import Language
from raytm.segments.results import Translation


def faults(line: Translation, source: str, reference: str, language: Language) -> Counter[str]:
    counts: Counter[str] = Counter()
    written = [term.translation for term in line.terms if term.translation]
    for term in (term for term in line.terms if term.status == "forced"):
        places = find_forms([term.translation or "", *term.targets], line.text, language)
        wanted = sum(len(find_forms(term.targets, words, language)) for words in written)
        in_reference = find_forms(term.targets, reference, language)
        ends = not language.words(line.text[places[-1].end :])
        # A term in the source's last phrase, or at the reference's end, may well come last.
        belongs_there = len(language.words(source[term.end :])) <= 3 or (
            bool(in_reference) and not language.words(reference[in_reference[-1].end :])
        )
        counts["forced"] += 1
        counts["stuck on"] += ends and not belongs_there
        counts["said twice"] += len(places) > max(wanted, len(in_reference))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--columns")
    parser.add_argument("--glossary", type=Path)
    options = parser.parse_args()
    translator = Translator(options.model, options.glossary)
    files = CorpusFiles(path=options.pairs, columns=parse_columns(options.columns))
    pairs = read_pairs(files, translator.source, translator.target)
    sources, references = zip(
        *(p[1:] for p in pairs if translator.glossary.match(p[1])), strict=True
    )
    language = Language.of(translator.target)
    print(f"{len(sources):,} lines have a term")
    for mode, search, scale in ("guarantee", "", 1), ("force", ", plain", 0), ("force", "", 1):
        with (
            patch.object(beams, "MAX_EXTRA_WIDTH", beams.MAX_EXTRA_WIDTH * scale),
            patch.object(beams, "STUCK_ON", beams.STUCK_ON * scale),
            patch.object(automaton, "SAID_TWICE", automaton.SAID_TWICE * scale),
        ):
            started = time.perf_counter()
            lines = translator.translate(sources, terms=mode)
            seconds = time.perf_counter() - started
        triples = zip(lines, sources, references, strict=True)
        total = sum((faults(*triple, language) for triple in triples), Counter())
        bleu = corpus_bleu([line.text for line in lines], [references]).score
        counts = ", ".join(f"{total[key]} {key}" for key in ("forced", "stuck on", "said twice"))
        print(f"{mode}{search}: {counts}; BLEU {bleu:.1f}; {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    main()
