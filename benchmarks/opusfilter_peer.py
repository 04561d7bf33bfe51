"""OpusFilter's nearest settings, run in its own environment: PAIRS.tsv TEST.tsv SOURCE TARGET.

It prints its CPU seconds and the lines that it keeps. eflomal has no default threshold, so it
rejects as large a share of the rest as the misaligned pairs were planted with, which flatters it.
"""

import json
import os
import sys

import numpy as np
from opusfilter import filters, lid, word_alignment
from opusfilter.segment_hash import SegmentHasher

MISALIGNED = 0.05


def read(path):
    with open(path, encoding="utf-8", newline="\n") as file:  # noqa: PTH123
        return [tuple(line.rstrip("\n").split("\t")) for line in file]


pairs, test, languages = read(sys.argv[1]), read(sys.argv[2]), sys.argv[3:]
rules = [
    filters.LengthFilter(max_length=200),
    filters.LengthRatioFilter(threshold=2, unit="char"),
    filters.HtmlTagFilter(),
    filters.RegExpFilter(regexps="Ã[\x80-\xbf]|â€|\ufffd"),
    filters.TerminalPunctuationFilter(),
    filters.NonZeroNumeralsFilter(),
    filters.SimilarityFilter(),
    lid.LangidFilter(languages=languages),
]
started, kept = sum(os.times()[:4]), list(range(len(pairs)))
for rule in rules:
    decisions = rule.decisions([pairs[at] for at in kept])
    kept = [at for at, accepted in zip(kept, decisions, strict=True) if accepted]
rule_seconds = sum(os.times()[:4]) - started

tokenisers = {
    f"{side}_tokenizer": ("moses", code)
    for side, code in zip(("src", "tgt"), languages, strict=True)
}
scores = word_alignment.WordAlignFilter(**tokenisers).score([pairs[at] for at in kept])
costs = np.array(list(scores)).clip(max=1e6).mean(1)
kept = np.array(kept)[costs < np.quantile(costs, 1 - MISALIGNED)].tolist()

hasher = SegmentHasher(compare="all", letters_only=True, lowercase=True)
seen, distinct = {hasher.apply(pair) for pair in test}, []
for at in kept:
    if (key := hasher.apply(pairs[at])) not in seen:
        seen.add(key)
        distinct.append(at)
seconds = sum(os.times()[:4]) - started
print(json.dumps({"seconds": seconds, "rule_seconds": rule_seconds, "kept": distinct}))
