"""Does a change make a model learn sooner? The same seed, data and tokens, with it and without.

    python benchmarks/learning.py default precision=float32 decoder_layers=2,rate=4e-3
    python benchmarks/learning.py --seconds 240 default code=../another-checkout

A variant sets fields of `Variant` or numbers of the shape. The variants take steps in turn, each in
a process of its own. Time is CPU time for each thread, so other work disturbs it little. With
`--seconds` each variant gets the same time, and the one with the lowest loss is the one to keep.
"""

import argparse
import gzip
import io
import multiprocessing
import os
import sys
import time
from dataclasses import dataclass, field, fields
from itertools import count
from pathlib import Path

import numpy as np
import sentencepiece

SUBWORDS, HELD_OUT, STEPS_IN_A_TURN, EOS = 4096, 500, 5, 2


@dataclass
class Variant:
    code: str = str(Path(__file__).parents[1])
    """The checkout whose raytm trains."""
    size: str = "small"
    precision: str = ""
    optimizer: str = "muon"
    rate: float = 3e-3
    batch_tokens: int = 2000
    dropout: float = 0.0
    shape: dict[str, int] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> "Variant":
        variant, kinds = cls(), {each.name: each.type for each in fields(cls)}
        for key, value in (each.split("=") for each in text.split(",") if each != "default"):
            if key in kinds:
                setattr(variant, key, kinds[key](value))
            else:
                variant.shape[key] = int(value)
        return variant


def read_pairs(data: Path, corpus: str) -> list[tuple[list[int], list[int]]]:
    """Subword ids, in a fixed random order."""

    def lines(name: str) -> list[str]:
        return gzip.decompress((data / name).read_bytes()).decode().rstrip("\n").split("\n")

    if corpus == "medline":
        rows = [line.split("\t")[:2] for line in lines("medical/medline-train.en-fr.tsv.gz")]
        sides = [list(side) for side in zip(*rows, strict=True)]
    else:
        sides = [lines(f"general/multi30k/train.{language}.gz") for language in ("en", "fr")]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sides[0] + sides[1]),
        model_writer=(model := io.BytesIO()),
        model_type="bpe",
        vocab_size=SUBWORDS,
        minloglevel=2,
    )
    pairs = zip(
        *map(sentencepiece.SentencePieceProcessor(model_proto=model.getvalue()).encode, sides),
        strict=True,
    )
    ids = [([*source, EOS], [EOS, *target, EOS]) for source, target in pairs]
    return [ids[at] for at in np.random.default_rng(0).permutation(len(ids))]


def train(variant: Variant, pairs: list, given: argparse.Namespace, turns) -> None:
    """Take a turn whenever `turns` says so, and answer with None, or at last with the results."""
    sys.path.insert(0, variant.code)
    import torch

    from raytm.nn.batches import batch_by_tokens, cut_by_tokens
    from raytm.nn.learner import Learner
    from raytm.nn.network import Batch
    from raytm.nn.ranks import Ranks
    from raytm.nn.schedule import linear_rate
    from raytm.nn.shape import SIZES, Shape
    from raytm.nn.transformer import Transformer

    def batch(rows: np.ndarray) -> Batch:
        return Batch.of(*zip(*(pairs[row] for row in rows), strict=True))

    torch.set_num_threads(given.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(given.seed)
    shape = Shape(**SIZES[variant.size] | variant.shape, tie_embeddings=True)
    network, muon = Transformer(shape, SUBWORDS, SUBWORDS), variant.optimizer == "muon"
    learner = Learner(network, Ranks(), variant.precision or None, muon)
    lengths = np.array([len(target) - 1 for _, target in pairs])
    batches = (
        HELD_OUT + rows
        for epoch in count()
        for rows in batch_by_tokens(lengths[HELD_OUT:], variant.batch_tokens, (given.seed, epoch))
    )
    seconds, tokens, progress = 0.0, 0, 0.0
    turns.recv()
    for step, rows in enumerate(batches, 1):
        started, size = time.process_time(), int(lengths[rows].sum())
        rate = linear_rate(variant.rate, step, progress)
        learner.step([batch(rows)], size, rate, variant.dropout, hash((given.seed, step)))
        seconds, tokens = seconds + (time.process_time() - started) / given.threads, tokens + size
        progress = seconds / given.seconds if given.seconds else tokens / given.tokens
        if progress >= 1:
            break
        if step % STEPS_IN_A_TURN == 0:
            turns.send(None)
            turns.recv()
    held_out = cut_by_tokens(np.argsort(lengths[:HELD_OUT]), lengths, 2000)
    loss, over = learner.measure([batch(rows) for rows in held_out]).tolist()
    turns.send((learner.precision, step, seconds, tokens / seconds, loss / over))


def main() -> None:
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    options.add_argument("variants", nargs="*", default=["default", "precision=float32"])
    options.add_argument(
        "--data", type=Path, default=os.environ.get("RAYTM_DATA", "../shared/data")
    )
    options.add_argument("--corpus", choices=["medline", "multi30k"], default="medline")
    options.add_argument("--tokens", type=int, default=300_000, help="target tokens for each")
    options.add_argument(
        "--seconds", type=float, help="the same time for each, not the same tokens"
    )
    options.add_argument("--threads", type=int, default=os.cpu_count())
    options.add_argument("--seed", type=int, default=1)
    given = options.parse_args()
    pairs, processes = read_pairs(given.data, given.corpus), multiprocessing.get_context("spawn")
    # As on a training worker, freed memory is kept.
    os.environ |= {"MALLOC_MMAP_THRESHOLD_": str(2**30), "MALLOC_TRIM_THRESHOLD_": str(2**31)}
    pipes, results = {}, {}
    for name in given.variants:
        pipes[name], theirs = processes.Pipe()
        arguments = Variant.parse(name), pairs, given, theirs
        processes.Process(target=train, args=arguments, daemon=True).start()
        theirs.close()
    while waiting := [name for name in pipes if not results.get(name)]:
        for name in waiting:
            pipes[name].send(None)
            results[name] = pipes[name].recv()
    print("| variant | precision | steps | seconds | tokens a second | validation loss |")
    print("|---|---|--:|--:|--:|--:|")
    for name, result in results.items():
        print("| {} | {} | {} | {:.0f} | {:,.0f} | {:.3f} |".format(name, *result))


if __name__ == "__main__":
    main()
