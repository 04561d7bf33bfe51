"""The recipe's `evaluation` and `systems` sections."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from raytm.core.settings import Section, listed
from raytm.corpus.settings import Name
from raytm.engines.spec import EngineChain
from raytm.translation.modes import MAX_BEAM, MODES, Mode

Tokenizer = Literal["13a", "intl", "zh", "char", "none", "moses"]
"""The tokenisers for BLEU. sacreBLEU's others download a model or need another package."""
TOKENIZERS: tuple[Tokenizer, ...] = get_args(Tokenizer)
MODEL_SYSTEM = "model"


class EvaluationSettings(Section):
    terms: list[Mode] = Field(list(MODES), min_length=1)
    """The ways of using the glossary to score."""
    beam: int = Field(5, ge=1, le=MAX_BEAM)
    tokenize: Tokenizer | None = None
    """BLEU's tokeniser. By default 13a, zh for Chinese, or char for others without spaces."""
    # Left out of every fingerprint but its own, so that adding it translates nothing again.
    comet: str | None = Field(None, min_length=1, exclude=True)
    """A COMET model: its name on Hugging Face, or a folder that starts with / or a dot."""


class System(Section):
    """An engine that is scored beside the model."""

    name: Name
    engine: EngineChain
    terms: Annotated[list[Mode], BeforeValidator(listed)] = Field(["guarantee"], min_length=1)
    """One way of using the glossary, or several."""
