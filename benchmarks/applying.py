"""Whether a term is used only where it applies, and whether long sentences come back whole.

python benchmarks/applying.py hf:google-t5/t5-small
python benchmarks/applying.py hf:google-t5/t5-small --part dev --only verbs --show

Every line goes through the default mode. --show prints the lines that count against raytm.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from harness import GLOSSARIES, parser
from sense_cases import hashed, part_of, sense_cases, short_pairs, word_list
from software_terms import examples
from verb_cases import verb_cases

import raytm
from raytm.formats.grammar import Grammar
from raytm.formats.lines import read_lines
from raytm.glossary.entries import Entry
from raytm.languages.language import Language
from raytm.languages.sentences import split_sentences
from raytm.segments.results import Translation

Outcome = tuple[str, bool, bool, str]
"""A measure, whether a line counts toward it, whether that is bad, and the line."""
_LONG = ["medical/medline-train.en-fr.tsv.gz", "general/news.en-fr.tsv.gz"]


@cache
def translator(engine: str, language: str) -> raytm.Translator:
    return raytm.Translator(engine, {}, source="en", target=language)


def with_term(text: str, source: str, target: str) -> dict[str, object]:
    return {"text": text, "terms": [{"source": source, "targets": [target]}]}


def shown(source: str, result: Translation) -> str:
    return f"{source} → {result.text} {[flag.message for flag in result.flags]}"


def word_classes(engine: str, data: Path, _: str) -> Iterator[Outcome]:
    with (data / "word-classes/dev.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for how in "given", "inferred":
        for word, target in dict.fromkeys((row["word"], row["target"]) for row in rows):
            grammar = ((target, Grammar("noun")),) * (how == "given")
            glossary = raytm.Glossary([Entry(word, (target,), grammar=grammar)], "en", "fr")
            same = [row for row in rows if row["word"] == word]
            lines = [row["sentence"] for row in same]
            results = translator(engine, "fr").translate(lines, glossary=glossary)
            for row, result in zip(same, results, strict=True):
                has = any(term.translation for term in result.terms)
                line = shown(row["sentence"], result)
                if row["class"] == "noun":
                    yield f"nouns that get their entry, class {how}", has, not has, line
                    continue
                # The model may choose the noun by itself, as in `pour l'utilisation de`.
                is_wrong = any(t.status == "forced" for t in result.terms) and not result.flags
                yield f"verbs given a noun with no flag, class {how}", is_wrong, is_wrong, line


def senses(engine: str, data: Path, part: str) -> Iterator[Outcome]:
    rows = word_list("senses.tsv")
    ambiguous = {
        row["source"] for row in rows if sum(r["source"] == row["source"] for r in rows) > 1
    }
    for language in "fr", "de":
        cases = [*sense_cases(data, language, part, 2)]
        cases += (c for c in sense_cases(data, language, part, 5) if c.source not in ambiguous)
        kinds = [
            "that fit: a synonym, for a word with several senses"
            if case.fits and case.source in ambiguous
            else "that fit: a rare word, such as pyrexie"
            if case.fits
            else "in the wrong sense"
            for case in dict.fromkeys(cases)
        ]
        lines = [with_term(*case[:3]) for case in dict.fromkeys(cases)]
        lines += _real_lines(data, language, part)
        kinds += ["that fit: real glossaries, where the reference agrees"] * (
            len(lines) - len(kinds)
        )
        results = translator(engine, language).translate(lines)
        for kind, line, result in zip(kinds, lines, results, strict=True):
            for term in (each for each in result.terms if each.status == "forced"):
                messages = (f.message.lower() for f in result.flags if f.kind == "unlikely")
                is_flagged = any(term.targets[0].lower() in each for each in messages)
                is_bad, text = is_flagged == ("fit" in kind), shown(str(line["text"]), result)
                yield f"flagged, of forced terms {kind}", is_flagged, is_bad, text


def _real_lines(data: Path, language: str, part: str) -> Sequence[dict[str, object]]:
    """LibreOffice's labels in its help, or TICO-19's glossaries in the French corpora."""
    if language == "de":
        return [each.line() for each in examples(data, "de", part, 300)]
    glossary, lines = raytm.Glossary.load([data / name for name in GLOSSARIES], "en", "fr"), []
    for source, reference in short_pairs(data):
        if part_of(source) == part and (grounded := glossary.matcher.ground(source, reference)):
            entries = {match.entry for match, _ in grounded}
            terms = [{"source": each.source, "targets": [*each.targets]} for each in entries]
            lines.append({"text": source, "terms": terms})
            if len(lines) == 200:
                break
    return lines


def long_sentences(engine: str, data: Path, part: str) -> Iterator[Outcome]:
    """A translation is cut if it lacks the closing mark, or is under 3/4 of its reference."""
    english, chosen = Language.of("en"), []
    for name in _LONG:
        for source, reference, *_ in (line.split("\t") for line in read_lines(data / name)):
            is_long = 50 <= len(source.split()) <= 150 and source[-1] == reference[-1:] == "."
            is_close = is_long and len(reference) < 1.3 * len(source) and part_of(source) == part
            if is_close and len(split_sentences(source, english)) == 1:
                chosen.append((source, reference))
    chosen = sorted(chosen, key=lambda pair: hashed(pair[0]))[:100]
    results = translator(engine, "fr").translate([source for source, _ in chosen])
    for (source, reference), result in zip(chosen, results, strict=True):
        is_cut = result.text[-1:] not in ".)»" or len(result.text) < 0.75 * len(reference)
        is_silent = is_cut and not any(flag.is_fault for flag in result.flags)
        yield "sentences of 50 to 150 words that are cut", is_cut, is_cut, shown(source, result)
        yield "those sentences, cut and with no fault", is_silent, False, ""


def verbs(engine: str, _: Path, part: str) -> Iterator[Outcome]:
    for language in "fr", "de":
        cases = [*verb_cases(language, part)]
        results = translator(engine, language).translate([with_term(*case[:3]) for case in cases])
        for case, result in zip(cases, results, strict=True):
            is_right = bool(re.search(case.right, result.text))
            is_flagged = any(flag.kind in ("grammar", "term") for flag in result.flags)
            line, is_safe = shown(case.text, result), is_right or is_flagged
            yield f"verbs in the right form, {language}", is_right, not is_right, line
            yield f"verbs in the right form or flagged, {language}", is_safe, False, ""


MEASURES = {"classes": word_classes, "senses": senses, "long": long_sentences, "verbs": verbs}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("engine")
    options.add_argument("--part", choices=["dev", "test"], default="test")
    options.add_argument("--only", nargs="+", choices=MEASURES, default=MEASURES)
    options.add_argument("--show", action="store_true")
    given = options.parse_args()
    for name in given.only:
        counts = defaultdict[str, list[bool]](list)
        for measure, counts_toward, is_bad, line in MEASURES[name](
            given.engine, given.data, given.part
        ):
            counts[measure].append(counts_toward)
            if given.show and is_bad:
                print(f"  {measure}: {line}")
        for measure, each in sorted(counts.items()):
            print(f"{measure}: {sum(each) / len(each):.1%}, {sum(each)} of {len(each)}", flush=True)


if __name__ == "__main__":
    main()
