"""The versions of raytm and of the libraries that decide its results."""

from contextlib import suppress
from importlib import metadata
from platform import python_version

import raytm

_LIBRARIES = "ray torch ctranslate2 sentencepiece polars pyarrow sacrebleu transformers"


def library_versions() -> dict[str, str]:
    versions = {"raytm": raytm.__version__, "python": python_version()}
    for name in _LIBRARIES.split():
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions
