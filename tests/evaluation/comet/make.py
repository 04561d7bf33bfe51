"""Make this folder's models and scores. Run it here, in an environment with unbabel-comet."""

import json
from pathlib import Path

import pytorch_lightning
import torch
import yaml
from comet import load_from_checkpoint
from comet.models import RegressionMetric
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import XLMRobertaConfig, XLMRobertaTokenizerFast

TRIPLES = [
    ("She has a fever.", "Elle a de la fièvre.", "Elle a une fièvre."),
    ("A dry cough", "A dry cough", "Une toux sèche"),
    ("The heart and the lungs", "The heart and the lungs", "Le cœur et les poumons"),
    ("Stop.", "", "Arrêtez."),
    ("Again " * 30 + "and again.", "Encore " * 30, "Encore."),
]
KINDS = {
    "sparse": {"layer_transformation": "sparsemax", "layer_norm": False},
    "normalised": {"final_activation": "Sigmoid"},
}

letters = sorted({letter for triple in TRIPLES for letter in "".join(triple)} - {" "})
pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *letters, "<mask>"]
splitter = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 3))
splitter.pre_tokenizer = pre_tokenizers.Sequence(
    [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
)
splitter.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
XLMRobertaTokenizerFast(tokenizer_object=splitter).save_pretrained("encoder")
sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2, "num_hidden_layers": 2}
XLMRobertaConfig(len(pieces), max_position_embeddings=66, **sizes).save_pretrained("encoder")

scores = {"triples": TRIPLES}
for name, keys in KINDS.items():
    torch.manual_seed(1)
    model = RegressionMetric(
        pretrained_model="encoder", load_pretrained_weights=False, hidden_sizes=[8, 4], **keys
    )
    for weights in model.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    settings, path = dict(model.hparams), Path(name, "checkpoints", "model.ckpt")
    path.parent.mkdir(parents=True, exist_ok=True)
    stored = {"state_dict": model.state_dict(), "hyper_parameters": settings}
    torch.save(stored | {"pytorch-lightning_version": pytorch_lightning.__version__}, path)
    Path(name, "hparams.yaml").write_text(yaml.safe_dump(settings))
    samples = [dict(zip(("src", "mt", "ref"), triple, strict=True)) for triple in TRIPLES]
    scores[name] = load_from_checkpoint(path).predict(samples, gpus=0, num_workers=1).scores
Path("scores.json").write_text(json.dumps(scores, ensure_ascii=False, indent=1), encoding="utf-8")
