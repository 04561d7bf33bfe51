"""The smallest pieces of training, with which `raytm doctor` tries a node."""

from pathlib import Path

import torch

from raytm.glossary.glossary import Glossary
from raytm.languages.language import Language
from raytm.model.description import Description
from raytm.model.folder import save_model
from raytm.model.settings import ModelSettings, SubwordSettings
from raytm.model.vocabulary import learn_vocabulary
from raytm.nn.learner import Learner
from raytm.nn.network import Batch
from raytm.nn.ranks import Ranks
from raytm.nn.transformer import Transformer
from raytm.training.worker import this_rank

_SOURCE, _TARGET = "She has a fever.", "Elle a de la fièvre."


def train_one_step(folder: Path, device_name: str) -> None:
    """Write the model folder of a tiny network, after one update that must lower its loss."""
    languages, device = (Language.of("en"), Language.of("fr")), torch.device(device_name)
    vocabulary = learn_vocabulary([_SOURCE], [_TARGET], *languages, SubwordSettings(size=300), 1)
    description = Description(
        source="en",
        target="fr",
        shape=ModelSettings(size="tiny").shape(1, joint=True),
        tokeniser="sentencepiece",
        tag_style="none",
        choose="first",
    )
    torch.manual_seed(0)
    learner = Learner(Transformer(description.shape, *vocabulary.sizes), Ranks(device=device))
    controls = vocabulary.controls
    target = [*controls.start, *vocabulary.target.encode(_TARGET), controls.end]
    passes = [Batch.of([vocabulary.encode_source(_SOURCE, [], "none")[0]], [target])]
    before = learner.measure(passes)[0]
    learner.step(passes, len(target), rate=1e-3, dropout=0.0, seed=0)
    if not (after := learner.measure(passes)[0]) < before:
        raise ArithmeticError(f"an update took the loss from {before:.2f} to {after:.2f}")
    glossary = Glossary({}, "en", "fr").to_json().encode()
    save_model(folder, description, learner.network.cpu(), vocabulary, glossary)


def all_reduce_once() -> None:
    """This runs on each of Ray Train's workers. On GPUs, training uses both NCCL and Gloo."""
    ranks = this_rank()
    for device in ranks.device, torch.device("cpu"):
        total = torch.ones(2**20, device=device)
        torch.distributed.all_reduce(total)
        if not (total == ranks.count).all():
            raise ArithmeticError(f"{ranks.count} workers' ones add up to {total.min():g}")
