"""The forms of words. Each language answers the questions of `base.Morphology`."""

from functools import cache
from importlib import import_module

from raytm.languages.morphology.base import Morphology

VERSION = 1
"""Raise this when a term is matched, or its tag written, otherwise. Stages follow it."""
EARLIER_VERSIONS = [(), *((version,) for version in range(1, VERSION))]
"""As fingerprints hold them. The first had no number."""
CLASSES = {
    "ar": "arabic.Arabic",
    "cs": "slavic.Czech",
    "da": "scandinavian.Danish",
    "de": "german.German",
    "en": "english.English",
    "es": "spanish.Spanish",
    "eu": "basque.Basque",
    "fi": "finnish.Finnish",
    "fr": "french.French",
    "hu": "hungarian.Hungarian",
    "it": "italian.Italian",
    "ja": "japanese.Japanese",
    "km": "base.Uninflected",
    "ko": "korean.Korean",
    "lo": "base.Uninflected",
    "nb": "scandinavian.Danish",
    "nl": "dutch.Dutch",
    "no": "scandinavian.Danish",
    "pl": "slavic.Polish",
    "pt": "portuguese.Portuguese",
    "ru": "russian.Russian",
    "sv": "scandinavian.Swedish",
    "th": "base.Uninflected",
    "tr": "turkish.Turkish",
    "uk": "slavic.Ukrainian",
    "vi": "base.Uninflected",
    "yue": "base.Uninflected",
    "zh": "base.Uninflected",
}
"""By language. A module is imported on first use, since it builds its tables."""


@cache
def morphology_of(code: str) -> Morphology:
    if code not in CLASSES:
        return Morphology(code)
    module, name = CLASSES[code].split(".")
    return getattr(import_module(f"{__name__}.{module}"), name)(code)
