"""Test lines with their own terms: LibreOffice's help as text, and its labels as terms.

Nothing here uses raytm's matcher, which these sets help to judge. Pages are split by a hash.
"""

import os
import re
import zlib
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

import simplemma

import raytm
from raytm.formats.lines import read_lines

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
TERMS_IN_A_LINE = 2
_PARTS = {0: "dev", 1: "test"}


class Example(NamedTuple):
    source: str
    reference: str
    terms: list[tuple[str, str]]

    def line(self) -> dict[str, object]:
        return {
            "text": self.source,
            "terms": [{"source": a, "targets": [b]} for a, b in self.terms],
        }


def rows(data: Path, language: str, part: str) -> list[tuple[str, str]]:
    """The pairs of the `train`, `dev` or `test` pages."""
    table = (
        line.split("\t") for line in read_lines(data / f"software/lo-help.en-{language}.tsv.gz")
    )
    return [(a, b) for a, b, page in table if _PARTS.get(_hash(page) % 25, "train") == part]


def train_on_pages(data: Path, work: Path, language: str) -> Path:
    """The model of jobs/software-LANGUAGE.yaml, trained on the `train` pages alone."""
    output = work.absolute() / f"software-{language}"
    corpus = output.with_suffix(".tsv")
    work.mkdir(parents=True, exist_ok=True)
    corpus.write_text("".join(f"{a}\t{b}\n" for a, b in rows(data, language, "train")))
    os.environ["RAYTM_DATA"] = str(data.absolute())
    recipe = Path(__file__).parents[1] / f"jobs/{output.name}.yaml"
    keys = {"corpora.0.path": str(corpus), "output": str(output)}
    return raytm.run(recipe, until="model", overrides=keys).model


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())


@cache
def lemma(word: str, language: str) -> str:
    return simplemma.lemmatize(word, lang=language).lower()


def find(term: str, text: str, language: str) -> str | None:
    """The whole words in which the text has the term, as a substring or by its lemmas."""
    if found := re.search(rf"[\w-]*{re.escape(term)}[\w-]*", text, re.IGNORECASE):
        return found[0]
    wanted, words = [lemma(word, language) for word in WORD.findall(term)], [*WORD.finditer(text)]
    for at in range(len(words) - len(wanted) + 1):
        run = words[at : at + len(wanted)]
        if [lemma(word[0], language) for word in run] == wanted:
            return text[run[0].start() : run[-1].end()]
    return None


def labels(data: Path, language: str) -> dict[str, set[str]]:
    """The labels of up to three words that are in their dictionary form on both sides."""
    terms: dict[str, set[str]] = {}
    for line in read_lines(data / f"software/lo-ui.en-{language}.tsv.gz"):
        source, target = (side.strip(" :.…") for side in line.split("\t")[:2])
        ours, theirs = WORD.findall(source.lower()), WORD.findall(target)
        plain = " ".join(ours) == source.lower() and " ".join(theirs) == target
        if not (plain and 0 < len(ours) <= 3 and len(theirs) <= 2 and len(target) > 3):
            continue
        if (lemma(ours[-1], "en"), lemma(theirs[-1], language)) != (ours[-1], theirs[-1].lower()):
            continue
        # A label's first capital belongs only to a noun, and Öffnen is a verb.
        first = theirs[0]
        is_verb = first.endswith(("en", "ern", "eln")) and simplemma.is_known(
            first.lower(), language
        )
        if theirs[1:] or is_verb or simplemma.lemmatize(first, lang=language).islower():
            target = first.lower() + target[len(first) :]
        is_function_word = target.islower() and len(target) < 6
        if not (is_function_word or first.isupper() or source.lower() == target.lower()):
            terms.setdefault(source.lower(), set()).add(target)
    return terms


def _phrases(text: str) -> set[str]:
    words = WORD.findall(text.lower())
    return {
        " ".join([*words[at : at + size - 1], last])
        for size in (1, 2, 3)
        for at in range(len(words) - size + 1)
        for last in (words[at + size - 1], lemma(words[at + size - 1], "en"))
    }


def examples(data: Path, language: str, part: str, count: int) -> list[Example]:
    """Sentences with the rarest labels that both they and their references have."""
    known, pairs = labels(data, language), rows(data, language, part)
    frequency = Counter(term for source, _ in pairs for term in _phrases(source) & known.keys())
    chosen = []
    for source, reference in sorted(pairs, key=lambda pair: _hash(pair[0])):
        if not 6 <= len(source.split()) <= 40:
            continue
        terms: list[tuple[str, str]] = []
        for term in sorted(
            _phrases(source) & known.keys(), key=lambda t: (frequency[t], -len(t), t)
        ):
            used = [target for target in sorted(known[term]) if find(target, reference, language)]
            target = max(used, key=len, default="")
            overlaps = any(
                set(term.split()) & set(a.split()) or target.lower() in b.lower() or b in target
                for a, b in terms
            )
            if used and not overlaps and len(terms) < TERMS_IN_A_LINE:
                terms.append((term, target))
        if terms:
            chosen.append(Example(source, reference, terms))
        if len(chosen) == count:
            break
    return chosen
