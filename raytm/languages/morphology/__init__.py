"""The forms of words. Each language answers the questions of `base.Morphology`."""

from functools import cache
from importlib import import_module

from raytm.languages.morphology.base import Morphology

CLASSES = {
    "de": "german.German",
    "en": "english.English",
    "es": "spanish.Spanish",
    "eu": "basque.Basque",
    "fr": "french.French",
    "ru": "russian.Russian",
}
"""By language. A module is imported on first use, since it builds its tables."""


@cache
def morphology_of(code: str) -> Morphology:
    if code not in CLASSES:
        return Morphology(code)
    module, name = CLASSES[code].split(".")
    return getattr(import_module(f"{__name__}.{module}"), name)(code)
