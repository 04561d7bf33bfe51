"""Finding near matches in a large memory: the time of a query, and what a full scan finds too.

python benchmarks/retrieval.py --units 1000000

The memory is LibreOffice's help in English, or in Chinese, and then altered copies of its
sentences, so that most queries have many rivals. The queries are sentences of held-out pages.
"""

import random
import time
from collections import defaultdict

import numpy as np
from harness import parser
from help_pages import split_help
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from raytm.languages.language import Language
from raytm.languages.sentences import find_sentences
from raytm.memory import NEAR
from raytm.memory.near import NearIndex
from raytm.memory.similarity import score_of, word_string


def altered(sentences: list[str], language: Language, count: int) -> list[str]:
    """Each has up to half of its words replaced by words of other sentences."""
    chance, copies = random.Random(1), []
    split = [language.tokens(each) for each in sentences]
    words = [word for each in split for word in each]
    for tokens in map(list, chance.choices(split, k=count)):
        for _ in range(chance.randint(1, 1 + len(tokens) // 2)):
            tokens[chance.randrange(len(tokens))] = chance.choice(words)
        copies.append("".join(tokens))
    return copies


def full_scan(queries: list[str], stored: list[str]) -> list[int]:
    """Each query's best score."""
    asked, strings = [*map(word_string, queries)], [*map(word_string, stored)]
    # Low code points are compared faster, and the words that no query has may share one.
    letters = defaultdict(int, {ord(c): at for at, c in enumerate({*"".join(asked)}, 1)})
    short = ([each.translate(letters) for each in side] for side in (asked, strings))
    scores = process.cdist(*short, scorer=Levenshtein.normalized_similarity, dtype=np.float32)
    return [score_of(words, strings[at]) for words, at in zip(asked, scores.argmax(1), strict=True)]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--units", type=int, default=1_000_000)
    options.add_argument("--queries", type=int, default=300)
    given = options.parse_args()
    split = split_help(given.data, "zh_CN")
    print("| language | units | building | a query | best matches found |")
    print("|---|--:|--:|--:|--:|")
    for side, language in enumerate(map(Language.of, ("en", "zh"))):
        stored, queries = (
            [row[side][a:b] for row in rows for a, b in find_sentences(row[side], language)]
            for rows in (split.train, split.test)
        )
        stored += altered(stored, language, max(0, given.units - len(stored)))
        queries = random.Random(1).sample(queries, given.queries)
        times = [time.process_time()]
        index = NearIndex.of(stored)
        times.append(time.process_time())
        found = [index.nearest(each, NEAR) for each in queries]
        times.append(time.process_time())
        best, query = full_scan(queries, stored), times[2] - times[1]
        hits = [bool(f) and f[0][0] == b for f, b in zip(found, best, strict=True) if b >= NEAR]
        print(
            f"| {language} | {len(stored):,} | {times[1] - times[0]:.1f} s "
            f"| {1000 * query / len(queries):.1f} ms "
            f"| {sum(hits) / len(hits):.1%} of {len(hits)} |"
        )


if __name__ == "__main__":
    main()
