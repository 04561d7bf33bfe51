"""Training: `small` against fairseq and Eole, fine-tuning against transformers, and starting.

fairseq and Eole get raytm's own tagged rows and subwords, batches of the same size, and no dropout
where raytm has none.
"""

import gzip
import json
import os
import re
import shutil
import sys
import time
from pathlib import Path

import torch
from harness import (
    GLOSSARIES,
    PEER_ENVIRONMENT,
    fairseq,
    measure,
    parser,
    print_ratio,
    raytm,
    take_turns,
)
from sacrebleu import corpus_bleu

from raytm.model.folder import find_model
from raytm.nn.devices import has_bfloat16

SIZES = {"layers": 3, "embed-dim": 256, "ffn-embed-dim": 1024, "attention-heads": 4}
FAIRSEQ_SMALL = (
    "fairseq-train bin --cpu --arch transformer --share-all-embeddings --max-tokens 2000 "
    "--optimizer adam --adam-betas (0.9,0.98) --lr 2e-3 --lr-scheduler inverse_sqrt "
    "--warmup-updates 200 --clip-norm 1 --criterion label_smoothed_cross_entropy "
    "--label-smoothing 0.1 --num-workers 0 --required-batch-size-multiple 1 "
    "--no-epoch-checkpoints --encoder-normalize-before --decoder-normalize-before "
) + " ".join(f"--{stack}-{k} {v}" for stack in ("encoder", "decoder") for k, v in SIZES.items())
ONE_PAIR = [{"name": "one", "path": "one.tsv"}]
"""A validation set that takes no time."""
STEPS = 100
"""A rate is taken over the second half of these, once the kernels are built."""


def prepare_ours(work: Path, **keys: object) -> None:
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    recipe = {
        "languages": {"source": "en", "target": "fr"},
        "output": "run",
        "model": {"size": "small"},
    }
    (work / "recipe.yaml").write_text(json.dumps(recipe | keys, default=str))
    (work / "one.tsv").write_text("a first step\tun premier pas\n")
    measure(raytm("run", work / "recipe.yaml", "--until", "data"), work / "log")


def prepare(work: Path, **keys: object) -> None:
    """Prepare a recipe's data, for raytm and for the peers."""
    prepare_ours(work, **keys)
    measure(raytm("export", "fairseq-data", work / "run", work / "text"), work / "log")
    sets = "--trainpref text/train --validpref text/valid --destdir bin"
    fairseq(
        work,
        f"fairseq-preprocess -s en -t fr --joined-dictionary --srcdict text/dict.en.txt {sets}",
    )


def train(work: Path, *keys: str, memory: bool = False) -> tuple[float, float]:
    """Its seconds and, if asked, its peak memory."""
    for folder in "models", "stages/train", "registry", "tensorboard":
        shutil.rmtree(work / "run" / folder, ignore_errors=True)
    (work / "run" / "run.json").unlink(missing_ok=True)
    words = raytm(
        "run", work / "recipe.yaml", "--until", "model", *(f"--set=training.{key}" for key in keys)
    )
    return measure(words, work / "raytm.log", memory)


def curve(work: Path) -> list[dict[str, float]]:
    return json.loads((find_model(work / "run")[0] / "training.json").read_text())["curve"]


def peer_train(work: Path, options: str) -> float:
    shutil.rmtree(work / "checkpoints", ignore_errors=True)
    return fairseq(work, f"{FAIRSEQ_SMALL} {options}")


def our_rate(work: Path, *more: str) -> float:
    train(work, f"max_steps={STEPS}", *more)
    first, *_, last = curve(work)
    return (last["tokens"] - first["tokens"]) / (last["seconds"] - first["seconds"])


def bare_rate(work: Path) -> float:
    """The same loop on every core, without Ray."""
    words = [sys.executable, Path(__file__).with_name("bare_loop.py"), work / "recipe.yaml", STEPS]
    measure(words, work / "bare.log", env=PEER_ENVIRONMENT)
    return float((work / "bare.log").read_text().split()[-1])


def fairseq_rate(work: Path) -> float:
    logging = f"--log-format json --log-interval {STEPS // 2}"
    peer_train(work, f"--dropout 0 --max-update {STEPS} --disable-validation --no-save {logging}")
    return float(re.findall(r'"wps": "([\d.]+)"', (work / "fairseq-train.log").read_text())[-1])


def eole_rate(work: Path, half: bool) -> float:
    symbols = (work / "text" / "dict.en.txt").read_text(encoding="utf-8")
    (work / "vocabulary").write_text(symbols.replace(" ", "\t"), encoding="utf-8")
    config = {
        "src_vocab": "vocabulary",
        "share_vocab": True,
        "data": {"corpus_1": {"path_src": "text/train.en", "path_tgt": "text/train.fr"}},
        "report_every": STEPS // 2,
        "training": {
            "model_path": "eole",
            "train_steps": STEPS,
            "batch_type": "tokens",
            "batch_size": 2000,
            "normalization": "tokens",
            "optim": "adamw",
            "learning_rate": 1e-3,
            "label_smoothing": 0.1,
            "dropout": [0.0],
            "attention_dropout": [0.0],
            "num_workers": 0,
            "bucket_size": 20_000,
            "self_attn_backend": "pytorch",
            "compute_dtype": "bf16" if half else "fp32",
        },
        "model": {
            "architecture": "transformer",
            "layers": 3,
            "heads": 4,
            "hidden_size": 256,
            "transformer_ff": 1024,
            "share_embeddings": True,
            "share_decoder_embeddings": True,
            "embeddings": {"word_vec_size": 256, "position_encoding_type": "SinusoidalConcat"},
        },
    }
    (work / "eole.yaml").write_text(json.dumps(config))
    shutil.rmtree(work / "eole", ignore_errors=True)
    words = [Path(os.environ["EOLE"], "bin", "eole"), "train", "-config", "eole.yaml"]
    measure(words, work / "eole.log", cwd=work, env=PEER_ENVIRONMENT)
    return float(re.findall(r"/\s*(\d+) tok/s", (work / "eole.log").read_text())[-1])


def time_to_bleu(work: Path, data: Path) -> float:
    """The share of fairseq's time in which raytm reaches its BLEU, with beam 5."""
    folder = data / "general" / "multi30k"
    sides = {
        name: {"name": name, "source": folder / f"{name}.en.gz", "target": folder / f"{name}.fr.gz"}
        for name in ("train", "val")
    }
    prepare(work, corpora=[sides["train"]], valid=[sides["val"]], tagging={"style": "none"})
    references = gzip.decompress(sides["val"]["target"].read_bytes()).decode().splitlines()

    def bleu(model: Path) -> float:
        measure(
            raytm("translate", model, "-i", sides["val"]["source"], "-o", work / "fr"), work / "log"
        )
        return corpus_bleu((work / "fr").read_text("utf-8").splitlines(), [references]).score

    theirs = peer_train(work, "--dropout 0.1 --stop-time-hours 0.3333")
    files = "--dictionary", work / "bin/dict.en.txt", "--sentencepiece", work / "text/source.spm"
    checkpoint = work / "checkpoints" / "checkpoint_best.pt"
    words = raytm(
        "import", "fairseq", checkpoint, work / "peer", "--from", "en", "--to", "fr", *files
    )
    measure(words, work / "log")
    goal = bleu(work / "peer")
    print(f"  fairseq: BLEU {goal:.1f} in {theirs:.0f} s", flush=True)
    # The rate decays towards the bound, so each bound is a run of its own.
    for minutes in 2.5, 3.5, 4.5, 7, 10, 15, 20:
        ours, reached = train(work, f"max_minutes={minutes}")[0], bleu(work / "run")
        print(f"  raytm: BLEU {reached:.1f} in {ours:.0f} s", flush=True)
        if reached >= goal:
            return ours / theirs
    return float("inf")


def seconds_to_first_step(work: Path) -> float:
    """The curves are written once the step, and a validation on one pair, have ended."""
    started = time.time()
    train(work, "max_steps=1")
    (events,) = (work / "run" / "tensorboard").glob("*/*")
    return events.stat().st_mtime - curve(work)[0]["seconds"] - started


def compare_fine_tuning(work: Path, corpus: dict[str, object], rounds: int) -> None:
    """One epoch of the same untagged pairs. Neither side's start is counted."""
    model = {"init": "hf:google-t5/t5-small"}
    prepare_ours(work, corpora=[corpus], valid=ONE_PAIR, model=model, tagging={"style": "none"})
    peaks: dict[str, float] = {}

    def ours() -> float:
        peaks["raytm"] = max(peaks.get("raytm", 0), train(work, "max_epochs=1", memory=True)[1])
        return curve(work)[-1]["tokens"] / curve(work)[-1]["seconds"]

    def theirs() -> float:
        script, log = Path(__file__).with_name("seq2seq_trainer.py"), work / "trainer.log"
        words = [sys.executable, script, work / "run/data/*/train/*.parquet", work / "trainer"]
        peak = measure(words, log, memory=True, env=PEER_ENVIRONMENT)[1]
        peaks["Seq2SeqTrainer"] = max(peaks.get("Seq2SeqTrainer", 0), peak)
        return float(re.findall(r"(\S+) tok/s", log.read_text())[-1])

    rates = take_turns(rounds, raytm=ours, trainer=theirs)
    title = "fine-tuning, target tokens a second over Seq2SeqTrainer's"
    print_ratio(title, rates["raytm"], rates["trainer"], "at least 2")
    print_ratio("its memory, Ray's included, over 3 GB", [peaks["raytm"]], [3], "at most 1")
    print(f"  Seq2SeqTrainer took {peaks['Seq2SeqTrainer']:.1f} GB")


def compare_rates(work: Path, rounds: int) -> None:
    """The peers' best is bfloat16 where the CPU has it, which fairseq cannot use."""
    contenders = {
        "raytm": lambda: our_rate(work),
        "float32": lambda: our_rate(work, "precision=float32"),
        "eole": lambda: eole_rate(work, half=False),
        "fairseq": lambda: fairseq_rate(work),
    }
    if half := has_bfloat16(torch.device("cpu")):
        contenders["eole_bfloat16"] = lambda: eole_rate(work, half=True)
    rates = take_turns(rounds, **contenders)
    faster = list(map(max, rates["eole"], rates["fairseq"]))
    title = "target tokens a second"
    if half:
        print_ratio(f"{title}, over Eole's", rates["raytm"], rates["eole_bfloat16"], "at least 1.3")
    else:
        print_ratio(f"{title} in int16, over the faster peer's", rates["raytm"], faster)
    print_ratio(
        f"{title} in float32, over the faster peer's", rates["float32"], faster, "at least 1.1"
    )


def main() -> None:
    options = parser(__doc__)
    everything = ["epoch", "rate", "ray", "workers", "bleu", "fine-tuning", "start"]
    options.add_argument("--only", nargs="+", choices=everything, default=everything)
    options.add_argument("--pairs", type=int, help="of Medline's without a term; by default all")
    options.add_argument("--fine-tuning-pairs", type=int, default=1000)
    given = options.parse_args()
    work, data = given.work.absolute() / "training", given.data.absolute()
    medline = {"name": "medline", "path": data / "medical/medline-train.en-fr.tsv.gz"}
    if {"epoch", "rate", "ray", "workers"} & set(given.only):
        corpus = medline | {"select": {"other": given.pairs or "all"}}
        preparing = prepare if {"epoch", "rate"} & set(given.only) else prepare_ours
        preparing(work, corpora=[corpus], glossary=[data / name for name in GLOSSARIES])
    if "epoch" in given.only:
        seconds = take_turns(
            given.rounds,
            raytm=lambda: train(work, "max_epochs=1")[0],
            fairseq=lambda: peer_train(work, "--dropout 0 --max-epoch 1"),
        )
        print_ratio(
            "an epoch, times as fast as fairseq",
            seconds["fairseq"],
            seconds["raytm"],
            "at least 2",
        )
    if "rate" in given.only:
        compare_rates(work, given.rounds)
    if "ray" in given.only:
        rates = take_turns(
            given.rounds, ray=lambda: our_rate(work, "workers=1"), bare=lambda: bare_rate(work)
        )
        print_ratio("Ray Train over the bare loop", rates["ray"], rates["bare"], "at least 0.97")
    if "workers" in given.only:
        rates = take_turns(
            given.rounds,
            one=lambda: our_rate(work, "workers=1"),
            two=lambda: our_rate(work, "workers=2"),
        )
        print_ratio("two workers over one, on the same cores", rates["two"], rates["one"])
    if "bleu" in given.only:
        shares = [time_to_bleu(work.with_name("multi30k"), data) for _ in range(given.rounds)]
        print_ratio("share of fairseq's time to its BLEU", shares, [1] * len(shares), "at most 0.2")
    if "fine-tuning" in given.only:
        corpus = medline | {"select": {"other": given.fine_tuning_pairs}}
        compare_fine_tuning(work.with_name("fine-tuning"), corpus, given.rounds)
    if "start" in given.only:
        prepare_ours(work := work.with_name("start"), corpora=[medline], valid=ONE_PAIR)
        waits = [seconds_to_first_step(work) for _ in range(given.rounds)]
        print_ratio(
            "start to the first step, over 12 seconds", waits, [12] * len(waits), "at most 1"
        )


if __name__ == "__main__":
    main()
