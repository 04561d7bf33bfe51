"""A run's tagged rows as text in subwords, ready for fairseq-preprocess."""

from pathlib import Path

from raytm.core.errors import InputError
from raytm.core.records import read_record
from raytm.core.stages import Stage
from raytm.core.storage import writing
from raytm.corpus.files.shards import read_frame
from raytm.corpus.folder import DataManifest
from raytm.corpus.subwords import read_vocabulary
from raytm.corpus.tag import as_tags
from raytm.model.fairseq.dictionaries import symbol_of, write_vocabulary
from raytm.model.folder import ModelFolder
from raytm.model.versions import RUN_FILE, RunRecord


def export_data(run: Path, folder: Path) -> None:
    """Write train, valid and test, a file for each language. Test sets are not tagged."""
    if not (run / RUN_FILE).is_file():
        raise InputError(f"{run} holds no {RUN_FILE}.\nGive a run's output folder.")
    data = Stage(run / read_record(RunRecord, run / RUN_FILE).data)
    manifest = DataManifest.of(data)
    if not manifest.train:
        raise InputError(f"{run} has no training rows.\nAdd corpora to its recipe.")
    if encoding := manifest.encoding:
        source, target, style = encoding.source, encoding.target, encoding.tag_style
        vocabulary = read_vocabulary(
            data.folder / encoding.vocabulary, source, target, encoding.moses
        )
    else:
        # An older data folder is read with the model that was trained on it.
        model = ModelFolder.open(run)
        source, target = model.description.source, model.description.target
        vocabulary, style = model.vocabulary, model.description.tag_style
    if source == target:
        raise InputError(f"both sides of {run} are {source}.\nfairseq names files by language.")
    write_vocabulary(vocabulary, folder, source, target)
    inputs, outputs = (
        [*map(symbol_of, pieces)] for pieces in (vocabulary.input_pieces, vocabulary.target.pieces)
    )
    splits = {
        "train": manifest.train,
        "valid": manifest.valid.values(),
        "test": manifest.test.values(),
    }
    for split, paths in splits.items():
        if not paths:
            continue
        with (
            writing(folder / f"{split}.{source}") as sources,
            writing(folder / f"{split}.{target}") as targets,
        ):
            for path in paths:
                for row in read_frame(data.folder / path).iter_rows(named=True):
                    tags = as_tags(row.get("tags", []))
                    ids, _ = vocabulary.encode_source(row["source"], tags, style)
                    sources.write(_line(inputs, ids[len(vocabulary.controls.prefix) : -1]))
                    targets.write(_line(outputs, vocabulary.target.encode(row["target"])))


def _line(symbols: list[str], ids: list[int]) -> bytes:
    return (" ".join(symbols[i] for i in ids) + "\n").encode()
