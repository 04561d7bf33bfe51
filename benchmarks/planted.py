"""Corpora with planted noise, made by the noise.py that lies beside the data folder."""

import gzip
import importlib
import sys
from pathlib import Path
from types import ModuleType

Pairs = list[tuple[str, str]]


def load_noise(data: Path) -> ModuleType:
    if not (data.parent / "noise.py").exists():
        sys.exit(f"this benchmark needs noise.py beside {data}")
    sys.path.append(str(data.parent))
    return importlib.import_module("noise")


def multi30k(data: Path, part: str) -> Pairs:
    files = (data / "general" / "multi30k" / f"{part}.{code}.gz" for code in ("en", "fr"))
    sides = (gzip.decompress(file.read_bytes()).decode().splitlines() for file in files)
    return list(zip(*sides, strict=True))


def write_pairs(path: Path, pairs: list[tuple[str, ...]]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{pair[0]}\t{pair[1]}\n" for pair in pairs), encoding="utf-8")
    return path
