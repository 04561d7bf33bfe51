"""What inflected matching adds to exact matching, with a sample of the additions to read.

python benchmarks/inflection.py ../shared/data ru
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

from basque_terms import labels

from raytm.formats.lines import read_lines
from raytm.glossary.entries import Entry
from raytm.glossary.glossary import Glossary
from raytm.glossary.matching import Matcher, find_forms
from raytm.languages.language import Language

ENGLISH = Language.of("en")
SUFFIXES = {"ru": ("ru_RU", "ru"), "fr": ("fr_XX", "fr-FR"), "es": ("es_XX", "es-419")}


def read_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in read_lines(path)]


def load(data: Path, language: Language) -> tuple[list[Entry], list[list[str]]]:
    """TICO-19 dev and its two glossaries; for Basque, LibreOffice's help and its short labels."""
    if language.code == "eu":
        rows = random.Random(1).sample(read_rows(data / "software/lo-help.en-eu.tsv.gz"), 2000)
        return [Entry(s, (t,)) for s, t in labels(data).items()], [row[:2] for row in rows]
    facebook, google = SUFFIXES[language.code]
    folder = data / "tico19/terminologies"
    files = [folder / f"f_en-{facebook}.csv", folder / f"g_en_{google}.csv"]
    rows = read_rows(data / f"tico19/dev.en-{language.code}.tsv")
    return list(Glossary.load(files, "en", language.tag).entries), [row[1:] for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("language", choices=["en", "fr", "es", "ru", "eu"])
    parser.add_argument("--sample", type=int, default=100)
    options = parser.parse_args()
    language = Language.of(options.language)
    target = Language.of("fr") if language == ENGLISH else language
    entries, pairs = load(options.data, target)

    if language == ENGLISH:
        texts, forms = [pair[0] for pair in pairs], [entry.source for entry in entries]
    else:
        texts, forms = [pair[1] for pair in pairs], [t for entry in entries for t in entry.targets]
        for kind in ("exact", None):
            matcher = Matcher([replace(entry, match=kind) for entry in entries], ENGLISH, target)
            count = sum(len(matcher.ground(*pair)) for pair in pairs)
            print(f"{kind or 'inflected'}: {count} source terms with their target in the reference")

    # The source sentence is no help here, so that false matches have every chance to show.
    exact = sum(len(find_forms(forms, text, language, inflected=False)) for text in texts)
    found = [(text, term) for text in texts for term in find_forms(forms, text, language)]
    print(f"terms in the {language} text alone: {exact} exact, {len(found)} inflected", end=" ")
    print(f"({len(found) / exact:.2f} times)")
    added = [(text, term) for text, term in found if term.inflected]
    for text, term in random.Random(1).sample(added, min(options.sample, len(added))):
        before, after = text[: term.start][-20:], text[term.end :][:20]
        print(f"{term.form}\t{before}[{text[term.start : term.end]}]{after}")


if __name__ == "__main__":
    main()
