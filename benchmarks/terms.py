"""Terms in the right form, on German software help with each line's own terms.

python benchmarks/terms.py hf:google-t5/t5-small
python benchmarks/terms.py --fine-tune      # jobs/software-de.yaml, without the dev and test pages

`terms` counts a target that is in the translation as a substring or by its lemmas. `form` is, of
the terms that the reference inflects or joins to another word, the share written as it has them.
"""

import json
import re
import time
from collections import Counter
from dataclasses import asdict

from harness import parser
from sacrebleu.metrics import CHRF
from software_terms import Example, examples, find, train_on_pages

import raytm

LANGUAGE = "de"


def count_terms(example: Example, text: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for _, target in example.terms:
        counts["terms"] += 1
        counts["found"] += bool(find(target, text, LANGUAGE))
        wanted = find(target, example.reference, LANGUAGE) or ""
        if wanted.lower() != target.lower():
            counts["inflected"] += 1
            counts["form"] += bool(re.search(rf"(?i)(?<![\w-]){re.escape(wanted)}(?![\w-])", text))
    return counts


def main() -> None:
    options = parser(__doc__)
    options.add_argument("engine", nargs="?")
    options.add_argument("--fine-tune", action="store_true")
    options.add_argument("--part", choices=["dev", "test"], default="test")
    options.add_argument("--lines", type=int, default=500)
    options.add_argument("--modes", nargs="+", default=["off", "guarantee"])
    given = options.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    engine = train_on_pages(given.data, given.work, LANGUAGE) if given.fine_tune else given.engine
    chosen = examples(given.data, LANGUAGE, given.part, given.lines)
    translator = raytm.Translator(engine, {}, source="en", target=LANGUAGE)
    hard = None
    for mode in given.modes:
        started = time.process_time()
        lines = translator.translate([each.line() for each in chosen], terms=mode)
        seconds, texts = time.process_time() - started, [line.text for line in lines]
        counts = list(map(count_terms, chosen, texts))
        hard = hard or [at for at, each in enumerate(counts) if each["found"] < each["terms"]]
        print(f"{mode}: {seconds:.0f} CPU seconds")
        for name, part in ("all", range(len(chosen))), (f"missed by {given.modes[0]}", hard):
            total = sum((counts[at] for at in part), Counter())
            references = [chosen[at].reference for at in part]
            chrf = CHRF(word_order=2).corpus_score([texts[at] for at in part], [references]).score
            print(
                f"  {len(part)} lines, {name}: terms {total['found'] / total['terms']:.1%} of "
                f"{total['terms']}, form {total['form'] / total['inflected']:.1%} of "
                f"{total['inflected']}, chrF2++ {chrf:.1f}",
                flush=True,
            )
        with (given.work / f"terms.{mode}.jsonl").open("w") as file:
            for example, line in zip(chosen, lines, strict=True):
                print(json.dumps(asdict(line) | {"example": example}), file=file)


if __name__ == "__main__":
    main()
