"""Subwords: learn the vocabulary from the sample, or take that of the model to fine-tune."""

from pathlib import Path

from raytm.cluster.tasks import Task
from raytm.core.records import reading
from raytm.corpus.files.shards import read_frames
from raytm.corpus.preparation import Preparation
from raytm.corpus.sample import sample_files
from raytm.model.loading import open_model
from raytm.model.vocabulary import Vocabulary, learn_vocabulary


def _write_vocabulary(preparation: Preparation, total: int) -> None:
    settings = preparation.settings
    if settings.init:
        vocabulary = open_model(settings.init).vocabulary
    else:
        sample = read_frames(sample_files(preparation, total))
        sides = sample["source"], sample["target"]
        languages = settings.source, settings.target
        vocabulary = learn_vocabulary(*sides, *languages, settings.subwords, total)
    vocabulary.save(preparation.stages.vocabulary.folder)


def subwords_task(preparation: Preparation, total: int) -> Task:
    return Task(preparation.stages.vocabulary, "subwords", _write_vocabulary, preparation, total)


def read_vocabulary(folder: Path, source: str, target: str, moses: bool) -> Vocabulary:
    # SentencePiece raises RuntimeError, and pydantic ValueError.
    with reading(folder, RuntimeError, ValueError):
        return Vocabulary.load(folder, source, target, moses)
