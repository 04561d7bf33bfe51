"""Whether a Russian model from scratch inflects terms that it never saw.

python benchmarks/unseen_terms.py      # trains jobs/software-ru.yaml without the dev and test pages

A common noun's target is swapped for a medical one that declines alike, so the reference shows
which ending it needs. The mode is `tag`, in which nothing is repaired.
"""

import re
from collections import Counter

from harness import parser
from software_terms import rows, train_on_pages

import raytm

# A source, the stem of its usual target, the swapped-in stem, and the dictionary's ending.
SWAPS = [
    ("table", "таблиц", "больниц", "а"),
    ("page", "страниц", "роговиц", "а"),
    ("cell", "ячейк", "пробирк", "а"),
    ("button", "кнопк", "таблетк", "а"),
    ("function", "функци", "инъекци", "я"),
    ("formula", "формул", "капсул", "а"),
    ("document", "документ", "пациент", ""),
    ("file", "файл", "укол", ""),
    ("object", "объект", "инфаркт", ""),
    ("text", "текст", "бинт", ""),
]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("model", nargs="?")
    given = options.parse_args()
    seen = " ".join(target for _, target in rows(given.data, "ru", "train")).lower()
    swaps = [swap for swap in SWAPS if not re.search(rf"\b{swap[2]}", seen)]
    cases = []
    for source, reference in rows(given.data, "ru", "test") + rows(given.data, "ru", "dev"):
        for term, usual, stem, ending in swaps if 4 <= len(source.split()) <= 20 else ():
            endings = re.findall(rf"\b{usual}(\w{{0,3}})\b", reference.lower())
            if len(endings) == len(re.findall(rf"\b{term}s?\b", source.lower())) == 1:
                terms = [{"source": term, "targets": [stem + ending]}]
                cases.append(({"text": source, "terms": terms}, stem, ending, endings[0]))
    translator = raytm.Translator(given.model or train_on_pages(given.data, given.work, "ru"), {})
    translations = translator.translate([line for line, *_ in cases], terms="tag")
    counts: Counter[str] = Counter()
    for (line, stem, listed, wanted), translation in zip(cases, translations, strict=True):
        written = re.findall(rf"\b{stem}(\w*)", translation.text.lower())[:1]
        if wanted != listed:
            kind = "another ending" if written != [listed] else "the dictionary form"
            counts[
                "the reference's ending" if written == [wanted] else kind if written else "no term"
            ] += 1
            print(line["text"], stem + wanted, translation.text, sep="\t")
    print(f"{len(swaps)} unseen terms, {counts.total()} lines that inflect one: {dict(counts)}")


if __name__ == "__main__":
    main()
