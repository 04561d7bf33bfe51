"""The scripted chain that raytm's preparation replaces: Moses, a loop over terms, SentencePiece.

python benchmarks/chain.py SOURCE TARGET TERMS.json FOLDER
"""

import json
import os
import sys
from itertools import islice
from multiprocessing import Pool
from pathlib import Path

import sentencepiece
from sacremoses import MosesTokenizer

SOURCE, TARGET, TERMS, FOLDER = map(Path, sys.argv[1:])
ENGLISH, FRENCH = MosesTokenizer("en"), MosesTokenizer("fr")
SAMPLE_PAIRS, CHUNK = 300_000, 5000


def words(tokenizer, text):
    return f" {tokenizer.tokenize(text, escape=False, return_str=True)} "


ENTRIES = [
    (words(ENGLISH, a).lower(), words(FRENCH, b).lower()) for a, b in json.loads(TERMS.read_bytes())
]


def tag(pairs):
    tagged = []
    for source, target in pairs:
        source, target = words(ENGLISH, source), words(FRENCH, target)
        left, right = source.lower(), target.lower()
        for term, translation in ENTRIES:
            if term in left and translation in right:
                masks = "MASK " * len(term.split())
                source = source.replace(term, f" <S> {masks}<C>{translation}</C> ")
        tagged.append(f"{source}\n{target}\n")
    return "".join(tagged)


def chunks(items):
    return iter(lambda: list(islice(items, CHUNK)), [])


def main():
    cores = len(os.sched_getaffinity(0))
    with (
        SOURCE.open(encoding="utf-8") as sources,
        TARGET.open(encoding="utf-8") as targets,
        (FOLDER / "tagged").open("w", encoding="utf-8") as tagged,
        Pool(cores) as pool,
    ):
        tagged.writelines(pool.imap(tag, chunks(zip(sources, targets, strict=True))))
    with (FOLDER / "tagged").open(encoding="utf-8") as lines:
        sentencepiece.SentencePieceTrainer.Train(
            sentence_iterator=islice(lines, 2 * SAMPLE_PAIRS),
            model_prefix=FOLDER / "subwords",
            model_type="bpe",
            vocab_size=16_000,
            user_defined_symbols=["<S>", "<C>", "</C>", "MASK"],
            num_threads=cores,
            minloglevel=2,
        )
    model = sentencepiece.SentencePieceProcessor(str(FOLDER / "subwords.model"))
    with (
        (FOLDER / "tagged").open(encoding="utf-8") as lines,
        (FOLDER / "pieces").open("w", encoding="utf-8") as output,
    ):
        for chunk in chunks(lines):
            split = model.EncodeAsPieces(chunk, num_threads=cores)
            output.writelines(" ".join(pieces) + "\n" for pieces in split)


if __name__ == "__main__":
    main()
