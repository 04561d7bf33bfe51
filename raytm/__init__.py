"""Machine translation that obeys a glossary. Only the names of `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from raytm.documents.deliveries import check
    from raytm.evaluation.score import score
    from raytm.glossary.glossary import Glossary
    from raytm.pipeline.run import run
    from raytm.translation.translator import Translator

__version__ = "0.3.0"
__all__ = ["Glossary", "Translator", "check", "run", "score"]

_MODULES = {
    "Glossary": "raytm.glossary.glossary",
    "Translator": "raytm.translation.translator",
    "check": "raytm.documents.deliveries",
    "run": "raytm.pipeline.run",
    "score": "raytm.evaluation.score",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that a glossary or a score does not wait for PyTorch.
    if name not in _MODULES:
        raise AttributeError(f"module 'raytm' has no attribute {name!r}")
    if name == "run":
        import_module("raytm.core.extras").require_extra("train", "raytm.run")
    return getattr(import_module(_MODULES[name]), name)
