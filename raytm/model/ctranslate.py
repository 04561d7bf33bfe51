"""A model as a CTranslate2 model."""

from pathlib import Path

import numpy as np

from raytm.model.matrices import optimise
from raytm.model.model import Model


def export_ctranslate2(model: Model, folder: Path, quantisation: str | None = None) -> None:
    """Write the model with its subword files. Its weights are float32, unless int8 is asked for."""
    spec, vocabulary = model.ctranslate_spec(), model.vocabulary
    pieces, controls = vocabulary.target.pieces, vocabulary.controls
    spec.register_source_vocabulary(vocabulary.input_pieces)
    spec.register_target_vocabulary(pieces)
    spec.config.decoder_start_token = spec.config.bos_token = pieces[controls.start[0]]
    spec.config.eos_token, spec.config.unk_token = pieces[controls.end], pieces[controls.unknown]
    spec.config.add_source_eos = True
    # The attention that aligns words is the mean of all the heads of the last layer but one.
    spec.decoder.alignment_layer = np.int16(max(0, len(spec.decoder.layer) - 2))
    spec.decoder.alignment_heads = np.int16(0)
    optimise(spec, quantise=quantisation == "int8")
    folder.mkdir(parents=True, exist_ok=True)
    spec.save(str(folder))
    vocabulary.save(folder)
