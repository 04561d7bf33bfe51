"""The plain CTranslate2 script that raytm is measured against: FOLDER PREFIX INPUT OUTPUT."""

import os
import sys
from pathlib import Path

import ctranslate2
from sentencepiece import SentencePieceProcessor

folder, prefix, source, output = sys.argv[1:]
cores = int(os.environ.get("OMP_NUM_THREADS") or len(os.sched_getaffinity(0)))
pieces = SentencePieceProcessor(f"{folder}/source.spm")
translator = ctranslate2.Translator(
    folder, compute_type="int8", inter_threads=cores, intra_threads=1
)
lines = Path(source).read_text(encoding="utf-8").splitlines()
results = translator.translate_batch(
    pieces.encode([prefix + line for line in lines], out_type=str),
    beam_size=5,
    max_batch_size=1024,
    batch_type="tokens",
)
text = "".join(pieces.decode(result.hypotheses[0]) + "\n" for result in results)
Path(output).write_text(text, encoding="utf-8")
