"""The recipe's `evaluation` section."""

from typing import Literal, get_args

from pydantic import Field

from raytm.runtime.settings import Section
from raytm.translation.modes import MAX_BEAM, MODES, Mode

Tokenizer = Literal["13a", "intl", "zh", "char", "none", "moses"]
"""The tokenisers for BLEU. sacreBLEU's others download a model or need another package."""
TOKENIZERS: tuple[Tokenizer, ...] = get_args(Tokenizer)


class EvaluationSettings(Section):
    terms: list[Mode] = Field(list(MODES), min_length=1)
    """The ways of using the glossary to score."""
    beam: int = Field(5, ge=1, le=MAX_BEAM)
    tokenize: Tokenizer | None = None
    """BLEU's tokeniser. By default 13a, or zh for Chinese."""
