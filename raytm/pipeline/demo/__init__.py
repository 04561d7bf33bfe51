"""The demo: a folder with synthetic data and a recipe, to run and then to edit."""

from pathlib import Path

from raytm.core.errors import InputError
from raytm.core.storage import write_bytes
from raytm.pipeline.demo.corpus import FILES, write_demo_data

_RECIPE = """\
# Written by `raytm demo`. The corpus is synthetic, and is no medical advice.
# Point glossary, corpora and test at your own files, remove the last four lines, and run:
#   raytm run recipe.yaml
version: 1
languages: {source: en, target: fr}
output: run
glossary: [glossary.csv]
corpora: [{name: synthetic, path: corpus.tsv}]
test: [{name: synthetic, path: test.tsv}]
filters: {near_duplicate: false, near_copy: false, misaligned: false}  # Templates are all alike.
subwords: {size: 600}
model: {size: tiny}
training: {gpu: false, max_epochs: 8, max_minutes: 2}
"""


def write_demo(folder: Path) -> Path:
    """Fill a folder, and return its recipe. An earlier demo's files stay as they are."""
    recipe = folder / "recipe.yaml"
    if recipe.is_file() and recipe.read_bytes().startswith(_RECIPE[:25].encode()):
        return recipe
    if any((folder / name).exists() for name in (recipe.name, *FILES, "run")):
        raise InputError(f"{folder} has files that the demo would replace.\nName a new folder.")
    write_demo_data(folder)
    write_bytes(recipe, _RECIPE.encode())
    return recipe
