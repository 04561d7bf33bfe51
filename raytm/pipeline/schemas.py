"""The files of `schemas/`, generated from the code: `python -m raytm.pipeline.schemas schemas`."""

import sys
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import TypeAdapter

from raytm.core.storage import write_json
from raytm.corpus.coverage import Coverage
from raytm.corpus.folder import REJECTED, ROWS, DataManifest
from raytm.documents.updating.reports import FileReport, TotalReport
from raytm.evaluation.folder import ScoresFile
from raytm.model.description import Description
from raytm.model.pretrained_vocabulary import PieceTable
from raytm.model.versions import Record, RunRecord
from raytm.pipeline.recipe import Recipe
from raytm.segments.results import Translation
from raytm.translation.lines import Line

_LISTED = {("System", "terms"), ("MemorySettings", "corpora"), ("MemorySettings", "files")}


def _recipe() -> dict[str, Any]:
    """The recipe as it is written, with `extends` and bare paths, which its class never sees."""
    schema = Recipe.model_json_schema()
    keys = schema["properties"]
    keys["extends"] = {"type": "string", "description": "A base recipe, whose lists are replaced."}
    for name in "GlossaryFile", "FileOptions", "ModelSpec", "EngineSpec", "DomainText":
        schema["$defs"][name] = {"anyOf": [{"type": "string"}, schema["$defs"][name]]}
    corpus = schema["$defs"]["Corpus"]["properties"]
    corpus["repeat"] = corpus["weight"] | {"description": "Another name for weight."}
    languages = schema["$defs"]["Languages"]["properties"]
    several = {"type": "array", "items": languages["target"], "minItems": 1, "uniqueItems": True}
    languages["target"] = {"anyOf": [languages["target"], several]}
    for section in schema, *schema["$defs"].values():
        for name, key in section.get("properties", {}).items():
            if name in ("glossary", "engine") or (section["title"], name) in _LISTED:
                # One item may stand for a list of it.
                kinds = key.get("anyOf") or [{word: key.pop(word) for word in ("type", "items")}]
                key["anyOf"] = [kinds[0]["items"], *kinds]
    schema["anyOf"] = [{"required": schema.pop("required")}, {"required": ["extends"]}]
    return schema


def _columns(schema: pl.Schema) -> dict[str, str]:
    return {name: str(kind) for name, kind in schema.items()}


def schemas() -> dict[str, Any]:
    records: dict[str, Any] = {
        "run": RunRecord,
        "registry": Record,
        "data": DataManifest,
        "coverage": Coverage,
        "pieces": PieceTable,
        "model": Description,
        "scores": ScoresFile,
        "document-output": FileReport | TotalReport,
        "translate-input": Line,
        "translate-output": Translation,
    }
    return {
        "recipe.json": _recipe(),
        "parquet.json": {"train": _columns(ROWS), "rejected": _columns(REJECTED)},
        **{f"{name}.json": TypeAdapter(kind).json_schema() for name, kind in records.items()},
    }


if __name__ == "__main__":
    for name, schema in schemas().items():
        write_json(Path(sys.argv[1], name), schema)
