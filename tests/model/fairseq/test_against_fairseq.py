"""Importing and exporting, with the real fairseq as the oracle."""

import io
import os
import subprocess
from pathlib import Path

import pytest
import sentencepiece
import torch
from sacremoses import MosesTokenizer
from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe

import raytm
from raytm.decoding.beams import Beam, length_limit
from raytm.decoding.ctranslate import CTranslateDecoder
from raytm.decoding.search import search
from raytm.model.fairseq.dictionaries import symbol_of
from raytm.model.folder import ModelFolder
from raytm.nn.packing import Packed
from raytm.pipeline.demo.corpus import write_demo_data

# fairseq-generate prints four decimals, in base 2.
SCORE = """
import sys, torch
from fairseq.checkpoint_utils import load_model_ensemble_and_task
(model,), _, task = load_model_ensemble_and_task([sys.argv[1]], {"data": sys.argv[2]})
scores = []
for source, target in zip(open(sys.argv[3]), open(sys.argv[4])):
    source = task.src_dict.encode_line(source, add_if_not_exist=False).long()[None]
    given = task.tgt_dict.encode_line(target, add_if_not_exist=False).long().roll(1)[None]
    logits = model.eval()(source, torch.tensor([source.size(1)]), given)[0]
    scores.append(logits[0].log_softmax(-1).detach())
torch.save(scores, "scores.pt")
"""
SIZES = {"layers": 2, "embed-dim": 32, "ffn-embed-dim": 64, "attention-heads": 4}
SMALL = [f"--{stack}-{k}={v}" for stack in ("encoder", "decoder") for k, v in SIZES.items()]
TRAIN = "--arch transformer --cpu --optimizer adam --lr 5e-3 --max-tokens 600 --num-workers 0"
PRE_NORM = "--encoder-normalize-before --decoder-normalize-before"


def fairseq(folder, line, *more):
    program, *words = line.split()
    path = Path(os.environ["FAIRSEQ"], "bin", program)
    environment = os.environ | {"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        [path, *words, *more], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout + done.stderr


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def demo_sides(folder, pairs):
    write_demo_data(folder, pairs)
    rows = (folder / "corpus.tsv").read_text(encoding="utf-8").splitlines()
    return dict(
        zip(("en", "fr"), zip(*(row.split("\t") for row in rows), strict=True), strict=True)
    )


def log_probabilities(model, source, target):
    decoding = model.network.encode(Packed.of([source]))
    steps = [model.network.step(torch.tensor([i]), decoding) for i in [source[-1], *target]]
    return torch.cat(steps).log_softmax(-1)


def assert_agrees(folder, checkpoint, model, sources, targets):
    """`sources` and `targets` are our ids for test.en and test.fr, which bin holds too."""
    fairseq(folder, "python -c", SCORE, checkpoint, "bin", "test.en", "test.fr")
    for theirs, *pair in zip(torch.load(folder / "scores.pt"), sources, targets, strict=True):
        torch.testing.assert_close(log_probabilities(model, *pair), theirs, atol=1e-4, rtol=0)

    printed = fairseq(folder, f"fairseq-generate bin --cpu --beam 1 --path {checkpoint}")
    rows = [line[2:].split("\t") for line in printed.splitlines() if line.startswith("H-")]
    theirs = [row[2].split() for row in sorted(rows, key=lambda row: int(row[0]))]
    controls, pieces = model.vocabulary.controls, model.vocabulary.target.pieces
    beams = [Beam(1, length_limit(source), controls) for source in sources]
    ours = search(model.network, controls, sources, beams)
    assert [[each] for each in ours] == CTranslateDecoder(model, quantise=False).decode(sources, 1)
    ended = [(a, b) for a, b in zip(ours, theirs, strict=True) if not a.cut]
    assert len({tuple(b) for _, b in ended}) >= 10
    assert [[symbol_of(pieces[i]) for i in a.ids] for a, _ in ended] == [b for _, b in ended]


@pytest.mark.fairseq
@pytest.mark.parametrize(
    ("subwords", "joint", "options"),
    [
        ("sentencepiece", True, f"--share-all-embeddings {PRE_NORM}"),
        ("bpe", False, ""),
        ("bpe", True, "--share-decoder-input-output-embed --activation-fn gelu"),
    ],
    ids=["pre-norm", "post-norm-untied", "post-norm-gelu"],
)
def test_a_model_that_fairseq_trained_is_the_same_in_raytm(
    cluster, command, write_recipe, tmp_path, subwords, joint, options
):
    sides = demo_sides(tmp_path, 2000)
    if subwords == "bpe":
        words = {
            code: [MosesTokenizer(code).tokenize(line, True, True) for line in lines]
            for code, lines in sides.items()
        }
        codes = io.StringIO()
        learn_bpe(io.StringIO("\n".join(words["en"] + words["fr"])), codes, 400)
        (tmp_path / "subwords").write_text(codes.getvalue(), encoding="utf-8")
        split = {code: list(map(BPE(codes).segment, lines)) for code, lines in words.items()}
        flags = ["--bpe-codes", "subwords", "--moses"]
    else:
        with (tmp_path / "subwords").open("wb") as file:
            sentencepiece.SentencePieceTrainer.Train(
                sentence_iterator=iter(sides["en"] + sides["fr"]), model_writer=file, vocab_size=500
            )
        encode = sentencepiece.SentencePieceProcessor(str(tmp_path / "subwords")).EncodeAsPieces
        split = {code: [" ".join(encode(line)) for line in lines] for code, lines in sides.items()}
        flags = ["--sentencepiece", "subwords"]
    for code, lines in split.items():
        write_lines(tmp_path / f"train.{code}", lines)
        write_lines(tmp_path / f"test.{code}", lines[:40])
    prefixes = "--trainpref train --validpref test --testpref test --destdir bin"
    fairseq(
        tmp_path, f"fairseq-preprocess -s en -t fr {prefixes}", *["--joined-dictionary"] * joint
    )
    saving = "--max-update 300 --save-dir bin --no-epoch-checkpoints"
    fairseq(tmp_path, f"fairseq-train bin {TRAIN} {saving} {options}", *SMALL)

    checkpoint, languages = "bin/checkpoint_last.pt", ["--from", "en", "--to", "fr"]
    done = command("import", "fairseq", checkpoint, "model", *languages, *flags, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    model = ModelFolder.open(tmp_path / "model")
    sources = [model.vocabulary.encode_source(line, [], "none")[0] for line in sides["en"][:40]]
    targets = list(map(model.vocabulary.target.encode, sides["fr"][:40]))
    assert list(map(model.vocabulary.target.decode, targets)) == list(sides["fr"][:40])
    assert_agrees(tmp_path, checkpoint, model, sources, targets)

    terms = {"fever": "poussée d'hyper-thermie", "cough": "toux Ω"}
    forced = raytm.Translator(model.path, terms).translate("She has a fever and a cough.")
    assert "oussée d'hyper-thermie" in forced.text
    assert ("oux Ω" in forced.text) != ("term" in [flag.kind for flag in forced.flags])
    recipe = write_recipe(
        tmp_path, model={"init": "model"}, training={"max_steps": 2, "workers": 1}
    )
    tuned = ModelFolder.open(raytm.run(recipe, until="model").model)
    assert tuned.description.tag_style == "mask"
    assert tuned.vocabulary.input_pieces == model.vocabulary.input_pieces


@pytest.mark.fairseq
@pytest.mark.parametrize("joint", [True, False])
def test_fairseq_runs_our_model_and_trains_on_our_data(
    cluster, command, write_recipe, tmp_path, joint
):
    recipe = write_recipe(
        tmp_path,
        pairs=2000,
        corpora=[{"name": "main", "path": "corpus.tsv", "holdout": {"valid": 20, "test": 40}}],
        subwords={"size": 500, "joint": joint},
        training={"max_steps": 200, "batch_tokens": 500, "workers": 1},
    )
    raytm.run(recipe, until="model")
    for kind, folder in ("fairseq", "exported"), ("fairseq-data", "data"):
        assert command("export", kind, "run", folder, cwd=tmp_path).returncode == 0
    data = tmp_path / "data"
    assert "<S> <MASK> <C>" in (data / "train.en").read_text(encoding="utf-8")
    prefixes = "--trainpref train --validpref valid --testpref test --destdir bin"
    dictionaries = "--srcdict dict.en.txt --tgtdict dict.fr.txt"
    printed = fairseq(data, f"fairseq-preprocess -s en -t fr {prefixes} {dictionaries}")
    assert printed.count(" 0.0% replaced") == 6

    model = ModelFolder.open(tmp_path / "run")
    sources, targets = (
        [[*map(symbols.index, line.split())] for line in path.read_text("utf-8").splitlines()]
        for path, symbols in (
            (data / "test.en", [*map(symbol_of, model.vocabulary.input_pieces)]),
            (data / "test.fr", [*map(symbol_of, model.vocabulary.target.pieces)]),
        )
    )
    assert_agrees(data, "../exported/model.pt", model, [[*ids, 2] for ids in sources], targets)

    printed = fairseq(data, f"fairseq-train bin {TRAIN} --max-epoch 2 --no-save", *SMALL)
    lines = (line for line in printed.splitlines() if "valid on" in line and "| loss" in line)
    first, second = (float(line.split("| loss ")[1].split()[0]) for line in lines)
    assert second < first
